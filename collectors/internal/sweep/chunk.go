package sweep

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
)

const (
	// wordBytes is the heap that one word of a mark map covers: 64 bits, one for every 8 bytes. The
	// real sweep reads that map and not the objects, so it sees a gap only if a whole word is clear.
	wordBytes = 512
	// sampleEvery is how many words with marks there are to one whose dark matter is measured.
	sampleEvery = 32
)

// chunk is the unit of sweeping: a stretch of one space, and what was found in it.
type chunk struct {
	heap.Range
	swept bool
	live  heap.Tally
	// first is where the first survivor starts, and reach where the last ends, perhaps beyond End.
	first, reach heap.Address
	gaps         []heap.Range // between survivors, and fit for the free list
	darkMatter   uint64       // an estimate of the other gaps
}

// sweep frees the unmarked objects that start in the chunk, and unmarks the others.
func (c *chunk) sweep(h *heap.Heap, minimum uint64) {
	c.swept = true
	c.live = h.Sweep(c.Range, heap.Marked, heap.Marked, nil)
	sampler := sampler{minimum: minimum, top: c.End}
	var word, free uint64
	for o := range h.Objects(c.Range) {
		a := h.Address(o)
		switch next := a / wordBytes; {
		case c.reach == 0:
			c.first, word = a, next
			sampler.enter()
		case next == word:
			sampler.hole(a - c.reach)
		default:
			sampler.leave(word, c.reach, a)
			if next == word+1 {
				sampler.enter()
			} else if a-c.reach >= minimum {
				c.gaps = append(c.gaps, heap.Range{Start: c.reach, End: a})
				free += a - c.reach
			}
			word = next
		}
		c.reach = a + h.Footprint(o)
	}
	if c.reach != 0 {
		sampler.leave(word, c.reach, c.End)
		c.darkMatter = sampler.estimate(min(c.reach, c.End) - c.first - free)
	}
}

// sampler estimates dark matter as the real sweep does, since the estimate decides compaction. It
// measures the holes after the objects of every 32nd word that has marks, not counting a word that
// ends a gap.
type sampler struct {
	minimum           uint64
	top               heap.Address
	candidates, bytes uint64
	measuring         bool
}

func (s *sampler) enter() {
	s.candidates++
	s.measuring = s.candidates%sampleEvery == 0
}

func (s *sampler) hole(size uint64) {
	if s.measuring {
		s.bytes += size
	}
}

// leave counts the hole [from, to) after the last object of a word.
func (s *sampler) leave(word uint64, from, to heap.Address) {
	if !s.measuring {
		return
	}
	s.measuring = false
	// The hole at the chunk's end counts only if no word is left to search for another object.
	searchable := max(exact.RoundDown(from, wordBytes), (word+1)*wordBytes) < s.top
	if to == s.top && !searchable || to < s.top && to-from < s.minimum {
		s.bytes += exact.Excess(to, from)
	}
}

// estimate scales the samples up, unless that gives more than the bytes that are not free.
func (s *sampler) estimate(unfree uint64) uint64 {
	samples := s.candidates / sampleEvery
	if samples == 0 {
		return 0
	}
	if scaled := uint64(float64(s.bytes) * (float64(s.candidates) / float64(samples))); scaled < unfree {
		return scaled
	}
	return s.bytes
}
