package scavenge

import (
	"math"
	"math/bits"

	"github.com/heapsim/heapsim/vm"
)

const (
	// MaxAge is the most scavenges that an object survives in the nursery.
	MaxAge = 14
	// historyLength is how many scavenges the strategies remember, the current one included.
	historyLength = 16
	// nearlyAll is the survival rate at which copying an age once more is not worth it.
	nearlyAll = 0.99
	// smallNurseryAge is the first adaptive age of the smallest nursery. It falls by one each time
	// the nursery doubles, since objects wait longer between the scavenges of a larger one.
	smallNurseryAge = 9
	// The adaptive age rises when survivors fill under roomyPercent of their space, and falls when
	// they fill over crowdedPercent.
	roomyPercent, crowdedPercent = 10, 30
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

func agesFrom(age int) ageMask { return (1<<(MaxAge+1) - 1) &^ (1<<age - 1) }

func (m ageMask) youngest() int { return bits.TrailingZeros16(uint16(m)) }

// census is the bytes that one scavenge copied, by the age that they reached in it. Its flipped[0]
// is the bytes allocated between that scavenge and the next.
type census struct{ flipped, tenured [MaxAge + 2]uint64 }

func (c *census) survived(age int) uint64 { return c.flipped[age] + c.tenured[age] }

// history is the censuses of recent scavenges. The current one is first.
type history [historyLength]census

func (h *history) advance() {
	copy(h[1:], h[:])
	h[0] = census{}
}

// survival is the share that lived of the bytes that entered a past scavenge at an age. It is not
// known if there were none.
func (h *history) survival(ago, age int) (rate float64, known bool) {
	entered := h[ago+1].flipped[age]
	if entered == 0 {
		return 0, false
	}
	return float64(h[ago].survived(age+1)) / float64(entered), true
}

// immortalAges is the History strategy: ages that nearly all survived in every recorded scavenge.
func (h *history) immortalAges() (mask ageMask) {
	for age := range MaxAge {
		mask |= 1 << age
		for ago := 1; ago < historyLength-1; ago++ {
			if rate, known := h.survival(ago, age); !known || rate < nearlyAll {
				mask &^= 1 << age
				break
			}
		}
	}
	return mask
}

// settledCohorts is the Lookback strategy. A cohort is the objects that now have one age. The
// smaller it is, the more scavenges it must have come through whole.
func (h *history) settledCohorts() (mask ageMask) {
	usual := h.usualCohort()
	for age := range MaxAge + 2 {
		needed := 1
		for size := usual; needed < historyLength-1 && h[1].flipped[age] < size; size /= 2 {
			needed++
		}
		if needed < age && h.cameThrough(age, needed) {
			mask |= 1 << age
		}
	}
	return mask
}

func (h *history) cameThrough(age, scavenges int) bool {
	for ago := 1; ago <= scavenges; ago++ {
		rate, known := h.survival(ago, age-ago)
		if known && (rate < nearlyAll || h[ago].flipped[age-ago+1] == 0) {
			return false
		}
	}
	return true
}

// usualCohort is a standard deviation under the mean size of first-time survivors.
func (h *history) usualCohort() uint64 {
	var sum, squares, count float64
	for ago := 1; ago < historyLength; ago++ {
		if size := h[ago].survived(1); size > 0 {
			sum += float64(size)
			count++
		}
	}
	if count == 0 {
		return 0
	}
	mean := sum / count
	for ago := 1; ago < historyLength; ago++ {
		if size := float64(h[ago].survived(1)); size > 0 {
			squares += float64((size - mean) * (size - mean))
		}
	}
	return uint64(max(0, mean-math.Sqrt(squares/count)))
}

// tenuring chooses the ages that a scavenge promotes.
type tenuring struct {
	strategies  Strategy
	fixedAge    int
	adaptiveAge int
	history     history
}

// newTenuring takes the age that was asked for, or 0.
func newTenuring(strategies Strategy, age int, nursery uint64) tenuring {
	if age != 0 {
		return tenuring{strategies: strategies, fixedAge: age, adaptiveAge: age}
	}
	doublings := bits.Len64(nursery/MinSemispace) - 1
	return tenuring{strategies: strategies, fixedAge: MaxAge, adaptiveAge: max(1, smallNurseryAge-doublings)}
}

// choose returns the ages to tenure. The decision names the strategy that chose the youngest.
func (t *tenuring) choose() (ageMask, vm.Decision) {
	mask, rule := agesFrom(MaxAge), "Objects are tenured once they have survived {age} scavenges, the most that a header can count."
	consider := func(strategy Strategy, ages ageMask, because string) {
		if t.strategies&strategy == 0 {
			return
		}
		if ages.youngest() < mask.youngest() {
			rule = because
		}
		mask |= ages
	}
	consider(Fixed, agesFrom(t.fixedAge), "Objects of age {age} or more are tenured, because that age is fixed.")
	consider(Adaptive, agesFrom(t.adaptiveAge), "Objects of age {age} or more are tenured, because the adaptive age stands there.")
	consider(Lookback, t.history.settledCohorts(), "Objects of age {age} are tenured, because no recent scavenge has seen even 1% of such objects die.")
	consider(History, t.history.immortalAges(), "Objects of age {age} are tenured, because 99% of that age survived in each of the last 14 scavenges.")
	return mask, vm.Decide("tenure age", "tenure", rule, vm.Count("age", mask.youngest()))
}

// adapt moves the adaptive age after a scavenge that copied flipped bytes into a space of that size.
func (t *tenuring) adapt(flipped, space uint64) vm.Decision {
	outcome, rule := "keep", "The adaptive tenure age stays at {age}: survivors filled {filled} of their space."
	switch percent := space / 100; {
	case flipped < roomyPercent*percent && t.adaptiveAge < MaxAge:
		t.adaptiveAge++
		outcome, rule = "raise", "The adaptive tenure age rises to {age}: survivors filled only {filled} of their space, so they can be given longer to die."
	case flipped > crowdedPercent*percent && t.adaptiveAge > 1:
		t.adaptiveAge--
		outcome, rule = "lower", "The adaptive tenure age falls to {age}: survivors filled {filled} of their space, and over 30% is too much to copy again."
	}
	return vm.Decide("adaptive age", outcome, rule,
		vm.Count("age", t.adaptiveAge), vm.Percent("filled", 100*float64(flipped)/float64(max(space, 1))))
}
