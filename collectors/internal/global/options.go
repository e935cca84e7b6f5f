package global

import (
	"fmt"
	"math"
	"slices"

	"github.com/heapsim/heapsim/collectors/internal/sizing"
	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/internal/jvmopt"
)

var (
	defaultValues = DefaultSettings()

	sizingOptions     = option.NewGroup("Growing and shrinking")
	collectionOptions = option.NewGroup("Global collection")
	concurrentOptions = option.NewGroup("Concurrent mark and sweep")
)

// Options are those of every policy that has the global collector.
var Options = []*option.Group{sizingOptions, collectionOptions, concurrentOptions}

// Search lists those of them that are worth searching.
var Search = slices.Concat(sizing.Search, []string{
	"-Xcompactgc", "-Xnocompactgc", "-Xcompactexplicitgc", "-Xnoloa", "-Xloainitial{0.01 0.3}", "-XX:+EnableCRIUSupport",
	"-Xgc:concurrentMark", "-Xgc:noConcurrentMark", "-Xconcurrentlevel{1 2 32}", "-Xconcurrentbackground{0 2}",
	"-Xconcurrentslack{10% 50%}", "-Xgc:fvtest=forceTenureResize",
})

var estimateOption = collectionOptions.Switch("-Xgc:enableEstimateFragmentation", "Estimate and log tenure's macro fragmentation").
	Default(defaultValues.EstimateFragmentation).UndoneBy("-Xgc:disableEstimateFragmentation")

// ReadOptions applies all the options but the bounds on the size of tenure.
func ReadOptions(o *option.Set, s *Settings) error {
	option.Xgcworkpackets.Fill(o, &s.WorkPackets)
	estimateOption.Fill(o, &s.EstimateFragmentation)
	ReadSizing(o, &s.Sizing)
	readCompaction(o, &s.Compaction)
	readConcurrency(o, s)
	return readLOA(o, &s.LOA)
}

// fillCount is Fill for a count that is kept unsigned.
func fillCount(o *option.Set, count *option.Option[int], setting *uint64) {
	*setting = uint64(count.Or(o, int(*setting)))
}

// family names these policies in the manual, where others have another default.
const family = "standard policies"

var (
	minTimeOption      = option.Xmint.DefaultFor(family, sizingOptions, int(defaultValues.Sizing.MinTime))
	maxTimeOption      = option.Xmaxt.DefaultFor(family, sizingOptions, int(defaultValues.Sizing.MaxTime))
	minExpansionOption = option.Xmine.DefaultFor(family, sizingOptions, defaultValues.Sizing.MinExpansion)

	incrementOption      = sizingOptions.Size("-Xmoi", "Round tenure expansion up to a multiple of this")
	minContractionOption = sizingOptions.Percent("-Xgc:minContractPercent=", "Least contraction, as a percentage of the heap").
				Default(int(defaultValues.Sizing.MinContraction)).Also("-Xgc:globalMinimumContraction=")
	maxContractionOption = sizingOptions.Percent("-Xgc:maxContractPercent=", "Largest contraction, as a percentage of the heap").
				Default(int(defaultValues.Sizing.MaxContraction)).Also("-Xgc:globalMaximumContraction=")
)

// ReadSizing applies the options that say how the heap grows and shrinks.
func ReadSizing(o *option.Set, s *Sizing) {
	s.MinFree = uint64(option.LeastFree(o))
	fillCount(o, option.Xmaxf, &s.MaxFree)
	fillCount(o, minTimeOption, &s.MinTime)
	fillCount(o, maxTimeOption, &s.MaxTime)
	fillCount(o, minContractionOption, &s.MinContraction)
	fillCount(o, maxContractionOption, &s.MaxContraction)
	minExpansionOption.Fill(o, &s.MinExpansion)
	option.Xmaxe.Fill(o, &s.MaxExpansion)
	incrementOption.Fill(o, &s.Increment)
	option.ForceTenureResize.Fill(o, &s.Forced)
}

// ForbidsGrowth reports whether -Xmoi0 holds tenure to its first size.
func ForbidsGrowth(o *option.Set) bool { return incrementOption.Or(o, 1) == 0 }

