package scavenge

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// tenurePressure is how tenure has fared since the last global collection. Sizes are in bytes.
type tenurePressure struct {
	sincePercolate uint64 // scavenge pauses
	// Tenure as that collection left it, before it was resized. Both are 0 before the first.
	lastSize, lastFree uint64

	sinceGlobal   uint64 // scavenge pauses
	failedTenure  uint64 // the largest object that tenure had no room for
	expandFailed  bool
	willPercolate bool // tenureTrouble applied after the latest scavenge
}

// relieve follows a global collection.
//
// Upstream: MM_Scavenger::globalCollectionComplete.
func (p *tenurePressure) relieve(size, free uint64) {
	*p = tenurePressure{sincePercolate: p.sincePercolate, lastSize: size, lastFree: free}
}

// situation is all that decides between a scavenge and a global collection. Sizes are in bytes.
type situation struct {
	pressure     tenurePressure
	expected     uint64 // to be tenured
	maxScavenges uint64

	size, free, soaFree uint64 // of tenure
	room                uint64 // how far it could grow
	minFree, maxFree    uint64 // percent

	concurrentMark, markExhausted bool
	abandoned                     bool // a concurrent scavenge backed out
	classesDue                    bool // enough class loaders are new to look for dead ones
	pinned                        bool // a thread is in a JNI critical region
}

// percolation is a global collection in a scavenge's place. Its zero value is none.
type percolation struct {
	reason  hooks.PercolateReason
	code    hooks.GCCode
	request uint64 // bytes that the collection is to make room for
}

func percolateBecause(
	reason hooks.PercolateReason, code hooks.GCCode, rule string, numbers ...vm.Number,
) (percolation, vm.Decision) {
	return percolation{reason: reason, code: code}, vm.Decide("percolate", "percolate", rule, numbers...)
}

// decide applies the first rule that calls for a global collection.
//
// Upstream: MM_Scavenger::internalGarbageCollect.
// Upstream: MM_ScavengerDelegate::internalGarbageCollect_shouldPercolateGarbageCollect.
func (s *situation) decide() (percolation, vm.Decision) {
	if s.markExhausted {
		return percolateBecause(hooks.PercolateConcurrentMarkExhausted, hooks.GCPercolate,
			"A global collection takes the scavenge's place, because the concurrent mark has no work left and waits for one.")
	}
	if s.abandoned {
		return afterBackOut()
	}
	if p, decision := s.tenureTrouble(); p.reason != 0 {
		return p, decision
	}
	if p, decision := s.needlessGrowth(); p.reason != 0 && !s.concurrentMark {
		return p, decision
	}
	switch {
	case s.classesDue:
		return percolateBecause(hooks.PercolateUnloadingClasses, hooks.GCPercolateUnloadClasses,
			"A global collection is called for, because many class loaders are new and a scavenge cannot unload classes.")
	case s.pinned:
		return percolateBecause(hooks.PercolateCriticalRegions, hooks.GCPercolateCriticalRegions,
			"A global collection takes the scavenge's place, "+
				"because a thread in a JNI critical region forbids moving objects.")
	}
	return percolation{}, vm.Decide("percolate", "scavenge",
		"A scavenge should do: about {expected} is expected to tenure, and tenure has {free} free and "+s.growth()+".",
		s.numbers()...).RoutineIf(true)
}

// growth says in a rule how far tenure can grow.
func (s *situation) growth() string {
	if s.room == 0 {
		return "cannot grow"
	}
	return "can grow by {room}"
}

func (s *situation) numbers() []vm.Number {
	return []vm.Number{vm.Bytes("expected", s.expected), vm.Bytes("free", s.free), vm.Bytes("room", s.room)}
}

func afterBackOut() (percolation, vm.Decision) {
	return percolateBecause(hooks.PercolateAbortedScavenge, hooks.GCPercolateAbortedScavenge,
		"A global collection follows, because the scavenge backed out and freed nothing.")
}

func beforeUnsafeWalk() (percolation, vm.Decision) {
	return percolateBecause(hooks.PercolateRememberedSetOverflow, hooks.GCPercolate,
		"A global collection runs first: the remembered set overflowed, "+
			"and tenure cannot be searched until its dead objects have been tidied away.")
}

// tenureTrouble has the rules that can be seen coming a scavenge ahead.
func (s *situation) tenureTrouble() (percolation, vm.Decision) {
	pressure := &s.pressure
	code := hooks.GCPercolate
	if pressure.sincePercolate <= 1 {
		code = hooks.GCPercolateAggressive // the last one did not help for long
	}
	switch {
	case pressure.failedTenure > 0:
		p, decision := percolateBecause(hooks.PercolateFailedTenure, code,
			"A global collection takes the scavenge's place, because last time tenure had no room for an object of {size}.",
			vm.Bytes("size", pressure.failedTenure))
		p.request = pressure.failedTenure
		return p, decision
	case pressure.expandFailed:
		return percolateBecause(hooks.PercolateExpandFailed, code,
			"A global collection takes the scavenge's place, because tenure filled up during a scavenge and could not grow.")
	case s.room+s.free < s.expected:
		return percolateBecause(hooks.PercolateInsufficientTenure, hooks.GCPercolate,
			"A global collection takes the scavenge's place: about {expected} is expected to tenure, "+
				"but only {free} is free and tenure "+s.growth()+".",
			s.numbers()...)
	case s.maxScavenges > 0 && pressure.sinceGlobal >= s.maxScavenges:
		return percolateBecause(hooks.PercolateMaxScavenges, hooks.GCPercolate,
			"A global collection takes the scavenge's place, because the limit of {limit} {limit?scavenge|scavenges} in a row is reached.",
			vm.Count("limit", s.maxScavenges))
	}
	return percolation{}, vm.Decision{}
}

// needlessGrowth has the rules that keep scavenges from growing a tenure that is mostly garbage.
func (s *situation) needlessGrowth() (percolation, vm.Decision) {
	lastSize, lastFree := s.pressure.lastSize, s.pressure.lastFree
	lastLive := lastSize - lastFree
	wouldGrow := s.expected > s.soaFree
	midwayFreeShare := float32(s.minFree+s.maxFree) / (2 * 100)
	maxFreeShare := float32(s.maxFree) / 100
	expected, free := vm.Bytes("expected", s.expected), vm.Bytes("free", s.soaFree)
	switch {
	case lastSize == 0 && wouldGrow:
		return percolateBecause(hooks.PercolatePreventTenureExpand, hooks.GCPercolate,
			"A first global collection runs before tenure has to grow: about {expected} is expected to tenure, "+
				"and {free} is free.",
			expected, free)
	case lastSize == 0: // the other rules need an earlier global collection
	case wouldGrow && float32(lastFree) > float32(lastSize)*midwayFreeShare:
		return percolateBecause(hooks.PercolatePreventTenureExpand, hooks.GCPercolate,
			"A global collection runs before tenure has to grow: about {expected} is expected to tenure "+
				"and {free} is free, but the last one left {left} free.",
			expected, free, vm.Bytes("left", lastFree))
	case s.size > lastSize && float32(s.size)*maxFreeShare < float32(s.size-lastLive):
		return percolateBecause(hooks.PercolateProjectedTenureMaxFree, hooks.GCPercolate,
			"A global collection runs before tenure grows further: it is {size} now, "+
				"and only {live} is known to have been live, so over {limit} of it may be garbage.",
			vm.Bytes("size", s.size), vm.Bytes("live", lastLive), vm.Percent("limit", s.maxFree))
	}
	return percolation{}, vm.Decision{}
}
