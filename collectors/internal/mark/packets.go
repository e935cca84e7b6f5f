package mark

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
)

// PacketSlots is how many objects one work packet holds.
const PacketSlots = 512

const (
	// nearlyFullSlots is the free slots under which a packet counts as nearly full.
	nearlyFullSlots = PacketSlots / 16
	// searchedPackets bounds the search for a part-filled packet with room.
	searchedPackets = 20
	// Packets come in blocks. There are firstBlocks at the start, and growth times as many at most.
	firstBlocks, growth = 5, 5
	leastPackets        = 20
	// packetShare is the share of the largest heap that the first blocks take.
	packetShare = 0.002
)

// item is a marked object that waits to be scanned, and the length of the path that reached it.
type item struct {
	object heap.Ref
	depth  uint32
}

// A packet is a small stack of work. Nil is no packet.
type packet []item

func (p packet) room() int { return PacketSlots - len(p) }

// stack is a list of packets, newest last.
type stack []packet

// pop takes a packet from the first of the stacks that has one.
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

// packets is the work that no thread holds. The order in which packets are handed out decides the
// order of marking, and so which objects a concurrent mark has reached when the application stores.
type packets struct {
	full, nearlyFull, partial stack
	deferred, deferredFull    stack
	spare                     stack // host memory for empty packets
	empty, active             int
	perBlock, limit           int
}

func newPackets(fixed int, maxHeap uint64, threads int) packets {
	count, factor := uint64(fixed), 1
	if count == 0 {
		count, factor = uint64(float32(float32(maxHeap)*packetShare)/(PacketSlots*heap.SlotSize)), growth
	}
	first := int(max(exact.RoundDown(count, firstBlocks), leastPackets, exact.RoundUp(2*uint64(threads), firstBlocks)))
	return packets{empty: first, active: first, perBlock: first / firstBlocks, limit: first * factor}
}

func (ps *packets) waiting() bool { return len(ps.full)+len(ps.nearlyFull)+len(ps.partial) > 0 }

func (ps *packets) lists() []*stack {
	return []*stack{&ps.full, &ps.nearlyFull, &ps.partial, &ps.deferred, &ps.deferredFull}
}

func (ps *packets) put(p packet) {
	switch {
	case p == nil:
	case len(p) == 0:
		ps.empty++
		ps.spare = append(ps.spare, p)
	case p.room() == 0:
		ps.full = append(ps.full, p)
	case p.room() < nearlyFullSlots:
		ps.nearlyFull = append(ps.nearlyFull, p)
	default:
		ps.partial = append(ps.partial, p)
	}
}

func (ps *packets) putDeferred(p packet) {
	if p.room() == 0 {
		ps.deferredFull = append(ps.deferredFull, p)
	} else if p != nil {
		ps.deferred = append(ps.deferred, p)
	}
}

func (ps *packets) takeEmpty() packet {
	if ps.empty == 0 {
		return nil
	}
	ps.empty--
	if p := pop(&ps.spare); p != nil {
		return p
	}
	return make(packet, 0, PacketSlots)
}

// takeInput prefers full packets, unless empty ones are scarce: small ones are emptied sooner.
func (ps *packets) takeInput() packet {
	if len(ps.partial) > 0 && ps.empty < ps.active/4 {
		return pop(&ps.partial)
	}
	return pop(&ps.full, &ps.nearlyFull, &ps.partial)
}

// takeOutput returns a packet with room, or nil if there is none and no more may be made.
func (ps *packets) takeOutput() packet {
	if p := ps.takeEmpty(); p != nil {
		return p
	}
	if p := ps.takeRoomiest(); p != nil {
		return p
	}
	if ps.active < ps.limit {
		ps.active += ps.perBlock
		ps.empty += ps.perBlock
	}
	return ps.takeEmpty()
}

func (ps *packets) takeRoomiest() packet {
	var seen stack
	best, room := -1, 1
	for len(seen) < searchedPackets && room < PacketSlots/2 {
		p := pop(&ps.partial, &ps.nearlyFull)
		if p == nil {
			break
		}
		seen = append(seen, p)
		if p.room() > room {
			best, room = len(seen)-1, p.room()
		} else if room >= nearlyFullSlots && p.room() < nearlyFullSlots {
			break
		}
	}
	var chosen packet
	for i := len(seen) - 1; i >= 0; i-- {
		if i == best {
			chosen = seen[i]
		} else {
			ps.put(seen[i])
		}
	}
	return chosen
}
