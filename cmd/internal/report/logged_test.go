package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/findings"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/verbose"
)

// logOf returns the log that a simulation writes, and the report of its events.
func logOf(t *testing.T, config heapsim.Config, format verbose.Format) (string, *Data) {
	t.Helper()
	var text strings.Builder
	var log *verbose.Log
	var capture *Capture
	result := run(t, config, func(sim *heapsim.Simulation) {
		log = verbose.Attach(sim.Hooks, &text, verbose.Options{Format: format})
		capture = New(sim.Hooks, verbose.Options{})
	})
	require.NoError(t, log.Close())
	return text.String(), capture.Data(Simulated(config, result))
}

// readReport makes the report of a log. It fills in the run's summary.
func readReport(t *testing.T, log string, about Run) *Data {
	t.Helper()
	reader, err := verbose.NewReader(verbose.Input{Name: about.Title, Reader: strings.NewReader(log)})
	require.NoError(t, err)
	logged, err := reader.Next()
	require.NoError(t, err)
	h := hooks.New()
	summary := heapsim.Summarise(h)
	capture := NewLogged(h, logged.Stanza)
	logged.OnHeartbeat = capture.Heartbeat
	require.NoError(t, logged.Replay(h))
	about.Summary = Summary{Summary: summary()}
	about.Summary.Pauses += capture.heartbeats.All.Count
	about.Summary.PausedNs += int64(capture.heartbeats.All.Total)
	about.Summary.unknownIf(about.Summary.AllocatedBytes == 0, "allocatedBytes")
	return capture.Data(about)
}

func valuesOf(l line) (values []uint64) {
	for _, p := range l.points {
		values = append(values, p[1])
	}
	return values
}

func TestEachPauseHasItsOwnText(t *testing.T) {
	for _, c := range []struct {
		collector string
		format    verbose.Format
		shape     string
	}{
		{"gencon", verbose.XML, `(?s)^<exclusive-start .*<exclusive-end [^\n]*\n$`},
		{"optthruput", verbose.Old, `(?s)^<af .*</af>\n$`},
		{"balanced", verbose.Old, `(?s)^<increment .*</increment>\n$`},
	} {
		log, live := logOf(t, small(c.collector), c.format)
		data := readReport(t, log, Run{Title: "gc.log"})
		require.NotEmpty(t, data.Pauses)
		require.Len(t, data.Pauses, len(live.Pauses))
		rest := strings.ReplaceAll(log, "\n\n", "\n")
		for _, p := range data.Pauses {
			text := data.Log.Stanzas[p.Number].Text
			require.Regexp(t, c.shape, text)
			var found bool
			_, rest, found = strings.Cut(rest, text)
			require.True(t, found, "pause %d of %s", p.Number, c.collector)
		}
	}
}

func TestTrendsAgreeWithTheRunAndItsLog(t *testing.T) {
	for _, collector := range []string{"gencon", "balanced"} {
		log, live := logOf(t, small(collector), verbose.XML)
		read := readReport(t, log, Run{Title: "gc.log"}).Trends
		assert.Equal(t, collector == "balanced", read.Regions)
		assert.Equal(t, valuesOf(live.Trends.Young.Used), valuesOf(read.Young.Used))
		assert.Equal(t, valuesOf(live.Trends.Old.Size), valuesOf(read.Old.Size))
		assert.Equal(t, valuesOf(live.Trends.Promoted)[1:], valuesOf(read.Promoted), "only a whole run starts from 0")

		first := live.Pauses[0]
		assert.Equal(t, first.Before, read.Young.Used.points[0][1]+read.Old.Used.points[0][1])
		assert.Equal(t, first.Total, read.Young.Size.points[1][1]+read.Old.Size.points[1][1])
		assert.Equal(t, live.Summary.AllocatedBytes, slices.Max(valuesOf(live.Trends.Allocated)))
		if collector == "gencon" {
			assert.Equal(t, live.Summary.TenuredBytes, slices.Max(valuesOf(read.Promoted)))
		}
	}
}

func TestAPauseHasTheHeapOnlyIfItsLogTellsIt(t *testing.T) {
	told := func(format verbose.Format) map[stats.Kind]bool {
		log, _ := logOf(t, heapsim.Config{Scenario: "concurrent-mark"}, format)
		byKind := map[stats.Kind]bool{}
		for _, p := range readReport(t, log, Run{Title: "gc.log"}).Pauses {
			byKind[p.Kind] = p.Total > 0
		}
		return byKind
	}
	assert.Subset(t, told(verbose.Old), map[stats.Kind]bool{stats.KindConcurrentFinal: true})
	assert.Subset(t, told(verbose.XML), map[stats.Kind]bool{stats.KindConcurrentFinal: true, stats.KindConcurrentStart: false})
}

