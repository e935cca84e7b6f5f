package scavenge

import (
	"math"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

const (
	// mostTiltStep is the most by which the survivors' share of the nursery falls at once
	// (tiltedScavengeMaximumIncrease).
	mostTiltStep = 0.10
	// What the old average of the survivors keeps (checkSubSpaceMemoryPostCollectTilt). A rise is
	// believed quickly and a fall slowly, because too little survivor space tenures objects early and
	// too much only wastes room.
	overflowWeight, risingWeight, fallingWeight = 0, 0.2, 0.8
	// Survivor space gets this multiple of what is expected, and a percent more for each GC thread,
	// which wastes the end of a copy cache (checkSubSpaceMemoryPostCollectTilt).
	survivorMargin = 1.04

	// A move of less than one part in this many of the nursery is explained as routine.
	notableTiltOneIn = 20

	// During a concurrent scavenge the program allocates in survivor space too. The first guess is one
	// part in this many of the nursery (MM_MemorySubSpaceSemiSpace::initialize).
	firstAllocationOneIn = 10
	// allocationWeight is what the old average of that keeps (MM_MemorySubSpaceSemiSpace::flip).
	allocationWeight = 0.7
	// It gets room for these multiples of its average (concurrentScavengerAllocAverageBoost) and of its
	// deviation (concurrentScavengerAllocDeviationBoost).
	allocationBoost, allocationDeviations = 1.5, 5
)

// tilt sizes survivor space. Few objects survive, so most of the nursery can go to allocation.
//
// Upstream: MM_MemorySubSpaceSemiSpace::checkSubSpaceMemoryPostCollectTilt.
type tilt struct {
	least, most float64 // bounds on the survivors' share

	previous   uint64 // bytes that wanted survivor space in the last scavenge
	mean       uint64 // their average
	meanChange uint64 // and their average change between scavenges

	concurrent          bool
	slack               uint64 // bytes
	allocationMean      uint64 // bytes allocated during a concurrent scavenge
	allocationDeviation float32
}

// newTilt starts by expecting all of allocate space to survive.
//
// Upstream: MM_MemorySubSpaceSemiSpace::initialize.
func newTilt(s Settings) tilt {
	half := s.Minimum / 2
	return tilt{
		least: float64(100-s.TiltMax) / 100, most: float64(100-s.TiltMin) / 100,
		previous: half, mean: half, meanChange: half,
		concurrent: s.Concurrent, slack: s.ConcurrentSlack, allocationMean: s.Minimum / firstAllocationOneIn,
	}
}

// observe takes the bytes that wanted survivor space, and whether some of them found none.
func (t *tilt) observe(wanted uint64, overflowed bool) {
	var weight float32
	switch {
	case overflowed:
		weight = overflowWeight
	case wanted > t.mean:
		weight = risingWeight
	default:
		weight = fallingWeight
	}
	change := max(wanted, t.previous) - min(wanted, t.previous)
	t.meanChange = average(t.meanChange, change, weight)
	t.mean = average(t.mean, wanted, weight)
	t.previous = wanted
}

// observeAllocation takes the bytes that the program allocated during a concurrent scavenge.
//
// Upstream: MM_MemorySubSpaceSemiSpace::flip.
func (t *tilt) observeAllocation(allocated uint64) {
	t.allocationMean = average(t.allocationMean, allocated, allocationWeight)
	difference := float32(allocated) - float32(t.allocationMean)
	variance := exact.Average32(t.allocationDeviation*t.allocationDeviation, difference*difference, allocationWeight)
	t.allocationDeviation = float32(math.Sqrt(float64(variance)))
}

// expected is the bytes to make room for.
func (t *tilt) expected(gcThreads int) float64 {
	margin := survivorMargin + float64(gcThreads)/100
	bytes := float64(float64(t.mean+t.meanChange) * margin)
	if t.concurrent {
		forMean := float64(allocationBoost * float64(t.allocationMean))
		forDeviation := float64(allocationDeviations * math.Floor(float64(t.allocationDeviation)))
		bytes += forMean + forDeviation + float64(t.slack)
	}
	return bytes
}

// choose returns the size of the next survivor space. The last one had lastSize bytes of the nursery
// and now holds objects, so the next can have at most the rest. The last limit that applies is the
// one that the decision names.
func (t *tilt) choose(nursery, lastSize uint64, gcThreads int) (uint64, vm.Decision) {
	expected := t.expected(gcThreads)
	share := expected / float64(nursery)
	const need = "the expected survivors and a safety margin ask for {expected}"
	rule := "Survivor space gets {survivor} of the {nursery} nursery: " + need + "."
	if share < t.least {
		share = t.least
		rule = "Survivor space gets the least allowed, {survivor} of the {nursery} nursery, though " + need + "."
	}
	if share > t.most {
		share = t.most
		rule = "Survivor space gets the most allowed, {survivor} of the {nursery} nursery, though " + need + "."
	}
	if floor := float64(lastSize)/float64(nursery) - mostTiltStep; share < floor {
		share = floor
		rule = "Survivor space shrinks to {survivor} of the {nursery} nursery: " + need +
			", but it gives up at most a tenth of the nursery at once."
	}
	size := uint64(float64(nursery) * share)
	if size < MinSemispace {
		size = MinSemispace
		rule = "Survivor space gets {survivor} of the {nursery} nursery, the smallest that it can be; " + need + "."
	}
	size = exact.RoundUp(min(size, nursery/2), heap.RegionSize)
	if emptied := nursery - lastSize; size > emptied {
		size = emptied
		rule = "Survivor space gets {survivor} of the {nursery} nursery, all that was just emptied; " + need + "."
	}
	outcome := "keep"
	if size < lastSize {
		outcome = "shrink survivor"
	} else if size > lastSize {
		outcome = "grow survivor"
	}
	return size, vm.Decide("tilt", outcome, rule,
		vm.Bytes("survivor", size), vm.Bytes("nursery", nursery), vm.Bytes("expected", uint64(expected))).
		RoutineIf(max(size, lastSize)-min(size, lastSize) < nursery/notableTiltOneIn)
}
