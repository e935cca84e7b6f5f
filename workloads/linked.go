package workloads

import (
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads/internal/plan"
)

const (
	// linkSlot is a list node's only slot.
	linkSlot = 0

	listNodeSize  = 64 // bytes
	maxListLength = 1 << 20
)

// cycles makes lists and drops them at once. Some are closed into rings first, which only tracing can free.
func cycles(k *settings) (uint64, mainFunc) {
	length := k.Count("length", 4, 1, maxListLength, "nodes in each list")
	share := k.Share("rings", 0.1, "share of lists that are closed into a ring")
	total := k.total(64 * mib)
	rate := k.rate()
	listSize := uint64(length) * listNodeSize
	return heapFor(listSize), func(t *vm.Thread, r *exact.Rand, out *Results) error {
		node := vm.Object(1, listNodeSize)
		pace := plan.NewPacer(rate, 1)
		rings := int64(0)
		for made := uint64(0); made < total; made += listSize {
			first := t.New(node)
			t.Push(first)
			for range length - 1 {
				first = t.New(node, first)
			}
			last := t.Pop()
			if r.Chance(share) {
				t.Store(last, linkSlot, first)
				rings++
			}
			pace.Allocated(t, listSize)
		}
		out.add("rings dropped", rings)
		return nil
	}
}

// queue is a linked queue of constant length. Each node points at a younger one, so one dead node
// in an old generation keeps all that follow it from being collected young.
func queue(k *settings) (uint64, mainFunc) {
	length := k.Count("length", 100, 1, maxListLength, "nodes in the queue")
	wait := k.Size("wait", 0, 0, plan.MaxBytes,
		"bytes of garbage allocated while the full queue stands still, before the rest")
	unlink := k.Switch("unlink", false, "clear the link of each node that leaves")
	total := k.total(64 * mib)
	rate := k.rate()
	const stepSize = 4 * listNodeSize // a node, and garbage
	return heapFor(uint64(length) * listNodeSize), func(t *vm.Thread, _ *exact.Rand, _ *Results) error {
		node := vm.Object(1, listNodeSize)
		pace := plan.NewPacer(rate, 1)
		head := t.Hold(t.New(node))
		tail := t.Hold(t.Get(head))
		enqueue := func() {
			last := t.New(node)
			t.Store(t.Get(tail), linkSlot, last)
			t.Set(tail, last)
		}
		for range length - 1 {
			enqueue()
		}
		for made := uint64(0); made < wait; made += stepSize {
			t.New(vm.Object(0, stepSize))
			pace.Allocated(t, stepSize)
		}
		for made := uint64(0); made < total; made += stepSize {
			enqueue()
			leaver := t.Get(head)
			t.Set(head, t.Load(leaver, linkSlot))
			if unlink {
				t.Store(leaver, linkSlot, vm.Ref{})
			}
			t.New(vm.Object(0, stepSize-listNodeSize))
			pace.Allocated(t, stepSize)
		}
		return nil
	}
}
