package findings

import (
	"fmt"
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

const (
	// verySlowSafepoint is the wait at which the VM itself warns. One is enough.
	verySlowSafepoint = 50 * time.Millisecond
	// Threads stop within a millisecond, unless one is off its CPU for a time slice. So waits of slowSafepoint
	// count only if there are minSlowSafepoints, and they add minSlowSafepointShare to the pauses.
	slowSafepoint         = 10 * time.Millisecond
	minSlowSafepoints     = 3
	minSlowSafepointShare = 0.1
)

// safepoints finds the pauses that had to wait for a thread to stop.
type safepoints struct {
	run             *run
	latestPause     uint64
	slow            uint64
	waited, longest time.Duration
	examples        examples
}

func watchSafepoints(h *hooks.Hooks, r *run) *safepoints {
	s := &safepoints{run: r}
	h.ExclusiveAccessAcquire.Subscribe(func(e *hooks.ExclusiveAccessAcquire) {
		s.seePause(e, e.ExclusiveAccessTime, e.LastResponderName)
	})
	// Under balanced, the old format gives the wait only with the request.
	seeRequest := func(e hooks.Event, d *hooks.StartData) { s.seePause(e, d.ExclusiveAccessTime, d.LastResponderName) }
	h.TarokIncrementStart.Subscribe(func(e *hooks.TarokIncrementStart) { seeRequest(e, &e.GCStartData) })
	h.AllocationFailureStart.Subscribe(func(e *hooks.AllocationFailureStart) { seeRequest(e, &e.GCStartData) })
	h.SystemGCStart.Subscribe(func(e *hooks.SystemGCStart) { seeRequest(e, &e.GCStartData) })
	return s
}

// seePause takes the wait from the first event of a pause that tells it.
func (s *safepoints) seePause(e hooks.Event, wait int64, thread string) {
	at := s.run.place(e)
	if at.pause != s.latestPause {
		s.latestPause = at.pause
		s.see(at, time.Duration(wait), thread)
	}
}

func (s *safepoints) heartbeat(b *verbose.Heartbeat) { s.see(placeOf(b), b.LongestWait, "") }

func (s *safepoints) see(at place, wait time.Duration, thread string) {
	if wait < slowSafepoint {
		return
	}
	s.slow++
	s.waited = longer(s.waited, wait)
	s.longest = max(s.longest, wait)
	s.examples.offer(at, float64(wait), func() string {
		if thread == "" {
			return "waited " + span(wait)
		}
		return fmt.Sprintf("waited %s for the thread %q", span(wait), thread)
	})
}

func (s *safepoints) finding() *Finding {
	common := s.slow >= minSlowSafepoints && ratio(s.waited, s.run.paused) >= minSlowSafepointShare
	if s.longest < verySlowSafepoint && !common {
		return nil
	}
	return &Finding{
		Kind: "slow-safepoint",
		Summary: fmt.Sprintf("%s waited %s or more for the threads to stop: %s in all, and %s at most. "+
			"The current log format leaves that out of a pause's length.",
			count(s.slow, "pause"), span(slowSafepoint), span(s.waited), span(s.longest)),
		Advice: "See what the last thread to stop was doing: a long loop with no safepoint, a large array copy, " +
			"a JNI critical region, or waiting for a CPU or a page.",
		Figures:  map[string]int64{"pauses": figure(s.slow), "waitedNs": int64(s.waited), "longestNs": int64(s.longest)},
		Evidence: s.examples.list(),
	}
}
