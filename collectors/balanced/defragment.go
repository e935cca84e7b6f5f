package balanced

import (
	"cmp"
	"slices"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

const defragmentTopic = "defragmentation"

// newlyOldWeight is the share that the average of newlyOldWork keeps against each new sample.
//
// Upstream: MM_SchedulingDelegate::estimateMacroDefragmentationWork.
const newlyOldWeight = 0.8

// defragmenter wins back the garbage that a global mark finds in old regions. It tags the emptier
// ones as targets, and has each partial collection move the objects of a few.
type defragmenter struct {
	gc *collector
	// movedPerFreed is the live bytes to move for each byte won back, and freeTenure the bytes outside
	// eden that are free or can be won back. Both date from the latest global mark phase.
	movedPerFreed float64
	freeTenure    uint64
	// newlyOldWork is the bytes worth moving in the regions that have just reached the greatest age.
	newlyOldWork        uint64
	averageNewlyOldWork float64
}

// emptinessThreshold is the vacant share of a region above which moving its objects gains anything.
//
// Upstream: MM_SchedulingDelegate::getDefragmentEmptinessThreshold.
func (d *defragmenter) emptinessThreshold() float64 {
	if percent := d.gc.settings.DefragmentEmptiness; percent > 0 {
		return float64(percent) / 100
	}
	return d.gc.history.copying.wastedShare()
}

// chooseTargets tags the regions to defragment, once a global mark has measured them.
//
// Upstream: MM_SchedulingDelegate::calculatePGCCompactionRate.
func (d *defragmenter) chooseTargets() {
	c := d.gc
	threshold := d.emptinessThreshold()
	var live, vacant float64
	targets := 0
	for r := range c.regions.withObjects() {
		r.defragmentTarget = r.cards.accurate() && r.emptiness() > threshold
		if r.defragmentTarget {
			useful := c.survival.usefulWorkShare(r)
			live += float64(float64(r.occupied) * useful)
			vacant += float64(float64(r.vacant()) * useful)
			targets++
		}
	}
	d.setPace(live, vacant)
	rule := "After the global mark, {targets} {targets?region is|regions are} over {threshold} empty. " +
		"Moving {targets?its|their} {live} over the next collections would free {vacant}."
	if targets == 0 {
		rule = "After the global mark, no region that could be defragmented is over {threshold} empty."
	}
	c.vm.Explain(vm.Decide(defragmentTopic, "choose targets", rule,
		vm.Count("targets", targets), vm.Percent("threshold", 100*threshold),
		vm.Bytes("live", uint64(live)), vm.Bytes("vacant", uint64(vacant))))
}

// setPace spreads the moving of the targets' live bytes over the free memory, so that the last has
// moved when that is used up.
func (d *defragmenter) setPace(live, vacant float64) {
	c := d.gc
	free := exact.Excess(c.regions.freeRegionBytes()+uint64(vacant), c.eden.reservedBytes())
	c.kickoff.setHeadroom(free)
	d.freeTenure = exact.Excess(free, c.kickoff.headroomBytes)

	recoverable := float64(d.freeTenure) - float64(live*c.history.copying.discardedPerCopied())
	if recoverable > 0 {
		d.movedPerFreed = live / recoverable
	} else {
		d.movedPerFreed = float64(c.regions.maxCount + 1) // so high that all the targets move at once
	}
}

// goal is the live bytes that one partial collection should move out of the targets.
//
// Upstream: MM_SchedulingDelegate::getDesiredCompactWork.
func (d *defragmenter) goal() uint64 {
	c := d.gc
	consumed := max(c.history.consumption.regionsPerPartial, 0)
	goal := float64(d.movedPerFreed*consumed*float64(c.regions.size)) + d.averageNewlyOldWork
	return uint64(min(goal, float64(c.vm.MaxHeap())))
}

// chooseSliding says whether the targets are compacted in place, for lack of room to copy them. Its
// arguments are in bytes.
//
// Upstream: MM_IncrementalGenerationalGC::preProcessPGCUsingCopyForward.
func chooseSliding(survivors, goal, free uint64) (bool, vm.Decision) {
	figures := "About {survivors} may survive and {goal} more should be defragmented, "
	if goal == 0 {
		figures = "About {survivors} may survive, "
	}
	numbers := []vm.Number{vm.Bytes("survivors", survivors), vm.Bytes("goal", goal), vm.Bytes("free", free)}
	if survivors+goal > free {
		return true, vm.Decide(defragmentTopic, "slide",
			figures+"but only {free} is free, so any defragmenting is done in place.", numbers...)
	}
	return false, vm.Decide(defragmentTopic, "copy", figures+"and the {free} that is free can hold that.", numbers...).
		RoutineIf(true)
}

// bestTargets picks the targets to move now, best first, until their live bytes pass the goal.
//
// Upstream: MM_ReclaimDelegate::tagRegionsBeforeCompactWithWorkGoal.
func (d *defragmenter) bestTargets(goal uint64, copying bool) []*region {
	ranked := d.dropNoncontributing(d.rankTargets(copying))
	var moved uint64
	for i, r := range ranked {
		moved += r.occupied
		if moved > goal {
			return ranked[:i+1]
		}
	}
	return ranked
}

// rankTargets lists the targets that can move, by what moving them wins back. A copying collection
// can fill a region's free entries where they are, so for it only the dark matter counts.
//
// Upstream: MM_ReclaimDelegate::deriveCompactScore.
func (d *defragmenter) rankTargets(copying bool) []*region {
	score := func(r *region) float64 {
		gain := r.vacant()
		if copying {
			gain = r.darkMatter()
		}
		return float64(gain) * d.gc.survival.usefulWorkShare(r)
	}
	ranked := d.gc.regions.where(func(r *region) bool { return r.defragmentTarget && r.movable() })
	slices.SortStableFunc(ranked, func(a, b *region) int {
		return cmp.Or(cmp.Compare(score(b), score(a)), cmp.Compare(a.occupied, b.occupied))
	})
	return ranked
}

// dropNoncontributing drops, worst first, each target that frees no further whole region. Ages do
// not mix, so the vacant bytes are summed for each age.
//
// Upstream: MM_ReclaimDelegate::deriveCompactScore.
func (d *defragmenter) dropNoncontributing(ranked []*region) []*region {
	regions := &d.gc.regions
	vacantByAge := make([]uint64, len(d.gc.survival))
	for _, r := range ranked {
		vacantByAge[r.age] += r.vacant()
	}
	for i, r := range slices.Backward(ranked) {
		with := vacantByAge[r.age]
		without := with - r.vacant()
		if regions.count(without) == regions.count(with) {
			vacantByAge[r.age] = without
			ranked[i] = nil
		}
	}
	return slices.DeleteFunc(ranked, func(r *region) bool { return r == nil })
}

// reclaimable is how many regions are free, or could be made so.
type reclaimable struct {
	// byTargets counts on moving the objects of the targets, and byAll on moving all that can be moved.
	byTargets, byAll int
}

// reclaimable counts the regions that are free, or that moving objects would free.
//
// Upstream: MM_ReclaimDelegate::estimateReclaimableRegions.
func (d *defragmenter) reclaimable(copying bool) reclaimable {
	c := d.gc
	wastedShare := 0.0
	if copying {
		wastedShare = c.history.copying.wastedShare()
	}
	byMoving := func(moves func(*region) bool) int {
		gainByAge := make([]uint64, len(c.survival))
		for r := range c.regions.withObjects() {
			if moves(r) && r.cards.accurate() {
				gainByAge[r.age] += r.gainFromMoving(wastedShare)
			}
		}
		regions := c.regions.freeCount()
		for _, bytes := range gainByAge {
			regions += c.regions.count(bytes)
		}
		return regions
	}
	return reclaimable{byTargets: byMoving(func(r *region) bool { return r.defragmentTarget }), byAll: byMoving(anyRegion)}
}

// noteNewlyOld adds a region that has just reached the greatest age to the work of later collections.
//
// Upstream: MM_SchedulingDelegate::updateCurrentMacroDefragmentationWork.
func (d *defragmenter) noteNewlyOld(r *region) {
	d.newlyOldWork += min(r.gainFromMoving(d.gc.history.copying.discardedPerCopied()), r.occupied)
}

// averageNewlyOld takes what was noted since the last partial collection into the average.
//
// Upstream: MM_SchedulingDelegate::estimateMacroDefragmentationWork.
func (d *defragmenter) averageNewlyOld() {
	d.averageNewlyOldWork = exact.Average(d.averageNewlyOldWork, float64(d.newlyOldWork), newlyOldWeight)
	d.newlyOldWork = 0
}
