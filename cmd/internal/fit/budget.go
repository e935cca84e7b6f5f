package fit

import (
	"math/bits"

	"github.com/heapsim/heapsim/heap"
)

// The budget is in simulated objects, so that every machine finds the same model. One takes about 40 ns.
const (
	objectsInAll  = 300e6
	objectsInARun = 1.5e6
	// A collection costs about as much as this many objects, however few it finds.
	objectsPerCollection = 2000
	// Copying or marking an object costs about as much as making this many.
	objectsPerTraced = 3
	mostRuns             = 48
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
	oneRun := objects/float64(powerOfTwo) + objectsPerCollection*float64(len(f.logs[0].collections))
	f.runsLeft = int(min(objectsInAll/oneRun, mostRuns))
}
