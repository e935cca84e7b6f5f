// Package lifetime draws how long objects live, and tells when each one's time
// is up. Lifetimes are counted in bytes allocated, so by Little's law the mean
// lifetime is also the steady live size.
package lifetime

import (
	"math"
	"slices"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/workloads/internal/keys"
)

// Family is the form of a distribution of lifetimes.
type Family int

// The families. S(t) is the share of objects that outlive t, and m the mean.
const (
	Fixed       Family = iota // every object lives m: the oldest dies first
	Exponential               // S(t) = exp(-t/m): age predicts nothing
	Decay                     // Exponential, as radioactive decay describes it by half-life
	Weibull                   // S(t) = exp(-(t/s)^k): below k = 1 most die young
	Pareto                    // S(t) = (s/t)^a above s: a heavy tail
	Mixture                   // three exponentials far apart, which fits many real programs
	Forever                   // never dropped
)

// FamilyNames spells each Family.
var FamilyNames = []string{"fixed", "exponential", "decay", "weibull", "pareto", "mixture", "forever"}

// mixture holds the parts of the Mixture family at its usual scale. The form is from
// Clinger and Rojas, Science of Computer Programming 62, 2006.
var mixture = [...]struct{ share, mean float64 }{{0.95, 64 * units.KiB}, {0.045, 8 * units.MiB}, {0.005, units.GiB}}

const mixtureMean = 0.95*64*units.KiB + 0.045*8*units.MiB + 0.005*units.GiB

// Model is a distribution of lifetimes. The zero Model drops every object at once.
type Model struct {
	family Family
	mean   float64
	shape  float64
	scale  float64
}

// New returns the model with the given mean. Only Weibull and Pareto have a shape.
func New(family Family, mean, shape float64) Model {
	m := Model{family: family, mean: mean, shape: shape, scale: mean}
	switch family {
	case Weibull:
		m.scale = mean / exact.Gamma(1+1/shape)
	case Pareto:
		m.scale = mean * (shape - 1) / shape
	case Mixture:
		m.scale = mean / mixtureMean
	case Forever:
		m.mean = math.Inf(1)
	}
	return m
}

// Named returns the family with one of the FamilyNames, or Exponential for "".
func Named(name string) Family {
	if name == "" {
		return Exponential
	}
	return Family(slices.Index(FamilyNames, name))
}

// Shapes is the format of the key "shape".
var Shapes = keys.Numbers(0.1, 100)

// UsualShape is the shape of a model that is given none.
func (f Family) UsualShape() float64 {
	if f == Pareto {
		return 1.5
	}
	return 0.5
}

// CheckShape refuses a key "shape" that does not suit the family.
func (f Family) CheckShape(k *keys.Set, shape float64) {
	switch {
	case !k.Has("shape"):
	case f == Pareto && shape <= 1:
		k.Refuse("shape", "the pareto model has no mean unless its shape is above 1")
	case f != Pareto && f != Weibull:
		k.Refuse("shape", "only the weibull and pareto models have one")
	}
}

// ReadFamily declares and reads the keys "model" and "shape".
func ReadFamily(k *keys.Set) (family Family, shape float64) {
	name := keys.Read(k, "model", FamilyNames[Exponential], keys.Choices(FamilyNames), "distribution of lifetimes")
	family = Named(name)
	shape = keys.Read(k, "shape", family.UsualShape(), Shapes, "Weibull's k, or Pareto's a (1.5 unless given)")
	family.CheckShape(k, shape)
	return family, shape
}

// UsualMean is the mean of the family's preset: a half-life of 4 MiB, a Weibull
// scale of 1 MiB, the mixture as it stands, or else 4 MiB.
func (f Family) UsualMean() uint64 {
	switch f {
	case Decay:
		return MeanOfHalfLife(4 * units.MiB)
	case Weibull:
		return 2 * units.MiB
	case Mixture:
		return uint64(math.Round(mixtureMean))
	}
	return 4 * units.MiB
}

// MeanOfHalfLife is the mean lifetime under radioactive decay.
func MeanOfHalfLife(halfLife uint64) uint64 { return uint64(float64(halfLife) / math.Ln2) }

// Mean is the mean lifetime, which is infinite for Forever.
func (m *Model) Mean() float64 { return m.mean }

// Draw returns one lifetime, which is infinite for Forever.
func (m *Model) Draw(r *exact.Rand) float64 {
	if m.family == Fixed || m.family == Forever {
		return m.mean
	}
	return m.From(r.Float(), r)
}

// From is Draw for a caller that supplies the first random number, between 0 and 1.
func (m *Model) From(draw float64, r *exact.Rand) float64 {
	switch m.family {
	case Exponential, Decay:
		if m.scale == 0 {
			return 0 // most items are dropped at once, and a logarithm is slow
		}
		return float64(m.scale * -exact.Log(draw))
	case Weibull:
		return float64(m.scale * exact.Pow(-exact.Log(draw), 1/m.shape))
	case Pareto:
		return float64(m.scale * exact.Pow(draw, -1/m.shape))
	case Mixture:
		part := 0
		for part < len(mixture)-1 && draw > mixture[part].share {
			draw -= mixture[part].share
			part++
		}
		return float64(m.scale * mixture[part].mean * -exact.Log(r.Float()))
	}
	return m.mean
}

// Never is the number of ticks that stands for a life longer than any run.
const Never = 1 << 60

// Ticks draws a lifetime as the nearest whole number of ticks of the given length, at most Never.
func (m *Model) Ticks(r *exact.Rand, tick float64) uint64 {
	return InTicks(m.Draw(r), tick)
}

// InTicks rounds a lifetime as Ticks does.
func InTicks(life, tick float64) uint64 { return uint64(min(float64(life/tick)+0.5, Never)) }
