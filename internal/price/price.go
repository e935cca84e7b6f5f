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
	// SpaceBytes is the size of the space that they lie in.
	SpaceBytes uint64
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

// RememberedScan is the [Trace] of the scan from the remembered set that ends a concurrent mark.
func RememberedScan(c *vm.Costs, t Traced) vm.Cost {
	return c.RememberedScanObject.Times(t.Objects) + c.RememberedScanByte.Times(t.Bytes) + misses(c, t)
}

const (
	// reachKiB is the memory within a processor's quick reach. From 1 to 128 MiB, this fits the real logs best.
	reachKiB = 8 << 10
	pageKiB  = 4
)

// misses is the cost of the far objects. The more memory they are spread over, the more of them miss
// every cache. That memory is a page for each, but no more than the space being collected.
func misses(c *vm.Costs, t Traced) vm.Cost {
	spreadKiB := min(t.SpaceBytes>>10, t.Far*pageKiB)
	fromMemory := c.MemoryMiss.Times(spreadKiB) / vm.Cost(spreadKiB+reachKiB)
	return (c.CacheMiss + fromMemory).Times(t.Far)
}