var (
	alwaysCompactOption   = collectionOptions.Switch("-Xcompactgc", "Compact in every global collection")
	neverCompactOption    = collectionOptions.Switch("-Xnocompactgc", "Never compact; beats `-Xcompactgc` in any order")
	compactExplicitOption = collectionOptions.Switch("-Xcompactexplicitgc",
		"Compact in every explicit collection; beats the next in any order")
	neverCompactExplicitOption = collectionOptions.Switch("-Xnocompactexplicitgc", "Never compact in an explicit collection")
	compactOnIdleOption        = collectionOptions.Switch("-XX:+IdleTuningCompactOnIdle", "Compact in every collection of an idle application").
					Default(defaultValues.Compaction.OnIdle).UndoneBy("-XX:-IdleTuningCompactOnIdle")
	compactToAllocateOption = collectionOptions.Switch("-Xgc:stdGlobalCompactToSatisfyAllocate",
		"Compact only when an allocation would otherwise fail")
	darkMatterOption = collectionOptions.Count("-XXgc:darkMatterCompactThreshold=",
		"Compact when gaps too small to use pass this percentage of the free bytes plus half of tenure").
		Default(int(defaultValues.Compaction.DarkMatterLimit))
	idleLimitOption = collectionOptions.Count("-XXgc:gcOnIdleCompactThreshold=",
		"The same in an idle collection, for all unused bytes that share pages with objects").Default(int(defaultValues.Compaction.IdleLimit))
	keptPagesOption = collectionOptions.Percent("-XX:IdleTuningMinFreeHeapOnIdle=",
		"Percentage of the free pages that an idle collection keeps").Default(int(defaultValues.KeptPages))
)

func readCompaction(o *option.Set, c *Compaction) {
	alwaysCompactOption.Fill(o, &c.Always)
	neverCompactOption.Fill(o, &c.Never)
	compactExplicitOption.Fill(o, &c.Explicit)
	c.NeverExplicit = neverCompactExplicitOption.Get(o) && !c.Explicit
	fillCount(o, darkMatterOption, &c.DarkMatterLimit)
	compactToAllocateOption.Fill(o, &c.OnlyToAllocate)
}

// ReadIdleOptions applies the options for a run that collects when it is idle.
func ReadIdleOptions(o *option.Set, s *Settings) {
	compactOnIdleOption.Fill(o, &s.Compaction.OnIdle)
	fillCount(o, idleLimitOption, &s.Compaction.IdleLimit)
	fillCount(o, keptPagesOption, &s.KeptPages)
}

// mostLOAPercent leaves the small object area a twentieth of tenure.
const mostLOAPercent = 95

func loaShareOption(name, doc string, share float64) *option.Option[int] {
	return collectionOptions.Fraction(name, doc).Within(0, mostLOAPercent).Default(int(math.Round(100 * share)))
}

var (
	loaOption = collectionOptions.Switch("-Xloa", "Keep a large object area (LOA)").
			Default(defaultValues.LOA.Enabled).UndoneBy("-Xnoloa")
	loaMinimumOption = loaShareOption("-Xloaminimum", "The LOA's least share of tenure; given alone, also the first", defaultValues.LOA.Minimum)
	loaMaximumOption = loaShareOption("-Xloamaximum", "Its largest share; 0 turns it off", defaultValues.LOA.Maximum)
	loaInitialOption = loaShareOption("-Xloainitial", "Its first share", defaultValues.LOA.Initial)
)

func init() { (*jvmopt.Section)(collectionOptions).AddRule(checkLOAShares) }

// checkLOAShares holds the shares in order, under every collector. The real VM holds its defaults
// to that too, where here a default gives way to an option.
//
// Upstream: combinationMemoryParameterVerification.
func checkLOAShares(options *jvmopt.Set) error {
	o := (*option.Set)(options)
	initial := loaInitialOption
	if !initial.Given(o) && loaMinimumOption.Given(o) {
		initial = loaMinimumOption
	}
	name := func(share *option.Option[int]) string {
		if share.Given(o) {
			return share.Typed(o)
		}
		return fmt.Sprintf("the default %s0.%02d", share.Typed(o), share.Get(o))
	}
	for _, pair := range [][2]*option.Option[int]{{loaMinimumOption, initial}, {initial, loaMaximumOption}} {
		low, high := pair[0], pair[1]
		if low.Get(o) <= high.Get(o) {
			continue
		}
		refusal := jvmopt.Refuse(jvmopt.TooSmallForOther, "%s is above %s", name(low), name(high))
		if low.Given(o) && high.Given(o) {
			return refusal
		}
		options.Tolerate(refusal)
	}
	return nil
}

