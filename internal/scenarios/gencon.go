package scenarios

import "slices"

var genconScenarios = slices.Concat(nurseryScenarios, percolateScenarios, concurrentScavengeScenarios)

var nurseryScenarios = []Scenario{
	{
		Name: "scavenge", Summary: "Scavenges copy the few survivors out of the nursery, and tenure those that go on surviving",
		Collector: "gencon", Workload: "mixed:threads=1,size=256,max-size=768,live=256k,total=6m",
		Options: []string{"-Xms8m", "-Xmx8m", "-Xmn2m"},
		Hooks:   []string{"LOCAL_GC_START", "LOCAL_GC_END", "SCAVENGE_START", "SCAVENGE_END", "REBUILD_FREE_LIST", "OBJECT_RENAME", "OBJECT_DELETE"},
	},
	{
		Name: "nursery-tilt", Summary: "Little survives, so survivor space shrinks from half of the nursery to about a tenth",
		Collector: "gencon", Workload: "mixed:threads=1,size=1k,max-size=3k,live=64k,total=64m,lifetime=16k",
		Options: []string{"-Xms8m", "-Xmx8m", "-Xmn4m"},
		Hooks:   []string{"SCAVENGE_END"},
	},
	{
		Name: "survivor-overflow", Summary: "More survives than survivor space holds, so objects are tenured early and the tenure age falls",
		Collector: "gencon", Workload: "lifetimes:model=fixed,mean=768k,size=512,total=8m",
		Options: []string{"-Xms16m", "-Xmx16m", "-Xmn1m"},
		Hooks:   []string{"LOCAL_GC_END"},
	},
	{
		Name: "nursery-resize", Summary: "The nursery grows while scavenges are dear, and shrinks again once they are cheap",
		Collector: "gencon", Workload: "mixed:threads=1,size=8k,live=8m,total=512m,rate=200m,old=0,lifetime=16k",
		Options: []string{"-Xms32m", "-Xmx64m", "-Xmns4m", "-Xgcthreads1", "-Xgc:dnssExpectedTimeRatioMinimum=3"},
		Hooks:   []string{"HEAP_RESIZE"},
		Log:     `type="expand" space="nursery"(?s:.*)type="contract" space="nursery"`,
	},
	{
		Name: "nursery-softmx", Summary: "The program lowers the soft limit, and the nursery gives up its share",
		Collector: "gencon", Workload: "mixed:threads=1,size=1k,max-size=3k,live=1m,total=64m,softmx=8m,softmx-at=32m",
		Options: []string{"-Xms4m", "-Xmx32m"},
		Hooks:   []string{"HEAP_RESIZE"},
	},
	{
		Name: "forced-nursery-resize", Summary: "The VM's test option grows the nursery five times, and then shrinks it",
		Collector: "gencon", Workload: "mixed:threads=1,size=256,max-size=768,live=64k,total=12m,lifetime=16k",
		Options: []string{"-Xms4m", "-Xmx8m", "-Xgc:fvtest=forceNurseryResize"},
		Hooks:   []string{"HEAP_RESIZE"},
	},
	{
		Name: "tenure-grows-in-scavenge", Summary: "Tenure fills in the middle of a scavenge, and is expanded so that copying can go on",
		Collector: "gencon", Workload: "mixed:threads=1,size=1k,max-size=3k,live=3m,total=6m",
		Options: []string{"-Xms2m", "-Xmx16m", "-Xmn1m", "-Xgc:noConcurrentMark"},
		Hooks:   []string{"HEAP_RESIZE"},
	},
	{
		Name: "too-large-for-nursery", Summary: "An array that no scavenge can make room for is allocated straight in tenure",
		Collector: "gencon", Workload: "mixed:threads=1,size=256,max-size=768,live=256k,total=12m,large=0.003,large-size=1m",
		Options: []string{"-Xms8m", "-Xmx8m", "-Xmn1m"},
		Hooks:   []string{"NON_TLH_ALLOCATION"},
	},
	{
		Name: "scan-cache-overflow", Summary: "Objects too large to share a copy cache use up the scan caches",
		Collector: "gencon", Workload: "mixed:threads=1,size=1k,max-size=3k,live=1m,total=4m",
		Options: []string{"-Xms8m", "-Xmx8m", "-Xmn1m"},
		Hooks:   []string{"LOCAL_GC_END"},
	},
	{
		Name: "remembered-set-overflow", Summary: "A bounded remembered set overflows, and the next scavenge has to walk tenure",
		Collector: "gencon", Workload: "mixed:threads=1,size=256,max-size=768,live=1m,total=8m,old=0.2",
		Options: []string{"-Xms8m", "-Xmx8m", "-Xmn1m", "-Xmr64", "-Xmrx128", "-Xgc:noConcurrentMark"},
		Hooks:   []string{"REMEMBEREDSET_OVERFLOW"},
	},
	{
		Name: "remembered-set-overflow-abort", Summary: "A scavenge that finds the remembered set overflowed throws the concurrent mark away",
		Collector: "gencon", Workload: "mixed:threads=1,size=256,max-size=768,live=1m,total=12m,old=0.2",
		Options: []string{"-Xms4m", "-Xmx4m", "-Xmn1m", "-Xmr64", "-Xmrx128"},
		Hooks:   []string{"REMEMBEREDSET_OVERFLOW", "CONCURRENT_ABORTED"},
	},
	{
		Name: "scavenger-back-out", Summary: "A surviving array fits neither in survivor space nor in tenure, so the scavenge is undone and percolates",
		Collector: "gencon", Workload: "mixed:threads=1,size=2k,live=1m,old=0,total=48m,large=0.001,large-size=1200k,large-lifetime=4m",
		Options: []string{"-Xms6m", "-Xmx6m", "-Xmn4m", "-Xgc:noConcurrentMark"},
		Hooks:   []string{"SCAVENGER_BACK_OUT", "PERCOLATE_COLLECT"},
	},
	{
		Name: "forced-back-out", Summary: "The VM's test option undoes every third scavenge",
		Collector: "gencon", Workload: "mixed:threads=1,size=256,max-size=768,live=256k,total=6m",
		Options: []string{"-Xms8m", "-Xmx8m", "-Xmn1m", "-Xgc:fvtest=forceScavengerBackout"},
		Hooks:   []string{"SCAVENGER_BACK_OUT", "PERCOLATE_COLLECT"},
	},
	{
		Name: "gencon-out-of-memory", Summary: "A leak fills tenure and then the nursery, until every scavenge percolates and the heap runs out",
		Collector: "gencon", Workload: "lifetimes:model=forever,mean=1m,size=2k,total=8m",
		Options: []string{"-Xms4m", "-Xmx4m", "-Xmn1m"},
		Hooks:   []string{"PERCOLATE_COLLECT", "OUT_OF_MEMORY"}, OutOfMemory: true,
	},
}

