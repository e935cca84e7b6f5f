package scenarios

import "slices"

// standardScenarios show the global collector, which optthruput, optavgpause, nogc and gencon share.
var standardScenarios = slices.Concat(markSweepScenarios, compactionScenarios, sizingScenarios, concurrentScenarios)

var markSweepScenarios = []Scenario{
	{
		Name: "mark-sweep", Summary: "The heap fills, the world stops, and a mark and a sweep free what is dead",
		Collector: "optthruput", Workload: "mixed:threads=1,live=256k,total=2m,old=0",
		Options: []string{"-Xmx1m"},
		Hooks: []string{
			"HEAP_NEW", "INITIALIZED", "HEAP_DELETE", "EXCLUSIVE_ACCESS", "EXCLUSIVE_ACCESS_ACQUIRE",
			"EXCLUSIVE_ACCESS_RELEASE", "ALLOCATION_FAILURE_START", "ALLOCATION_FAILURE_CYCLE_START",
			"ALLOCATION_FAILURE_CYCLE_END", "FAILED_ALLOCATION_COMPLETED", "ALLOCATION_FAILURE_END", "FLUSH_CACHES_FOR_GC",
			"CACHE_CLEARED", "CACHE_REFRESHED", "GC_CYCLE_START", "GC_CYCLE_END", "GC_POST_CYCLE_END", "GLOBAL_GC_START",
			"GLOBAL_GC_END", "GC_INCREMENT_START", "GC_INCREMENT_END", "GLOBAL_GC_INCREMENT_START",
			"GLOBAL_GC_INCREMENT_END", "MARK_START", "MARK_END", "OBJECT_DELETE", "SWEEP_START", "SWEEP_END",
			"GLOBAL_GC_COLLECT_COMPLETE", "EXCESSIVEGC_CHECK_GC_ACTIVITY",
		},
	},
	{
		Name: "system-gc", Summary: "Each call of System.gc() runs two collections, and the second compacts",
		Collector: "optthruput", Workload: "mixed:threads=1,live=256k,total=2m,system-gc=512k",
		Options: []string{"-Xmx2m"},
		Hooks:   []string{"SYSTEM_GC_START", "SYSTEM_GC_END", "COMPACT_START", "COMPACT_END"},
	},
	{
		Name: "work-stack-overflow", Summary: "Marking runs out of work packets, and walks the heap to find the objects that it dropped",
		Collector: "optthruput", Workload: "mixed:threads=1,live=2m,total=2m,cluster=1",
		Options: []string{"-Xmx4m", "-Xgcworkpackets20", "-Xgcthreads1"},
		Hooks:   []string{"MARK_END", "GLOBAL_GC_END"},
		Log:     `"work packet overflow" count="\d\d`,
	},
	{
		Name: "out-of-memory", Summary: "A leak fills the heap, and even aggressive collections cannot make room",
		Collector: "optthruput", Workload: "leak:live=2m,total=4m",
		Options: []string{"-Xmx1m"}, OutOfMemory: true,
		Hooks: []string{"OUT_OF_MEMORY", "COMPACT_START", "COMPACT_END"},
	},
	{
		Name: "excessive-gc", Summary: "Collections take too much time and free too little, so an allocation is refused before the heap is quite full",
		Collector: "optthruput", Workload: "leak:live=2m,total=8m",
		Options: []string{"-Xmx1m", "-Xgc:excessiveGCratio=10", "-Xgc:excessiveGCnewRatioWeight=50"}, OutOfMemory: true,
		Hooks: []string{"EXCESSIVEGC_CHECK_FREE_SPACE", "EXCESSIVEGC_RAISED", "OUT_OF_MEMORY"},
	},
	{
		Name: "nogc-growth", Summary: "With no collector, each allocation failure only grows the heap",
		Collector: "nogc", Workload: "mixed:threads=1,live=256k,total=3m",
		Options: []string{"-Xms1m", "-Xmx8m"},
		Hooks:   []string{"GC_CYCLE_START", "HEAP_RESIZE"},
	},
	{
		Name: "nogc-out-of-memory", Summary: "With no collector the heap runs out, and the last allocation cycle has no closing event",
		Collector: "nogc", Workload: "mixed:threads=1,live=256k,total=3m",
		Options: []string{"-Xms1m", "-Xmx2m"}, OutOfMemory: true,
		Hooks: []string{"OUT_OF_MEMORY"},
	},
}

