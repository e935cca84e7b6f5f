package metronome

import "github.com/heapsim/heapsim/vm"

// cycleCost is what a cycle costs before it marks anything.
func cycleCost(c *vm.Costs) vm.Cost { return c.MetronomeCycleFixed }

// regionCost is the cost of sweeping a region that holds a leaf or a large object.
func regionCost(c *vm.Costs, regionBytes uint64) vm.Cost { return c.SweepHeapMiB.PerMiB(regionBytes) }

// smallRegionCost is the cost of sweeping a region of cells. Its mark bits are read and then cleared.
func smallRegionCost(c *vm.Costs, regionBytes, liveBytes, cells uint64) vm.Cost {
	markBits := (c.SweepHeapMiB + c.MarkHeapMiB).PerMiB(regionBytes)
	return markBits + c.SweepCell.Times(cells) + c.MetronomeSweepMiB.PerMiB(liveBytes)
}
