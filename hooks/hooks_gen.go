// Code generated from internal/table by go generate. DO NOT EDIT.

package hooks

// The hooks, in the order of their definition files.
const (
	IDClassUnloadingEnd ID = iota
	IDInterruptCompilation
	IDObjectAllocationSampling
	IDGlobalGCStart
	IDGlobalGCEnd
	IDLocalGCStart
	IDLocalGCEnd
	IDOOMDueToSoftMx
	IDCompactEnd
	IDGCCycleStart
	IDGCCycleContinue
	IDGCCycleEnd
	IDInitialized
	IDVerboseGCOutput
	IDExcessiveGCRaised
	IDObjectDelete
	IDObjectRename
	IDReinitialized
	IDFlushCachesForGC
	IDGlobalGCIncrementStart
	IDGCIncrementStart
	IDGlobalGCCollectComplete
	IDGlobalGCIncrementEnd
	IDGCIncrementEnd
	IDTarokIncrementStart
	IDTarokIncrementEnd
	IDMarkStart
	IDScavengeStart
	IDScavengeEnd
	IDWalkHeapStart
	IDWalkHeapEnd
	IDSweepStart
	IDSweepEnd
	IDCompactStart
	IDClassUnloadingStart
	IDConcurrentKickoff
	IDConcurrentAborted
	IDConcurrentHalted
	IDConcurrentCollectionCardCleaningStart
	IDConcurrentCollectionCardCleaningEnd
	IDConcurrentCollectionStart
	IDConcurrentCollectionEnd
	IDConcurrentBackgroundThreadActivated
	IDConcurrentBackgroundThreadFinished
	IDConcurrentCompleteTracingStart
	IDConcurrentCompleteTracingEnd
	IDConcurrentRememberedSetScanStart
	IDConcurrentRememberedSetScanEnd
	IDObjectEnqueuedForFinalization
	IDHeapNew
	IDHeapDelete
	IDHeapResize
	IDPercolateCollect
	IDAllocationFailureCycleStart
	IDAllocationFailureCycleEnd
	IDAllocationFailureStart
	IDAllocationFailureEnd
	IDSystemGCStart
	IDSystemGCEnd
	IDRememberedSetOverflow
	IDScavengerBackOut
	IDExclusiveAccess
	IDExclusiveAccessAcquire
	IDExclusiveAccessRelease
	IDInvokeGCCheck
	IDConcurrentlyCompletedSweepPhase
	IDCompletedConcurrentSweep
	IDExcessiveGCCheckGCActivity
	IDExcessiveGCCheckFreeSpace
	IDCacheCleared
	IDCacheRefreshed
	IDNonTLHAllocation
	IDRebuildFreeList
	IDMoveObjects
	IDCardCleaningPass2Start
	IDMetronomeIncrementStart
	IDMetronomeIncrementEnd
	IDMetronomeSynchronousGCStart
	IDMetronomeSynchronousGCEnd
	IDMetronomeTriggerStart
	IDMetronomeTriggerEnd
	IDOutOfMemory
	IDUtilizationTrackerOverflow
	IDNonMonotonicTime
	IDVLHGCGarbageCollectCompleted
	IDCopyForwardAbort
	IDCopyForwardStart
	IDCopyForwardEnd
	IDConcurrentPhaseStart
	IDConcurrentPhaseEnd
	IDMarkEnd
	IDGMPMarkStart
	IDGMPMarkEnd
	IDVLHGCGlobalGCMarkStart
	IDVLHGCGlobalGCMarkEnd
	IDPGCMarkStart
	IDPGCMarkEnd
	IDReclaimSweepStart
	IDReclaimSweepEnd
	IDReclaimCompactStart
	IDReclaimCompactEnd
	IDGCPostCycleEnd
	IDAcquiredExclusiveToSatisfyAllocation
	IDFailedAllocationCompleted
)

// Count is the number of hooks. IDs run from 0 to Count-1.
const Count = 104

