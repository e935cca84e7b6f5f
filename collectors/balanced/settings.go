package balanced

import (
	"errors"
	"fmt"
	"math/bits"
	"time"

	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
)

// MinRegionSize is the smallest region that the VM chooses or takes without an override, in bytes.
const MinRegionSize = 1 << 20

// leastOverriddenRegion is the smallest that the simulator can run with.
const leastOverriddenRegion = 128 << 10

// Settings are the policy's options. Start from [DefaultSettings]. Sizes are in bytes, and those of
// the heap and of eden are rounded down to regions.
type Settings struct {
	// RegionSize is a power of two. InitialHeap is also the least that the heap shrinks to.
	RegionSize, InitialHeap uint64
	Eden                    EdenSettings
	Sizing                  SizingSettings
	MarkPhase               MarkPhaseSettings

	// MaxAge is the age at which regions stop ageing. Those up to NurseryAge are in every partial
	// collection: a higher one lets more objects die young, and copies the others more often.
	MaxAge, NurseryAge int
	// DynamicSelection lets a partial collection also take regions of the ages between.
	DynamicSelection bool
	// MarkCompactOnly makes partial collections mark and compact, and never copy.
	MarkCompactOnly bool
	// InPlacePercent is the chance that a chosen region is marked in place although it could be copied.
	InPlacePercent int
	// DefragmentEmptiness is the unused percent of a region above which it is worth collecting. Zero
	// means the share that copying itself wastes.
	DefragmentEmptiness int
	// PartialUnloading lets partial collections unload classes.
	PartialUnloading bool

	// CardsPerRegion is each region's share of the pool of card-list entries, and MaxCardsPerList the
	// most that one list may take. Zero means 4% of a region's size, and eight shares.
	CardsPerRegion, MaxCardsPerList uint64
	// StableRegions lets old, full regions drop their card lists.
	StableRegions bool
	// OffHeapArrays keeps the data of large arrays outside the heap, where otherwise it is in arraylets.
	OffHeapArrays bool
}

// EdenSettings bound eden, and say what its size is tuned for.
type EdenSettings struct {
	// Initial is also the size to which any resizing of the heap lifts eden.
	Initial, Min, Max uint64
	// MinTime and MaxTime are the percent of the time that partial collections should take.
	MinTime, MaxTime int
	TargetPause      time.Duration
}

// SizingSettings say when the heap grows and shrinks.
type SizingSettings struct {
	// MinFree and MaxFree are the percent of the heap outside eden that should be free.
	MinFree, MaxFree int
	// MinTime and MaxTime are the percent of the time that global marking should take.
	MinTime, MaxTime int
	// MinExpansion and MaxExpansion bound one expansion. A MaxExpansion of 0 is no limit.
	MinExpansion, MaxExpansion uint64
	// Forced expands five times, contracts five times, and so on, whatever the figures.
	Forced bool
}

// MarkPhaseSettings tune the global mark phase.
type MarkPhaseSettings struct {
	// Enabled allows the phase at all, and Concurrent lets it also run between pauses.
	Enabled, Concurrent bool
	// ScrubCards lets it clean cards early where that finds nothing new.
	ScrubCards bool
	// Intermission, if not nil, fixes the number of partial collections between two phases.
	Intermission *int
	// IncrementTime, if not 0, fixes the length of an increment.
	IncrementTime time.Duration
	// HeadroomPercent is the share of free memory that should be left when the phase ends. Headroom,
	// if not nil, fixes that in bytes.
	HeadroomPercent int
	Headroom        *uint64
	// MinConcurrentWork is the least that is scanned between two increments. Zero means one region.
	MinConcurrentWork uint64
	// WorkPackets, if not 0, limits the packets of marking work.
	WorkPackets int
}

// DefaultSettings are OpenJ9's defaults for a heap of these sizes.
func DefaultSettings(initialHeap, maxHeap uint64) Settings {
	return Settings{
		RegionSize: defaultRegionSize(maxHeap), InitialHeap: initialHeap,
		Eden: EdenSettings{
			Initial: min(maxHeap/4, initialHeap), Max: maxHeap / 4 * 3,
			MinTime: 2, MaxTime: 5, TargetPause: 200 * time.Millisecond,
		},
		Sizing: SizingSettings{
			MinFree: option.Xminf.Get(nil), MaxFree: option.Xmaxf.Get(nil),
			MinTime: 2, MaxTime: 5, MinExpansion: 1 << 20,
		},
		MarkPhase: MarkPhaseSettings{Enabled: true, Concurrent: true, ScrubCards: true, HeadroomPercent: 2},
		MaxAge:    24, NurseryAge: 1,
		DynamicSelection: true, PartialUnloading: true, StableRegions: true, OffHeapArrays: true,
	}
}

// defaultRegionSize cuts a large heap into 1024 to 2048 regions.
func defaultRegionSize(maxHeap uint64) uint64 {
	if maxHeap <= 2048*MinRegionSize {
		return MinRegionSize
	}
	return 1 << (bits.Len64(maxHeap/1024) - 1)
}

func (s *Settings) check(maxHeap uint64) error {
	switch {
	case s.RegionSize < leastOverriddenRegion || bits.OnesCount64(s.RegionSize) != 1:
		return errors.New("balanced: the region size must be a power of two, and at least 128 KiB")
	case s.RegionSize > maxHeap || s.InitialHeap > maxHeap:
		return errors.New("balanced: a region, or the initial heap, is larger than the maximum heap")
	case s.MaxAge < 1 || s.MaxAge > heap.MaxAge || s.NurseryAge < 0 || s.NurseryAge >= s.MaxAge:
		return fmt.Errorf("balanced: the greatest age must be 1 to %d, and above the nursery's", heap.MaxAge)
	case s.Sizing.MinFree >= s.Sizing.MaxFree:
		return errors.New("balanced: the least free percent must be under the greatest")
	}
	return nil
}

// resolve fills in the values that follow from others.
func (s *Settings) resolve() {
	const leastEdenRegions, poolPercent, sharesPerList = 2, 4, 8
	s.InitialHeap = max(exact.RoundDown(s.InitialHeap, s.RegionSize), s.RegionSize)
	for _, size := range []*uint64{&s.Eden.Initial, &s.Eden.Min, &s.Eden.Max} {
		*size = max(exact.RoundDown(*size, s.RegionSize), leastEdenRegions*s.RegionSize)
	}
	if s.CardsPerRegion == 0 {
		s.CardsPerRegion = s.RegionSize * poolPercent / 100 / cardEntrySize
	}
	if s.MaxCardsPerList == 0 {
		s.MaxCardsPerList = sharesPerList * s.CardsPerRegion
	}
	if s.MarkPhase.MinConcurrentWork == 0 {
		s.MarkPhase.MinConcurrentWork = s.RegionSize
	}
}
