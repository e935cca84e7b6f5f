package workloads

import (
	"math"

	"github.com/heapsim/heapsim/internal/exact"
)

// zipf draws ranks from 1, each with a probability in proportion to rank^-skew.
type zipf struct{ ranks, skew, area float64 }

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
		// The ratio is below its own power, so it settles most draws at less cost.
		if ratio, u := x/math.Ceil(x), r.Float(); u <= ratio || u <= exact.Pow(ratio, z.skew) {
			return uint64(math.Ceil(x))
		}
	}
}
