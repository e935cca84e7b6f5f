// Package report turns a run into a self-contained interactive page, a Chrome trace, or sentences
// that explain its decisions. It only listens and reads, so the run is the same without it.
//
// The page is made from events, so a recording and a real log have one too. A live VM adds what
// events cannot tell: the heap map, single objects, the threads' lanes and the decisions.
package report

import (
	"cmp"
	"fmt"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/internal/chart/curve"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/verbose"
	"github.com/heapsim/heapsim/vm"
)

// maxPauses bounds the pauses on the timeline, which is still several to a pixel.
const maxPauses = 20_000

// pauseBytes is the host memory in which a pause is kept.
const pauseBytes = 200

// Capture gathers a report as the events come.
type Capture struct {
	stats      *stats.Stats
	details    *details
	lanes      *lanes
	trends     *trends
	origin     *origin
	heartbeats *heartbeats
	troubles   *troubles
	cutShort   int // the number of the pause that the run failed in, or 0
	// stanzas is nil unless a log is being read.
	stanzas *stanzas
	// camera and closeups are nil unless a VM is watched.
	camera   *camera
	closeups *closeups
}

// New begins a report of the events that h has yet to deliver. The options shape the log's
// stanzas, which the page shows beside the events.
func New(h *hooks.Hooks, log verbose.Options) *Capture {
	c := &Capture{lanes: newLanes(), heartbeats: newHeartbeats(), trends: watchTrends(h)}
	c.stats = stats.New(h, stats.Options{OnPause: c.endPause, OnPhase: c.lanes.addPhase})
	c.origin = watchOrigin(h, c.stats)
	c.details = watchDetails(h, log, c.stats)
	c.troubles = watchTroubles(h, c.stats, func() { c.details.keepLatest(c.stats.InPause()) })
	return c
}

// VMObserver returns the observer with which a live VM adds to the report.
func (c *Capture) VMObserver(effort Effort) vm.Observer {
	var machine *vm.VM
	return vm.Observer{
		Start: func(v *vm.VM) {
			machine = v
			v.CountHostMemory(func() uint64 { return uint64(c.pausesEnded()) * pauseBytes })
			c.camera = watchHeap(v, effort, c.pausesEnded)
			c.closeups = watchObjects(v, effort, c.pausesEnded)
		},
		Slice:    c.lanes.addSlice,
		Decision: func(d vm.Decision) { c.details.addReason(d, machine.Stopped()) },
	}
}

// Attach begins a report of a simulation that has not run yet, and watches its VM.
func Attach(sim *heapsim.Simulation, effort Effort) *Capture {
	if sim.Config.BreakBarrier != "" {
		effort.trialWeight = lossTrialWeight
	}
	c := New(sim.Hooks, sim.Logging.Options)
	sim.Observe(c.VMObserver(effort))
	return c
}

func (c *Capture) pausesEnded() int { return len(c.stats.Pauses) }

func (c *Capture) endPause(p stats.Pause) {
	number := c.pausesEnded()
	var text *stanza
	if c.stanzas != nil {
		text = c.stanzas.endPause(number, &p)
	}
	c.details.endPause(number, &p, text)
	c.origin.endPause(number)
	if c.closeups != nil {
		c.closeups.endPause()
	}
}

// subscribeFirst calls f for some hooks, ahead of the log and the statistics. So f hears of a
// pause's closing event before the pause is counted.
func subscribeFirst(h *hooks.Hooks, f func(hooks.Event), ids ...hooks.ID) {
	h.SubscribeAs(hooks.AgentFirst, f, ids...)
}

// noter adds a line to the notes at the foot of the page.
type noter func(format string, args ...any)

