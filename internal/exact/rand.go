package exact

import "math/bits"

// Rand is a SplitMix64 generator. Its sequence is part of what makes a run repeatable, so it does
// not come from the standard library, whose derived draws may change between Go releases.
type Rand struct{ state uint64 }

// NewRand returns the generator for a seed.
func NewRand(seed uint64) *Rand { return &Rand{state: seed} }

// Split returns an independent generator, as for another thread.
func (r *Rand) Split() *Rand { return NewRand(r.Uint64()) }

// Uint64 draws 64 bits. The constants are those of SplitMix64.
func (r *Rand) Uint64() uint64 {
	r.state += 0x9e3779b97f4a7c15
	z := (r.state ^ r.state>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Below draws from [0, n).
func (r *Rand) Below(n uint64) uint64 {
	high, _ := bits.Mul64(r.Uint64(), n)
	return high
}

// IntN draws from [0, n).
func (r *Rand) IntN(n int) int { return int(r.Below(uint64(n))) }

// Float draws from (0, 1], so that its logarithm is finite.
func (r *Rand) Float() float64 { return float64(float64(r.Uint64()>>11+1) / (1 << 53)) }

// Chance is true with probability p.
func (r *Rand) Chance(p float64) bool { return r.Float() <= p }
