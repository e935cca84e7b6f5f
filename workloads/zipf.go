package workloads

import (
	"math"

	"github.com/heapsim/heapsim/internal/exact"
)

// zipf draws ranks from 1, each with a probability in proportion to rank^-skew.
type zipf struct {
	ranks, skew float64
	area        float64 // under the curve min(1, x^-skew), from 0 to ranks
}

func (k *settings) skew(def float64) float64 {
	return k.Number("skew", def, 0, 0.9999, "the key of rank r is asked for in proportion to r^-skew")
}

func newZipf(ranks int, skew float64) zipf {
	return zipf{float64(ranks), skew, 1 + (exact.Pow(float64(ranks), 1-skew)-1)/(1-skew)}
}

// draw takes a point under the curve min(1, x^-skew), which can be inverted, until
// it also lies under the steps of the distribution. Nearly all points do.
func (z zipf) draw(r *exact.Rand) uint64 {
	for {
		area := float64(r.Float() * z.area)
		if area <= 1 {
			return 1
		}
		x := min(exact.Pow(1+float64((area-1)*(1-z.skew)), 1/(1-z.skew)), z.ranks)
		rank := math.Ceil(x)
		ratio := x / rank
		height := r.Float()
		// The step's height is ratio^skew of the curve's. That is at least ratio, which is cheaper to try first.
		if height <= ratio || height <= exact.Pow(ratio, z.skew) {
			return uint64(rank)
		}
	}
}
