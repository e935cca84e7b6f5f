package balanced

import (
	"fmt"

	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
)

// explainShortage says why a request failed in a heap that live objects do not fill.
func (c *collector) explainShortage(r *vm.Request, s vm.Shortage) (cause, remedy string) {
	regions := &c.regions
	size := units.FormatSize(regions.size)
	remedy = "Raise -Xmx."
	if regions.size > MinRegionSize {
		remedy = "Raise -Xmx, or lower -Xgc:regionSize."
	}
	switch {
	case s.UnfreedBytes > s.FreeBytes+s.GapBytes+s.UncommittedBytes:
		return "", ""
	case regions.maxCount-regions.committed >= regions.spanned(r.Size):
		return fmt.Sprintf("The heap grew by too few regions of %s.", size), "Raise -Xms, or -Xmaxe if that is given."
	case regions.maxCount == 1:
		return fmt.Sprintf("After a collection, new objects go only into an empty region, "+
			"and the whole heap is one region of %s.", size), remedy
	case c.arrays.isLarge(r):
		return fmt.Sprintf("A large object needs whole regions of %s, and only %d of the %d are empty.",
			size, regions.freeCount(), regions.maxCount), remedy
	}
	return fmt.Sprintf("After a collection, new objects go only into an empty region, "+
		"and all %d regions of %s hold some that are live.", regions.committed, size), remedy
}
