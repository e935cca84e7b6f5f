package main

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"

	"github.com/heapsim/heapsim/vm"
)

const (
	psPerMs = 1e9
	// contentionName is the one fitted constant that multiplies the others.
	contentionName = "ParallelContention"
	// These weigh the pull towards the first guess, which decides only what the samples leave open.
	constantsPull, scattersPull = 0.01, 0.05
	// usualMiss is how much two real runs differ, as a logarithm. The loss grows with the square of a
	// smaller miss, and only in step with a larger one, so that a disturbed pause does not sway the fit.
	usualMiss = 0.25
)

// fittedNames are the fields of [vm.Costs] whose tag says that they are fitted.
func fittedNames() (names []string) {
	for field := range reflect.TypeFor[vm.Costs]().Fields() {
		if field.Tag.Get("basis") == "fitted" {
			names = append(names, field.Name)
		}
	}
	return names
}

func constant(c *vm.Costs, name string) *vm.Cost {
	return reflect.ValueOf(c).Elem().FieldByName(name).Addr().Interface().(*vm.Cost)
}

// term is how many times a sample pays for one fitted constant, if no object is far and if all are.
type term struct {
	constant     int
	near, allFar float64
	serial       bool // more threads do not speed up fixed work
}

// equation is a sample as a sum of terms, which is quick to work out for any constants.
type equation struct {
	sample
	program   string
	weight    float64
	doublings float64 // of the threads
	terms     []term
	// givenPs is the cost of the constants that are not fitted, and wakePs that of starting the threads.
	givenPs, wakePs float64
}

// newEquation finds each term by pricing the sample with that constant alone.
func newEquation(s sample, program string, weight float64, names []string) equation {
	const unit = vm.Microsecond
	e := equation{sample: s, program: program, weight: weight, doublings: math.Log2(s.threads)}
	given := vm.DefaultCosts()
	for i, name := range names {
		*constant(&given, name) = 0
		var alone vm.Costs
		*constant(&alone, name) = unit
		if allFar := s.cost(&alone, 1); allFar > 0 {
			e.terms = append(e.terms, term{i, float64(s.cost(&alone, 0)) / float64(unit), float64(allFar) / float64(unit), strings.HasSuffix(name, "Fixed")})
		}
	}
	e.givenPs = float64(s.cost(&given, 0))
	e.wakePs = float64(given.ParallelThread) * (s.threads - 1)
	return e
}

// model is a value for each fitted constant.
type model struct {
	names       []string
	picoseconds []float64
	contention  float64 // the share by which each doubling of the threads adds to the work
	// scatters are those of the programs that have no twin, and usualScatter that of any other such.
	programs     []string
	scatters     []float64
	usualScatter float64
}

// predictMs follows [vm.VM.ParallelWork]. A log does not show the longest chain, so there is none.
func (m *model) predictMs(e *equation) float64 {
	scatter := e.scatter
	if scatter == unknownScatter {
		scatter = m.scatterOf(e.program)
	}
	shared, serial := e.givenPs, e.wakePs
	for _, t := range e.terms {
		work := m.picoseconds[t.constant] * (t.near + scatter*(t.allFar-t.near))
		if t.serial {
			serial += work
		} else {
			shared += work
		}
	}
	return (serial + shared*(1+m.contention*e.doublings)/e.threads) / psPerMs
}

func (m *model) scatterOf(program string) float64 {
	if i := slices.Index(m.programs, program); i >= 0 {
		return m.scatters[i]
	}
	return m.usualScatter
}

// set takes a point of the search: the constants' logarithms, which keeps them positive, and then the
// scatters' logits, which keeps them between 0 and 1.
func (m *model) set(x []float64) {
	for i := range m.picoseconds {
		m.picoseconds[i] = math.Exp(x[i])
	}
	m.contention = m.picoseconds[slices.Index(m.names, contentionName)] / float64(vm.Microsecond)
	for i, logit := range x[len(m.names):] {
		m.scatters[i] = 1 / (1 + math.Exp(-logit))
	}
}

// fit brings the logarithm of simulated over real time close to zero. So twice too long weighs the
// same as twice too short, and a short pause the same as a long one.
func fit(equations []equation, names []string) (*model, error) {
	programs := programsWithNoTwin(equations)
	m := &model{names: names, picoseconds: make([]float64, len(names)), programs: programs, scatters: make([]float64, len(programs))}
	guess := append(firstGuess(equations, names), make([]float64, len(programs))...)
	loss := func(x []float64) float64 {
		m.set(x)
		constantsMoved := floats.Distance(x[:len(names)], guess[:len(names)], 2)
		scattersMoved := floats.Norm(x[len(names):], 2)
		total := constantsPull*constantsMoved*constantsMoved + scattersPull*scattersMoved*scattersMoved
		for i := range equations {
			miss := math.Log(m.predictMs(&equations[i]) / equations[i].realMs)
			total += equations[i].weight * math.Hypot(miss, usualMiss)
		}
		return total
	}
	problem := optimize.Problem{
		Func: loss,
		Grad: func(gradient, x []float64) { fd.Gradient(gradient, loss, x, &fd.Settings{Formula: fd.Central}) },
	}
	result, err := optimize.Minimize(problem, guess, &optimize.Settings{GradientThreshold: 1e-3}, &optimize.BFGS{})
	if err != nil {
		return nil, fmt.Errorf("the fit did not settle: %w", err)
	}
	m.set(result.X)
	m.usualScatter = stat.Mean(m.scatters, nil)
	return m, nil
}

func programsWithNoTwin(equations []equation) (programs []string) {
	for _, e := range equations {
		if e.scatter == unknownScatter && !slices.Contains(programs, e.program) {
			programs = append(programs, e.program)
		}
	}
	return programs
}

// firstGuess lets each constant explain an equal part of the samples that it appears in.
func firstGuess(equations []equation, names []string) []float64 {
	x := make([]float64, len(names))
	time, units := make([]float64, len(names)), make([]float64, len(names))
	for _, e := range equations {
		for _, t := range e.terms {
			time[t.constant] += psPerMs * e.threads / float64(len(e.terms))
			units[t.constant] += t.allFar / e.realMs
		}
	}
	for i := range names {
		if units[i] > 0 {
			x[i] = math.Log(time[i] / units[i])
		}
	}
	x[slices.Index(names, contentionName)] = math.Log(float64(vm.Microsecond) / 10)
	return x
}

// costs gives the default model with the fitted constants, to two digits. The data bears no more.
func (m *model) costs() vm.Costs {
	c := vm.DefaultCosts()
	for i, name := range m.names {
		step := max(1, math.Pow(10, math.Floor(math.Log10(m.picoseconds[i]))-1))
		*constant(&c, name) = vm.Cost(math.Round(m.picoseconds[i]/step) * step)
	}
	return c
}
