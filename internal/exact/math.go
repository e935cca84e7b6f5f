// Package exact has random numbers and elementary functions that give the same bits on every CPU.
//
// The standard library's Log, Exp and Pow use assembly or fused multiply-add on some CPUs. These
// use only the four basic operations, and convert each product so that it is rounded before use.
package exact

import "math"

// Log is the natural logarithm of a positive, finite x.
func Log(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction = float64(2 * fraction)
		exponent--
	}
	// ln f = 2 atanh(s), and |s| < 0.172, so eleven terms reach the last bit.
	s := (fraction - 1) / (fraction + 1)
	square := float64(s * s)
	sum := 0.0
	for _, coefficient := range [...]float64{
		1. / 21, 1. / 19, 1. / 17, 1. / 15, 1. / 13, 1. / 11, 1. / 9, 1. / 7, 1. / 5, 1. / 3, 1,
	} {
		sum = float64(sum*square) + coefficient
	}
	return float64(float64(exponent)*math.Ln2) + float64(2*s*sum)
}

// Exp is e to the power x.
func Exp(x float64) float64 {
	const beyondRange = 750 // e^750 overflows a float64, and e^-750 is 0
	x = max(-beyondRange, min(x, beyondRange))
	// e^x = 2^twos * e^rest, and |rest| < 0.35, so fourteen terms of the series reach the last bit.
	twos := math.Round(x / math.Ln2)
	rest := x - float64(twos*math.Ln2)
	sum := 1.0
	for term := 14.0; term > 0; term-- {
		sum = float64(sum*rest)/term + 1
	}
	return math.Ldexp(sum, int(twos))
}

// Pow is x to the power y, for x that is not negative.
func Pow(x, y float64) float64 {
	switch {
	case y == 0:
		return 1
	case x == 0 && y > 0:
		return 0
	case x == 0:
		return math.Inf(1)
	}
	return Exp(float64(y * Log(x)))
}

// Gamma is the gamma function of a positive x, good to about ten digits.
func Gamma(x float64) float64 {
	divisor := 1.0
	for ; x < 20; x++ { // Stirling's series needs a large argument
		divisor *= x
	}
	square := float64(x * x)
	correction := (1./12 - (1./360-1./1260/square)/square) / x
	return Exp(float64((x-0.5)*Log(x))-x+float64(Log(2*math.Pi)/2)+correction) / divisor
}

// Average is the weighted average in which the old value keeps the share weight.
func Average(old, sample, weight float64) float64 {
	return float64(old*weight) + float64(sample*(1-weight))
}

// Average32 is Average in the single precision that upstream's statistics use.
func Average32(old, sample, weight float32) float32 {
	return float32(old*weight) + float32(sample*(1-weight))
}

// RoundUp is the least multiple of unit that is not below n.
func RoundUp(n, unit uint64) uint64 { return RoundDown(n+unit-1, unit) }

// RoundDown is the greatest multiple of unit that is not above n.
func RoundDown(n, unit uint64) uint64 { return n - n%unit }

// Excess is how far a is above b, or 0.
func Excess(a, b uint64) uint64 { return a - min(a, b) }