func readLOA(o *option.Set, loa *LOA) error {
	share := func(percent *option.Option[int], fallback float64) float64 {
		if percent.Given(o) {
			return float64(percent.Get(o)) / 100
		}
		return fallback
	}
	loa.Maximum = share(loaMaximumOption, loa.Maximum)
	loa.Enabled = loaOption.Or(o, loa.Enabled) && loa.Maximum > 0
	if !loa.Enabled {
		return nil
	}
	// A default gives way to the options, so that only they can conflict.
	loa.Initial = share(loaInitialOption, share(loaMinimumOption, min(loa.Initial, loa.Maximum)))
	loa.Minimum = share(loaMinimumOption, min(loa.Minimum, loa.Initial))
	if loa.Initial > loa.Maximum {
		return jvmopt.Refuse(jvmopt.TooSmallForOther, "-Xloainitial (%.2f) must be from -Xloaminimum (%.2f) to -Xloamaximum (%.2f)",
			loa.Initial, loa.Minimum, loa.Maximum)
	}
	return nil
}

// ConcurrentSweepOption is exported for gencon, which refuses it.
var ConcurrentSweepOption = concurrentOptions.Switch("-Xgc:concurrentSweep", "Sweep while the application runs").
	DefaultText("on in optavgpause").UndoneBy("-Xgc:noConcurrentSweep")

// HeadroomOption is exported for gencon, which has a default of its own.
var HeadroomOption = concurrentOptions.Percent("-Xgc:concurrentKickoffTenuringHeadroom=",
	"Margin on expected tenuring when timing the kickoff").Default(int(defaultValues.ConcurrentMark.Headroom))

var (
	concurrentMarkOption = concurrentOptions.Switch("-Xgc:concurrentMark", "Mark while the application runs").
				DefaultText("on in gencon and optavgpause").UndoneBy("-Xgc:noConcurrentMark")
	levelOption = concurrentOptions.Count("-Xconcurrentlevel", "Bytes marked for each byte allocated; 0 turns concurrent mark off").
			Default(DefaultLevel)
	helpersOption = concurrentOptions.Count("-Xconcurrentbackground", "Background marking threads").
			Default(defaultValues.ConcurrentMark.Helpers).Clamped(0, option.MostThreads).Also("-XX:ConcGCThreads=", "-XX:ParallelCMSThreads=")
	slackOption = concurrentOptions.Size("-Xconcurrentslack", "Start marking early enough to leave this much free").
			Default(defaultValues.ConcurrentMark.Slack).Also("-Xgc:concurrentSlack=").PlainBytes()
	deviationsOption = concurrentOptions.Count("-Xgc:tenureBytesDeviationBoost=",
		"Tenths of a deviation to add to the tenuring that gencon expects").
		Default(int(defaultValues.ConcurrentMark.TenuringDeviations)).Clamped(0, 10_000)
	fragmentationOption = concurrentOptions.Count("-Xgc:concurrentSlackFragmentationAdjustmentWeight=",
		"Percentage of the macro fragmentation that gencon does not count as free; `-Xgc:concurrentSlack=macrofrag` is 100").
		Default(0).Within(0, 500).Shorthand("-Xgc:concurrentSlack=macrofrag", "100")
	cardPassesOption = concurrentOptions.Count("-Xgc:cardCleaningPasses=", "Concurrent card-cleaning passes").
				Default(defaultValues.ConcurrentMark.CardPasses).Within(0, 2)
)

func readConcurrency(o *option.Set, s *Settings) {
	ConcurrentSweepOption.Fill(o, &s.ConcurrentSweep)
	marking := &s.ConcurrentMark
	if !concurrentMarkOption.Or(o, marking.Level > 0) {
		marking.Level = 0
		return
	}
	marking.Level = uint64(levelOption.Get(o))
	helpersOption.Fill(o, &marking.Helpers)
	slackOption.Fill(o, &marking.Slack)
	cardPassesOption.Fill(o, &marking.CardPasses)
}

// ReadTenuringOptions applies the options that time a concurrent mark by what scavenges tenure.
func ReadTenuringOptions(o *option.Set, s *ConcurrentMark) {
	if s.Level == 0 {
		return
	}
	fillCount(o, HeadroomOption, &s.Headroom)
	fillCount(o, deviationsOption, &s.TenuringDeviations)
	fillCount(o, fragmentationOption, &s.FragmentationWeight)
}
