package workloads_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/reference"
	"github.com/heapsim/heapsim/workloads"
)

// replay runs a trace whose lines are separated by semicolons.
func replay(t *testing.T, text string, systemGCBefore ...uint64) (outcome, error) {
	t.Helper()
	stdin := strings.NewReader(strings.ReplaceAll(text, ";", "\n"))
	w, err := workloads.Trace("-", workloads.TraceOptions{Stdin: stdin, SystemGCBefore: systemGCBefore})
	if err != nil {
		return outcome{}, err
	}
	return machine{verify: true}.try(t, w)
}

func TestPublishedTracesGiveTheirLiveCounts(t *testing.T) {
	folder := reference.Path(t, "reference/traces")
	for name, want := range map[string][3]uint64{
		"cycle": {2, 0, 0}, "indirect": {3, 2, 256}, "thousand": {54, 24, 1816}, "tenthousand": {319, 124, 10064},
	} {
		path := filepath.Join(folder, name+".trace")
		w, err := workloads.Trace(path, workloads.TraceOptions{SystemGCBefore: []uint64{2, 4, 7}})
		require.NoError(t, err)
		o, err := machine{verify: true}.try(t, w)
		require.NoError(t, err)
		assert.Equal(t, want, [3]uint64{o.Allocated.Objects, o.Live.Objects, o.Live.Bytes}, name)
	}
}

func TestWhatATraceLeavesAlive(t *testing.T) {
	const one = "a T1 O1 S40 N1;"
	for text, live := range map[string]uint64{
		"":                                0,
		one:                               0,
		one + "+ O1":                      40,
		one + "+ T1 O1;+ T1 O1;- T1 O1":   40,
		one + "+ T1 O1;+ T2 O1;- T1 O1":   40,
		one + "+ T2 O1;- T2 O1":           0,
		one + "c C1 F8 O1;c C1 F16 O0":    40,
		one + "c C1 F8 O1;c T2 C1 F8 O0":  0,
		one + "a T2 O2 S16 N0;+ T1 O1":    40,
		one + "w T1 P1 #0 O1":             0,
		"a T0 O9 S17 N0;+ O9":             24,
		"a T0 O9 S0 N0;+ O9":              16,
		"a T0 O9 S8 N3;+ O9":              32,
		one + "+ O1;r O1 I0;s P1 F8;x L1": 40,
		one + "+ O1;a T1 O2 S16 N0;w T1 P1 #0 O2;w T1 P1 #0 O0":                     40,
		"a T1 O18446744073709551615 S16 N0;+ O18446744073709551615;" + one + "+ O1": 56,
	} {
		var everyLine []uint64
		for line := range strings.Count(text, ";") + 1 {
			everyLine = append(everyLine, uint64(line+1))
		}
		for _, collections := range [][]uint64{nil, everyLine} {
			o, err := replay(t, text, collections...)
			require.NoError(t, err, text)
			assert.Equal(t, live, o.Live.Bytes, text)
		}
	}
}

func TestRootsLeaveInAnyOrder(t *testing.T) {
	r := exact.NewRand(1)
	var text strings.Builder
	var roots [][2]int // thread and object
	var collections []uint64
	for id := 1; id <= 3000; id++ {
		thread, again := r.IntN(2), r.IntN(len(roots)+1)
		roots = append(roots, [2]int{thread, id})
		fmt.Fprintf(&text, "a T%d O%d S16 N0;+ O%[2]d;+ T%[1]d O%[3]d;", thread, id, roots[again][1])
		roots = append(roots, [2]int{thread, roots[again][1]})
		for range min(id/800, len(roots)) {
			i := r.IntN(len(roots))
			fmt.Fprintf(&text, "- T%d O%d;", roots[i][0], roots[i][1])
			roots = slices.Delete(roots, i, i+1)
		}
		if id%300 == 0 {
			collections = append(collections, uint64(4*id))
		}
	}
	live := map[int]bool{}
	for _, root := range roots {
		live[root[1]] = true
	}
	o, err := replay(t, text.String(), collections...)
	require.NoError(t, err)
	assert.EqualValues(t, len(live), o.Live.Objects)
}

