package vm

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
)

// Collector manages the heap for one run.
type Collector interface {
	// Start lays out the heap. It is called once, before any event.
	Start(v *VM) (Traits, error)
	// Allocate tries to Grant the request from free memory, without collecting.
	Allocate(r *Request) bool
	// AllocationFailed collects, and tries again. The caller has exclusive access unless the
	// collector has OwnPauses. If a TLH cannot be had, the vm next asks for the object alone; if
	// that cannot be had either, the heap is out of memory.
	AllocationFailed(r *Request) bool
	// Collect runs a collection that the program asked for, with exclusive access as above.
	Collect(code hooks.GCCode)
	// Usage is the heap's present occupancy. It must change nothing.
	Usage() hooks.CommonData
	// Areas describes the committed heap for observers, in address order. It must change nothing.
	Areas() []Area
}

// Traits are the properties that set a collector apart. All are optional.
type Traits struct {
	// Policy is the name after -Xgcpolicy:. It is Settings.Policy unless set.
	Policy string
	// MemorySpace is the heap's name in OUT_OF_MEMORY. It is "Flat" unless set.
	MemorySpace string
	// NewSpace is where TLHs lie. It is SubSpaceOld unless set.
	NewSpace hooks.SubSpace
	// SizeClasses, rising, replaces TLHs by a cache of cells for each size; see [Request.Cell].
	SizeClasses []uint64
	// OwnPauses says that the collector stops the world itself, so that the vm fires no exclusive
	// access or system GC events around its calls.
	OwnPauses bool
	// These switch off what a policy does not offer. Settings.Excessive.Enabled overrides the last.
	NoExplicitGC, NoCheckpoint, NoSampling, NoExcessiveCheck bool
	// PartialsAgeSoftReferences has every collection, and not only a global one, set the age at
	// which soft references are cleared.
	PartialsAgeSoftReferences bool
	// ChecksStores and ChecksLoads say that compiled code tests each store or load of a reference for
	// a barrier, which costs a little even when the barrier has nothing to do.
	ChecksStores, ChecksLoads bool
	// GCThreads, if set, overrides Settings.GCThreads.
	GCThreads int
	// UnloadThreshold, if set, replaces the default for Settings.Classes.Threshold.
	UnloadThreshold uint64
	// ArrayDataAddress says that an array's header holds the address of its elements; see [Layout].
	ArrayDataAddress bool
	// Cards is the card table, for observers.
	Cards *heap.CardTable

	// Describe adds the policy's own fields to the INITIALIZED event.
	Describe func(*hooks.Initialized)
	// Allocated is called for each granted request once its object exists, as r.Object. This is
	// where allocation tax is paid. The object is a root meanwhile, and the collector may pause.
	Allocated func(r *Request)
	// TLHInstalled gets each stretch that becomes a thread's TLH, and TLHCleared each that a thread
	// is done with. A TLH whose remainder is kept for later is not cleared.
	TLHInstalled, TLHCleared func(whole heap.Range)
	// CachesFlushing is called by [VM.FlushCaches], while the threads still have their caches.
	CachesFlushing func()
	// Retired gets the unused part of a TLH or cell cache that a thread gives up. Cell is its cell
	// size, or 0.
	Retired func(t *Thread, unused heap.Range, cell uint64)
	// PauseRequested is called before the world stops for exclusive access, and before its events.
	PauseRequested func()
	// Collected is called after a collection that the program asked for, once the world runs again.
	Collected func(code hooks.GCCode)
	// FullGrown reports whether the heap can grow no more, which is when collecting can be excessive.
	// Without it, that is when the heap has reached its maximum size. A heap at its soft limit always is.
	FullGrown func() bool
	// PrepareForWalk is called with the world stopped, before a heap walk that needs liveness.
	PrepareForWalk func()
	// Check is asked about each reachable object when the heap is verified. A collector that frees
	// lazily reports here the objects that it has already given up for dead.
	Check func(heap.Ref) error
	// ExplainShortage says, in sentences, why a request failed for good in a heap that live objects do
	// not fill, and what to change. With no cause, the vm gives a general one. It must change nothing.
	ExplainShortage func(r *Request, s Shortage) (cause, remedy string)
	// Stop is called on the main thread when the workload is over, even for lack of memory.
	Stop func()
}

// Request asks a collector for memory.
type Request struct {
	Thread *Thread
	// Size is the size of the object that waits.
	Size uint64
	// Slots is its number of references, and Array says that it may be split into arraylets.
	Slots int
	Array bool
	// Tenured asks a collector with generations to put the object in the old one. It may be ignored.
	Tenured bool
	// TLH asks for a stretch of up to TLHSize bytes, which need not hold the object.
	TLH bool
	// Cell, if not 0, asks for one or more adjacent cells of this size.
	Cell uint64

	// Granted and Flags are what Grant was given.
	Granted heap.Range
	Flags   heap.Flags
	// Placement, which the collector may set, is where the memory lies.
	Placement hooks.Placement
	// EndsGap, which the collector may set, says that a TLH takes the rest of a gap between objects.
	// In a scaled run such a gap stands for many.
	EndsGap bool
	// Object is the new object, for Traits.Allocated. It is good until the collector pauses.
	Object heap.Ref

	failed bool // ALLOCATION_FAILURE_START has fired
}

// TLHSize is the size of TLH that the thread would like. It falls with [VM.RestartCaches].
func (r *Request) TLHSize() uint64 { return r.Thread.refreshSize }

// Grant gives the request memory, whose objects get the flags. For one object that is at least its
// Size, or its spine if the flags have Split. The collector must not collect between this and its
// return. Grant returns true, so that it can end Allocate.
func (r *Request) Grant(memory heap.Range, flags heap.Flags) bool {
	r.Granted = memory
	r.Flags = flags
	return true
}
