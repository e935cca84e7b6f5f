package findings

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/verbose"
)

// run is what every rule needs to know: the machine, the clock and the pauses.
type run struct {
	// These come from the latest INITIALIZED, and are zero if the log has none.
	policy                 string
	family                 hooks.Family
	maxHeap, machineMemory uint64
	cpus                   uint64

	pauses *stats.Stats
	// paused also counts metronome's heartbeats, which have no pauses.
	paused     time.Duration
	pauseEnded []func(start, length time.Duration)

	begun      bool
	first, now time.Duration
}

func watchRun(h *hooks.Hooks) *run {
	r := &run{}
	r.pauses = stats.New(h, stats.Options{Bounded: true, OnPause: func(p stats.Pause) { r.endPause(p.Start, p.Length) }})
	h.Initialized.Subscribe(func(e *hooks.Initialized) {
		r.advance(time.Duration(e.Time))
		r.policy = e.GCPolicy
		r.family = hooks.FamilyOf(e.GCPolicy)
		r.maxHeap = e.MaxHeapSize
		r.machineMemory = e.PhysicalMemory
		r.cpus = e.NumCPUs // ActiveCPUs is only what the VM believes
	})
	h.ExclusiveAccessAcquire.Subscribe(func(e *hooks.ExclusiveAccessAcquire) { r.advance(time.Duration(e.Time)) })
	return r
}

func (r *run) heartbeat(b *verbose.Heartbeat) {
	r.advance(b.End)
	r.paused = longer(r.paused, b.Total())
}

func (r *run) endPause(start, length time.Duration) {
	r.advance(start)
	r.advance(start + length)
	r.paused = longer(r.paused, length)
	for _, listener := range r.pauseEnded {
		listener(start, length)
	}
}

func (r *run) advance(to time.Duration) {
	to = max(to, 0)
	if !r.begun {
		r.begun = true
		r.first = to
	}
	r.now = max(r.now, to)
}

// elapsed is the time that the events cover.
func (r *run) elapsed() time.Duration { return r.now - r.first }

// place tells where an event is, by the pause under way.
func (r *run) place(e hooks.Event) place {
	at := place{time: time.Duration(e.At().Time), date: e.At().Date}
	r.advance(at.time)
	if r.pauses.InPause() {
		at.pause = r.pauses.PauseCount + 1
	}
	return at
}

// pauseTime adds up the lengths of the pauses that a rule has blamed.
type pauseTime struct {
	total  time.Duration
	blamed bool
}

func newPauseTime(r *run) *pauseTime {
	t := &pauseTime{}
	r.pauseEnded = append(r.pauseEnded, func(_, length time.Duration) {
		if t.blamed {
			t.total = longer(t.total, length)
		}
		t.blamed = false
	})
	return t
}

// blame counts the pause under way, once it ends.
func (t *pauseTime) blame() { t.blamed = true }
