package global

import (
	"errors"
	"fmt"

	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/heap"
)

// Settings tune the global collector. Start from [DefaultSettings].
type Settings struct {
	// Initial and Maximum bound the size of tenure, or of a heap with no nursery, in bytes. A
	// Maximum of 0 is the vm's maximum heap, and an Initial of 0 is the Maximum.
	Initial, Maximum uint64

	Sizing     Sizing
	LOA        LOA
	Compaction Compaction
	// WorkPackets is how many packets marking may use, or 0 for as many as the heap's size calls for.
	WorkPackets int

	ConcurrentMark ConcurrentMark
	// ConcurrentSweep leaves most of the sweep to the threads that allocate.
	ConcurrentSweep bool
	// EstimateFragmentation has events report macro fragmentation, unless the sweep is concurrent.
	EstimateFragmentation bool
	// KeptPages is the percent of the free pages that an idle collection or a checkpoint does not give back.
	KeptPages uint64
}

// Sizing says when and by how much the heap grows and shrinks.
type Sizing struct {
	// The heap grows when under MinFree percent of it is free, and shrinks when over MaxFree is.
	MinFree, MaxFree uint64
	// It grows when collection takes MaxTime percent of the time, and shrinks sooner under MinTime.
	MinTime, MaxTime uint64
	// MinExpansion and MaxExpansion bound one expansion, which is then rounded up to a multiple of
	// Increment. All are in bytes, and 0 is no limit.
	MinExpansion, MaxExpansion, Increment uint64
	// MinContraction and MaxContraction bound one contraction, in percent of the heap.
	MinContraction, MaxContraction uint64
	// Forced overrides all that with five small expansions, then five contractions, and so on.
	Forced bool
}

// LOA sizes the large object area, as shares of tenure from 0 to 1.
type LOA struct {
	Enabled                   bool
	Initial, Minimum, Maximum float64
}

// Compaction overrides the rules for when to compact.
type Compaction struct {
	// Never and Always apply to every collection, Explicit and NeverExplicit to those that the
	// program asks for, and OnIdle to those of an idle program.
	Never, Always, Explicit, NeverExplicit, OnIdle bool
	// OnlyToAllocate ignores fragmentation until an allocation fails because of it.
	OnlyToAllocate bool
	// DarkMatterLimit is for the gaps too small to use, and IdleLimit for all unused bytes outside whole
	// pages. Each is the percent of the free bytes plus half of tenure above which it compacts.
	DarkMatterLimit, IdleLimit uint64
}

// ConcurrentMark tunes marking that runs beside the application.
type ConcurrentMark struct {
	// Level is the bytes to scan for each byte allocated. Zero switches concurrent mark off. A
	// higher level starts later, and slows the application more while it runs.
	Level uint64
	// Helpers is how many background threads mark.
	Helpers int
	// Slack is the bytes that a cycle aims to leave free.
	Slack uint64
	// Headroom is the percent of tenure's free memory that is kept for unexpected tenuring.
	Headroom uint64
	// TenuringDeviations is how many tenths of a deviation are added to the average that a scavenge tenures.
	TenuringDeviations uint64
	// FragmentationWeight is the percent of tenure's macro fragmentation that does not count as free.
	FragmentationWeight uint64
	// CardPasses is how many times, 0 to 2, dirty cards are cleaned before the final pause.
	CardPasses int
}

// DefaultLevel is the usual ConcurrentMark.Level.
const DefaultLevel = 8

// DefaultSettings are OpenJ9's defaults for a heap of fixed size, with nothing concurrent.
func DefaultSettings() Settings {
	return Settings{
		Sizing: Sizing{
			MinFree: uint64(option.Xminf.Get(nil)), MaxFree: uint64(option.Xmaxf.Get(nil)), MinTime: 5, MaxTime: 13,
			MinExpansion: 1 << 20, MinContraction: 1, MaxContraction: 5,
		},
		LOA:            LOA{Enabled: true, Initial: 0.05, Minimum: 0.01, Maximum: 0.5},
		ConcurrentMark: ConcurrentMark{Helpers: 1, Headroom: 2, TenuringDeviations: 20, CardPasses: 2},
		Compaction:     Compaction{DarkMatterLimit: 15, IdleLimit: 10},

		EstimateFragmentation: true,
	}
}

// mostLevel keeps the products of a level and a size within 64 bits.
const mostLevel = 1 << 16

// resolve fills in the sizes that follow from the maximum heap, and checks the rest.
func (s *Settings) resolve(maxHeap uint64) error {
	if s.Maximum == 0 {
		s.Maximum = maxHeap
	}
	if s.Initial == 0 {
		s.Initial = s.Maximum
	}
	s.Initial -= s.Initial % heap.RegionSize
	s.Maximum -= s.Maximum % heap.RegionSize
	s.ConcurrentMark.Level = min(s.ConcurrentMark.Level, mostLevel)
	s.Sizing.MinExpansion = min(s.Sizing.MinExpansion, maxHeap)
	s.Sizing.Increment = min(s.Sizing.Increment, maxHeap)
	s.ConcurrentMark.Slack = min(s.ConcurrentMark.Slack, heap.MaxHeapSize)
	switch loa, mark := s.LOA, s.ConcurrentMark; {
	case s.Initial == 0 || s.Initial > s.Maximum || s.Maximum > maxHeap:
		return fmt.Errorf("a space of %d to %d bytes does not fit a heap of %d bytes in regions of 64 KiB", s.Initial, s.Maximum, maxHeap)
	case s.Sizing.MinFree > s.Sizing.MaxFree || s.Sizing.MaxFree > 100:
		return errors.New("the percentages of free memory must rise from MinFree to MaxFree, and be at most 100")
	case s.KeptPages > 100:
		return errors.New("the percentage of free pages to keep must be at most 100")
	case loa.Enabled && !(0 <= loa.Minimum && loa.Minimum <= loa.Initial && loa.Initial <= loa.Maximum && loa.Maximum < 1):
		return errors.New("the large object area's shares must rise from Minimum to Initial to Maximum, and be under 1")
	case s.WorkPackets < 0 || mark.Helpers < 0 || mark.CardPasses < 0 || mark.CardPasses > 2:
		return errors.New("work packets and helpers must not be negative, and card passes must be 0 to 2")
	}
	return nil
}
