package global

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// Compaction costs about as much as the mark and the sweep together, so it waits for one of these
// signs that fragmentation has begun to cost more.
const (
	// A tenure that cannot grow has less free than this percentage (OLDFREE_DESPERATE_RATIO_MULTIPLIER),
	// or than this many bytes (OLDFREE_INSUFFICIENT).
	lowFreePercent, veryLowFree = 4, 128 << 10
	// Over this percentage of the bytes were allocated in TLHs (shouldCompactThisCycle), and those
	// averaged under this multiple of the smallest TLH (MINIMUM_TLHSIZE_MULTIPLIER).
	mostlyTLHPercent, smallTLHMultiple = 50, 2
	// No more than this percentage of a wanted contraction is free at the top (minimumContractionRatio).
	leastTailPercent = 10
)

// sweptHeap is what the choice to compact rests on. Sizes are in bytes.
type sweptHeap struct {
	name spaceName
	code hooks.GCCode
	// The failed allocation, and the largest entry that it could use.
	request, largest uint64
	// The largest object that the scavenger failed to tenure, and tenure's largest entry.
	failedTenure, tenureLargest uint64
	justCompacted               bool // in the previous collection, or there was none

	// What was allocated since the last collection.
	tlhs, tlhBytes, otherBytes uint64
	smallestTLH                uint64

	size, free           uint64 // of tenure
	canExpand, atMaximum bool
	darkMatter           uint64
	inPartPages          uint64 // free bytes outside whole pages; for an idle collection only
	backedOut            bool   // a concurrent scavenge did
}

// compactionChoice is a reason to compact or CompactNone, with its explanation. The zero value says
// that a rule does not apply.
type compactionChoice struct {
	reason   hooks.CompactReason
	decision vm.Decision
}

func compactBecause(reason hooks.CompactReason, rule string, numbers ...vm.Number) compactionChoice {
	return compactionChoice{reason, vm.Decide("compact", "compact", rule, numbers...)}
}

func doNotCompact(rule string, numbers ...vm.Number) compactionChoice {
	return compactionChoice{hooks.CompactNone, vm.Decide("compact", "do not compact", rule, numbers...)}
}

// lasting marks a choice that an option makes in every collection.
func (c compactionChoice) lasting() compactionChoice {
	return compactionChoice{c.reason, c.decision.AsLasting()}
}

// explained puts what came of the choice before the reason for it. Pinned objects prevent a compaction.
func (c compactionChoice) explained(pinned int) vm.Decision {
	d := c.decision
	switch {
	case c.reason == hooks.CompactNone:
		d.Rule = "The collection does not compact. " + d.Rule
	case pinned == 0:
		d.Rule = "The collection compacts. " + d.Rule
	default:
		return vm.Decide("compact", "prevented",
			"The collection cannot compact, since native code holds {count} {count?object|objects} in JNI critical regions. "+
				"It had a reason to. "+d.Rule,
			append(d.Numbers(), vm.Count("count", pinned))...)
	}
	return d
}

// decideCompaction chooses whether to compact after a sweep. The first rule that applies wins.
//
// Upstream: MM_ParallelGlobalGC::shouldCompactThisCycle.
func decideCompaction(options Compaction, h sweptHeap) compactionChoice {
	switch {
	case options.Never:
		return doNotCompact("-Xnocompactgc forbids it.").lasting()
	case h.code == hooks.GCCheckpoint:
		return compactBecause(hooks.CompactForcedGC, "A checkpoint should have as little memory to save as it can.")
	case h.code == hooks.GCIdle && options.OnIdle:
		return compactBecause(hooks.CompactForcedGC, "The application is idle, and the options ask for compaction then.")
	case h.code == hooks.GCRASDump:
		return compactBecause(hooks.CompactRASDump, "A heap dump asked for that.")
	case options.Always:
		return compactBecause(hooks.CompactAlways, "-Xcompactgc asks for that in every collection.").lasting()
	case h.code.Explicit() && options.Explicit:
		return compactBecause(hooks.CompactForcedGC, "-Xcompactexplicitgc asks for that in every explicit collection.").lasting()
	case h.code.Explicit() && options.NeverExplicit:
		return doNotCompact("-Xnocompactexplicitgc forbids it in an explicit collection.").lasting()
	case h.request > h.largest:
		return compactBecause(hooks.CompactToMeetAllocation,
			"The allocation needs {request} in one piece, and the largest free entry is {largest}.",
			vm.Bytes("request", h.request), vm.Bytes("largest", h.largest))
	}
	if !options.OnlyToAllocate {
		if choice := h.needsRoom(); choice.reason != hooks.CompactNone {
			return choice
		}
		if choice := h.wastesRoom(options); choice.reason != hooks.CompactNone {
			return choice
		}
	}
	if h.backedOut {
		return compactBecause(hooks.CompactAbortedScavenge,
			"A concurrent scavenge gave up and left objects in both halves of the nursery.")
	}
	if options.OnlyToAllocate {
		return doNotCompact("-Xgc:stdGlobalCompactToSatisfyAllocate allows that only when an allocation would fail.").lasting()
	}
	usual := doNotCompact("The sweep left {free} of "+h.name.within+"'s {size} free, in pieces that are large enough to use.",
		vm.Bytes("free", h.free), vm.Bytes("size", h.size))
	usual.decision.Routine = true
	return usual
}

