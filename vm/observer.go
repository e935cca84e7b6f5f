package vm

import (
	"strconv"
	"strings"
	"time"

	"github.com/heapsim/heapsim/internal/units"
)

// Observer sees what the hooks do not say. Any of its functions may be nil. They must only read:
// observing never changes a run.
type Observer struct {
	// Start gets the VM before the first event. From a hook listener, the observer can then read
	// its Areas, Cards, Heap and Live.
	Start func(*VM)
	// Decision gets each choice that a heuristic makes.
	Decision func(Decision)
	// Slice gets each stretch of time for which a thread had a CPU, pauses that it ran included.
	// A computation of over a millisecond is one stretch from pause to pause, even if it shared its CPU.
	Slice func(t *Thread, start, end time.Duration)
	// Inspection gets each object that a collector works on outside its trace.
	Inspection func(Inspection)
}

// Decision is a heuristic's choice and the reason for it.
type Decision struct {
	// Topic is the question, in a word or two: "percolate", "compact", "tenure age".
	Topic string
	// Outcome is the answer: "percolate", "scavenge", "expand".
	Outcome string
	// Rule is the rule that applied, as a sentence in which {name} stands for the Number so named.
	// Words that must agree with a count are written as in {name?region is|regions are}.
	Rule string
	// Routine says that the usual thing happened, or that nothing changed.
	Routine bool
	// Lasting says that the rule is likely to apply again and again, so that only its first time is news.
	Lasting bool

	numbers [maxNumbers]Number
}

// maxNumbers lets a Decision be made without allocating.
const maxNumbers = 6

// Decide makes a decision that rests on up to six numbers.
func Decide(topic, outcome, rule string, numbers ...Number) Decision {
	d := Decision{Topic: topic, Outcome: outcome, Rule: rule}
	copy(d.numbers[:len(numbers)], numbers)
	return d
}

// RoutineIf returns the decision with Routine set as given.
func (d Decision) RoutineIf(routine bool) Decision {
	d.Routine = routine
	return d
}

// AsLasting returns the decision with Lasting set.
func (d Decision) AsLasting() Decision {
	d.Lasting = true
	return d
}

// Numbers are the figures behind the decision.
func (d Decision) Numbers() []Number {
	n := 0
	for n < maxNumbers && d.numbers[n].Name != "" {
		n++
	}
	return d.numbers[:n]
}

// String is the rule with its numbers filled in.
func (d Decision) String() string {
	sentence := d.Rule
	for _, n := range d.Numbers() {
		sentence = strings.ReplaceAll(sentence, "{"+n.Name+"}", n.String())
		sentence = n.chooseWords(sentence)
	}
	return sentence
}

// chooseWords replaces each {name?one|many} by the words that agree with the number as it is printed.
func (n Number) chooseWords(sentence string) string {
	before, rest, found := strings.Cut(sentence, "{"+n.Name+"?")
	if !found {
		return sentence
	}
	choices, after, _ := strings.Cut(rest, "}")
	one, words, _ := strings.Cut(choices, "|")
	if n.String() == "1" {
		words = one
	}
	return before + words + n.chooseWords(after)
}

// Number is one figure behind a decision.
type Number struct {
	Name  string
	Value float64
	Unit  string // "bytes", "ns", "%", or "" for a count or a ratio
}

// Bytes is a size.
func Bytes(name string, n uint64) Number { return Number{name, float64(n), "bytes"} }

// Count is a number of things, or a plain ratio.
func Count[N int | uint64 | float32 | float64](name string, n N) Number {
	return Number{name, float64(n), ""}
}

// Percent is a share, where 100 is the whole.
func Percent[N int | uint64 | float32 | float64](name string, n N) Number {
	return Number{name, float64(n), "%"}
}

// Time is a duration.
func Time(name string, d time.Duration) Number { return Number{name, float64(d), "ns"} }

func (n Number) String() string {
	switch n.Unit {
	case "bytes":
		return units.FormatSize(uint64(n.Value))
	case "ns":
		return units.FormatDuration(int64(n.Value))
	}
	digits := strconv.FormatFloat(n.Value, 'f', 2, 64)
	return strings.TrimSuffix(strings.TrimRight(digits, "0"), ".") + n.Unit
}

// Explain hands a decision to the observer, if there is one.
func (v *VM) Explain(d Decision) { v.settings.Observer.explain(d) }

func (o *Observer) explain(d Decision) {
	if o.Decision != nil {
		o.Decision(d)
	}
}

// observeSlice tells the observer of the running slice, which t ends at that time.
func (v *VM) observeSlice(t *Thread, end time.Duration) {
	if observe := v.settings.Observer.Slice; observe != nil && end > v.scheduler.sliceStart {
		observe(t, v.scheduler.sliceStart, end)
	}
}
