package chart

import (
	"bytes"
	"image/color"
	"image/png"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/plot/vg"
)

func TestCrowdedLabelsKeepApartAndInside(t *testing.T) {
	frame := vg.Rectangle{Max: vg.Point{X: 300, Y: 200}}
	points := slices.Concat(slices.Repeat([]vg.Point{{X: 150, Y: 100}}, 12), slices.Repeat([]vg.Point{frame.Max}, 4))
	line := covering(vg.Point{X: 0, Y: 100}, vg.Point{X: 300, Y: 100})
	boxes := arrange(points, slices.Repeat([]vg.Point{{X: 20, Y: 9}}, len(points)), frame, line)
	require.Len(t, boxes, len(points))
	for i, box := range boxes {
		inside := vg.Rectangle{Min: nearestIn(frame, box.Min), Max: nearestIn(frame, box.Max)}
		assert.Equal(t, inside, box)
		assert.False(t, box.Min.Y < 100 && box.Max.Y > 100, "label %d lies on the line", i)
		assert.False(t, slices.ContainsFunc(boxes[:i], func(other vg.Rectangle) bool { return overlap(box, other) }), i)
	}
}

func TestNoNameIsCutAtTheEdge(t *testing.T) {
	for name, count := range map[string]int{"threads=": 8, "-Xgc:scvTenureAge=": 40, strings.Repeat("-Xgc:concurrentScavenge ", 4): 3} {
		c := Chart{Series: []Series{{Name: "gencon", Marked: true, Points: []Point{{X: 0, Y: 1}, {X: 1, Y: 2}}}}}
		for i := range count {
			c.X.Names = append(c.X.Names, name+strconv.Itoa(i))
		}
		var file bytes.Buffer
		require.NoError(t, c.Write(&file, "png", 420, 260))
		picture, err := png.Decode(&file)
		require.NoError(t, err)
		size := picture.Bounds().Size()
		inked := func(x, y int) bool { return color.GrayModel.Convert(picture.At(x, y)).(color.Gray).Y < 0x80 }
		for y := range size.Y {
			require.False(t, inked(0, y), "the left edge, with %s", name)
		}
		for x := range size.X - 1 { // the last column and row may be only partly painted
			require.False(t, inked(x, size.Y-2), "the lower edge, with %s", name)
		}
	}
}

func TestAnAxisThroughValuesIsSpacedToShowThem(t *testing.T) {
	through := func(values ...float64) Axis {
		var ticks []Tick
		for _, value := range values {
			ticks = append(ticks, Tick{value, strconv.FormatFloat(value, 'f', -1, 64)})
		}
		return AxisThrough("threads", ticks)
	}
	assert.True(t, through(16, 1, 2, 4, 8).Log)
	assert.False(t, through(1, 2, 3, 4).Log)
	assert.False(t, through(0, 1, 10, 100).Log)

	var labels []string
	for _, tick := range through(0, 1, 10, 100).Ticks(0, 100) {
		labels = append(labels, tick.Label)
	}
	assert.Equal(t, []string{"0", "", "10", "100"}, labels, "a label that would touch another is left out")
}
