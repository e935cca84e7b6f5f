package sweep

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
)

// wordsPerSample is how many candidate words there are to one that is measured (darkMatterSampleRate).
const wordsPerSample = 32

// darkMatterSampler estimates the bytes of a chunk that are free but too scattered to list. An exact
// figure would be easy here, but the real VM's estimate is what decides compaction.
//
// A candidate is a word of the mark map that has marks, unless it comes just after a clear word
// between two survivors. A sample is the holes that follow the objects of one candidate.
//
// Upstream: MM_ParallelSweepScheme::performSamplingCalculations.
type darkMatterSampler struct {
	minimumEntry uint64
	oneIn        uint64 // of the candidates is measured; a power of two
	wordBytes    uint64
	chunkEnd     heap.Address
	candidates   uint64
	measuring    bool // the present word is a sample
	sampledBytes uint64
}

// newDarkMatterSampler measures more of a scaled heap's words, of which a chunk has few.
func newDarkMatterSampler(minimumEntry uint64, chunkEnd heap.Address, scaleShift int) darkMatterSampler {
	return darkMatterSampler{
		minimumEntry: minimumEntry, chunkEnd: chunkEnd,
		wordBytes: wordBytes << scaleShift, oneIn: max(uint64(wordsPerSample)>>scaleShift, 1),
	}
}

// enterWord starts on a candidate.
func (s *darkMatterSampler) enterWord() {
	s.candidates++
	s.measuring = s.candidates&(s.oneIn-1) == 0
}

// addHole counts a hole between two objects of one word.
func (s *darkMatterSampler) addHole(size uint64) {
	if s.measuring {
		s.sampledBytes += size
	}
}

// leaveWord counts the hole [from, to) after the last object of a word, if it is too small to list.
func (s *darkMatterSampler) leaveWord(word uint64, from, to heap.Address) {
	if !s.measuring {
		return
	}
	s.measuring = false
	isDark := to-from < s.minimumEntry
	if to == s.chunkEnd {
		// The hole at the chunk's end counts only if no word is left to search for another object.
		searchFrom := max(exact.RoundDown(from, s.wordBytes), (word+1)*s.wordBytes)
		isDark = searchFrom >= s.chunkEnd
	}
	if isDark {
		s.sampledBytes += exact.Excess(to, from)
	}
}

// estimate scales the samples up, unless that would reach the chunk's bytes that are not listed.
func (s *darkMatterSampler) estimate(unlisted uint64) uint64 {
	samples := s.candidates / s.oneIn
	if samples == 0 {
		return 0
	}
	scaled := uint64(float64(s.sampledBytes) * (float64(s.candidates) / float64(samples)))
	if scaled < unlisted {
		return scaled
	}
	return s.sampledBytes
}
