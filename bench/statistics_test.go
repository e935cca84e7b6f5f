package bench

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/chart"
)

func TestTheIntervalIsStudents(t *testing.T) {
	e := estimateOf([]float64{1, 2, 3, 4, 5})
	assert.Equal(t, 3.0, e.mean)
	assert.InDelta(t, 2.776*0.7071, e.margin, 0.001) // t for 4 degrees of freedom, times the standard error
	assert.Equal(t, estimate{7, 0, 1}, estimateOf([]float64{7}))
}

func TestLowerBoundOverheadIsAgainstTheSameSeedsCompletedRuns(t *testing.T) {
	row := func(collector string, seed uint64, outcome heapsim.Outcome, elapsed, distilled int64) Row {
		return Row{Metrics: Metrics{Summary: heapsim.Summary{Collector: collector, Seed: seed, Outcome: outcome}, WorkloadNs: elapsed, DistilledNs: distilled}}
	}
	groups := groupsOf([]Row{
		row("a", 0, heapsim.Completed, 150, 100), row("a", 1, heapsim.Completed, 500, 200),
		row("b", 0, heapsim.Completed, 120, 110), row("b", 1, heapsim.OutOfMemory, 10, 5),
	})
	require.Len(t, groups, 2)
	assert.Equal(t, 2.0, groups[0].estimate(lbo).mean)
	assert.Equal(t, estimate{1.2, 0, 1}, groups[1].estimate(lbo))
	assert.Equal(t, "1 of 2 completed", groups[1].outcome())
}

func TestTheSearchLooksRoundAnUnevenEdge(t *testing.T) {
	s := search{step: 1, limit: 100, try: func(size uint64) (bool, error) { return size == 18 || size >= 20 && size != 21, nil }}
	found, err := s.run(5)
	require.NoError(t, err)
	assert.EqualValues(t, 18, found.Bytes)
	assert.Equal(t, []uint64{19, 21}, found.FailsAt)
}

func TestFreeBlocks(t *testing.T) {
	largest, free := freeBlocks(
		[]heap.Range{{Start: 0, End: 100}, {Start: 200, End: 300}},
		[]heap.Range{{Start: 10, End: 20}, {Start: 90, End: 100}, {Start: 150, End: 210}})
	assert.Equal(t, [2]uint64{90, 10 + 70 + 90}, [2]uint64{largest, free})
}

func TestTheFrontierDropsWhatIsBeatenOnBothCounts(t *testing.T) {
	assert.Equal(t, []chart.Point{{X: 1, Y: 60}, {X: 3, Y: 90}},
		unbeaten([]chart.Point{{X: 3, Y: 90}, {X: 2, Y: 55}, {X: 1, Y: 50}, {X: 1, Y: 60}, {X: 4, Y: 90}}))
}
