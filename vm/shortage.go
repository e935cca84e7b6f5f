package vm

import (
	"fmt"
	"strings"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/units"
)

// Shortage says why a run ran out of memory. It is the zero value for a run that did not.
type Shortage struct {
	// RequestBytes is the size of the object that could not be made.
	RequestBytes uint64 `json:"requestBytes"`

	// The seven figures that follow add up to the maximum heap.

	// LiveBytes is what the workload's roots reach.
	LiveBytes uint64 `json:"liveBytes"`
	// FinalizerBytes is kept only for the finalizer thread or a reference queue.
	FinalizerBytes uint64 `json:"finalizerBytes"`
	// UnfreedBytes is the other objects, which are dead or only softly held.
	UnfreedBytes uint64 `json:"unfreedBytes"`
	// ReserveBytes is kept empty, to copy into.
	ReserveBytes uint64 `json:"reserveBytes"`
	// FreeBytes is what the collector counts as free.
	FreeBytes uint64 `json:"freeBytes"`
	// GapBytes is neither in objects nor free: small gaps, the ends of cells and regions, and threads' caches.
	GapBytes uint64 `json:"gapBytes"`
	// UncommittedBytes is what the heap had not grown into.
	UncommittedBytes uint64 `json:"uncommittedBytes"`

	// Cause and Remedy are sentences on why the request failed, and on what to change.
	Cause  string `json:"cause"`
	Remedy string `json:"remedy"`
}

// String tells the whole story, and is empty for the zero value.
func (s Shortage) String() string {
	if s == (Shortage{}) {
		return ""
	}
	return fmt.Sprintf("An object of %s could not be made. The heap had %s. %s %s",
		units.FormatSize(s.RequestBytes), s.Breakdown(), s.Cause, s.Remedy)
}

// Breakdown lists where the heap went, as in "6 MiB live, 2 MiB kept empty to copy into".
func (s Shortage) Breakdown() string {
	parts := []string{units.FormatSize(s.LiveBytes) + " live"}
	for _, part := range []struct {
		bytes uint64
		use   string
	}{
		{s.FinalizerBytes, "waiting for the finalizer thread"}, {s.UnfreedBytes, "not live but not freed"},
		{s.ReserveBytes, "kept empty to copy into"}, {s.FreeBytes, "free"},
		{s.GapBytes, "in gaps and caches"}, {s.UncommittedBytes, "not committed"},
	} {
		if part.bytes > 0 {
			parts = append(parts, units.FormatSize(part.bytes)+" "+part.use)
		}
	}
	return strings.Join(parts, ", ")
}

// largestLoss is the largest part of the heap that is not live. Free memory and gaps count as one.
func (s Shortage) largestLoss() uint64 {
	return max(s.FinalizerBytes, s.UnfreedBytes, s.ReserveBytes, s.FreeBytes+s.GapBytes, s.UncommittedBytes)
}

// crowdedPercent is the share of the heap from which the live objects themselves are to blame.
const crowdedPercent = 80

