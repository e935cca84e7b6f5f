package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/units"
)

// heapMap is the photos on one grid, which covers every address that was ever committed.
type heapMap struct {
	CellSize  uint64         `json:"cellSize"`
	Addresses []heap.Address `json:"addresses"`
	// Spaces names the spaces. The first is memory that is not committed.
	Spaces []string `json:"spaces"`
	Frames []frame  `json:"frames"`
}

// frame is a photo as the page gets it.
type frame struct {
	Time    time.Duration `json:"time"`
	Pause   int           `json:"pause"` // its number, or 0 between pauses
	After   int           `json:"after"` // the pauses that had ended
	Caption string        `json:"caption"`
	// Used is the bytes in objects, and Live those reachable, or nil if the heap was broken.
	Used uint64  `json:"used"`
	Live *uint64 `json:"live"`
	// Fails says that the run failed here.
	Fails bool `json:"fails,omitempty"`
	// Ages is the bytes of each age.
	Ages []uint64 `json:"ages"`
	// Cells has cellBytes for each cell of the map.
	Cells []byte `json:"cells"`
}

// A frame's bytes for one cell. Used, live and marked run from 0 to 255 for the whole cell.
const (
	spaceByte = iota
	usedByte
	liveByte
	markedByte
	ageByte
	flagsByte
	cellBytes
)

// The bits of flagsByte.
const (
	dirtyFlag = 1 << iota
	collectingFlag
)

func (c *camera) finish(note noter) *heapMap {
	c.closeStretch()
	photos := slices.Concat(c.even.items(), c.rare)
	slices.SortFunc(photos, func(a, b *photo) int { return cmp.Compare(a.order, b.order) })
	if c.even.stride > 1 {
		note("The heap map has frames for one pause in %s.", units.FormatCount(uint64(c.even.stride)))
	}
	if c.skipped {
		note("To save time, the heap map skips some frames, and the truly live bytes are a straight line between those that it has.")
	}
	m := &heapMap{Addresses: []heap.Address{}, Spaces: []string{"uncommitted"}, Frames: []frame{}}
	for _, p := range photos {
		m.CellSize = max(m.CellSize, p.cellSize)
	}
	for _, p := range photos {
		for _, each := range p.cells {
			m.Addresses = append(m.Addresses, each.address&^(m.CellSize-1))
		}
	}
	slices.Sort(m.Addresses)
	m.Addresses = slices.Clip(slices.Compact(m.Addresses))
	for _, p := range photos {
		p.Cells = m.encode(p)
		m.Frames = append(m.Frames, p.frame)
	}
	return m
}

// encode sums a photo's cells into the map's, which may be larger, and gives them as bytes.
func (m *heapMap) encode(p *photo) []byte {
	sums := make([]cell, len(m.Addresses))
	for _, each := range p.cells {
		i, _ := slices.BinarySearch(m.Addresses, each.address&^(m.CellSize-1))
		sums[i].merge(each)
	}
	share := func(bytes uint64) byte { return byte(min((255*bytes+m.CellSize-1)/m.CellSize, 255)) }
	encoded := make([]byte, cellBytes*len(sums))
	for i, sum := range sums {
		out := encoded[cellBytes*i:]
		out[spaceByte] = m.spaceNumber(sum.space)
		out[usedByte] = share(sum.used)
		out[liveByte] = share(sum.live)
		out[markedByte] = share(sum.marked)
		out[ageByte] = byte((sum.aged + sum.used/2) / max(sum.used, 1))
		if sum.dirty {
			out[flagsByte] |= dirtyFlag
		}
		if sum.collecting {
			out[flagsByte] |= collectingFlag
		}
	}
	return encoded
}

// merge adds a neighbouring cell. The first one names the space.
func (c *cell) merge(other cell) {
	c.space = cmp.Or(c.space, other.space)
	c.used += other.used
	c.live += other.live
	c.marked += other.marked
	c.aged += other.aged
	c.dirty = c.dirty || other.dirty
	c.collecting = c.collecting || other.collecting
}

func (m *heapMap) spaceNumber(space string) byte {
	if space == "" {
		return 0
	}
	if !slices.Contains(m.Spaces, space) {
		m.Spaces = append(m.Spaces, space)
	}
	return byte(slices.Index(m.Spaces, space))
}
