package heap

import (
	"cmp"
	"iter"
	"slices"
	"sort"
)

// A run is records that are neighbours both in host memory and in the simulated heap, and that
// all start in one region. Runs are what lets a collector visit objects in address order.
type run struct {
	first, end Ref
	offset     uint32 // of the first object, in bytes from the region's start
	extent     uint32 // from there to the last object's end, in units of Alignment
}

func (r run) endOffset() uint64 { return uint64(r.offset) + uint64(r.extent)*Alignment }

// region lists the runs that start in one RegionSize of the heap.
type region struct {
	runs     []run
	unsorted bool
}

// pageRegions is how many descriptors are made at once, when the first of them is touched.
const pageRegions = 256

// index finds the records of the objects at given addresses.
type index struct {
	pages []*[pageRegions]region
	spare []run // scratch for detach
}

// add indexes the records [first, end), which cover the addresses span.
func (h *Heap) add(first, end Ref, span Range) {
	number := span.Start / RegionSize
	page := int(number / pageRegions)
	if page >= len(h.pages) {
		h.pages = append(h.pages, make([]*[pageRegions]region, page+1-len(h.pages))...)
	}
	if h.pages[page] == nil {
		h.pages[page] = new([pageRegions]region)
		h.budget.pages++
	}
	home := &h.pages[page][number%pageRegions]
	added := run{first, end, uint32(span.Start % RegionSize), uint32(span.Size() / Alignment)}
	if n := len(home.runs); n > 0 {
		last := &home.runs[n-1]
		// Records that go on from the last run, within its block, only lengthen it.
		if last.end == first && first%blockWords != 0 && last.endOffset() == uint64(added.offset) {
			last.end = end
			last.extent += added.extent
			return
		}
		home.unsorted = home.unsorted || last.offset > added.offset
	}
	room := cap(home.runs)
	home.runs = append(home.runs, added)
	h.budget.addRun(cap(home.runs) - room)
}

// addAcrossRegions is add for records that may start in several regions.
func (h *Heap) addAcrossRegions(first, end Ref, span Range) {
	for {
		boundary := (span.Start/RegionSize + 1) * RegionSize
		next := end
		if span.End > boundary {
			next = h.seek(first, end, boundary)
		}
		if next == end {
			h.add(first, end, span)
			return
		}
		split := h.Address(next)
		h.add(first, next, Range{span.Start, split})
		first = next
		span.Start = split
	}
}

// seek is the first of the records [r, end) that starts at or after a, or end.
func (h *Heap) seek(r, end Ref, a Address) Ref {
	for r < end && h.Address(r) < a {
		r = h.after(r)
	}
	return r
}

// regions yields the base address and descriptor, sorted, of each region in r that holds objects.
func (h *Heap) regions(r Range) iter.Seq2[Address, *region] {
	return func(yield func(Address, *region) bool) {
		h.publish()
		for n := r.Start / RegionSize; n*RegionSize < r.End && n/pageRegions < uint64(len(h.pages)); n++ {
			page := h.pages[n/pageRegions]
			if page == nil {
				n += pageRegions - 1 - n%pageRegions // skip to the page's last region
				continue
			}
			home := &page[n%pageRegions]
			if len(home.runs) == 0 {
				continue
			}
			if home.unsorted {
				slices.SortFunc(home.runs, func(a, b run) int { return cmp.Compare(a.offset, b.offset) })
				home.unsorted = false
			}
			if !yield(n*RegionSize, home) {
				return
			}
		}
	}
}

// from is the index of the first run of a sorted region that starts at or after a.
func (g *region) from(base, a Address) int {
	return sort.Search(len(g.runs), func(i int) bool { return base+uint64(g.runs[i].offset) >= a })
}

// cut splits the run, if any, that has objects on both sides of a. It returns the index of the
// first run at or after a.
func (h *Heap) cut(base Address, g *region, a Address) int {
	i := g.from(base, a)
	if i == 0 || base+g.runs[i-1].endOffset() <= a {
		return i
	}
	whole := g.runs[i-1]
	if next := h.seek(whole.first, whole.end, a); next != whole.end {
		offset := uint32(h.Address(next) - base)
		extent := (offset - whole.offset) / Alignment
		g.runs[i-1].end = next
		g.runs[i-1].extent = extent
		room := cap(g.runs)
		g.runs = slices.Insert(g.runs, i, run{next, whole.end, offset, whole.extent - extent})
		h.budget.addRun(cap(g.runs) - room)
	}
	return i
}

// detach takes the objects that start in r out of the index, and yields them a run at a time.
func (h *Heap) detach(r Range) iter.Seq[run] {
	return func(yield func(run) bool) {
		for base, g := range h.regions(r) {
			lo := h.cut(base, g, r.Start)
			hi := h.cut(base, g, r.End)
			h.spare = append(h.spare[:0], g.runs[lo:hi]...)
			g.runs = slices.Delete(g.runs, lo, hi)
			h.budget.runs -= hi - lo
			for _, taken := range h.spare {
				if !yield(taken) {
					return
				}
			}
		}
	}
}

// Everything is the range of all addresses.
func Everything() Range { return Range{0, MaxHeapSize} }

// Objects yields, in address order, the objects that start in r and have not been freed, whether
// reachable or not. The loop may create and copy objects, which it may or may not then meet. It
// must not free or relocate any.
func (h *Heap) Objects(r Range) iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		var few [8]run // room on the stack for the usual region
		for base, g := range h.regions(r) {
			// The run before r may reach into it. The runs are copied, since the loop may add to them.
			first := max(g.from(base, r.Start)-1, 0)
			runs := append(few[:0], g.runs[first:g.from(base, r.End)]...)
			for _, each := range runs {
				start := h.seek(each.first, each.end, r.Start)
				for o := start; o < each.end && h.Address(o) < r.End; o = h.after(o) {
					if !yield(o) {
						return
					}
				}
			}
		}
	}
}

// Occupied yields, in address order, the stretches taken by unfreed objects. It costs far less
// than visiting the objects.
func (h *Heap) Occupied() iter.Seq[Range] {
	return func(yield func(Range) bool) {
		for base, g := range h.regions(Everything()) {
			for _, each := range g.runs {
				if !yield(Range{base + uint64(each.offset), base + each.endOffset()}) {
					return
				}
			}
		}
	}
}
