// Package mark finds the live objects by tracing, and sets a bit in each.
//
// An object is white until it is marked, grey while it waits in a work packet, and black once its
// slots have been scanned. When the packets run out, grey objects overflow: they are flagged, and
// found again by a walk of the heap. The work can be done all at once or a budget at a time.
package mark

import (
	"math"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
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
	// Spill and Rescan, if set, take the place of OverflowBit. Spill notes an object that
	// overflowed, and Rescan must Scan every object so noted.
	Spill  func(heap.Ref)
	Rescan func()
	// AfterScan, unless nil, gets each object whose slots have been scanned.
	AfterScan func(heap.Ref)
}

// Counts is the work of a trace so far. A collector may take differences, or reset it.
type Counts struct {
	Marked heap.Tally
	// Scanned counts the objects scanned from packets, and the bytes of every scan.
	Scanned heap.Tally
	// Pushed counts objects put in packets, and Overflows the times that there was no room.
	Pushed, Overflows uint64
}

// Stats is the work since an earlier copy of the counts, as MARK_END reports it.
func (c Counts) Stats(since Counts) hooks.MarkStats {
	return hooks.MarkStats{
		ObjectsMarked:  c.Marked.Objects - since.Marked.Objects,
		ObjectsScanned: c.Scanned.Objects - since.Scanned.Objects,
		BytesScanned:   c.Scanned.Bytes - since.Scanned.Bytes,
	}
}

// Marker runs one trace at a time.
type Marker struct {
	Counts
	// Scope, unless nil, says which objects are being collected. Others are neither marked nor
	// scanned, and count as alive.
	Scope func(heap.Ref) bool

	config Config
	vm     *vm.VM
	heap   *heap.Heap
	trace  *vm.Trace

	packets                 packets
	input, output, deferred packet
	depth                   uint32 // of the object being scanned

	overflowed bool       // since the latest walk for overflowed objects began
	unwalked   heap.Range // by that walk

	uncharged struct {
		scans               heap.Tally
		walked              uint64
		shallowest, deepest uint32
	}
}

// New returns a marker with no work.
func New(v *vm.VM, c Config) *Marker {
	m := &Marker{config: c, vm: v, heap: v.Heap, packets: newPackets(c.Packets, v.MaxHeap(), v.GCThreads())}
	m.Cost()
	return m
}

// Begin drops any work left, resets the counts, and starts on a trace. Nil only abandons the last.
func (m *Marker) Begin(trace *vm.Trace) {
	m.Flush()
	for p := pop(m.packets.lists()...); p != nil; p = pop(m.packets.lists()...) {
		m.packets.put(p[:0])
	}
	m.trace, m.Counts, m.overflowed, m.unwalked = trace, Counts{}, false, heap.Range{}
}

// Mark makes a white object grey, and returns it. It is a [vm.Visitor] for roots.
func (m *Marker) Mark(o heap.Ref) heap.Ref {
	if o != heap.Null && !m.heap.Is(o, m.config.Bit) {
		m.shade(item{object: o})
	}
	return o
}

func (m *Marker) shade(it item) {
	if m.Scope != nil && !m.Scope(it.object) {
		return
	}
	m.heap.Mark(it.object, m.config.Bit)
	m.Marked.Add(m.heap.Size(it.object))
	if len(m.output) == cap(m.output) && !m.replaceOutput() {
		m.spill(packet{it})
		return
	}
	m.output = append(m.output, it)
	m.Pushed++
}

// replaceOutput hands in a full packet for one with room, if need be by spilling a full one.
func (m *Marker) replaceOutput() bool {
	m.packets.put(m.output)
	if m.output = m.packets.takeOutput(); m.output == nil {
		if full := pop(&m.packets.full); full != nil {
			m.spill(full)
			m.output = full[:0]
		}
	}
	return m.output != nil
}

func (m *Marker) spill(p packet) {
	m.overflowed = true
	m.Overflows++
	for _, it := range p {
		if m.config.Spill != nil {
			m.config.Spill(it.object)
		} else {
			m.heap.Set(it.object, m.config.OverflowBit)
		}
	}
}

// Scan marks what an object points at, and returns its size. Use it for objects that were found
// some other way than by marking, such as on a dirty card.
func (m *Marker) Scan(o heap.Ref) uint64 {
	h, bit := m.heap, m.config.Bit
	for _, to := range h.Slots(o)[m.trace.FirstSlot(o):] {
		if to != heap.Null && !h.Is(to, bit) {
			m.shade(item{to, m.depth + 1})
		}
	}
	if h.Scanned(o); m.config.AfterScan != nil {
		m.config.AfterScan(o)
	}
	size, u := h.Size(o), &m.uncharged
	m.Scanned.Bytes += size
	u.scans.Add(size)
	u.shallowest, u.deepest = min(u.shallowest, m.depth), max(u.deepest, m.depth)
	m.depth = 0
	return size
}

// Pop takes a grey object from the packets, for the caller to Scan or Defer. It is Null if there is
// none, though some may have overflowed.
func (m *Marker) Pop() heap.Ref {
	if len(m.input) == 0 && !m.replaceInput() {
		return heap.Null
	}
	it := m.input[len(m.input)-1]
	m.input, m.depth = m.input[:len(m.input)-1], it.depth
	m.Scanned.Objects++
	return it.object
}

func (m *Marker) replaceInput() bool {
	m.packets.put(m.input)
	if m.input = m.packets.takeInput(); m.input == nil && len(m.output) > 0 {
		m.input, m.output = m.output, nil
	}
	return m.input != nil
}

