package costfile

import (
	"slices"
	"strings"

	"github.com/heapsim/heapsim/vm"
)

// firstVersion had fewer constants. Balanced and metronome borrowed those of the standard collectors.
const firstVersion = "1"

// laterConstant is one that the first version lacks.
type laterConstant struct {
	name string
	// lenders did its job in the first version, added up. If there are none, that work was free.
	lenders []string
}

var laterConstants = []laterConstant{
	{"copyForwardFixed", []string{"scavengeFixed"}},
	{"copyForwardObject", []string{"scavengeObject"}},
	{"copyForwardByte", []string{"scavengeByte"}},
	{"quantumFixed", []string{"pauseFixed"}},
	{"metronomeCycleFixed", []string{"collectionFixed", "markFixed"}},
	{"metronomeMarkObject", []string{"markObject"}},
	{name: "metronomeSweepMiB"}, {name: "balancedFixed"}, {name: "cardObject"},
	{name: "storeCheck"}, {name: "loadCheck"}, {name: "safepointFixed"},
	{name: "parallelContention"}, {name: "cacheMiss"}, {name: "memoryMiss"},
}

// migrate lets a file of the first version go on meaning what it meant, given the constants that it
// named, in lower case. What it set for a lender it also set for the borrower, up to the borrower's limit.
// If it named every constant, it was a whole model, and the work that was free stays free.
func migrate(costs *vm.Costs, named map[string]bool) {
	isNamed := func(name string) bool { return named[strings.ToLower(name)] }
	byName := map[string]constant{}
	whole := true
	for _, c := range constants(costs) {
		byName[c.name] = c
		later := slices.ContainsFunc(laterConstants, func(l laterConstant) bool { return l.name == c.name })
		whole = whole && (later || isNamed(c.name))
	}
	for _, later := range laterConstants {
		if isNamed(later.name) || !whole && !slices.ContainsFunc(later.lenders, isNamed) {
			continue
		}
		var sum vm.Cost
		for _, lender := range later.lenders {
			sum += *byName[lender].value
		}
		borrower := byName[later.name]
		*borrower.value = min(sum, borrower.most)
	}
}
