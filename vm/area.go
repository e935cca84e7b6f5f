package vm

import "github.com/heapsim/heapsim/heap"

// Area is a committed part of the heap that has one use.
type Area struct {
	heap.Range
	// Space is that use: one of the constants such as [SpaceTenure], or a collector's own word.
	Space string
	// Age is the area's age, for a collector that ages whole regions.
	Age int
	// Collecting says that the area is in the collection set.
	Collecting bool
}

// The uses of an [Area] that the pages and the metrics understand.
const (
	SpaceAllocate = "allocate" // the half of a nursery or of a copied heap that is being filled
	SpaceSurvivor = "survivor" // where the next collection copies to, or the last one did
	SpaceEden     = "eden"     // regions filled since the last collection
	SpaceTenure   = "tenure"   // old objects, or a heap with no generations
	SpaceLOA      = "loa"      // the large object area of tenure
	SpaceOld      = "old"      // regions that are past the nursery's age
	SpaceFree     = "free"     // regions with no use yet
	SpaceSmall    = "small"    // regions cut into cells of one size
	SpaceLarge    = "large"    // regions that hold one object
	SpaceArraylet = "arraylet" // regions that hold the data of large arrays
)

// Young reports whether the area holds objects that every young collection looks at.
func (a Area) Young() bool {
	return a.Space == SpaceAllocate || a.Space == SpaceSurvivor || a.Space == SpaceEden
}

// Old reports whether the area holds objects that a young collection takes to be alive.
func (a Area) Old() bool { return a.Space == SpaceTenure || a.Space == SpaceLOA || a.Space == SpaceOld }

// Areas describes the committed heap, in address order.
func (v *VM) Areas() []Area { return v.collector.Areas() }

// Cards is the collector's card table, or nil.
func (v *VM) Cards() *heap.CardTable { return v.traits.Cards }
