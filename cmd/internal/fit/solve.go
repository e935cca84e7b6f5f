package fit

import "math"

// An equation is a sum over the unknown shares, each with a factor.
type equation struct{ terms []term }

type term struct {
	unknown int
	factor  float64
}

func (e *equation) add(phase int, c class, factor float64) {
	unknown := phase*int(classes) + int(c)
	for i := range e.terms {
		if e.terms[i].unknown == unknown {
			e.terms[i].factor += factor
			return
		}
	}
	e.terms = append(e.terms, term{unknown, factor})
}

// A problem is least squares in its normal form, so its size does not grow with the log. Each
// phase's shares must be at least 0, and at most 1 together. Products are rounded before they
// are added, so that every CPU gives the same bits.
type problem struct {
	gram    [][]float64
	targets []float64
	squares float64
}

func newProblem(phases int) *problem {
	p := &problem{targets: make([]float64, phases*int(classes))}
	for range p.targets {
		p.gram = append(p.gram, make([]float64, len(p.targets)))
	}
	return p
}

// add asks for the sum to be near a value, give or take an error.
func (p *problem) add(e *equation, value, err float64) {
	weight := 1 / (err * err)
	if math.IsInf(weight, 0) {
		return
	}
	p.squares += float64(weight * value * value)
	for _, a := range e.terms {
		p.targets[a.unknown] += float64(weight * a.factor * value)
		for _, b := range e.terms {
			p.gram[a.unknown][b.unknown] += float64(weight * a.factor * b.factor)
		}
	}
}

// solve moves bytes from one class of a phase to another, each time as far as pays, until nothing does.
// It returns the shares and the sum of the squared errors.
func (p *problem) solve() ([]shares, float64) {
	const mostSweeps, settled = 2000, 1e-7
	s := solver{problem: p, values: make([]float64, len(p.targets)), pull: append([]float64{}, p.targets...)}
	for range mostSweeps {
		moved := 0.0
		for first := 0; first < len(s.values); first += int(classes) {
			moved = max(moved, s.improvePhase(first))
		}
		if moved < settled {
			break
		}
	}
	misfit := p.squares
	all := make([]shares, len(s.values)/int(classes))
	for i, value := range s.values {
		all[i/int(classes)][i%int(classes)] = value
		misfit -= float64(value * (p.targets[i] + s.pull[i]))
	}
	return all, misfit
}

type solver struct {
	*problem
	values []float64
	// pull is half the rate at which the errors fall as each value rises.
	pull []float64
}

// improvePhase tries each class against the bytes that are in none, and against each other class. It returns the largest move.
func (s *solver) improvePhase(first int) (largest float64) {
	end := first + int(classes)
	for i := first; i < end; i++ {
		room := 1.0
		for _, value := range s.values[first:end] {
			room -= value
		}
		step := min(max(s.pull[i]/s.gram[i][i], -s.values[i]), room)
		s.move(i, step)
		largest = max(largest, math.Abs(step))
		for j := i + 1; j < end; j++ {
			curvature := s.gram[i][i] + s.gram[j][j] - float64(2*s.gram[i][j])
			step := min(max((s.pull[i]-s.pull[j])/curvature, -s.values[i]), s.values[j])
			s.move(i, step)
			s.move(j, -step)
			largest = max(largest, math.Abs(step))
		}
	}
	return largest
}

func (s *solver) move(unknown int, step float64) {
	if step == 0 || math.IsNaN(step) {
		return
	}
	s.values[unknown] += step
	for i, factor := range s.gram[unknown] {
		s.pull[i] -= float64(step * factor)
	}
}
