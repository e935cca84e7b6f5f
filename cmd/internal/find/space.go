package find

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/units"
)

// draws bounds the tries at a run that the options allow. Most draws are good, so it is reached
// only when what the user fixed allows hardly any.
const draws = 50

// usualSmallHeap is for a collector that names no small heap of its own.
const usualSmallHeap = 2 * units.MiB

// Space draws random runs. A run that it returns is a candidate: it lacks what is fixed, until
// it has been through [Space.Complete].
type Space struct {
	// Fixed is what every run has. The rest varies.
	Fixed heapsim.Config
	// Collectors are the ones to choose from.
	Collectors []string
	Rand       *exact.Rand
}

func pick[T any](r *exact.Rand, from []T) T { return from[r.IntN(len(from))] }

// Complete lays what is fixed over a candidate.
func (s *Space) Complete(candidate heapsim.Config) heapsim.Config {
	c := s.Fixed
	c.Collector = candidate.Collector
	if s.variesWorkload() {
		c.Workload = candidate.Workload
	}
	if !c.ForceSeed {
		c.Seed = candidate.Seed
	}
	c.CPUs = cmp.Or(c.CPUs, candidate.CPUs)
	c.GCSpeed = cmp.Or(c.GCSpeed, candidate.GCSpeed)
	c.ClockFaults = slices.Concat(candidate.ClockFaults, c.ClockFaults)
	own := slices.Clone(candidate.Options)
	for _, fixed := range c.Options {
		own = without(own, nameOf(fixed))
	}
	c.Options = append(own, c.Options...)
	return c
}

func (s *Space) variesWorkload() bool { return s.Fixed.Workload == "" && s.Fixed.Trace == "" }

// collectorOf describes a candidate's collector. Its name has been checked.
func (s *Space) collectorOf(c heapsim.Config) heapsim.Collector {
	all := heapsim.Collectors(s.Fixed.Collectors...)
	return all[slices.IndexFunc(all, func(one heapsim.Collector) bool { return strings.EqualFold(one.Name, c.Collector) })]
}

// Random draws a candidate afresh.
func (s *Space) Random() heapsim.Config {
	return s.allowed(func() heapsim.Config {
		c := heapsim.Config{Collector: pick(s.Rand, s.Collectors), Seed: s.Rand.Below(100)}
		heap := pick(s.Rand, []uint64{1, 2, 2, 4}) * cmp.Or(s.collectorOf(c).SmallHeap, usualSmallHeap)
		c.Options = []string{"-Xmx" + units.OptionSize(heap)}
		heap = s.heapOf(c)
		for range s.Rand.IntN(4) {
			c.Options = s.set(c.Options, pick(s.Rand, optionsOf(s.collectorOf(c))), heap)
		}
		if s.variesWorkload() {
			c.Workload = s.randomWorkload(heap)
		}
		if s.Rand.Chance(0.3) {
			s.varyMachine(&c)
		}
		return c
	})
}

func (s *Space) randomWorkload(heap uint64) string {
	f := families()[0]
	if s.Rand.Chance(0.3) {
		f = pick(s.Rand, families())
	}
	var keys []string
	for _, key := range f.always {
		keys = s.set(keys, key, heap)
	}
	for range s.Rand.IntN(min(len(f.some), 6) + 1) {
		keys = s.set(keys, pick(s.Rand, f.some), heap)
	}
	return joinWorkload(f.name, keys)
}

func (s *Space) varyMachine(c *heapsim.Config) {
	c.CPUs = pick(s.Rand, []int{0, 1, 2})
	c.GCSpeed = pick(s.Rand, []float64{0, 0.02, 0.1, 10})
}

// near draws a candidate that differs from another in one or two ways, and may take after a donor too.
func (s *Space) near(parent heapsim.Config, donors []heapsim.Config) heapsim.Config {
	heap := s.heapOf(parent)
	return s.allowed(func() heapsim.Config {
		c := parent
		if len(donors) > 0 && s.Rand.Chance(0.4) {
			s.borrow(&c, pick(s.Rand, donors))
		}
		for range 1 + s.Rand.IntN(2) {
			s.change(&c, heap)
		}
		return c
	})
}

func (s *Space) change(c *heapsim.Config, heap uint64) {
	name, keys := splitWorkload(c.Workload)
	known := slices.IndexFunc(families(), func(f family) bool { return f.name == name })
	switch way := s.Rand.IntN(10); {
	case way < 3:
		c.Options = s.set(c.Options, pick(s.Rand, optionsOf(s.collectorOf(*c))), heap)
	case way < 7 && known >= 0:
		f := families()[known]
		c.Workload = joinWorkload(name, s.set(keys, pick(s.Rand, slices.Concat(f.always, f.some)), heap))
	case way < 7:
		c.Workload = s.randomWorkload(heap)
	case way == 7:
		s.varyMachine(c)
	case way == 8:
		*c = pick(s.Rand, append(simpler(*c), *c))
	default:
		c.Seed = s.Rand.Below(100)
	}
}

// allowed draws until the options agree with each other, or gives up and
// returns a candidate that will be refused.
func (s *Space) allowed(draw func() heapsim.Config) (c heapsim.Config) {
	for range draws {
		c = draw()
		if _, err := heapsim.Prepare(s.Complete(c)); err == nil {
			break
		}
	}
	return c
}

func (s *Space) heapOf(c heapsim.Config) uint64 {
	if sim, err := heapsim.Prepare(s.Complete(c)); err == nil {
		return sim.MaxHeap
	}
	return 8 * units.MiB
}

// set returns the settings with a value of the choice in place of any that they had.
func (s *Space) set(settings []string, c choice, heap uint64) []string {
	name, values := c.split()
	value := ""
	if len(values) > 0 {
		value = pick(s.Rand, values)
	}
	if digits, relative := strings.CutSuffix(value, "%"); relative {
		percent, _ := strconv.ParseFloat(digits, 64) // the choices are constants
		grain := uint64(128 * units.KiB)
		if percent < 1 {
			grain = 128
		}
		value = units.OptionSize(exact.RoundUp(uint64(float64(heap)*percent/100), grain))
	}
	return with(settings, name+value)
}

func with(settings []string, setting string) []string {
	return append(without(slices.Clone(settings), nameOf(setting)), setting)
}

// borrow gives a candidate some of the settings that another has and it lacks.
func (s *Space) borrow(c *heapsim.Config, donor heapsim.Config) {
	merge := func(own, more []string) []string {
		for _, setting := range more {
			has := slices.ContainsFunc(own, func(o string) bool { return nameOf(o) == nameOf(setting) })
			if !has && s.Rand.Chance(0.7) {
				own = with(own, setting)
			}
		}
		return own
	}
	c.Options = merge(c.Options, donor.Options)
	name, keys := splitWorkload(c.Workload)
	if donorName, donorKeys := splitWorkload(donor.Workload); donorName == name {
		c.Workload = joinWorkload(name, merge(keys, donorKeys))
	}
}

// nameOf returns an option or a key without its value.
func nameOf(setting string) string {
	if strings.Contains(setting, "fvtest=") {
		return setting
	}
	if end := strings.IndexAny(setting, "=0123456789"); end >= 0 {
		return setting[:end]
	}
	return setting
}

func without(settings []string, name string) []string {
	return slices.DeleteFunc(settings, func(s string) bool { return nameOf(s) == name })
}

func splitWorkload(spec string) (name string, keys []string) {
	name, list, _ := strings.Cut(spec, ":")
	return name, strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
}

func joinWorkload(name string, keys []string) string {
	return strings.TrimSuffix(name+":"+strings.Join(keys, ","), ":")
}
