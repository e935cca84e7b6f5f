package fit

import (
	"math/bits"

	"github.com/heapsim/heapsim/heap"
)

// The budget is in simulated objects, so that every machine finds the same model. One takes about 40 ns.
const (
	objectsInAll  = 400e6
	objectsInARun = 1.5e6
	// A collection costs about as much as this many objects, however few it finds.
	objectsPerCollection = 2000
	// Copying or marking an object costs about as much as making this many.
	objectsPerTraced = 3
	// So does an item's lifetime and its place in a table.
	objectsPerItem = 6
	// Handing out and freeing this many bytes costs as much as an object, at any scale.
	bytesPerObject = 16 << 10
	mostRuns       = 48
	// leastItems is how many items the model must make between two collections for its survivors to be no matter of chance.
	leastItems = 256
	// fineClusterBytes replaces clusterBytes in a run so scaled that each object is a clump by itself.
	fineClusterBytes = 512
)

// budget chooses the scale, and how many simulations the fit can afford at it.
func (f *fitter) budget(p *program) {
	logged := f.logs[0].Figures()
	traced := float64(logged.Moved()) + float64(float64(logged.Globals)*float64(logged.Live))
	objects := (p.initial + p.total() + float64(objectsPerTraced*traced)) / float64(f.writer.sizes.small)
	interval := nurseryInterval(f.logs[0])
	scale := min(objects/objectsInARun, interval/leastItems/clusterBytes)
	if fine := min(objects/objectsInARun, interval/leastItems/fineClusterBytes, heap.MaxScale); fine >= 32 {
		scale = fine
		f.writer.clusterBytes = fineClusterBytes
	}
	powerOfTwo := 1 << (bits.Len64(uint64(max(scale, 1))) - 1)
	if powerOfTwo > 1 {
		f.writer.settings.Scale = powerOfTwo
	}
	items := p.total() / float64(f.writer.clusterBytes)
	unscaled := p.total()/bytesPerObject + float64(objectsPerCollection*float64(logged.Collections))
	oneRun := (objects+float64(objectsPerItem*items))/float64(powerOfTwo) + unscaled
	f.runsLeft = int(min(objectsInAll/oneRun, mostRuns))
}
