package jvmopt

var balancedOptions = []option{
	toggle("-XXgc:tarokPGCOnlyMarkCompact", "", "Partial collections mark and compact, and never copy forward").
		undoneBy("-XXgc:tarokPGCOnlyCopyForward"),
	toggle("-XXgc:tarokEnableIncrementalClassGC", "on", "Unload classes in partial collections").
		undoneBy("-XXgc:tarokDisableIncrementalClassGC"),
	toggle("-XXgc:tarokEnableConcurrentGMP", "on", "The global mark phase also runs between pauses").
		undoneBy("-XXgc:tarokDisableConcurrentGMP"),
	count("-XXgc:tarokRememberedSetCardListSize=", "from the region size", "Cards for each region in the remembered set's pool"),
	count("-XXgc:tarokRememberedSetCardListMaxSize=", "from the region size", "Cards in one region's list before it overflows"),
	toggle("-XXgc:enableVirtualLargeObjectHeap", "", "Keep large arrays off the heap, and not as arraylets").
		undoneBy("-XXgc:disableVirtualLargeObjectHeap"),
}
