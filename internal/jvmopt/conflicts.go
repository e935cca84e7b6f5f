package jvmopt

import "fmt"

// exclusive lists options that set the same thing, and cannot be given together.
var exclusive = [][2]string{{"-Xmn", "-Xmns"}, {"-Xmn", "-Xmnx"}, {"-Xmo", "-Xmos"}, {"-Xmo", "-Xmox"}}

// ascending lists options of which the first cannot be above the second when both are given.
var ascending = [][2]string{
	{"-Xms", "-Xmx"}, {"-Xms", "-Xsoftmx"}, {"-Xsoftmx", "-Xmx"}, {"-Xmns", "-Xmnx"}, {"-Xmos", "-Xmox"},
	{"-Xloaminimum", "-Xloamaximum"}, {"-Xloaminimum", "-Xloainitial"}, {"-Xloainitial", "-Xloamaximum"},
	{"-Xgc:scvTiltRatioMin", "-Xgc:scvTiltRatioMax"},
	{"-Xgc:tlhMinimumSize", "-Xgc:tlhMaximumSize"},
}

// The band of free memory that the heap keeps to, and its least width, in percent.
const (
	defaultMinFree = 30
	defaultMaxFree = 60
	leastFreeBand  = 5
)

func (s *Set) checkConflicts() error {
	for _, pair := range exclusive {
		if a, b := s.peek(pair[0]), s.peek(pair[1]); a != nil && b != nil {
			return fmt.Errorf("%s cannot be given with %s", a.typed, b.typed)
		}
	}
	for _, pair := range ascending {
		if low, high := s.peek(pair[0]), s.peek(pair[1]); low != nil && high != nil && low.number > high.number {
			return fmt.Errorf("%s is above %s", low.typed, high.typed)
		}
	}
	low, lowName := s.numberOrDefault("-Xminf", defaultMinFree)
	high, highName := s.numberOrDefault("-Xmaxf", defaultMaxFree)
	if low+leastFreeBand > high {
		return fmt.Errorf("%s must be at least 0.%02d below %s", lowName, leastFreeBand, highName)
	}
	return nil
}

// numberOrDefault returns a fraction in percent, and how to name it in an error.
func (s *Set) numberOrDefault(name string, fallback uint64) (uint64, string) {
	if v := s.peek(name); v != nil {
		return v.number, v.typed
	}
	return fallback, fmt.Sprintf("the default %s0.%02d", name, fallback)
}
