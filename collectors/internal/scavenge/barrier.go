package scavenge

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// setBarriers installs the write barrier, and the read barrier during a concurrent scavenge.
func (s *Scavenger) setBarriers() {
	b := vm.Barriers{Watched: heap.Old, Write: s.writeBarrier}
	if s.background.active && !s.vm.Broken(vm.ReadBarrier) {
		b.Read = s.readBarrier
	}
	s.vm.SetBarriers(b)
}

// writeBarrier follows each store into a tenured object. It remembers the object if the value is young.
func (s *Scavenger) writeBarrier(parent, _, value heap.Ref) {
	v, h := s.vm, s.heap
	s.global.Store(parent, value)
	if value == heap.Null || h.Is(value, heap.Old) || h.Is(parent, heap.Remembered) || v.Broken(vm.RememberedSetBarrier) {
		return
	}
	h.Set(parent, heap.Remembered)
	v.Work(v.Costs.WriteBarrier)
	listed := s.remembered.add(s.remembered.fragmentOf(v.Current().ID()), parent)
	// Only the real VM's out-of-line barrier reports an overflow. Its interpreter's does not.
	if !listed && !v.Hooks.IsUpstreamOnly() {
		v.Hooks.RememberedSetOverflow.Fire(hooks.RememberedSetOverflow{})
	}
}

// readBarrier gives the program the copy of an object in evacuate space, and makes it if need be.
func (s *Scavenger) readBarrier(o heap.Ref) heap.Ref {
	if !s.copier.evacuate.Contains(s.heap.Address(o)) {
		return o
	}
	s.copier.switchLane()
	o = s.copier.forward(o)
	s.copier.switchLane()
	copying, _ := s.copier.takeCost()
	s.vm.Work(s.vm.Costs.ReadBarrier + copying)
	return o
}
