package global

import (
	"fmt"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
)

// explainShortage says why tenure had no room for a request, in a heap that live objects do not fill.
func (c *Collector) explainShortage(r *vm.Request, s vm.Shortage) (cause, remedy string) {
	size := units.FormatSize
	loaFree := c.Usage().TenureLOAFreeBytes
	couldGrow := c.Room() >= r.Size
	scattered := c.Free()+s.GapBytes >= max(r.Size, s.UnfreedBytes, s.ReserveBytes, s.UncommittedBytes)
	step := c.settings.Sizing.MaxExpansion
	switch {
	case couldGrow && r.Size < heap.LargeObjectSize && loaFree >= r.Size:
		return fmt.Sprintf("The large object area has %s free, which only objects of %s or more may use. "+
				"It counts as free all the same, so the heap saw no need to grow.", size(loaFree), size(heap.LargeObjectSize)),
			"Give -Xnoloa, or raise -Xminf or -Xms."
	case couldGrow && step > 0 && step < r.Size:
		return fmt.Sprintf("The heap may grow by only %s in a collection.", size(step)), "Raise -Xmaxe or -Xms."
	case couldGrow && c.settings.LOA.Enabled:
		return "The heap grew too little, as each expansion is divided between the small and the large object area.",
			"Give -Xnoloa, or raise -Xms."
	case scattered && c.settings.Compaction.Never:
		return "The free memory is in pieces that are too small, and compaction is off.", "Leave out -Xnocompactgc, or raise -Xmx."
	case scattered && len(c.vm.Pinned()) > 0:
		return "The free memory is in pieces that are too small, and a JNI critical region forbids compacting.",
			"Make the critical regions shorter, or raise -Xmx."
	case scattered && loaFree > 0 && loaFree >= c.Free()/2:
		return fmt.Sprintf("The large object area has %s of the free memory, and the object cannot use it.", size(loaFree)),
			"Give -Xnoloa, or lower -Xloaminimum."
	case s.UnfreedBytes > s.ReserveBytes+s.FreeBytes+s.GapBytes+s.UncommittedBytes:
		return "", ""
	case !couldGrow && s.UncommittedBytes > s.ReserveBytes+s.FreeBytes+s.GapBytes:
		return fmt.Sprintf("Tenure may not grow past %s.", size(c.Size()+c.Room())), "Raise -Xmox, or -Xmx."
	case c.young != nil:
		return fmt.Sprintf("Tenure has no room, and the nursery takes %s, of which it can fill only one part.",
			size(c.nurseryExtent().Size())), "Lower -Xmn, or raise -Xmx."
	case scattered:
		return "No free stretch is large enough, though together they may be.", "Raise -Xmx, or give -Xnoloa."
	}
	return "", ""
}
