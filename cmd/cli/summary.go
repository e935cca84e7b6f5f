package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/reading"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads"
)

// printSummary tells a person how a run went.
func printSummary(w io.Writer, r heapsim.Result, interrupted bool) {
	ending := "completed in"
	switch {
	case interrupted:
		ending = "was interrupted after"
	case r.Outcome == heapsim.OutOfMemory:
		ending = "ran out of memory after"
	case r.Stopped:
		ending = "was stopped after"
	}
	fmt.Fprintf(w, "%s under %s %s %s of virtual time (seed %d)\n",
		r.Workload, r.Collector, ending, units.FormatDuration(r.ElapsedNs), r.Seed)

	row := func(name, format string, args ...any) { summaryRow(w, name, format, args...) }
	size := units.FormatSize
	workload := r.Stats.Workload(r.WorkloadEnd)
	row("throughput", "%s of the time outside pauses; %s of the CPU time went to collecting",
		percent(workload.Throughput()), percent(collectingShare(r.CPU)))
	if workload.Shutdown > 0 {
		row("shutdown", "%s", describeShutdown(workload, r.Stats.MaxPause))
	}
	row("allocated", "%s in %s, %s",
		size(r.AllocatedBytes), counted(r.AllocatedObjects, "object"), rate(r.AllocatedBytes, r.ElapsedNs))
	printMoved(w, r.Summary)
	row("peak heap", "%s used, %s committed, of at most %s",
		size(r.PeakUsedBytes), size(r.PeakHeapBytes), size(r.MaxHeapBytes))
	row("live at end", "%s in %s", size(r.LiveBytes), counted(r.LiveObjects, "object"))
	row("collections", "%s", collections(r.Summary))
	if r.Outcome == heapsim.Completed && r.Pauses == 0 && r.PeakUsedBytes < r.PeakHeapBytes {
		row("no pause", "the workload never filled the heap of %s; to see collections, "+
			"choose one that allocates more (sim workloads), or lower -Xms and -Xmn", size(r.PeakHeapBytes))
	}
	if r.Outcome == heapsim.OutOfMemory {
		row("no room for", "an object of %s", size(r.Shortage.RequestBytes))
		row("the heap had", "%s", r.Shortage.Breakdown())
		row("why", "%s", r.Shortage.Cause)
		row("what to do", "%s", r.Shortage.Remedy)
	}
	printTimes(w, r)
	printValues(w, r.Reported.Values)
}

func summaryRow(w io.Writer, name, format string, args ...any) {
	fmt.Fprintf(w, "  %-12s %s\n", name, fmt.Sprintf(format, args...))
}

func printMoved(w io.Writer, s heapsim.Summary) {
	size := units.FormatSize
	if s.Scavenges > 0 {
		summaryRow(w, "promoted", "%s, %s; %s copied within the nursery",
			size(s.TenuredBytes), rate(s.TenuredBytes, s.ElapsedNs), size(s.CopiedBytes))
	} else if s.CopiedBytes > 0 {
		summaryRow(w, "copied", "%s, %s", size(s.CopiedBytes), rate(s.CopiedBytes, s.ElapsedNs))
	}
}

// describeShutdown keeps a reader from taking the shutdown for a pause that the program met.
func describeShutdown(workload stats.Workload, maxPause time.Duration) string {
	text := units.FormatDuration(workload.Shutdown) + " after the workload ended, which throughput leaves out"
	switch {
	case workload.Paused == 0:
		return text + "; it is the only pause"
	case maxPause > workload.MaxPause:
		return text + "; it is the longest pause, and the longest before it was " + units.FormatDuration(workload.MaxPause)
	}
	return text
}

func collectingShare(cpu vm.CPUTime) float64 {
	return float64(cpu.Total()-cpu.Application) / float64(max(cpu.Total(), 1))
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func rate(bytes uint64, ns int64) string {
	const fastest = 1 << 62 // bytes a second; it keeps the conversion in range
	perSecond := float64(bytes) / float64(max(ns, 1)) * float64(time.Second)
	return units.FormatSize(uint64(min(perSecond, fastest))) + "/s"
}

func counted(n uint64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return units.FormatCount(n) + " " + noun
}

func collections(s heapsim.Summary) string {
	var parts []string
	for _, kind := range []struct {
		name  string
		count uint64
	}{
		{"scavenge", s.Scavenges}, {"partial", s.Partials}, {"global", s.Globals},
		{"percolate", s.Percolates}, {"compaction", s.Compactions},
	} {
		if kind.count > 0 {
			parts = append(parts, counted(kind.count, kind.name))
		}
	}
	if len(parts) == 0 {
		return "none"
	}
	return strings.Join(parts, ", ")
}

// printTimes prints the percentiles of each kind of pause, and of the workload's requests.
func printTimes(w io.Writer, r heapsim.Result) {
	if r.Pauses == 0 && len(r.Reported.Latencies) == 0 {
		return
	}
	printTimesHeading(w)
	for _, lengths := range reading.LengthsByKind(r.Stats) {
		printLengths(w, lengths)
	}
	printLengths(w, reading.LengthsOf("request latency", distribution(r.Reported.Latencies)))
	printLengths(w, reading.LengthsOf("request service", distribution(r.Reported.ServiceTimes)))
}

func printTimesHeading(w io.Writer) {
	fmt.Fprintln(w)
	timesRow(w, "pauses", "count", "total", "median", "p90", "p99", "longest")
}

func timesRow(w io.Writer, cells ...any) {
	fmt.Fprintf(w, "  %-17s %9s %9s %9s %9s %9s %9s\n", cells...)
}

func printLengths(w io.Writer, l reading.Lengths) {
	if l.Count > 0 {
		format := units.FormatDuration[time.Duration]
		timesRow(w, l.Name, units.FormatCount(l.Count),
			format(l.Total), format(l.Median), format(l.P90), format(l.P99), format(l.Longest))
	}
}

func distribution(samples []int64) *stats.Distribution {
	d := &stats.Distribution{Bounded: true}
	for _, ns := range samples {
		d.Add(time.Duration(ns))
	}
	return d
}

func printValues(w io.Writer, values []workloads.Value) {
	if len(values) == 0 {
		return
	}
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out)
	for _, v := range values {
		fmt.Fprintf(out, "  %s\t%d\n", v.Name, v.Value)
	}
	_ = out.Flush() // the stream keeps the error
}
