package jvmopt

import "github.com/heapsim/heapsim/internal/units"

// section is a group of options, with its heading on the reference page.
type section struct {
	title   string
	options []option
}

// mostThreads bounds every count of collector threads.
const mostThreads = 1024

var table = []section{
	{"Policy and heap size", []option{
		text("-Xgcpolicy:", "gencon", "The collector, as `-collector`"),
		size("-Xmx", "the workload's suggestion", "Largest heap").atLeast(units.MiB).also("-XX:MaxHeapSize="),
		size("-Xms", "the workload's suggestion", "Initial and least heap. Metronome starts at `-Xmx`").also("-XX:InitialHeapSize="),
		percent("-XX:MaxRAMPercentage=", "", "`-Xmx` as a percentage of the simulated machine's memory").as(decimalKind),
		percent("-XX:InitialRAMPercentage=", "", "`-Xms` as a percentage of the simulated machine's memory").as(decimalKind),
		size("-Xsoftmx", "", "A limit under `-Xmx` that a workload may change as it runs"),
		size("-Xmn", "", "Both `-Xmns` and `-Xmnx`"),
		size("-Xmns", "a quarter of `-Xms`", "Initial and least nursery (gencon) or eden (balanced)").also("-XX:NewSize="),
		size("-Xmnx", "a quarter of `-Xmx`; balanced three quarters", "Largest nursery or eden").also("-XX:MaxNewSize="),
		size("-Xmo", "", "Both `-Xmos` and `-Xmox`"),
		size("-Xmos", "the rest of `-Xms`", "Initial tenure space"),
		size("-Xmox", "`-Xmx` less the initial nursery", "Largest tenure space"),
		size("-Xgc:regionSize=", "by policy and heap size", "Size of a region; it becomes a power of two").atLeast(1),
	}},
	{"Growing and shrinking", []option{
		fraction("-Xminf", "0.3", "Expand when less of the heap than this is free"),
		fraction("-Xmaxf", "0.6", "Contract when more than this is free; 1 never contracts"),
		fraction("-Xmint", "0.05; balanced 0.02", "Contract when collection takes less of the time than this"),
		fraction("-Xmaxt", "0.13; balanced 0.05", "Expand when collection takes more of the time than this"),
		size("-Xmine", "1m", "Least expansion"),
		size("-Xmaxe", "0, no limit", "Largest expansion"),
		size("-Xmoi", "", "Round tenure expansion up to a multiple of this"),
		percent("-Xgc:minContractPercent=", "1", "Least contraction, as a percentage of the heap").also("-Xgc:globalMinimumContraction="),
		percent("-Xgc:maxContractPercent=", "5", "Largest contraction, as a percentage of the heap").also("-Xgc:globalMaximumContraction="),
	}},
	{"Threads and allocation", []option{
		count("-Xgcthreads", "the CPUs, at most 64", "Parallel collector threads").within(1, mostThreads).
			also("-XX:ParallelGCThreads=", "-Xgc:threads=", "-Xgc:threadCount="),
		count("-Xgcmaxthreads", "", "A ceiling on collector threads").within(1, mostThreads).also("-XX:ParallelGCMaxThreads="),
		size("-Xgc:tlhInitialSize=", "2k", "A thread's first thread-local heap (TLH)").within(768, units.GiB),
		size("-Xgc:tlhMinimumSize=", "768", "Smallest TLH").within(768, units.GiB),
		size("-Xgc:tlhMaximumSize=", "1m", "Largest TLH").within(768, units.GiB),
		size("-Xgc:tlhIncrementSize=", "4k", "Growth of a thread's TLH at each refresh").within(8, units.GiB),
		toggle("-Xenableexcessivegc", "on; off in metronome and nogc", "Fail an allocation when collection takes nearly all the time").
			undoneBy("-Xdisableexcessivegc"),
		percent("-Xgc:excessiveGCratio=", "95", "Percentage of the time in collection that counts as excessive").within(10, 100),
		percent("-Xgc:excessiveGCnewRatioWeight=", "95", "Weight of history in the running average of that percentage").within(1, 90),
	}},
	{"Global collection", globalOptions},
	{"Concurrent collection", concurrentOptions},
	{"Scavenger", scavengerOptions},
	{"Balanced", balancedOptions},
	{"Metronome", metronomeOptions},
	{"The Java layer", []option{
		toggle("-Xenableexplicitgc", "on", "Let `System.gc()` collect").also("-XX:-DisableExplicitGC").
			undoneBy("-Xdisableexplicitgc", "-XX:+DisableExplicitGC"),
		toggle("-Xclassgc", "on", "Unload classes once enough class loaders have been made"),
		toggle("-Xnoclassgc", "", "Never unload classes").also("-Xgc:noClassGC"),
		toggle("-Xalwaysclassgc", "", "Unload classes in every global collection; the last of these three wins"),
		count("-Xgc:classUnloadingThreshold=", "6; metronome 1", "New class loaders that make a global collection unload"),
		count("-Xgc:classUnloadingKickoffThreshold=", "80000; metronome 0", "New class loaders that start a global collection"),
		count("-Xsoftrefthreshold", "32", "Collections that an unused soft reference survives in an empty heap").within(0, 63).also("-XSoftRefThreshold"),
		toggle("-XX:+IdleTuningGcOnIdle", "off", "Collect when the application goes idle").undoneBy("-XX:-IdleTuningGcOnIdle"),
		toggle("-XX:+EnableCRIUSupport", "off", "Allow checkpoint and restore; not with balanced or metronome").undoneBy("-XX:-EnableCRIUSupport"),
		text("-Xcheck:gc", "", "Walk and check the heap at the start and end of each cycle. Sub-options are ignored").as(suffixKind),
	}},
	{"Logs", []option{
		toggle("-verbose:gc", "", "Write the XML log, to standard error unless a file is named").also("-verbosegc"),
		text("-Xverbosegclog", "", "`:FILE` writes the XML log there; `:FILE,X,Y` rotates over X files of Y collections").as(suffixKind).also("-Xloggc"),
		text("-Xgc:verboseFormat=", "default", "`deprecated` is the old XML format").as(wordKind, "default", "deprecated"),
		toggle("-Xgc:verboseExtensions", "", "The old format gives the phases of class unloading").also("-XXgc:verboseExtensions"),
		count("-Xgc:verbosegcCycleTime=", "1000", "Milliseconds that one metronome heartbeat covers").atLeast(1),
	}},
	{"Upstream's fault switches", []option{
		toggle("-Xgc:fvtest=forceScavengerBackout", "", "Back out of every third scavenge"),
		toggle("-Xgc:fvtest=forceNurseryResize", "", "Expand the nursery five times, then contract it five times, and so on"),
		toggle("-Xgc:fvtest=forceTenureResize", "", "The same for tenure"),
		count("-Xgc:fvtest=forceExcessiveAllocFailureAfter=", "", "Raise fatal excessive GC after this many collections"),
		percent("-XXgc:fvtest_forceCopyForwardHybridMarkCompactRatio=", "", "Balanced: percentage of the collection set to mark in place").within(1, 100),
	}},
}
