package vm

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
)

// allocationState is what the threads share about allocation.
type allocationState struct {
	total       heap.Tally // all that has been allocated, but for what a thread has yet to settle
	beforeSlice uint64     // the bytes of total when the running slice began
	flushed     Allocation // gathered from the threads' caches
	colour      heap.Flags // for threads yet to start
	sizeClass   []uint8    // by size / heap.Alignment; nil if the collector gives TLHs
}

// setSizeClasses maps each size to the first of the cell sizes that holds it.
func (a *allocationState) setSizeClasses(cellSizes []uint64) {
	for class, cell := range cellSizes {
		for uint64(len(a.sizeClass)) <= cell/heap.Alignment {
			a.sizeClass = append(a.sizeClass, uint8(class))
		}
	}
}

func (a *allocationState) usesCells() bool { return a.sizeClass != nil }

// Allocated is what the program has allocated so far.
func (v *VM) Allocated() heap.Tally {
	v.current.settle()
	return v.allocation.total
}

// Allocation sums how the program has allocated since the last collection.
type Allocation struct {
	// TLHs counts fresh TLHs and their sizes, and TLHRequestedBytes the sizes asked for.
	TLHs              heap.Tally
	TLHRequestedBytes uint64
	// DiscardedBytes are the remainders that were thrown away for a new TLH.
	DiscardedBytes uint64
	// Direct counts the objects allocated outside a TLH, and LeafBytes their arraylet leaves.
	Direct    heap.Tally
	LeafBytes uint64

	// The thread that has allocated most, and how much.
	largest      *Thread
	largestBytes uint64
}

// tlhBytes includes the unused end of each thread's last TLH.
//
// Upstream: MM_AllocationStats::tlhBytesAllocated.
func (a *Allocation) tlhBytes() uint64 { return a.TLHs.Bytes - a.DiscardedBytes }

// Bytes is the total allocated.
func (a *Allocation) Bytes() uint64 { return a.tlhBytes() + a.Direct.Bytes + a.LeafBytes }

// add takes in b, which thread t has allocated.
//
// Upstream: GC_OMRVMInterface::flushCachesForGC.
func (a *Allocation) add(t *Thread, b *Allocation) {
	a.TLHs.Objects += b.TLHs.Objects
	a.TLHs.Bytes += b.TLHs.Bytes
	a.TLHRequestedBytes += b.TLHRequestedBytes
	a.DiscardedBytes += b.DiscardedBytes
	a.Direct.Objects += b.Direct.Objects
	a.Direct.Bytes += b.Direct.Bytes
	a.LeafBytes += b.LeafBytes
	t.consumed += b.Bytes()
	if t.consumed > a.largestBytes {
		a.largest = t
		a.largestBytes = t.consumed
	}
}

func (a *Allocation) event() hooks.AllocationStats {
	e := hooks.AllocationStats{
		TLHBytes: a.tlhBytes(), NonTLHBytes: a.Direct.Bytes,
		ArrayletLeafBytes: a.LeafBytes, DiscardedBytes: a.DiscardedBytes,
	}
	if a.largest != nil {
		e.LargestConsumer = hooks.ThreadID(a.largest.id)
		e.LargestConsumerName = a.largest.name
		e.LargestConsumerBytes = a.largestBytes
	}
	return e
}

// Allocation is what FlushCaches has gathered from the threads since the last RestartCaches.
func (v *VM) Allocation() *Allocation { return &v.allocation.flushed }

// ResetAllocation forgets the Allocation.
func (v *VM) ResetAllocation() { v.allocation.flushed = Allocation{} }

// ResetAllocationCounts forgets how much was allocated in and outside TLHs. The Allocation still
// names the thread that allocated most.
func (v *VM) ResetAllocationCounts() {
	a := v.Allocation()
	*a = Allocation{LeafBytes: a.LeafBytes, largest: a.largest, largestBytes: a.largestBytes}
}
