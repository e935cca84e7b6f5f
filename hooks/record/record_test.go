package record_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"math/rand"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"testing/quick"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/record"
)

const (
	header    = `{"format":"heapsim-events","version":1,"collector":"gencon","seed":7,"hooks":["PERCOLATE_COLLECT"]}` + "\n"
	percolate = `{"seq":1,"hook":"J9HOOK_MM_PRIVATE_PERCOLATE_COLLECT",` +
		`"time":18230400,"allocated":6291456,"thread":"main",` +
		`"data":{"currentThread":1,"timestamp":18230400,"eventid":34,"reason":3}}` + "\n"
	trailer = `{"end":true,"events":1,"outcome":"completed"}` + "\n"
	sample  = header + percolate + trailer
)

func samplePercolate() *hooks.PercolateCollect {
	stamp := hooks.Stamp{Time: 18230400, Allocated: 6291456, Thread: "main"}
	return &hooks.PercolateCollect{Stamp: stamp, CurrentThread: 1, Timestamp: stamp.Time, EventID: 34, Reason: 3}
}

func readAll(in io.Reader) ([]hooks.Event, error) {
	r, err := record.NewReader(in)
	if err != nil {
		return nil, err
	}
	var events []hooks.Event
	h := hooks.New()
	h.SubscribeAll(func(e hooks.Event) { events = append(events, e) })
	err = r.Replay(h)
	return events, err
}

func writeAll(t testing.TB, events []hooks.Event) []byte {
	t.Helper()
	var out bytes.Buffer
	w := record.NewWriter(&out, record.Header{})
	for _, e := range events {
		w.Write(e)
	}
	require.NoError(t, w.Close(record.Trailer{}))
	return out.Bytes()
}

// randomEvents returns one event of each hook, with every field random.
func randomEvents(t testing.TB) []hooks.Event {
	t.Helper()
	random := rand.New(rand.NewSource(1))
	var events []hooks.Event
	for id := range hooks.ID(hooks.Count) {
		e := id.New()
		for _, field := range reflect.ValueOf(e).Elem().Fields() {
			if field.Type() != reflect.TypeFor[hooks.Stamp]() {
				value, ok := quick.Value(field.Type(), random)
				require.True(t, ok)
				field.Set(value)
			}
		}
		// The rest of a stamp belongs to events that were read from a log.
		*e.At() = hooks.Stamp{Time: random.Int63(), Allocated: random.Uint64(), Thread: "thread \"" + id.String()}
		events = append(events, e)
	}
	return events
}

func TestWriterRecordsOnlyItsHooks(t *testing.T) {
	var out bytes.Buffer
	h := hooks.New()
	w := record.NewWriter(&out, record.Header{Collector: "gencon", Seed: 7}, hooks.IDPercolateCollect)
	w.Subscribe(h)
	h.MarkStart.Fire(hooks.MarkStart{})
	h.PercolateCollect.Fire(*samplePercolate())
	require.NoError(t, w.Close(record.Trailer{Outcome: "completed"}))
	assert.Equal(t, sample, out.String()) //nolint:testifylint // the exact bytes are the format
	assert.False(t, h.MarkStart.Hooked())
}

func TestEveryEventSurvivesTheRoundTrip(t *testing.T) {
	events := randomEvents(t)
	text := writeAll(t, events)
	back, err := readAll(bytes.NewReader(text))
	require.NoError(t, err)
	assert.Equal(t, events, back)

	for i, line := range bytes.Split(text, []byte("\n"))[1 : 1+len(events)] {
		var got struct{ Data json.RawMessage }
		require.NoError(t, json.Unmarshal(line, &got))
		want, err := json.Marshal(events[i])
		require.NoError(t, err)
		assert.JSONEq(t, string(want), string(got.Data))
	}
}

func zipped(t *testing.T, text string) string {
	t.Helper()
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	_, err := io.WriteString(z, text)
	require.NoError(t, errors.Join(err, z.Close()))
	return out.String()
}

