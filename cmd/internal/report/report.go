// Package report turns a run into a self-contained interactive page, a Chrome trace, or sentences
// that explain its decisions. It only listens and reads, so the run is the same without it.
package report

import (
	"fmt"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/internal/chart"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
)

// maxPauses bounds the pauses on the timeline, which is still several to a pixel.
const maxPauses = 20_000

// Data is all that the page shows. Its shape is described for the scripts in web/data.d.ts.
type Data struct {
	Summary heapsim.Summary `json:"summary"`
	Command string          `json:"command"`
	// Notes say what was thinned or left out.
	Notes       []string     `json:"notes"`
	Pauses      []pause      `json:"pauses"`
	Threads     []*lane      `json:"threads"`
	Phases      []*lane      `json:"phases"`
	Map         heapMap      `json:"map"`
	Closeups    []*closeup   `json:"closeups"`
	Charts      []inlineSVG  `json:"charts"`
	Percentiles []percentile `json:"percentiles"`
}

type pause struct {
	Number int           `json:"number"` // from 1, as in the text log
	Start  time.Duration `json:"start"`
	Length time.Duration `json:"length"`
	Kind   stats.Kind    `json:"kind"`
	Cause  stats.Cause   `json:"cause"`
	Reason string        `json:"reason,omitempty"`
	Before uint64        `json:"before"`
	After  uint64        `json:"after"`
	Total  uint64        `json:"total"`
	Detail *detail       `json:"detail,omitempty"`
}

type inlineSVG struct {
	Title   string `json:"title"`
	Caption string `json:"caption"`
	SVG     string `json:"svg"`
}

type percentile struct {
	Kind    stats.Kind    `json:"kind"`
	Count   uint64        `json:"count"`
	Median  time.Duration `json:"median"`
	P99     time.Duration `json:"p99"`
	Longest time.Duration `json:"longest"`
}

// Capture gathers a report while a simulation runs.
type Capture struct {
	command  string
	stats    *stats.Stats
	details  *details
	lanes    *lanes
	camera   *camera
	closeups *closeups
}

// Attach begins a report of a simulation that has not run yet.
func Attach(sim *heapsim.Simulation, effort Effort) *Capture {
	c := &Capture{command: sim.Config.CommandLine(), details: watchDetails(sim), lanes: watchLanes(sim)}
	ended := func() int { return len(c.stats.Pauses) }
	sim.Observe(vm.Observer{Start: func(v *vm.VM) {
		c.camera, c.closeups = watchHeap(v, effort, ended), watchObjects(v, effort, ended)
	}})
	// Last, so that the others have seen a pause's closing event when it is counted.
	c.stats = stats.New(sim.Hooks, stats.Options{OnPause: func(p stats.Pause) {
		c.details.endPause(ended(), p.Length)
		c.closeups.endPause(p.Kind)
	}})
	return c
}

// Data ends the report, and returns what the page shows.
func (c *Capture) Data(result heapsim.Result) (*Data, error) {
	d := &Data{Summary: result.Summary, Command: c.command, Notes: []string{}, Closeups: []*closeup{}, Percentiles: []percentile{}}
	note := func(format string, args ...any) { d.Notes = append(d.Notes, fmt.Sprintf(format, args...)) }
	elapsed := time.Duration(result.ElapsedNs)
	d.Pauses = c.pauses(note)
	d.Threads, d.Phases = c.lanes.finish(elapsed, note)
	if c.camera != nil {
		d.Map, d.Closeups = c.camera.finish(note), c.closeups.finish(note)
	}
	for _, kind := range c.stats.Kinds() {
		lengths := c.stats.LengthsOf(kind)
		d.Percentiles = append(d.Percentiles, percentile{kind, lengths.Count(), lengths.Percentile(50), lengths.Percentile(99), lengths.Max()})
	}
	var err error
	d.Charts, err = c.charts(elapsed)
	return d, err
}

// pauses lists every pause, or an even sample of them with the longest and those told in detail.
func (c *Capture) pauses(note func(string, ...any)) []pause {
	all, detailed := c.stats.Pauses, c.details.finish()
	stride := 1
	for len(all) > maxPauses*stride {
		stride *= 2
	}
	pauses := []pause{}
	for i, p := range all {
		if d := detailed[i+1]; i%stride == 0 || d != nil {
			pauses = append(pauses, pause{i + 1, p.Start, p.Length, p.Kind, p.Cause, p.Reason, p.Before.Used, p.After.Used, p.After.Total, d})
		}
	}
	count := units.FormatCount(uint64(len(all)))
	if stride > 1 {
		note("Of %s pauses the timeline shows one in %d, and the %d longest. The figures and the charts count them all.", count, stride, longestKept)
	}
	if stride := c.details.even.stride; stride > 1 {
		note("Of %s pauses, hooks, log and reasons are kept for one in %d, and for the %d longest.", count, stride, longestKept)
	}
	return pauses
}

func (c *Capture) charts(elapsed time.Duration) ([]inlineSVG, error) {
	const width, height = 340, 190
	drawn := []inlineSVG{}
	if c.stats.MaxPause == 0 {
		return drawn, nil
	}
	timeline := stats.NewTimeline(c.stats.Pauses, elapsed)
	for _, each := range []struct {
		title, caption string
		x, y           chart.Axis
		points         []chart.Point
	}{
		{
			"Pause distribution", "The share of the pauses that are no longer than a given time.",
			chart.TimeAxis("pause"), chart.PercentAxis("of pauses"), chart.Cumulative(c.stats.Lengths()),
		},
		{
			"Minimum mutator utilisation", "The least share of any window of a given length in which the program ran.",
			chart.TimeAxis("window"), chart.PercentAxis("utilisation"), chart.MMU(timeline, max(c.stats.MaxPause/4, 1), max(elapsed, c.stats.MaxPause)),
		},
	} {
		svg, err := chart.Chart{X: each.x, Y: each.y, Series: []chart.Series{{Points: each.points}}}.Inline(width, height)
		if err != nil {
			return nil, err
		}
		drawn = append(drawn, inlineSVG{each.title, each.caption, svg})
	}
	return drawn, nil
}

// subscribeFirst calls f for some hooks, ahead of the log and the statistics.
func subscribeFirst(h *hooks.Hooks, f func(hooks.Event), ids ...hooks.ID) {
	h.SubscribeAs(hooks.AgentFirst, f, ids...)
}
