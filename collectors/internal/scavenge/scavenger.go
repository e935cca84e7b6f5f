package scavenge

import (
	"cmp"

	"github.com/heapsim/heapsim/collectors/internal/global"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// Scavenger is the nursery and its collector.
type Scavenger struct {
	vm             *vm.VM
	heap           *heap.Heap
	settings       Settings
	global         *global.Collector
	tenureSettings global.Settings

	// The mechanisms.
	nursery    nursery
	remembered rememberedSet
	copier     copier
	background background

	// The heuristics, and what they have learned.
	tenuring tenuring
	tilt     tilt
	sizer    sizer
	averages averages
	pressure tenurePressure
	advice   threadAdvice

	cycle          cycle  // the present scavenge, or the latest
	cycles, pauses uint64 // so far; a concurrent scavenge has two pauses
}

// New lays out a nursery at the top of the heap, and tenure beneath it.
func New(v *vm.VM, settings Settings, tenure global.Settings) (*Scavenger, error) {
	top := exact.RoundDown(v.MaxHeap(), heap.RegionSize)
	if err := settings.resolve(top); err != nil {
		return nil, err
	}
	tenure.Maximum = min(cmp.Or(tenure.Maximum, top), top-settings.Minimum)
	scale := v.Heap.Scale()
	rememberedLimit := exact.RoundUp(settings.RememberedLimit, scale) / scale // an entry stands for that many
	s := &Scavenger{
		vm: v, heap: v.Heap, settings: settings, tenureSettings: tenure,
		nursery:    newNursery(heap.Range{Start: top - settings.Minimum, End: top}, v.TLHSettings().Minimum),
		remembered: newRememberedSet(settings.RememberedStep, rememberedLimit),
		tenuring:   newTenuring(settings),
		tilt:       newTilt(settings),
		sizer:      newSizer(settings),
		averages:   newAverages(settings.Minimum),
	}
	collector, err := global.New(v, tenure, young{scavenger: s})
	if err != nil {
		return nil, err
	}
	s.global = collector
	s.tenuring.sample = (scale - 1) * samplePerScale
	s.copier = s.newCopier()
	s.setBarriers()
	v.CountHostMemory(func() uint64 { return s.remembered.count * entryBytes })
	return s, nil
}

func (s *Scavenger) newCopier() copier {
	smallestTLH, scale := s.vm.TLHSettings().Minimum, s.heap.Scale()
	current := &s.tenuring.history[0]
	newSpout := func() spout { return spout{buffer: s.heap.NewBuffer()} }
	return copier{
		vm: s.vm, heap: s.heap, concurrent: s.settings.Concurrent,
		remembered: &s.remembered, oldToOld: s.global.OldToOld,
		parked:           lane{survivor: newSpout(), tenure: newSpout()},
		caches:           newCachePool(s.settings.Maximum, smallestTLH, scale),
		discardThreshold: min(discardThreshold, smallestTLH) * scale,
		survivor: destination{
			space: hooks.SubSpaceNew, take: s.takeSurvivor, spout: newSpout(),
			oldestAge: MaxAge, bytesByAge: &current.flipped,
		},
		tenure: destination{
			space: hooks.SubSpaceOld, take: s.takeTenure, spout: newSpout(),
			flags: heap.Old, bytesByAge: &current.tenured,
		},
	}
}

// Global is the collector of tenure.
func (s *Scavenger) Global() *global.Collector { return s.global }

// Traits adds the scavenger's part to the global collector's traits.
func (s *Scavenger) Traits() vm.Traits {
	t := s.global.Traits()
	t.NewSpace = hooks.SubSpaceNew
	t.ChecksStores = true
	t.ChecksLoads = s.settings.Concurrent
	t.CachesFlushing = s.remembered.flush
	t.PauseRequested = s.interrupting(hooks.TerminationByGC, t.PauseRequested)
	t.Stop = s.interrupting(hooks.TerminationExternal, t.Stop)
	describeGlobal := t.Describe
	t.Describe = func(e *hooks.Initialized) {
		describeGlobal(e)
		if s.settings.Concurrent {
			e.ConcurrentScavenger = true
			e.ConcurrentScavengerThreads = uint64(s.backgroundThreads())
		}
	}
	t.Allocated = func(r *vm.Request) {
		s.tax()
		s.global.Tax(r)
	}
	return t
}

// Usage is the occupancy of the whole heap.
func (s *Scavenger) Usage() hooks.CommonData {
	usage := s.global.Usage()
	usage.NurseryFreeBytes = s.allocating().free.Free()
	usage.NurseryTotalBytes = s.nursery.size()
	usage.RememberedSetCount = s.remembered.count * s.heap.Scale()
	return usage
}

// Areas describes the two halves, in address order.
func (s *Scavenger) Areas() []vm.Area {
	n := &s.nursery
	allocate := vm.Area{Range: n.allocate.Range, Space: vm.SpaceAllocate, Collecting: !s.copier.evacuate.Empty()}
	survivor := vm.Area{Range: n.survivor.Range, Space: vm.SpaceSurvivor}
	switch {
	case survivor.Empty():
		return []vm.Area{allocate}
	case allocate.Empty():
		return []vm.Area{survivor}
	case n.allocatesHigh():
		return []vm.Area{survivor, allocate}
	default:
		return []vm.Area{allocate, survivor}
	}
}
