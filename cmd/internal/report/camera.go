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
	maxCells = 512
	// runningFrames is the most frames between two pauses.
	runningFrames = 4
	// A frame visits every live object. The camera may make freeVisits, one more for each object
	// allocated, and Effort.visits more for each of the first effortObjects. It skips pauses to keep to that.
	freeVisits    = 1 << 20
	effortObjects = 3 << 20
)

// Effort is how much real time may go on looking at the heap.
type Effort struct {
	visits    uint64 // by the camera, for each object allocated
	smallHeap uint64 // the most bytes in objects for which single objects are followed
}

// Quick suits a page that someone is waiting for, and Thorough a file.
var (
	Quick    = Effort{visits: 1, smallHeap: 2 << 20}
	Thorough = Effort{visits: 24, smallHeap: 4 << 20}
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

	effort  Effort
	visited uint64 // objects, by all photos
	skipped bool   // some pause, to save time

	// A pause and the time before it are photographed together or not at all.
	stretch     int // pauses that had ended when it began
	shooting    bool
	running     int    // frames taken while the program ran
	nextRunning uint64 // bytes allocated
}

func watchHeap(v *vm.VM, effort Effort, ended func() int) *camera {
	c := &camera{vm: v, ended: ended, effort: effort, shooting: true, photos: newSample[*photo](maxFrames)}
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

// wanted reports whether the present stretch is being photographed.
func (c *camera) wanted() bool {
	if c.stretch != c.ended() {
		objects := c.vm.Allocated().Objects
		affordable := c.visited <= freeVisits+objects+c.effort.visits*min(objects, effortObjects)
		c.stretch, c.running = c.ended(), 0
		c.shooting, c.skipped = affordable && c.photos.wants(c.stretch), c.skipped || !affordable
	}
	return c.shooting
}

func (c *camera) whileRunning(e hooks.Event) {
	if c.wanted() && e.At().Allocated >= c.nextRunning && c.running < runningFrames && !c.vm.Stopped() {
		c.running++
		c.take("The program runs")
	}
}

func (c *camera) take(caption string) {
	if c.wanted() {
		c.photos.add(c.stretch, c.photograph(caption))
	}
}

func (c *camera) photograph(caption string) *photo {
	v := c.vm
	p := &photo{frame: frame{Time: v.Now(), Caption: caption}}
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
	if guess := a >> bits.TrailingZeros64(p.cellSize); guess < uint64(high) && p.cells[guess].address == guess*p.cellSize {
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

// count finds what is alive, the ages and the marks.
func (c *camera) count(p *photo, areas []vm.Area) {
	h := c.vm.Heap
	anyMarked := false
	live := c.vm.Live(func(o heap.Ref) {
		anyMarked = anyMarked || h.Is(o, markBits)
		p.spread(extent(h, o), func(c *cell, bytes uint64) { c.live += bytes })
	})
	p.Live, p.Ages = live.Bytes, make([]uint64, oldAge+1)
	c.visited += live.Objects
	for _, area := range areas {
		nursery, age := area.Space == "allocate" || area.Space == "survivor", ageOf(area)
		if !nursery {
			p.spread(area.Range, func(c *cell, share uint64) {
				bytes := c.used * share / p.cellSize
				c.aged += bytes * uint64(age)
				p.Ages[age] += bytes
			})
		}
		if !nursery && !anyMarked {
			continue
		}
		for o := range h.Objects(area.Range) {
			c.visited++
			if h.Is(o, markBits) && !h.Is(o, heap.Forwarded) {
				p.spread(extent(h, o), func(c *cell, bytes uint64) { c.marked += bytes })
			}
			if age := min(max(h.Age(o), age), oldAge-1); nursery && !h.Is(o, heap.Forwarded) {
				p.Ages[age] += h.Size(o)
				p.spread(extent(h, o), func(c *cell, bytes uint64) { c.aged += bytes * uint64(age) })
			}
		}
	}
}

const markBits = heap.Marked | heap.MarkedNext

func extent(h *heap.Heap, o heap.Ref) heap.Range {
	return heap.Range{Start: h.Address(o), End: h.Address(o) + h.Footprint(o)}
}

// oldAge stands for tenured, and is past any region's age.
const oldAge = 25

// ageOf is the age of an area's objects, but for those in a nursery, which have their own.
func ageOf(area vm.Area) int {
	if area.Space == "tenure" || area.Space == "loa" {
		return oldAge
	}
	return min(area.Age, oldAge-1)
}

// frame is a photo as the page gets it.
type frame struct {
	Time    time.Duration `json:"time"`
	Pause   int           `json:"pause"` // its number, or 0 between pauses
	Caption string        `json:"caption"`
	// Used is the bytes in objects, and Live those reachable.
	Used uint64 `json:"used"`
	Live uint64 `json:"live"`
	// Ages is the bytes of each age.
	Ages []uint64 `json:"ages"`
	// Cells has cellBytes for each cell of the map.
	Cells []byte `json:"cells"`
}
