package fit

import (
	"slices"

	"github.com/heapsim/heapsim/internal/exact"
)

const (
	// usualObjectBytes is the mean size of Java's small objects, for a log that counts none.
	usualObjectBytes = 48
	// largeBytes is the size from which an object is told apart from the small ones.
	largeBytes = 2 << 10
	// mostSmallBytes is the highest mean size that small objects alone account for.
	mostSmallBytes = 256
)

// sizes describes the program's objects as two kinds, small and large.
type sizes struct {
	// small is their mean size, and large the range of the others'.
	small uint64
	large [2]uint64
	// The large objects' share of all bytes, and of those that survive.
	largeShare, survivingLargeShare float64
}

func sizesOf(y *History) sizes {
	s := sizes{small: survivorSize(y)}
	requests := slices.DeleteFunc(slices.Clone(y.requests), func(size uint64) bool { return size < largeBytes })
	if len(requests) == 0 {
		s.small = min(s.small, largeBytes/2)
		return s
	}
	slices.Sort(requests)
	s.large = [2]uint64{requests[len(requests)/4], requests[len(requests)*3/4]}
	s.largeShare = float64(len(requests)) / float64(len(y.requests))
	// What went round the threads' caches is large too, and is counted in full.
	if counted := y.tlhBytes + y.nonTLHBytes; counted > 0 {
		s.largeShare = (s.largeShare + min(s.largeShare, 2*float64(y.nonTLHBytes)/float64(counted))) / 2
	}
	if s.small > mostSmallBytes {
		s.survivingLargeShare = 1 - usualObjectBytes/float64(s.small)
		s.small = usualObjectBytes
	}
	return s
}

// survivorSize is the mean size of the objects that were copied or, failing that, marked.
func survivorSize(y *History) uint64 {
	var objects, bytes, marked, markedBytes uint64
	for i := range y.collections {
		c := &y.collections[i]
		objects += c.flipped.Objects + c.tenured.Objects
		bytes += c.flipped.Bytes + c.tenured.Bytes
		// The last pause of a concurrent mark finds few objects left.
		if c.isGlobal() && c.marked.BytesScanned > used(&c.after)/8 {
			marked += c.marked.ObjectsMarked
			markedBytes += used(&c.after)
		}
	}
	if objects == 0 {
		objects, bytes = marked, markedBytes
	}
	if objects == 0 {
		return usualObjectBytes
	}
	const least, alignment = 16, 8
	return max(least, exact.RoundDown(bytes/objects+alignment/2, alignment))
}
