package scavenge

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// The weights that old averages keep against a new scavenge.
const flippedWeight, freeWeight, tenuredWeight = 0.6, 0.8, 0.9

// outlook is what past scavenges say about the next. Sizes are in bytes.
type outlook struct {
	// Averages of what wanted survivor space, what was free afterwards, and what was tenured
	// outside the LOA, with its deviation.
	flipped, free, tenured, deviation uint64

	sincePercolate uint64 // scavenge pauses
	// These hold until the next global collection.
	sinceGlobal   uint64 // scavenge pauses
	failedTenure  uint64 // the largest object that tenure had no room for
	expandFailed  bool
	willPercolate bool
}

// learn takes the figures of a successful scavenge. The first has nothing old enough to tenure, so
// half of its survivors stand in.
func (o *outlook) learn(first bool, total *hooks.ScavengeStats, toLOA, free uint64) {
	o.flipped = average(o.flipped, total.Flipped.Bytes+total.FailedFlip.Bytes, flippedWeight)
	if first {
		o.free, o.tenured = free, total.Flipped.Bytes/2
		return
	}
	tenured := total.Tenured.Bytes - toLOA
	o.free, o.tenured = average(o.free, free, freeWeight), average(o.tenured, tenured, tenuredWeight)
	off := float32(tenured) - float32(o.tenured)
	o.deviation = uint64(exact.Average32(float32(o.deviation), max(off, -off), tenuredWeight))
}

// situation is all that decides between a scavenge and a global collection. Sizes are in bytes.
type situation struct {
	outlook
	maxScavenges uint64
	// Tenure now, how far it could grow, and as the last global collection left it (0 before the first).
	size, free, smallFree, room uint64
	lastSize, lastFree          uint64
	minFree, maxFree            uint64 // percent

	concurrentMark, markExhausted bool
	abandoned                     bool // a concurrent scavenge backed out
	classesDue, pinned            bool
}

// percolation is a global collection in a scavenge's place. Its zero value is none.
type percolation struct {
	reason  hooks.PercolateReason
	code    hooks.GCCode
	request uint64 // bytes that the collection is to make room for
}

func percolateBecause(reason hooks.PercolateReason, code hooks.GCCode, rule string, numbers ...vm.Number) (percolation, vm.Decision) {
	return percolation{reason: reason, code: code}, vm.Decide("percolate", "percolate", rule, numbers...)
}

// decide applies the first rule that calls for a global collection.
func (s *situation) decide() (percolation, vm.Decision) {
	if s.markExhausted {
		return percolateBecause(hooks.PercolateConcurrentMarkExhausted, hooks.GCPercolate,
			"A global collection takes the scavenge's place, because concurrent mark has finished and is waiting for one.")
	}
	if s.abandoned {
		return afterBackOut()
	}
	if p, decision := s.tenureTrouble(); p.reason != 0 {
		return p, decision
	}
	if p, decision := s.tenureGrowth(); p.reason != 0 && !s.concurrentMark {
		return p, decision
	}
	switch {
	case s.classesDue:
		return percolateBecause(hooks.PercolateUnloadingClasses, hooks.GCPercolateUnloadClasses,
			"A global collection is called for, because many class loaders are new and a scavenge cannot unload classes.")
	case s.pinned:
		return percolateBecause(hooks.PercolateCriticalRegions, hooks.GCPercolateCriticalRegions,
			"A global collection takes the scavenge's place, because a thread in a JNI critical region forbids moving objects.")
	}
	return percolation{}, vm.Decide("percolate", "scavenge",
		"A scavenge will do: about {expected} is expected to tenure, and tenure has {free} free and can grow by {room}.", s.numbers()...)
}

func (s *situation) numbers() []vm.Number {
	return []vm.Number{vm.Bytes("expected", s.tenured), vm.Bytes("free", s.free), vm.Bytes("room", s.room)}
}

func afterBackOut() (percolation, vm.Decision) {
	return percolateBecause(hooks.PercolateAbortedScavenge, hooks.GCPercolateAbortedScavenge,
		"A global collection follows, because the scavenge backed out and freed nothing.")
}

// tenureTrouble has the rules that can be seen coming a scavenge ahead.
func (s *situation) tenureTrouble() (percolation, vm.Decision) {
	code := hooks.GCPercolate
	if s.sincePercolate <= 1 {
		code = hooks.GCPercolateAggressive // the last one did not help for long
	}
	switch {
	case s.failedTenure > 0:
		p, decision := percolateBecause(hooks.PercolateFailedTenure, code,
			"A global collection takes the scavenge's place, because last time tenure had no room for an object of {size}.",
			vm.Bytes("size", s.failedTenure))
		p.request = s.failedTenure
		return p, decision
	case s.expandFailed:
		return percolateBecause(hooks.PercolateExpandFailed, code,
			"A global collection takes the scavenge's place, because tenure filled up during a scavenge and could not grow.")
	case s.room+s.free < s.tenured:
		return percolateBecause(hooks.PercolateInsufficientTenure, hooks.GCPercolate,
			"A global collection takes the scavenge's place: about {expected} is expected to tenure, but only {free} is free and tenure can grow by {room}.",
			s.numbers()...)
	case s.maxScavenges > 0 && s.sinceGlobal >= s.maxScavenges:
		return percolateBecause(hooks.PercolateMaxScavenges, hooks.GCPercolate,
			"A global collection takes the scavenge's place, because the limit of {limit} scavenges in a row is reached.",
			vm.Count("limit", s.maxScavenges))
	}
	return percolation{}, vm.Decision{}
}

