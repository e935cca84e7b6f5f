package scavenge

import (
	"strings"

	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/internal/jvmopt"
)

// Options are those of the nursery.
var Options = option.NewGroup("Scavenger")

var defaultValues = DefaultSettings()

// ReadOptions applies all the options but the bounds on the nursery's size.
func ReadOptions(o *option.Set, s *Settings) {
	readTenuring(o, s)
	readCopying(o, s)
	readResizing(o, s)
}

// strategyWords are in the order of the bits of a Strategy.
var strategyWords = []string{"fixed", "adaptive", "lookback", "history"}

func nameStrategies(strategies Strategy) string {
	var words []string
	for bit, word := range strategyWords {
		if strategies&(1<<bit) != 0 {
			words = append(words, word)
		}
	}
	return strings.Join(words, "+")
}

func parseStrategies(words string) (strategies Strategy) {
	for bit, word := range strategyWords {
		if strings.Contains(words, word) {
			strategies |= 1 << bit
		}
	}
	return strategies
}

var (
	tenureAgeOption = Options.Count("-Xgc:scvTenureAge=", "The first adaptive tenure age, and the fixed one").
			DefaultText("from the nursery size").Within(1, MaxAge).Also("-Xgc:tenureAge=")
	fixedAgeOption   = Options.Switch("-Xgc:scvNoAdaptiveTenure", "Tenure at a fixed age only").Also("-Xgc:noAdaptiveTenure")
	strategiesOption = Options.Words("-Xgc:scvTenureStrategy=", "The rules that choose what to tenure", strategyWords...).
				Default(nameStrategies(defaultValues.Strategies))
	roomyOption = Options.Percent("-Xgc:scvtl=", "Raise the adaptive age when survivors fill less of their space than this percentage").
			Default(defaultValues.SurvivorFill.Least)
	crowdedOption = Options.Percent("-Xgc:scvth=", "Lower it when they fill more").Default(defaultValues.SurvivorFill.Most)
)

func readTenuring(o *option.Set, s *Settings) {
	tenureAgeOption.Fill(o, &s.TenureAge)
	switch {
	case fixedAgeOption.Wins(o, strategiesOption):
		s.Strategies = Fixed
	case strategiesOption.Given(o):
		s.Strategies = parseStrategies(strategiesOption.Get(o))
	}
	if s.Strategies&Adaptive != 0 {
		s.SurvivorFill = PercentRange{roomyOption.Get(o), crowdedOption.Get(o)}
	}
}

var (
	tiltMinOption = Options.Percent("-Xgc:scvTiltRatioMin=", "Least percentage of the nursery for allocation").
			Default(defaultValues.TiltMin).Clamped(leastTilt, mostTilt)
	tiltMaxOption = Options.Percent("-Xgc:scvTiltRatioMax=", "Largest percentage of the nursery for allocation").
			Default(defaultValues.TiltMax).Clamped(leastTilt, mostTilt)
	tiltedOption = Options.Switch("-Xgc:scvTiltedNursery", "Move the boundary between the nursery's two spaces").
			Default(defaultValues.Tilted).UndoneBy("-Xgc:scvNoTiltedNursery")
	resizableOption = Options.Switch("-Xgc:dynamicNewSpaceSizing", "Resize the nursery by the time spent scavenging").
			Default(defaultValues.Resizable).UndoneBy("-Xgc:noDynamicNewSpaceSizing")
	forceResizeOption = Options.Switch("-Xgc:fvtest=forceNurseryResize",
		"A fault switch: expand the nursery five times, then contract it five times, and so on")

	leastGrowthOption = Options.Percent("-Xgc:dnssMinimumExpansion=", "Least growth of the nursery at once, as a percentage of it").
				Default(defaultValues.Growth.Least)
	mostGrowthOption     = Options.Percent("-Xgc:dnssMaximumExpansion=", "Largest growth").Default(defaultValues.Growth.Most)
	leastShrinkageOption = Options.Percent("-Xgc:dnssMinimumContraction=", "Least shrinkage").Default(defaultValues.Shrinkage.Least)
	mostShrinkageOption  = Options.Percent("-Xgc:dnssMaximumContraction=", "Largest shrinkage").Default(defaultValues.Shrinkage.Most)

	timeLowOption  = option.YoungTimeMinimum.DefaultFor("gencon", Options, defaultValues.TimeLow)
	timeHighOption = option.YoungTimeMaximum.DefaultFor("gencon", Options, defaultValues.TimeHigh)
)