// Data ends the report, and returns what the page shows.
func (c *Capture) Data(run Run) *Data {
	if c.origin.logged && run.Title == "" {
		run.Title = "The recording of a log"
	}
	elapsed := max(time.Duration(run.Summary.ElapsedNs), c.origin.last.time)
	failed := c.endFailure(&run, elapsed)
	workload := c.workload(&run, elapsed)
	d := &Data{
		Title: run.heading(), Summary: run.Summary, Command: run.Command, Elapsed: elapsed,
		Shortage: run.Summary.Shortage.String(),
		Failure:  failed,
		Workload: workloadFigures{
			Throughput: workload.Throughput(), MaxPause: workload.MaxPause, Shutdown: workload.Shutdown,
			End: workload.Elapsed, Stopped: run.stopped,
		},
		Warnings:    clipAll(run.Warnings, maxRemarks),
		Findings:    run.Findings,
		Notes:       []string{},
		Closeups:    []*closeup{},
		Charts:      []lineChart{},
		Percentiles: c.percentiles(),
	}
	if !c.sumsQuanta(&run) && !c.onlyAPause(&run) {
		d.Charts = c.charts(workload)
	}
	note := func(format string, args ...any) { d.Notes = append(d.Notes, fmt.Sprintf(format, args...)) }
	detailed := c.details.finish()
	var texts map[int]*stanza
	if c.stanzas != nil {
		texts = c.stanzas.finish(detailed)
	}
	if c.camera != nil {
		d.Map = c.camera.finish(note)
		d.Closeups = c.closeups.kept
	}
	cited := d.citedPauses()
	d.Pauses = c.pauses(detailed, func(number int) bool { return cited[number] || texts[number] != nil }, note)
	d.Trends = c.trends.finish(note)
	c.stats.EndPhases(elapsed)
	d.Threads, d.Phases = c.lanes.finish(note)
	switch {
	case run.Title != "":
		d.Log = c.logData(&run, d.Pauses, texts, note)
	case c.camera == nil:
		note("This page is made from events alone. " +
			"The heap map, the live bytes, the threads and the collector's reasons need a live run.")
		if workload.Shutdown > 0 {
			note("No event tells when the workload stopped, so utilisation is measured until the shutdown's pause.")
		}
	}
	return d
}

// citedPauses are those that some part of the page refers to, and that the timeline must therefore have.
func (d *Data) citedPauses() map[int]bool {
	cited := map[int]bool{}
	if d.Failure != nil {
		cited[d.Failure.Pause] = true
	}
	if d.Map != nil {
		for _, f := range d.Map.Frames {
			cited[cmp.Or(f.Pause, f.After)] = true
		}
	}
	for _, view := range d.Closeups {
		cited[view.Pause] = true
	}
	for _, finding := range d.Findings {
		for _, evidence := range finding.Evidence {
			cited[int(evidence.Pause)] = true
		}
	}
	return cited
}

// pauses lists every pause, or an even sample of them with those told in detail and those that are needed.
func (c *Capture) pauses(detailed map[int]*detail, needed func(number int) bool, note noter) []pause {
	all := c.stats.Pauses
	stride := 1
	for len(all) > maxPauses*stride {
		stride *= 2
	}
	pauses := []pause{}
	for i, p := range all {
		number := i + 1
		if i%stride != 0 && detailed[number] == nil && !needed(number) {
			continue
		}
		if !c.origin.toldHeap(number) {
			p.Before, p.After = stats.Heap{}, stats.Heap{}
		}
		pauses = append(pauses, pause{
			Number: number, Start: p.Start, Length: p.Length, Kind: p.Kind, Cause: p.Cause, Reason: p.Reason,
			Before: p.Before.Used, After: p.After.Used, Total: p.After.Total, Detail: detailed[number],
			Troubles: c.troubles.byPause[number], CutShort: number == c.cutShort,
		})
	}
	count := units.FormatCount(uint64(len(all)))
	if stride > 1 {
		note("Of %s pauses the timeline shows one in %d, and the %d longest. The figures and the charts count them all.",
			count, stride, longestKept)
	}
	if c.details.even.stride > 1 {
		kept := "hooks, log and reasons"
		if c.origin.logged {
			kept = "the events"
		}
		note("Of %s pauses, %s are kept for one in %d, and for the %d longest.", count, kept, c.details.even.stride, longestKept)
	}
	return pauses
}

func (c *Capture) percentiles() []percentile {
	rows := []percentile{}
	for _, kind := range c.stats.Kinds() {
		lengths := c.stats.LengthsOf(kind)
		rows = append(rows, percentile{kind, lengths.Count(), lengths.Percentile(50), lengths.Percentile(99), lengths.Max()})
	}
	return rows
}

// charts leaves out a chart that no pause gives a shape to.
func (c *Capture) charts(workload stats.Workload) []lineChart {
	charts := []lineChart{}
	if c.stats.MaxPause > 0 {
		charts = append(charts, lineChart{
			Title: "Pause distribution", Caption: "The share of the pauses that are no longer than a given time.",
			XLabel: "pause", YLabel: "of pauses", Points: curve.Cumulative(c.stats.Lengths()),
		})
	}
	if workload.MaxPause > 0 {
		// The curve is 0 up to the longest pause, and a little of that is enough to show.
		shortest := max(workload.MaxPause/4, 1)
		longest := max(workload.Elapsed, workload.MaxPause)
		charts = append(charts, lineChart{
			Title:   "Minimum mutator utilisation",
			Caption: "The least share of any window of a given length in which the program ran.",
			XLabel:  "window", YLabel: "utilisation", Points: curve.MMU(workload.Timeline(), shortest, longest),
		})
	}
	return charts
}
