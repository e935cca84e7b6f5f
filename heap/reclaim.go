package heap

import "slices"

// Free destroys every object that starts in r, as after evacuating it.
func (h *Heap) Free(r Range) {
	for taken := range h.detach(r) {
		h.destroy(taken.first, taken.end)
	}
}

// destroy ends the records [first, end), which are out of the index already.
func (h *Heap) destroy(first, end Ref) {
	if first == end {
		return
	}
	if h.watch != nil {
		for o := first; o < end; o = h.after(o) {
			if !h.Is(o, Forwarded) {
				h.report(StepFreed, o)
			}
		}
	}
	h.release(first, end)
}

// Sweep destroys the objects that start in r and have none of the flags keep, and takes the flags
// reset off the others. It returns the survivors' records and footprint. If kept is not nil, it gets
// their addresses in order, several neighbours at a time; the gaps are the caller's to reuse. How
// neighbours are grouped depends on the host, so only the gaps may steer a result.
func (h *Heap) Sweep(r Range, keep, reset Flags, kept func(Range)) Tally {
	var survivors Tally
	for taken := range h.detach(r) {
		h.budget.check() // a sweep can split every run into hundreds
		for o := taken.first; o < taken.end; {
			dead := o
			for o < taken.end && !h.Is(o, keep) {
				o = h.after(o)
			}
			h.destroy(dead, o)
			if o == taken.end {
				break
			}
			first, last := o, o
			for ; o < taken.end && h.Is(o, keep); o = h.after(o) {
				h.Clear(o, reset)
				survivors.Add(h.Footprint(o))
				last = o
			}
			span := Range{h.Address(first), h.Address(last) + h.Footprint(last)}
			h.add(first, o, span)
			if kept != nil {
				kept(span)
			}
		}
	}
	return survivors
}

// Relocate gives each object that starts in r, in address order, the address that place returns.
// It is the move of a sliding compaction. Refs stay as they are, since only the simulated address
// changes. The function place must not walk the heap.
func (h *Heap) Relocate(r Range, place func(Ref) Address) {
	for _, taken := range slices.Collect(h.detach(r)) {
		for o := taken.first; o < taken.end; o = h.after(o) {
			from := h.Address(o)
			to := place(o)
			h.setAddress(o, to)
			h.add(o, h.after(o), Range{to, to + h.Footprint(o)})
			if h.watch != nil && from != to {
				h.watch(Step{Kind: StepMoved, Address: from, To: to})
			}
		}
	}
}

// leastRepackGain is the fewest host words (1 MiB) worth winning back.
const leastRepackGain = 1 << 18

// Repack moves records out of host blocks that are mostly dead, if that wins enough memory. No
// address changes, but Refs do: outside is called with a function that gives the new Ref for an
// old one, and must apply it to every Ref held outside the heap. No object may be Forwarded.
func (h *Heap) Repack(outside func(renamed func(Ref) Ref)) {
	h.publish()
	sparse := make([]bool, len(h.used))
	gain := 0
	for b, words := range h.used {
		if words > 0 && words < blockWords/2 {
			sparse[b] = true
			gain += blockWords - int(words)
		}
	}
	// Repacking passes over the whole heap, so it must win back a third of the blocks in use.
	if gain < max(leastRepackGain, h.occupied*blockWords/3) {
		return
	}
	h.vacate(sparse)
	renamed := func(r Ref) Ref {
		// A dead object may hold a stale slot that points anywhere, hence the bounds.
		if b := int(r / blockWords); b < len(sparse) && sparse[b] && r%blockWords < blockWords-sizeWord {
			return h.Forwardee(r)
		}
		return r
	}
	for o := range h.Objects(Everything()) {
		slots := h.Slots(o)
		for i, to := range slots {
			slots[i] = renamed(to)
		}
	}
	outside(renamed)
	for b, vacated := range sparse {
		if vacated {
			h.uncount(b, h.used[b])
		}
	}
}

// vacate copies the runs in the given blocks to fresh ones, leaving each new Ref in the old record.
func (h *Heap) vacate(blocks []bool) {
	var to cursor
	for _, g := range h.regions(Everything()) {
		for i, each := range g.runs {
			if !blocks[each.first/blockWords] {
				continue
			}
			words := each.end - each.first
			if to.end-to.next < words {
				h.advance(&to)
			}
			copy(h.words[to.next:], h.words[each.first:each.end])
			for o := each.first; o < each.end; o = h.after(o) {
				h.words[o+sizeWord] = uint32(to.next + o - each.first)
			}
			h.used[to.next/blockWords] += uint16(words)
			g.runs[i].first, g.runs[i].end = to.next, to.next+words
			to.next += words
		}
	}
	h.letGo(&to)
}
