package global

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// Compaction costs about as much as the mark and the sweep together, so each of these limits is set
// where fragmentation has begun to cost more. Raising one compacts more often, except the last two.
const (
	lowFreePercent      = 4         // of tenure, when it cannot grow
	veryLowFree         = 128 << 10 // bytes
	smallTLHMultiple    = 2         // of the smallest TLH
	leastTailPercent    = 10        // of a wanted contraction
	darkMatterLimit     = 0.15      // of the free bytes plus half of tenure
	pageFragmentedLimit = 0.10      // of the same
)

// sweptHeap is what the choice to compact rests on. Sizes are in bytes.
type sweptHeap struct {
	code             hooks.GCCode
	request, largest uint64 // the failed allocation, and the largest entry that it could use
	// The largest object that the scavenger failed to tenure, and tenure's largest entry.
	failedTenure, tenureLargest uint64
	justCompacted               bool // in the previous collection
	// What was allocated since the last collection.
	tlhs, tlhBytes, otherBytes uint64
	smallestTLH                uint64
	size, free                 uint64 // of tenure
	canExpand, atMaximum       bool
	darkMatter                 uint64
	partPages                  uint64 // free bytes outside whole pages; for an idle collection only
	backedOut                  bool
}

func compacts(reason hooks.CompactReason, rule string, numbers ...vm.Number) (hooks.CompactReason, vm.Decision) {
	outcome := "compact"
	if reason == hooks.CompactNone {
		outcome = "do not compact"
	}
	return reason, vm.Decide("compact", outcome, rule, numbers...)
}

// decide chooses whether to compact after a sweep. The first rule that applies wins.
func (c Compaction) decide(h sweptHeap) (hooks.CompactReason, vm.Decision) {
	switch {
	case c.Never:
		return compacts(hooks.CompactNone, "-Xnocompactgc forbids compaction.")
	case h.code == hooks.GCCheckpoint:
		return compacts(hooks.CompactForcedGC, "A checkpoint saves the heap, so it is made as small as it can be.")
	case h.code == hooks.GCIdle && c.OnIdle:
		return compacts(hooks.CompactForcedGC, "The application is idle, and the options ask for compaction then.")
	case h.code == hooks.GCRASDump:
		return compacts(hooks.CompactRASDump, "A heap dump asked for a compacted heap.")
	case c.Always:
		return compacts(hooks.CompactAlways, "-Xcompactgc compacts in every collection.")
	case h.code.Explicit() && c.Explicit:
		return compacts(hooks.CompactForcedGC, "-Xcompactexplicitgc compacts in every explicit collection.")
	case h.code.Explicit() && c.NeverExplicit:
		return compacts(hooks.CompactNone, "-Xnocompactexplicitgc forbids compaction in an explicit collection.")
	case h.request > h.largest:
		return compacts(hooks.CompactToMeetAllocation,
			"The allocation needs {request} in one piece, and the largest free entry is {largest}.",
			vm.Bytes("request", h.request), vm.Bytes("largest", h.largest))
	}
	if !c.OnlyToAllocate {
		if reason, decision := h.needsRoom(); reason != hooks.CompactNone {
			return reason, decision
		}
		if reason, decision := h.wastesRoom(); reason != hooks.CompactNone {
			return reason, decision
		}
	}
	if h.backedOut {
		return compacts(hooks.CompactAbortedScavenge, "A concurrent scavenge gave up and left objects in both halves of the nursery.")
	}
	return compacts(hooks.CompactNone, "The sweep left {free} of {size} free, in pieces that are large enough to use.",
		vm.Bytes("free", h.free), vm.Bytes("size", h.size))
}

func (h sweptHeap) needsRoom() (hooks.CompactReason, vm.Decision) {
	free, size := vm.Bytes("free", h.free), vm.Bytes("size", h.size)
	switch {
	case h.failedTenure > h.tenureLargest:
		return compacts(hooks.CompactToMeetAllocation,
			"The scavenger failed to tenure an object of {object}, and tenure's largest free entry is {largest}.",
			vm.Bytes("object", h.failedTenure), vm.Bytes("largest", h.tenureLargest))
	case h.code.Aggressive() && !h.justCompacted:
		return compacts(hooks.CompactAggressive, "An aggressive collection compacts, unless the one before it did.")
	case h.tlhs > 0 && h.tlhBytes*100/(h.tlhBytes+h.otherBytes) > 50 && h.tlhBytes/h.tlhs < smallTLHMultiple*h.smallestTLH:
		return compacts(hooks.CompactFragmented,
			"Free memory was in such small pieces that TLHs averaged {average}, which is under {limit}.",
			vm.Bytes("average", h.tlhBytes/h.tlhs), vm.Bytes("limit", smallTLHMultiple*h.smallestTLH))
	case !h.canExpand && h.free < h.size/100*lowFreePercent:
		return compacts(hooks.CompactLowFreeSpace, "The heap cannot grow, and {free} of {size} is free, which is under {limit}.",
			free, size, vm.Percent("limit", lowFreePercent))
	case !h.canExpand && h.free < veryLowFree:
		return compacts(hooks.CompactVeryLowFreeSpace, "The heap cannot grow, and {free} is free, which is under {limit}.",
			free, vm.Bytes("limit", veryLowFree))
	}
	return hooks.CompactNone, vm.Decision{}
}

func (h sweptHeap) wastesRoom() (hooks.CompactReason, vm.Decision) {
	scale := float32(h.free) + float32(float32(h.size)/2)
	if h.atMaximum && float32(h.darkMatter)/scale > darkMatterLimit {
		return compacts(hooks.CompactMicroFragmentation,
			"The heap cannot grow, and about {lost} lies in gaps too small to use, which is over the limit of {limit}.",
			vm.Bytes("lost", h.darkMatter), vm.Bytes("limit", uint64(scale*darkMatterLimit)))
	}
	if lost := h.darkMatter + h.partPages; h.code == hooks.GCIdle && float32(lost)/scale > pageFragmentedLimit {
		return compacts(hooks.CompactPageFragmentation,
			"The application is idle, and {lost} of unused memory shares pages with objects, so it cannot be given back.",
			vm.Bytes("lost", lost))
	}
	return hooks.CompactNone, vm.Decision{}
}

// shrinkingHeap is what the choice to compact before a contraction rests on.
type shrinkingHeap struct {
	explicit     bool
	overSoftMx   bool
	justDidBoth  bool // the previous collection compacted and contracted
	wanted, tail uint64
}

// decideForContraction chooses whether to compact so that the top of the heap is free to give back.
func (c Compaction) decideForContraction(h shrinkingHeap) (hooks.CompactReason, vm.Decision) {
	wanted, tail := vm.Bytes("wanted", h.wanted), vm.Bytes("tail", h.tail)
	switch {
	case c.Never || h.explicit && c.NeverExplicit:
		return compacts(hooks.CompactNone, "The options forbid compaction, so the heap can give back only its free top, {tail}.", tail)
	case h.overSoftMx:
		return compacts(hooks.CompactToContract, "The heap is over its soft limit, and must free its top {wanted} to get under it.", wanted)
	case h.justDidBoth:
		return compacts(hooks.CompactNone, "The previous collection compacted to contract, so this one makes do with the free top, {tail}.", tail)
	case h.tail > h.wanted/100*leastTailPercent:
		return compacts(hooks.CompactNone, "The heap should lose {wanted}, and its top {tail} is free already.", wanted, tail)
	}
	return compacts(hooks.CompactToContract, "The heap should lose {wanted}, but only its top {tail} is free.", wanted, tail)
}
