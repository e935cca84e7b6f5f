package report

import (
	"time"

	"github.com/heapsim/heapsim/cmd/internal/findings"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/internal/chart/curve"
)

// Data is all that the page shows. Its shape is described for the scripts in web/data.d.ts.
type Data struct {
	// Title heads the run. Name is a word or two for it in a comparison, such as "the log". A caller may set both.
	Title   string  `json:"title"`
	Name    string  `json:"name,omitempty"`
	Summary Summary `json:"summary"`
	Command string  `json:"command"`
	// Shortage says why the run ran out of memory, if it did and that is known.
	Shortage string `json:"shortage"`
	// Failure is nil unless memory ran out or a check failed.
	Failure *failure `json:"failure"`
	// Elapsed is the length of the timeline, which is known even if the run's is not.
	Elapsed  time.Duration   `json:"elapsed"`
	Workload workloadFigures `json:"workload"`
	// Warnings head the page. Notes, at its foot, say what was thinned or left out.
	Warnings []string `json:"warnings"`
	Notes    []string `json:"notes"`
	Pauses   []pause  `json:"pauses"`
	Threads  []*lane  `json:"threads"`
	Phases   []*lane  `json:"phases"`
	// Map is nil unless a VM was watched.
	Map         *heapMap           `json:"map"`
	Closeups    []*closeup         `json:"closeups"`
	Charts      []lineChart        `json:"charts"`
	Percentiles []percentile       `json:"percentiles"`
	Trends      *trends            `json:"trends"`
	Findings    []findings.Finding `json:"findings"`
	// Log is nil unless the run is a real VM's.
	Log *logData `json:"log"`
}

// workloadFigures are those of [stats.Workload].
type workloadFigures struct {
	Throughput float64       `json:"throughput"`
	MaxPause   time.Duration `json:"maxPause"`
	Shutdown   time.Duration `json:"shutdown"`
	End        time.Duration `json:"end"`
	// Stopped says that the workload had more to do.
	Stopped bool `json:"stopped"`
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
	Total  uint64        `json:"total"` // 0 if the heap's figures are not known
	Detail *detail       `json:"detail,omitempty"`
	// Troubles are in the order in which they came.
	Troubles []trouble `json:"troubles,omitempty"`
	// CutShort says that the run failed before the pause's end, so that After tells nothing.
	CutShort bool `json:"cutShort,omitempty"`
}

// lineChart is percentages against times, which the page draws on a logarithmic axis.
type lineChart struct {
	Title   string        `json:"title"`
	Caption string        `json:"caption"`
	XLabel  string        `json:"xLabel"`
	YLabel  string        `json:"yLabel"`
	Points  []curve.Point `json:"points"`
}

type percentile struct {
	Kind    stats.Kind    `json:"kind"`
	Count   uint64        `json:"count"`
	Median  time.Duration `json:"median"`
	P99     time.Duration `json:"p99"`
	Longest time.Duration `json:"longest"`
}