var compactionScenarios = []Scenario{
	{
		Name: "compact-always", Summary: "-Xcompactgc slides the survivors together in every collection",
		Collector: "optthruput", Workload: "mixed:threads=1,live=256k,total=2m",
		Options: []string{"-Xmx1m", "-Xcompactgc"},
		Hooks:   []string{"COMPACT_START", "COMPACT_END", "MOVE_OBJECTS"},
	},
	{
		Name: "compact-to-allocate", Summary: "There is enough free memory for a large object, but only a compaction puts it in one piece",
		Collector: "optthruput", Workload: "fragmenter:live=1m,total=16m,large=0.01,large-size=400k",
		Options: []string{"-Xmx3m"},
		Hooks:   []string{"COMPACT_START", "COMPACT_END", "NON_TLH_ALLOCATION"},
	},
	{
		Name: "compact-micro-fragmentation", Summary: "Scattered survivors leave gaps too small to use, until a compaction wins them back",
		Collector: "optthruput", Workload: "mixed:threads=1,live=512k,total=4m,old=0.1",
		Options: []string{"-Xmx1536k"},
		Hooks:   []string{"COMPACT_START", "COMPACT_END"},
	},
	{
		Name: "compact-small-tlhs", Summary: "Free memory is in such small pieces that TLHs shrink, which calls for a compaction",
		Collector: "optavgpause", Workload: "mixed:threads=1,live=1m,total=7m,old=0.1",
		Options: []string{"-Xmx3m", "-Xnoloa"},
		Hooks:   []string{"COMPACT_START", "COMPACT_END"},
	},
	{
		Name: "compact-when-idle", Summary: "An idle VM compacts so that it has whole free pages to give back",
		Collector: "gencon", Workload: "mixed:threads=1,live=1m,total=4m,old=0.2,idle=3m",
		Options: []string{"-Xmx4m", "-Xmn1m", "-XX:+IdleTuningGcOnIdle"},
		Hooks:   []string{"COMPACT_START", "COMPACT_END", "HEAP_RESIZE"},
	},
	{
		Name: "compact-prevented", Summary: "A compaction is wanted, but a JNI critical region forbids moving anything",
		Collector: "optthruput", Workload: "mixed:threads=2,live=256k,total=2m,critical=64k,critical-time=1ms",
		Options: []string{"-Xmx1m", "-Xcompactgc"},
		Hooks:   []string{"COMPACT_START", "COMPACT_END"},
	},
}