// Defer sets aside an object that Pop returned, until Undefer.
func (m *Marker) Defer(o heap.Ref) {
	if len(m.deferred) == cap(m.deferred) {
		m.packets.putDeferred(m.deferred)
		if m.deferred = pop(&m.packets.deferred); m.deferred == nil {
			m.deferred = m.packets.takeEmpty()
		}
	}
	switch it := (item{o, m.depth}); {
	case m.deferred != nil:
		m.deferred = append(m.deferred, it)
	case len(m.output) < cap(m.output) || m.replaceOutput():
		m.output = append(m.output, it)
	default:
		m.spill(packet{it})
	}
}

// Undefer returns the objects that were set aside to the packets.
func (m *Marker) Undefer() {
	ps := &m.packets
	for p := pop(&ps.deferred, &ps.deferredFull); p != nil; p = pop(&ps.deferred, &ps.deferredFull) {
		ps.put(p)
	}
}

// Flush hands in the packets in use, as a thread does when it stops marking.
func (m *Marker) Flush() {
	m.packets.put(m.input)
	m.packets.put(m.output)
	m.packets.putDeferred(m.deferred)
	m.input, m.output, m.deferred = nil, nil, nil
}

// Waiting reports whether Pop has anything to return.
func (m *Marker) Waiting() bool { return len(m.input)+len(m.output) > 0 || m.packets.waiting() }

// Done reports whether no grey object is left, apart from any that were deferred.
func (m *Marker) Done() bool { return !m.Waiting() && !m.overflowed && m.unwalked.Empty() }

// ForgetOverflow says that the collector has itself rescanned all that was spilled.
func (m *Marker) ForgetOverflow() { m.overflowed = false }

// Drain scans until it is Done or has scanned budget bytes, and returns the bytes scanned.
func (m *Marker) Drain(budget uint64) (scanned uint64) {
	for scanned < budget {
		if !m.unwalked.Empty() {
			scanned += m.walk(budget - scanned)
		} else if o := m.Pop(); o != heap.Null {
			scanned += m.Scan(o)
		} else if !m.overflowed {
			break
		} else if m.overflowed = false; m.config.Rescan != nil {
			m.config.Rescan()
		} else {
			m.unwalked = heap.Everything()
		}
	}
	return scanned
}

// Complete is Drain with no budget.
func (m *Marker) Complete() { m.Drain(math.MaxUint64) }

// walk goes on with the search for overflowed objects. An object that it only passes takes a
// slot's worth of the budget.
func (m *Marker) walk(budget uint64) (used uint64) {
	for o := range m.heap.Objects(m.unwalked) {
		if used >= budget {
			m.unwalked.Start = m.heap.Address(o)
			return used
		}
		m.uncharged.walked++
		if used += heap.SlotSize; m.heap.Is(o, m.config.OverflowBit) {
			m.heap.Clear(o, m.config.OverflowBit)
			used += m.Scan(o)
		}
	}
	m.unwalked = heap.Range{}
	return used
}

// Finish completes the trace, and has the vm deal with references, finalizable objects and classes.
func (m *Marker) Finish() hooks.ReferenceStats {
	m.Complete()
	stats, _ := m.trace.Finish(vm.Tracer{
		Survivor: m.Survivor,
		Keep:     m.Mark,
		Drain:    func() bool { m.Complete(); return true },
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

// Cost is what the work since the last call costs, and the part of that which threads cannot share:
// the longest chain of references, and any walk for overflowed objects.
func (m *Marker) Cost() (work, chain vm.Cost) {
	costs, u := &m.vm.Costs, &m.uncharged
	chain = costs.WalkObject.Times(u.walked)
	work = chain + costs.MarkObject.Times(u.scans.Objects) + costs.MarkByte.Times(u.scans.Bytes)
	if u.scans.Objects > 0 {
		chain += costs.MarkObject.Times(uint64(u.deepest-u.shallowest) + 1)
	}
	u.scans, u.walked, u.shallowest, u.deepest = heap.Tally{}, 0, math.MaxUint32, 0
	return work, chain
}

// PacketStats reports the overflows since an earlier copy of the counts. If there were none it is
// zero, the number of packets included.
func (m *Marker) PacketStats(since Counts) hooks.WorkPacketStats {
	if m.Overflows == since.Overflows {
		return hooks.WorkPacketStats{}
	}
	return hooks.WorkPacketStats{OverflowCount: m.Overflows - since.Overflows, PacketCount: m.Packets()}
}

// Packets is how many work packets exist.
func (m *Marker) Packets() uint64 { return uint64(m.packets.active) }

// Rename applies renamed to the grey objects, after they have been moved or repacked. One for which
// it returns Null is dropped.
func (m *Marker) Rename(renamed vm.Visitor) {
	m.Flush()
	m.Undefer()
	var all stack
	for p := pop(m.packets.lists()...); p != nil; p = pop(m.packets.lists()...) {
		kept := p[:0]
		for _, it := range p {
			if it.object = renamed(it.object); it.object != heap.Null {
				kept = append(kept, it)
			}
		}
		all = append(all, kept)
	}
	for p := pop(&all); p != nil; p = pop(&all) {
		m.packets.put(p)
	}
	if !m.unwalked.Empty() {
		m.unwalked = heap.Everything() // an overflowed object may have moved behind the walk
	}
}
