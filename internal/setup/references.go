package setup

import (
	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/collectors/metronome"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/units"
)

var compressedOption = allocationOptions.Switch("-Xcompressedrefs", "References take 4 bytes, not 8").
	DefaultText("on up to `-Xmx57g`; metronome `-Xmx25g`").
	Also("-XX:+UseCompressedOops").UndoneBy("-Xnocompressedrefs", "-XX:-UseCompressedOops")

// compressedLimits are the largest heaps whose references are compressed by default, and on request.
// Metronome's cells do not allow the alignment of 16 that the largest need.
//
// Upstream: processVMArgsFromFirstToLast and gcInitializeXmxXmdxVerification.
func compressedLimits(collector string) (byDefault, onRequest uint64) {
	if collector == metronome.Policy().Name {
		return 25 * units.GiB, 28 * units.GiB
	}
	return 57 * units.GiB, 64*units.GiB - heap.RegionSize
}

// sizeReferences settles whether references are compressed, once the heap has its size.
func sizeReferences(s *collectors.Setup) {
	byDefault, onRequest := compressedLimits(Collector(s.Options))
	s.CompressedRefs = compressedOption.Or(s.Options, s.MaxHeap <= byDefault)
	if s.CompressedRefs && s.MaxHeap > onRequest {
		s.CompressedRefs = false
		(*jvmopt.Set)(s.Options).Tolerate(jvmopt.Refuse(jvmopt.Overflows, "%s is ignored, as it cannot address a heap of %s",
			compressedOption.Typed(s.Options), units.FormatSize(s.MaxHeap)))
	}
}
