package jvmopt

import (
	"slices"
	"strings"
)

// This file names the real options that have no row, as they change nothing here.

// names is a list of options. One that ends in "*" stands for all that start so.
type names []string

// longest returns the length of the longest name that covers the item, or 0.
func (n names) longest(item string) (length int) {
	for _, name := range n {
		start, open := strings.CutSuffix(name, "*")
		if matches(item, start, !open) {
			length = max(length, len(start))
		}
	}
	return length
}

func (n names) cover(item string) bool { return n.longest(item) > 0 }

// each puts the prefix before each word of the list.
func each(prefix, list string) (all names) {
	for word := range strings.FieldsSeq(list) {
		all = append(all, prefix+word)
	}
	return all
}

func switches(list string) names { return slices.Concat(each("-XX:+", list), each("-XX:-", list)) }

// unrelated are the options of the launcher, and of the parts of the VM other than its collector.
var unrelated = slices.Concat(
	each("", `-D* _* -agentlib:* -agentpath:* -javaagent:* -splash:* -client -server -d64 -noverify -verifyremote
		-showversion -da -da:* -ea -ea:* -dsa -esa -disableassertions* -enableassertions* -disablesystemassertions
		-enablesystemassertions -verbose:*`),
	each("--", `add-exports=* add-modules=* add-opens=* add-reads=* disable-@files enable-final-field-mutation=*
		enable-native-access=* enable-preview finalization=* illegal-access=* illegal-final-field-mutation=*
		illegal-native-access=* limit-modules=* module-path=* patch-module=* permit-illegal-access show-module-resolution
		show-version source=* sun-misc-unsafe-memory-access=* upgrade-module-path=*`),
	each("-X", `142BoostGCThrPrio aggressive allowcontendedclassloads aot* argencoding* batch bootclasspath* CEEHDLR check
		check:* codecache* comp compilationThreads* dbg* debug dfpbd diag diagnosticscollector* disablejavadump dock:* dump*
		fastresolve* future healthcenter* int ipt iss* j9 jcl:* jit* jni:* jvm:* linenumbers lockReservation lockword:* log log:*
		lp:codecache:* mca* mco* mcrs* mixed monitorLookupCacheBits=* mscl* mso* mxcl* noagent noaot noargsconversion nojit
		nolinenumbers noquickstart nosigcatch nosigchain nosigint oss* prof quickstart rs rs:* run* samplingExpirationTime*
		scdmx* scmaxaot* scmaxjitdata* scminaot* scminjitdata* scmx* service=* share* showSettings* sigcatch sigchain
		signal:* sigquitToFile* ss* startOnFirstThread syslog* thr:* trace* verify* zero*
		Xallowvmshutdown:* Xdecomp:* Xjitdirectory=* Xlazyclassverification XsetHWPrefetch*`),
	each("-XX:", `ClassMemoryDisclaim=* codecachetotal* Compatibility=* ContinuationCache:* CRaCCheckpointTo=*
		DiagnoseSyncOnValueBasedClasses=* DisclaimDir=* DumpLoadedClassList* HeapDumpPath=* JITServer* MaxDirectMemorySize=*
		OnOutOfMemoryError=* ShareClassesDisableBCI ShareClassesEnableBCI SharedCacheHardLimit=* StartFlightRecording*`),
	switches(`AllowNonVirtualCalls AlwaysCopyJNICritical AlwaysUseJNICritical ClassRelationshipVerifier ContendedFields
		CpuLoadCompatibility CRIURestoreNonPortableMode CRIUSecProvider DebugOnRestore DisclaimJitScratch
		DisclaimVirtualMemory Enable3164Interoperability EnableCPUMonitor EnableDynamicAgentLoading EnableExtendedHCR
		EnableHCR EnsureHashed:* ExitOnOutOfMemoryError FastClassHashTable FlightRecorder GlobalLockReservation*
		HandleSIGABRT HandleSIGUSR2 HandleSIGXFSZ HeapDumpOnOutOfMemoryError IgnoreUnrecognizedRestoreOptions
		IProfileDuringStartupPhase JITInlineWatches JITServer* JVMPortableRestoreMode LazySymbolResolution LegacyXlogOption
		MergeCompilerOptions NLSMessages OpenJ9CommandLineEnv PageAlignDirectMemory PerfTool PortableSharedCache
		PositiveIdentityHash PrintCodeCache PrintFlagsFinal ReadIPInfoForRAS ReduceCPUMonitorOverhead RequireJITServer
		RestrictContended RuntimeInstrumentation ShareAnonymousClasses ShareOrphans ShareUnsafeClasses ShowCarrierFrames
		ShowCodeDetailsInExceptionMessages ShowHiddenFrames ShowNativeStackSymbols* ShowUnmountedThreadStacks
		StackTraceInThrowable UseDebugLocalMap UseJITServer UseZlibNX UTFCache VerboseVerification VerifyErrorDetails
		VMLockClassLoader YieldPinnedVirtualThreads`),
)

