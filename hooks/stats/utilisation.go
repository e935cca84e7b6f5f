package stats

import (
	"math/bits"
	"time"
)

// Window is a stretch of a run and the pause time that falls inside it.
type Window struct {
	Start  time.Duration `json:"startNs"`
	Length time.Duration `json:"lengthNs"`
	Paused time.Duration `json:"pausedNs"`
}

// Utilisation is the share of the window, from 0 to 1, in which the application was not paused.
func (w Window) Utilisation() float64 {
	if w.Length <= 0 {
		return 1
	}
	return float64(w.Length-w.Paused) / float64(w.Length)
}

// Timeline answers questions about mutator utilisation exactly, each in time linear in the
// number of pauses. Only pauses lower utilisation: concurrent work and allocation tax do not.
type Timeline struct {
	starts, ends []mark
	elapsed      time.Duration
}

// A mark is a point on the curve of total pause time against time.
type mark struct{ at, paused time.Duration }

// NewTimeline describes a run of the given length. The pauses must be in order and must not
// overlap. A run is at least as long as its last pause. [Workload.Timeline] makes the one
// that heapsim reports.
func NewTimeline(pauses []Pause, elapsed time.Duration) *Timeline {
	t := &Timeline{starts: make([]mark, len(pauses)), ends: make([]mark, len(pauses)), elapsed: elapsed}
	var paused time.Duration
	for i := range pauses {
		p := &pauses[i]
		t.starts[i] = mark{p.Start, paused}
		paused += p.Length
		t.ends[i] = mark{p.End(), paused}
		t.elapsed = max(t.elapsed, p.End())
	}
	return t
}

// MMU returns the worst window of the given length, whose Utilisation is the minimum mutator
// utilisation. Of equally bad windows it returns one that starts with a pause or ends with
// the run. A length beyond the run's gives the whole run; one under 1 ns counts as 1 ns.
func (t *Timeline) MMU(length time.Duration) Window {
	length = min(max(length, 1), t.elapsed)
	worst := Window{Length: length}
	// Sliding a window right out of application time, or left through a pause, never lowers
	// its pause time, so some worst window starts where a pause does or ends with the run.
	from := cursor{Timeline: t}
	to := cursor{Timeline: t}
	for _, pause := range t.starts {
		start := min(pause.at, t.elapsed-length)
		paused := to.pausedBefore(start+length) - from.pausedBefore(start)
		if paused > worst.Paused {
			worst = Window{Start: start, Length: length, Paused: paused}
		}
	}
	return worst
}

// BMU returns the worst window of at least the given length, whose Utilisation is the bounded
// mutator utilisation.
func (t *Timeline) BMU(length time.Duration) Window {
	worst := t.MMU(length)
	length = worst.Length
	// A longer window can only be worse if it runs from one pause's start to another's end.
	// The best start for an end lies on the lower convex hull of the starts far enough back.
	var hull []mark
	next := 0
	for _, end := range t.ends {
		for next < len(t.starts) && t.starts[next].at <= end.at-length {
			hull = extendHull(hull, t.starts[next])
			next++
		}
		for len(hull) > 1 && !denser(between(hull[0], end), between(hull[1], end)) {
			hull = hull[1:]
		}
		if len(hull) > 0 && denser(between(hull[0], end), worst) {
			worst = between(hull[0], end)
		}
	}
	return worst
}

// extendHull adds a point to the right of a lower convex hull, and drops those that it hides.
func extendHull(hull []mark, point mark) []mark {
	for len(hull) > 1 {
		last := len(hull) - 1
		if denser(between(hull[last], point), between(hull[last-1], hull[last])) {
			break
		}
		hull = hull[:last]
	}
	return append(hull, point)
}

func between(from, to mark) Window {
	return Window{Start: from.at, Length: to.at - from.at, Paused: to.paused - from.paused}
}

// denser reports whether a has the greater share of pause time, without rounding or overflow.
func denser(a, b Window) bool {
	aHigh, aLow := bits.Mul64(uint64(a.Paused), uint64(b.Length))
	bHigh, bLow := bits.Mul64(uint64(b.Paused), uint64(a.Length))
	return aHigh > bHigh || aHigh == bHigh && aLow > bLow
}

// A cursor reads the total pause time at moments that never fall.
type cursor struct {
	*Timeline
	begun int // pauses that start before the last moment asked for
}

func (c *cursor) pausedBefore(moment time.Duration) time.Duration {
	for c.begun < len(c.starts) && c.starts[c.begun].at < moment {
		c.begun++
	}
	if c.begun == 0 {
		return 0
	}
	end := c.ends[c.begun-1]
	return end.paused - max(0, end.at-moment)
}
