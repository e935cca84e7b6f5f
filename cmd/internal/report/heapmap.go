package report

import (
	"slices"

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

func (c *camera) finish(note func(string, ...any)) heapMap {
	photos := c.photos.items()
	if c.last != nil {
		photos = append(photos, c.last)
	}
	if c.photos.stride > 1 {
		note("The heap map has frames for one pause in %s.", units.FormatCount(uint64(c.photos.stride)))
	}
	if c.skipped {
		note("To save time, the heap map skips some pauses, and shows the nearest frame before them.")
	}
	m := heapMap{Spaces: []string{"uncommitted"}}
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
		p.Cells = m.develop(p)
		m.Frames = append(m.Frames, p.frame)
	}
	return m
}

// develop sums a photo's cells into the map's, which may be larger.
func (m *heapMap) develop(p *photo) []byte {
	sums := make([]cell, len(m.Addresses))
	for _, each := range p.cells {
		i, _ := slices.BinarySearch(m.Addresses, each.address&^(m.CellSize-1))
		sum := &sums[i]
		if sum.space == "" {
			sum.space = each.space
		}
		sum.used, sum.live, sum.marked, sum.aged = sum.used+each.used, sum.live+each.live, sum.marked+each.marked, sum.aged+each.aged
		sum.dirty, sum.collecting = sum.dirty || each.dirty, sum.collecting || each.collecting
	}
	share := func(bytes uint64) byte { return byte(min((255*bytes+m.CellSize-1)/m.CellSize, 255)) }
	encoded := make([]byte, cellBytes*len(sums))
	for i, sum := range sums {
		out := encoded[cellBytes*i:]
		out[spaceByte] = m.spaceNumber(sum.space)
		out[usedByte], out[liveByte], out[markedByte] = share(sum.used), share(sum.live), share(sum.marked)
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

func (m *heapMap) spaceNumber(space string) byte {
	if space == "" {
		return 0
	}
	if !slices.Contains(m.Spaces, space) {
		m.Spaces = append(m.Spaces, space)
	}
	return byte(slices.Index(m.Spaces, space))
}
