package scavenge

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// Collect makes room in the nursery, by a scavenge or by a global collection in its place. Then it
// calls retry, which may allocate.
func (s *Scavenger) Collect(retry func()) {
	var replacedFor hooks.PercolateReason
	s.global.FailureStarted()
	s.vm.Collection(hooks.GCDefault, false, func() {
		replacedFor = s.scavengeOrPercolate()
		retry()
		s.learn()
	})
	// Time lost to a critical region is no sign that tenure is too small.
	if replacedFor != hooks.PercolateCriticalRegions {
		s.global.FailureEnded()
	}
}

// scavengeOrPercolate returns why there was no scavenge, or 0.
//
// Upstream: MM_Scavenger::internalGarbageCollect.
func (s *Scavenger) scavengeOrPercolate() hooks.PercolateReason {
	p, decision := s.choosePercolation()
	if p.reason != 0 {
		s.percolate(p, decision)
		return p.reason
	}
	s.pressure.sinceGlobal++
	if s.remembered.overflowed && s.remembered.unsafeToWalk {
		s.percolate(beforeUnsafeWalk())
	} else {
		s.vm.Explain(decision)
	}
	s.pressure.sincePercolate++
	s.pause()
	if s.copier.backedOut && !s.settings.Concurrent {
		s.percolate(afterBackOut())
	} else if next, _ := s.situation().tenureTrouble(); next.reason != 0 {
		s.pressure.willPercolate = true
	}
	return 0
}

// choosePercolation leaves the unloading of classes to concurrent mark, if there is one.
func (s *Scavenger) choosePercolation() (percolation, vm.Decision) {
	now := s.situation()
	p, decision := now.decide()
	if p.reason != hooks.PercolateUnloadingClasses {
		return p, decision
	}
	kickedOff := s.global.ForceKickoff()
	now.classesDue = !kickedOff
	return now.decide()
}

func (s *Scavenger) situation() *situation {
	pool := s.global.Pool()
	return &situation{
		pressure:       s.pressure,
		expected:       s.averages.tenured,
		maxScavenges:   s.settings.MaxScavenges,
		size:           pool.Extent().Size(),
		free:           pool.Free(),
		soaFree:        pool.Small.Free(),
		room:           s.global.Room(),
		minFree:        s.tenureSettings.Sizing.MinFree,
		maxFree:        s.tenureSettings.Sizing.MaxFree,
		concurrentMark: s.tenureSettings.ConcurrentMark.Level > 0,
		markExhausted:  s.global.Exhausted(),
		abandoned:      s.nursery.merged,
		classesDue:     s.vm.ClassKickoffDue(),
		pinned:         len(s.vm.Pinned()) > 0,
	}
}

// percolate runs a global collection for the nursery's sake.
//
// Upstream: MM_Scavenger::percolateGarbageCollect.
func (s *Scavenger) percolate(p percolation, why vm.Decision) {
	s.vm.Explain(why)
	s.vm.Hooks.PercolateCollect.Fire(hooks.PercolateCollect{Reason: p.reason})
	s.global.Collect(p.code, p.request, nil)
	s.pressure.sincePercolate = 0
}

// learn updates the averages, if a scavenge has just succeeded.
//
// Upstream: MM_Scavenger::canCalcGCStats.
func (s *Scavenger) learn() {
	if s.background.active || s.copier.backedOut || s.pressure.sincePercolate == 0 {
		return
	}
	// What the program allocated during a concurrent scavenge was room that the scavenge gave it.
	free := s.allocating().free.Free() + s.cycle.allocated
	s.averages.learn(s.cycles == 1, s.cycle.copied, s.copier.promoted.loaBytes, free)
}