// scavengeAfterMarkStarts matches a concurrent mark whose first pause is directly followed by a scavenge.
const scavengeAfterMarkStarts = `<concurrent-start (?:.*\n){1,9}<af-start .*\n<cycle-start id="\d+" type="scavenge"`

var percolateScenarios = []Scenario{
	{
		Name: "percolate-insufficient-tenure", Summary: "Tenure has less free than a scavenge usually needs, so a global collection runs in its place",
		Collector: "gencon", Workload: "lifetimes:model=fixed,mean=2800k,size=512,total=8m",
		Options: []string{"-Xms4m", "-Xmx4m", "-Xmn1m", "-Xgc:noConcurrentMark"},
		Hooks:   []string{"PERCOLATE_COLLECT"},
		Log:     `<percolate-collect .* reason="insufficient remaining tenure space"`,
	},
	{
		Name: "percolate-failed-tenure", Summary: "A scavenge could not tenure an object, so the next is a global collection",
		Collector: "gencon", Workload: "lifetimes:model=fixed,mean=2600k,size=2k,total=8m",
		Options: []string{"-Xms4m", "-Xmx4m", "-Xmn1m", "-Xgc:noConcurrentMark"},
		Hooks:   []string{"PERCOLATE_COLLECT"},
	},
	{
		Name: "percolate-expand-failed", Summary: "Tenure could not grow for a concurrent scavenge, so a global collection follows it",
		Collector: "gencon", Workload: "lifetimes:model=fixed,mean=3000k,size=512,total=10m",
		Options: []string{"-Xms4m", "-Xmx4m", "-Xmn1m", "-Xgc:noConcurrentMark", "-Xgc:concurrentScavenge"},
		Hooks:   []string{"PERCOLATE_COLLECT"},
	},
	{
		Name: "percolate-prevent-expansion", Summary: "Without concurrent mark, a global collection runs before a scavenge would have to grow tenure",
		Collector: "gencon", Workload: "mixed:threads=1,size=256,max-size=768,live=1m,total=16m,old=0.2",
		Options: []string{"-Xms4m", "-Xmx4m", "-Xmn1m", "-Xgc:noConcurrentMark"},
		Hooks:   []string{"PERCOLATE_COLLECT"},
	},
	{
		Name: "percolate-projected-free", Summary: "Scavenges have grown tenure so far past its live data that a global collection is due",
		Collector: "gencon", Workload: "mixed:threads=1,size=256,max-size=768,live=256k,total=16m,lifetime=256k,large=0.002,large-size=400k,large-lifetime=1m",
		Options: []string{"-Xms2m", "-Xmx16m", "-Xmn1m", "-Xgc:noConcurrentMark"},
		Hooks:   []string{"PERCOLATE_COLLECT"},
	},
	{
		Name: "percolate-max-scavenges", Summary: "An option allows only three scavenges between global collections",
		Collector: "gencon", Workload: "mixed:threads=1,size=256,max-size=768,live=256k,total=6m",
		Options: []string{"-Xms8m", "-Xmx8m", "-Xmn1m", "-Xgc:noConcurrentMark", "-Xgc:maxScavengeBeforeGlobal=3"},
		Hooks:   []string{"PERCOLATE_COLLECT"},
	},
	{
		Name: "percolate-unsafe-walk", Summary: "The remembered set overflows while tenure is unfit to walk, so a global collection precedes the scavenge",
		Collector: "gencon", Workload: "mixed:threads=1,size=256,max-size=768,live=1m,total=8m,old=0.2,system-gc=3m",
		Options: []string{"-Xms8m", "-Xmx8m", "-Xmn1m", "-Xmr64", "-Xmrx128", "-Xgc:noConcurrentMark"},
		Hooks:   []string{"PERCOLATE_COLLECT", "REMEMBEREDSET_OVERFLOW"},
	},
	{
		Name: "percolate-class-unloading", Summary: "New class loaders call for a global collection, since a scavenge cannot unload them",
		Collector: "gencon", Workload: "mixed:threads=1,size=256,max-size=768,live=256k,total=6m,loaders=0.02",
		Options: []string{"-Xms8m", "-Xmx8m", "-Xmn1m", "-Xgc:noConcurrentMark", "-Xgc:classUnloadingKickoffThreshold=20"},
		Hooks:   []string{"PERCOLATE_COLLECT", "CLASS_UNLOADING_END"},
	},
	{
		Name: "percolate-critical-region", Summary: "A thread in a JNI critical region forbids moving objects, so scavenges become global collections",
		Collector: "gencon", Workload: "mixed:threads=2,size=256,max-size=768,live=256k,total=8m,critical=3m,critical-time=100us",
		Options: []string{"-Xms8m", "-Xmx8m", "-Xmn1m"},
		Hooks:   []string{"PERCOLATE_COLLECT"},
	},
	{
		Name: "percolate-mark-exhausted", Summary: "The nursery fills just as concurrent mark finishes, and the scavenge becomes its final collection",
		Collector: "gencon", Workload: "mixed:threads=1,size=1k,max-size=3k,live=1m,total=24m,large=0.005,large-size=256k,large-lifetime=1m",
		Options: []string{"-Xms4m", "-Xmx4m", "-Xmn2m"},
		Hooks:   []string{"PERCOLATE_COLLECT", "CONCURRENT_HALTED"},
	},
	{
		Name: "kickoff-before-percolate", Summary: "Concurrent mark starts at once because the next scavenge is sure to percolate",
		Collector: "gencon", Workload: "mixed:threads=1,size=256,max-size=768,live=256k,total=6m",
		Options: []string{"-Xms8m", "-Xmx8m", "-Xmn1m", "-Xgc:maxScavengeBeforeGlobal=3"},
		Hooks:   []string{"CONCURRENT_KICKOFF"},
	},
	{
		Name: "kickoff-class-unloading", Summary: "New class loaders start a concurrent mark, and scavenges go on meanwhile",
		Collector: "gencon", Workload: "mixed:threads=1,size=256,max-size=768,live=4m,total=8m,loaders=0.02",
		Options: []string{"-Xms16m", "-Xmx16m", "-Xmn1m", "-Xgc:classUnloadingKickoffThreshold=20", "-Xconcurrentbackground0"},
		Hooks:   []string{"CONCURRENT_KICKOFF", "CLASS_UNLOADING_END"},
		Log:     `"unloading classes requested"(?s:.*)` + scavengeAfterMarkStarts + `(?s:.*)classloadersunloaded="[1-9]`,
	},
}

