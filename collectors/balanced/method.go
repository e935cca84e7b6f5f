package balanced

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

const methodTopic = "partial method"

// chooseMethod says whether a partial collection copies, and if not, why.
//
// Upstream: MM_SchedulingDelegate::determineNextPGCType and
// MM_IncrementalGenerationalGC::partialGarbageCollectPreWork.
func chooseMethod(markCompactOnly, scanRateKnown bool, freeRegions int) (bool, hooks.MarkCompactReason, vm.Decision) {
	const inPlace = "mark and compact"
	free := vm.Count("free", freeRegions)
	switch {
	case !scanRateKnown:
		return false, hooks.MarkCompactCalibration, vm.Decide(methodTopic, inPlace,
			"The speed of marking is not known yet, so this collection marks in place to measure it, "+
				"though {free} {free?region is|regions are} free.", free)
	case markCompactOnly:
		return false, hooks.MarkCompactRoutine, vm.Decide(methodTopic, inPlace,
			"The options forbid copying, so this collection marks in place.", free).AsLasting()
	case freeRegions == 0:
		return false, hooks.MarkCompactInsufficientSpace, vm.Decide(methodTopic, inPlace,
			"With no region free there is nowhere to copy to, so this collection marks in place.", free)
	}
	return true, hooks.MarkCompactRoutine, vm.Decide(methodTopic, "copy forward",
		"With {free} {free?region|regions} free, this collection sets out to copy the survivors.", free).RoutineIf(true)
}

// keepInPlace chooses the regions of the set that are marked and not copied, and counts them.
//
// Upstream: MM_CopyForwardScheme::preProcessRegions.
func (s *selector) keepInPlace(set []*region, copying bool) (kept int) {
	edenLeft := 0
	if copying {
		edenLeft = s.edenInPlace()
	}
	for _, r := range set {
		inPlace := !copying || r.pinned
		if !inPlace {
			inPlace = s.random.IntN(100) < s.gc.settings.InPlacePercent
		}
		if !inPlace && edenLeft > 0 && r.eden {
			inPlace = true
			edenLeft--
		}
		if inPlace {
			r.fate = markedInPlace
			kept++
		}
	}
	return kept
}

// edenInPlace is how many eden regions to mark in place, to avoid an abort. There are some only when
// memory is at its shortest: just after a global mark phase, or after an abort during one.
//
// Upstream: MM_IncrementalGenerationalGC::preProcessPGCUsingCopyForward.
func (s *selector) edenInPlace() int {
	c, h := s.gc, &s.gc.history
	memoryIsShort := h.markPhase.copyAborted || h.markPhase.justEnded
	survivors, free := s.regionsToCopyInto(), c.regions.freeCount()
	if !memoryIsShort || survivors <= float64(free) {
		return 0
	}
	regions, decision := edenToKeep(survivors, h.copying.edenSurvival, free, c.eden.regions)
	c.vm.Explain(decision)
	return regions
}

// edenToKeep is how many eden regions to mark in place, so that the survivors of the others fit in the
// free regions. Survivors, free and eden are in regions.
//
// Upstream: MM_IncrementalGenerationalGC::preProcessPGCUsingCopyForward.
func edenToKeep(survivors, edenSurvival float64, free, eden int) (int, vm.Decision) {
	keep := eden
	if shortfall := survivors - float64(free); shortfall < edenSurvival*float64(eden) {
		keep = int(shortfall / edenSurvival)
	}
	return keep, vm.Decide(methodTopic, "hybrid",
		"Survivors usually fill {survivors} {survivors?region|regions} and only {free} {free?is|are} free, "+
			"so {keep} eden {keep?region is|regions are} marked in place and the rest are copied.",
		vm.Count("survivors", survivors), vm.Count("free", free), vm.Count("keep", keep))
}

// regionsToCopyInto is how many free regions a partial collection usually needs for its survivors.
func (s *selector) regionsToCopyInto() float64 {
	return s.gc.history.copying.survivorRegions * float64(100-s.gc.settings.InPlacePercent) / 100
}