// Hooks holds one hook for each kind of event. Make it with [New].
// It belongs to one run, and is not safe for concurrent use.
type Hooks struct {
	registry

	ClassUnloadingEnd                     Hook[ClassUnloadingEnd]
	InterruptCompilation                  Hook[InterruptCompilation]
	ObjectAllocationSampling              SamplingHook
	GlobalGCStart                         Hook[GlobalGCStart]
	GlobalGCEnd                           Hook[GlobalGCEnd]
	LocalGCStart                          Hook[LocalGCStart]
	LocalGCEnd                            Hook[LocalGCEnd]
	OOMDueToSoftMx                        Hook[OOMDueToSoftMx]
	CompactEnd                            Hook[CompactEnd]
	GCCycleStart                          Hook[GCCycleStart]
	GCCycleContinue                       Hook[GCCycleContinue]
	GCCycleEnd                            Hook[GCCycleEnd]
	Initialized                           Hook[Initialized]
	VerboseGCOutput                       Hook[VerboseGCOutput]
	ExcessiveGCRaised                     Hook[ExcessiveGCRaised]
	ObjectDelete                          Hook[ObjectDelete]
	ObjectRename                          Hook[ObjectRename]
	Reinitialized                         Hook[Reinitialized]
	FlushCachesForGC                      Hook[FlushCachesForGC]
	GlobalGCIncrementStart                Hook[GlobalGCIncrementStart]
	GCIncrementStart                      Hook[GCIncrementStart]
	GlobalGCCollectComplete               Hook[GlobalGCCollectComplete]
	GlobalGCIncrementEnd                  Hook[GlobalGCIncrementEnd]
	GCIncrementEnd                        Hook[GCIncrementEnd]
	TarokIncrementStart                   Hook[TarokIncrementStart]
	TarokIncrementEnd                     Hook[TarokIncrementEnd]
	MarkStart                             Hook[MarkStart]
	ScavengeStart                         Hook[ScavengeStart]
	ScavengeEnd                           Hook[ScavengeEnd]
	WalkHeapStart                         Hook[WalkHeapStart]
	WalkHeapEnd                           Hook[WalkHeapEnd]
	SweepStart                            Hook[SweepStart]
	SweepEnd                              Hook[SweepEnd]
	CompactStart                          Hook[CompactStart]
	ClassUnloadingStart                   Hook[ClassUnloadingStart]
	ConcurrentKickoff                     Hook[ConcurrentKickoff]
	ConcurrentAborted                     Hook[ConcurrentAborted]
	ConcurrentHalted                      Hook[ConcurrentHalted]
	ConcurrentCollectionCardCleaningStart Hook[ConcurrentCollectionCardCleaningStart]
	ConcurrentCollectionCardCleaningEnd   Hook[ConcurrentCollectionCardCleaningEnd]
	ConcurrentCollectionStart             Hook[ConcurrentCollectionStart]
	ConcurrentCollectionEnd               Hook[ConcurrentCollectionEnd]
	ConcurrentBackgroundThreadActivated   Hook[ConcurrentBackgroundThreadActivated]
	ConcurrentBackgroundThreadFinished    Hook[ConcurrentBackgroundThreadFinished]
	ConcurrentCompleteTracingStart        Hook[ConcurrentCompleteTracingStart]
	ConcurrentCompleteTracingEnd          Hook[ConcurrentCompleteTracingEnd]
	ConcurrentRememberedSetScanStart      Hook[ConcurrentRememberedSetScanStart]
	ConcurrentRememberedSetScanEnd        Hook[ConcurrentRememberedSetScanEnd]
	ObjectEnqueuedForFinalization         Hook[ObjectEnqueuedForFinalization]
	HeapNew                               Hook[HeapNew]
	HeapDelete                            Hook[HeapDelete]
	HeapResize                            Hook[HeapResize]
	PercolateCollect                      Hook[PercolateCollect]
	AllocationFailureCycleStart           Hook[AllocationFailureCycleStart]
	AllocationFailureCycleEnd             Hook[AllocationFailureCycleEnd]
	AllocationFailureStart                Hook[AllocationFailureStart]
	AllocationFailureEnd                  Hook[AllocationFailureEnd]
	SystemGCStart                         Hook[SystemGCStart]
	SystemGCEnd                           Hook[SystemGCEnd]
	RememberedSetOverflow                 Hook[RememberedSetOverflow]
	ScavengerBackOut                      Hook[ScavengerBackOut]
	ExclusiveAccess                       Hook[ExclusiveAccess]
	ExclusiveAccessAcquire                Hook[ExclusiveAccessAcquire]
	ExclusiveAccessRelease                Hook[ExclusiveAccessRelease]
	InvokeGCCheck                         Hook[InvokeGCCheck]
	ConcurrentlyCompletedSweepPhase       Hook[ConcurrentlyCompletedSweepPhase]
	CompletedConcurrentSweep              Hook[CompletedConcurrentSweep]
	ExcessiveGCCheckGCActivity            Hook[ExcessiveGCCheckGCActivity]
	ExcessiveGCCheckFreeSpace             Hook[ExcessiveGCCheckFreeSpace]
	CacheCleared                          Hook[CacheCleared]
	CacheRefreshed                        Hook[CacheRefreshed]
	NonTLHAllocation                      Hook[NonTLHAllocation]
	RebuildFreeList                       Hook[RebuildFreeList]
	MoveObjects                           Hook[MoveObjects]
	CardCleaningPass2Start                Hook[CardCleaningPass2Start]
	MetronomeIncrementStart               Hook[MetronomeIncrementStart]
	MetronomeIncrementEnd                 Hook[MetronomeIncrementEnd]
	MetronomeSynchronousGCStart           Hook[MetronomeSynchronousGCStart]
	MetronomeSynchronousGCEnd             Hook[MetronomeSynchronousGCEnd]
	MetronomeTriggerStart                 Hook[MetronomeTriggerStart]
	MetronomeTriggerEnd                   Hook[MetronomeTriggerEnd]
	OutOfMemory                           Hook[OutOfMemory]
	UtilizationTrackerOverflow            Hook[UtilizationTrackerOverflow]
	NonMonotonicTime                      Hook[NonMonotonicTime]
	VLHGCGarbageCollectCompleted          Hook[VLHGCGarbageCollectCompleted]
	CopyForwardAbort                      Hook[CopyForwardAbort]
	CopyForwardStart                      Hook[CopyForwardStart]
	CopyForwardEnd                        Hook[CopyForwardEnd]
	ConcurrentPhaseStart                  Hook[ConcurrentPhaseStart]
	ConcurrentPhaseEnd                    Hook[ConcurrentPhaseEnd]
	MarkEnd                               Hook[MarkEnd]
	GMPMarkStart                          Hook[GMPMarkStart]
	GMPMarkEnd                            Hook[GMPMarkEnd]
	VLHGCGlobalGCMarkStart                Hook[VLHGCGlobalGCMarkStart]
	VLHGCGlobalGCMarkEnd                  Hook[VLHGCGlobalGCMarkEnd]
	PGCMarkStart                          Hook[PGCMarkStart]
	PGCMarkEnd                            Hook[PGCMarkEnd]
	ReclaimSweepStart                     Hook[ReclaimSweepStart]
	ReclaimSweepEnd                       Hook[ReclaimSweepEnd]
	ReclaimCompactStart                   Hook[ReclaimCompactStart]
	ReclaimCompactEnd                     Hook[ReclaimCompactEnd]
	GCPostCycleEnd                        Hook[GCPostCycleEnd]
	AcquiredExclusiveToSatisfyAllocation  Hook[AcquiredExclusiveToSatisfyAllocation]
	FailedAllocationCompleted             Hook[FailedAllocationCompleted]
}

