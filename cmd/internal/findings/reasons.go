package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// reasons counts how often each of the log's reasons was given. An enumeration has few texts, so it stays small.
type reasons[T fmt.Stringer] struct {
	counts []reasonCount[T]
	total  uint64
}

type reasonCount[T fmt.Stringer] struct {
	reason T
	times  uint64
}

// add reports whether the reason is new.
func (r *reasons[T]) add(reason T) bool {
	r.total++
	for i := range r.counts {
		if r.counts[i].reason.String() == reason.String() {
			r.counts[i].times++
			return false
		}
	}
	r.counts = append(r.counts, reasonCount[T]{reason, 1})
	return true
}

func (r *reasons[T]) commonestFirst() []reasonCount[T] {
	return slices.SortedStableFunc(slices.Values(r.counts), func(a, b reasonCount[T]) int { return cmp.Compare(b.times, a.times) })
}

func (r *reasons[T]) String() string {
	var parts []string
	for _, c := range r.commonestFirst() {
		parts = append(parts, fmt.Sprintf("%q (%s)", c.reason.String(), count(c.times, "time")))
	}
	return strings.Join(parts, ", ")
}

// advice joins what adviceFor says of each reason, without repeats.
func (r *reasons[T]) advice(adviceFor func(T) string) string {
	var sentences []string
	for _, c := range r.commonestFirst() {
		if sentence := adviceFor(c.reason); !slices.Contains(sentences, sentence) {
			sentences = append(sentences, sentence)
		}
	}
	return strings.Join(sentences, " ")
}

// weightOfNew puts the first case of each reason before any repeat, so that the evidence shows them all.
func weightOfNew(isNew bool) float64 {
	if isNew {
		return 1
	}
	return 0
}
