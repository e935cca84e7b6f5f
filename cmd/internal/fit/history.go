package fit

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/internal/jvmopt"
)

// History is what the events of one run say about its program. A real log and a simulation each give
// one by the same code, so the two can be compared.
type History struct {
	// Name is the log's, for messages.
	Name string

	vm          hooks.Initialized
	collections []collection
	stats       *stats.Stats
	times       phaseTimes

	// requests are the sizes that failed to find room. Each byte is as likely to fail as any other.
	requests              []uint64
	tlhBytes, nonTLHBytes uint64
	haltedThreads         uint64
	loadersUnloaded       uint64
	classesUnloaded       uint64
	// ranOut says that the latest allocation failure found no room.
	ranOut bool
	// reason is that of the system collection under way, if there is one.
	reason *hooks.GCCode
	open   collection
}

// A collection is one increment of a collector, as a log's gc-end shows it. A step of a global mark is none.
type collection struct {
	cycle hooks.CycleType
	// allocated and time say when it began.
	allocated uint64
	time      time.Duration
	// paused is the time in pauses before its own.
	paused        time.Duration
	before, after hooks.HeapStats
	requested     bool

	// flipped stayed young, and tenured did not. Under balanced they are the survivors of eden, and the others.
	flipped, tenured hooks.CopyCounts
	// measured says that these are all the survivors: the copying neither failed nor was done in place.
	measured bool
	// overflow is the part of tenured that survivor space had no room for.
	overflow uint64
	// tenureAge is the age from which objects were tenured, or 0 if the log does not tell.
	tenureAge uint64
	tiltRatio uint64
	marked    hooks.MarkStats
}

func (c *collection) isGlobal() bool {
	return c.cycle == hooks.CycleGlobal || c.cycle == hooks.CycleGlobalCollect
}

// used is the bytes in objects, live or dead, as far as the heap's figures tell.
func used(h *hooks.HeapStats) uint64 {
	d := &h.CommonData
	total := d.NurseryTotalBytes + d.TenureTotalBytes
	return total - min(total, d.NurseryFreeBytes+d.TenureFreeBytes+h.SurvivorTotalBytes+h.MicroFragmentedBytes)
}

// Watch subscribes a new history to the events of a run.
func Watch(name string, h *hooks.Hooks) *History {
	y := &History{Name: name}
	y.stats = stats.New(h, stats.Options{Bounded: true, OnPause: y.times.endPause})
	y.times.watch(h)
	h.Initialized.Subscribe(func(e *hooks.Initialized) { y.vm = *e })
	h.ExclusiveAccessAcquire.Subscribe(func(e *hooks.ExclusiveAccessAcquire) { y.haltedThreads += e.HaltedThreads })
	h.AllocationFailureStart.Subscribe(func(e *hooks.AllocationFailureStart) { y.requests = append(y.requests, e.RequestedBytes) })
	h.FailedAllocationCompleted.Subscribe(func(e *hooks.FailedAllocationCompleted) { y.ranOut = !bool(e.Succeeded) })
	h.SystemGCStart.Subscribe(func(e *hooks.SystemGCStart) { y.reason = new(e.GCCode) })
	h.SystemGCEnd.Subscribe(func(*hooks.SystemGCEnd) { y.reason = nil })
	h.ClassUnloadingEnd.Subscribe(func(e *hooks.ClassUnloadingEnd) {
		y.loadersUnloaded += e.ClassLoaderCount
		y.classesUnloaded += e.ClassesCount - min(e.ClassesCount, e.AnonymousClassesCount)
	})
	y.watchCollections(h)
	return y
}

