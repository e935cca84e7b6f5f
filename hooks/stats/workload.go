package stats

import "time"

// Workload is the part of a run in which the workload ran. That is all of it, unless metronome
// then had a cycle to finish: the shutdown.
//
// The shutdown is a pause like any other in every count, total, percentile and longest pause of
// a [Stats]. But it stops no program, so utilisation (throughput, MMU and BMU) is measured here.
type Workload struct {
	// Elapsed is when the workload stopped, and Paused its time in pauses.
	Elapsed, Paused time.Duration
	// MaxPause is the longest pause that the workload met.
	MaxPause time.Duration
	// Shutdown is the time in pauses after the workload stopped.
	Shutdown time.Duration

	pauses []Pause
}

// shutdown is the moment at which the first pause with [CauseShutdown] began.
type shutdown struct {
	begun  bool
	start  time.Duration
	before Totals
}

// Workload describes the time until the workload stopped. No event tells when that was, so a caller
// that has only events gives the end of the run, and the workload then counts until the shutdown's pause.
func (s *Stats) Workload(stopped time.Duration) Workload {
	met := s.Totals
	if s.shutdown.begun {
		met = s.shutdown.before
		stopped = min(stopped, s.shutdown.start)
	}
	return Workload{
		Elapsed: stopped, Paused: met.Paused, MaxPause: met.MaxPause, Shutdown: s.Paused - met.Paused,
		pauses: s.Pauses[:min(met.PauseCount, uint64(len(s.Pauses)))],
	}
}

// Throughput is the share of the workload's time, from 0 to 1, that lies outside pauses.
func (w Workload) Throughput() float64 {
	if w.Elapsed <= 0 {
		return 1
	}
	return 1 - float64(w.Paused)/float64(w.Elapsed)
}

// Timeline gives MMU and BMU. It needs the list of pauses, which Options.Bounded does not keep.
func (w Workload) Timeline() *Timeline { return NewTimeline(w.pauses, w.Elapsed) }
