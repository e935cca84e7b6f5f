package report

import (
	"bytes"
	"encoding/json"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/record"
	"github.com/heapsim/heapsim/verbose"
	"github.com/heapsim/heapsim/vm"
)

// small is a run whose objects are few enough to be shown one by one.
func small(collector string) heapsim.Config {
	config := heapsim.Config{
		Collector: collector, Workload: "mixed:live=400k,total=6m,threads=2,weak=0.01", Options: []string{"-Xmx2m"},
	}
	if collector == "balanced" || collector == "nogc" || collector == "metronome" {
		config.Options = []string{"-Xmx8m"}
	}
	return config
}

// run runs a simulation after attach has had it.
func run(t *testing.T, config heapsim.Config, attach func(*heapsim.Simulation)) heapsim.Result {
	t.Helper()
	sim, err := heapsim.Prepare(config)
	require.NoError(t, err)
	attach(sim)
	result, err := sim.Run(t.Context())
	require.NoError(t, err)
	return result
}

func reportOf(t *testing.T, config heapsim.Config) *Data {
	t.Helper()
	return reportWith(t, config, Thorough)
}

// reportWith reports a run that may end in a failed check.
func reportWith(t testing.TB, config heapsim.Config, effort Effort) *Data {
	t.Helper()
	sim, err := heapsim.Prepare(config)
	require.NoError(t, err)
	capture := Attach(sim, effort)
	result, err := sim.Run(t.Context())
	run, checked := Failed(config, result, err)
	require.True(t, err == nil || checked, err)
	return capture.Data(run)
}

func mappedPauses(data *Data) map[int]bool {
	mapped := map[int]bool{}
	for _, f := range data.Map.Frames {
		mapped[f.Pause] = true
	}
	delete(mapped, 0)
	return mapped
}

func TestWatchingChangesNothing(t *testing.T) {
	for _, collector := range heapsim.Collectors() {
		t.Run(collector.Name, func(t *testing.T) {
			recording := func(watched bool) string {
				var out bytes.Buffer
				var w *record.Writer
				result := run(t, small(collector.Name), func(sim *heapsim.Simulation) {
					w = record.NewWriter(&out, sim.Header(""))
					w.Subscribe(sim.Hooks)
					if watched {
						Attach(sim, Thorough)
						AttachChromeTrace(sim, io.Discard)
						Explain(sim, io.Discard)
					}
				})
				require.NoError(t, w.Close(result.Trailer()))
				return out.String()
			}
			assert.Equal(t, recording(false), recording(true))
		})
	}
}

func TestTheReportAgreesWithTheRun(t *testing.T) {
	var log, explained strings.Builder
	var xml *verbose.Log
	config := small("gencon")
	run(t, config, func(sim *heapsim.Simulation) {
		xml = verbose.Attach(sim.Hooks, &log, verbose.Options{Format: verbose.XML})
		Explain(sim, &explained)
	})
	require.NoError(t, xml.Close())
	data := reportOf(t, config)

	require.Len(t, data.Pauses, int(data.Summary.Pauses))
	var stanzas strings.Builder
	for _, p := range data.Pauses {
		for _, e := range p.Detail.Events {
			stanzas.WriteString(e.Log)
		}
		for _, r := range p.Detail.Reasons {
			require.Contains(t, explained.String(), r.decision.String())
		}
	}
	assert.Contains(t, stanzas.String(), `<gc-op id=`)
	assert.Contains(t, log.String(), stanzas.String(), "the stanzas are those of the log")
	assert.NotRegexp(t, `[{}]`, explained.String())

	last := data.Map.Frames[len(data.Map.Frames)-1]
	assert.Equal(t, data.Summary.LiveBytes, *last.Live)
	assert.Len(t, last.Cells, cellBytes*len(data.Map.Addresses))
}

func TestACloseupKeepsExactlyWhatItsRootsReach(t *testing.T) {
	for _, collector := range []string{"optthruput", "semispace"} {
		config := small(collector)
		config.Workload = "mixed:live=400k,total=4m,threads=1"
		u := reportOf(t, config).Closeups[0]
		reached := map[int]bool{}
		for waiting := slices.Clone(u.Roots); len(waiting) > 0; waiting = waiting[1:] {
			if !reached[waiting[0]] {
				reached[waiting[0]] = true
				waiting = append(waiting, u.Targets[waiting[0]]...)
			}
		}
		freed := 0
		for step := range slices.Chunk(u.Steps, 3) {
			if heap.StepKind(step[0]) == heap.StepFreed {
				freed++
				require.False(t, reached[int(step[1])])
			}
		}
		assert.Positive(t, freed, collector)
		assert.Equal(t, len(u.Addresses)-len(reached), freed, collector)
	}
}

// manyPauses has 100,000 pauses, of which number 77,778 is by far the longest.
func manyPauses() heapsim.Config {
	program := func(t *vm.Thread) error {
		for i := range 100_000 {
			list := t.Hold(vm.Ref{})
			for range i%7 + map[int]int{77_777: 20_000}[i] {
				t.Set(list, t.New(vm.Object(1, 16), t.Get(list)))
			}
			t.RequestGC(hooks.GCSystemGC)
			t.Drop(list)
		}
		return nil
	}
	return heapsim.Config{Collector: "optthruput", Options: []string{"-Xmx1m"}, Workload: "many", Program: program}
}

// A page's download must not carry fonts and PDF writers.
func TestThePagesNeedNoPlottingLibrary(t *testing.T) {
	deps, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".", "../playground").Output()
	require.NoError(t, err)
	assert.Contains(t, string(deps), "hooks/stats")
	assert.NotContains(t, string(deps), "gonum")
}

func TestASampleStaysEvenAndBounded(t *testing.T) {
	s := newSample[int](10)
	for n := range 100 {
		s.add(n, n)
	}
	assert.Equal(t, []int{0, 16, 32, 48, 64, 80, 96}, s.items())
}

func TestASpanOfNoTimeKeepsItsDuration(t *testing.T) {
	var out bytes.Buffer
	var trace *ChromeTrace
	config := small("optthruput")
	config.GCSpeed = 1e9
	result := run(t, config, func(sim *heapsim.Simulation) { trace = AttachChromeTrace(sim, &out) })
	require.NoError(t, trace.Close(result))
	assert.Contains(t, out.String(), `"dur":0,`)
	assert.Equal(t, bytes.Count(out.Bytes(), []byte(`"ph":"X"`)), bytes.Count(out.Bytes(), []byte(`"dur":`)))
}

func TestTheChromeTraceHasEveryPause(t *testing.T) {
	var out bytes.Buffer
	var trace *ChromeTrace
	result := run(t, small("optavgpause"), func(sim *heapsim.Simulation) { trace = AttachChromeTrace(sim, &out) })
	require.NoError(t, trace.Close(result))

	var file struct {
		TraceEvents []traceEvent `json:"traceEvents"`
	}
	require.NoError(t, json.Unmarshal(out.Bytes(), &file))
	tracks := map[int]any{}
	busy := map[any]float64{}
	for _, e := range file.TraceEvents {
		if e.Name == "thread_name" {
			tracks[e.Track] = e.Args["name"]
		}
		if e.Phase == complete {
			busy[tracks[e.Track]] += *e.Duration
		}
	}
	assert.InDelta(t, float64(result.PausedNs)/1000, busy["pauses"], 0.001)
	assert.Positive(t, busy["operations"])
	assert.Positive(t, busy["worker-1"])
}
