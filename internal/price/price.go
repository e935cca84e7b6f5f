// Package price turns the counted work of a collector's phase into its cost. The collectors charge by
// these formulas, and the fit of the cost model gives the same ones the counts from real logs.
package price

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/vm"
)

// Trace is the cost of all the objects that one trace has copied or scanned so far. It never falls
// as the trace goes on, so a collector that pays in instalments pays the differences.
type Trace func(c *vm.Costs, traced heap.Tally) vm.Cost

// Scavenge is the [Trace] of a scavenge.
func Scavenge(c *vm.Costs, copied heap.Tally) vm.Cost {
	return c.ScavengeObject.Times(copied.Objects) + c.ScavengeByte.Times(copied.Bytes)
}

// CopyForward is the [Trace] of balanced's copying.
func CopyForward(c *vm.Costs, copied heap.Tally) vm.Cost {
	return c.CopyForwardObject.Times(copied.Objects) + c.CopyForwardByte.Times(copied.Bytes)
}

// Mark is the [Trace] of a mark.
func Mark(c *vm.Costs, scanned heap.Tally) vm.Cost {
	return c.MarkObject.Times(scanned.Objects) + c.MarkByte.Times(scanned.Bytes)
}

// MetronomeMark is the [Trace] of metronome's mark, which checks the time as it goes.
func MetronomeMark(c *vm.Costs, scanned heap.Tally) vm.Cost {
	return c.MetronomeMarkObject.Times(scanned.Objects) + c.MarkByte.Times(scanned.Bytes)
}
