package option

import "github.com/heapsim/heapsim/internal/units"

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
		DefaultText("the workload's suggestion").Also("-XX:InitialHeapSize=")
	MaxRAMPercentage = heapSize.Decimal("-XX:MaxRAMPercentage=", "`-Xmx` as a percentage of the simulated machine's memory").
				Within(0, 100)
	InitialRAMPercentage = heapSize.Decimal("-XX:InitialRAMPercentage=", "`-Xms` as a percentage of the simulated machine's memory").
				Within(0, 100)
	Xsoftmx = heapSize.Size("-Xsoftmx", "A limit under `-Xmx` that a workload may change as it runs")

	Xmn  = heapSize.Size("-Xmn", "Both `-Xmns` and `-Xmnx`")
	Xmns = heapSize.Size("-Xmns", "Initial and least nursery (gencon) or eden (balanced)").
		DefaultText("a quarter of `-Xms`; balanced a quarter of `-Xmx`, but at most `-Xms`").NotWith(Xmn)
	Xmnx = heapSize.Size("-Xmnx", "Largest nursery or eden").
		DefaultText("a quarter of `-Xmx`; balanced three quarters").NotWith(Xmn)
	Xmo  = heapSize.Size("-Xmo", "Both `-Xmos` and `-Xmox`")
	Xmos = heapSize.Size("-Xmos", "Initial tenure space").DefaultText("the rest of `-Xms`").NotWith(Xmo)
	Xmox = heapSize.Size("-Xmox", "Largest tenure space").
		DefaultText("`-Xmx` less the initial nursery").NotWith(Xmo)

	RegionSize = heapSize.Size("-Xgc:regionSize=",
		"Size of a region, rounded down to a power of two. The standard policies only round their first sizes to it").
		DefaultText("64k; balanced from the heap size").AtLeast(1).Also("-XXgc:regionSizeWithOverride=")
)

// When and by how much the heap grows and shrinks.
var (
	// Every policy has the same defaults for these two, since the real VM checks them before it knows the policy.
	Xminf = resizing.Fraction("-Xminf", "Expand when less of the heap than this is free").
		Default(30).DefaultText("0.3; with `-Xtune:virtualized` 0.2")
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

// The collector's threads, and what they share. The first two are already applied to a collector's setup.
var (
	Xgcthreads = threads.Count("-Xgcthreads", "Parallel collector threads").DefaultText("the CPUs, at most 64").
			Clamped(1, MostThreads).Also("-XX:ParallelGCThreads=", "-Xgc:threads=", "-Xgc:threadCount=")
	Xgcmaxthreads = threads.Count("-Xgcmaxthreads", "The same, but a pause may use fewer; the last of the two wins").
			Clamped(1, MostThreads).Also("-XX:ParallelGCMaxThreads=")
	Xgcworkpackets = threads.Count("-Xgcworkpackets", "Mark work packets; with few, the work stack overflows").
			DefaultText("from the heap size").AtLeast(1)
)

// EnableCRIUSupport is for a collector to refuse, if it cannot take a checkpoint.
var EnableCRIUSupport = java.Switch("-XX:+EnableCRIUSupport",
	"Doubles the time that gencon's nursery may take; refused with balanced or metronome").
	Default(false).UndoneBy("-XX:-EnableCRIUSupport")

var tune = heapSize.Word("-Xtune:", "`throughput` starts the heap at `-Xmx`; `footprint` lets gencon's nursery take four times "+
	"the time; `virtualized` lowers `-Xminf` and collects when idle", "throughput", "footprint", "virtualized", "quickstart")

// TunedFor reports whether -Xtune names that goal. The option counts as read only if it does.
func TunedFor(s *Set, goal string) bool {
	value := tune.given(s)
	return value != nil && value.Text == goal && tune.Given(s)
}

// LeastFree is [Xminf] in percent, with the default that -Xtune calls for.
// Upstream: MM_GCExtensions::initialize.
func LeastFree(s *Set) int {
	const whenVirtualized = 20
	if !Xminf.Given(s) && TunedFor(s, "virtualized") {
		return whenVirtualized
	}
	return Xminf.Get(s)
}