func TestBadTracesNameTheLine(t *testing.T) {
	const start = "a T1 O1 S24 N2;+ T1 O1;a T1 O2 S16 N0;a T1 O3 S16 N0;"
	for line, want := range map[string]string{
		"+ T1 O2":                   "line 5: object O2 is dead: it became unreachable",
		"r T1 O2":                   "line 5: object O2 is dead",
		"- T1 O2":                   "line 5: object O2 is dead",
		"w T1 P2 #0 O1":             "line 5: object O2 is dead",
		"a T1 O9 S16 N0;+ T1 O2":    "line 6: object O2 is dead or unknown",
		"w T1 P1 #0 O4":             "line 5: object O4 is unknown",
		"c C1 F0 O4":                "line 5: object O4 is unknown",
		"- T2 O1":                   "line 5: object O1 is not a root of thread T2",
		"- T1 O1;- T1 O1":           "line 6: object O1 is not a root",
		"w T1 P1 #2 O1":             "line 5: object O1 has no slot #2",
		"w T1 P0 #0 O1":             "line 5: P0 is null",
		"+ T1 O0":                   "line 5: O0 is null",
		"a T1 O0 S16 N0":            "line 5: O0 is null",
		"a T1 O2 S16 N0":            "line 5: object O2 is allocated a second time",
		"a T1 O4 S99999999999 N0":   "line 5: size S99999999999 is larger than the limit",
		"a T1 O4 S16 N999999999999": "line 5: slot count N999999999999 is more than the limit",
		"q":                         "line 5: unknown operation",
	} {
		_, err := replay(t, start+line, 5)
		var input *workloads.InputError
		assert.ErrorAs(t, err, &input, line)
		assert.ErrorContains(t, err, "standard input: "+want, line)
	}
	_, err := replay(t, start, 6)
	assert.ErrorContains(t, err, "names line 6, but the trace has 4 lines")
}

func TestOutOfMemoryTellsTheLine(t *testing.T) {
	o, err := replay(t, "% a remark;a T1 O1 S9999999 N0;+ O1")
	require.NoError(t, err)
	assert.True(t, o.OutOfMemory)
	assert.EqualValues(t, 2, o.values["trace line reached"])
}

func TestAWrongFileIsRefusedBeforeTheRun(t *testing.T) {
	for path, want := range map[string]string{
		writeFile(t, "x.trace", "+ T1 O1\n<html>"): "x.trace: line 2: unknown operation",
		writeFile(t, "x.gz", "\x1f\x8b\x08"):       "x.gz: damaged gzip data",
		filepath.Join(t.TempDir(), "absent"):       "absent: ",
		t.TempDir():                                ": ",
	} {
		_, err := workloads.Trace(path, workloads.TraceOptions{})
		var input *workloads.InputError
		assert.ErrorAs(t, err, &input)
		assert.ErrorContains(t, err, want)
	}
}

func TestAnEmptyTraceIsRemarkedOn(t *testing.T) {
	for text, notes := range map[string]int{"": 1, "% a remark\n": 1, "x L1": 0} {
		w, err := workloads.Trace(writeFile(t, "x.trace", text), workloads.TraceOptions{})
		require.NoError(t, err)
		assert.Len(t, w.Notes, notes)
	}
}

func TestThreadsTakeTheirNamesFromTheCompanionFile(t *testing.T) {
	path := writeFile(t, "run.trace", "x T1 L1\nx T7 L0\nx T2 L1\n")
	names := strings.TrimSuffix(path, ".trace") + ".td"
	require.NoError(t, os.WriteFile(names, []byte("\ufeffT1'first'\r\n\r\nT2'it's <me>'\r\n"), 0o600))
	w, err := workloads.Trace(path, workloads.TraceOptions{SystemGCBefore: []uint64{3, 1, 2}})
	require.NoError(t, err)
	assert.Equal(t, []string{path, names}, w.Inputs)

	var callers []string
	_, err = machine{subscribe: func(h *hooks.Hooks) {
		h.SystemGCStart.Subscribe(func(e *hooks.SystemGCStart) { callers = append(callers, e.Thread) })
	}}.try(t, w)
	require.NoError(t, err)
	assert.Equal(t, []string{"first", "thread-7", "it's <me>"}, callers)

	require.NoError(t, os.WriteFile(names, []byte("T1'main'\nmain\n"), 0o600))
	_, err = workloads.Trace(path, workloads.TraceOptions{})
	assert.ErrorContains(t, err, "run.td: line 2: ")
}

func FuzzReplay(f *testing.F) {
	f.Add("a T1 O1 S40 N2 C1;+ T1 O1;a T2 O5 S16 N0;w T1 P1 #0 O5;c C1 F8 O5;- T1 O1;r O5;a T2 O3 S900 N1", uint64(3))
	f.Fuzz(func(t *testing.T, text string, line uint64) {
		if _, err := replay(t, text, line%8, line%8+2); err != nil {
			var input *workloads.InputError
			require.ErrorAs(t, err, &input)
		}
	})
}
