package hooks

// ConcurrentState is how far a concurrent mark has come.
type ConcurrentState uint32

// The values of [ConcurrentState].
const (
	ConcurrentOff              ConcurrentState = 1
	ConcurrentInitRunning      ConcurrentState = 2
	ConcurrentInitComplete     ConcurrentState = 3
	ConcurrentRootTracing      ConcurrentState = 4
	ConcurrentJNIRoots         ConcurrentState = 5
	ConcurrentClassRoots       ConcurrentState = 6
	ConcurrentFinalizableRoots ConcurrentState = 7
	ConcurrentStringRoots      ConcurrentState = 8
	ConcurrentTraceOnly        ConcurrentState = 28
	ConcurrentCleanTrace       ConcurrentState = 29
	ConcurrentExhausted        ConcurrentState = 30
	ConcurrentFinalCollection  ConcurrentState = 31
)

var concurrentStateTexts = []string{
	ConcurrentOff:              "off",
	ConcurrentInitRunning:      "init running",
	ConcurrentInitComplete:     "init complete",
	ConcurrentRootTracing:      "root tracing",
	ConcurrentJNIRoots:         "root tracing + 1",
	ConcurrentClassRoots:       "root tracing + 2",
	ConcurrentFinalizableRoots: "root tracing + 3",
	ConcurrentStringRoots:      "root tracing + 4",
	ConcurrentTraceOnly:        "trace only",
	ConcurrentCleanTrace:       "clean trace",
	ConcurrentExhausted:        "exhausted",
	ConcurrentFinalCollection:  "final collection",
}

// String returns the log's words for the value.
func (v ConcurrentState) String() string { return textOf(concurrentStateTexts, v) }

// ScanClassesMode is how far the concurrent scan of classes has come.
type ScanClassesMode uint32

// The values of [ScanClassesMode].
const (
	ScanClassesPending  ScanClassesMode = 1
	ScanClassesActive   ScanClassesMode = 2
	ScanClassesComplete ScanClassesMode = 3
	ScanClassesDisabled ScanClassesMode = 4
)

var scanClassesModeTexts = []string{
	ScanClassesPending:  "pending",
	ScanClassesActive:   "active",
	ScanClassesComplete: "complete",
	ScanClassesDisabled: "disabled",
}

// String returns the log's words for the value.
func (v ScanClassesMode) String() string { return textOf(scanClassesModeTexts, v) }

// KickoffReason says why a concurrent mark began.
type KickoffReason uint32

// The values of [KickoffReason].
const (
	KickoffNone                      KickoffReason = 1
	KickoffThresholdReached          KickoffReason = 2
	KickoffNextScavengeWillPercolate KickoffReason = 3
	KickoffLanguage                  KickoffReason = 4
)

var kickoffReasonTexts = []string{
	KickoffNone:                      "none",
	KickoffThresholdReached:          "threshold reached",
	KickoffNextScavengeWillPercolate: "next scavenge will percolate",
	KickoffLanguage:                  "language defined",
}

// String returns the log's words for the value.
func (v KickoffReason) String() string { return textOf(kickoffReasonTexts, v) }

// LanguageReason refines [KickoffLanguage].
type LanguageReason uint32

// The values of [LanguageReason].
const (
	LanguageNone             LanguageReason = 1
	LanguageUnloadingClasses LanguageReason = 2
)

var languageReasonTexts = []string{
	LanguageNone:             "none",
	LanguageUnloadingClasses: "unloading classes requested",
}

// String returns the log's words for the value.
func (v LanguageReason) String() string { return textOf(languageReasonTexts, v) }

// AbortReason says why a concurrent mark was thrown away.
type AbortReason uint32

// The values of [AbortReason].
const (
	AbortInsufficientProgress          AbortReason = 1
	AbortRememberedSetOverflow         AbortReason = 2
	AbortScavengeRememberedSetOverflow AbortReason = 3
	AbortHeapWalk                      AbortReason = 4
	AbortIdleGC                        AbortReason = 5
	AbortCheckpoint                    AbortReason = 6
)

var abortReasonTexts = []string{
	AbortInsufficientProgress:          "insufficient progress made",
	AbortRememberedSetOverflow:         "remembered set overflow",
	AbortScavengeRememberedSetOverflow: "scavenge remembered set overflow",
	AbortHeapWalk:                      "prepare heap for walk",
	AbortIdleGC:                        "restart cycle for idle gc",
	AbortCheckpoint:                    "restart cycle for checkpoint gc",
}

// String returns the log's words for the value.
func (v AbortReason) String() string { return textOf(abortReasonTexts, v) }

// CardCleaningReason says why concurrent card cleaning began.
type CardCleaningReason uint32

// The values of [CardCleaningReason].
const (
	CardCleaningNone             CardCleaningReason = 0
	CardCleaningTracingCompleted CardCleaningReason = 1
	CardCleaningThresholdReached CardCleaningReason = 2
)

var cardCleaningReasonTexts = []string{
	CardCleaningNone:             "none",
	CardCleaningTracingCompleted: "tracing completed",
	CardCleaningThresholdReached: "card cleaning threshold reached",
}

// String returns the log's words for the value.
func (v CardCleaningReason) String() string { return textOf(cardCleaningReasonTexts, v) }

// Termination says who asked a concurrent phase to stop.
type Termination uint32

// The values of [Termination].
const (
	TerminationNone     Termination = 0
	TerminationByGC     Termination = 1
	TerminationExternal Termination = 2
)

var terminationTexts = []string{
	TerminationNone:     "none",
	TerminationByGC:     "termination requested by GC",
	TerminationExternal: "termination requested externally",
}

// String returns the log's words for the value.
func (v Termination) String() string { return textOf(terminationTexts, v) }

// SweepCompletionReason says why a pause finished a concurrent sweep.
type SweepCompletionReason uint32

// The values of [SweepCompletionReason].
const (
	SweepNotRequired    SweepCompletionReason = 1
	SweepAboutToGC      SweepCompletionReason = 2
	SweepForCompaction  SweepCompletionReason = 3
	SweepForContraction SweepCompletionReason = 4
	SweepForExpansion   SweepCompletionReason = 5
	SweepForLOAResize   SweepCompletionReason = 6
	SweepForSystemGC    SweepCompletionReason = 7
)

var sweepCompletionReasonTexts = []string{
	SweepNotRequired:    "not required",
	SweepAboutToGC:      "about to gc",
	SweepForCompaction:  "compaction",
	SweepForContraction: "contraction",
	SweepForExpansion:   "expansion",
	SweepForLOAResize:   "LOA resize",
	SweepForSystemGC:    "system gc",
}

// String returns the log's words for the value.
func (v SweepCompletionReason) String() string { return textOf(sweepCompletionReasonTexts, v) }