var sizingScenarios = []Scenario{
	{
		Name: "heap-expansion", Summary: "The heap grows, first for lack of free memory and then because collecting takes too much of the time",
		Collector: "optthruput", Workload: "mixed:threads=1,live=1m,total=16m,size=256,old=0,rate=1g",
		Options: []string{"-Xms2m", "-Xmx16m", "-Xgcthreads1", "-Xnoloa"},
		Hooks:   []string{"HEAP_RESIZE"},
	},
	{
		Name: "heap-contraction", Summary: "The heap grows for one huge array, and later compacts to give the memory back",
		Collector: "optthruput", Workload: "mixed:threads=1,live=256k,total=80m,size=1k,rate=100m,large=0.0002,large-size=3m",
		Options: []string{"-Xms1m", "-Xmx8m", "-Xnoloa"},
		Hooks:   []string{"HEAP_RESIZE", "COMPACT_START", "COMPACT_END"},
		Log:     `"satisfy allocation request"(?s:.*)"compact to aid heap contraction"(?s:.*)type="contract"`,
	},
	{
		Name: "softmx", Summary: "The program lowers the soft limit, and the heap compacts and contracts to meet it",
		Collector: "optthruput", Workload: "mixed:threads=1,live=1m,total=10m,size=256,softmx=2m,softmx-at=4m",
		Options: []string{"-Xms1m", "-Xmx8m", "-Xmine4m", "-Xnoloa"},
		Hooks:   []string{"HEAP_RESIZE", "COMPACT_START", "COMPACT_END"},
	},
	{
		Name: "softmx-out-of-memory", Summary: "A leak runs into the soft limit, although the maximum heap has room",
		Collector: "optthruput", Workload: "leak:live=2m,total=3m",
		Options: []string{"-Xms1m", "-Xmx4m", "-Xsoftmx1m"}, OutOfMemory: true,
		Hooks: []string{"OOM_DUE_TO_SOFTMX", "OUT_OF_MEMORY"},
	},
	{
		Name: "forced-tenure-resize", Summary: "The VM's test option grows the heap five times and shrinks it five times",
		Collector: "optthruput", Workload: "mixed:threads=1,live=256k,total=12m,size=512",
		Options: []string{"-Xms1m", "-Xmx2m", "-Xgc:fvtest=forceTenureResize", "-Xcompactgc", "-Xnoloa"},
		Hooks:   []string{"HEAP_RESIZE"},
	},
	{
		Name: "loa-growth", Summary: "Large arrays fail to find room, so the large object area grows",
		Collector: "optthruput", Workload: "mixed:threads=1,live=1m,total=32m,size=512,large=0.01,large-size=200k,large-lifetime=1m",
		Options: []string{"-Xmx8m"},
		Hooks:   []string{"HEAP_RESIZE", "NON_TLH_ALLOCATION"},
	},
	{
		Name: "loa-shrinking", Summary: "A large object area that nothing uses is given to the small objects",
		Collector: "optthruput", Workload: "mixed:threads=1,live=2m,total=14m,size=2k,old=0",
		Options: []string{"-Xmx3m", "-Xloainitial0.1"},
		Hooks:   []string{"HEAP_RESIZE"},
	},
}

