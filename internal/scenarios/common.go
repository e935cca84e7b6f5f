package scenarios

import (
	"slices"
	"strings"
)

// commonScenarios show what does not belong to one policy: threads, the Java layer and the logs.
var commonScenarios = slices.Concat(javaScenarios, troubleScenarios, threadScenarios, logScenarios, serverScenarios)

var javaScenarios = []Scenario{
	{
		Name: "class-unloading", Summary: "Global collections unload dead class loaders and anonymous classes, and the old log times each step",
		Collector: "gencon", Workload: "mixed:threads=1,live=1m,total=6m,loaders=0.002,anonymous=0.002,system-gc=2m",
		Options: []string{"-Xmx8m", "-Xgc:verboseExtensions"}, Hooks: []string{"CLASS_UNLOADING_START", "CLASS_UNLOADING_END"},
	},
	{
		Name: "compilation-interrupted", Summary: "A collection that must unload classes interrupts the compiler, which holds the unload lock",
		Collector: "gencon", Workload: "mixed:threads=1,live=1m,total=4m,loaders=0.002,compile=256k,compile-time=5ms,system-gc=2m",
		Options: []string{"-Xmx8m"}, Hooks: []string{"INTERRUPT_COMPILATION"},
	},
	{
		Name: "finalizers", Summary: "Dead objects queue for a slow finalizer thread, and some come back to life",
		Collector: "gencon", Workload: "mixed:threads=1,live=1m,total=6m,finalizable=0.005,finalize=50us,resurrect=0.2,system-gc=4m",
		Options: []string{"-Xmx8m"}, Hooks: []string{"OBJECT_ENQUEUED_FOR_FINALIZATION"},
	},
	{
		Name: "references", Summary: "Collections clear weak and phantom references at once, and soft ones as they age",
		Collector: "gencon", Workload: "mixed:threads=1,live=1m,total=8m,soft=0.02,weak=0.02,phantom=0.02,system-gc=2m",
		Options: []string{"-Xmx8m", "-Xsoftrefthreshold2"}, Hooks: []string{"SCAVENGE_END", "MARK_END"},
	},
	{
		Name: "allocation-sampling", Summary: "Each thread reports the allocation that takes it past every 128 KiB",
		Collector: "gencon", Workload: "mixed:threads=2,live=1m,total=4m,sample=128k,loaders=0.01",
		Options: []string{"-Xmx8m"}, Hooks: []string{"OBJECT_ALLOCATION_SAMPLING"},
	},
	{
		Name: "heap-check", Summary: "The heap is walked and checked on request, and inside the start and end of every cycle",
		Collector: "gencon", Workload: "mixed:threads=1,live=512k,total=3m,heap-walk=2m,gc-check=1m",
		Options: []string{"-Xmx8m", "-Xcheck:gc"}, Hooks: []string{"WALK_HEAP_START", "WALK_HEAP_END", "INVOKE_GC_CHECK"},
	},
	{
		Name: "checkpoint-restore", Summary: "A checkpoint collects and compacts, and the restore writes a second initialized stanza",
		Collector: "gencon", Workload: "mixed:threads=1,live=1m,total=4m,checkpoint=3m",
		Options: []string{"-Xmx16m", "-Xms8m", "-Xsoftmx12m"}, Hooks: []string{"REINITIALIZED"},
	},
	{
		Name: "idle-gc", Summary: "An idle VM collects and gives its free pages back",
		Collector: "gencon", Workload: "mixed:threads=1,live=1m,total=4m,idle=3m",
		Options: []string{"-Xmx8m", "-XX:+IdleTuningGcOnIdle"}, Hooks: []string{"SYSTEM_GC_START", "HEAP_RESIZE"},
	},
	{
		Name: "idle-container", Summary: "In a container, a server with hardly any requests is found to be idle after three minutes",
		Collector: "gencon", Workload: "lru:live=256k,arrivals=1,requests=100", Flags: []string{"-container", "-memory=64m"},
		Hooks: []string{"SYSTEM_GC_START", "HEAP_RESIZE"}, Log: `reason="vm idle"`,
	},
}

