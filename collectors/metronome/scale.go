package metronome

import (
	"math/bits"
	"slices"

	"github.com/heapsim/heapsim/heap"
)

// A scaled run has larger regions, and cells as much larger as its records are, so that a record
// wastes the same share of its cell as an object would.

// scalePerRegion keeps about a hundred small records to a region. With fewer, regions would
// empty by chance. With more, there would be few regions.
const scalePerRegion = 8

func scaledRegionSize(scale uint64) uint64 { return regionSize << bits.Len64((scale-1)/scalePerRegion) }

// scaledCellSizes keeps the sizes below the smallest record, for the objects that stand for themselves.
func scaledCellSizes(scale uint64) []uint64 {
	sizes := slices.DeleteFunc(cellSizes(), func(size uint64) bool { return size >= heap.MinObjectSize*scale })
	region := scaledRegionSize(scale)
	for _, size := range cellSizes() {
		if size*scale < region {
			sizes = append(sizes, size*scale)
		}
	}
	return append(sizes, region)
}

// cellWeight is how many cells one of that size stands for.
func cellWeight(size, scale uint64) uint64 {
	if size < heap.MinObjectSize*scale {
		return 1
	}
	return scale
}
