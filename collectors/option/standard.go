package option

import (
	"fmt"

	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/units"
)

var (
	heapSize = NewGroup("Policy and heap size")
	resizing = NewGroup("Growing and shrinking")
	threads  = NewGroup("Threads and allocation")
	java     = NewGroup("The Java layer")
)

// Standard returns the groups of the options that are declared here. Every run accepts them.
func Standard() []*Group { return []*Group{heapSize, resizing, threads, java} }

// The sizes of the heap and of its generations. The first five are already applied to a collector's setup.
var (
	Xmx = heapSize.Size("-Xmx", "Largest heap").
		DefaultText("the workload's suggestion").AtLeast(units.MiB).Also("-XX:MaxHeapSize=")
	Xms = heapSize.Size("-Xms", "Initial and least heap. Metronome starts at `-Xmx`").
		DefaultText("the workload's suggestion").Also("-XX:InitialHeapSize=").NotAbove(Xmx)
	MaxRAMPercentage = heapSize.Decimal("-XX:MaxRAMPercentage=", "`-Xmx` as a percentage of the simulated machine's memory").
				Within(0, 100)
	InitialRAMPercentage = heapSize.Decimal("-XX:InitialRAMPercentage=", "`-Xms` as a percentage of the simulated machine's memory").
				Within(0, 100)
	Xsoftmx = heapSize.Size("-Xsoftmx", "A limit under `-Xmx` that a workload may change as it runs").
		NotBelow(Xms).NotAbove(Xmx)

	Xmn  = heapSize.Size("-Xmn", "Both `-Xmns` and `-Xmnx`")
	Xmns = heapSize.Size("-Xmns", "Initial and least nursery (gencon) or eden (balanced)").
		DefaultText("a quarter of `-Xms`").Also("-XX:NewSize=").NotWith(Xmn)
	Xmnx = heapSize.Size("-Xmnx", "Largest nursery or eden").
		DefaultText("a quarter of `-Xmx`; balanced three quarters").Also("-XX:MaxNewSize=").NotWith(Xmn).NotBelow(Xmns)
	Xmo  = heapSize.Size("-Xmo", "Both `-Xmos` and `-Xmox`")
	Xmos = heapSize.Size("-Xmos", "Initial tenure space").DefaultText("the rest of `-Xms`").NotWith(Xmo)
	Xmox = heapSize.Size("-Xmox", "Largest tenure space").
		DefaultText("`-Xmx` less the initial nursery").NotWith(Xmo).NotBelow(Xmos)
)

// When and by how much the heap grows and shrinks.
var (
	// Every policy has the same defaults for these two, since the real VM checks them before it knows the policy.
	Xminf = resizing.Fraction("-Xminf", "Expand when less of the heap than this is free").Default(30)
	Xmaxf = resizing.Fraction("-Xmaxf", "Contract when more than this is free; 1 never contracts").Default(60)

	Xmint = resizing.Fraction("-Xmint", "Contract when collection takes less of the time than this")
	Xmaxt = resizing.Fraction("-Xmaxt", "Expand when collection takes more of the time than this")
	Xmine = resizing.Size("-Xmine", "Least expansion")
	Xmaxe = resizing.Size("-Xmaxe", "Largest expansion").DefaultText("0, no limit")

	YoungTimeMinimum = resizing.Percent("-Xgc:dnssExpectedTimeRatioMinimum=",
		"Shrink the nursery or eden when it takes less of the time than this percentage")
	YoungTimeMaximum = resizing.Percent("-Xgc:dnssExpectedTimeRatioMaximum=", "Grow it when it takes more")
	TargetPauseTime  = resizing.Count("-Xgc:targetPauseTime=",
		"The pause that balanced sizes eden for, or the length of metronome's quantum, in milliseconds").AtLeast(1)
	ForceTenureResize = resizing.Switch("-Xgc:fvtest=forceTenureResize",
		"A fault switch: expand tenure five times, then contract it five times, and so on")
)

// MostThreads bounds every count of collector threads.
const MostThreads = 1024

// The collector's threads, and what they share. The first is already applied to a collector's setup.
var (
	Xgcthreads = threads.Count("-Xgcthreads", "Parallel collector threads").DefaultText("the CPUs, at most 64").
			Within(1, MostThreads).Also("-XX:ParallelGCThreads=", "-Xgc:threads=", "-Xgc:threadCount=")
	Xgcworkpackets = threads.Count("-Xgcworkpackets", "Mark work packets; with few, the work stack overflows").
			DefaultText("from the heap size").AtLeast(1)
)

// EnableCRIUSupport is for a collector to refuse, if it cannot take a checkpoint.
var EnableCRIUSupport = java.Switch("-XX:+EnableCRIUSupport", "Allow checkpoint and restore; not with balanced or metronome").
	Default(false).UndoneBy("-XX:-EnableCRIUSupport")

func init() { Xmaxf.row.Rules = append(Xmaxf.row.Rules, checkFreeBand) }

// checkFreeBand refuses a band of free memory so narrow that the heap would never come to rest.
// Upstream: combinationMemoryParameterVerification.
func checkFreeBand(s *jvmopt.Set) error {
	const leastWidth = 5 // percent
	describe := func(o *Option[int]) (percent int, name string) {
		if value := s.Value(o.row); value != nil {
			return int(value.Number), value.Typed()
		}
		return o.fallback, fmt.Sprintf("the default %s0.%02d", o.row.Name, o.fallback)
	}
	low, lowName := describe(Xminf)
	high, highName := describe(Xmaxf)
	if low+leastWidth > high {
		return fmt.Errorf("%s must be at least 0.%02d below %s", lowName, leastWidth, highName)
	}
	return nil
}
