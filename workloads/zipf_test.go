package workloads

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/internal/exact"
)

func TestZipfDrawsEachRankInProportion(t *testing.T) {
	const ranks, draws = 6, 100000
	for _, skew := range []float64{0, 0.5, 0.99} {
		var counts [ranks + 1]float64
		z := newZipf(ranks, skew)
		r := exact.NewRand(1)
		sum := 0.0
		for range draws {
			counts[z.draw(r)]++
		}
		for rank := 1.0; rank <= ranks; rank++ {
			sum += math.Pow(rank, -skew)
		}
		for rank := 1; rank <= ranks; rank++ {
			want := draws * math.Pow(float64(rank), -skew) / sum
			assert.InEpsilon(t, want, counts[rank], 0.04, "rank %d, skew %v", rank, skew)
		}
	}
}
