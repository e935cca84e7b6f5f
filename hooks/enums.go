package hooks

// textOf looks up an enumeration's text. Like upstream, it calls the rest unknown.
func textOf[T ~uint32](texts []string, value T) string {
	if uint64(value) < uint64(len(texts)) && texts[value] != "" {
		return texts[value]
	}
	return "unknown"
}

// CycleType is the kind of a collection cycle. At most one cycle of each kind is open at a time.
type CycleType uint32

// The values of [CycleType].
const (
	CycleDefault         CycleType = 0
	CycleGlobal          CycleType = 1
	CycleScavenge        CycleType = 2
	CyclePartial         CycleType = 3
	CycleGlobalMarkPhase CycleType = 4
	CycleGlobalCollect   CycleType = 5
	CycleEpsilon         CycleType = 6
)

var cycleTypeTexts = []string{
	CycleDefault:         "default",
	CycleGlobal:          "global",
	CycleScavenge:        "scavenge",
	CyclePartial:         "partial gc",
	CycleGlobalMarkPhase: "global mark phase",
	CycleGlobalCollect:   "global garbage collect",
	CycleEpsilon:         "epsilon",
}

// CycleFailed is added to the type in the GC_CYCLE_END of a scavenge that backed out.
const CycleFailed CycleType = 0x80000000

// Kind returns the type without [CycleFailed].
func (v CycleType) Kind() CycleType { return v &^ CycleFailed }

// Failed reports whether [CycleFailed] is set.
func (v CycleType) Failed() bool { return v&CycleFailed != 0 }

// String returns the log's words for the value.
func (v CycleType) String() string {
	if v.Failed() {
		return v.Kind().String() + " (failed)"
	}
	return textOf(cycleTypeTexts, v)
}

// SubSpace is a part of the heap. A heap with no nursery is all old space.
type SubSpace uint32

// The values of [SubSpace].
const (
	SubSpaceNone SubSpace = 0
	SubSpaceOld  SubSpace = 1
	SubSpaceNew  SubSpace = 2
)

var subSpaceTexts = []string{
	SubSpaceNone: "default",
	SubSpaceOld:  "tenure",
	SubSpaceNew:  "nursery",
}

// String returns the log's words for the value.
func (v SubSpace) String() string { return textOf(subSpaceTexts, v) }

// Placement is where an object was put after an allocation failure.
type Placement uint32

// The values of [Placement].
const (
	PlacedNowhere Placement = 0
	PlacedNursery Placement = 1
	PlacedTenure  Placement = 2
	PlacedSOA     Placement = 3
	PlacedLOA     Placement = 4
)

var placementTexts = []string{
	PlacedNowhere: "none",
	PlacedNursery: "nursery",
	PlacedTenure:  "tenure",
	PlacedSOA:     "tenure-soa",
	PlacedLOA:     "tenure-loa",
}

// String returns the log's words for the value.
func (v Placement) String() string { return textOf(placementTexts, v) }

// GCCode says why a collection runs, and so how hard it tries.
type GCCode uint32

// The values of [GCCode].
const (
	GCDefault                  GCCode = 0
	GCExplicitNotAggressive    GCCode = 1
	GCRASDump                  GCCode = 2
	GCSystemGC                 GCCode = 3
	GCNativeOutOfMemory        GCCode = 4
	GCAggressive               GCCode = 5
	GCPercolate                GCCode = 6
	GCPercolateAggressive      GCCode = 7
	GCExcessive                GCCode = 8
	GCPercolateUnloadClasses   GCCode = 9
	GCPercolateCriticalRegions GCCode = 10
	GCPercolateAbortedScavenge GCCode = 11
	GCIdle                     GCCode = 12
	GCCompleteConcurrent       GCCode = 13
	GCCheckpoint               GCCode = 14
)

var gcCodeTexts = []string{
	GCDefault:                  "default",
	GCExplicitNotAggressive:    "explicit not aggressive",
	GCRASDump:                  "rasdump",
	GCSystemGC:                 "explicit",
	GCNativeOutOfMemory:        "native out of memory",
	GCAggressive:               "aggressive",
	GCPercolate:                "percolate",
	GCPercolateAggressive:      "aggressive percolate",
	GCExcessive:                "excessive",
	GCPercolateUnloadClasses:   "percolate to unload classes",
	GCPercolateCriticalRegions: "percolate for critical regions",
	GCPercolateAbortedScavenge: "percolate after aborted scavenge",
	GCIdle:                     "vm idle",
	GCCompleteConcurrent:       "complete concurrent cycle",
	GCCheckpoint:               "prepare for checkpoint GC",
}

