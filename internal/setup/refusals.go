package setup

import (
	"cmp"

	"github.com/heapsim/heapsim/collectors/gencon"
	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/units"
)

// refusal returns the first reason why the real VM would not start with these sizes, or nil.
//
// Upstream: independentMemoryParameterVerification and combinationMemoryParameterVerification.
func (a askedSizes) refusal() *jvmopt.RefusalError {
	if !a.real {
		return nil
	}
	return cmp.Or(
		atLeast(a.maximum, leastHeap), within(a.initial, a.maximum), a.softLimitRefusal(a.initial.bytes),
		a.nurseryRefusal(), a.tenureRefusal(), a.roomRefusal(), a.divisionRefusal(), a.edenRefusal(),
	)
}

// atLeast refuses a size that was given, and is too small.
func atLeast(s size, least uint64) *jvmopt.RefusalError {
	if !s.given() || s.bytes >= least {
		return nil
	}
	return jvmopt.Refuse(jvmopt.BelowLeast, "%v is too small: it must be at least %s", s, units.OptionSize(least))
}

// within refuses a size that was given, and is too large.
func within(s, limit size) *jvmopt.RefusalError {
	if !s.given() || s.bytes <= limit.bytes {
		return nil
	}
	return jvmopt.Refuse(blaming(limit, jvmopt.TooLargeForOther, jvmopt.TooLargeForHeap), "%v is above %v", s, limit)
}

// blaming chooses between the VM's message for a limit that an option gave, and that for a default.
func blaming(limit size, ifGiven, ifDefault jvmopt.MessageID) jvmopt.MessageID {
	if limit.given() {
		return ifGiven
	}
	return ifDefault
}

// sumWithin refuses two sizes that were both given, and are too large together.
func sumWithin(first, second, limit size) *jvmopt.RefusalError {
	if !first.given() || !second.given() || first.bytes+second.bytes <= limit.bytes {
		return nil
	}
	return jvmopt.Refuse(blaming(limit, jvmopt.SumTooLarge, jvmopt.SumAboveHeap), "%v and %v add up to more than %v", first, second, limit)
}

// softLimitRefusal holds -Xsoftmx between the heap's first and largest sizes.
func (a askedSizes) softLimitRefusal(initial uint64) *jvmopt.RefusalError {
	switch {
	case !a.real || !a.soft.given():
		return nil
	case a.soft.bytes > a.maximum.bytes:
		return jvmopt.Refuse(jvmopt.TooLargeForHeap, "%v is above %v", a.soft, a.maximum)
	case a.soft.bytes < initial:
		return jvmopt.Refuse(jvmopt.BelowLeast, "%v is below the initial heap of %s", a.soft, units.FormatSize(initial))
	}
	return nil
}

// ceiling is the most that the generations may start with.
func (a askedSizes) ceiling() size {
	if a.initial.given() {
		return a.initial
	}
	return a.maximum
}

// leastSizes are the least that the generations can start with, given the options.
func (a askedSizes) leastSizes() (young, old uint64) {
	if !a.generational {
		return 0, max(a.old.bytes, leastHeap)
	}
	return max(a.young.bytes, gencon.MinGeneration), max(a.old.bytes, gencon.MinGeneration)
}

func (a askedSizes) nurseryRefusal() *jvmopt.RefusalError {
	if !a.generational {
		return nil
	}
	least, _ := a.leastSizes()
	return cmp.Or(atLeast(a.young, gencon.MinGeneration), within(a.young, a.ceiling()),
		atLeast(a.mostYoung, least), within(a.mostYoung, a.maximum))
}

func (a askedSizes) tenureRefusal() *jvmopt.RefusalError {
	least := uint64(leastHeap)
	if a.generational {
		least = gencon.MinGeneration
	}
	return cmp.Or(atLeast(a.old, least), within(a.old, a.ceiling()), atLeast(a.mostOld, least), within(a.mostOld, a.maximum))
}

// roomRefusal asks for room for both generations at the start.
func (a askedSizes) roomRefusal() *jvmopt.RefusalError {
	young, old := a.leastSizes()
	ceiling := a.ceiling()
	culprit := a.old
	if a.generational && a.young.given() {
		culprit = a.young
	}
	switch {
	case young+old <= ceiling.bytes:
		return nil
	case !culprit.given():
		return atLeast(ceiling, young+old)
	}
	return cmp.Or(sumWithin(a.young, a.old, ceiling), jvmopt.Refuse(blaming(ceiling, jvmopt.TooLargeForOther, jvmopt.TooLargeForHeap),
		"with %v, %v has no room for both the nursery and tenure, which need at least %s each",
		culprit, ceiling, units.OptionSize(gencon.MinGeneration)))
}

