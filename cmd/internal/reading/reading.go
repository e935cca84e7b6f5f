// Package reading sums up the runs in real verbose GC logs: their figures, their findings, and what
// the reader left out.
package reading

import (
	"slices"
	"strings"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/findings"
	"github.com/heapsim/heapsim/cmd/internal/report"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/verbose"
)

// Result is what a log tells of one run.
type Result struct {
	Summary report.Summary
	About

	Kinds []Lengths
	// Quanta sums up metronome's heartbeats. The summary counts their quanta among the pauses.
	Quanta                       Quanta
	PeakUsedBytes, PeakHeapBytes uint64
	// Report is nil unless [Replay] was asked for one.
	Report *report.Data
}

// About is what JSON has of a run beside its summary.
type About struct {
	Files      []string `json:"files"`
	Format     string   `json:"logFormat"`
	LogVersion string   `json:"logVersion"`
	// Started is the log's first date, or empty.
	Started string `json:"started"`
	// Collections and CollectedNs count the collectors' increments, of which a pause can have none or several.
	Collections *uint64            `json:"collections"`
	CollectedNs *int64             `json:"collectedNs"`
	Findings    []findings.Finding `json:"findings"`
	Remarks     []verbose.Remark   `json:"remarks"`
}

// Lengths sums up some pauses.
type Lengths struct {
	Name                             string
	Count                            uint64
	Total, Median, P90, P99, Longest time.Duration
}

// Quanta sums up heartbeats.
type Quanta struct {
	Count          uint64
	Total, Longest time.Duration
}

// Title names a run by its files.
func (r *Result) Title() string {
	const mostNamed = 3
	if slices.Equal(r.Files, []string{"-"}) {
		return "standard input"
	}
	if len(r.Files) > mostNamed {
		return r.Files[0] + " … " + r.Files[len(r.Files)-1]
	}
	return strings.Join(r.Files, ", ")
}

// Page describes the run to its report.
func (r *Result) Page() report.Run {
	run := report.Run{
		Title: r.Title(), Summary: r.Summary, WorkloadEnd: time.Duration(r.Summary.ElapsedNs), Findings: r.Findings,
	}
	for _, remark := range r.Remarks {
		run.Remarks = append(run.Remarks, remark.String())
	}
	return run
}

// tally listens to one run.
type tally struct {
	run         *verbose.Run
	summary     func() heapsim.Summary
	stats       *stats.Stats
	collections *stats.Collections
	findings    *findings.Watcher
	ending      ending

	quanta          Quanta
	lastHeartbeat   time.Duration
	started         int64
	tellsAllocation bool
	// splitScavenges says that the log does not tell which increments belong to one scavenge.
	splitScavenges bool
}

// newTally subscribes to the hooks on which the run is about to be replayed. The caller passes on its heartbeats.
func newTally(run *verbose.Run, h *hooks.Hooks) *tally {
	t := &tally{
		run: run, summary: heapsim.Summarise(h), stats: stats.New(h, stats.Options{Bounded: true}),
		collections: stats.CountCollections(h), findings: findings.Watch(h),
	}
	t.ending.watch(h)
	h.Initialized.Subscribe(func(e *hooks.Initialized) { t.started = e.Date })
	h.GCIncrementEnd.Subscribe(func(e *hooks.GCIncrementEnd) { t.tellsAllocation = e.Allocated > 0 })
	h.ScavengeEnd.Subscribe(func(e *hooks.ScavengeEnd) { t.splitScavenges = !hooks.Knows(e, &e.CycleEnd) })
	return t
}

func (t *tally) heartbeat(b verbose.Heartbeat) {
	t.quanta.Count += b.Quanta
	t.quanta.Total += b.Total()
	t.quanta.Longest = max(t.quanta.Longest, b.Longest)
	t.lastHeartbeat = b.End
	t.findings.Heartbeat(b)
}

// result sums up the run, once it has been replayed.
func (t *tally) result() *Result {
	r := &Result{
		Summary: t.summarise(), Kinds: LengthsByKind(t.stats), Quanta: t.quanta,
		PeakUsedBytes: t.stats.PeakUsed, PeakHeapBytes: t.stats.PeakSize,
		About: About{
			Files: t.run.Files, Format: t.run.Format.String(), LogVersion: t.run.Version, Started: formatDate(t.started),
			Findings: t.findings.Findings(), Remarks: append([]verbose.Remark{}, t.run.Remarks...),
		},
	}
	// The old format has no sound time for a scavenge, and metronome's logs have no increments.
	if hooks.FamilyOf(t.run.Policy) != hooks.FamilyMetronome {
		r.Collections = new(t.collections.Count)
		if t.run.Format != verbose.Old {
			r.CollectedNs = new(int64(t.collections.Total))
		}
	}
	return r
}

// LengthsByKind sums up each kind of pause, and then all of them if there are several kinds.
func LengthsByKind(s *stats.Stats) (lengths []Lengths) {
	for _, kind := range s.Kinds() {
		lengths = append(lengths, LengthsOf(string(kind), s.LengthsOf(kind)))
	}
	if len(lengths) > 1 {
		lengths = append(lengths, LengthsOf("all", s.Lengths()))
	}
	return lengths
}

// LengthsOf sums up one distribution.
func LengthsOf(name string, d *stats.Distribution) Lengths {
	return Lengths{name, d.Count(), d.Total(), d.Percentile(50), d.Percentile(90), d.Percentile(99), d.Max()}
}

func formatDate(date int64) string {
	if date == 0 {
		return ""
	}
	return time.UnixMilli(date).UTC().Format("2006-01-02T15:04:05.000")
}

// neverLogged names the figures of a summary that no log tells.
var neverLogged = []string{"workload", "seed", "allocatedObjects", "liveObjects", "liveBytes", "markedBytes"}

func (t *tally) summarise() report.Summary {
	s := report.Summary{Summary: t.summary()}
	s.Pauses += t.quanta.Count
	s.PausedNs += int64(t.quanta.Total)
	s.MaxPauseNs = max(s.MaxPauseNs, int64(t.quanta.Longest))
	s.ElapsedNs = max(s.ElapsedNs, int64(t.lastHeartbeat))
	s.Outcome = t.ending.outcome(t.run)

	unknownIf := func(unknown bool, figures ...string) {
		if unknown {
			s.Unknown = append(s.Unknown, figures...)
		}
	}
	unknownIf(true, neverLogged...)
	unknownIf(s.Collector == "", "collector")
	unknownIf(s.Outcome == "", "outcome")
	unknownIf(s.MaxHeapBytes == 0, "maxHeapBytes")
	unknownIf(!t.tellsAllocation, "allocatedBytes")
	unknownIf(t.splitScavenges, "scavenges", "copiedBytes", "tenuredBytes")
	unknownIf(t.run.Format == verbose.Old && hooks.FamilyOf(t.run.Policy) == hooks.FamilyBalanced,
		"partials", "globals", "copiedBytes")
	return s
}
