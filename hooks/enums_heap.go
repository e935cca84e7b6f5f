package hooks

// PercolateReason says why a scavenge became a global collection.
type PercolateReason uint32

// The values of [PercolateReason].
const (
	PercolateUnset                   PercolateReason = 1
	PercolateInsufficientTenure      PercolateReason = 2
	PercolateFailedTenure            PercolateReason = 3
	PercolateMaxScavenges            PercolateReason = 4
	PercolateRememberedSetOverflow   PercolateReason = 5
	PercolateUnloadingClasses        PercolateReason = 6
	PercolateExpandFailed            PercolateReason = 7
	PercolateAbortedScavenge         PercolateReason = 8
	PercolateCriticalRegions         PercolateReason = 9
	PercolateConcurrentMarkExhausted PercolateReason = 10
	PercolatePreventTenureExpand     PercolateReason = 11
	PercolateProjectedTenureMaxFree  PercolateReason = 12
)

var percolateReasonTexts = []string{
	PercolateInsufficientTenure:      "insufficient remaining tenure space",
	PercolateFailedTenure:            "failed tenure threshold reached",
	PercolateMaxScavenges:            "maximum number of scavenges before global reached",
	PercolateRememberedSetOverflow:   "RSO and heap walk unsafe",
	PercolateUnloadingClasses:        "Unloading of classes requested",
	PercolateExpandFailed:            "Previous scavenge failed to expand",
	PercolateAbortedScavenge:         "previous scavenge aborted",
	PercolateCriticalRegions:         "Active JNI critical regions",
	PercolateConcurrentMarkExhausted: "concurrent mark exhausted",
	PercolatePreventTenureExpand:     "prevent tenure expand",
	PercolateProjectedTenureMaxFree:  "met projected tenure max free",
}

// String returns the log's words for the value.
func (v PercolateReason) String() string { return textOf(percolateReasonTexts, v) }

// CompactReason says why a compaction was wanted.
type CompactReason uint32

// The values of [CompactReason].
const (
	CompactNone               CompactReason = 0
	CompactToMeetAllocation   CompactReason = 1
	CompactFragmented         CompactReason = 2
	CompactForcedGC           CompactReason = 4
	CompactLowFreeSpace       CompactReason = 5
	CompactVeryLowFreeSpace   CompactReason = 6
	CompactAlways             CompactReason = 7
	CompactAbortedScavenge    CompactReason = 8
	CompactToContract         CompactReason = 11
	CompactAggressive         CompactReason = 12
	CompactPageFragmentation  CompactReason = 13
	CompactMicroFragmentation CompactReason = 14
	CompactRASDump            CompactReason = 15
)

var compactReasonTexts = []string{
	CompactNone:               "no compaction",
	CompactToMeetAllocation:   "compact to meet allocation",
	CompactFragmented:         "heap fragmented",
	CompactForcedGC:           "forced gc with compaction",
	CompactLowFreeSpace:       "low free space (less than 4%)",
	CompactVeryLowFreeSpace:   "very low free space (less than 128kB)",
	CompactAlways:             "forced compaction",
	CompactAbortedScavenge:    "previous scavenge aborted",
	CompactToContract:         "compact to aid heap contraction",
	CompactAggressive:         "compact on aggressive collection",
	CompactPageFragmentation:  "page granularity fragmentation",
	CompactMicroFragmentation: "micro fragmentation",
	CompactRASDump:            "rasdump",
}

// String returns the log's words for the value.
func (v CompactReason) String() string { return textOf(compactReasonTexts, v) }

// CompactPrevented says why a wanted compaction did not happen.
type CompactPrevented uint32

// The values of [CompactPrevented].
const (
	PreventedNone            CompactPrevented = 0
	PreventedCriticalRegions CompactPrevented = 1
)

var compactPreventedTexts = []string{
	PreventedNone:            "compaction not prevented",
	PreventedCriticalRegions: "active JNI critical regions",
}

// String returns the log's words for the value.
func (v CompactPrevented) String() string { return textOf(compactPreventedTexts, v) }

// ResizeType is a kind of change to the size of a space.
type ResizeType uint32

// The values of [ResizeType].
const (
	ResizeNone             ResizeType = 0
	ResizeExpand           ResizeType = 1
	ResizeContract         ResizeType = 2
	ResizeLOAExpand        ResizeType = 3
	ResizeLOAContract      ResizeType = 4
	ResizeReleaseFreePages ResizeType = 5
)

var resizeTypeTexts = []string{
	ResizeNone:             "none",
	ResizeExpand:           "expand",
	ResizeContract:         "contract",
	ResizeLOAExpand:        "loa expand",
	ResizeLOAContract:      "loa contract",
	ResizeReleaseFreePages: "release free pages",
}

// String returns the log's words for the value.
func (v ResizeType) String() string { return textOf(resizeTypeTexts, v) }

// ResizeReason says why a space was resized. Each [ResizeType] numbers its reasons afresh.
type ResizeReason uint32

