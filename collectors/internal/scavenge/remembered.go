package scavenge

import (
	"iter"
	"slices"

	"github.com/heapsim/heapsim/heap"
)

const (
	// entryBytes is the size of one of upstream's entries, a pointer.
	entryBytes = 8
	// fragmentEntries is how many entries a thread reserves at once (OMR_SCV_REMSET_FRAGMENT_SIZE, in
	// bytes). What it does not fill is wasted until the next collection, so larger fragments overflow a
	// bounded set sooner.
	fragmentEntries = 32 / entryBytes
)

// An entry is one place in the remembered set. Its object is Null if it was reserved and not used.
type entry struct {
	object heap.Ref
	// stale is set by a scavenge that found no young object in it. Removal waits for the scavenge
	// to succeed, since a back-out needs the entry.
	stale bool
}

// A puddle is one block of entries. The word is upstream's (MM_SublistPuddle).
type puddle struct {
	entries  []entry // those reserved so far
	capacity int
}

func (p *puddle) room() int { return p.capacity - len(p.entries) }

// pourFrom moves as many entries as fit from the end of another puddle.
func (p *puddle) pourFrom(other *puddle) {
	kept := max(0, len(other.entries)-p.room())
	p.entries = append(p.entries, other.entries[kept:]...)
	other.entries = other.entries[:kept]
}

// fragment is a thread's reserved entries, [next, end) of a puddle.
type fragment struct {
	puddle    *puddle
	next, end int
	added     uint64 // entries that the set's count does not include yet
}

func (f *fragment) full() bool { return f.next == f.end }

// rememberedSet lists the tenured objects that may refer to the nursery.
//
// The order of its entries is the order in which a scavenge copies, and so decides what fits in
// survivor space. That is why it keeps upstream's blocks and their reshuffling.
//
// When a bounded set is full it overflows: the object keeps its Remembered flag with no entry, and
// the next scavenge has to find it by walking tenure.
type rememberedSet struct {
	puddles []*puddle // new entries go in the last
	count   uint64    // of the entries in use, as of the last flush

	// In entries.
	puddleSize int
	limit      int // 0 is none
	capacity   int // that counts against the limit

	threads   map[uint64]*fragment // of those that have stored since the last flush
	collector fragment

	overflowed   bool
	unsafeToWalk bool // tenure holds dead objects that upstream's walk would trip over
}

func newRememberedSet(stepBytes, limitBytes uint64) rememberedSet {
	entries := func(bytes uint64) int { return int((min(bytes, heap.MaxHeapSize) + entryBytes - 1) / entryBytes) }
	return rememberedSet{
		puddleSize: max(1, entries(stepBytes)), limit: entries(limitBytes), threads: map[uint64]*fragment{},
	}
}

// fragmentOf is the fragment of the application thread with that number.
func (s *rememberedSet) fragmentOf(thread uint64) *fragment {
	f := s.threads[thread]
	if f == nil {
		f = new(fragment)
		s.threads[thread] = f
	}
	return f
}

// add lists an object, and reports false if that overflows the set instead.
func (s *rememberedSet) add(f *fragment, object heap.Ref) bool {
	if f.full() {
		s.refill(f)
	}
	if f.full() {
		s.overflowed = true
		return false
	}
	f.puddle.entries[f.next].object = object
	f.next++
	f.added++
	return true
}

// refill reserves more entries for a fragment, unless the set is at its limit.
//
// Upstream: MM_SublistPool::allocate.
func (s *rememberedSet) refill(f *fragment) {
	if n := len(s.puddles); n == 0 || s.puddles[n-1].room() == 0 {
		capacity := s.puddleSize
		if s.limit != 0 {
			capacity = min(capacity, s.limit-s.capacity)
		}
		if capacity == 0 {
			return
		}
		s.capacity += capacity
		s.puddles = append(s.puddles, &puddle{capacity: capacity})
	}
	p := s.puddles[len(s.puddles)-1]
	f.puddle = p
	f.next = len(p.entries)
	p.entries = append(p.entries, make([]entry, min(fragmentEntries, p.room()))...)
	f.end = len(p.entries)
}

// flush takes back every fragment, and brings the count up to date.
func (s *rememberedSet) flush() {
	for _, f := range s.threads {
		s.count += f.added
	}
	clear(s.threads)
	s.count += s.collector.added
	s.collector = fragment{}
}

// discard forgets every entry. The objects keep their flags.
func (s *rememberedSet) discard() {
	s.flush()
	s.puddles = nil
	s.capacity = 0
	s.count = 0
}

// retain removes the unused entries and those that keep refuses. The last entry of its puddle takes
// the place of each. No fragment may be out.
func (s *rememberedSet) retain(keep func(*entry) bool) {
	for _, p := range s.puddles {
		for i := 0; i < len(p.entries); {
			e := &p.entries[i]
			if e.object != heap.Null {
				kept := keep(e)
				if kept {
					i++
					continue
				}
				s.count--
			}
			last := len(p.entries) - 1
			*e = p.entries[last]
			p.entries = p.entries[:last]
		}
	}
}

// all yields the entries in use.
func (s *rememberedSet) all() iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for _, p := range s.puddles {
			for i := range p.entries {
				if p.entries[i].object != heap.Null && !yield(&p.entries[i]) {
					return
				}
			}
		}
	}
}

// compact pours part-filled puddles together, leaving at most one, at the end.
//
// Upstream: MM_SublistPool::compact.
func (s *rememberedSet) compact() {
	full := s.puddles[:0]
	var open *puddle
	for _, p := range s.puddles {
		switch {
		case len(p.entries) == 0:
			// Upstream frees an empty puddle and still counts it against the limit, so a bounded
			// set slowly shrinks until its next overflow resets it.
		case p.room() == 0:
			full = append(full, p)
		case open == nil:
			open = p
		default:
			larger, smaller := open, p
			if len(open.entries) < len(p.entries) {
				larger, smaller = p, open
			}
			larger.pourFrom(smaller)
			open = larger
			if larger.room() == 0 {
				full = append(full, larger)
				open = nil
			}
			if len(smaller.entries) > 0 {
				open = smaller
			} else {
				s.capacity -= smaller.capacity
			}
		}
	}
	slices.Reverse(full)
	if open != nil {
		full = append(full, open)
	}
	s.puddles = full
}