var concurrentScavengeScenarios = []Scenario{
	{
		Name: "concurrent-scavenge", Summary: "A background thread scavenges between two short pauses, while a read barrier guards the program",
		Collector: "gencon", Workload: "mixed:threads=1,size=256,max-size=768,live=1m,total=12m",
		Options: []string{"-Xms16m", "-Xmx16m", "-Xmn4m", "-Xgc:concurrentScavenge"},
		Hooks:   []string{"CONCURRENT_PHASE_START", "CONCURRENT_PHASE_END"},
	},
	{
		Name: "concurrent-scavenge-interrupted", Summary: "System.gc() stops the background thread, and the scavenge is finished before the global collection",
		Collector: "gencon", Workload: "mixed:threads=1,size=256,max-size=768,live=1m,total=8m,system-gc=1100k",
		Options: []string{"-Xms16m", "-Xmx16m", "-Xmn2m", "-Xgc:concurrentScavenge"},
		Hooks:   []string{"CONCURRENT_PHASE_END", "SYSTEM_GC_START"},
	},
	{
		Name: "kickoff-in-concurrent-scavenge", Summary: "Tenure fills during a concurrent scavenge, so a concurrent mark starts in the middle of it",
		Collector: "gencon", Workload: "mixed:threads=1,size=256,max-size=768,live=2m,total=12m,old=0.3",
		Options: []string{"-Xms6m", "-Xmx6m", "-Xmn2m", "-Xgc:concurrentScavenge"},
		Hooks:   []string{"CONCURRENT_KICKOFF", "CONCURRENT_PHASE_START", "CONCURRENT_PHASE_END"},
	},
	{
		Name: "concurrent-scavenge-back-out", Summary: "A concurrent scavenge runs out of room and cannot be undone, so a global collection compacts the nursery",
		Collector: "gencon", Workload: "mixed:threads=1,size=2k,live=2m,old=0.3,total=12m,lifetime=256k",
		Options: []string{"-Xms4m", "-Xmx4m", "-Xmn2m", "-Xgc:noConcurrentMark", "-Xgc:concurrentScavenge"},
		Hooks:   []string{"SCAVENGER_BACK_OUT", "PERCOLATE_COLLECT", "COMPACT_END"},
	},
}