// unmodelledGroups are the options of the real collector that set something which the simulator does not have.
// The groups are for the manual.
var unmodelledGroups = []struct {
	about string
	names names
}{
	{"Pages, addresses and NUMA", slices.Concat(
		each("-X", `lp* mdx* numa:* Xnosuballoc32bitmem`),
		switches(`AlwaysPreTouch InterleaveMemory TransparentHugePage UseMediumPageSize HugePagesWithMmap`),
		each("-Xgc:", `disableArrayletDoubleMapping enableArrayletDoubleMapping noNuma numa preferredHeapBase=*
			splitheap suballocator*`),
		each("-XXgc:", `forcedShiftingCompressionAmount=* noShiftingCompression numaCommonThreadClass=*
			virtualLargeObjectHeapRatio=*`),
	)},
	{"The order of copying, and the sharing of work", slices.Concat(
		each("-X", `parroot`),
		switches(`GCDeepStructurePriorityScan`),
		each("-Xgc:", `breadthFirstScanOrdering dynamicBreadthFirstScanOrdering hierarchicalScanOrdering scanCacheSize=*
			spinCount* sweepchunksize=* tlhSurvivorDiscardThreshold=* tlhTenureDiscardThreshold=*`),
		each("-XXgc:", `adaptiveThread* aliasInhibitingThresholdPercentage=* cacheListLockSplit=* dbf* markingArraySplit*
			objectListFragmentCount=* overflowCacheCount=* packetListLockSplit=* scanCacheMaximumSize=* scanCacheMinimumSize=*
			scvArraySplit* scvHotAlignment scvNoHotAlignment stdSplitFreeListSplitAmount=*`),
	)},
	{"Allocation and barriers", slices.Concat(
		each("-X", `tlhPrefetch`),
		each("-Xgc:", `allocationCache* allocationSampling* alwaysCallReadBarrier alwaysCallWriteBarrier batchClearTLH
			disableInlineAllocation hybridMemoryPool jniArrayCacheMax=* largeObjectMinimumSize=* loaFreeHistorySize=*
			noOptimizeConcurrentWB optimizeConcurrentWB snapshotAtTheBeginningBarrier`),
		each("-XXgc:", `allocationContextCount=* allocationTracker* disableFrequentObjectAllocationSampling
			disableIndexableDualHeaderShape disableProcessLargeAllocateStats enableFrequentObjectAllocationSampling
			enableIndexableDualHeaderShape enableProcessLargeAllocateStats frequentObjectAllocationSampling*
			largeObjectAllocationProfiling* minimumFreeEntrySize=* softwareRangeCheckReadBarrier`),
	)},
	{"Finer tuning of the standard policies", slices.Concat(
		each("-X", `conmeter* loincr* loratio* lorsrv* nopartialcompactgc partialcompactgc`),
		each("-Xgc:", `adaptiveTenure cardCleanPass2Boost=* dnssAvoidMovingObjects dnssNoAvoidMovingObjects
			dnssWeightedTimeRatioFactor* excessiveGCFreeSizeRatio=* failedTenureThreshold=* icompact=*
			ignoreHeapStatsAfterHeapExpansion microFragmentationDetection* noConcurrentMarkKO
			noHeapContractionAfterExpansionGCCount=* noHeapExpansionAfterExpansionGCCount=* noScavenge scavenge
			scvAdaptiveTenureAge=* scvCollectorExpandRatio=* scvFixedTenureAge=* scvMaximumCollectorExpandSize=*
			scvTenureSurvivalThreshold=* scvTiltIncreaseMax=*`),
		each("-XXgc:", `concurrentScavengeAlloc* concurrentScavengeTaxation* darkMatterSampleRate=*
			disableConcurrentScavengeExhaustiveTermination enableConcurrentScavengeExhaustiveTermination
			enableEstimateFragmentationGlobalGCOnly`),
	)},
	{"Finer tuning of balanced and metronome", slices.Concat(
		each("-Xgc:", `concurrentCopyForward noConcurrentCopyForward overrideHiresTimerCheck`),
		each("-XXgc:", `beatsPerMeasure=* concurrentSweep concurrentTrace disableNonDeterministicSweep
			enableNonDeterministicSweep fixHeapForWalk freeSizeThresholdForSurvivor=* minimumFreeSizeForSurvivor=*
			noConcurrentSweep noConcurrentTrace noRecycleRemainders recycleRemainders stw sweepCostToCheckYield=*
			tarokConcurrentMarkingCostWeight=* tarokCopyForwardFragmentationTarget=* tarokCoreSampling*
			tarokDisableCompressedCardTable tarokDisableLeafFirstCopying tarokDisableProjectedSurvivalCollectionSet
			tarokDisableScoreBasedAtomicCompact tarokDynamicCollectionSetSelection* tarokEnableCompressedCardTable
			tarokEnableLeafFirstCopying tarokEnableProjectedSurvivalCollectionSet tarokEnableScoreBasedAtomicCompact
			tarokNoCommonThreads tarokPGCtoGMP=* tarokWorkSplittingPeriod=* traceCostToCheckYield=*`),
	)},
	{"Strings, classes, finalizers and continuations", slices.Concat(
		each("-X", `X:stringTableListToTreeThreshold=*`),
		switches(`CompactStrings`),
		each("-Xgc:", `classUnloadingAnonymousClassWeight=* deadClassLoaderCache=* finalizeMainPriority=*
			finalizeWorkerPriority=* finInterval=*`),
		each("-XXgc:", `AddContinuationInListOn* disableContinuationList enableContinuationList stringDedupPolicy=*
			stringTableListToTreeThreshold=*`),
	)},
	{"Start-up, checkpoints and management", slices.Concat(
		each("-X", `dynamicHeapAdjustment X:CheckpointGCThreads=* X:-UseNoGC`),
		switches(`dynamicHeapAdjustmentForRestore GCContainerHeuristics HeapManagementMXBeanCompatibility
			IdleTuningIgnoreUnrecognizedOptions OriginalJDK8HeapSizeCompatibilityMode UseGCStartupHints`),
		each("-XXgc:", `heapSizeStartupHint*`),
	)},
	{"Tracing and testing the VM", slices.Concat(
		each("-", `verbose:gcterse Xtgc:*`),
		each("-Xgc:", `bufferedLogging debug* excessiveGCdebug fvtest=alwaysApplyOverflowRounding
			fvtest=disableInlineAllocation fvtest=forceFinalizeClassLoaders fvtest=forcePoisonEvacuate fvtest=scanCacheCount*
			fvtest=tarokVerifyMarkMapClosure fvtest=verifyHeap* fvtest_tarok* scvDebugTiltedNursery version`),
		each("-XXgc:", `debug* fvtest_* perfTrace* tarokDebugEnabled tarokDisableExpensiveAssertions
			tarokEnableExpensiveAssertions tarokTgc* verbose=* verifyContinuationList`),
	)},
}

