package findings

import "slices"

const (
	// minGrowthBytes is above what a collector's own rounding adds to a small heap.
	minGrowthBytes = 512 << 10
	// A program that keeps more than maxKeptShare of all that it allocates is loading its data.
	maxKeptShare = 0.6
	// closeFit is the share of a rise's growth within which points count for choosing among rises.
	closeFit = 0.02
	// A rise from the empty heap needs no rival if wholeRunFit of all the points are near it.
	wholeRunFit = 0.9
)

// bar is a set of demands that tell a leak from noise, and from a program that builds its data and then holds it.
type bar struct {
	// support is what the points near the line must weigh. They lie within tolerance of the growth from it.
	support, tolerance float64
	// near is the least share of the points that must be so, and gap the largest share of the rise between two of them.
	near, gap float64
	// The growth is at least growth of the live data at the end, and at least bytes. The rise lasts cover of the run.
	growth, bytes, cover float64
}

func (l *leak) bars() []bar {
	if l.ranOut() { // which leaves less to prove
		return []bar{{support: 3, tolerance: 0.2, near: 0.8, gap: 0.9, growth: 0.1, bytes: minGrowthBytes}}
	}
	return []bar{
		{support: 4, tolerance: 0.1, near: 0.65, gap: 0.75, growth: 0.2, bytes: minGrowthBytes, cover: 0.4},
		// A slow leak, or one that began late, must make up in points.
		{support: 12, tolerance: 0.1, near: 0.65, gap: 0.3, growth: 0.03, bytes: 4 << 20, cover: 0.5},
		{support: 12, tolerance: 0.1, near: 0.65, gap: 0.3, growth: 0.2, bytes: 4 << 20, cover: 0.1},
	}
}

// confirmedRise tries each point as the start of a rise that lasts to the end. It prefers a long rise that fits closely.
func (l *leak) confirmedRise(s *series) (best rise, found bool) {
	floor := slices.Insert(s.floor(), 0, l.origin())
	var bestMerit float64
	for start := range len(floor) - 1 {
		points := floor[start:]
		fit := l.lineFor(points)
		for _, b := range l.bars() {
			r, ok := l.riseAlong(points, fit, b)
			if ok && l.ranOut() { // the many collections at the end would outvote the rest
				return r, true
			}
			if !ok || r.startsOnAPlateau(s.points, fit, b.tolerance) {
				continue
			}
			if start == 0 && r.support(fit.near(points, b.tolerance*r.growth())) >= wholeRunFit*r.support(points) {
				return r, true
			}
			if merit := r.length() * r.support(fit.near(points, closeFit*r.growth())); !found || merit > bestMerit {
				best, found, bestMerit = r, true, merit
			}
		}
	}
	return best, found
}

func (l *leak) lineFor(points []point) line {
	if l.ranOut() { // the last collection freed all that it could, so the line goes through it
		return through(points[0], points[len(points)-1])
	}
	return lineUnder(points)
}

func (l *leak) riseAlong(floor []point, fit line, b bar) (rise, bool) {
	whole := rise{floor, fit.slope}
	tolerance := float64(b.tolerance * whole.growth())
	r := rise{fit.near(floor, tolerance), fit.slope}
	if len(r.points) < 2 || r.first() != whole.first() || r.length() < whole.length()*(1-b.tolerance) {
		return r, false
	}
	straight := r.support(r.points) >= b.near*r.support(floor)
	r.points = l.withYoungAtStart(r, fit, tolerance)
	supported := r.support(r.points) >= b.support && r.widestGap() <= b.gap
	large := r.growth() >= max(b.bytes, b.growth*r.last().bytes) && r.length() >= b.cover*l.used.latest.progress
	if !straight || !supported || !large {
		return r, false
	}
	// The heap never holds less than is live, so a later collection of any kind can show that the rise has ended.
	refuted := l.used.latest.bytes < fit.bytesAt(l.used.latest.progress)-tolerance
	loading := !l.timed && r.slope > maxKeptShare
	return r, l.ranOut() || (r.lasts() && !refuted && !loading)
}

// withYoungAtStart adds the young collections after the empty heap, if they all lie on the line.
// The first trace of the whole heap has then shown that they left no garbage.
func (l *leak) withYoungAtStart(r rise, fit line, tolerance float64) []point {
	if l.young == 0 || !r.first().isOrigin() {
		return r.points
	}
	young := slices.DeleteFunc(slices.Clone(l.used.points), func(p point) bool { return p.progress >= r.points[1].progress })
	if len(fit.near(young, tolerance)) < len(young) {
		return r.points
	}
	return slices.Insert(r.points, 1, young...)
}
