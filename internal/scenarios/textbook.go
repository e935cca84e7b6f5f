package scenarios

var textbookScenarios = []Scenario{
	{
		Name: "semispace-flip", Summary: "One half of the heap fills, and what is alive is copied to the other",
		Collector: "semispace", Workload: "binary-trees:depth=10",
		Options: []string{"-Xmx1m"}, Hooks: []string{"ALLOCATION_FAILURE_START", "GLOBAL_GC_END"},
	},
	{
		Name: "refcount-cycle-leak", Summary: "Dead rings keep their own counts above zero, so the heap runs out with nothing alive",
		Collector: "refcount", Workload: "cycles:total=24m",
		Options: []string{"-Xmx2m"}, Hooks: []string{"GLOBAL_GC_END", "OUT_OF_MEMORY"}, OutOfMemory: true,
	},
}
