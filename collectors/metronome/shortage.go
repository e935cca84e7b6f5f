package metronome

import (
	"fmt"

	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
)

// explainShortage says why a request failed in a heap that live objects do not fill.
func (c *collector) explainShortage(r *vm.Request, s vm.Shortage) (cause, remedy string) {
	const remedyByMoving = "Raise -Xmx, allocate more slowly, or choose a collector that moves objects."
	regions, free := c.space.size/c.space.regionSize, c.space.freeRegions()
	switch {
	case !c.settings.SynchronousOnExhaustion && c.scheduler.on:
		return "The program outran the collector, which may not stop it to finish the cycle.",
			"Leave out -Xgc:noSynchronousGCOnOOM, lower -Xgc:targetUtilization, or raise -Xmx."
	case s.UnfreedBytes > s.FreeBytes+s.GapBytes:
		return "", ""
	case r.Cell != 0:
		return fmt.Sprintf("Objects never move, and a region serves one size class until all in it have died. "+
			"None of the %d regions is free: %d size classes hold them, and that of %s has no cell left.",
			regions, c.space.classesInUse(), units.FormatSize(r.Cell)), remedyByMoving
	}
	return fmt.Sprintf("The object needs whole regions of %s, adjacent unless it is an array. "+
		"Objects never move, and they leave %d of the %d regions free.", units.FormatSize(c.space.regionSize), free, regions), remedyByMoving
}

// classesInUse counts the size classes that have a region.
func (s *space) classesInUse() int {
	inUse := map[uint8]bool{}
	for _, r := range s.regions {
		if r.use == small {
			inUse[r.class] = true
		}
	}
	return len(inUse)
}
