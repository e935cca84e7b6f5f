// Package arraylet lays out an array that is too large for one region, as a spine that points at
// leaves of one region each.
package arraylet

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// Parts are the pieces of a split array.
type Parts struct {
	// Spine is the spine's size in bytes.
	Spine uint64
	// Leaves is how many whole regions hold the elements.
	Leaves uint64
}

// Split splits an array of size bytes, which must be more than leafSize. Elements that would only
// part-fill the last leaf stay in the spine, if the spine then still fits in one region.
//
// Upstream: GC_ArrayletObjectModel::getArrayletLayout.
func Split(l vm.Layout, size, leafSize uint64) Parts {
	elements := size - l.ArrayHeader
	full, tail := elements/leafSize, elements%leafSize
	all := full + min(tail, 1) // the tail has a pointer wherever it lies
	spine := exact.RoundUp(l.SpineHeader+all*l.SlotSize, heap.Alignment)
	if tail > 0 && spine+tail <= leafSize {
		return Parts{Spine: spine + tail, Leaves: full}
	}
	return Parts{Spine: spine, Leaves: all}
}
