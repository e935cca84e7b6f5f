// Package price turns the counted work of a trace into its cost. The collectors charge by these
// formulas, and the fit of the cost model gives the same ones the counts from real logs.
package price

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/vm"
)

// Traced is the objects that one trace has copied or scanned so far.
type Traced struct {
	heap.Tally
	// Far counts those that [vm.VM.Reach] found far from the ones before.
	Far uint64
}

// Trace is the cost of a whole trace so far. It never falls as the trace goes on, so a collector
// that pays in instalments pays the differences.
type Trace func(c *vm.Costs, t Traced) vm.Cost

// Scavenge is the [Trace] of a scavenge.
func Scavenge(c *vm.Costs, t Traced) vm.Cost {
	return c.ScavengeObject.Times(t.Objects) + c.ScavengeByte.Times(t.Bytes) + misses(c, t)
}

// CopyForward is the [Trace] of balanced's copying.
func CopyForward(c *vm.Costs, t Traced) vm.Cost {
	return c.CopyForwardObject.Times(t.Objects) + c.CopyForwardByte.Times(t.Bytes) + misses(c, t)
}

// Mark is the [Trace] of a mark.
func Mark(c *vm.Costs, t Traced) vm.Cost {
	return c.MarkObject.Times(t.Objects) + c.MarkByte.Times(t.Bytes) + misses(c, t)
}

// MetronomeMark is the [Trace] of metronome's mark, which checks the time as it goes.
func MetronomeMark(c *vm.Costs, t Traced) vm.Cost {
	return c.MetronomeMarkObject.Times(t.Objects) + c.MarkByte.Times(t.Bytes) + misses(c, t)
}

// cachedObjects fill the last-level cache of the processor that was measured, 32 MiB, at a line each.
const cachedObjects = 32 << 20 / 64

// misses is the cost of the far objects. The more that the trace outgrows the cache, the more of
// them come from memory: half of them when it is as large as the cache.
func misses(c *vm.Costs, t Traced) vm.Cost {
	fromMemory := c.MemoryMiss.Times(t.Objects) / vm.Cost(t.Objects+cachedObjects)
	return (c.CacheMiss + fromMemory).Times(t.Far)
}
