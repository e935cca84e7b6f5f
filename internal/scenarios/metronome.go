package scenarios

// longMark has live data in lists, which GC threads cannot share, so that marking it takes several
// quanta. It allocates slowly enough for a paced cycle to keep up.
const longMark = "mixed:live=2m,total=32m,threads=1,size=24,slots=1,cluster=64,rate=60m"

var metronomeScenarios = []Scenario{
	{
		Name:      "metronome-quanta",
		Summary:   "With room to spare, each cycle runs as quanta of at most 3 ms inside its own trigger period",
		Collector: "metronome", Workload: longMark, Options: []string{"-Xmx28m", "-Xgcthreads1"},
		Hooks: []string{"METRONOME_TRIGGER_START", "METRONOME_INCREMENT_START", "METRONOME_INCREMENT_END", "METRONOME_TRIGGER_END"},
	},
	{
		Name:      "metronome-heartbeats",
		Summary:   "The log sums 1 ms quanta into a heartbeat for each phase, and for each 4 ms of a long one",
		Collector: "metronome", Workload: longMark,
		Options: []string{"-Xmx28m", "-Xgcthreads1", "-Xgc:targetPauseTime=1", "-Xgc:verbosegcCycleTime=4"},
		Hooks:   []string{"METRONOME_INCREMENT_END", "GC_POST_CYCLE_END"},
	},
	{
		Name:      "metronome-high-utilization",
		Summary:   "With 85% of the time promised to the application, quanta wait for older ones to leave the window",
		Collector: "metronome", Workload: longMark,
		Options: []string{"-Xmx28m", "-Xgcthreads1", "-Xgc:targetPauseTime=1", "-Xgc:targetUtilization=85"},
		Hooks:   []string{"METRONOME_INCREMENT_END"},
	},
	{
		Name:      "metronome-double-beat",
		Summary:   "With only 30% of the time promised to the application, quanta are granted more beats, which end at once as in OpenJ9",
		Collector: "metronome", Workload: longMark,
		Options: []string{"-Xmx28m", "-Xgcthreads1", "-Xgc:targetPauseTime=1", "-Xgc:targetUtilization=30"},
		Hooks:   []string{"METRONOME_INCREMENT_END"},
	},
	{
		Name:      "metronome-continuous",
		Summary:   "The live data is above the trigger, so cycle follows cycle in a trigger period that never ends",
		Collector: "metronome", Workload: "mixed:live=3m,total=10m,threads=1,rate=100m",
		Options: []string{"-Xmx16m", "-XXgc:trigger=2m"},
		Hooks:   []string{"METRONOME_TRIGGER_START", "GC_CYCLE_END"},
	},
	{
		Name:      "metronome-synchronous-gc",
		Summary:   "The application allocates faster than quanta can collect, so memory runs out and one long pause finishes the cycle",
		Collector: "metronome", Workload: "mixed:live=8m,total=24m,threads=1,size=24,slots=1,cluster=64",
		Options: []string{"-Xmx20m", "-Xgcthreads1"},
		Hooks:   []string{"METRONOME_SYNCHRONOUS_GC_START", "METRONOME_SYNCHRONOUS_GC_END"},
	},
	{
		Name:      "metronome-late-trigger",
		Summary:   "The trigger is so high that memory runs out after marking and class unloading, and only the sweep is synchronous",
		Collector: "metronome", Workload: "mixed:live=1m,total=16m,threads=1,loaders=0.0005,anonymous=0.0005",
		Options: []string{"-Xmx8m", "-XXgc:trigger=6m"},
		Hooks:   []string{"CLASS_UNLOADING_END", "METRONOME_SYNCHRONOUS_GC_START"},
	},
	{
		Name:      "metronome-system-gc",
		Summary:   "System.gc runs two whole cycles, each as one synchronous quantum that clears references and unloads classes",
		Collector: "metronome",
		Workload: "mixed:live=1m,total=8m,threads=2,system-gc=2m,soft=0.01,weak=0.01,phantom=0.01,finalizable=0.01," +
			"loaders=0.001,anonymous=0.001",
		Options: []string{"-Xmx32m", "-Xsoftrefthreshold2"},
		Hooks:   []string{"METRONOME_SYNCHRONOUS_GC_START", "CLASS_UNLOADING_END", "OBJECT_ENQUEUED_FOR_FINALIZATION"},
	},
	{
		Name:      "metronome-shutdown",
		Summary:   "The program ends in the middle of a cycle, which the next quantum finishes synchronously",
		Collector: "metronome", Workload: "mixed:live=6m,total=2m,threads=1,size=24,slots=1,cluster=64",
		Options: []string{"-Xmx32m", "-Xgcthreads1", "-XXgc:trigger=6m", "-Xgc:targetPauseTime=1"},
		Hooks:   []string{"METRONOME_SYNCHRONOUS_GC_START", "METRONOME_SYNCHRONOUS_GC_END"},
	},
	{
		Name:      "metronome-out-of-memory",
		Summary:   "A leak fills the heap, three synchronous cycles free too little, and the allocation fails",
		Collector: "metronome", Workload: "leak:live=8m,total=12m,rate=100m", Options: []string{"-Xmx4m"},
		Hooks: []string{"METRONOME_SYNCHRONOUS_GC_START", "OUT_OF_MEMORY"}, OutOfMemory: true,
	},
	{
		Name:      "metronome-no-synchronous-gc",
		Summary:   "With synchronous collection off, an allocation gets three ordinary quanta and then fails in mid-cycle",
		Collector: "metronome", Workload: "mixed:live=8m,total=24m,threads=1,size=24,slots=1,cluster=64",
		Options: []string{"-Xmx12m", "-Xgcthreads1", "-Xgc:targetPauseTime=1", "-Xgc:noSynchronousGCOnOOM"},
		Hooks:   []string{"METRONOME_INCREMENT_END", "OUT_OF_MEMORY"}, OutOfMemory: true,
	},
	{
		Name:      "metronome-size-class-fragmentation",
		Summary:   "Every region holds a few survivors of some size class, so an allocation fails with most of the heap free",
		Collector: "metronome", Workload: "fragmenter:live=512k,total=8m,max-size=16k,large=0", Options: []string{"-Xmx2m"},
		Hooks: []string{"OUT_OF_MEMORY"}, OutOfMemory: true,
	},
	{
		Name:      "metronome-arraylets",
		Summary:   "Arrays of 1 MiB are split into 64 KiB leaves, which fit wherever a region is free",
		Collector: "metronome",
		Workload:  "mixed:live=2m,total=200m,threads=1,rate=1g,large=0.005,large-size=1m,large-lifetime=2m",
		Options:   []string{"-Xmx48m"},
		Hooks:     []string{"NON_TLH_ALLOCATION", "SWEEP_END"},
	},
	{
		Name:      "metronome-class-unloading",
		Summary:   "Unloading classes takes several quanta, which take the unload lock back from the compiler, and freeing them overruns a beat",
		Collector: "metronome",
		Workload: "mixed:live=1m,total=24m,threads=1,rate=100m,loaders=0.01,anonymous=0.005,compile=128k," +
			"soft=0.01,weak=0.01,phantom=0.01,finalizable=0.01",
		Options: []string{"-Xmx16m", "-Xgc:targetPauseTime=1", "-Xsoftrefthreshold1"},
		Hooks:   []string{"CLASS_UNLOADING_START", "INTERRUPT_COMPILATION", "CLASS_UNLOADING_END"},
	},
	{
		Name:      "metronome-work-packet-overflow",
		Summary:   "Forty threads' barriers want more work packets than there are, so marking overflows and each of its quanta flushes the caches",
		Collector: "metronome", Workload: "mixed:live=4m,total=4m,threads=40,size=16,slots=1,cluster=8,mutation=1,rate=300m",
		Options: []string{"-Xmx7m", "-XXgc:trigger=5m", "-Xgcthreads1", "-Xgcworkpackets20", "-Xgc:targetPauseTime=1"},
		Hooks:   []string{"FLUSH_CACHES_FOR_GC", "METRONOME_SYNCHRONOUS_GC_END"},
		Log:     `<work-packet-overflow packetCount="[1-9]\d*" directObjectCount="[1-9]`,
	},
	{
		Name:      "metronome-tracker-overflow",
		Summary:   "System.gc is called so often that one window holds 100 time slices, and the utilisation tracker collapses them",
		Collector: "metronome", Workload: "mixed:live=128k,total=3m,threads=1,system-gc=64k", Options: []string{"-Xmx8m"},
		Hooks: []string{"UTILIZATION_TRACKER_OVERFLOW"},
	},
	{
		Name:      "metronome-clock-step",
		Summary:   "The clock steps back 5 ms in mid-cycle, so the collector counts its share of the window as spent and waits",
		Collector: "metronome", Workload: longMark, Options: []string{"-Xmx28m", "-Xgcthreads1"},
		Flags: []string{"-clock-fault=5ms@METRONOME_INCREMENT_START:2"},
		Hooks: []string{"NON_MONOTONIC_TIME"},
	},
}
