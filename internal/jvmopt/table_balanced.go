package jvmopt

var balancedOptions = []option{
	count("-XXgc:tarokRegionMaxAge=", "24", "The age at which regions stop ageing").within(1, 31),
	count("-XXgc:tarokNurseryMaxAge=", "1", "Regions up to this age are in every partial collection").within(0, 30),
	toggle("-XXgc:tarokEnableDynamicCollectionSetSelection", "on", "Partial collections also take a few regions of middle age").
		undoneBy("-XXgc:tarokDisableDynamicCollectionSetSelection"),
	percent("-XXgc:tarokDefragmentEmptinessThreshold=", "what copying wastes", "Defragment only regions that are emptier than this percentage"),
	toggle("-XXgc:tarokPGCOnlyMarkCompact", "", "Partial collections mark and compact, and never copy forward").
		undoneBy("-XXgc:tarokPGCOnlyCopyForward"),
	toggle("-XXgc:tarokEnableIncrementalClassGC", "on", "Unload classes in partial collections").
		undoneBy("-XXgc:tarokDisableIncrementalClassGC"),
	toggle("-XXgc:tarokEnableIncrementalGMP", "on", "Run global mark phases").undoneBy("-XXgc:tarokDisableIncrementalGMP"),
	toggle("-XXgc:tarokEnableConcurrentGMP", "on", "The global mark phase also runs between pauses").
		undoneBy("-XXgc:tarokDisableConcurrentGMP"),
	toggle("-XXgc:tarokEnableCardScrubbing", "on", "It cleans cards early where that marks nothing").
		undoneBy("-XXgc:tarokDisableCardScrubbing"),
	count("-XXgc:tarokGMPIntermission=", "from the free regions", "Partial collections between two global mark phases").within(0, 1<<30),
	count("-XXgc:tarokGlobalMarkIncrementTimeMillis=", "0, from the partial pauses", "Length of an increment of that phase, in milliseconds").within(0, 1<<30),
	size("-XXgc:tarokMinimumGMPWorkTargetBytes=", "one region", "Least that it scans between two increments").atLeast(1),
	percent("-XXgc:tarokKickoffHeadroomRegionRate=", "2", "Percentage of the free memory that should be left when it ends").within(0, 50),
	size("-XXgc:tarokKickoffHeadroomInBytes=", "", "The same as a size"),
	count("-XXgc:tarokRememberedSetCardListSize=", "from the region size", "Cards for each region in the remembered set's pool"),
	count("-XXgc:tarokRememberedSetCardListMaxSize=", "8 times that", "Cards in one region's list before it overflows"),
	toggle("-XXgc:tarokEnableStableRegionDetection", "on", "Old, full regions drop their card lists").
		undoneBy("-XXgc:tarokDisableStableRegionDetection"),
	toggle("-XXgc:enableVirtualLargeObjectHeap", "on", "Keep the data of large arrays off the heap, and not in arraylets").
		undoneBy("-XXgc:disableVirtualLargeObjectHeap"),
}