func (y *History) watchCollections(h *hooks.Hooks) {
	c := &y.open
	h.GCIncrementStart.Subscribe(func(e *hooks.GCIncrementStart) {
		*c = collection{
			cycle: e.CycleType, allocated: e.Allocated, time: time.Duration(e.Time), paused: y.stats.Paused,
			before: e.Stats, requested: y.reason != nil && *y.reason != hooks.GCCompleteConcurrent,
		}
		y.tlhBytes += e.Allocation.TLHBytes
		y.nonTLHBytes += e.Allocation.NonTLHBytes + e.Allocation.ArrayletLeafBytes
	})
	var background hooks.ScavengeStats
	h.ConcurrentPhaseEnd.Subscribe(func(e *hooks.ConcurrentPhaseEnd) { addCopies(&background, &e.ConcurrentStats.Scavenge) })
	h.ScavengeEnd.Subscribe(func(e *hooks.ScavengeEnd) {
		addCopies(&background, &e.Stats)
		if !e.CycleEnd && hooks.Knows(e, &e.CycleEnd) {
			return // the first half of a concurrent scavenge
		}
		c.flipped, c.tenured, c.overflow = background.Flipped, background.Tenured, background.FailedFlip.Bytes
		c.measured = !e.Stats.Backout
		c.tenureAge, c.tiltRatio = youngestTenured(&e.Stats), e.Stats.TiltRatio
		background = hooks.ScavengeStats{}
	})
	h.CopyForwardEnd.Subscribe(func(e *hooks.CopyForwardEnd) {
		s := &e.CopyForwardStats
		c.flipped, c.tenured = s.Eden, s.Other
		c.measured = !s.Aborted && s.MarkedRegions == 0
	})
	h.MarkEnd.Subscribe(func(e *hooks.MarkEnd) { c.marked = e.MarkStats })
	h.GCIncrementEnd.Subscribe(func(e *hooks.GCIncrementEnd) {
		c.after = e.Stats
		if c.cycle != hooks.CycleGlobalMarkPhase && c.cycle != hooks.CycleEpsilon {
			y.collections = append(y.collections, *c)
		}
	})
}

func addCopies(sum, more *hooks.ScavengeStats) {
	sum.Flipped.Objects += more.Flipped.Objects
	sum.Flipped.Bytes += more.Flipped.Bytes
	sum.Tenured.Objects += more.Tenured.Objects
	sum.Tenured.Bytes += more.Tenured.Bytes
	sum.FailedFlip.Bytes += more.FailedFlip.Bytes
}

// youngestTenured prefers the mask, which has the ages that the scavenge really used.
func youngestTenured(s *hooks.ScavengeStats) uint64 {
	const oldestAge = 14
	for age := range uint64(oldestAge + 1) {
		if s.TenureMask>>age&1 != 0 {
			return max(age, 1)
		}
	}
	return s.TenureAge
}

func (y *History) policy() string { return strings.TrimPrefix(y.vm.GCPolicy, jvmopt.PolicyPrefix) }

func (y *History) last() *collection { return &y.collections[len(y.collections)-1] }

// interval is the usual number of bytes allocated from one collection to the next.
func (y *History) interval() float64 {
	var gaps []uint64
	var before uint64
	for _, c := range y.collections {
		gaps = append(gaps, c.allocated-min(before, c.allocated))
		before = c.allocated
	}
	// Collections that follow each other at once, as System.gc()'s two do, must not count.
	slices.Sort(gaps)
	sum := uint64(0)
	for _, gap := range gaps {
		sum += gap
		if sum >= before/2 {
			return float64(cmp.Or(gap, 1))
		}
	}
	return 1
}

// Figures are what a model has to get right about a run.
type Figures struct {
	// Collections counts young and global ones.
	Collections, Globals uint64
	// Flipped and Tenured are the bytes moved, in the sense of a collection's.
	Flipped, Tenured uint64
	Paused, Longest  time.Duration
	// Live is the mean of what global collections left, or under balanced all collections.
	Live uint64
}

// Moved is all the bytes copied.
func (f Figures) Moved() uint64 { return f.Flipped + f.Tenured }

// Figures sums up the run.
func (y *History) Figures() Figures {
	f := Figures{Collections: uint64(len(y.collections)), Paused: y.stats.Paused, Longest: y.stats.MaxPause}
	var left, samples uint64
	for i := range y.collections {
		c := &y.collections[i]
		f.Flipped += c.flipped.Bytes
		f.Tenured += c.tenured.Bytes
		if c.isGlobal() {
			f.Globals++
		}
		if c.cycle != hooks.CycleScavenge {
			left += used(&c.after)
			samples++
		}
	}
	f.Live = left / max(samples, 1)
	return f
}