func TestAPayloadHasOnlyWhatTheLogTold(t *testing.T) {
	e := &hooks.ScavengeEnd{Stamp: hooks.Stamp{Known: &hooks.FieldSet{}}}
	e.Stats.Flipped.Bytes = 7
	e.Known.Add(e, &e.Stats.Flipped.Bytes)
	e.Known.Add(e, &e.Stats.TenureAge)
	assert.JSONEq(t, `{"stats":{"tenureAge":0,"flipped":{"bytes":7}}}`, jsonOf(t, payload{e}))
}

func TestALongLogKeepsWhatIsRareOrCited(t *testing.T) {
	const pauses, cited, explicit = maxPauses + 1, 12_346, 15_000
	h := hooks.New()
	var text string
	capture := NewLogged(h, func() string { return text })
	fire := func(e hooks.Event, number int, stanza string) {
		*e.At() = hooks.Stamp{Time: int64(number) * 1e9, Date: int64(number) * 1000, Known: &hooks.FieldSet{}}
		text = stanza
		h.Dispatch(e)
	}
	routine := strings.Repeat("x", 2000)
	for number := 1; number <= pauses; number++ {
		fire(&hooks.ExclusiveAccessAcquire{}, number, routine)
		if number == explicit {
			fire(&hooks.SystemGCStart{}, number, "<sys-start />"+strings.Repeat("x", 2*maxLog))
		}
		fire(&hooks.ExclusiveAccessRelease{}, number, "")
	}
	data := capture.Data(Run{Title: "gc.log", Findings: []findings.Finding{{Evidence: []findings.Evidence{{Pause: cited}}}}})

	assert.Less(t, len(data.Log.Stanzas)*len(routine), stanzaBudget)
	assert.Contains(t, data.Log.Stanzas[explicit].Text, "<sys-start />")
	assert.True(t, data.Log.Stanzas[explicit].Cut)
	assert.Less(t, len(data.Log.Stanzas[explicit].Text), maxLog+10)
	assert.Less(t, len(data.Pauses), pauses)
	for _, number := range []int{cited, explicit} {
		assert.True(t, slices.ContainsFunc(data.Pauses, func(p pause) bool { return p.Number == number }), number)
		assert.Contains(t, data.Log.Dates, dated{time.Duration(number) * time.Second, int64(number) * 1000})
	}
	assert.Contains(t, fmt.Sprint(data.Notes), "the log's text is kept for")
}

func TestACrowdedLineKeepsItsExtremes(t *testing.T) {
	var l line
	odd := map[int64]uint64{12_345: 1, 54_321: 999}
	for i := range int64(10 * maxPoints) {
		l.add(i*1e9, cmp.Or(odd[i], 100))
	}
	assert.LessOrEqual(t, len(l.points), maxPoints)
	assert.Contains(t, l.points, point{12_345e9, 1})
	assert.Contains(t, l.points, point{54_321e9, 999})
	assert.True(t, slices.IsSortedFunc(l.points, func(a, b point) int { return cmp.Compare(a.time(), b.time()) }))
}

func TestCrowdedHeartbeatsKeepTheirSums(t *testing.T) {
	capture := NewLogged(hooks.New(), func() string { return "" })
	for i := range 3 * maxBeats {
		capture.Heartbeat(verbose.Heartbeat{
			End: time.Duration(i) * time.Second, Quanta: 2, Shortest: 1, Mean: 5, Longest: time.Duration(i),
			LeastFree: uint64(i), MostFree: uint64(2 * i),
		})
	}
	beats := capture.Data(Run{Title: "gc.log"}).Log.Heartbeats
	assert.LessOrEqual(t, len(beats.Beats), maxBeats)
	var sum quanta
	for _, beat := range beats.Beats {
		sum.add(&beat)
	}
	const last = 3*maxBeats - 1
	assert.Equal(t, quanta{
		End: last * time.Second, Heartbeats: 3 * maxBeats, Count: 6 * maxBeats, Total: 30 * maxBeats,
		Shortest: 1, Longest: last, LeastFree: 1, MostFree: 2 * last, // the first heartbeat tells no free memory
	}, sum)
	assert.Equal(t, sum, beats.All)
}
