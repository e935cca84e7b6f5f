// Package heap holds the simulated object graph. It knows nothing of policy, time or events.
//
// An object lives in two places at once. Its simulated [Address] decides everything a collector
// can see: free lists, cards, fragmentation and the logs. Its record, which is a four-word header
// and the reference slots, sits in host memory at a [Ref]. The payload is only a number, so a
// 256 GiB heap costs what its objects' headers and slots cost.
//
// Where a record sits in host memory must never steer a result: order objects by Address, not by Ref.
package heap

// Address is a byte offset into the simulated heap.
type Address = uint64

// Limits of the record layout, and the sizes that all policies share. Sizes are in bytes. HeaderSize and
// SlotSize are those of a trace's objects, and of vm.Object; a Java object's are in the run's vm.Layout.
const (
	MaxHeapSize   = 1 << 40
	MaxObjectSize = 16 << 30
	MaxSlots      = 1 << 28
	Alignment     = 8
	HeaderSize    = 8
	SlotSize      = 8
	MinObjectSize = 16
	// RegionSize is the unit in which spaces are sized and objects are indexed by address.
	RegionSize = 64 << 10
)

// Range is the half-open stretch of addresses [Start, End).
type Range struct{ Start, End Address }

// Size is the length of r in bytes.
func (r Range) Size() uint64 { return r.End - r.Start }

// Empty reports whether r holds no address.
func (r Range) Empty() bool { return r.End <= r.Start }

// Contains reports whether a lies in r.
func (r Range) Contains(a Address) bool { return a-r.Start < r.End-r.Start }

// Tally counts objects and their bytes.
type Tally struct{ Objects, Bytes uint64 }

// Add counts one more object.
func (t *Tally) Add(size uint64) {
	t.Objects++
	t.Bytes += size
}

// AddMany counts a record of that weight and size.
func (t *Tally) AddMany(weight, size uint64) {
	t.Objects += weight
	t.Bytes += size
}

// Heap is one simulated heap. It is not safe for concurrent use.
type Heap struct {
	arena
	index
	open      []*Buffer // buffers that may hold records the index has not seen
	spineSize func(size uint64) uint64
	watch     func(Step)

	scale          uint64
	weightAboveOne [256]uint16 // by tag
}

// New returns an empty heap that may take up to hostLimit bytes of host memory, with [Heap.CountTables].
// Going past that limit panics with a [*HostLimitError].
func New(hostLimit uint64) *Heap {
	return &Heap{arena: newArena(hostLimit), scale: 1}
}

// StepKind says what a collector did to one object.
type StepKind uint8

// The things that can happen to an object.
const (
	StepMarked StepKind = iota
	StepScanned
	StepMoved
	StepFreed
)

func (k StepKind) String() string { return [...]string{"marked", "scanned", "moved", "freed"}[k] }

// Step is one thing done to the object at Address. To is where a moved object went.
type Step struct {
	Kind        StepKind
	Address, To Address
}

// Watch has f told of every object marked, scanned, moved or freed. Nil stops it.
func (h *Heap) Watch(f func(Step)) { h.watch = f }

//go:noinline
func (h *Heap) report(kind StepKind, r Ref) {
	h.watch(Step{Kind: kind, Address: h.Address(r)})
}
