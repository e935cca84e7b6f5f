package report

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
)

// trends follows the generations' sizes, and the bytes allocated and promoted, from collection to collection.
type trends struct {
	// Regions says that the young generation is balanced's eden, and the old one the rest of the heap.
	Regions bool       `json:"regions"`
	Young   generation `json:"young"`
	Old     generation `json:"old"`
	// Allocated and Promoted are running totals, from which the page works out rates at any zoom.
	Allocated line `json:"allocated"`
	Promoted  line `json:"promoted"`

	promotedBytes uint64
}

type generation struct {
	Used line `json:"used"`
	Size line `json:"size"`
}

func (g *generation) add(at int64, unused, size uint64) {
	g.Used.add(at, size-min(size, unused))
	g.Size.add(at, size)
}

func watchTrends(h *hooks.Hooks) *trends {
	t := &trends{}
	h.GCIncrementStart.Subscribe(func(e *hooks.GCIncrementStart) {
		t.seeHeap(e, &e.Stats)
		t.seeAllocated(e)
	})
	h.GCIncrementEnd.Subscribe(func(e *hooks.GCIncrementEnd) { t.seeHeap(e, &e.Stats) })
	h.MetronomeIncrementStart.Subscribe(func(e *hooks.MetronomeIncrementStart) { t.seeAllocated(e) })
	h.HeapDelete.Subscribe(func(e *hooks.HeapDelete) {
		// A log does not tell what was allocated after its last collection.
		if !fromLog(e) {
			t.seeAllocated(e)
		}
	})

	h.ScavengeEnd.Subscribe(func(e *hooks.ScavengeEnd) { t.promote(e, &e.Stats.Tenured.Bytes) })
	h.ConcurrentPhaseEnd.Subscribe(func(e *hooks.ConcurrentPhaseEnd) {
		if e.ConcurrentStats.CycleType == hooks.CycleScavenge {
			t.promote(e, &e.ConcurrentStats.Scavenge.Tenured.Bytes)
		}
	})
	h.CopyForwardEnd.Subscribe(func(e *hooks.CopyForwardEnd) {
		t.Regions = true
		if work := &e.CopyForwardStats; hooks.Knows(e, &work.Eden.Bytes) {
			t.promotedBytes += work.TracedEden.Bytes
			t.promote(e, &work.Eden.Bytes)
		}
	})
	return t
}

// seeHeap notes the generations, if the heap has them and the event tells them.
func (t *trends) seeHeap(e hooks.Event, heap *hooks.HeapStats) {
	at := e.At().Time
	common := &heap.CommonData
	switch {
	case !hooks.Knows(e, &common.TenureFreeBytes):
	case common.NurseryTotalBytes > 0:
		unused := common.NurseryFreeBytes
		if !heap.Scavenging { // survivor space is empty
			unused += heap.SurvivorTotalBytes
		}
		t.Young.add(at, unused, common.NurseryTotalBytes)
		t.Old.add(at, common.TenureFreeBytes, common.TenureTotalBytes)
	case heap.EdenTotalBytes > 0 || t.Regions && hooks.Knows(e, &heap.EdenTotalBytes):
		t.Regions = true
		t.Young.add(at, heap.EdenFreeBytes, heap.EdenTotalBytes)
		// Balanced gives the whole heap as tenure.
		t.Old.add(at, common.TenureFreeBytes-min(common.TenureFreeBytes, heap.EdenFreeBytes),
			common.TenureTotalBytes-min(common.TenureTotalBytes, heap.EdenTotalBytes))
	}
}

func (t *trends) seeAllocated(e hooks.Event) {
	if stamp := e.At(); hooks.Knows(e, &stamp.Allocated) {
		addTotal(&t.Allocated, e, stamp.Allocated)
	}
}

// promote counts the bytes in a field of e.
func (t *trends) promote(e hooks.Event, bytes *uint64) {
	if hooks.Knows(e, bytes) {
		t.promotedBytes += *bytes
		addTotal(&t.Promoted, e, t.promotedBytes)
	}
}

// addTotal starts a running total from 0 in a whole run. A log may begin anywhere in its run, so
// its first figure was gathered over an unknown time, and gives no rate.
func addTotal(totals *line, e hooks.Event, total uint64) {
	if len(totals.points) == 0 && !fromLog(e) {
		totals.add(0, 0)
	}
	totals.add(e.At().Time, total)
}

func (t *trends) finish(note noter) *trends {
	step := max(t.Young.Used.step, t.Old.Used.step, t.Allocated.step, t.Promoted.step)
	if step > 0 {
		note("The charts of generations and rates keep the least and the most of every %v.", roundStep(step))
	}
	return t
}

// roundStep drops the digits that a reader has no use for.
func roundStep(step time.Duration) time.Duration {
	for _, unit := range []time.Duration{time.Second, time.Millisecond} {
		if step > unit {
			return step.Round(unit)
		}
	}
	return step
}