func (h *Hooks) listPoints() [Count]*point {
	return [Count]*point{
		&h.ClassUnloadingEnd.point,
		&h.InterruptCompilation.point,
		&h.ObjectAllocationSampling.point,
		&h.GlobalGCStart.point,
		&h.GlobalGCEnd.point,
		&h.LocalGCStart.point,
		&h.LocalGCEnd.point,
		&h.OOMDueToSoftMx.point,
		&h.CompactEnd.point,
		&h.GCCycleStart.point,
		&h.GCCycleContinue.point,
		&h.GCCycleEnd.point,
		&h.Initialized.point,
		&h.VerboseGCOutput.point,
		&h.ExcessiveGCRaised.point,
		&h.ObjectDelete.point,
		&h.ObjectRename.point,
		&h.Reinitialized.point,
		&h.FlushCachesForGC.point,
		&h.GlobalGCIncrementStart.point,
		&h.GCIncrementStart.point,
		&h.GlobalGCCollectComplete.point,
		&h.GlobalGCIncrementEnd.point,
		&h.GCIncrementEnd.point,
		&h.TarokIncrementStart.point,
		&h.TarokIncrementEnd.point,
		&h.MarkStart.point,
		&h.ScavengeStart.point,
		&h.ScavengeEnd.point,
		&h.WalkHeapStart.point,
		&h.WalkHeapEnd.point,
		&h.SweepStart.point,
		&h.SweepEnd.point,
		&h.CompactStart.point,
		&h.ClassUnloadingStart.point,
		&h.ConcurrentKickoff.point,
		&h.ConcurrentAborted.point,
		&h.ConcurrentHalted.point,
		&h.ConcurrentCollectionCardCleaningStart.point,
		&h.ConcurrentCollectionCardCleaningEnd.point,
		&h.ConcurrentCollectionStart.point,
		&h.ConcurrentCollectionEnd.point,
		&h.ConcurrentBackgroundThreadActivated.point,
		&h.ConcurrentBackgroundThreadFinished.point,
		&h.ConcurrentCompleteTracingStart.point,
		&h.ConcurrentCompleteTracingEnd.point,
		&h.ConcurrentRememberedSetScanStart.point,
		&h.ConcurrentRememberedSetScanEnd.point,
		&h.ObjectEnqueuedForFinalization.point,
		&h.HeapNew.point,
		&h.HeapDelete.point,
		&h.HeapResize.point,
		&h.PercolateCollect.point,
		&h.AllocationFailureCycleStart.point,
		&h.AllocationFailureCycleEnd.point,
		&h.AllocationFailureStart.point,
		&h.AllocationFailureEnd.point,
		&h.SystemGCStart.point,
		&h.SystemGCEnd.point,
		&h.RememberedSetOverflow.point,
		&h.ScavengerBackOut.point,
		&h.ExclusiveAccess.point,
		&h.ExclusiveAccessAcquire.point,
		&h.ExclusiveAccessRelease.point,
		&h.InvokeGCCheck.point,
		&h.ConcurrentlyCompletedSweepPhase.point,
		&h.CompletedConcurrentSweep.point,
		&h.ExcessiveGCCheckGCActivity.point,
		&h.ExcessiveGCCheckFreeSpace.point,
		&h.CacheCleared.point,
		&h.CacheRefreshed.point,
		&h.NonTLHAllocation.point,
		&h.RebuildFreeList.point,
		&h.MoveObjects.point,
		&h.CardCleaningPass2Start.point,
		&h.MetronomeIncrementStart.point,
		&h.MetronomeIncrementEnd.point,
		&h.MetronomeSynchronousGCStart.point,
		&h.MetronomeSynchronousGCEnd.point,
		&h.MetronomeTriggerStart.point,
		&h.MetronomeTriggerEnd.point,
		&h.OutOfMemory.point,
		&h.UtilizationTrackerOverflow.point,
		&h.NonMonotonicTime.point,
		&h.VLHGCGarbageCollectCompleted.point,
		&h.CopyForwardAbort.point,
		&h.CopyForwardStart.point,
		&h.CopyForwardEnd.point,
		&h.ConcurrentPhaseStart.point,
		&h.ConcurrentPhaseEnd.point,
		&h.MarkEnd.point,
		&h.GMPMarkStart.point,
		&h.GMPMarkEnd.point,
		&h.VLHGCGlobalGCMarkStart.point,
		&h.VLHGCGlobalGCMarkEnd.point,
		&h.PGCMarkStart.point,
		&h.PGCMarkEnd.point,
		&h.ReclaimSweepStart.point,
		&h.ReclaimSweepEnd.point,
		&h.ReclaimCompactStart.point,
		&h.ReclaimCompactEnd.point,
		&h.GCPostCycleEnd.point,
		&h.AcquiredExclusiveToSatisfyAllocation.point,
		&h.FailedAllocationCompleted.point,
	}
}

