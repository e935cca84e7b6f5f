package lifecycle

import (
	"slices"
	"strings"

	"github.com/heapsim/heapsim/hooks"
)

// A symbol is a hook, told apart by its payload where order depends on it: the start of a
// scavenge cycle and that of a global cycle are two symbols.
type symbol int

// variantsOf names the symbols of a hook, in the order that variantOf counts them.
func variantsOf(id hooks.ID) []string {
	switch id {
	case hooks.IDGCCycleStart, hooks.IDGCCycleEnd, hooks.IDGCPostCycleEnd:
		return []string{"default", "global", "scavenge", "partial", "global-mark", "global-gc", "epsilon", "unknown"}
	case hooks.IDConcurrentPhaseStart, hooks.IDConcurrentPhaseEnd:
		return []string{"mark", "scavenge"}
	case hooks.IDAllocationFailureCycleStart:
		return []string{"", "nursery"}
	case hooks.IDScavengerBackOut:
		return []string{"cleared", "set"}
	}
	return []string{""}
}

func variantOf(event hooks.Event) int {
	cycle := func(t hooks.CycleType) int { return int(min(t.Kind(), hooks.CycleEpsilon+1)) }
	second := false
	switch e := event.(type) {
	case *hooks.GCCycleStart:
		return cycle(e.CycleType)
	case *hooks.GCCycleEnd:
		return cycle(e.CycleType)
	case *hooks.GCPostCycleEnd:
		return cycle(e.CycleType)
	case *hooks.ConcurrentPhaseStart:
		second = e.ConcurrentStats.CycleType == hooks.CycleScavenge
	case *hooks.ConcurrentPhaseEnd:
		second = e.ConcurrentStats.CycleType == hooks.CycleScavenge
	case *hooks.AllocationFailureCycleStart:
		second = e.SubSpaceType == hooks.SubSpaceNew
	case *hooks.ScavengerBackOut:
		second = bool(e.Value)
	}
	if second {
		return 1
	}
	return 0
}

// An alphabet numbers the symbols. Those of one hook are adjacent.
type alphabet struct {
	first  [hooks.Count + 1]symbol
	names  []string
	chatty []bool
}

func newAlphabet() *alphabet {
	a := &alphabet{}
	for id := range hooks.ID(hooks.Count) {
		for _, variant := range variantsOf(id) {
			name := id.Info().Short
			if variant != "" {
				name += "(" + variant + ")"
			}
			a.names = append(a.names, name)
			a.chatty = append(a.chatty, id.Info().Chatty)
		}
		a.first[id+1] = symbol(len(a.names))
	}
	return a
}

func (a *alphabet) of(e hooks.Event) symbol { return a.first[e.ID()] + symbol(variantOf(e)) }

// all returns every symbol of a hook.
func (a *alphabet) all(id hooks.ID) []symbol {
	var symbols []symbol
	for s := a.first[id]; s < a.first[id+1]; s++ {
		symbols = append(symbols, s)
	}
	return symbols
}

// named returns the symbols that a word of a grammar stands for.
func (a *alphabet) named(word string) []symbol {
	name, variant, narrowed := strings.Cut(word, ":")
	id, known := hooks.Lookup(name)
	index := slices.Index(variantsOf(id), variant)
	switch {
	case !known || narrowed && index < 0:
		panic("lifecycle: no hook " + word)
	case narrowed:
		return []symbol{a.first[id] + symbol(index)}
	}
	return a.all(id)
}
