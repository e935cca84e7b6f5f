package bench

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/printable"
)

// This file asks whether the order of rival groups, by some figure, holds in their reruns.

// flipMark follows a figure whose order against a rival's flips within the cost model's error.
const flipMark = "~"

// headlines are the figures whose orders are spelt out. In each, less is better.
var headlines = []*figure{elapsed, cpuLBO, maxWorkloadPause, p99Latency}

// standing is a group's figure under the costs as given, and under each model of their error.
type standing struct {
	*group
	mean float64
	// underModels is NaN where the rerun has no such figure.
	underModels []float64
	// mayFail says that a rerun ran out of memory.
	mayFail bool
}

// wasRerun reports whether the group's first seed completed, and was run under the models.
func (g *group) wasRerun() bool { return len(g.first.reruns) > 0 }

func (g *group) failsUnderAModel() bool {
	return slices.ContainsFunc(g.first.reruns, func(m *Metrics) bool { return m != nil && m.Outcome != heapsim.Completed })
}

// standingIn moves the mean of all seeds by as much as each model moved the first seed.
func (g *group) standingIn(f *figure) standing {
	first := g.completed[0]
	s := standing{group: g, mean: g.estimate(f).mean, mayFail: g.failsUnderAModel()}
	for _, metrics := range g.first.reruns {
		value := math.NaN()
		if metrics != nil && metrics.Outcome == heapsim.Completed {
			rerun := first
			rerun.Metrics = *metrics
			value = rounded(s.mean + rounded(f.of(rerun)) - rounded(f.of(first)))
		}
		s.underModels = append(s.underModels, value)
	}
	return s
}

// flipsWith reports whether a model reverses the order of the two, or parts them where they tied.
// A run that may not complete has no safe place in any order.
func (s standing) flipsWith(rival standing) bool {
	if s.mayFail || rival.mayFail {
		return true
	}
	for i := range min(len(s.underModels), len(rival.underModels)) {
		lead := s.underModels[i] - rival.underModels[i]
		if lead > 0 && s.mean <= rival.mean || lead < 0 && s.mean >= rival.mean {
			return true
		}
	}
	return false
}

func (s standing) flipsAmong(rivals []standing) bool {
	return slices.ContainsFunc(rivals, func(rival standing) bool { return rival.group != s.group && s.flipsWith(rival) })
}

// ordering is rivals in rising order of one figure.
type ordering []standing

func orderBy(f *figure, rivals []*group) (o ordering) {
	for _, g := range rivals {
		if g.wasRerun() && g.estimate(f).n > 0 {
			o = append(o, g.standingIn(f))
		}
	}
	slices.SortStableFunc(o, func(a, b standing) int { return cmp.Compare(a.mean, b.mean) })
	return o
}

// holdsAt reports whether all who stand before place i stay ahead of all the rest.
func (o ordering) holdsAt(i int) bool {
	return !slices.ContainsFunc(o[:i], func(ahead standing) bool { return slices.ContainsFunc(o[i:], ahead.flipsWith) })
}

// leadsFrom is the first place from which the one at i stays ahead of all.
func (o ordering) leadsFrom(i int) int {
	from := len(o)
	for from > i+1 && o[from-1].mean > o[i].mean && !o[i].flipsWith(o[from-1]) {
		from--
	}
	return from
}

// text joins the names with signs. A chain of flips can hide that its ends are safely apart, so it adds those leads.
func (o ordering) text(name func(*group) string) string {
	chain := []string{name(o[0].group)}
	var leads []string
	for i := 1; i < len(o); i++ {
		sign := "<"
		if !o.holdsAt(i) {
			sign = flipMark
		} else if o[i-1].mean == o[i].mean {
			sign = "="
		}
		chain = append(chain, sign, name(o[i].group))
		if lead := o.hiddenLead(i-1, name); lead != "" {
			leads = append(leads, lead)
		}
	}
	if len(leads) == 0 {
		return strings.Join(chain, " ")
	}
	return strings.Join(chain, " ") + "  (but " + strings.Join(leads, "; ") + ")"
}

// hiddenLead says whom the one at i always beats, unless the chain shows that already.
func (o ordering) hiddenLead(i int, name func(*group) string) string {
	from := o.leadsFrom(i)
	if from == len(o) {
		return ""
	}
	for place := i + 1; place <= from; place++ {
		if o.holdsAt(place) {
			return ""
		}
	}
	lead := name(o[i].group) + " < " + name(o[from].group)
	if from < len(o)-1 {
		lead += " onwards"
	}
	return lead
}

func rivalGroups(groups []*group) [][]*group {
	return rivalsAmong(groups, func(g *group) contest { return contest{g.first.GivenWorkload, g.first.Workload, g.first.Heap} })
}

// markFlips gives each group the figures in which it changes places with a rival.
func markFlips(groups []*group) {
	for _, rivals := range rivalGroups(groups) {
		for _, f := range allFigures() {
			o := orderBy(f, rivals)
			for _, s := range o {
				if s.flipsAmong(o) {
					s.flips = append(s.flips, f)
				}
			}
		}
	}
}

// orderLines spell out each contest's order by the headline figures, as pairs of a heading and an order.
func orderLines(groups []*group) (lines [][]string) {
	for _, rivals := range rivalGroups(groups) {
		name := (*group).name
		var scope []string
		if slices.ContainsFunc(groups, func(g *group) bool { return g.first.Workload != rivals[0].first.Workload }) {
			scope = append(scope, printable.Line(rivals[0].first.Workload))
		}
		if rivals[0].first.Heap != rivals[1].first.Heap {
			name = func(g *group) string { return g.first.Heap }
		} else if slices.ContainsFunc(groups, func(g *group) bool { return g.first.Heap != rivals[0].first.Heap }) {
			scope = append(scope, "heap "+rivals[0].first.Heap)
		}
		for _, f := range headlines {
			heading := f.heading
			if f == maxWorkloadPause && !worthShowing(f, groups) {
				heading = maxPause.heading // the two are equal, and the table shows this one
			}
			if o := orderBy(f, rivals); len(o) > 1 {
				lines = append(lines, []string{strings.Join(append(slices.Clone(scope), heading), ", "), o.text(name)})
			}
		}
	}
	return lines
}