// New returns an empty event of this hook, or nil if there is no such hook.
func (id ID) New() Event {
	switch id {
	case IDClassUnloadingEnd:
		return new(ClassUnloadingEnd)
	case IDInterruptCompilation:
		return new(InterruptCompilation)
	case IDObjectAllocationSampling:
		return new(ObjectAllocationSampling)
	case IDGlobalGCStart:
		return new(GlobalGCStart)
	case IDGlobalGCEnd:
		return new(GlobalGCEnd)
	case IDLocalGCStart:
		return new(LocalGCStart)
	case IDLocalGCEnd:
		return new(LocalGCEnd)
	case IDOOMDueToSoftMx:
		return new(OOMDueToSoftMx)
	case IDCompactEnd:
		return new(CompactEnd)
	case IDGCCycleStart:
		return new(GCCycleStart)
	case IDGCCycleContinue:
		return new(GCCycleContinue)
	case IDGCCycleEnd:
		return new(GCCycleEnd)
	case IDInitialized:
		return new(Initialized)
	case IDVerboseGCOutput:
		return new(VerboseGCOutput)
	case IDExcessiveGCRaised:
		return new(ExcessiveGCRaised)
	case IDObjectDelete:
		return new(ObjectDelete)
	case IDObjectRename:
		return new(ObjectRename)
	case IDReinitialized:
		return new(Reinitialized)
	case IDFlushCachesForGC:
		return new(FlushCachesForGC)
	case IDGlobalGCIncrementStart:
		return new(GlobalGCIncrementStart)
	case IDGCIncrementStart:
		return new(GCIncrementStart)
	case IDGlobalGCCollectComplete:
		return new(GlobalGCCollectComplete)
	case IDGlobalGCIncrementEnd:
		return new(GlobalGCIncrementEnd)
	case IDGCIncrementEnd:
		return new(GCIncrementEnd)
	case IDTarokIncrementStart:
		return new(TarokIncrementStart)
	case IDTarokIncrementEnd:
		return new(TarokIncrementEnd)
	case IDMarkStart:
		return new(MarkStart)
	case IDScavengeStart:
		return new(ScavengeStart)
	case IDScavengeEnd:
		return new(ScavengeEnd)
	case IDWalkHeapStart:
		return new(WalkHeapStart)
	case IDWalkHeapEnd:
		return new(WalkHeapEnd)
	case IDSweepStart:
		return new(SweepStart)
	case IDSweepEnd:
		return new(SweepEnd)
	case IDCompactStart:
		return new(CompactStart)
	case IDClassUnloadingStart:
		return new(ClassUnloadingStart)
	case IDConcurrentKickoff:
		return new(ConcurrentKickoff)
	case IDConcurrentAborted:
		return new(ConcurrentAborted)
	case IDConcurrentHalted:
		return new(ConcurrentHalted)
	case IDConcurrentCollectionCardCleaningStart:
		return new(ConcurrentCollectionCardCleaningStart)
	case IDConcurrentCollectionCardCleaningEnd:
		return new(ConcurrentCollectionCardCleaningEnd)
	case IDConcurrentCollectionStart:
		return new(ConcurrentCollectionStart)
	case IDConcurrentCollectionEnd:
		return new(ConcurrentCollectionEnd)
	case IDConcurrentBackgroundThreadActivated:
		return new(ConcurrentBackgroundThreadActivated)
	case IDConcurrentBackgroundThreadFinished:
		return new(ConcurrentBackgroundThreadFinished)
	case IDConcurrentCompleteTracingStart:
		return new(ConcurrentCompleteTracingStart)
	case IDConcurrentCompleteTracingEnd:
		return new(ConcurrentCompleteTracingEnd)
	case IDConcurrentRememberedSetScanStart:
		return new(ConcurrentRememberedSetScanStart)
	case IDConcurrentRememberedSetScanEnd:
		return new(ConcurrentRememberedSetScanEnd)
	case IDObjectEnqueuedForFinalization:
		return new(ObjectEnqueuedForFinalization)
	case IDHeapNew:
		return new(HeapNew)
	case IDHeapDelete:
		return new(HeapDelete)
	case IDHeapResize:
		return new(HeapResize)
	case IDPercolateCollect:
		return new(PercolateCollect)
	case IDAllocationFailureCycleStart:
		return new(AllocationFailureCycleStart)
	case IDAllocationFailureCycleEnd:
		return new(AllocationFailureCycleEnd)
	case IDAllocationFailureStart:
		return new(AllocationFailureStart)
	case IDAllocationFailureEnd:
		return new(AllocationFailureEnd)
	case IDSystemGCStart:
		return new(SystemGCStart)
	case IDSystemGCEnd:
		return new(SystemGCEnd)
	case IDRememberedSetOverflow:
		return new(RememberedSetOverflow)
	case IDScavengerBackOut:
		return new(ScavengerBackOut)
	case IDExclusiveAccess:
		return new(ExclusiveAccess)
	case IDExclusiveAccessAcquire:
		return new(ExclusiveAccessAcquire)
	case IDExclusiveAccessRelease:
		return new(ExclusiveAccessRelease)
	case IDInvokeGCCheck:
		return new(InvokeGCCheck)
	case IDConcurrentlyCompletedSweepPhase:
		return new(ConcurrentlyCompletedSweepPhase)
	case IDCompletedConcurrentSweep:
		return new(CompletedConcurrentSweep)
	case IDExcessiveGCCheckGCActivity:
		return new(ExcessiveGCCheckGCActivity)
	case IDExcessiveGCCheckFreeSpace:
		return new(ExcessiveGCCheckFreeSpace)
	case IDCacheCleared:
		return new(CacheCleared)
	case IDCacheRefreshed:
		return new(CacheRefreshed)
	case IDNonTLHAllocation:
		return new(NonTLHAllocation)
	case IDRebuildFreeList:
		return new(RebuildFreeList)
	case IDMoveObjects:
		return new(MoveObjects)
	case IDCardCleaningPass2Start:
		return new(CardCleaningPass2Start)
	case IDMetronomeIncrementStart:
		return new(MetronomeIncrementStart)
	case IDMetronomeIncrementEnd:
		return new(MetronomeIncrementEnd)
	case IDMetronomeSynchronousGCStart:
		return new(MetronomeSynchronousGCStart)
	case IDMetronomeSynchronousGCEnd:
		return new(MetronomeSynchronousGCEnd)
	case IDMetronomeTriggerStart:
		return new(MetronomeTriggerStart)
	case IDMetronomeTriggerEnd:
		return new(MetronomeTriggerEnd)
	case IDOutOfMemory:
		return new(OutOfMemory)
	case IDUtilizationTrackerOverflow:
		return new(UtilizationTrackerOverflow)
	case IDNonMonotonicTime:
		return new(NonMonotonicTime)
	case IDVLHGCGarbageCollectCompleted:
		return new(VLHGCGarbageCollectCompleted)
	case IDCopyForwardAbort:
		return new(CopyForwardAbort)
	case IDCopyForwardStart:
		return new(CopyForwardStart)
	case IDCopyForwardEnd:
		return new(CopyForwardEnd)
	case IDConcurrentPhaseStart:
		return new(ConcurrentPhaseStart)
	case IDConcurrentPhaseEnd:
		return new(ConcurrentPhaseEnd)
	case IDMarkEnd:
		return new(MarkEnd)
	case IDGMPMarkStart:
		return new(GMPMarkStart)
	case IDGMPMarkEnd:
		return new(GMPMarkEnd)
	case IDVLHGCGlobalGCMarkStart:
		return new(VLHGCGlobalGCMarkStart)
	case IDVLHGCGlobalGCMarkEnd:
		return new(VLHGCGlobalGCMarkEnd)
	case IDPGCMarkStart:
		return new(PGCMarkStart)
	case IDPGCMarkEnd:
		return new(PGCMarkEnd)
	case IDReclaimSweepStart:
		return new(ReclaimSweepStart)
	case IDReclaimSweepEnd:
		return new(ReclaimSweepEnd)
	case IDReclaimCompactStart:
		return new(ReclaimCompactStart)
	case IDReclaimCompactEnd:
		return new(ReclaimCompactEnd)
	case IDGCPostCycleEnd:
		return new(GCPostCycleEnd)
	case IDAcquiredExclusiveToSatisfyAllocation:
		return new(AcquiredExclusiveToSatisfyAllocation)
	case IDFailedAllocationCompleted:
		return new(FailedAllocationCompleted)
	}
	return nil
}
