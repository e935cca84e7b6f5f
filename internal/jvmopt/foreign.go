package jvmopt

import "strings"

// idlePrefixes begin real options that mean nothing to a simulated heap, whatever follows.
var idlePrefixes = strings.Fields(`
	-D -agentlib: -agentpath: -javaagent: -verbose:
	-Xaot -Xbootclasspath -Xcheck:jni -Xcheck:memory -Xcodecache -Xconmeter: -Xdump -Xiss -Xjit -Xlp
	-Xloincr -Xloratio -Xlorsrv -Xmca -Xmco -Xmcrs -Xmso -Xnuma: -Xscmx -Xshare -Xss -Xtgc: -Xtrace -Xtune: -Xverify
	-XX:ActiveProcessorCount= -XX:CheckpointGCThreads= -XX:HeapDumpPath= -XX:IdleTuningMinFreeHeapOnIdle=
	-XX:IdleTuningMinIdleWaitTime= -XX:MaxDirectMemorySize= -XX:MaxMetaspaceSize= -XX:MetaspaceSize=
	-XX:OnOutOfMemoryError= -XX:ReservedCodeCacheSize= -XX:stringTableListToTreeThreshold=`)

// idleNames are the other real options that mean nothing here. One that ends in "=" takes any value.
// A row in the table overrides a name here.
var idleNames = strings.Fields(`
	-client -server -da -ea -Xint -Xquickstart -Xrs -Xnoaot -Xnojit
	-Xpartialcompactgc -Xnopartialcompactgc -Xenablestringconstantgc -Xdisablestringconstantgc` +
	each(" -XX:+", idleSwitches) + each(" -XX:-", idleSwitches) + each(" -Xgc:", idleGC) + each(" -XXgc:", idleXXGC))

const idleSwitches = `AlwaysPreTouch CompactStrings ExitOnOutOfMemoryError HeapDumpOnOutOfMemoryError
	HeapManagementMXBeanCompatibility IdleTuningCompactOnIdle IgnoreUnrecognizedVMOptions TieredCompilation
	TransparentHugePage UseContainerSupport UseGCStartupHints UseStringDeduplication
	dynamicHeapAdjustmentForRestore`

const idleGC = `adaptiveTenure allocationCacheIncrementSize= allocationCacheInitialSize= allocationCacheMaximumSize=
	allocationCacheMinimumSize= allocationSamplingDisable allocationSamplingEnable allocationSamplingGranularity=
	alwaysCallReadBarrier alwaysCallWriteBarrier batchClearTLH breadthFirstScanOrdering bufferedLogging
	cardCleanPass2Boost= classUnloadingAnonymousClassWeight= concurrentCopyForward concurrentScavengeBackground=
	concurrentScavengeSlack= deadClassLoaderCache= disableArrayletDoubleMapping
	disableInlineAllocation dnssAvoidMovingObjects dnssMaximumContraction= dnssMaximumExpansion=
	dnssMinimumContraction= dnssMinimumExpansion= dnssNoAvoidMovingObjects dynamicBreadthFirstScanOrdering
	enableArrayletDoubleMapping excessiveGCFreeSizeRatio=
	failedTenureThreshold= finalizeMainPriority=
	finalizeWorkerPriority= finInterval= fvtest=forceFinalizeClassLoaders fvtest=forcePoisonEvacuate
	hierarchicalScanOrdering jniArrayCacheMax= largeObjectMinimumSize= loaFreeHistorySize= noConcurrentCopyForward
	noConcurrentMarkKO noHeapContractionAfterExpansionGCCount= noHeapExpansionAfterExpansionGCCount= noNuma
	noOptimizeConcurrentWB noScavenge numa optimizeConcurrentWB overrideHiresTimerCheck preferredHeapBase=
	scanCacheSize= scavenge scvAdaptiveTenureAge= scvCollectorExpandRatio= scvFixedTenureAge=
	scvMaximumCollectorExpandSize= scvTenureSurvivalThreshold= scvth= scvTiltIncreaseMax= scvtl=
	snapshotAtTheBeginningBarrier splitheap suballocatorCommitSize= suballocatorIncrementSize=
	suballocatorInitialSize= suballocatorQuickAllocDisable suballocatorQuickAllocEnable sweepchunksize=
	tenureBytesDeviationBoost= tlhSurvivorDiscardThreshold= tlhTenureDiscardThreshold=`

const idleXXGC = `allocationContextCount= beatsPerMeasure= darkMatterCompactThreshold= darkMatterSampleRate=
	fixHeapForWalk gcOnIdleCompactThreshold= minimumFreeEntrySize= overflowCacheCount= scanCacheMaximumSize=
	scanCacheMinimumSize= stdSplitFreeListSplitAmount= stringDedupPolicy= sweepCostToCheckYield=
	tarokDefragmentEmptinessThreshold= tarokDisableCardScrubbing tarokDisableDynamicCollectionSetSelection
	tarokDisableIncrementalGMP tarokDisableStableRegionDetection tarokEnableCardScrubbing
	tarokEnableDynamicCollectionSetSelection tarokEnableExpensiveAssertions tarokEnableIncrementalGMP
	tarokEnableStableRegionDetection tarokGlobalMarkIncrementTimeMillis= tarokGMPIntermission=
	tarokKickoffHeadroomInBytes= tarokKickoffHeadroomRegionRate= tarokMinimumGMPWorkTargetBytes=
	tarokNurseryMaxAge= tarokPGCtoGMP= tarokRegionMaxAge= traceCostToCheckYield=`

// HotSpot lists the starts of HotSpot's options, each with what to use in its place.
var HotSpot = []struct{ Prefix, Instead string }{
	{"-Xlog:", "-verbose:gc or -Xverbosegclog:FILE"},
	{"-XX:+PrintGC", "-verbose:gc or -Xverbosegclog:FILE"},
	{"-XX:+UseSerialGC", "-Xgcpolicy:gencon -Xgcthreads1 -Xgc:noConcurrentMark"},
	{"-XX:+UseParallelGC", "-Xgcpolicy:gencon -Xgc:noConcurrentMark"},
	{"-XX:+UseConcMarkSweepGC", "-Xgcpolicy:gencon"},
	{"-XX:+UseG1GC", "-Xgcpolicy:balanced"},
	{"-XX:+UseZGC", "-Xgcpolicy:metronome"},
	{"-XX:+UseShenandoahGC", "-Xgcpolicy:metronome"},
	{"-XX:+UseEpsilonGC", "-Xgcpolicy:nogc"},
	{"-XX:MaxGCPauseMillis=", "-Xgc:targetPauseTime="},
	{"-XX:MaxTenuringThreshold=", "-Xgc:scvTenureAge="},
	{"-XX:NewRatio=", "-Xmn"},
	{"-XX:SurvivorRatio=", "-Xgc:scvTiltRatioMax="},
	{"-XX:MinHeapFreeRatio=", "-Xminf"},
	{"-XX:MaxHeapFreeRatio=", "-Xmaxf"},
}

// each puts the prefix before each of the names.
func each(prefix, names string) string { return prefix + strings.Join(strings.Fields(names), prefix) }