func init() { (*jvmopt.Section)(Options).AddRule(checkTilt) }

func checkTilt(options *jvmopt.Set) error {
	o := (*option.Set)(options)
	if tiltMinOption.Get(o) > tiltMaxOption.Get(o) {
		return jvmopt.Refuse(jvmopt.GreaterThanOther, "%s is above %s", tiltMinOption.Typed(o), tiltMaxOption.Typed(o))
	}
	return nil
}

func readResizing(o *option.Set, s *Settings) {
	tiltedOption.Fill(o, &s.Tilted)
	tiltMinOption.Fill(o, &s.TiltMin)
	tiltMaxOption.Fill(o, &s.TiltMax)
	resizableOption.Fill(o, &s.Resizable)
	if s.Resizable {
		forceResizeOption.Fill(o, &s.ForceResize)
		s.Growth = PercentRange{leastGrowthOption.Get(o), mostGrowthOption.Get(o)}
		s.Shrinkage = PercentRange{leastShrinkageOption.Get(o), mostShrinkageOption.Get(o)}
		readTimeBand(o, s)
	}
}

// readTimeBand sets the share of the time that scavenges should take.
//
// Upstream: MM_ConfigurationDelegate::initialize.
func readTimeBand(o *option.Set, s *Settings) {
	// A VM that must stay small gives up some time for a smaller nursery.
	factor := 1
	switch {
	case timeLowOption.Given(o) || timeHighOption.Given(o):
	case option.TunedFor(o, "footprint"):
		factor = 4
	case option.EnableCRIUSupport.Get(o):
		factor = 2
	}
	s.TimeLow = timeLowOption.Or(o, factor*s.TimeLow)
	s.TimeHigh = timeHighOption.Or(o, factor*s.TimeHigh)
	if s.TimeLow > s.TimeHigh {
		s.TimeLow = s.TimeHigh
		timeLowOption.Disregard(o)
	}
}

var (
	concurrentOption = Options.Switch("-Xgc:concurrentScavenge", "Scavenge while the application runs").
				Default(defaultValues.Concurrent).UndoneBy("-Xgc:noConcurrentScavenge")
	backgroundOption = Options.Count("-Xgc:concurrentScavengeBackground=", "Background threads of a concurrent scavenge").
				DefaultText("a quarter of the collector threads").Clamped(1, option.MostThreads)
	slackOption = Options.Size("-Xgc:concurrentScavengeSlack=", "More survivor space, for bursts of allocation during a concurrent scavenge").
			Default(defaultValues.ConcurrentSlack).PlainBytes()
	adaptiveThreadsOption = Options.Switch("-XX:+AdaptiveGCThreading", "Scavenge with fewer threads when they mostly wait for work").
				Default(defaultValues.AdaptiveThreads).UndoneBy("-XX:-AdaptiveGCThreading")
	maxScavengesOption = Options.Count("-Xgc:maxScavengeBeforeGlobal=", "Percolate to a global collection after this many scavenges").
				DefaultText("0, never")
	rememberedStepOption  = Options.Size("-Xmr", "Growth step of the remembered set").Default(defaultValues.RememberedStep).AtLeast(1)
	rememberedLimitOption = Options.Size("-Xmrx", "Largest remembered set; beyond it the set overflows").DefaultText("no limit")
	forceBackOutOption    = Options.Switch("-Xgc:fvtest=forceScavengerBackout", "A fault switch: back out of every third scavenge")
)

func readCopying(o *option.Set, s *Settings) {
	concurrentOption.Fill(o, &s.Concurrent)
	if s.Concurrent {
		backgroundOption.Fill(o, &s.BackgroundThreads)
		slackOption.Fill(o, &s.ConcurrentSlack)
	}
	adaptiveThreadsOption.Fill(o, &s.AdaptiveThreads)
	s.MaxScavenges = uint64(maxScavengesOption.Get(o))
	rememberedStepOption.Fill(o, &s.RememberedStep)
	rememberedLimitOption.Fill(o, &s.RememberedLimit)
	forceBackOutOption.Fill(o, &s.ForceBackOut)
}