// tenureGrowth has the rules that keep scavenges from growing a tenure that is mostly garbage.
func (s *situation) tenureGrowth() (percolation, vm.Decision) {
	lastLive, cramped := s.lastSize-s.lastFree, s.tenured > s.smallFree
	switch {
	case s.lastSize == 0 && cramped:
		return percolateBecause(hooks.PercolatePreventTenureExpand, hooks.GCPercolate,
			"A first global collection runs before tenure has to grow: about {expected} is expected to tenure, and {free} is free.",
			vm.Bytes("expected", s.tenured), vm.Bytes("free", s.smallFree))
	case s.lastSize == 0:
	case cramped && float32(s.lastFree) > float32(s.lastSize)*(float32(s.minFree+s.maxFree)/200):
		return percolateBecause(hooks.PercolatePreventTenureExpand, hooks.GCPercolate,
			"A global collection runs before tenure has to grow: about {expected} is expected to tenure and {free} is free, but the last one left {left} free.",
			vm.Bytes("expected", s.tenured), vm.Bytes("free", s.smallFree), vm.Bytes("left", s.lastFree))
	case s.size > s.lastSize && float32(s.size)*(float32(s.maxFree)/100) < float32(s.size-lastLive):
		return percolateBecause(hooks.PercolateProjectedTenureMaxFree, hooks.GCPercolate,
			"A global collection runs before tenure grows further: it is {size} now, and only {live} is known to have been live, so over {limit} of it may be garbage.",
			vm.Bytes("size", s.size), vm.Bytes("live", lastLive), vm.Percent("limit", s.maxFree))
	}
	return percolation{}, vm.Decision{}
}

func (s *Scavenger) situation() *situation {
	g, pool := s.global, s.global.Pool()
	now := &situation{
		outlook: s.outlook, maxScavenges: s.settings.MaxScavenges,
		size: pool.Extent().Size(), free: pool.Free(), smallFree: pool.Small.Free(), room: g.Room(),
		minFree: s.tenureSettings.Sizing.MinFree, maxFree: s.tenureSettings.Sizing.MaxFree,
		concurrentMark: s.tenureSettings.ConcurrentMark.Level > 0, markExhausted: g.Exhausted(), abandoned: s.jammed,
		lastSize: s.afterGlobal.TenureTotalBytes, lastFree: s.afterGlobal.TenureFreeBytes,
		classesDue: s.vm.ClassKickoffDue(), pinned: len(s.vm.Pinned()) > 0,
	}
	return now
}

// Collect makes room in the nursery, by a scavenge or by a global collection in its place. Then it
// calls retry, which may allocate.
func (s *Scavenger) Collect(retry func()) {
	var replaced hooks.PercolateReason
	s.global.FailureStarted()
	s.vm.Collection(hooks.GCDefault, false, func() {
		replaced = s.scavengeOrPercolate()
		retry()
		s.learn()
	})
	// Time lost to a critical region is no sign that tenure is too small.
	if replaced != hooks.PercolateCriticalRegions {
		s.global.FailureEnded()
	}
}

// scavengeOrPercolate returns why there was no scavenge, or 0.
func (s *Scavenger) scavengeOrPercolate() hooks.PercolateReason {
	now := s.situation()
	p, decision := now.decide()
	if p.reason == hooks.PercolateUnloadingClasses && s.global.ForceKickoff() {
		now.classesDue = false // concurrent mark takes the job
		p, decision = now.decide()
	}
	if p.reason != 0 {
		s.percolate(p, decision)
		return p.reason
	}
	s.outlook.sinceGlobal++
	if s.remembered.overflowed && s.remembered.unsafeToWalk {
		s.percolate(percolateBecause(hooks.PercolateRememberedSetOverflow, hooks.GCPercolate,
			"A global collection runs first: the remembered set overflowed, and tenure cannot be searched until its dead objects have been tidied away."))
	} else {
		s.vm.Explain(decision)
	}
	s.outlook.sincePercolate++
	s.pause()
	if s.backedOut && !s.concurrent {
		s.percolate(afterBackOut())
	} else if next, _ := s.situation().tenureTrouble(); next.reason != 0 {
		s.outlook.willPercolate = true
	}
	return 0
}

func (s *Scavenger) percolate(p percolation, why vm.Decision) {
	s.vm.Explain(why)
	s.vm.Hooks.PercolateCollect.Fire(hooks.PercolateCollect{Reason: p.reason})
	s.global.Collect(p.code, p.request, nil)
	s.outlook.sincePercolate = 0
}

func (s *Scavenger) learn() {
	if !s.background.active && !s.backedOut && s.outlook.sincePercolate > 0 {
		s.outlook.learn(s.cycles == 1, &s.cycle.total, s.promotedToLOA, s.open().free.Free())
	}
}