func TestReadsFilesAsPeopleSaveThem(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"CRLF":           strings.ReplaceAll(sample, "\n", "\r\n"),
		"BOM":            "\ufeff" + sample,
		"UTF-16":         wide,
		"gzip":           zipped(t, sample),
		"blank lines":    "\n" + strings.ReplaceAll(sample, "\n", " \n\t\n"),
		"no last end":    strings.TrimSpace(sample),
		"spaces":         strings.NewReplacer(`":`, `": `, `,"`, `, "`).Replace(sample),
		"unknown fields": strings.ReplaceAll(sample, `{"`, `{"later":{"x":[1]},"`),
		"short name":     strings.ReplaceAll(sample, "J9HOOK_MM_PRIVATE_PERCOLATE", "percolate"),
	} {
		events, err := readAll(strings.NewReader(text))
		require.NoError(t, err, name)
		assert.Equal(t, []hooks.Event{samplePercolate()}, events, name)
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	replace := func(old, text string) string { return strings.Replace(sample, old, text, 1) }
	for text, want := range map[string]string{
		"":                           "line 1: not a recording: the file is empty",
		"<?xml version=\"1.0\" ?>\n": "line 1: not a recording",
		percolate + trailer:          "line 1: not a recording",
		replace(`"version":1`, `"version":2,"seed":"x"`): "line 1: the recording is of a newer version: it is version 2",
		replace(`"version":1`, `"version":"1"`):          "line 1: version cannot be the JSON string",
		header + percolate:                               "line 2: the recording is cut short: it stops after 1 events",
		header + percolate + sample:                      "line 3: the recording is cut short: another recording begins",
		header + percolate + percolate + trailer:         "line 3: seq is 1 where 2 was due",
		header + trailer:                                 "line 2: the last line counts 1 events, but the file has 0",
		sample + sample:                                  "line 4: text follows the recording's last line",
		header + "{}\n":                                  "line 2: the line is neither an event",
		header + "[1]\n":                                 "line 2: a JSON array where an object was due",
		header + "Killed\n":                              "line 2: not one JSON object",
		replace("PRIVATE_PERCOLATE", "X"):                `line 2: unknown hook "J9HOOK_MM_X_COLLECT"`,
		replace(`"reason":3`, `"reason":-3`):             "line 2: data.reason cannot be the JSON number -3",
		replace(`"time":18230400,`, ""):                  `line 2: an event needs a "seq", a "time"`,
		header + strings.Repeat("x", 17<<20):             "line 2: the line is longer than 16 MiB",
		zipped(t, sample)[:100]:                          "damaged gzip data",
	} {
		_, err := readAll(strings.NewReader(text))
		var fault *record.Error
		require.ErrorAs(t, err, &fault, want)
		assert.ErrorContains(t, err, want)
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	for cut := len(`{"format":"heapsim-events"`); cut < len(sample)-1; cut++ {
		_, err := readAll(strings.NewReader(sample[:cut]))
		require.ErrorIs(t, err, record.ErrCutShort, "after %q", sample[:cut])
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestStreamErrorsAreNotBlamedOnTheFile(t *testing.T) {
	_, err := readAll(io.MultiReader(strings.NewReader(header+percolate[:9]), iotest.ErrReader(io.ErrClosedPipe)))
	assert.Equal(t, io.ErrClosedPipe, err)
	require.ErrorIs(t, record.NewWriter(fullDisk{}, record.Header{}).Close(record.Trailer{}), io.ErrShortWrite)
}

func TestOmittedFollowsTheHeader(t *testing.T) {
	listed := record.Header{Hooks: []string{"MARK_END", "A_LATER_HOOK"}}
	assert.Len(t, listed.Omitted(), hooks.Count-1)
	assert.NotContains(t, listed.Omitted(), hooks.IDMarkEnd)
	unlisted := new(record.Header).Omitted()
	assert.Subset(t, unlisted, []hooks.ID{hooks.IDCacheCleared, hooks.IDHeapNew})
	assert.NotContains(t, unlisted, hooks.IDMarkEnd)
}

func FuzzReader(f *testing.F) {
	f.Add([]byte(sample))
	for _, e := range randomEvents(f)[:16] {
		f.Add(writeAll(f, []hooks.Event{e}))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		events, err := readAll(bytes.NewReader(text))
		if err != nil {
			var fault *record.Error
			require.ErrorAs(t, err, &fault)
			return
		}
		again, err := readAll(bytes.NewReader(writeAll(t, events)))
		require.NoError(t, err)
		require.Equal(t, events, again)
	})
}

func BenchmarkWrite(b *testing.B) {
	e := &hooks.LocalGCEnd{Stamp: hooks.Stamp{Time: 18230400, Thread: "main"}, FlipBytes: 1 << 20, TenureFreeBytes: 1 << 30}
	b.Run("record", func(b *testing.B) {
		w := record.NewWriter(io.Discard, record.Header{})
		for b.Loop() {
			w.Write(e)
		}
	})
	b.Run("encoding-json", func(b *testing.B) {
		out := json.NewEncoder(io.Discard)
		for b.Loop() {
			require.NoError(b, out.Encode(e))
		}
	})
}
