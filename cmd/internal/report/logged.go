package report

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/verbose"
)

// maxRemarks bounds the reader's remarks that the page lists.
const maxRemarks = 100

// logData is what only the page of a real log has.
type logData struct {
	Remarks    []string `json:"remarks"`
	Machine    machine  `json:"machine"`
	Dates      []dated  `json:"dates"`
	OnlyAPause bool     `json:"onlyAPause"`
	// Stanzas has the log's text by the pause's number. It is nil if the events came without it.
	Stanzas map[int]*stanza `json:"stanzas"`
	// Heartbeats is nil unless the collector is metronome.
	Heartbeats *heartbeats `json:"heartbeats"`
}

// NewLogged is like [New], for events that are read from a log. While an event is delivered,
// stanza returns the log's own text that it was read from, or "" if that comes with another event.
func NewLogged(h *hooks.Hooks, stanza func() string) *Capture {
	c := New(h, verbose.Options{})
	c.stanzas = watchStanzas(h, stanza, c.stats)
	return c
}

// sumsQuanta reports whether most of the run's pauses are known only by their sums.
func (c *Capture) sumsQuanta(run *Run) bool {
	metronome := hooks.FamilyOf(run.Summary.Collector) == hooks.FamilyMetronome
	return run.Title != "" && (metronome || c.heartbeats.All.Heartbeats > 0)
}

// onlyAPause reports whether a log is one pause from end to end, and so tells nothing of utilisation.
func (c *Capture) onlyAPause(run *Run) bool {
	return run.Title != "" && run.Summary.Pauses == 1 && run.Summary.PausedNs >= run.Summary.ElapsedNs/100*99
}

// workload takes a log's time in pauses from the summary, which counts the quanta that have no events.
func (c *Capture) workload(run *Run, elapsed time.Duration) stats.Workload {
	if run.Title == "" {
		return c.stats.Workload(run.WorkloadEnd)
	}
	workload := c.stats.Workload(elapsed)
	workload.Paused = min(time.Duration(run.Summary.PausedNs)-workload.Shutdown, workload.Elapsed)
	workload.MaxPause = max(workload.MaxPause, c.heartbeats.All.Longest)
	return workload
}

func (c *Capture) logData(run *Run, pauses []pause, texts map[int]*stanza, note noter) *logData {
	log := &logData{
		Remarks: clipAll(run.Remarks, maxRemarks), Machine: c.origin.machine,
		Dates: c.origin.dates(pauses, c.heartbeats.Beats), Stanzas: texts, OnlyAPause: c.onlyAPause(run),
	}
	if c.sumsQuanta(run) {
		log.Heartbeats = c.heartbeats.finish(note)
	}
	if texts != nil && len(texts) < c.pausesEnded() {
		note("Of %s pauses, the log's text is kept for %s: the %d longest, and an even sample "+
			"in which rare kinds are thinned last. The timeline shows all of those.",
			units.FormatCount(uint64(c.pausesEnded())), units.FormatCount(uint64(len(texts))), longestKept)
	}
	return log
}
