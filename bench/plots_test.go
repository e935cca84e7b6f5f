package bench

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/internal/chart"
)

func TestVariantsThatAreNumbersMakeAScale(t *testing.T) {
	for _, c := range []struct {
		variants []string
		want     *scale
	}{
		{[]string{"-Xgcthreads1", "-Xgcthreads16"}, &scale{"-Xgcthreads", map[string]float64{"1": 1, "16": 16}}},
		{[]string{"-Xmn512k", "default", "-Xmn1m"}, &scale{"-Xmn", map[string]float64{"512k": 1 << 19, "1m": 1 << 20}}},
		{[]string{"threads.0.start=30s", "threads.0.start=1m"}, &scale{"threads.0.start", map[string]float64{"30s": 30e9, "1m": 60e9}}},
		{[]string{"-cost=markByte=500ps", "-cost=markByte=2ns"}, &scale{"-cost=markByte", map[string]float64{"500ps": 0.5, "2ns": 2}}},
		{[]string{"-cpus=1 old=0", "-cpus=2 old=5%", "-cpus=2 old=1"}, &scale{"old", map[string]float64{"0": 0, "5%": 0.05, "1": 1}}},
		{[]string{"-costs=omr", "-costs=openj9"}, nil},
		{[]string{"default", "-Xmn1m -Xgc:concurrentScavenge"}, nil},
	} {
		assert.Equal(t, c.want, scaleOf(c.variants), c.variants)
	}
}

func TestASweepOverThreadCountsIsALineAlongThem(t *testing.T) {
	var rows []Row
	for i, variant := range []string{"-Xgcthreads8", "-Xgcthreads1", "-Xgcthreads2", ""} {
		row := timed("gencon", int64(10+i))
		row.Variant = variant
		row.MaxWorkloadPauseNs = new(int64(100))
		rows = append(rows, row)
	}
	rows[0].Globals = 0
	d := newDrawing(groupsOf(rows))
	p := d.overhead(lbo, "")
	assert.Empty(t, p.X.Names)
	require.Len(t, p.Series, 2)
	assert.Equal(t, chart.Series{
		Name: "gencon", Marked: true, Points: []chart.Point{{X: 1, Y: 11}, {X: 2, Y: 12}, {X: 8, Y: 10}}, Labels: []string{"", "", "few GCs"},
	}, p.Series[0])
	assert.Equal(t, []chart.Point{{X: 1, Y: 13}, {X: 8, Y: 13}}, p.Series[1].Points, "the default is a level")
	assert.Equal(t, []string{"8", "1", "2", "default"}, d.frontier().Series[0].Labels)
}
