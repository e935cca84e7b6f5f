package jvmopt

var scavengerOptions = []option{
	count("-Xgc:scvTenureAge=", "from the nursery size", "The first adaptive tenure age, and the fixed one").within(1, 14).also("-Xgc:tenureAge="),
	toggle("-Xgc:scvNoAdaptiveTenure", "", "Tenure at a fixed age only").also("-Xgc:noAdaptiveTenure"),
	text("-Xgc:scvTenureStrategy=", "adaptive+lookback+history", "The rules that choose what to tenure").
		as(wordsKind, "fixed", "adaptive", "lookback", "history"),
	percent("-Xgc:scvTiltRatioMin=", "50", "Least percentage of the nursery for allocation").within(50, 90),
	percent("-Xgc:scvTiltRatioMax=", "90", "Largest percentage of the nursery for allocation").within(50, 90),
	toggle("-Xgc:scvTiltedNursery", "on", "Move the boundary between the nursery's two spaces").undoneBy("-Xgc:scvNoTiltedNursery"),
	toggle("-Xgc:dynamicNewSpaceSizing", "on", "Resize the nursery by the time spent scavenging").undoneBy("-Xgc:noDynamicNewSpaceSizing"),
	percent("-Xgc:dnssExpectedTimeRatioMinimum=", "1; balanced 2", "Shrink the nursery or eden when it takes less of the time than this percentage"),
	percent("-Xgc:dnssExpectedTimeRatioMaximum=", "5", "Grow it when it takes more"),
	count("-Xgc:maxScavengeBeforeGlobal=", "0, never", "Percolate to a global collection after this many scavenges"),
	count("-Xgc:concurrentScavengeBackground=", "a quarter of the collector threads", "Background threads of a concurrent scavenge").within(1, mostThreads),
	size("-Xmr", "4k", "Growth step of the remembered set").atLeast(1),
	size("-Xmrx", "no limit", "Largest remembered set; beyond it the set overflows"),
}
