package verbose

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/stanza"
)

// newHeap returns an event that only holds sizes, and knows which of them the log told.
func newHeap() *hooks.GCIncrementEnd {
	return &hooks.GCIncrementEnd{Stamp: hooks.Stamp{Known: &hooks.FieldSet{}}}
}

// heapsOf returns the sizes that an element gives first and last.
func (o *oldReader) heapsOf(parent *stanza.Element) (first, last *hooks.GCIncrementEnd) {
	first, last = newHeap(), newHeap()
	var nurseries, tenures, sets int
	pick := func(seen *int) *hooks.GCIncrementEnd {
		*seen++
		if *seen == 1 {
			return first
		}
		return last
	}
	for line := range parent.Children() {
		_, isSpace := line.Attribute("freebytes")
		switch {
		case line.Name == "nursery" && isSpace:
			e := pick(&nurseries)
			o.space(e, &e.Stats.CommonData.NurseryFreeBytes, &e.Stats.CommonData.NurseryTotalBytes, line)
		case line.Name == "tenured" && isSpace:
			o.tenure(pick(&tenures), line)
		case line.Name == "rememberedset":
			e := pick(&sets)
			line.Read = true
			o.get(e, &e.Stats.CommonData.RememberedSetCount, line, "count")
		}
	}
	if nurseries == 0 {
		for _, e := range []*hooks.GCIncrementEnd{first, last} {
			know(e, &e.Stats.CommonData.NurseryFreeBytes, &e.Stats.CommonData.NurseryTotalBytes)
		}
	}
	return first, last
}

func (o *oldReader) space(e hooks.Event, free, total *uint64, line *stanza.Element) {
	line.Read = true
	o.get(e, free, line, "freebytes")
	o.get(e, total, line, "totalbytes")
}

func (o *oldReader) tenure(e *hooks.GCIncrementEnd, line *stanza.Element) {
	heap := &e.Stats.CommonData
	o.space(e, &heap.TenureFreeBytes, &heap.TenureTotalBytes, line)
	line.Child("soa") // the rest of tenure
	large := line.Child("loa")
	set(e, &heap.LOAEnabled, large != nil)
	know(e, &heap.TenureLOAFreeBytes, &heap.TenureLOATotalBytes)
	if large != nil {
		o.space(e, &heap.TenureLOAFreeBytes, &heap.TenureLOATotalBytes, large)
	}
}

// allocatedUpTo estimates the bytes allocated since the last stanza, by how far the free bytes fell.
func (o *oldReader) allocatedUpTo(now *hooks.GCIncrementEnd) uint64 {
	heap := &now.Stats.CommonData
	var wasFree uint64
	switch {
	case o.heap != nil:
		wasFree = o.heap.Stats.CommonData.NurseryFreeBytes + o.heap.Stats.CommonData.TenureFreeBytes
	case o.run.Joined:
	case o.run.head.findNamed("scavenger").Value("tiltratio") == "100":
		// Such a VM counts survivor space in the nursery's size, and begins with half of it there.
		wasFree = heap.NurseryTotalBytes/2 + heap.TenureTotalBytes
	default:
		wasFree = heap.NurseryTotalBytes + heap.TenureTotalBytes
	}
	return wasFree - min(wasFree, heap.NurseryFreeBytes+heap.TenureFreeBytes)
}

func (o *oldReader) resize(s *stanza.Element) {
	e := o.addResize("")
	kind := hooks.ResizeExpand
	if s.Name == "contraction" {
		kind = hooks.ResizeContract
	}
	set(e, &e.ResizeType, kind)
	getSpelled(o.builder, e, &e.SubSpaceType, s, "type", oldSpaceWord)
	if s.Value("result") == "failed" {
		know(e, &e.Amount)
		return
	}
	// The line sums up a collection's resizes for one reason. Of a run of small ones it tells only the last size.
	o.getResizeReason(e, s)
	if e.ResizeType != hooks.ResizeExpand || e.Reason != hooks.ExpandSatisfyCollector {
		o.get(e, &e.Amount, s, "amount")
	}
	o.get(e, &e.NewHeapSize, s, "newsize")
	o.get(e, &e.Ratio, s, "gctimepercent")
}