var threadScenarios = []Scenario{
	{
		Name: "beaten-to-collect", Summary: "A thread loses the race to collect twice, still finds no room, and collects late",
		Collector: "gencon", Workload: "mixed:threads=128,live=256k,total=2m",
		Options: []string{"-Xmx4m", "-Xmn512k"}, Flags: []string{"-cpus=32"}, Hooks: []string{"ALLOCATION_FAILURE_START"},
	},
	{
		Name: "racing-threads", Summary: "Threads race to collect, and one that lost twice stops the world only to find room",
		Collector: "gencon", Workload: "mixed:threads=32,live=512k,total=8m",
		Options: []string{"-Xmx4m"}, Flags: []string{"-cpus=32"}, Hooks: []string{"ACQUIRED_EXCLUSIVE_TO_SATISFY_ALLOCATION"},
	},
	{
		Name: "slow-safepoint", Summary: "Pauses wait for a thread that loops with no safepoint",
		Collector: "gencon", Workload: "mixed:threads=4,live=1m,total=6m,spin=1m,spin-time=60ms",
		Options: []string{"-Xmx8m"}, Hooks: []string{"EXCLUSIVE_ACCESS", "EXCLUSIVE_ACCESS_ACQUIRE", "EXCLUSIVE_ACCESS_RELEASE"},
	},
	{
		Name: "odd-thread-names", Summary: "Thread names hold markup, quotes, a control character and over 200 bytes of UTF-8",
		Collector: "gencon", Workload: "mixed:threads=3,live=1m,total=4m,name=<a&b> \"q\" 'r'\t\x01" + strings.Repeat("é漢😀", 23),
		Options: []string{"-Xmx8m"}, Hooks: []string{"EXCLUSIVE_ACCESS_ACQUIRE"},
	},
}

var logScenarios = []Scenario{
	{
		Name: "no-collection", Summary: "The run ends before the heap fills, so its logs hold only the start-up stanza",
		Collector: "gencon", Workload: "mixed:threads=1,live=256k,total=1m",
		Options: []string{"-Xmx64m"}, Hooks: []string{"HEAP_NEW", "INITIALIZED", "HEAP_DELETE"},
	},
	{
		Name: "stop-in-mid-cycle", Summary: "The run ends while a concurrent mark is under way, so its last cycle never ends",
		Collector: "gencon", Workload: "mixed:threads=1,live=2m,total=64m,old=0.05,rate=100m", Flags: []string{"-stop-after=45ms"},
		Options: []string{"-Xmx16m", "-Xconcurrentslack1g", "-Xconcurrentlevel1", "-Xconcurrentbackground0"}, Hooks: []string{"CONCURRENT_PHASE_START"},
	},
	{
		Name: "heap-6g", Summary: "Sizes in a 6 GiB heap do not fit in 32 bits",
		Collector: "gencon", Workload: "mixed:threads=1,live=2g,total=8g,size=1m,cluster=1,old=0.5,lifetime=64m,system-gc=6g",
		Options: []string{"-Xms6g", "-Xmx6g"}, Hooks: []string{"SCAVENGE_END", "SYSTEM_GC_END"},
	},
	{
		Name: "heap-256g", Summary: "A 256 GiB heap has twelve-digit sizes, and a pause of seconds",
		Collector: "gencon", Workload: "mixed:threads=1,live=64g,total=192g,size=64m,cluster=1,old=0.5,lifetime=2g,system-gc=200g",
		Options: []string{"-Xms256g", "-Xmx256g"}, Hooks: []string{"SCAVENGE_END", "SYSTEM_GC_END"},
	},
	{
		Name: "clock-steps-back", Summary: "The clock steps back inside a scavenge, a mark and a class unloading, and both logs warn of it",
		Collector: "gencon", Workload: "mixed:threads=1,live=1m,total=4m,loaders=0.002,system-gc=2m,rate=100m",
		Options: []string{"-Xmx8m"}, Hooks: []string{"SCAVENGE_END", "MARK_END", "CLASS_UNLOADING_END"},
		Flags: []string{
			"-clock-fault=4ms@SCAVENGE_END:2", "-clock-fault=4ms@MARK_END:1", "-clock-fault=4ms@CLASS_UNLOADING_END:2",
		},
	},
	{
		Name: "new-year", Summary: "The log's dates cross midnight and the new year, in a zone five and a half hours east of UTC",
		Collector: "gencon", Workload: "mixed:threads=1,live=512k,total=4m,size=256,rate=4m",
		Flags:   []string{"-start-date=2025-12-31T23:59:59.4+05:30"},
		Options: []string{"-Xmx8m"}, Hooks: []string{"INITIALIZED"},
	},
	{
		Name: "log-to-hook", Summary: "The XML log goes to a listener, each piece inside the event that it describes",
		Collector: "gencon", Workload: "mixed:threads=1,live=512k,total=2m",
		Options: []string{"-Xmx8m", "-Xverbosegclog:hook"}, Hooks: []string{"VERBOSE_GC_OUTPUT"},
	},
}
