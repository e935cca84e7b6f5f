package vm

import "github.com/heapsim/heapsim/heap"

// The pages that a processor reaches quickly. Of the sizes tried, these best explain why one real
// mark takes 50 ns an object and another 130.
const (
	pageShift   = 12 // 4 KiB
	recentPages = 64
)

// locality follows the pages that the collector has reached lately.
type locality struct {
	pages        [recentPages]uint64 // each is a page's number plus one, so that zero is none
	reached, far uint64
}

// Reach notes that a trace has come to the object at that address. It returns 1 if the object is
// far, and 0 if it lies on a page that was reached lately. A far object costs [Costs.CacheMiss].
func (v *VM) Reach(a heap.Address) (far uint64) {
	l := &v.cpu.locality
	page := a>>pageShift + 1
	recent := &l.pages[page%recentPages]
	if *recent != page {
		far = 1
	}
	*recent = page
	l.reached++
	l.far += far
	return far
}

// Reached counts the calls of Reach so far, and those that found a far object.
func (v *VM) Reached() (objects, far uint64) { return v.cpu.locality.reached, v.cpu.locality.far }
