package findings

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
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
	live uint64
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

	metronome bool
	// finishedAtOnce says that the metronome cycle is synchronous. freeInQuanta is from its latest heartbeat.
	finishedAtOnce bool
	freeInQuanta   uint64
}

func watchCollections(h *hooks.Hooks, r *run) *collections {
	c := &collections{run: r, marks: watchMarks(h, r)}
	h.GCIncrementStart.Subscribe(c.startIncrement)
	h.ScavengeEnd.Subscribe(func(e *hooks.ScavengeEnd) { c.undone = e.Stats.Backout })
	h.CopyForwardEnd.Subscribe(func(e *hooks.CopyForwardEnd) {
		c.survivors = sum(e.CopyForwardStats.Eden.Bytes, e.CopyForwardStats.TracedEden.Bytes)
	})
	h.GCIncrementEnd.Subscribe(c.endIncrement)

	h.MetronomeTriggerStart.Subscribe(func(*hooks.MetronomeTriggerStart) { c.metronome = true })
	h.MetronomeSynchronousGCStart.Subscribe(func(*hooks.MetronomeSynchronousGCStart) {
		c.metronome = true
		c.finishedAtOnce = true
	})
	h.MetronomeSynchronousGCEnd.Subscribe(func(e *hooks.MetronomeSynchronousGCEnd) { c.endMetronomeCycle(e, e.HeapFree) })
	h.GCCycleStart.Subscribe(func(*hooks.GCCycleStart) { c.finishedAtOnce = r.synchronous })
	h.GCCycleEnd.Subscribe(c.endCycle)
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

func (c *collections) startIncrement(e *hooks.GCIncrementStart) {
	c.started = time.Duration(e.Time)
	c.ending = hooks.CycleDefault
	c.survivors = 0
	c.undone = false
	allocated := sum(sum(e.Allocation.TLHBytes, e.Allocation.NonTLHBytes), e.Allocation.ArrayletLeafBytes)
	if !hooks.Knows(e, &e.Allocation) {
		free, total := freeAndTotal(&e.Stats.CommonData)
		allocated = excess(excess(total, free), excess(c.latest.total, c.latest.free))
		if c.latest.total == 0 {
			allocated = excess(allocated, reserved(&e.Stats))
		}
	}
	c.allocated = sum(c.allocated, allocated)
}

func (c *collections) endIncrement(e *hooks.GCIncrementEnd) {
	free, total := freeAndTotal(&e.Stats.CommonData)
	next := collection{
		at: c.run.place(e), scope: c.scopeOf(e), progress: float64(c.allocated),
		free: free, used: excess(total, sum(free, reserved(&e.Stats))), total: total, survivors: c.survivors,
		end: e, length: max(time.Duration(e.Time)-c.started, 0),
	}
	if next.scope >= scopeMark {
		next.live = c.marks.takeLive(e, next.used)
	}
	c.publish(next)
}

func (c *collections) scopeOf(e *hooks.GCIncrementEnd) scope {
	switch e.CycleType {
	case hooks.CycleGlobal, hooks.CycleGlobalCollect:
		if c.run.policy != "-Xgcpolicy:nogc" {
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

func (c *collections) heartbeat(b *verbose.Heartbeat) {
	c.metronome = true
	c.freeInQuanta = b.MostFree
}

func (c *collections) endCycle(e *hooks.GCCycleEnd) {
	c.ending = e.CycleType
	if !c.metronome || c.finishedAtOnce {
		return
	}
	if hooks.Knows(e, &e.CommonData.TenureFreeBytes) {
		c.endMetronomeCycle(e, e.CommonData.TenureFreeBytes)
	} else if c.freeInQuanta > 0 {
		c.endMetronomeCycle(e, c.freeInQuanta)
	}
}

// endMetronomeCycle takes the heap's size from the start-up stanza, since metronome never resizes it.
func (c *collections) endMetronomeCycle(e hooks.Event, free uint64) {
	c.freeInQuanta = 0
	at := c.run.place(e)
	used := excess(c.run.maxHeap, free)
	running := max(c.latest.progress, float64(c.run.elapsed()-c.run.paused))
	c.publish(collection{at: at, scope: scopeWhole, progress: running, free: free, used: used, total: c.run.maxHeap, live: used})
}

func freeAndTotal(heap *hooks.CommonData) (free, total uint64) {
	return sum(heap.NurseryFreeBytes, heap.TenureFreeBytes), sum(heap.NurseryTotalBytes, heap.TenureTotalBytes)
}

// reserved is the survivor space that stands empty.
func reserved(heap *hooks.HeapStats) uint64 {
	if heap.Scavenging {
		return 0
	}
	return heap.SurvivorTotalBytes
}