var concurrentScenarios = []Scenario{
	{
		Name: "concurrent-mark", Summary: "Allocating threads pay for a whole mark as they go, and a short final pause ends it",
		Collector: "optavgpause", Workload: "mixed:threads=1,live=512k,total=6m,size=128",
		Options: []string{"-Xmx3m", "-Xnoloa", "-Xconcurrentbackground0", "-Xconcurrentslack512k"},
		Hooks: []string{
			"CONCURRENT_KICKOFF", "CONCURRENT_PHASE_START", "CARD_CLEANING_PASS_2_START", "CONCURRENT_PHASE_END",
			"CONCURRENT_COLLECTION_START", "CONCURRENT_COLLECTION_CARD_CLEANING_START",
			"CONCURRENT_COLLECTION_CARD_CLEANING_END", "CONCURRENT_COLLECTION_END",
		},
	},
	{
		Name: "concurrent-background", Summary: "A background thread does most of a concurrent mark, so the application pays less",
		Collector: "optavgpause", Workload: "mixed:threads=1,live=512k,total=6m,size=128,rate=100m,old=0,mutation=0",
		Options: []string{"-Xmx3m", "-Xnoloa", "-Xconcurrentslack512k"},
		Hooks:   []string{"CONCURRENT_BACKGROUND_THREAD_ACTIVATED", "CONCURRENT_BACKGROUND_THREAD_FINISHED"},
	},
	{
		Name: "concurrent-halted", Summary: "The heap fills before a concurrent mark is done, and the pause finishes its work",
		Collector: "optavgpause", Workload: "mixed:threads=1,live=1m,total=6m",
		Options: []string{"-Xmx3m", "-Xnoloa", "-Xconcurrentbackground0"},
		Hooks:   []string{"CONCURRENT_HALTED", "CONCURRENT_COMPLETE_TRACING_START", "CONCURRENT_COMPLETE_TRACING_END"},
	},
	{
		Name: "concurrent-aborted", Summary: "System.gc() comes before a concurrent mark is past the roots, so its work is thrown away",
		Collector: "optavgpause", Workload: "mixed:threads=1,live=512k,total=6m,size=256,system-gc=1m",
		Options: []string{"-Xmx3m", "-Xnoloa", "-Xconcurrentslack1500k"},
		Hooks:   []string{"CONCURRENT_ABORTED"},
	},
	{
		Name: "concurrent-aborted-by-walk", Summary: "A heap walk needs the mark bits, and costs a concurrent mark its work",
		Collector: "optavgpause", Workload: "mixed:threads=1,live=256k,total=6m,size=256,heap-walk=1m",
		Options: []string{"-Xmx3m", "-Xnoloa", "-Xconcurrentslack1m"},
		Hooks:   []string{"CONCURRENT_ABORTED"},
	},
	{
		Name: "concurrent-overflow", Summary: "A concurrent mark runs out of work packets, and dirties the cards of the objects that it dropped",
		Collector: "optavgpause", Workload: "mixed:threads=1,live=5m,total=6m",
		Options: []string{"-Xmx8m", "-Xnoloa", "-Xgcworkpackets20", "-Xgcthreads1", "-Xconcurrentbackground0", "-Xconcurrentslack1m"},
		Hooks:   []string{"CONCURRENT_COLLECTION_START"},
		Log:     `<concurrent-trace-info .* workStackOverflowCount="\d\d`,
	},
	{
		Name: "concurrent-overflow-halted", Summary: "The heap fills during a concurrent mark whose work packets have overflowed",
		Collector: "optavgpause", Workload: "mixed:threads=1,live=5m,total=6m,old=0,mutation=0",
		Options: []string{"-Xmx8m", "-Xnoloa", "-Xgcworkpackets20", "-Xgcthreads1", "-Xconcurrentbackground0"},
		Hooks:   []string{"CONCURRENT_HALTED", "CONCURRENT_COMPLETE_TRACING_END"},
	},
	{
		Name: "concurrent-sweep", Summary: "The pause sweeps only what one allocation needs, and the next kickoff or pause does the rest",
		Collector: "optavgpause", Workload: "mixed:threads=1,live=1m,total=16m,size=256,old=0.01",
		Options: []string{"-Xmx8m", "-Xconcurrentslack6m", "-Xconcurrentbackground0"},
		Hooks:   []string{"CONCURRENTLY_COMPLETED_SWEEP_PHASE", "COMPLETED_CONCURRENT_SWEEP"},
	},
	{
		Name: "concurrent-mark-with-nursery", Summary: "Tenure is marked concurrently between scavenges, and the final pause scans the remembered set",
		Collector: "gencon", Workload: "mixed:threads=1,live=1m,total=8m,size=128,old=0.3",
		Options: []string{"-Xmx4m", "-Xmn1m"},
		Hooks:   []string{"CONCURRENT_KICKOFF", "CONCURRENT_REMEMBERED_SET_SCAN_START", "CONCURRENT_REMEMBERED_SET_SCAN_END"},
	},
	{
		Name: "concurrent-overflow-with-nursery", Summary: "Work packets run out while tenure is marked between scavenges",
		Collector: "gencon", Workload: "mixed:threads=1,live=5m,total=12m,old=0.4,cluster=1",
		Options: []string{"-Xmx9m", "-Xmn1m", "-Xgcworkpackets20", "-Xgcthreads1", "-Xconcurrentbackground0", "-Xconcurrentslack1m"},
		Hooks:   []string{"CONCURRENT_REMEMBERED_SET_SCAN_END"},
	},
}
