package mark

import (
	"slices"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// PacketSlots is how many objects one work packet holds (MM_WorkPackets::_slotsInPacket).
const PacketSlots = 512

// The names in brackets are members of upstream's MM_WorkPackets.
const (
	// A packet is nearly full with fewer free slots than this (_fullPacketThreshold).
	nearlyFullSlots = PacketSlots / 16
	// The search for a part-filled packet ends at one with this many free slots
	// (_satisfactoryCapacity), or after this many packets (_maxPacketSearch).
	ampleSlots, mostSearched = PacketSlots / 2, 20
	// leastUsefulSlots is the room that an output packet must have (getOutputPacket).
	leastUsefulSlots = 2
	// Empty packets are scarce when fewer than one in this many is empty (getInputPacketNoWait).
	scarceOneIn = 4

	// Packets are made in blocks. There are initialBlocks at the start (_initialBlocks), and at most
	// growthFactor times as many (_increaseFactor).
	initialBlocks, growthFactor = 5, 5
	// leastPerBlock is the fewest packets in a block (_minPacketsInBlock).
	leastPerBlock = 4
	// packetsPerThread lets each GC thread have an input and an output (initialize).
	packetsPerThread = 2
	// initialHeapShare is the share of the largest heap that the initial blocks take
	// (getHeapCapacityFactor).
	initialHeapShare = 0.002
	// snapshotHeapShare takes its place where a snapshot barrier fills packets too (MM_WorkPacketsSATB).
	snapshotHeapShare = 0.008
)

// item is a marked object that waits to be scanned, and the length of the path that reached it.
type item struct {
	object heap.Ref
	depth  uint32
}

// A packet is a small stack of work. Nil is no packet.
type packet []item

func (p packet) room() int { return PacketSlots - len(p) }

// renamed applies rename to the objects in place, and drops those for which it returns Null.
func (p packet) renamed(rename vm.Visitor) packet {
	kept := p[:0]
	for _, it := range p {
		it.object = rename(it.object)
		if it.object != heap.Null {
			kept = append(kept, it)
		}
	}
	return kept
}

// stack is a list of packets, newest last.
type stack []packet

// pop takes a packet from the first of the stacks that has one, or returns nil.
func pop(stacks ...*stack) packet {
	for _, s := range stacks {
		if n := len(*s); n > 0 {
			p := (*s)[n-1]
			*s = (*s)[:n-1]
			return p
		}
	}
	return nil
}

// packetPool has the packets that no thread holds. The order in which it hands them out decides the
// order of marking, and so which objects a concurrent mark has reached when the application stores.
type packetPool struct {
	full, nearlyFull, partial stack
	deferred, deferredFull    stack

	// Empty packets are only counted. Spare has the host memory of those that have been used.
	empty int
	spare stack

	total           int // packets made so far
	perBlock, limit int
}

// newPacketPool makes the packets that were asked for, or sizes itself. Only then can it grow.
//
// Upstream: MM_WorkPackets::initialize.
func newPacketPool(config Config, maxHeap uint64, threads int) packetPool {
	share := float32(initialHeapShare)
	if config.Snapshot {
		share = snapshotHeapShare
	}
	count, growth := uint64(config.Packets), 1
	if config.Packets == 0 {
		count = uint64(float32(float32(maxHeap)*share) / (PacketSlots * heap.SlotSize))
		growth = growthFactor
	}
	initial := int(max(
		exact.RoundDown(count, initialBlocks),
		initialBlocks*leastPerBlock,
		exact.RoundUp(packetsPerThread*uint64(threads), initialBlocks),
	))
	return packetPool{empty: initial, total: initial, perBlock: initial / initialBlocks, limit: initial * growth}
}

func (pool *packetPool) hasWork() bool {
	return len(pool.full)+len(pool.nearlyFull)+len(pool.partial) > 0
}

// put files a packet by how full it is.
//
// Upstream: MM_WorkPackets::putPacket.
func (pool *packetPool) put(p packet) {
	switch {
	case p == nil:
	case len(p) == 0:
		pool.empty++
		pool.spare = append(pool.spare, p)
	case p.room() == 0:
		pool.full = append(pool.full, p)
	case p.room() < nearlyFullSlots:
		pool.nearlyFull = append(pool.nearlyFull, p)
	default:
		pool.partial = append(pool.partial, p)
	}
}

func (pool *packetPool) putDeferred(p packet) {
	switch {
	case p == nil:
	case p.room() == 0:
		pool.deferredFull = append(pool.deferredFull, p)
	default:
		pool.deferred = append(pool.deferred, p)
	}
}

// takeDeferred returns a packet with room for deferred objects, or nil.
//
// Upstream: MM_WorkPackets::getDeferredPacket.
func (pool *packetPool) takeDeferred() packet {
	if len(pool.deferred) > 0 {
		return pop(&pool.deferred)
	}
	return pool.takeEmpty()
}

// reuseDeferred makes ordinary work of the deferred packets.
//
// Upstream: MM_WorkPackets::reuseDeferredPackets.
func (pool *packetPool) reuseDeferred() {
	for len(pool.deferred)+len(pool.deferredFull) > 0 {
		pool.put(pop(&pool.deferred, &pool.deferredFull))
	}
}

// takeAll takes every packet that holds an object.
func (pool *packetPool) takeAll() (all []packet) {
	for _, s := range [...]*stack{&pool.full, &pool.nearlyFull, &pool.partial, &pool.deferred, &pool.deferredFull} {
		for len(*s) > 0 {
			all = append(all, pop(s))
		}
	}
	return all
}

func (pool *packetPool) takeEmpty() packet {
	if pool.empty == 0 {
		return nil
	}
	pool.empty--
	if len(pool.spare) > 0 {
		return pop(&pool.spare)
	}
	return make(packet, 0, PacketSlots)
}

// takeInput returns a packet of work, or nil. It prefers full packets, unless empty ones are scarce:
// a part-filled packet is emptied sooner.
//
// Upstream: MM_WorkPackets::getInputPacketNoWait.
func (pool *packetPool) takeInput() packet {
	if len(pool.partial) > 0 && pool.empty < pool.total/scarceOneIn {
		return pop(&pool.partial)
	}
	return pop(&pool.full, &pool.nearlyFull, &pool.partial)
}

// takeOutput returns a packet with room, or nil if there is none and no more may be made.
//
// Upstream: MM_WorkPackets::getOutputPacket.
func (pool *packetPool) takeOutput() packet {
	if pool.empty > 0 {
		return pool.takeEmpty()
	}
	roomiest := pool.takeRoomiest()
	if roomiest != nil {
		return roomiest
	}
	if pool.total < pool.limit {
		pool.total += pool.perBlock
		pool.empty += pool.perBlock
	}
	return pool.takeEmpty()
}

// takeRoomiest looks at the newest part-filled packets, and returns the one with most room, or nil.
//
// Upstream: MM_WorkPackets::getLeastFullPacket.
func (pool *packetPool) takeRoomiest() packet {
	var seen []packet
	best, bestRoom := -1, leastUsefulSlots-1
	for len(seen) < mostSearched && bestRoom < ampleSlots {
		p := pop(&pool.partial, &pool.nearlyFull)
		if p == nil {
			break
		}
		seen = append(seen, p)
		if p.room() > bestRoom {
			best = len(seen) - 1
			bestRoom = p.room()
		} else if bestRoom >= nearlyFullSlots && p.room() < nearlyFullSlots {
			break // only nearly full packets are left
		}
	}
	var chosen packet
	for i, p := range slices.Backward(seen) {
		if i == best {
			chosen = p
		} else {
			pool.put(p)
		}
	}
	return chosen
}
