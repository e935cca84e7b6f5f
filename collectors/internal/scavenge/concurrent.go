package scavenge

import (
	"fmt"
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// A concurrent scavenge copies only what the roots refer to in its first pause. Background threads
// then scan while the program runs and allocates in survivor space. The invariant is Baker's (1978):
// the program never holds an object in evacuate space, because the read barrier copies whatever it
// is about to load from there. When the scan is done the nursery is closed, so that the next refill
// fails and runs the last pause.

const (
	// A thread scans this many copies, or remembered objects, between chances for another to run. That
	// is about 10 µs, and the simulator's own choice: more would delay pauses, and fewer would cost host
	// time in switches.
	sliceCopies, sliceEntries = 256, 32
	// mostTax is the longest that an allocating thread helps at once (payAllocationTax).
	mostTax = 2 * time.Millisecond
	// Copying should lead allocation by a share that goes from the first of these, while survivor space
	// is empty (concurrentScavengeTaxationHeadroomLow), to the second when it is full
	// (concurrentScavengeTaxationHeadroomHigh).
	leadWhenEmpty, leadWhenFull = -0.1, 0.2
	// By default about one in this many GC threads works in the background
	// (initializeConcurrentScavengerThreadCount).
	backgroundOneIn = 4
)

// background is the state of a concurrent scavenge between its pauses.
type background struct {
	threads  []*vm.Thread // the first fires the events
	active   bool         // between the two pauses
	scanning bool         // there may be work for the threads

	// A phase lasts from when the threads start until they finish or a pause stops them.
	inPhase           bool
	copiedBeforePhase uint64 // bytes
}

// backgroundThreads is how many threads scan between the pauses.
//
// Upstream: MM_ConfigurationGenerational::initializeConcurrentScavengerThreadCount.
func (s *Scavenger) backgroundThreads() int {
	if asked := s.settings.BackgroundThreads; asked > 0 {
		return min(asked, s.vm.GCThreads())
	}
	return max(1, (s.vm.GCThreads()+1)/backgroundOneIn)
}

// startBackground ends the first pause's work. It makes the threads the first time.
func (s *Scavenger) startBackground() {
	b := &s.background
	b.active = true
	b.scanning = true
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

// runBackground is the life of a background thread.
//
// Upstream: MM_Scavenger::mainThreadConcurrentCollect.
func (s *Scavenger) runBackground(t *vm.Thread) {
	b := &s.background
	for {
		for !b.active || !b.scanning {
			s.vm.Block()
			t.Sleep(s.vm.Duration(s.vm.Costs.ParallelThread)) // the program goes on while it wakes
		}
		if !b.inPhase {
			s.startPhase()
		}
		finished := s.scanSlice()
		s.chargeAlone()
		if finished {
			b.scanning = false
			s.nursery.closed = true
			s.endPhase(hooks.TerminationNone)
		}
		t.Yield()
	}
}

// scanSlice does a little of the scan, and reports whether none is left. Having run out of work, it
// asks for the copies that the program has made.
//
// Upstream: MM_Scavenger::shouldDoFinalNotify.
func (s *Scavenger) scanSlice() (finished bool) {
	cp := &s.copier
	finished = s.scanRememberedEntries(sliceEntries)
	if finished {
		finished = cp.drain(sliceCopies)
	}
	if finished && cp.parked.holdsCaches() {
		cp.flushProgram()
		return false
	}
	return finished
}

// chargeAlone has the running thread pay for all the copying since the last charge.
func (s *Scavenger) chargeAlone() {
	cost, _ := s.copier.takeCost()
	s.vm.Work(cost)
}

func (s *Scavenger) startPhase() {
	b := &s.background
	b.inPhase = true
	b.copiedBeforePhase = s.copier.done.copied.Bytes
	s.copier.restartReports()
	s.vm.As(b.threads[0], func() {
		s.vm.Hooks.ConcurrentPhaseStart.Fire(hooks.ConcurrentPhaseStart{
			ConcurrentStats: hooks.ConcurrentStats{CycleType: hooks.CycleScavenge},
		})
	})
}

func (s *Scavenger) endPhase(why hooks.Termination) {
	b := &s.background
	b.inPhase = false
	s.vm.As(b.threads[0], func() {
		s.copier.releaseCaches()
		stats := s.takeStats(false)
		s.vm.Hooks.ConcurrentPhaseEnd.Fire(hooks.ConcurrentPhaseEnd{ConcurrentStats: hooks.ConcurrentStats{
			CycleType: hooks.CycleScavenge, Termination: why,
			BytesScanned: s.copier.done.copied.Bytes - b.copiedBeforePhase, Scavenge: stats,
		}})
	})
}

// interrupting returns a function that stops the background threads, as before any pause, and then
// calls next unless that is nil. The threads go on when they next get a CPU.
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

// tax makes a thread that has just allocated help a concurrent scavenge that is falling behind. It can
// scan only its own copies and the queued caches, so it often finds little to do.
//
// Upstream: MM_Scavenger::payAllocationTax.
func (s *Scavenger) tax() {
	if !s.background.inPhase {
		return
	}
	space := s.allocating()
	behind, decision := lagging(s.copier.reported, s.averages.surviving, space.free.Free(), space.Size())
	if !behind {
		return
	}
	s.vm.Explain(decision)
	t := s.vm.Current()
	deadline := t.Now() + mostTax
	finished := false
	for !finished && t.Now() < deadline && s.background.inPhase {
		s.copier.switchLane()
		finished = s.copier.drain(sliceCopies)
		s.copier.switchLane()
		s.chargeAlone()
		t.Yield()
	}
}

// lagging compares how far copying has got with how full survivor space is.
func lagging(flipped, expected, free, size uint64) (bool, vm.Decision) {
	used := 1 - float64(free)/float64(max(size, 1))
	copied := float64(flipped) / float64(max(expected, 1))
	lead := float64((leadWhenFull-leadWhenEmpty)*used) + leadWhenEmpty
	return copied < used+lead, vm.Decide("scavenge tax", "help",
		"An allocating thread helps to scavenge, since copying should stay well ahead of allocation: "+
			"survivor space is {used} full, and what was copied is {copied} of the expected survivors.",
		vm.Percent("used", 100*used), vm.Percent("copied", 100*copied)).AsLasting()
}