// unmodelled is the names of all the groups.
var unmodelled = func() (all names) {
	for _, group := range unmodelledGroups {
		all = append(all, group.names...)
	}
	return all
}()

// dropped are the options that the real VM reads, and then makes no use of.
var dropped = names{"-Xgc:noClassGC", "-Xdisablestringconstantgc", "-Xenablestringconstantgc"}

// forgiven are the options with a row that the first release ignored, whatever their value.
// A line with a bad value for one must still run.
var forgiven = slices.Concat(
	each("-X", `tune:* X:ActiveProcessorCount=* X:IdleTuningMinFreeHeapOnIdle=* X:IdleTuningMinIdleWaitTime=*`),
	each("-Xgc:", `concurrentScavengeSlack=* dnssMaximum* dnssMinimum* scvth=* scvtl=* tenureBytesDeviationBoost=*`),
	each("-XXgc:", `darkMatterCompactThreshold=* gcOnIdleCompactThreshold=*`),
)

// windowsOnly are the options that the VM knows only on Windows. The simulated machine runs Linux.
var windowsOnly = names{"-Xgc:splitheap"}

// hotSpot lists the starts of HotSpot's options, each with what to use in its place.
var hotSpot = []struct{ prefix, instead string }{
	{"-XX:+PrintGC", "-verbose:gc or -Xverbosegclog:FILE"},
	{"-XX:+UseGCLogFileRotation", "-Xverbosegclog:FILE,X,Y"},
	{"-XX:+UseSerialGC", "-Xgcpolicy:gencon -Xgcthreads1 -Xgc:noConcurrentMark"},
	{"-XX:+UseParallelGC", "-Xgcpolicy:gencon -Xgc:noConcurrentMark"},
	{"-XX:+UseParallelOldGC", "-Xgcpolicy:gencon -Xgc:noConcurrentMark"},
	{"-XX:+UseParNewGC", "-Xgcpolicy:gencon"},
	{"-XX:+UseConcMarkSweepGC", "-Xgcpolicy:gencon"},
	{"-XX:+UseG1GC", "-Xgcpolicy:balanced"},
	{"-XX:+UseZGC", "-Xgcpolicy:metronome"},
	{"-XX:+UseShenandoahGC", "-Xgcpolicy:metronome"},
	{"-XX:+UseEpsilonGC", "-Xgcpolicy:nogc"},
	{"-XX:MaxGCPauseMillis=", "-Xgc:targetPauseTime="},
	{"-XX:G1HeapRegionSize=", "-Xgc:regionSize="},
	{"-XX:MaxTenuringThreshold=", "-Xgc:scvTenureAge="},
	{"-XX:NewSize=", "-Xmns"},
	{"-XX:MaxNewSize=", "-Xmnx"},
	{"-XX:NewRatio=", "-Xmn"},
	{"-XX:SurvivorRatio=", "-Xgc:scvTiltRatioMax="},
	{"-XX:-UseAdaptiveSizePolicy", "-Xgc:noDynamicNewSpaceSizing"},
	{"-XX:MinHeapFreeRatio=", "-Xminf"},
	{"-XX:MaxHeapFreeRatio=", "-Xmaxf"},
	{"-XX:GCTimeRatio=", "-Xmaxt"},
	{"-XX:SoftMaxHeapSize=", "-Xsoftmx"},
	{"-XX:MinRAMPercentage=", "-XX:MaxRAMPercentage="},
	{"-XX:CMSInitiatingOccupancyFraction=", "-Xconcurrentslack"},
	{"-XX:-UseGCOverheadLimit", "-Xdisableexcessivegc"},
}