// diagnose explains a request that has failed for good. Excessive says that the excessive-GC check failed it.
func (v *VM) diagnose(r *Request, excessive bool) Shortage {
	s := v.measureShortage(r)
	maxHeap, softMx := v.MaxHeap(), v.SoftMx()
	crowded := 100*(s.LiveBytes+s.RequestBytes) >= crowdedPercent*maxHeap
	// A heap grows by whole regions, so it may stop a little short of the soft limit.
	committed := maxHeap - s.UncommittedBytes
	atSoftMx := softMx != 0 && softMx < maxHeap && committed+max(s.RequestBytes, softMx/16) >= softMx
	switch {
	case excessive && v.excessive.forced():
		s.Cause = "A fault switch declared collecting excessive."
		s.Remedy = "Leave out -Xgc:fvtest=forceExcessiveAllocFailureAfter."
	case !crowded && s.FinalizerBytes == s.largestLoss():
		s.Cause = "The finalizer thread has fallen behind, and what waits for it cannot be freed."
		s.Remedy = "Make fewer finalizable objects or quicker finalizers, or raise -Xmx."
	case excessive:
		s.Cause = fmt.Sprintf("Collecting took over %d%% of the time and freed at most %d%% of the heap, so the VM gave up.",
			v.settings.Excessive.Ratio, leastReclaimed)
		s.Remedy = "Raise -Xmx, or let the run crawl on with -Xdisableexcessivegc."
	case atSoftMx:
		s.Cause = fmt.Sprintf("The heap may not grow past its soft limit of %s.", units.FormatSize(softMx))
		s.Remedy = "Raise -Xsoftmx, or the limit that the workload sets."
	case crowded:
		s.Cause = "The live objects and the new one need all or nearly all of the heap."
		s.Remedy = "Raise -Xmx, or keep less alive."
	default:
		s.Cause, s.Remedy = v.explainLoss(r, s)
	}
	return s
}

// explainLoss says why a heap failed that had room for all that was live.
func (v *VM) explainLoss(r *Request, s Shortage) (cause, remedy string) {
	if explain := v.traits.ExplainShortage; explain != nil {
		cause, remedy = explain(r, s)
	}
	if cause != "" {
		return cause, remedy
	}
	switch s.largestLoss() {
	case s.UnfreedBytes:
		if !v.UnloadsClasses() && v.keptByClasses(s) > s.UnfreedBytes/2 {
			return "Dead classes are never unloaded.", "Leave out -Xnoclassgc, or raise -Xmx."
		}
		return "The collector keeps objects that the program can no longer reach.", "Raise -Xmx, or choose another collector."
	case s.ReserveBytes:
		return "The collector keeps part of the heap empty, to copy live objects into.", "Raise -Xmx, or choose another collector."
	case s.UncommittedBytes:
		return "The heap did not grow to its maximum.", "Raise -Xms."
	}
	return "No free stretch is large enough, though together they may be.", "Raise -Xmx, or choose a collector that compacts."
}

// keptByClasses is the part of the shortage's UnfreedBytes that the loaded classes reach.
func (v *VM) keptByClasses(s Shortage) uint64 {
	withClasses := v.reachable(func(visit Visitor) {
		v.visitStrongRoots(visit)
		visit.all(v.language.classes.loaded.objects)
	}, nil)
	return exact.Excess(withClasses.Bytes, s.LiveBytes+s.FinalizerBytes)
}

// measureShortage divides the maximum heap among its uses.
func (v *VM) measureShortage(r *Request) Shortage {
	h := v.Heap
	var objects, reserve uint64
	for _, area := range v.Areas() {
		var used uint64
		for o := range h.Objects(area.Range) {
			if !h.Is(o, heap.Forwarded) {
				used += h.Size(o)
			}
		}
		objects += used
		if area.Space == SpaceSurvivor && used == 0 {
			reserve += area.Size()
		}
	}
	live := v.Live(nil).Bytes
	kept := live
	if v.HasFinalizerRoots() {
		kept = v.reachable(v.visitStrongRoots, nil).Bytes
	}

	// A lazy sweep counts dead objects as free, so each use gets no more than those before it have left.
	left := v.MaxHeap()
	take := func(bytes uint64) uint64 {
		bytes = min(bytes, left)
		left -= bytes
		return bytes
	}
	s := Shortage{RequestBytes: r.Size}
	s.LiveBytes = take(live)
	s.FinalizerBytes = take(kept - live)
	s.UncommittedBytes = take(exact.Excess(v.MaxHeap(), v.committed()))
	s.ReserveBytes = take(reserve)
	s.FreeBytes = take(freeBytes(v.collector.Usage()))
	s.UnfreedBytes = take(exact.Excess(objects, kept))
	s.GapBytes = left
	return s
}