// String returns the log's words for the value.
func (v GCCode) String() string { return textOf(gcCodeTexts, v) }

// Explicit reports whether the collection was asked for.
func (v GCCode) Explicit() bool {
	switch v {
	case GCExplicitNotAggressive, GCRASDump, GCSystemGC, GCNativeOutOfMemory, GCIdle, GCCheckpoint:
		return true
	default:
		return false
	}
}

// Aggressive reports whether the collection reclaims all that it can.
func (v GCCode) Aggressive() bool {
	switch v {
	case GCRASDump, GCSystemGC, GCNativeOutOfMemory, GCAggressive, GCPercolateAggressive, GCExcessive, GCIdle, GCCheckpoint:
		return true
	default:
		return false
	}
}

// ClearsSoft reports whether memory is so short that soft references act as weak.
func (v GCCode) ClearsSoft() bool {
	switch v {
	case GCNativeOutOfMemory, GCAggressive, GCPercolateAggressive, GCExcessive:
		return true
	default:
		return false
	}
}

// Percolate reports whether the collection began as a scavenge.
func (v GCCode) Percolate() bool {
	switch v {
	case GCPercolate, GCPercolateAggressive, GCPercolateUnloadClasses,
		GCPercolateCriticalRegions, GCPercolateAbortedScavenge:
		return true
	default:
		return false
	}
}

// ExcessiveLevel is how far the response to excessive collection has gone.
type ExcessiveLevel uint32

// The values of [ExcessiveLevel].
const (
	ExcessiveNormal        ExcessiveLevel = 0
	ExcessiveAggressive    ExcessiveLevel = 1
	ExcessiveFatal         ExcessiveLevel = 2
	ExcessiveFatalConsumed ExcessiveLevel = 3
)

var excessiveLevelTexts = []string{
	ExcessiveNormal:        "normal",
	ExcessiveAggressive:    "aggressive",
	ExcessiveFatal:         "fatal",
	ExcessiveFatalConsumed: "fatal and consumed",
}

// String returns the log's words for the value.
func (v ExcessiveLevel) String() string { return textOf(excessiveLevelTexts, v) }

// FixHeapReason says why dead objects were turned into holes.
type FixHeapReason uint32

// The values of [FixHeapReason].
const (
	FixHeapNone           FixHeapReason = 0
	FixHeapClassUnloading FixHeapReason = 1
	FixHeapDebugTooling   FixHeapReason = 2
	FixHeapAndClear       FixHeapReason = 3
)

var fixHeapReasonTexts = []string{
	FixHeapNone:           "none",
	FixHeapClassUnloading: "class unloading",
	FixHeapDebugTooling:   "debug tooling",
	FixHeapAndClear:       "fixup and clear heap",
}

// String returns the log's words for the value.
func (v FixHeapReason) String() string { return textOf(fixHeapReasonTexts, v) }

// MetronomeReason says why a metronome cycle runs.
type MetronomeReason uint32

// The values of [MetronomeReason].
const (
	MetronomeUnknown       MetronomeReason = 0
	MetronomeTimeTriggered MetronomeReason = 1
	MetronomeWorkTriggered MetronomeReason = 2
	MetronomeOutOfMemory   MetronomeReason = 3
	MetronomeSystemGC      MetronomeReason = 4
	MetronomeShutdown      MetronomeReason = 5
)

var metronomeReasonTexts = []string{
	MetronomeUnknown:       "unknown",
	MetronomeTimeTriggered: "time triggered",
	MetronomeWorkTriggered: "work triggered",
	MetronomeOutOfMemory:   "out of memory",
	MetronomeSystemGC:      "system GC",
	MetronomeShutdown:      "VM shut down",
}

// String returns the log's words for the value.
func (v MetronomeReason) String() string { return textOf(metronomeReasonTexts, v) }