// The reasons for [ResizeExpand].
const (
	ExpandNone                 ResizeReason = 1
	ExpandGCRatioTooHigh       ResizeReason = 2
	ExpandFreeSpaceLow         ResizeReason = 3
	ExpandFreeSpaceOrGCRatio   ResizeReason = 4
	ExpandEdenOverhead         ResizeReason = 5
	ExpandScavengeRatioTooHigh ResizeReason = 6
	ExpandSatisfyCollector     ResizeReason = 7
	ExpandSatisfyAllocation    ResizeReason = 8
	ExpandForcedNursery        ResizeReason = 9
	ExpandHint                 ResizeReason = 10
)

// The reasons for [ResizeContract].
const (
	ContractNone                ResizeReason = 1
	ContractGCRatioTooLow       ResizeReason = 2
	ContractFreeSpaceHigh       ResizeReason = 3
	ContractFreeSpaceOrGCRatio  ResizeReason = 4
	ContractEdenOverhead        ResizeReason = 5
	ContractScavengeRatioTooLow ResizeReason = 6
	ContractReconfiguration     ResizeReason = 7
	ContractEnableExpansion     ResizeReason = 8
	ContractForcedNursery       ResizeReason = 9
	ContractSoftMx              ResizeReason = 10
)

// The reasons for [ResizeLOAExpand] and [ResizeLOAContract].
const (
	LOANone                  ResizeReason = 1
	LOAExpandToAlign         ResizeReason = 2
	LOAExpandFailedAllocate  ResizeReason = 3
	LOAContractAggressive    ResizeReason = 4
	LOAContractMinimumSOA    ResizeReason = 5
	LOAContractUnderutilized ResizeReason = 6
)

// The reasons for [ResizeReleaseFreePages].
const (
	ReleaseIdle ResizeReason = 1
)

var expandTexts = []string{
	ExpandGCRatioTooHigh:       "excessive time being spent in gc",
	ExpandFreeSpaceLow:         "insufficient free space following gc",
	ExpandFreeSpaceOrGCRatio:   "free space too low or gc ratio too high",
	ExpandEdenOverhead:         "gc overhead too high",
	ExpandScavengeRatioTooHigh: "excessive time being spent scavenging",
	ExpandSatisfyCollector:     "continue current collection",
	ExpandSatisfyAllocation:    "satisfy allocation request",
	ExpandForcedNursery:        "forced nursery expand",
	ExpandHint:                 "hint from previous runs",
}

var contractTexts = []string{
	ContractGCRatioTooLow:       "insufficient time being spent in gc",
	ContractFreeSpaceHigh:       "excess free space following gc",
	ContractFreeSpaceOrGCRatio:  "insufficient time spent in gc, or excess of free space",
	ContractEdenOverhead:        "gc overhead too low, or target pause time not satisfied",
	ContractScavengeRatioTooLow: "insufficient time being spent scavenging",
	ContractReconfiguration:     "heap reconfiguration",
	ContractEnableExpansion:     "enable expansion",
	ContractForcedNursery:       "forced nursery contract",
	ContractSoftMx:              "satisfy softmx",
}

var loaTexts = []string{
	LOAExpandToAlign:         "expand to align heap",
	LOAExpandFailedAllocate:  "expand on failed allocate",
	LOAContractAggressive:    "contract on aggressive gc",
	LOAContractMinimumSOA:    "contract to meet minimum soa",
	LOAContractUnderutilized: "contract underutilized loa",
}

var releaseTexts = []string{
	ReleaseIdle: "idle",
}

// Text returns the log's words for this reason for a resize of the given type.
func (v ResizeReason) Text(of ResizeType) string {
	switch of {
	case ResizeExpand:
		return textOf(expandTexts, v)
	case ResizeContract:
		return textOf(contractTexts, v)
	case ResizeLOAExpand, ResizeLOAContract:
		return textOf(loaTexts, v)
	default:
		return textOf(releaseTexts, v)
	}
}

// MarkCompactReason says why a partial collection marks in place.
type MarkCompactReason uint32

// The values of [MarkCompactReason].
const (
	MarkCompactRoutine           MarkCompactReason = 0
	MarkCompactCriticalRegions   MarkCompactReason = 1
	MarkCompactCalibration       MarkCompactReason = 2
	MarkCompactRecentAbort       MarkCompactReason = 3
	MarkCompactInsufficientSpace MarkCompactReason = 4
)

var markCompactReasonTexts = []string{
	MarkCompactRoutine:           "none",
	MarkCompactCriticalRegions:   "Mark invoked due to active JNI critical regions",
	MarkCompactCalibration:       "Mark for calibration purposes",
	MarkCompactRecentAbort:       "Mark invoked due to recent Copy-Forward abort",
	MarkCompactInsufficientSpace: "Mark invoked due to insufficient free space for Copy-Forward",
}

// String returns the log's words for the value.
func (v MarkCompactReason) String() string { return textOf(markCompactReasonTexts, v) }