// needsRoom has the rules for a heap in which allocation is, or soon will be, in trouble.
func (h sweptHeap) needsRoom() compactionChoice {
	free, size := vm.Bytes("free", h.free), vm.Bytes("size", h.size)
	mostlyTLHs := h.tlhs > 0 && h.tlhBytes*100/(h.tlhBytes+h.otherBytes) > mostlyTLHPercent
	smallTLH := smallTLHMultiple * h.smallestTLH
	switch {
	case h.failedTenure > h.tenureLargest:
		return compactBecause(hooks.CompactToMeetAllocation,
			"The scavenger failed to tenure an object of {object}, and tenure's largest free entry is {largest}.",
			vm.Bytes("object", h.failedTenure), vm.Bytes("largest", h.tenureLargest))
	case h.code.Aggressive() && !h.justCompacted:
		return compactBecause(hooks.CompactAggressive, "An aggressive collection does, unless the one before it did.")
	case mostlyTLHs && h.tlhBytes/h.tlhs < smallTLH:
		return compactBecause(hooks.CompactFragmented,
			"Free memory was in such small pieces that TLHs averaged {average}, which is under {limit}.",
			vm.Bytes("average", h.tlhBytes/h.tlhs), vm.Bytes("limit", smallTLH))
	case !h.canExpand && h.free < h.size/100*lowFreePercent:
		return compactBecause(hooks.CompactLowFreeSpace,
			h.name.opening+" cannot grow, and {free} of its {size} is free, which is under {limit}.",
			free, size, vm.Percent("limit", lowFreePercent))
	case !h.canExpand && h.free < veryLowFree:
		return compactBecause(hooks.CompactVeryLowFreeSpace,
			h.name.opening+" cannot grow, and {free} is free, which is under {limit}.",
			free, vm.Bytes("limit", veryLowFree))
	}
	return compactionChoice{}
}

// wastesRoom has the rules for a heap in which much memory is neither used nor usable.
func (h sweptHeap) wastesRoom(options Compaction) compactionChoice {
	darkMatterLimit, pageFragmentedLimit := float32(options.DarkMatterLimit)/100, float32(options.IdleLimit)/100
	base := float32(h.free) + float32(float32(h.size)/2)
	unreleasable := h.darkMatter + h.inPartPages
	switch {
	case h.atMaximum && float32(h.darkMatter)/base > darkMatterLimit:
		return compactBecause(hooks.CompactMicroFragmentation,
			h.name.opening+" cannot grow, and about {lost} lies in gaps too small to use, which is over the limit of {limit}.",
			vm.Bytes("lost", h.darkMatter), vm.Bytes("limit", uint64(base*darkMatterLimit)))
	case h.code == hooks.GCIdle && float32(unreleasable)/base > pageFragmentedLimit:
		return compactBecause(hooks.CompactPageFragmentation,
			"The application is idle, and {lost} of unused memory shares pages with objects, so it cannot be given back.",
			vm.Bytes("lost", unreleasable))
	}
	return compactionChoice{}
}

// contractingHeap is what the choice to compact before a contraction rests on.
type contractingHeap struct {
	name        spaceName
	explicit    bool
	overSoftMx  bool
	justDidBoth bool   // the previous collection compacted and contracted
	wanted      uint64 // bytes to give back
	freeTail    uint64 // bytes free at the top of tenure
}

// decideCompactionToContract chooses whether to compact so that the top of tenure is free to give back.
//
// Upstream: MM_ParallelGlobalGC::compactRequiredBeforeHeapContraction.
func decideCompactionToContract(options Compaction, h contractingHeap) compactionChoice {
	wanted, tail := vm.Bytes("wanted", h.wanted), vm.Bytes("tail", h.freeTail)
	switch {
	case options.Never, h.explicit && options.NeverExplicit:
		return doNotCompact("The options forbid it, so "+h.name.within+" can give back only its free top, {tail}.", tail)
	case h.overSoftMx:
		return compactBecause(hooks.CompactToContract,
			h.name.opening+" is over its soft limit, and must free its top {wanted} to get under it.", wanted)
	case h.justDidBoth:
		return doNotCompact(
			"The previous collection compacted to contract, so this one makes do with the free top, {tail}.", tail)
	case h.freeTail > h.wanted/100*leastTailPercent:
		return doNotCompact(h.name.opening+" should lose {wanted}, and its top {tail} is free already, which will do for now.",
			wanted, tail)
	}
	return compactBecause(hooks.CompactToContract,
		h.name.opening+" should lose {wanted}, but the free memory at its top is only {tail}.", wanted, tail)
}
