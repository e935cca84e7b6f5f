package sweep

import "github.com/heapsim/heapsim/heap"

// wordBytes is the heap that one word of a mark map covers: 64 bits, one for every 8 bytes
// (J9MODRON_HEAP_SLOTS_PER_MARK_SLOT slots). The real sweep reads that map and not the objects, so
// it sees a gap only if a whole word is clear.
const wordBytes = 512

// chunk is the unit of sweeping: a stretch of one space, and what was found in it.
type chunk struct {
	heap.Range
	swept bool
	live  heap.Tally
	// Where the first survivor starts, and where the last ends, which may be beyond End.
	liveStart, liveEnd heap.Address
	gaps               []heap.Range // between survivors, and fit for the free list
	darkMatter         uint64       // an estimate of the bytes in the other gaps
}

func (c *chunk) hasSurvivors() bool { return c.liveEnd != 0 }

// sweep frees the unmarked objects that start in the chunk, and unmarks the others. It notes the
// gaps of at least minimumEntry bytes.
//
// Upstream: MM_ParallelSweepScheme::sweepChunk.
func (c *chunk) sweep(h *heap.Heap, minimumEntry uint64) {
	c.swept = true
	c.live = h.Sweep(c.Range, heap.Marked, heap.Marked, nil)
	wordScale := h.ScaleShift()
	sampler := newDarkMatterSampler(minimumEntry, c.End, wordScale)
	var previousWord, gapBytes uint64
	for o := range h.Objects(c.Range) {
		start := h.Address(o)
		word := start / wordBytes >> wordScale
		switch {
		case !c.hasSurvivors():
			c.liveStart = start
			sampler.enterWord()
		case word == previousWord:
			sampler.addHole(start - c.liveEnd)
		default:
			sampler.leaveWord(previousWord, c.liveEnd, start)
			if word == previousWord+1 {
				sampler.enterWord() // no word is clear, so the hole goes unseen
			} else if start-c.liveEnd >= minimumEntry {
				c.gaps = append(c.gaps, heap.Range{Start: c.liveEnd, End: start})
				gapBytes += start - c.liveEnd
			}
		}
		previousWord = word
		c.liveEnd = start + h.Footprint(o)
	}
	if c.hasSurvivors() {
		sampler.leaveWord(previousWord, c.liveEnd, c.End)
		c.darkMatter = sampler.estimate(min(c.liveEnd, c.End) - c.liveStart - gapBytes)
	}
}
