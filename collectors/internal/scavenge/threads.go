package scavenge

import (
	"math"
	"time"

	"github.com/heapsim/heapsim/vm"
)

const (
	// threadBoost is added to the advice before it is rounded down, so that a low count can grow.
	threadBoost = 0.85
	// leastAdvised is the fewest threads that a scavenge is advised to use.
	leastAdvised = 2
)

// threadAdvice is adaptive threading: a scavenge whose threads mostly waited for work is followed by
// one with fewer threads.
type threadAdvice struct {
	threads int // 0 until a scavenge has been measured

	// The time, and the GC threads' processor time, as the present scavenge began.
	start, startBusy time.Duration
}

// applyThreadAdvice begins a scavenge with the threads that the last one advised.
func (s *Scavenger) applyThreadAdvice() {
	a := &s.advice
	if a.threads > 0 {
		s.vm.LimitGCThreads(a.threads)
	}
	a.start = s.vm.Now()
	a.startBusy = s.vm.CPUTime().Paused
}

// updateThreadAdvice learns from a scavenge that has succeeded. One with an overflowed remembered set
// teaches nothing, since its threads wait for a reason that will pass.
func (s *Scavenger) updateThreadAdvice() {
	overflowed := s.copier.overflow.atStart || s.remembered.overflowed
	if !s.settings.AdaptiveThreads || s.settings.Concurrent || overflowed || s.vm.GCThreads() <= leastAdvised {
		return
	}
	a := &s.advice
	active := s.vm.ActiveGCThreads()
	busy := s.vm.CPUTime().Paused - a.startBusy
	stalled := (s.vm.Now()-a.start)*time.Duration(active) - busy
	a.threads = adviseThreads(active, s.vm.GCThreads(), busy, stalled)
	if a.threads < active {
		s.vm.Explain(vm.Decide("threads", "fewer",
			"The next scavenge uses {next} GC {next?thread|threads}, because these {threads} worked for {busy} and waited for {stalled}.",
			vm.Count("next", uint64(a.threads)), vm.Count("threads", uint64(active)),
			vm.Time("busy", busy), vm.Time("stalled", stalled)))
	}
}

// adviseThreads moves half way to the count that would be fastest, if work divides among the threads
// and waiting grows in step with them.
//
// Upstream: MM_Scavenger::calculateRecommendedWorkingThreads.
func adviseThreads(active, most int, busy, stalled time.Duration) int {
	if stalled <= 0 {
		return most
	}
	fastest := float64(float64(active) * math.Sqrt(float64(busy)/float64(stalled)))
	advised := float64((float64(active)+fastest)/2) + threadBoost
	return max(leastAdvised, int(min(advised, float64(most))))
}
