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
	pages        [recentPages]uint64       // each is a page's number plus one, so that zero is none
	latest       [recentPages]heap.Address // reached on each, in a scaled run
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

// ReachMany is Reach for a record of that weight, and returns the weight if it is far.
func (v *VM) ReachMany(a heap.Address, weight uint64) (far uint64) {
	if weight == 1 {
		return v.Reach(a)
	}
	return v.cpu.locality.reachMany(a, weight)
}

// reachMany takes pages as much larger as the record is. Those cover enough of the heap to be
// hit by chance, so a record must also lie close to the last one on its page.
func (l *locality) reachMany(a heap.Address, weight uint64) (far uint64) {
	const closeOneIn = 4 // of a page
	pageSize := weight << pageShift
	page := a/pageSize + 1
	recent, latest := &l.pages[page%recentPages], &l.latest[page%recentPages]
	if *recent != page || max(a, *latest)-min(a, *latest) > pageSize/closeOneIn {
		far = weight
	}
	*recent = page
	*latest = a
	l.reached += weight
	l.far += far
	return far
}

// Reached counts the objects that Reach and ReachMany have been given so far, and the far ones among them.
func (v *VM) Reached() (objects, far uint64) { return v.cpu.locality.reached, v.cpu.locality.far }
