package fit

import (
	"context"
	"fmt"
	"slices"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/workloads"
)

// A doubt is something that a log may leave open, and a way for the program to be otherwise.
type doubt struct {
	name, unknown, settle string
	// factors multiply the lifetimes. One for the lasting class makes it die after that share of the run.
	factors map[class]float64
}

func doubtsAbout(y *History) []doubt {
	tenured := "how much of the tenured data is dead: the log has no global collection"
	settleTenured := "the same run with -Xgcpolicy:optthruput, whose every collection shows the live data"
	if y.Figures().Live > 0 {
		tenured = "how long data lives between the global collections"
		settleTenured = "the same run in a heap a third smaller"
	}
	young := "how soon objects die that are dead by the next collection"
	settleYoung := "the same run with a quarter of the nursery"
	if family := hooks.FamilyOf(y.policy()); family != hooks.FamilyGenerational {
		settleYoung = "the same run with -Xgcpolicy:gencon"
	}
	doubts := []doubt{
		{"old data stays", tenured, settleTenured, map[class]float64{old: 30}},
		{"old data dies sooner", tenured, settleTenured, map[class]float64{old: 0.4, lasting: 0.5}},
		{"young data lives longer", young, settleYoung, map[class]float64{short: 2, medium: 0.7}},
		{"young data dies sooner", young, settleYoung, map[class]float64{short: 0.25, medium: 1.4}},
	}
	if y.Figures().Moved() == 0 { // nothing at all shows the young objects
		doubts[2].factors = map[class]float64{short: 3, medium: 3, long: 1.5}
		doubts[3].factors = map[class]float64{short: 0.2, medium: 0.2, long: 0.4}
	}
	return doubts
}

// alternative spells a doubt as changes to a plan. A strength below 1 makes it milder.
func (d *doubt) alternative(p *program, plan *workloads.Plan, strength float64) workloads.Alternative {
	a := workloads.Alternative{Name: d.name, Unknown: d.unknown, Settle: d.settle}
	for c := range classes {
		factor, changes := d.factors[c]
		if !changes || !hasClass(plan, c) {
			continue
		}
		path := fmt.Sprintf("threads.%s.phases.*.objects.%s.", groupName, classNames[c])
		lifetime := p.lifetimes[c] * exact.Pow(factor, strength)
		if c == lasting {
			lifetime = p.total() * factor / (strength * strength)
			a.Set = append(a.Set, path+"model=exponential")
		}
		a.Set = append(a.Set, path+"lifetime="+units.OptionSize(max(1, roundSize(lifetime))))
	}
	return a
}

func hasClass(plan *workloads.Plan, c class) bool {
	return slices.ContainsFunc(plan.Threads[0].Phases, func(phase workloads.Phase) bool {
		return slices.ContainsFunc(phase.Objects, func(item workloads.Item) bool { return item.Name == classNames[c] })
	})
}

// findAlternatives keeps each doubt in the strongest form that fits the logs about as well as the best model does.
func (f *fitter) findAlternatives(ctx context.Context, best *trial) (kept []workloads.Alternative, err error) {
	// Two real runs of one program differ by about this much.
	const asGood = 6
	doubts := doubtsAbout(f.logs[0])
	found := make([]*workloads.Alternative, len(doubts))
	for _, strength := range []float64{1, 0.3} {
		for i, d := range doubts {
			a := d.alternative(best.program, best.plan, strength)
			if found[i] != nil || len(a.Set) == 0 || f.runsLeft < len(f.logs) {
				continue
			}
			plan := *best.plan
			plan.Alternatives = []workloads.Alternative{a}
			changed, err := plan.Alternative(a.Name)
			if err != nil {
				return nil, err
			}
			t, err := f.try(ctx, best.program, changed)
			if err != nil {
				return nil, err
			}
			if t.completed == best.completed && t.misfit <= 1.5*best.misfit+asGood*float64(len(f.logs)) {
				found[i] = &a
			}
		}
	}
	for _, a := range found {
		if a != nil {
			kept = append(kept, *a)
		}
	}
	return kept, nil
}
