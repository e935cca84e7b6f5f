// Package arraylet lays out an array that is too large for one region, as a spine that points at
// leaves of one region each.
package arraylet

import "github.com/heapsim/heapsim/heap"

// headerSize is the bytes of a spine before its pointers to the leaves.
const headerSize = 16

// Parts are the pieces of a split array.
type Parts struct {
	// Spine is the spine's size in bytes.
	Spine uint64
	// Leaves is how many whole regions hold the elements.
	Leaves uint64
}

// Layout splits an array of size bytes, which must be more than leafSize. Elements that would only
// part-fill the last leaf stay in the spine, if the spine then still fits in one region.
//
// Upstream: GC_ArrayletObjectModel::getArrayletLayout.
func Layout(size, leafSize uint64) Parts {
	elements := size - headerSize
	full, tail := elements/leafSize, elements%leafSize
	spine := headerSize + full*heap.SlotSize
	if tail == 0 {
		return Parts{Spine: spine, Leaves: full}
	}
	spine += heap.SlotSize // the tail has a pointer wherever it lies
	if spine+tail <= leafSize {
		return Parts{Spine: spine + tail, Leaves: full}
	}
	return Parts{Spine: spine, Leaves: full + 1}
}
