package report

import (
	"math/bits"
	"sort"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/vm"
)

const (
	// maxCells is about how many squares the heap map has at most.
	maxCells = 512
	// oldAge stands for tenured, and is past any region's age.
	oldAge   = 25
	markBits = heap.Marked | heap.MarkedNext
	// passesPerVisit is about how many objects can be passed in address order in the time that it takes to trace one.
	passesPerVisit = 3
)

// cell is one square of the heap map. Its amounts are bytes.
type cell struct {
	address            heap.Address
	space              string
	used, live, marked uint64
	aged               uint64 // the sum of each used byte's age
	dirty, collecting  bool
}

// photo is the heap at one moment.
type photo struct {
	frame
	order    int // among the run's photos
	cellSize uint64
	cells    []cell // of the committed heap, in address order

	committed uint64
	// allocationRoom is the size of allocate space, or the free bytes of a heap that has none.
	allocationRoom uint64
	visited        uint64 // objects, to take the photo
	anyMarked      bool
	recent         *cell // where the last object lay, and so most often the next
}

// takePhoto finds the live objects only in a heap that is sound.
func takePhoto(v *vm.VM, sound bool) *photo {
	p := &photo{frame: frame{Time: v.Now(), Ages: make([]uint64, oldAge+1)}}
	areas := v.Areas()
	for _, area := range areas {
		p.committed += area.Size()
		if area.Space == vm.SpaceAllocate {
			p.allocationRoom += area.Size()
		}
	}
	// The least power of two that needs no more than maxCells.
	p.cellSize = max(heap.CardSize, uint64(1)<<bits.Len64((max(p.committed, 1)-1)/maxCells))
	p.layCells(areas, v.Cards())
	for stretch := range v.Heap.Occupied() {
		p.Used += stretch.Size()
		p.spread(stretch, func(c *cell, bytes uint64) { c.used += bytes })
	}
	if p.allocationRoom == 0 {
		p.allocationRoom = p.committed - min(p.committed, p.Used)
	}
	if sound {
		p.countLive(v)
	}
	for _, area := range areas {
		if !isSemispace(area) {
			p.countAreaAge(area)
		}
		if isSemispace(area) || p.anyMarked || !sound {
			p.countObjects(v.Heap, area)
		}
	}
	return p
}

// layCells makes the cells for the committed areas.
func (p *photo) layCells(areas []vm.Area, cards *heap.CardTable) {
	for _, area := range areas {
		for a := area.Start &^ (p.cellSize - 1); a < area.End; a += p.cellSize {
			if len(p.cells) > 0 && p.cells[len(p.cells)-1].address == a {
				continue // the cell began in the area before
			}
			c := cell{address: a, space: area.Space, collecting: area.Collecting}
			if cards != nil {
				_, c.dirty = cards.Next(heap.Range{Start: a, End: a + p.cellSize})
			}
			if area.Space == vm.SpaceArraylet { // a leaf is full, though no object starts in it
				c.used = p.cellSize
				c.live = p.cellSize
				p.Used += p.cellSize
			}
			p.cells = append(p.cells, c)
		}
	}
}

// spread calls add for each cell that r overlaps, with the bytes that they share.
func (p *photo) spread(r heap.Range, add func(*cell, uint64)) {
	for i := p.cellAt(r.Start); i < len(p.cells) && p.cells[i].address < r.End; i++ {
		c := &p.cells[i]
		add(c, min(r.End, c.address+p.cellSize)-max(r.Start, c.address))
	}
}

// cellAround returns the cell that has all of r, or nil. It saves most objects the search and the calls of spread.
func (p *photo) cellAround(r heap.Range) *cell {
	if p.recent == nil || r.Start-p.recent.address >= p.cellSize {
		i := p.cellAt(r.Start)
		if i == len(p.cells) {
			return nil
		}
		p.recent = &p.cells[i]
	}
	if r.Start < p.recent.address || r.End > p.recent.address+p.cellSize {
		return nil
	}
	return p.recent
}

// cellAt is the index of the first cell that ends after a.
func (p *photo) cellAt(a heap.Address) int {
	// In a heap with no holes, the address gives the index.
	guess := a >> bits.TrailingZeros64(p.cellSize)
	if guess < uint64(len(p.cells)) && p.cells[guess].address == guess*p.cellSize {
		return int(guess)
	}
	return sort.Search(len(p.cells), func(i int) bool { return p.cells[i].address+p.cellSize > a })
}

// countLive finds what the roots reach, and whether a mark has reached any of it.
func (p *photo) countLive(v *vm.VM) {
	live := v.Live(func(o heap.Ref) {
		p.visited++
		p.anyMarked = p.anyMarked || v.Heap.Is(o, markBits)
		r := extent(v.Heap, o)
		if c := p.cellAround(r); c != nil {
			c.live += r.Size()
			return
		}
		p.spread(r, func(c *cell, bytes uint64) { c.live += bytes })
	})
	p.Live = &live.Bytes
}

// countAreaAge gives all the bytes in an area the area's own age.
func (p *photo) countAreaAge(area vm.Area) {
	age := ageOf(area)
	p.spread(area.Range, func(c *cell, share uint64) {
		bytes := c.used * share / p.cellSize
		c.aged += bytes * uint64(age)
		p.Ages[age] += bytes
	})
}

// countObjects finds the marks in an area, and in a semispace each object's age.
func (p *photo) countObjects(h *heap.Heap, area vm.Area) {
	ownAges := isSemispace(area)
	leastAge := ageOf(area)
	var passed uint64
	for o := range h.Objects(area.Range) {
		passed++
		if h.Is(o, heap.Forwarded) {
			continue
		}
		if h.Is(o, markBits) {
			p.spread(extent(h, o), func(c *cell, bytes uint64) { c.marked += bytes })
		}
		if ownAges {
			age := min(max(h.Age(o), leastAge), oldAge-1)
			p.Ages[age] += h.Size(o)
			if age > 0 {
				p.spread(extent(h, o), func(c *cell, bytes uint64) { c.aged += bytes * uint64(age) })
			}
		}
	}
	p.visited += passed / passesPerVisit
}

func extent(h *heap.Heap, o heap.Ref) heap.Range {
	return heap.Range{Start: h.Address(o), End: h.Address(o) + h.Footprint(o)}
}

// isSemispace reports whether the area's objects may have ages of their own.
func isSemispace(area vm.Area) bool {
	return area.Space == vm.SpaceAllocate || area.Space == vm.SpaceSurvivor
}

// ageOf is the age of an area. Balanced's old regions keep theirs, and tenure has none.
func ageOf(area vm.Area) int {
	if area.Space == vm.SpaceTenure || area.Space == vm.SpaceLOA {
		return oldAge
	}
	return min(area.Age, oldAge-1)
}
