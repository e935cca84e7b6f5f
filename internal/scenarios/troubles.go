package scenarios

// troubleScenarios show how programs get into trouble with classes, references, finalizers, strings and JNI.
var troubleScenarios = []Scenario{
	{
		Name: "class-loader-leak", Summary: "One instance from each class loader stays alive, so every unloading finds nothing and the heap fills",
		Collector: "optthruput", Workload: "class-churn:live=128k,total=8m,loaders=0.2,leak=true,system-gc=512k",
		Options: []string{"-Xmx1m"}, Hooks: []string{"CLASS_UNLOADING_END", "OUT_OF_MEMORY"}, OutOfMemory: true,
	},
	{
		Name: "soft-references-under-pressure", Summary: "A cache of soft references fills the heap, and collections clear it so that the program goes on",
		Collector: "optthruput", Workload: "soft-cache:entries=1000,requests=2000",
		Options: []string{"-Xmx4m"}, Hooks: []string{"ALLOCATION_FAILURE_START", "MARK_END"},
	},
	{
		Name: "finalizer-backlog", Summary: "Dead objects wait for a finalizer thread that cannot keep up, until a heap with little alive runs out",
		Collector: "optthruput", Workload: "finalizer-backlog:live=64k,total=8m,finalizable=0.5,finalize=1ms,rate=100m",
		Options: []string{"-Xmx1m"}, Hooks: []string{"OBJECT_ENQUEUED_FOR_FINALIZATION", "OUT_OF_MEMORY"}, OutOfMemory: true,
	},
	{
		Name: "interned-strings-fill-tenure", Summary: "Interned strings skip the nursery, so an allocation fails in tenure and a global collection clears the string table",
		Collector: "gencon", Workload: "mixed:threads=1,live=0,old=0,size=32,cluster=1,total=3m,interned=0.9,texts=1000000,table-lifetime=64k",
		Options: []string{"-Xmx2m", "-Xgc:noConcurrentMark"}, Hooks: []string{"ALLOCATION_FAILURE_START", "MARK_END"},
	},
	{
		Name: "jni-critical-percolate", Summary: "A scavenge may not move an object in a JNI critical region, so it percolates to a global collection",
		Collector: "gencon", Workload: "mixed:threads=2,live=256k,total=3m,critical=1m,critical-time=5ms,rate=200m",
		Options: []string{"-Xmx8m"}, Hooks: []string{"PERCOLATE_COLLECT"},
	},
}
