package find

import (
	"slices"
	"strings"

	"github.com/heapsim/heapsim"
)

// A choice is an option or a workload key with the values worth trying, written as
// "-Xgc:scvTenureAge={1 2 14}". A value such as 25% is that share of the heap.
type choice string

func (c choice) split() (name string, values []string) {
	name, list, _ := strings.Cut(strings.TrimSuffix(string(c), "}"), "{")
	return name, strings.Fields(list)
}

// commonOptions are worth searching under every collector.
var commonOptions = []choice{
	"-Xgcthreads{1 2}", "-Xalwaysclassgc", "-Xnoclassgc", "-Xgc:classUnloadingThreshold={1 50}",
	"-Xgcworkpackets{4 20}", "-Xdisableexplicitgc", "-XX:+IdleTuningGcOnIdle", "-Xsoftrefthreshold{1 4}", "-Xcheck:gc",
	"-Xenableexcessivegc", "-Xdisableexcessivegc", "-Xgc:excessiveGCratio={10 50}", "-Xgc:excessiveGCnewRatioWeight={10 50}",
}

// optionsOf lists the options that change what a collector does.
func optionsOf(collector heapsim.Collector) []choice {
	all := slices.Clone(commonOptions)
	for _, own := range collector.Search {
		all = append(all, choice(own))
	}
	return all
}

// A family is a built-in workload with the keys that it is always given, and those that it may be.
type family struct {
	name         string
	always, some []choice
}

// families are the workloads that the search starts from. The first reaches every feature.
// Objects are large for their heap, since a run's cost follows their number.
func families() []family {
	sized := []choice{"live={5% 12% 25% 40% 55% 70% 85%}", "total={200% 400% 800%}"}
	const size = "size={0.012% 0.025% 0.05%}"
	return []family{
		{"mixed", append([]choice{"threads={1 1 2 8}", size}, sized...), []choice{
			"old={0 0.1 0.3 0.6}", "old={0.1 0.3}", "lifetime={4k 5% 20%}", "mutation={0 1 4}", "leak={0.02 0.1 0.3}",
			"max-size={0.1% 0.4%}", "large={0.002 0.02}", "large-size={80k 6% 20%}", "large-lifetime={25% 100%}",
			"rate={20m 200m}", "soft={0.01 0.2}", "weak={0.01 0.2}", "phantom={0.01}", "finalizable={0.01 0.1}", "resurrect={0.3}",
			"loaders={0.005 0.05}", "anonymous={0.02}", "sample={64k}", "softmx={50% 75%}",
			"system-gc={10% 70% 170%}", "heap-walk={30% 110%}", "gc-check={90%}", "checkpoint={130%}", "idle={60% 150%}",
			"compile={5% 20%}", "critical={5% 20%}", "spin={20%}",
		}},
		{"fragmenter", sized, []choice{"old={0.2 0.9}", "large={0.01}", "large-size={6% 20%}", "threads={4}"}},
		{"lifetimes", []choice{"mean={10% 30% 60%}", "total={300% 600%}", size}, []choice{"model={fixed weibull}"}},
		{"soft-cache", []choice{"requests={2000 8000}"}, []choice{"size={1k 32k}"}},
		{"binary-trees", []choice{"depth={8 10}"}, nil},
	}
}
