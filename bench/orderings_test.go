package bench

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim"
)

const outOfMemory = -1

// timed is a run that took so long, and then as long as each of its reruns.
func timed(collector string, ns int64, rerunNs ...int64) Row {
	metrics := func(ns int64) Metrics {
		m := Metrics{Summary: heapsim.Summary{Collector: collector, Outcome: heapsim.Completed, Globals: 9}, WorkloadNs: ns, DistilledNs: 1}
		m.DistilledCPUNs = 1
		m.CPUNs = 1
		if ns == outOfMemory {
			m.Outcome = heapsim.OutOfMemory
		}
		return m.withShutdown()
	}
	row := Row{Metrics: metrics(ns)}
	for _, ns := range rerunNs {
		row.reruns = append(row.reruns, new(metrics(ns)))
	}
	return row
}

func TestAnOrderingIsMarkedOnlyWhereItFlips(t *testing.T) {
	for want, rows := range map[string][]Row{
		"a < b":                      {timed("b", 11, 21, 6), timed("a", 10, 20, 5)},
		"a = b":                      {timed("a", 10, 20), timed("b", 10, 20)},
		"tied ~ parted":              {timed("tied", 10, 20), timed("parted", 10, 21)},
		"a ~ b < c":                  {timed("a", 10, 10, 25), timed("b", 20, 20, 20), timed("c", 30, 30, 30)},
		"a ~ b ~ c  (but b < c)":     {timed("a", 10, 40), timed("b", 20, 20), timed("c", 30, 30)},
		"a ~ b ~ c  (but a < c)":     {timed("a", 10, 25, 10), timed("b", 20, 20, 35), timed("c", 30, 30, 30)},
		"fragile ~ b":                {timed("fragile", 10, outOfMemory), timed("b", 20, 20)},
		"lucky first seed < unlucky": {timed("lucky first seed", 10, 15), timed("unlucky", 12, 12), timed("unlucky", 28)},
	} {
		groups := groupsOf(rows)
		assert.Equal(t, []string{"elapsed", want}, orderLines(groups)[0])
	}

	groups := groupsOf([]Row{timed("a", 10, 25), timed("b", 20, 20), timed("c", 30, 30)})
	assert.Equal(t, []string{flipMark}, groups[1].marks(lbo))
	assert.Empty(t, groups[1].marks(cpuLBO))
	assert.Empty(t, groups[2].marks(lbo))
	assert.Equal(t, "none", groups[2].flipsCell())
}

func TestRivalsShareAProgramAndAHeapUnlessOnlyTheHeapVaries(t *testing.T) {
	itself := func(c contest) contest { return c }
	small, large, other := contest{heap: "8m"}, contest{heap: "16m"}, contest{workload: "other", heap: "8m"}
	assert.Equal(t, [][]contest{{small, small}}, rivalsAmong([]contest{small, large, other, small}, itself))
	assert.Equal(t, [][]contest{{small, large}}, rivalsAmong([]contest{small, large, other}, itself))
	assert.Empty(t, rivalsAmong([]contest{small, other}, itself))
}

func TestTheGeometricMeanCanFlipThoughEachWorkloadHolds(t *testing.T) {
	rows := []Row{timed("a", 2, 3), timed("b", 4, 4), timed("a", 8, 12), timed("b", 5, 5), timed("c", outOfMemory)}
	for i, workload := range []string{"one", "one", "two", "two", "two"} {
		rows[i].GivenWorkload = workload
	}
	groups := groupsOf(rows)
	assert.Empty(t, groups[0].flips)
	assert.Equal(t, [][]string{{"a", "default", "4.000 ~", "1.000"}, {"b", "default", "4.472 ~", "1.000"}}, suiteTable(groups).Lines[1:])
}
