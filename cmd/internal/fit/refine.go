package fit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"

	"github.com/heapsim/heapsim/internal/exact"
)

// firstThatCompletes gives the program less live data until it fits its heap. An estimate errs upwards,
// since what a collection leaves includes gaps.
func (f *fitter) firstThatCompletes(ctx context.Context, p *program) (*trial, error) {
	const tries, less = 4, -0.1
	for try := 1; ; try++ {
		t, err := f.tryProgram(ctx, p)
		if err != nil || t.completed || try == tries || f.logs[0].ranOut {
			return t, err
		}
		p = p.adjusted([]float64{0, 0, less, less})
	}
}

// findBursts is for a model that collects too often because its nursery stays too small. A VM grows that when
// scavenges follow each other closely, which a phase's mean pace hides.
func (f *fitter) findBursts(ctx context.Context, start *trial) (*trial, error) {
	const tries, closeEnough, highest = 5, 1.03, 16
	want := float64(len(f.logs[0].collections))
	excess := func(t *trial) float64 { return float64(len(t.runs[0].collections)) / want }
	if first, most := nurserySizes(f.logs[0]); first == most || excess(start) < closeEnough {
		return start, nil
	}
	best := start
	low, high := 1.0, float64(highest)
	for range tries {
		p := *start.program
		p.burst = roundFigures(math.Sqrt(low*high), 3)
		t, err := f.tryProgram(ctx, &p)
		if err != nil {
			return nil, err
		}
		if t.misfit < best.misfit {
			best = t
		}
		switch {
		case excess(t) > closeEnough:
			low = p.burst
		case excess(t) < 1/closeEnough:
			high = p.burst
		default:
			return best, nil
		}
	}
	return best, nil
}

// The dimensions of the search. Each is the logarithm of a factor on the shares of some classes.
var dimensions = [][]class{{short}, {medium, long}, {old}, {lasting}}

// adjusted returns the program with its shares multiplied.
func (p *program) adjusted(x []float64) *program {
	changed := *p
	changed.shares = slices.Clone(p.shares)
	changed.initial *= exact.Exp(roundStep(x[len(x)-1]))
	for k := range changed.shares {
		of, sum := &changed.shares[k], 0.0
		for d, group := range dimensions {
			for _, c := range group {
				of[c] *= exact.Exp(roundStep(x[d]))
				sum += of[c]
			}
		}
		for c := range of {
			of[c] /= max(sum, 1)
		}
	}
	return &changed
}

// roundStep hides the last bits of the optimiser's sums, which differ between CPUs.
func roundStep(x float64) float64 { return math.Round(x*997) / 997 }

// refine searches near the estimate by simulation. That takes up what the estimate cannot see, such as
// dead objects that keep others alive, and the collector's own reaction to the program.
func (f *fitter) refine(ctx context.Context, start *trial, runs int) (*trial, error) {
	const goodEnough, firstStep, usualStep = 1.5, 0.15, 0.5
	best, bestScore := start, start.misfit
	var failure error
	score := func(x []float64) float64 {
		if failure != nil || bestScore < goodEnough {
			return bestScore
		}
		var t *trial
		if t, failure = f.tryProgram(ctx, start.program.adjusted(x)); failure != nil {
			return bestScore
		}
		total := t.misfit
		for _, step := range x {
			total += float64(roundStep(step)*roundStep(step)) / (usualStep * usualStep)
		}
		if total < bestScore {
			best, bestScore = t, total
		}
		return total
	}
	if runs <= len(dimensions) {
		return start, nil
	}
	// The first steps go the way that the errors point.
	step := firstStep
	if start.runs[0].Figures().Moved() > f.logs[0].Figures().Moved() {
		step = -firstStep
	}
	settings := &optimize.Settings{FuncEvaluations: runs, InitValues: &optimize.Location{F: start.misfit}}
	_, err := optimize.Minimize(optimize.Problem{Func: score}, make([]float64, len(dimensions)), settings, &optimize.NelderMead{SimplexSize: step})
	if failure != nil {
		return nil, failure
	}
	return best, err
}

// calibrate fits the costs to a trial's work, and runs its program again under them.
func (f *fitter) calibrate(ctx context.Context, t *trial) (*trial, error) {
	before := f.speeds
	f.speeds.match(f.logs[0], t.runs[0])
	calibrated, err := f.tryProgram(ctx, t.program)
	if err == nil && t.completed && !calibrated.completed {
		f.speeds = before
		return t, nil
	}
	return calibrated, err
}

// settleTotal corrects the costs until the total pause is the log's. A change of costs can change what the collector does.
func (f *fitter) settleTotal(ctx context.Context, t *trial) (*trial, error) {
	const tries, closeEnough = 3, 0.03
	want := f.logs[0].stats.Paused
	off := func(t *trial) float64 { return math.Abs(float64(t.runs[0].stats.Paused)/float64(max(want, 1)) - 1) }
	badness := func(t *trial) float64 { return t.misfit + float64(off(t)*off(t))/(closeEnough*closeEnough) }
	best := t
	for try := 0; try < tries && off(t) > closeEnough; try++ {
		f.speeds.matchTotal(want, t.runs[0].stats.Paused)
		var err error
		if t, err = f.tryProgram(ctx, t.program); err != nil {
			return nil, err
		}
		if badness(t) < badness(best) {
			best = t
		}
	}
	return best, nil
}
