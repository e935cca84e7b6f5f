package mark

import (
	"math"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/price"
	"github.com/heapsim/heapsim/vm"
)

// Counts is the work of a trace so far. A collector may take differences, or reset it.
type Counts struct {
	Marked heap.Tally
	// Scanned counts the objects scanned from packets, and the bytes of every scan.
	Scanned heap.Tally
	// Pushed counts records put in packets, and Unpushed those for which there was no packet at all.
	// Overflows counts the times that there was no room.
	Pushed, Unpushed, Overflows uint64
}

// Stats is the work since an earlier copy of the counts, as MARK_END reports it.
func (c Counts) Stats(since Counts) hooks.MarkStats {
	return hooks.MarkStats{
		ObjectsMarked:  c.Marked.Objects - since.Marked.Objects,
		ObjectsScanned: c.Scanned.Objects - since.Scanned.Objects,
		BytesScanned:   c.Scanned.Bytes - since.Scanned.Bytes,
	}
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
func (m *Marker) Packets() uint64 { return uint64(m.pool.total) }

// work is what the cost model charges for.
type work struct {
	scans  price.Traced
	walked uint64 // objects passed in a search for overflowed ones
	// The span between these depths of the scanned objects is taken as their longest chain.
	shallowest, deepest uint32
}

func noWork() work { return work{shallowest: math.MaxUint32} }

func (w *work) addScan(weight, size uint64, depth uint32) {
	w.scans.AddMany(weight, size)
	w.shallowest = min(w.shallowest, depth)
	w.deepest = max(w.deepest, depth)
}

// Cost is what the work since the last call costs, and the part of that which threads cannot share:
// the longest chain of references, and any walk for overflowed objects.
func (m *Marker) Cost() (total, chain vm.Cost) {
	costs, done := &m.vm.Costs, m.uncharged
	m.uncharged = noWork()
	chain = costs.WalkObject.Times(done.walked)
	paid := m.config.Price(costs, m.charged)
	m.charged.Objects += done.scans.Objects
	m.charged.Bytes += done.scans.Bytes
	m.charged.Far += done.scans.Far
	scanning := m.config.Price(costs, m.charged) - paid
	total = chain + scanning
	if done.scans.Objects > 0 {
		perScan := scanning / vm.Cost(done.scans.Objects)
		chain += perScan.Times(uint64(done.deepest-done.shallowest) + 1)
	}
	return total, chain
}
