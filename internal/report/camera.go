package report

import (
	"math/bits"
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

const (
	maxFrames = 600
	// maxCells is about how many squares the heap map has at most.
	maxCells = 1024
	// runningFrames is the most frames between two pauses.
	runningFrames = 6
	// Looking at every object is dear, so the camera may visit only freeVisits objects, and
	// visitsPerObject more for each one that the program allocates.
	freeVisits      = 8 << 20
	visitsPerObject = 2
)

// moments are the events at which the heap is photographed, with their captions.
var moments = []struct {
	hook    hooks.ID
	caption string
}{
	{hooks.IDInitialized, "The run begins"},
	{hooks.IDGCIncrementStart, "The collection begins"},
	{hooks.IDMetronomeIncrementStart, "The quantum begins"},
	{hooks.IDCopyForwardStart, "The collection set is chosen"},
	{hooks.IDScavengeEnd, "The survivors have been copied"},
	{hooks.IDCopyForwardEnd, "The survivors have been copied"},
	{hooks.IDMarkEnd, "Marking is done"},
	{hooks.IDSweepEnd, "Sweeping is done"},
	{hooks.IDCompactEnd, "Compaction is done"},
	{hooks.IDGCIncrementEnd, "The collection ends"},
	{hooks.IDMetronomeIncrementEnd, "The quantum ends"},
	{hooks.IDHeapDelete, "The run ends"},
}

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
	cellSize uint64
	cells    []cell // of the committed heap, in address order
}

// camera photographs the heap at phase boundaries, and now and then while the program runs.
type camera struct {
	vm     *vm.VM
	ended  func() int // pauses so far
	photos sample[*photo]
	last   *photo

	visited, objects uint64 // by all censuses, and by the latest
	uncounted        bool   // some photo has no census
	nextRunning      uint64 // bytes allocated
	running, after   int    // frames taken while the program ran, since that many pauses ended
}

func watchHeap(v *vm.VM, ended func() int) *camera {
	c := &camera{vm: v, ended: ended, photos: newSample[*photo](maxFrames)}
	for _, m := range moments {
		subscribeFirst(v.Hooks, func(e hooks.Event) {
			if e.ID() == hooks.IDHeapDelete {
				c.last = c.photograph(m.caption)
			} else {
				c.take(m.caption)
			}
		}, m.hook)
	}
	subscribeFirst(v.Hooks, c.whileRunning, hooks.IDCacheRefreshed, hooks.IDNonTLHAllocation)
	return c
}

func (c *camera) whileRunning(e hooks.Event) {
	if c.after != c.ended() {
		c.after, c.running = c.ended(), 0
	}
	if e.At().Allocated >= c.nextRunning && c.running < runningFrames && !c.vm.Stopped() {
		c.running++
		c.take("The program runs")
	}
}

func (c *camera) take(caption string) {
	if c.photos.wants(c.ended()) {
		c.photos.add(c.ended(), c.photograph(caption))
	}
}

func (c *camera) photograph(caption string) *photo {
	v := c.vm
	p := &photo{frame: frame{Time: v.Now(), Caption: caption, Live: -1}}
	if v.Stopped() {
		p.Pause = c.ended() + 1
	}
	areas := v.Areas()
	var committed, young uint64
	for _, area := range areas {
		if committed += area.Size(); area.Space == "allocate" {
			young += area.Size()
		}
	}
	p.cellSize = max(heap.CardSize, uint64(1)<<bits.Len64((max(committed, 1)-1)/maxCells))
	p.lay(areas, v.Cards())
	for stretch := range v.Heap.Occupied() {
		p.Used += stretch.Size()
		p.spread(stretch, func(c *cell, bytes uint64) { c.used += bytes })
	}
	c.count(p, areas)
	if young == 0 {
		young = committed - min(committed, p.Used)
	}
	c.nextRunning = v.Allocated().Bytes + max(young/4, committed/32)
	return p
}

// lay makes the cells for the committed areas.
func (p *photo) lay(areas []vm.Area, cards *heap.CardTable) {
	for _, area := range areas {
		for a := area.Start &^ (p.cellSize - 1); a < area.End; a += p.cellSize {
			if last := len(p.cells) - 1; last >= 0 && p.cells[last].address == a {
				continue
			}
			c := cell{address: a, space: area.Space, collecting: area.Collecting}
			if cards != nil {
				_, c.dirty = cards.Next(heap.Range{Start: a, End: a + p.cellSize})
			}
			p.cells = append(p.cells, c)
		}
	}
	// The leaves of an arraylet hold no object of their own.
	for i := range p.cells {
		if c := &p.cells[i]; c.space == "arraylet" {
			c.used, c.live = p.cellSize, p.cellSize
			p.Used += p.cellSize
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

// cellAt is the index of the first cell that ends after a.
func (p *photo) cellAt(a heap.Address) int {
	low, high := 0, len(p.cells)
	if guess := a / p.cellSize; guess < uint64(high) && p.cells[guess].address == guess*p.cellSize {
		return int(guess)
	}
	for low < high {
		if middle := (low + high) / 2; p.cells[middle].address+p.cellSize <= a {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// count looks at every object, if the camera can afford to, for ages, marks and what is alive.
func (c *camera) count(p *photo, areas []vm.Area) {
	v, h := c.vm, c.vm.Heap
	if c.visited+c.objects > freeVisits+visitsPerObject*v.Allocated().Objects {
		c.uncounted = true
		return
	}
	extent := func(o heap.Ref) heap.Range {
		return heap.Range{Start: h.Address(o), End: h.Address(o) + h.Footprint(o)}
	}
	live := v.Live(func(o heap.Ref) { p.spread(extent(o), func(c *cell, bytes uint64) { c.live += bytes }) })
	p.Live, c.objects = int64(live.Bytes), live.Objects
	p.Ages = make([]uint64, oldAge+1)
	for _, area := range areas {
		for o := range h.Objects(area.Range) {
			if c.objects++; h.Is(o, heap.Forwarded) {
				continue
			}
			age, marked := ageOf(h, o, area), h.Is(o, heap.Marked|heap.MarkedNext)
			p.Ages[age] += h.Size(o)
			p.spread(extent(o), func(c *cell, bytes uint64) {
				if c.aged += bytes * uint64(age); marked {
					c.marked += bytes
				}
			})
		}
	}
	c.visited += c.objects
}

// oldAge stands for tenured, and is past any region's age.
const oldAge = 25

// ageOf is an object's age in collections: its own in a nursery, and otherwise its region's.
func ageOf(h *heap.Heap, o heap.Ref, area vm.Area) int {
	switch area.Space {
	case "allocate", "survivor":
		return min(h.Age(o), oldAge-1)
	case "tenure", "loa":
		return oldAge
	}
	return min(area.Age, oldAge-1)
}

// frame is a photo as the page gets it.
type frame struct {
	Time    time.Duration `json:"time"`
	Pause   int           `json:"pause"` // its number, or 0 between pauses
	Caption string        `json:"caption"`
	// Used is the bytes in objects, and Live those reachable, or -1 if they were not counted.
	Used uint64 `json:"used"`
	Live int64  `json:"live"`
	// Ages is the bytes of each age, if they were counted.
	Ages []uint64 `json:"ages"`
	// Cells has cellBytes for each cell of the map.
	Cells []byte `json:"cells"`
}
