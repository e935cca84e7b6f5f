package findings

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
)

// collection is an increment that has just ended, or a whole metronome cycle.
type collection struct {
	at    place
	scope scope
	// progress is how far the program has come: the bytes allocated, or under metronome,
	// whose log does not tell those, the nanoseconds outside pauses.
	progress float64
	// free and total are the heap afterwards. used leaves out survivor space, which is neither.
	free, used, total uint64
	// live estimates the live data after a collection of the whole heap.
	live estimate
	// survivors is what a partial collection kept of eden.
	survivors uint64

	// end and length are nil and 0 under metronome.
	end    *hooks.GCIncrementEnd
	length time.Duration
}

// scope is what a collection tells about the heap.
type scope int

const (
	scopeNone  scope = iota // it only began or went on with a cycle, or the log does not say what it was
	scopeYoung              // it left old garbage in place
	scopeMark               // it found all that is live, and freed nothing
	scopeWhole              // it freed all the garbage
)

// collections turns the events of every policy into a sequence of [collection].
type collections struct {
	run       *run
	listeners []func(*collection)
	latest    collection
	marks     *marks

	started   time.Duration
	allocated uint64
	// ending is the type of a cycle that has ended within the increment, as balanced's do.
	ending    hooks.CycleType
	survivors uint64
	undone    bool
	// usedBefore is as the increment began. reserved is the survivor space that stands empty.
	usedBefore, reserved uint64
	// flipped is what the increment left in the nursery, if it scavenged.
	flipped   uint64
	scavenged bool
}

func watchCollections(h *hooks.Hooks, r *run) *collections {
	c := &collections{run: r, marks: watchMarks(h, r)}
	h.SystemGCStart.Subscribe(func(e *hooks.SystemGCStart) { c.seeBefore(&e.GCStartData.CommonData) })
	h.ConcurrentCollectionStart.Subscribe(func(e *hooks.ConcurrentCollectionStart) { c.seeBefore(&e.GCStartData.CommonData) })
	h.GCIncrementStart.Subscribe(c.startIncrement)
	h.ScavengeEnd.Subscribe(func(e *hooks.ScavengeEnd) {
		c.scavenged = true
		c.undone = e.Stats.Backout
		c.flipped = e.Stats.Flipped.Bytes
	})
	h.CopyForwardEnd.Subscribe(func(e *hooks.CopyForwardEnd) {
		c.survivors = sum(e.CopyForwardStats.Eden.Bytes, e.CopyForwardStats.TracedEden.Bytes)
	})
	h.GCIncrementEnd.Subscribe(c.endIncrement)
	h.GCCycleEnd.Subscribe(func(e *hooks.GCCycleEnd) { c.ending = e.CycleType })
	return c
}

func (c *collections) subscribe(listener func(*collection)) {
	c.listeners = append(c.listeners, listener)
}

func (c *collections) publish(next collection) {
	c.latest = next
	for _, listener := range c.listeners {
		listener(&c.latest)
	}
	// The event belongs to its source again.
	c.latest.end = nil
}

// seeBefore takes the heap before a collection. The old format gives it with the request, and not always with the increment.
func (c *collections) seeBefore(heap *hooks.CommonData) {
	free, total := freeAndTotal(heap)
	if total == 0 {
		return
	}
	if c.latest.total == 0 {
		c.reserved = heap.NurseryTotalBytes / 2
	}
	c.usedBefore = excess(total, sum(free, c.reserved))
}

func (c *collections) startIncrement(e *hooks.GCIncrementStart) {
	c.started = time.Duration(e.Time)
	c.ending = hooks.CycleDefault
	c.survivors = 0
	c.scavenged = false
	c.undone = false
	c.seeBefore(&e.Stats.CommonData)
	// A mark increment repeats the allocation that the next partial collection reports.
	switch a := &e.Allocation; {
	case e.CycleType == hooks.CycleGlobalMarkPhase:
	case hooks.Knows(e, a):
		c.allocated = sum(c.allocated, sum(sum(a.TLHBytes, a.NonTLHBytes), a.ArrayletLeafBytes))
	default:
		c.allocated = sum(c.allocated, excess(c.usedBefore, c.latest.used))
	}
}

func (c *collections) endIncrement(e *hooks.GCIncrementEnd) {
	c.measureReserve(e)
	free, total := freeAndTotal(&e.Stats.CommonData)
	next := collection{
		at: c.run.place(e), scope: c.scopeOf(e), progress: float64(c.allocated),
		free: free, used: excess(total, sum(free, c.reserved)), total: total, survivors: c.survivors,
		end: e, length: max(time.Duration(e.Time)-c.started, 0),
	}
	if e.CycleType == hooks.CycleGlobalMarkPhase {
		next.progress += float64(excess(c.usedBefore, c.latest.used))
	}
	if next.scope >= scopeMark {
		next.live = c.marks.takeLive(e, next.used)
	}
	c.usedBefore = next.used
	c.publish(next)
}

func (c *collections) measureReserve(e *hooks.GCIncrementEnd) {
	heap := &e.Stats
	switch {
	case heap.Scavenging: // both semispaces hold objects
		c.reserved = 0
	case hooks.Knows(e, &heap.SurvivorTotalBytes):
		c.reserved = heap.SurvivorTotalBytes
	case c.scavenged && !c.undone:
		// Older logs give only the whole nursery, of which a scavenge leaves in use just what it flipped.
		c.reserved = excess(heap.CommonData.NurseryTotalBytes, sum(heap.CommonData.NurseryFreeBytes, c.flipped))
	}
}

func (c *collections) scopeOf(e *hooks.GCIncrementEnd) scope {
	switch e.CycleType {
	case hooks.CycleGlobal, hooks.CycleGlobalCollect:
		if c.run.family != hooks.FamilyNoGC {
			return scopeWhole
		}
	case hooks.CycleGlobalMarkPhase:
		if c.ending == hooks.CycleGlobalMarkPhase {
			return scopeMark
		}
	case hooks.CycleScavenge, hooks.CyclePartial:
		if !e.Stats.Scavenging && !c.undone {
			return scopeYoung
		}
	}
	return scopeNone
}

func freeAndTotal(heap *hooks.CommonData) (free, total uint64) {
	return sum(heap.NurseryFreeBytes, heap.TenureFreeBytes), sum(heap.NurseryTotalBytes, heap.TenureTotalBytes)
}
