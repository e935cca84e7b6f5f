package scavenge

import (
	"cmp"
	"math"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

const (
	// maxTiltStep is the most by which the survivors' share of the nursery falls at once.
	maxTiltStep = 0.10
	// The old average keeps these weights. A rise is believed quickly and a fall slowly, because
	// too little survivor space tenures objects early and too much only wastes room.
	risingWeight, fallingWeight = 0.2, 0.8
	// cycleWeight is the same for what is allocated during a concurrent scavenge, which gets room
	// for cycleBoost times its average and cycleDeviations times its deviation.
	cycleWeight, cycleBoost, cycleDeviations = 0.7, 1.5, 5
)

// average blends a sample into a byte count, in the single precision that upstream uses.
func average(old, sample uint64, weight float32) uint64 {
	return uint64(exact.Average32(float32(old), float32(sample), weight))
}

// tilt sizes survivor space. Few objects survive, so most of the nursery can go to allocation.
type tilt struct {
	least, most float64 // bounds on the survivors' share
	previous    uint64  // bytes that wanted survivor space in the last scavenge
	mean, swing uint64  // their average, and the average change between scavenges

	concurrent     bool
	cycleMean      uint64 // bytes allocated during a concurrent scavenge
	cycleDeviation float32
}

func newTilt(s Settings) tilt {
	half := s.Minimum / 2
	return tilt{
		least: float64(100-s.TiltMax) / 100, most: float64(100-s.TiltMin) / 100,
		previous: half, mean: half, swing: half,
		concurrent: s.Concurrent, cycleMean: s.Minimum / 10,
	}
}

// observe takes the bytes that wanted survivor space, and whether some of them found none.
func (t *tilt) observe(wanted uint64, overflowed bool) {
	var weight float32 = fallingWeight
	if overflowed {
		weight = 0
	} else if wanted > t.mean {
		weight = risingWeight
	}
	t.swing = average(t.swing, max(wanted, t.previous)-min(wanted, t.previous), weight)
	t.mean = average(t.mean, wanted, weight)
	t.previous = wanted
}

// observeCycle takes the bytes that the program put in survivor space during a concurrent scavenge.
func (t *tilt) observeCycle(allocated uint64) {
	t.cycleMean = average(t.cycleMean, allocated, cycleWeight)
	off := float32(allocated) - float32(t.cycleMean)
	variance := exact.Average32(t.cycleDeviation*t.cycleDeviation, off*off, cycleWeight)
	t.cycleDeviation = float32(math.Sqrt(float64(variance)))
}

// expected is the bytes to make room for. Each GC thread wastes the end of a copy cache.
func (t *tilt) expected(gcThreads int) float64 {
	bytes := float64(float64(t.mean+t.swing) * (1.04 + float64(gcThreads)/100))
	if t.concurrent {
		bytes += float64(cycleBoost*float64(t.cycleMean)) + float64(cycleDeviations*math.Floor(float64(t.cycleDeviation)))
	}
	return bytes
}

// choose returns the size of the next survivor space. The last one took used bytes of the nursery,
// and now holds objects, so the next can have at most the rest.
func (t *tilt) choose(nursery, used uint64, gcThreads int) (uint64, vm.Decision) {
	expected := t.expected(gcThreads)
	share := expected / float64(nursery)
	rule := "Survivor space gets {survivor} of the {nursery} nursery, enough for the {expected} that may survive next time."
	if share < t.least {
		share, rule = t.least, "Survivor space gets the least allowed, {survivor} of the {nursery} nursery; only {expected} may survive next time."
	}
	if share > t.most {
		share, rule = t.most, "Survivor space gets the most allowed, {survivor} of the {nursery} nursery, though {expected} may survive next time."
	}
	if floor := float64(used)/float64(nursery) - maxTiltStep; share < floor {
		share, rule = floor, "Survivor space shrinks to {survivor} of the {nursery} nursery: only {expected} may survive next time, but it gives up at most a tenth of the nursery at once."
	}
	size := uint64(float64(nursery) * share)
	if size < MinSemispace {
		size, rule = MinSemispace, "Survivor space gets {survivor} of the {nursery} nursery, the smallest that it can be; {expected} may survive next time."
	}
	size = exact.RoundUp(min(size, nursery/2), heap.RegionSize)
	if size > nursery-used {
		size, rule = nursery-used, "Survivor space gets {survivor} of the {nursery} nursery, all that was just emptied; {expected} may survive next time."
	}
	outcome := [...]string{"shrink survivor", "keep", "grow survivor"}[cmp.Compare(size, used)+1]
	return size, vm.Decide("tilt", outcome, rule,
		vm.Bytes("survivor", size), vm.Bytes("nursery", nursery), vm.Bytes("expected", uint64(expected)))
}
