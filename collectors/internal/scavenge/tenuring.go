package scavenge

import (
	"cmp"
	"math/bits"

	"github.com/heapsim/heapsim/vm"
)

const (
	// MaxAge is the most scavenges that an object survives in the nursery (OBJECT_HEADER_AGE_MAX).
	MaxAge = 14
	// smallNurseryAge is the first adaptive age of a nursery of MinSemispace bytes
	// (OMR_OBJECT_HEADER_AGE_DEFAULT). It falls by one each time the nursery doubles, since objects wait
	// longer between the scavenges of a larger one.
	smallNurseryAge = 9
)

// Strategy is a set of rules for choosing the ages to tenure. An age is tenured if any rule says so.
type Strategy uint8

// The strategies.
const (
	// Fixed tenures from one age up.
	Fixed Strategy = 1 << iota
	// Adaptive is Fixed with an age that follows how full survivor space is.
	Adaptive
	// Lookback tenures the objects of an age if they themselves have stopped dying.
	Lookback
	// History tenures an age if objects of that age have long stopped dying.
	History
)

// ageMask has a bit for each age.
type ageMask uint16

const allAges ageMask = 1<<(MaxAge+1) - 1

// agesFrom is that age and all above it.
func agesFrom(age int) ageMask { return allAges &^ (1<<age - 1) }

func (m ageMask) has(age int) bool { return m>>age&1 != 0 }

func (m ageMask) youngest() int { return bits.TrailingZeros16(uint16(m)) }

// tenuring chooses the ages that a scavenge promotes.
type tenuring struct {
	fill        PercentRange // of survivor space
	strategies  Strategy
	fixedAge    int
	adaptiveAge int
	history     history
	sample      uint64 // the least bytes by which survival is judged; 0 unless the run is scaled
}

// newTenuring sets the fixed age and the first adaptive one.
//
// Upstream: MM_Scavenger::mainSetupForGC.
func newTenuring(s Settings) tenuring {
	doublings := bits.Len64(s.Minimum/MinSemispace) - 1
	return tenuring{
		strategies: s.Strategies, fill: s.SurvivorFill,
		fixedAge: cmp.Or(s.TenureAge, MaxAge), adaptiveAge: cmp.Or(s.TenureAge, max(1, smallNurseryAge-doublings)),
	}
}

// choose returns the ages to tenure. The decision names the strategy that chose the youngest.
// It passes over an age that Lookback takes for settled only because no object has reached it.
//
// Upstream: MM_Scavenger::calculateTenureMask.
func (t *tenuring) choose() (ageMask, vm.Decision) {
	mask := agesFrom(MaxAge)
	rule := "Objects are tenured once they have survived {age} scavenges, the most that a header can count."
	youngest, chooser := MaxAge, Fixed
	consider := func(strategy Strategy, ages ageMask, because string) {
		if t.strategies&strategy == 0 {
			return
		}
		telling := ages
		if strategy == Lookback {
			telling &= t.history.agesSeenToSurvive()
		}
		if telling.youngest() < youngest {
			youngest, chooser, rule = telling.youngest(), strategy, because
		}
		mask |= ages
	}
	consider(Fixed, agesFrom(t.fixedAge),
		"Objects of age {age} or more are tenured, because that age is fixed.")
	consider(Adaptive, agesFrom(t.adaptiveAge),
		"Objects of age {age} or more are tenured, because the adaptive age stands there.")
	consider(Lookback, t.history.settledCohorts(t.sample),
		"Objects of age {age} are tenured early, because at least 99% of them survived the last scavenge.")
	consider(History, t.history.immortalAges(t.sample),
		"Objects of age {age} are tenured early, because at least 99% of that age survived in each of the last 14 scavenges.")
	decision := vm.Decide("tenure age", "tenure", rule, vm.Count("age", youngest))
	return mask, decision.AsLasting().RoutineIf(chooser == Adaptive) // adapt explains each move of that age
}

// adapt moves the adaptive age after a scavenge that left flipped bytes in an allocate space of that size.
//
// Upstream: MM_Scavenger::mainThreadGarbageCollect.
func (t *tenuring) adapt(flipped, space uint64) vm.Decision {
	onePercent := space / 100
	var outcome, rule string
	switch {
	case flipped < uint64(t.fill.Least)*onePercent && t.adaptiveAge < MaxAge:
		t.adaptiveAge++
		outcome = "raise"
		rule = "The adaptive tenure age rises to {age}: survivors take up only {filled} of allocate space, " +
			"so they can be given longer to die."
	case flipped > uint64(t.fill.Most)*onePercent && t.adaptiveAge > 1:
		t.adaptiveAge--
		outcome = "lower"
		rule = "The adaptive tenure age falls to {age}: survivors take up {filled} of allocate space, " +
			"which is too much to copy again."
	case flipped > uint64(t.fill.Most)*onePercent:
		outcome = "keep"
		rule = "The adaptive tenure age cannot fall below {age}, though survivors take up {filled} of allocate space."
	default:
		outcome = "keep"
		rule = "The adaptive tenure age stays at {age}: survivors take up {filled} of allocate space."
	}
	return vm.Decide("adaptive age", outcome, rule,
		vm.Count("age", t.adaptiveAge), vm.Percent("filled", 100*float64(flipped)/float64(max(space, 1)))).
		RoutineIf(outcome == "keep")
}