// divisionRefusal asks that the generations make up an -Xms exactly, and can reach their limits together.
func (a askedSizes) divisionRefusal() *jvmopt.RefusalError {
	switch {
	case a.generational && a.initial.given():
		return cmp.Or(a.generationsRefusal(), sumWithin(a.mostYoung, a.mostOld, a.maximum))
	case a.generational:
		return sumWithin(a.mostYoung, a.mostOld, a.maximum)
	case !a.initial.given():
		return nil
	case a.old.given() && a.old.bytes != a.initial.bytes:
		return jvmopt.Refuse(jvmopt.NotEqual, "%v does not agree with %v, as this policy has only one space", a.old, a.initial)
	case a.startsFull && !a.old.given():
		return reaches(a.mostOld, a.maximum.bytes, a.maximum)
	default:
		return reaches(a.mostOld, a.initial.bytes, a.initial)
	}
}

// reaches refuses a limit that was given, and is below what another size needs of its generation.
func reaches(limit size, needed uint64, other size) *jvmopt.RefusalError {
	if !limit.given() || limit.bytes >= needed {
		return nil
	}
	return jvmopt.Refuse(jvmopt.TooSmallForOther, "%v is too small for %v, which leaves it %s", limit, other, units.FormatSize(needed))
}

func (a askedSizes) generationsRefusal() *jvmopt.RefusalError {
	total, step := a.initial.bytes, 2*a.region
	rest := exact.Excess(total, a.young.bytes+a.old.bytes)
	switch {
	case a.young.given() && a.old.given() && rest != 0:
		return jvmopt.Refuse(jvmopt.SumNotEqual, "%v and %v add up to %s, and not to %v",
			a.young, a.old, units.FormatSize(total-rest), a.initial)
	case a.young.given():
		return reaches(a.mostOld, rest, a.initial)
	case a.old.given() && rest%step != 0:
		return cmp.Or(reaches(a.mostYoung, exact.RoundDown(rest, step), a.initial), jvmopt.Refuse(jvmopt.TooLargeForOther,
			"%v and %v leave a nursery that is no multiple of %s", a.old, a.initial, units.OptionSize(step)))
	case a.old.given():
		return reaches(a.mostYoung, rest, a.initial)
	}
	// The nursery starts from a quarter, and takes what a limit on tenure leaves over.
	mostYoung, mostOld := cmp.Or(a.mostYoung.bytes, total), cmp.Or(a.mostOld.bytes, total)
	young := max(exact.RoundDown(total/4, step), step, exact.Excess(total, mostOld))
	if young%step != 0 || total-min(young, mostYoung) > mostOld {
		return jvmopt.Refuse(jvmopt.SumTooSmall, "with %v, the nursery and tenure cannot add up to %v", a.mostOld, a.initial)
	}
	return nil
}

// edenRefusal is about the nursery's options as they were typed. The VM checks those under every policy.
func (a askedSizes) edenRefusal() *jvmopt.RefusalError {
	initial := a.initial
	if a.startsFull {
		initial = a.maximum
	}
	above := func(s, limit size) *jvmopt.RefusalError {
		return jvmopt.Refuse(jvmopt.TooLargeForOther, "%v is above %v", s, limit)
	}
	switch {
	case a.young.asked > a.maximum.bytes:
		return above(a.young, a.maximum)
	case a.mostYoung.asked > a.maximum.bytes:
		return above(a.mostYoung, a.maximum)
	case !a.youngIsFixed && a.initial.given() && a.young.asked > initial.bytes:
		return above(a.young, initial)
	}
	return nil
}

func init() { (*jvmopt.Section)(policyOptions).AddRule(checkNurseryBounds) }

// checkNurseryBounds is a rule of its own, since the VM's message depends on the policy.
func checkNurseryBounds(options *jvmopt.Set) error {
	o := (*option.Set)(options)
	if !option.Xmnx.Given(o) || option.Xmns.Get(o) <= option.Xmnx.Get(o) {
		return nil
	}
	id := jvmopt.TooLargeForOther
	if Collector(o) == gencon.Policy().Name {
		id = jvmopt.BelowLeast
	}
	return jvmopt.Refuse(id, "%s is above %s", option.Xmns.Typed(o), option.Xmnx.Typed(o))
}
