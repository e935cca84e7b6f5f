package metronome

import "github.com/heapsim/heapsim/vm"

// The bytes by which a thread refills its cache of one class. Larger refills mean fewer slow
// allocations, and more cells that lie idle in caches.
const (
	firstRefillBytes = 256      // Upstream: MM_GCExtensionsBase::allocationCacheInitialSize.
	refillStepBytes  = 256      // Upstream: MM_GCExtensionsBase::allocationCacheIncrementSize.
	maxRefillBytes   = 16 << 10 // Upstream: MM_GCExtensionsBase::allocationCacheMaximumSize.
)

// refill sizes one thread's cache of one class, by how much the thread uses it.
type refill struct {
	size uint64 // the bytes to ask for next
	// The refills since the last cycle, and their bytes.
	count, takenBytes uint64
}

// took notes a refill. The size grows by a step whenever the bytes taken have reached it.
//
// Upstream: MM_SegregatedAllocationInterface::replenishCache.
func (r *refill) took(bytes uint64) {
	r.count++
	r.takenBytes += bytes
	if r.takenBytes >= r.size && r.size < maxRefillBytes {
		r.size += refillStepBytes
	}
}

// restart ends a cycle: an unused cache starts again, and one that was little used is halved.
//
// Upstream: MM_SegregatedAllocationInterface::restartCache.
func (r *refill) restart() {
	size := r.size
	switch {
	case r.count == 0:
		size = firstRefillBytes
	case r.count == 1 || r.takenBytes+refillStepBytes < size:
		size = max(size/2, firstRefillBytes)
	}
	*r = refill{size: size}
}

// threadRefills is one thread's refills, by class.
type threadRefills []refill

func (all threadRefills) restart() {
	for class := range all {
		all[class].restart()
	}
}

func (a *allocator) refillOf(t *vm.Thread, class int) *refill {
	all := a.refills[t]
	if all == nil {
		all = make(threadRefills, len(a.gc.space.classes))
		all.restart()
		a.refills[t] = all
	}
	return &all[class]
}

// restartRefills resizes every thread's caches, and forgets the threads that have ended.
func (a *allocator) restartRefills() {
	threads := a.gc.vm.Threads()
	alive := make(map[*vm.Thread]threadRefills, len(threads))
	for _, t := range threads {
		if all := a.refills[t]; all != nil {
			all.restart()
			alive[t] = all
		}
	}
	a.refills = alive
}
