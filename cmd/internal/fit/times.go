package fit

import (
	"cmp"
	"slices"
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
)

// A work is a kind of operation that a log times.
type work int

const (
	scavenging work = iota
	copyingForward
	marking
	sweeping
	compacting
	cleaningCards
	unloading
	works
)

// operation is one piece of work, with the count that its time mostly depends on.
type operation struct {
	time time.Duration
	size uint64
}

// phaseTimes holds every timed operation of a run.
type phaseTimes struct {
	operations [works][]operation
	began      [works]int64
	// byObjects has the scavenges again, with their sizes in objects.
	byObjects []operation
	// outside has, for each pause, the time that none of its operations accounts for. inside sums those of the open pause.
	outside []time.Duration
	inside  time.Duration
}

func (p *phaseTimes) watch(h *hooks.Hooks) {
	begin := func(kind work, clock int64) { p.began[kind] = clock }
	end := func(kind work, clock int64, size uint64) {
		took := time.Duration(max(0, clock-p.began[kind]))
		p.operations[kind] = append(p.operations[kind], operation{took, size})
		p.inside += took
	}
	h.ScavengeStart.Subscribe(func(e *hooks.ScavengeStart) { begin(scavenging, e.Timestamp) })
	h.ScavengeEnd.Subscribe(func(e *hooks.ScavengeEnd) {
		end(scavenging, e.Timestamp, e.Stats.Flipped.Bytes+e.Stats.Tenured.Bytes)
		took := p.operations[scavenging][len(p.byObjects)].time
		p.byObjects = append(p.byObjects, operation{took, e.Stats.Flipped.Objects + e.Stats.Tenured.Objects})
	})
	h.CopyForwardStart.Subscribe(func(e *hooks.CopyForwardStart) { begin(copyingForward, e.Timestamp) })
	h.CopyForwardEnd.Subscribe(func(e *hooks.CopyForwardEnd) {
		s := &e.CopyForwardStats
		end(copyingForward, e.Timestamp, s.Eden.Bytes+s.Other.Bytes+s.TracedEden.Bytes+s.TracedOther.Bytes)
	})
	h.MarkStart.Subscribe(func(e *hooks.MarkStart) { begin(marking, e.Timestamp) })
	h.MarkEnd.Subscribe(func(e *hooks.MarkEnd) { end(marking, e.Timestamp, e.MarkStats.ObjectsMarked) })
	h.SweepStart.Subscribe(func(e *hooks.SweepStart) { begin(sweeping, e.Timestamp) })
	h.SweepEnd.Subscribe(func(e *hooks.SweepEnd) { end(sweeping, e.Timestamp, 1) })
	h.CompactStart.Subscribe(func(e *hooks.CompactStart) { begin(compacting, e.Timestamp) })
	h.CompactEnd.Subscribe(func(e *hooks.CompactEnd) { end(compacting, e.Timestamp, 1) })
	h.ConcurrentCollectionCardCleaningStart.Subscribe(func(e *hooks.ConcurrentCollectionCardCleaningStart) {
		begin(cleaningCards, e.Timestamp)
	})
	h.ConcurrentCollectionCardCleaningEnd.Subscribe(func(e *hooks.ConcurrentCollectionCardCleaningEnd) {
		end(cleaningCards, e.Timestamp, 1)
	})
	h.ClassUnloadingStart.Subscribe(func(e *hooks.ClassUnloadingStart) { begin(unloading, e.Timestamp) })
	h.ClassUnloadingEnd.Subscribe(func(e *hooks.ClassUnloadingEnd) { end(unloading, e.Timestamp, 1) })
}

// total sums one kind of work.
func (p *phaseTimes) total(kind work) (sum operation) {
	for _, o := range p.operations[kind] {
		sum.time += o.time
		sum.size += o.size
	}
	return sum
}

func (p *phaseTimes) endPause(pause stats.Pause) {
	if p.inside > 0 {
		p.outside = append(p.outside, max(0, pause.Length-p.inside))
	}
	p.inside = 0
}

// scavengeFixed returns the time of a scavenge that copies nothing. Its time follows the objects in one program and the
// bytes in another. The wrong one of the two explains less, and so leaves more over.
func (p *phaseTimes) scavengeFixed() (fixed time.Duration, found bool) {
	ofBytes, bytesTell := fixedPart(p.operations[scavenging])
	ofObjects, objectsTell := fixedPart(p.byObjects)
	if bytesTell && objectsTell {
		return min(ofBytes, ofObjects), true
	}
	return max(ofBytes, ofObjects), bytesTell || objectsTell
}

// fixedPart returns the time of an operation with nothing to do, by the line through the usual small one and the
// usual large one. Medians keep a busy machine's outliers away. It is not found unless the sizes differ enough.
func fixedPart(operations []operation) (fixed time.Duration, found bool) {
	const leastOperations, leastSpread = 30, 2
	bySize := slices.SortedStableFunc(slices.Values(operations), func(a, b operation) int { return cmp.Compare(a.size, b.size) })
	if len(bySize) < leastOperations {
		return 0, false
	}
	quarter := len(bySize) / 4
	small, large := usual(bySize[:quarter]), usual(bySize[len(bySize)-quarter:])
	if large.size <= leastSpread*small.size || large.time <= small.time {
		return 0, false
	}
	perSize := float64(large.time-small.time) / float64(large.size-small.size)
	return max(0, small.time-time.Duration(perSize*float64(small.size))), true
}

func usual(operations []operation) operation {
	var times []time.Duration
	for _, o := range operations {
		times = append(times, o.time)
	}
	return operation{median(times), operations[len(operations)/2].size}
}

// median is 0 of nothing.
func median(times []time.Duration) time.Duration {
	if len(times) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(times))[len(times)/2]
}
