package lifecycle

import (
	"strings"

	"github.com/heapsim/heapsim/hooks"
)

// generic is what any collector must obey: it may fire any hook, but starts and ends pair up,
// and work that stops the application lies inside a pause.
func generic() grammar {
	g := grammar{
		closed: []production{{
			"pauses", "exclusive access is taken, acquired and released, in that order",
			`(EXCLUSIVE_ACCESS EXCLUSIVE_ACCESS_ACQUIRE
			(SYSTEM_GC_START | SYSTEM_GC_END | ALLOCATION_FAILURE_START | ALLOCATION_FAILURE_END)*
			EXCLUSIVE_ACCESS_RELEASE)*`,
		}},
		open: []production{{
			"global mark phase", "a global mark phase ends or is continued, and a global collection ends",
			`(GC_CYCLE_START:global-mark GC_CYCLE_END:global-mark GC_POST_CYCLE_END:global-mark?
			| (GC_CYCLE_START:global-gc | GC_CYCLE_START:global-mark GC_CYCLE_CONTINUE)
			GC_CYCLE_END:global-gc GC_POST_CYCLE_END:global-gc?)*`,
		}, {
			"global cycle", "a cycle ends or is aborted before the next of its type starts",
			`(GC_CYCLE_START:global GC_CYCLE_END:global GC_POST_CYCLE_END:global?
			| GC_CYCLE_START:global? CONCURRENT_ABORTED GC_POST_CYCLE_END:global)*`,
		}},
	}
	for _, kind := range []string{"default", "scavenge", "partial", "epsilon", "unknown"} {
		g.open = append(g.open, production{
			kind + " cycle", "a cycle ends before the next of its type starts",
			strings.ReplaceAll("(GC_CYCLE_START:T GC_CYCLE_END:T GC_POST_CYCLE_END:T?)*", ":T", ":"+kind),
		})
	}
	for _, end := range hooks.Catalogue() {
		g.fires += " " + end.Short
		if start, closes := hooks.Lookup(end.Closes); closes {
			g.open = append(g.open, pair(start, end.ID)...)
		}
	}
	return g
}

// pair returns the rule for a start and the end that closes it, unless another rule has them.
func pair(start, end hooks.ID) []production {
	from, to := start.Info().Short, end.Info().Short
	switch start {
	case hooks.IDHeapNew, hooks.IDGCCycleStart, hooks.IDExclusiveAccessAcquire, hooks.IDConcurrentBackgroundThreadActivated:
		return nil
	case hooks.IDConcurrentPhaseStart, hooks.IDAllocationFailureCycleStart:
		// Phases overlap and an abort drops one; nogc leaves a failed attempt open.
		return []production{{"pairs", to + " comes after a " + from, "(" + from + " (" + from + " | " + to + ")*)?"}}
	}
	return []production{{"pairs", from + " and " + to + " take turns", "(" + from + " " + to + ")*"}}
}
