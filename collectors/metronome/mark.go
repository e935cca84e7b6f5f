package metronome

import (
	"slices"

	"github.com/heapsim/heapsim/collectors/internal/mark"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
)

// The marking done between two yield checks: bytes of objects scanned, or global roots visited.
// Either is a few hundred objects and some microseconds. More would cost less host time.
const (
	bytesPerCheck = 8 << 10
	rootsPerCheck = 250
)

func (c *collector) mark() {
	v, trace := c.vm, c.cycle.trace
	c.hooks.MarkStart.Fire(hooks.MarkStart{})
	c.barrier.raise()

	v.Work(trace.FinalizerRoots(c.marker.Mark))
	setup := v.Costs.CollectionFixed + v.Costs.MarkFixed
	c.pay(setup, setup)
	c.scanThreads()
	c.scanStatics()
	c.drain()

	// Nothing is grey and the world is stopped, so all that is unmarked is dead. Finish does all
	// its work before it pays for any, so the program never sees references half cleared.
	c.barrier.lower()
	c.cycle.phase = marked
	c.cycle.references = c.marker.Finish()
	c.quantum.stats.References = c.cycle.references
	c.pay(c.marker.Cost())
	c.cycle.markEnded = true

	stats := c.marker.Stats(mark.Counts{})
	stats.References = c.cycle.references
	c.hooks.MarkEnd.Fire(hooks.MarkEnd{MarkStats: stats, WorkPacketStats: c.packetStats(), LiveBytes: c.marker.Marked.Bytes})
}

// scanThreads scans each stack in one piece, those of threads that start meanwhile too.
func (c *collector) scanThreads() {
	for c.barrier.double {
		c.barrier.double = slices.ContainsFunc(c.vm.Threads(), c.barrier.unscanned)
		for _, t := range slices.Clone(c.vm.Threads()) {
			if c.barrier.unscanned(t) {
				cost := c.cycle.trace.ThreadRoots(t, c.marker.Mark)
				c.barrier.scanned[t] = true
				t.SetColour(heap.Marked)
				c.pay(cost, 0)
			}
		}
	}
	c.vm.SetColour(heap.Marked)
}

// scanStatics marks from the classes and the global roots, a few at a time. It can work from a
// copy, because the barrier would mark whatever is replaced meanwhile.
func (c *collector) scanStatics() {
	var roots []heap.Ref
	note := func(o heap.Ref) heap.Ref {
		roots = append(roots, o)
		return o
	}
	c.cycle.trace.ClassRoots(note)
	c.cycle.trace.HeldRoots(note)
	for some := range slices.Chunk(roots, rootsPerCheck) {
		for _, o := range some {
			c.marker.Mark(o)
		}
		c.pay(c.vm.Costs.RootSlot.Times(uint64(len(some))), 0)
		c.drain() // so that a long list of roots does not fill the work packets
	}
}

// drain traces until nothing is grey, in the barrier's buffers either.
func (c *collector) drain() {
	for c.barrier.flush(); !c.marker.Done(); c.barrier.flush() {
		c.marker.Drain(bytesPerCheck)
		c.pay(c.marker.Cost())
	}
}

// overflows counts the times that the work list has had no room in this cycle.
type overflows struct {
	packets uint64 // a full packet was emptied to make room
	objects uint64 // there was not even one of those, so a single object overflowed
}

func (c *collector) overflows() overflows {
	direct := c.marker.Marked.Objects - c.marker.Pushed
	return overflows{packets: c.marker.Overflows - direct, objects: direct}
}

func (c *collector) packetStats() hooks.WorkPacketStats {
	if c.marker.Overflows == 0 {
		return hooks.WorkPacketStats{}
	}
	return hooks.WorkPacketStats{OverflowCount: c.marker.Overflows, PacketCount: c.marker.Packets()}
}
