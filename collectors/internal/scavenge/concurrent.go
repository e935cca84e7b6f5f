package scavenge

import (
	"fmt"
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// A concurrent scavenge copies only what the roots refer to in its first pause. Background threads
// then scan while the program runs and allocates in survivor space. The invariant is Baker's (1978):
// the program never holds an object in evacuate space, because the read barrier copies whatever it
// is about to load from there. When the scan is done the nursery is closed, so that the next refill
// fails and runs the last pause.

const (
	// A thread scans this many copies, or remembered objects, between chances for another to run.
	// That is about 10 µs; more would delay pauses, and fewer cost host time in switches.
	sliceCopies, sliceEntries = 256, 32
	// maxTax is the longest that an allocating thread helps at once.
	maxTax = 2 * time.Millisecond
	// Copying should lead allocation by a share that goes from the first of these, while survivor
	// space is empty, to the second when it is full.
	leadWhenEmpty, leadWhenFull = -0.1, 0.2
)

// background is the state of a concurrent scavenge between its pauses.
type background struct {
	threads  []*vm.Thread
	active   bool   // between the two pauses
	scanning bool   // there may be work for the threads
	inPhase  bool   // CONCURRENT_PHASE_START has fired, and its end has not
	before   uint64 // bytes copied before this phase
}

func (s *Scavenger) backgroundThreads() int {
	if n := s.settings.BackgroundThreads; n > 0 {
		return min(n, s.vm.GCThreads())
	}
	return max(1, (s.vm.GCThreads()+1)/4)
}

func (s *Scavenger) startBackground() {
	b := &s.background
	b.active, b.scanning = true, true
	s.setBarriers()
	for _, t := range b.threads {
		s.vm.Wake(t)
	}
	for len(b.threads) < s.backgroundThreads() {
		name := "Dedicated GC Main"
		if len(b.threads) > 0 {
			name = fmt.Sprintf("GC Worker %d", len(b.threads))
		}
		b.threads = append(b.threads, s.vm.StartDaemon(name, s.runBackground))
	}
}

func (s *Scavenger) runBackground(t *vm.Thread) {
	for b := &s.background; ; {
		if !b.active || !b.scanning {
			s.vm.Block()
			continue
		}
		if !b.inPhase {
			b.inPhase, b.before = true, s.done.copied.Bytes
			s.vm.As(b.threads[0], func() {
				s.vm.Hooks.ConcurrentPhaseStart.Fire(hooks.ConcurrentPhaseStart{ConcurrentStats: hooks.ConcurrentStats{CycleType: hooks.CycleScavenge}})
			})
		}
		finished := s.scanRememberedEntries(sliceEntries) && s.drain(sliceCopies)
		s.chargeAlone()
		if finished {
			b.scanning, s.closed = false, true
			s.endPhase(hooks.TerminationNone)
		}
		t.Yield()
	}
}

func (s *Scavenger) chargeAlone() {
	cost, _ := s.takeCost()
	s.vm.Work(cost)
}

// interrupting returns a function that stops the background threads, as before any pause, and then
// calls next unless that is nil. They go on when they next get a CPU.
func (s *Scavenger) interrupting(why hooks.Termination, next func()) func() {
	return func() {
		if s.background.inPhase {
			s.endPhase(why)
		}
		if next != nil {
			next()
		}
	}
}

func (s *Scavenger) endPhase(why hooks.Termination) {
	b := &s.background
	b.inPhase = false
	s.vm.As(b.threads[0], func() {
		s.releaseCaches()
		s.vm.Hooks.ConcurrentPhaseEnd.Fire(hooks.ConcurrentPhaseEnd{ConcurrentStats: hooks.ConcurrentStats{
			CycleType: hooks.CycleScavenge, Termination: why,
			BytesScanned: s.done.copied.Bytes - b.before, Scavenge: s.takeStats(false),
		}})
	})
}

// loaded is the read barrier.
func (s *Scavenger) loaded(o heap.Ref) heap.Ref {
	if !s.evacuate.Contains(s.heap.Address(o)) {
		return o
	}
	o = s.forward(o)
	cost, _ := s.takeCost()
	s.vm.Work(s.vm.Costs.ReadBarrier + cost)
	return o
}

// tax makes a thread that has just allocated help a concurrent scavenge that is falling behind.
func (s *Scavenger) tax() {
	if !s.background.inPhase {
		return
	}
	space := s.open()
	behind, decision := lagging(s.survivor.copied.Bytes, s.outlook.flipped, space.free.Free(), space.Size())
	if !behind {
		return
	}
	s.vm.Explain(decision)
	t := s.vm.Current()
	for start, finished := t.Now(), false; !finished && t.Now()-start < maxTax; {
		finished = s.drain(sliceCopies)
		s.chargeAlone()
	}
}

// lagging compares how far copying has got with how full survivor space is.
func lagging(flipped, expected, free, size uint64) (bool, vm.Decision) {
	used := 1 - float64(free)/float64(max(size, 1))
	copied := float64(flipped) / float64(max(expected, 1))
	lead := float64((leadWhenFull-leadWhenEmpty)*used) + leadWhenEmpty
	return copied < used+lead, vm.Decide("scavenge tax", "help",
		"An allocating thread helps to scavenge: survivor space is {used} full, and only {copied} of the expected survivors have been copied.",
		vm.Percent("used", 100*used), vm.Percent("copied", 100*copied))
}
