package verbose

import (
	"cmp"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/stanza"
)

func (c *currentReader) memoryInfo(e hooks.Event, stats *hooks.HeapStats, info *stanza.Element) {
	if info == nil {
		return
	}
	heap := &stats.CommonData
	nursery := info.ChildWith("mem", "type", "nursery")
	tenure := info.ChildWith("mem", "type", "tenure")
	if nursery == nil {
		know(e, &heap.NurseryFreeBytes, &heap.NurseryTotalBytes, &stats.SurvivorTotalBytes)
		c.space(e, &heap.TenureFreeBytes, &heap.TenureTotalBytes, cmp.Or(tenure, info))
	} else {
		c.space(e, &heap.TenureFreeBytes, &heap.TenureTotalBytes, tenure)
		c.nursery(e, stats, nursery)
	}
	pendingForm.readOrZero(c.builder, e, &stats.PendingFinalizers, info.Child(pendingForm.element))
	if c.family == balanced {
		c.regions(e, stats, info)
		return
	}
	c.get(e, &heap.RememberedSetCount, info.Child("remembered-set"), "count")
	if tenure != nil {
		c.tenure(e, stats, tenure)
	}
}

func (c *currentReader) space(e hooks.Event, free, total *uint64, mem *stanza.Element) {
	c.get(e, free, mem, "free")
	c.get(e, total, mem, "total")
}

func (c *currentReader) nursery(e hooks.Event, stats *hooks.HeapStats, nursery *stanza.Element) {
	c.space(e, &stats.CommonData.NurseryFreeBytes, &stats.CommonData.NurseryTotalBytes, nursery)
	for part := range nursery.Children() {
		switch kind := part.Value("type"); kind {
		case "survivor", "allocate/survivor":
			c.get(e, &stats.SurvivorTotalBytes, part, "total")
			set(e, &stats.Scavenging, kind != "survivor")
			part.Read = true
		case "allocate", "evacuate": // the rest of the nursery
			part.Read = true
		}
	}
}

func (c *currentReader) tenure(e hooks.Event, stats *hooks.HeapStats, tenure *stanza.Element) {
	set(e, &stats.MicroFragmentation, c.get(e, &stats.MicroFragmentedBytes, tenure, "micro-fragmented"))
	set(e, &stats.MacroFragmentation, c.get(e, &stats.MacroFragmentedBytes, tenure, "macro-fragmented"))
	heap := &stats.CommonData
	tenure.ChildWith("mem", "type", "soa") // the rest of tenure
	large := tenure.ChildWith("mem", "type", "loa")
	set(e, &heap.LOAEnabled, large != nil)
	know(e, &heap.TenureLOAFreeBytes, &heap.TenureLOATotalBytes)
	c.space(e, &heap.TenureLOAFreeBytes, &heap.TenureLOATotalBytes, large)
}

func (c *currentReader) regions(e hooks.Event, stats *hooks.HeapStats, info *stanza.Element) {
	b := c.builder
	c.space(e, &stats.EdenFreeBytes, &stats.EdenTotalBytes, info.ChildWith("mem", "type", "eden"))
	offHeapObjectsForm.readIn(b, e, &stats.OffHeap, info)
	arrayletForm.readOrZero(b, e, &stats.ReferenceArraylets, info.Child("arraylet-reference"))
	arrayletForm.readOrZero(b, e, &stats.PrimitiveArraylets, info.Child("arraylet-primitive"))
	unknownArrayletForm.readOrZero(b, e, &stats.UnknownArraylets, info.Child(unknownArrayletForm.element))
	cardListsForm.readIn(b, e, &stats.CardLists, info)
}

// heapBeforeCompaction reads the mem-info that stands alone, at the start of a compaction.
func (c *currentReader) heapBeforeCompaction(s *stanza.Element) {
	e := add[hooks.CompactStart](c.builder)
	c.memoryInfo(e, &e.Stats, s)
}

// allocationStats follows a gc-start, and tells what was allocated since the one before.
func (c *currentReader) allocationStats(s *stanza.Element) {
	var total uint64
	if c.parse(&total, s, "totalBytes") {
		c.countAllocation(total, max(0, c.lastIndex(hooks.IDExclusiveAccess)))
	}
	e := c.increment
	if e == nil {
		return
	}
	a := &e.Allocation
	c.get(e, &a.DiscardedBytes, s, "discardedBytes")
	bytes := s.Child("allocated-bytes")
	c.get(e, &a.TLHBytes, bytes, "tlh")
	c.get(e, &a.NonTLHBytes, bytes, "non-tlh")
	c.get(e, &a.ArrayletLeafBytes, bytes, "arrayletleaf")
	c.get(e, &a.ArrayletLeafBytes, bytes, "offheap")
	consumerForm.readIn(c.builder, e, a, s)
}

func (c *currentReader) heapResize(s *stanza.Element) {
	e := c.addResize(s.Value("type"))
	getWord(c.builder, e, &e.ResizeType, s, "type")
	switch s.Value("space") {
	case "nursery", "eden":
		set(e, &e.SubSpaceType, hooks.SubSpaceNew)
	case "tenure", "total heap":
		set(e, &e.SubSpaceType, hooks.SubSpaceOld)
	}
	c.get(e, &e.Amount, s, "amount")
	c.get(e, (*micros)(&e.TimeTaken), s, "timems")
	c.getResizeReason(e, s)
	c.resizedSince = true
}

// addResize puts a resize of the large object area where a listener hears of it: that area listens
// to GLOBAL_GC_INCREMENT_START, and was there first.
func (b *builder) addResize(kind string) *hooks.HeapResize {
	index := len(b.pending)
	ofLOA := kind == hooks.ResizeLOAExpand.String() || kind == hooks.ResizeLOAContract.String()
	if ofLOA && b.follows(hooks.IDGlobalGCIncrementStart) {
		index--
	}
	e := insert[hooks.HeapResize](b, index)
	set(e, &e.Timestamp, b.clock())
	e.Date = b.date
	return e
}

func (b *builder) getResizeReason(e *hooks.HeapResize, s *stanza.Element) {
	getSpelled(b, e, &e.Reason, s, "reason", func(reason hooks.ResizeReason) string { return reason.Text(e.ResizeType) })
}
