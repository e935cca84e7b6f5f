// Package mark finds the live objects by tracing, and sets a bit in each.
//
// An object is white until it is marked, grey while it waits in a work packet, and black once its
// slots have been scanned. When the packets run out, grey objects overflow: they are flagged, and
// found again by a walk of the heap. The work can be done all at once or a budget at a time.
package mark

import (
	"math"
	"slices"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/price"
	"github.com/heapsim/heapsim/vm"
)

// Config is what stays the same for all of a Marker's traces.
type Config struct {
	// Bit is the mark bit. The collector clears it between traces.
	Bit heap.Flags
	// OverflowBit flags the objects that overflowed.
	OverflowBit heap.Flags
	// Packets is -Xgcworkpackets, or 0 for as many as the heap's size calls for.
	Packets int
	// Snapshot says that a snapshot barrier feeds the marker, which calls for more packets.
	Snapshot bool
	// PrimitivesAreFree takes an object with no slots for an array of primitives, which a Java VM does
	// not look into. Its scan then counts no bytes.
	//
	// Upstream: MM_MarkingDelegate::getObjectScanner.
	PrimitivesAreFree bool
	// Spill and Rescan, if set, take the place of OverflowBit. Spill notes an object that
	// overflowed, and Rescan must Scan every object so noted.
	Spill  func(heap.Ref)
	Rescan func()
	// AfterScan, unless nil, gets each object whose slots have been scanned.
	AfterScan func(heap.Ref)
	// Price is the cost of the scanning. It is price.Mark unless set.
	Price price.Trace
}

// Marker runs one trace at a time. It stands for all of the GC threads.
type Marker struct {
	Counts
	// Scope, unless nil, says which objects are being collected. Others are neither marked nor
	// scanned, and count as alive.
	Scope func(heap.Ref) bool

	config Config
	vm     *vm.VM
	heap   *heap.Heap
	trace  *vm.Trace

	// The marker holds up to three packets of its own. The pool has the rest.
	input, output, deferred packet
	pool                    packetPool
	depth                   uint32       // of the object being scanned
	charged                 price.Traced // the scans of this trace that have been paid for

	overflowed bool       // since the latest search for overflowed objects began
	unwalked   heap.Range // what that search has yet to cover

	uncharged work
}

// New returns a marker with no work.
func New(v *vm.VM, config Config) *Marker {
	if config.Price == nil {
		config.Price = price.Mark
	}
	return &Marker{
		config: config, vm: v, heap: v.Heap,
		pool:      newPacketPool(config, v.MaxHeap(), v.GCThreads()),
		uncharged: noWork(),
	}
}

// Begin drops any work left, resets the counts, and starts on a trace. A nil trace only abandons
// the last one.
func (m *Marker) Begin(trace *vm.Trace) {
	m.Flush()
	for _, p := range m.pool.takeAll() {
		m.pool.put(p[:0])
	}
	m.trace = trace
	m.Counts = Counts{}
	usage := m.vm.EndData().CommonData
	m.charged = price.Traced{SpaceBytes: usage.NurseryTotalBytes + usage.TenureTotalBytes}
	m.overflowed = false
	m.unwalked = heap.Range{}
}

// Mark makes a white object grey, and returns it. It is a [vm.Visitor] for roots.
func (m *Marker) Mark(o heap.Ref) heap.Ref {
	if o != heap.Null && !m.heap.Is(o, m.config.Bit) {
		m.shade(item{object: o})
	}
	return o
}

// shade makes an object grey that is known to be white.
func (m *Marker) shade(it item) {
	if m.Scope != nil && !m.Scope(it.object) {
		return
	}
	m.heap.Mark(it.object, m.config.Bit)
	m.Marked.AddMany(m.heap.Weight(it.object), m.heap.Size(it.object))
	if len(m.output) == cap(m.output) {
		m.replaceOutput()
		if m.output == nil {
			m.Unpushed++
			m.spill(packet{it})
			return
		}
	}
	m.output = append(m.output, it)
	m.Pushed++
}

// Scan marks what an object points at, and returns the bytes scanned. Use it for an object from Pop,
// or for one that was found some other way, such as on a dirty card.
//
// Upstream: MM_MarkingScheme::scanObject.
func (m *Marker) Scan(o heap.Ref) uint64 {
	h, bit := m.heap, m.config.Bit
	for _, target := range h.Slots(o)[m.trace.FirstSlot(o):] {
		if target != heap.Null && !h.Is(target, bit) {
			m.shade(item{object: target, depth: m.depth + 1})
		}
	}
	h.Scanned(o)
	if m.config.AfterScan != nil {
		m.config.AfterScan(o)
	}
	size := h.Size(o)
	if h.NumSlots(o) == 0 && m.config.PrimitivesAreFree {
		size = 0
	}
	m.Scanned.Bytes += size
	weight := h.Weight(o)
	m.uncharged.addScan(weight, size, m.depth)
	m.uncharged.scans.Far += m.vm.ReachMany(h.Address(o), weight)
	m.depth = 0
	return size
}

// Done reports whether no grey object is left, apart from any that were deferred.
func (m *Marker) Done() bool { return !m.Waiting() && !m.overflowed && m.unwalked.Empty() }

// Drain scans until it is Done or has scanned budget bytes, and returns the bytes scanned.
//
// Upstream: MM_MarkingScheme::completeScan.
func (m *Marker) Drain(budget uint64) (scanned uint64) {
	for scanned < budget {
		if !m.unwalked.Empty() {
			scanned += m.walkForOverflow(budget - scanned)
			continue
		}
		o := m.Pop()
		switch {
		case o != heap.Null:
			scanned += m.Scan(o)
		case m.overflowed:
			m.recoverOverflow()
		default:
			return scanned
		}
	}
	return scanned
}

// Complete is Drain with no budget.
func (m *Marker) Complete() { m.Drain(math.MaxUint64) }

// Finish completes the trace, and has the vm deal with references, finalizable objects and classes.
func (m *Marker) Finish() hooks.ReferenceStats {
	m.Complete()
	stats, _ := m.trace.Finish(vm.Tracer{
		Survivor: m.Survivor,
		Keep:     m.Mark,
		Drain: func() bool {
			m.Complete()
			return true
		},
		Collects: m.Scope,
	})
	m.Flush()
	return stats
}

// Survivor is the object if it is marked or out of Scope, and otherwise Null.
func (m *Marker) Survivor(o heap.Ref) heap.Ref {
	if o != heap.Null && !m.heap.Is(o, m.config.Bit) && (m.Scope == nil || m.Scope(o)) {
		return heap.Null
	}
	return o
}

// Rename applies renamed to the grey objects, after they have been moved or repacked. One for which
// it returns Null is dropped.
func (m *Marker) Rename(renamed vm.Visitor) {
	m.Flush()
	m.Undefer()
	packets := m.pool.takeAll()
	for i, p := range packets {
		packets[i] = p.renamed(renamed)
	}
	// The last one taken goes back first, which keeps their order.
	for _, p := range slices.Backward(packets) {
		m.pool.put(p)
	}
	if !m.unwalked.Empty() {
		m.unwalked = heap.Everything() // an overflowed object may have moved behind the walk
	}
}
