package jvmopt

var globalOptions = []option{
	count("-Xgcworkpackets", "from the heap size", "Mark work packets; with few, the work stack overflows").atLeast(1),
	toggle("-Xcompactgc", "", "Compact in every global collection"),
	toggle("-Xnocompactgc", "", "Never compact; beats `-Xcompactgc` in any order"),
	toggle("-Xcompactexplicitgc", "", "Compact in every explicit collection; beats the next in any order"),
	toggle("-Xnocompactexplicitgc", "", "Never compact in an explicit collection"),
	toggle("-XX:+IdleTuningCompactOnIdle", "off", "Compact in every collection of an idle application").undoneBy("-XX:-IdleTuningCompactOnIdle"),
	toggle("-Xgc:stdGlobalCompactToSatisfyAllocate", "", "Compact only when an allocation would otherwise fail"),
	toggle("-Xloa", "on", "Keep a large object area (LOA)").undoneBy("-Xnoloa"),
	fraction("-Xloainitial", "0.05", "The LOA's first share of tenure").within(0, 95),
	fraction("-Xloaminimum", "0.01", "Its least share; given alone, also the first").within(0, 95),
	fraction("-Xloamaximum", "0.5", "Its largest share; 0 turns it off").within(0, 95),
}

var concurrentOptions = []option{
	toggle("-Xgc:concurrentMark", "on in gencon and optavgpause", "Mark while the application runs").undoneBy("-Xgc:noConcurrentMark"),
	toggle("-Xgc:concurrentSweep", "on in optavgpause", "Sweep while the application runs").undoneBy("-Xgc:noConcurrentSweep"),
	toggle("-Xgc:concurrentScavenge", "off", "Scavenge while the application runs").undoneBy("-Xgc:noConcurrentScavenge"),
	count("-Xconcurrentlevel", "8", "Bytes marked for each byte allocated; 0 turns concurrent mark off"),
	count("-Xconcurrentbackground", "1", "Background marking threads").within(0, mostThreads).
		also("-XX:ConcGCThreads=", "-XX:ParallelCMSThreads="),
	size("-Xconcurrentslack", "0", "Start marking early enough to leave this much free").also("-Xgc:concurrentSlack="),
	percent("-Xgc:concurrentKickoffTenuringHeadroom=", "2; 10 with concurrent scavenge", "Margin on expected tenuring when timing the kickoff"),
	count("-Xgc:cardCleaningPasses=", "2", "Concurrent card-cleaning passes").within(0, 2),
}
