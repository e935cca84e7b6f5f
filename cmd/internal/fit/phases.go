package fit

import (
	"math"
	"slices"
	"time"

	"github.com/heapsim/heapsim/internal/exact"
)

const (
	mostPhases = 32
	// leastGain is the share of a run's whole variation that a new phase must explain.
	leastGain = 0.004
)

// A span is a stretch of the run in which the program behaved alike.
type span struct {
	// from and to are bytes allocated.
	from, to float64
	length   time.Duration
}

// stretch is what happened from one collection to the next.
type stretch struct {
	span
	// survival and slowness are the two things by which phases are told apart.
	survival, slowness float64
}

func stretchesOf(y *History) (all []stretch) {
	var from float64
	var began time.Duration
	var carried, usedBefore float64
	interval := y.interval()
	for i := range y.collections {
		c := &y.collections[i]
		allocated := float64(c.allocated) - from
		if allocated < interval/50 {
			continue
		}
		s := stretch{span: span{from, float64(c.allocated), max(c.time-began, time.Microsecond)}}
		switch {
		case c.measured:
			s.survival = math.Sqrt(min(1, float64(c.flipped.Bytes+c.tenured.Bytes)/(allocated+carried)))
		case c.isGlobal() && c.before.CommonData.NurseryTotalBytes == 0:
			s.survival = (float64(used(&c.after)) - usedBefore) / allocated
		case len(all) > 0:
			s.survival = all[len(all)-1].survival
		}
		// A pace that is ten times as slow matters about as much as a third more surviving.
		s.slowness = exact.Log(s.length.Seconds()/allocated) / 7
		all = append(all, s)
		from, began = s.to, c.time
		carried, usedBefore = float64(c.flipped.Bytes), float64(used(&c.after))
	}
	// A log whose time begins at its first collection does not tell the pace before it.
	if len(all) > 1 && all[0].length < 2*time.Millisecond && all[1].slowness-all[0].slowness > 0.5 {
		first, second := &all[0], all[1]
		first.length = time.Duration(float64(second.length) * first.to / (second.to - second.from))
		first.slowness = second.slowness
	}
	return all
}

// findPhases cuts the run where its behaviour changes most, again and again.
func findPhases(y *History) []span {
	stretches := stretchesOf(y)
	sums := runningSums(stretches)
	whole := sums.spread(0, len(stretches))
	cuts := []int{0, len(stretches)}
	for len(cuts) <= mostPhases {
		best, bestGain := 0, leastGain*whole
		for i, from := range cuts[:len(cuts)-1] {
			to := cuts[i+1]
			for at := from + 1; at < to; at++ {
				if gain := sums.spread(from, to) - sums.spread(from, at) - sums.spread(at, to); gain > bestGain {
					best, bestGain = at, gain
				}
			}
		}
		if best == 0 {
			break
		}
		cuts = append(cuts, best)
		slices.Sort(cuts)
	}
	var phases []span
	for i, from := range cuts[:len(cuts)-1] {
		phase := span{from: stretches[from].from}
		for _, s := range stretches[from:cuts[i+1]] {
			phase.to = s.to
			phase.length += s.length
		}
		phases = append(phases, phase)
	}
	// The program went on after its last collection, for half an interval on average.
	last := &phases[len(phases)-1]
	tail := (last.to - stretches[len(stretches)-1].from) / 2
	last.length += time.Duration(float64(last.length) * tail / (last.to - last.from))
	last.to += tail
	return phases
}

// sums holds, for each number of stretches, their bytes and the moments of their two features.
type sums []struct{ bytes, survival, slowness, squares float64 }

func runningSums(stretches []stretch) sums {
	all := make(sums, len(stretches)+1)
	for i, s := range stretches {
		bytes, sum := s.to-s.from, all[i]
		sum.bytes += bytes
		sum.survival += float64(bytes * s.survival)
		sum.slowness += float64(bytes * s.slowness)
		sum.squares += float64(bytes * (float64(s.survival*s.survival) + float64(s.slowness*s.slowness)))
		all[i+1] = sum
	}
	return all
}

// spread is the sum of the squared distances of some stretches from their mean.
func (all sums) spread(from, to int) float64 {
	a, b := all[from], all[to]
	survival, slowness := b.survival-a.survival, b.slowness-a.slowness
	return b.squares - a.squares - (float64(survival*survival)+float64(slowness*slowness))/(b.bytes-a.bytes)
}
