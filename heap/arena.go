package heap

import (
	"math/bits"
	"runtime/debug"
)

// Host memory is one pointer-free slice, handed out in blocks. A record lies within one block, or
// has several to itself. Larger blocks make allocation cheaper, and let one survivor pin more.
const (
	blockWords = 1024
	wordBytes  = 4
	// held is added to a block's count while a buffer writes into it, so that the block stays in use.
	held = 1 << 14
	// maxBlocks keeps every host index, and the one just past the end, within a Ref.
	maxBlocks = 1<<32/blockWords - 1
	// firstBlocks (128 KiB) is the least that an arena starts with.
	firstBlocks = 32
	// leastReserved (16 MiB) is the size from which the arena leaves Go's heap, where it can.
	leastReserved = 1 << 12
	// hugeBlocks (256 MiB) is the size from which an outgrown slice goes back to the system at once.
	hugeBlocks = 1 << 16
)

// A reservation is address space for the largest arena allowed. An arena in it grows without being
// copied, and does not count towards the garbage that Go's collector lets pile up.
type reservation struct{ words []uint32 }

// arena is the host memory that holds the records.
type arena struct {
	words    []uint32
	reserved *reservation // keeps words mapped, if they lie in one
	used     []uint16     // per block: the words of its indexed records, plus held
	vacant   []uint64     // a bit per unused block
	lowest   int          // no word of vacant below this has a bit set
	occupied int          // blocks in use
	budget   hostBudget
}

func newArena(hostLimit uint64) arena {
	a := arena{budget: hostBudget{limit: hostLimit}}
	a.grow()
	// Block 0 is never handed out, so Null reads as an object with no flags and no slots.
	a.claim(0, 1, held)
	return a
}

// HostBytes is the host memory in blocks that hold records.
func (a *arena) HostBytes() uint64 { return uint64(a.occupied) * blockWords * wordBytes }

// grow doubles the slice. The sizes are halves of the limit, so that even while the old slice is
// being copied, the two together touch no more than the limit.
func (a *arena) grow() {
	most := int(min(a.budget.counted()/(blockWords*wordBytes), maxBlocks))
	before := len(a.used)
	blocks := most
	if blocks <= before {
		panic(&HostLimitError{Limit: a.budget.limit})
	}
	for blocks/2 > before && blocks/2 >= firstBlocks {
		blocks /= 2
	}
	if a.reserved == nil {
		a.move(blocks, most)
	}
	a.words = a.words[:blocks*blockWords]
	a.used = append(a.used, make([]uint16, blocks-before)...)
	a.vacant = append(a.vacant, make([]uint64, (blocks+63)/64-len(a.vacant))...)
	for b := before; b < blocks; b++ {
		a.vacant[b/64] |= 1 << (b % 64)
	}
	a.lowest = min(a.lowest, before/64)
}

// move copies the words to where there is room for that many blocks. A large arena goes to a
// reservation with room for the most, if the system gives one, and then never moves again.
func (a *arena) move(blocks, most int) {
	// Under a low limit it leaves sooner, or the slices that it has outgrown would pass the limit.
	if blocks >= min(leastReserved, most/8) {
		a.reserved = reserve(most * blockWords)
	}
	var words []uint32
	if a.reserved != nil {
		words = a.reserved.words
	} else {
		words = make([]uint32, blocks*blockWords)
	}
	preferHugePages(words)
	copy(words, a.words)
	a.words = words
	if len(a.used) >= hugeBlocks {
		debug.FreeOSMemory()
	}
}

// take returns the start of n adjacent blocks, each counted as holding count words. They are not cleared:
// writing each record whole is quicker, as the processor then waits for memory while it does other work.
func (a *arena) take(n int, count uint16) Ref {
	first, ok := a.findVacant(n)
	for !ok {
		a.grow()
		first, ok = a.findVacant(n)
	}
	if first+n > a.budget.blocks {
		a.budget.blocks = first + n
		a.budget.check()
	}
	a.claim(first, n, count)
	return Ref(first * blockWords)
}

func (a *arena) claim(first, n int, count uint16) {
	for b := first; b < first+n; b++ {
		a.vacant[b/64] &^= 1 << (b % 64)
		a.used[b] = count
	}
	a.occupied += n
}

// findVacant finds the lowest n adjacent blocks that are unused.
func (a *arena) findVacant(n int) (first int, ok bool) {
	for a.lowest < len(a.vacant) && a.vacant[a.lowest] == 0 {
		a.lowest++
	}
	length := 0
	for i := a.lowest; i < len(a.vacant); i++ {
		for word := a.vacant[i]; word != 0; word &= word - 1 {
			if b := i*64 + bits.TrailingZeros64(word); b != first+length {
				first = b
				length = 0
			}
			length++
			if length == n {
				return first, true
			}
		}
	}
	return 0, false
}

// release gives back the host words [first, end), which are whole records.
func (a *arena) release(first, end Ref) {
	if end-first <= blockWords {
		a.uncount(int(first/blockWords), uint16(end-first))
		return
	}
	for b := first / blockWords; b <= (end-1)/blockWords; b++ {
		a.uncount(int(b), blockWords)
	}
}

// uncount takes words off a block's count, and frees the block if none is left.
func (a *arena) uncount(block int, words uint16) {
	a.used[block] -= words
	if a.used[block] == 0 {
		a.vacant[block/64] |= 1 << (block % 64)
		a.lowest = min(a.lowest, block/64)
		a.occupied--
	}
}

// cursor writes records one after another into a block that it holds.
type cursor struct{ next, end Ref }

// advance moves c to a fresh block.
func (a *arena) advance(c *cursor) {
	a.letGo(c)
	c.next = a.take(1, held)
	c.end = c.next + blockWords
}

// letGo ends c's hold on its block.
func (a *arena) letGo(c *cursor) {
	if c.end != 0 {
		a.uncount(int(c.end/blockWords)-1, held)
	}
	*c = cursor{}
}
