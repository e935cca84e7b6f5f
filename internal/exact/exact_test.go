package exact_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/internal/exact"
)

func TestFunctionsAgreeWithTheStandardLibrary(t *testing.T) {
	r := exact.NewRand(1)
	for range 2000 {
		x, y := r.Float()*50, r.Float()*8-4
		assert.InDelta(t, math.Log(x), exact.Log(x), 1e-14)
		assert.InEpsilon(t, math.Exp(y*20), exact.Exp(y*20), 1e-13)
		assert.InEpsilon(t, math.Pow(x, y), exact.Pow(x, y), 1e-13)
		assert.InEpsilon(t, math.Gamma(x), exact.Gamma(x), 1e-10)
	}
}

func TestRandIsSplitMix64(t *testing.T) {
	r := exact.NewRand(0)
	assert.Equal(t, []uint64{0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4}, []uint64{r.Uint64(), r.Uint64()})
}
