package global

import (
	"runtime/debug"

	"github.com/heapsim/heapsim/vm"
)

// This file is about the simulator's own memory. It takes no virtual time and changes no result.

const (
	// From this size of tenure, in bytes, the host records of the dead are dropped in the pause even if
	// the sweep stays open. Otherwise they would take as much host memory again as the heap refills.
	largeTenure = 1 << 30
	// From this many host bytes, the lists that a sweep has outgrown are worth giving back at once.
	muchHostMemory = 512 << 20
)

// saveHostMemory repacks the heap after a collection, unless that can wait for an open sweep to end.
func (c *Collector) saveHostMemory() {
	if c.sweep.open {
		if c.Size() < largeTenure {
			return
		}
		for _, a := range c.sweep.areas() {
			a.sweeper.DropDead()
		}
	}
	c.repack()
}

func (c *Collector) repack() {
	if c.vm.Heap.HostBytes() >= muchHostMemory {
		debug.FreeOSMemory() // before repacking, which is when the heap takes the most
	}
	c.vm.Repack(func(renamed vm.Visitor) {
		if c.young != nil {
			c.young.RenameRefs(renamed)
		}
	})
}
