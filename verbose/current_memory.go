package verbose

import "github.com/heapsim/heapsim/hooks"

// Upstream: MM_VerboseHandlerOutput::outputMemoryInfo.
func (c *current) memoryInfo(stats *hooks.HeapStats) {
	heap := &stats.CommonData
	free := heap.NurseryFreeBytes + heap.TenureFreeBytes
	total := heap.NurseryTotalBytes + heap.TenureTotalBytes
	c.line(`<mem-info id="$" free="$" total="$" percent="$">`, c.nextID(), free, total, percent(free, total))
	if c.family == balanced {
		c.regionInfo(stats)
	} else {
		c.generationInfo(stats)
	}
	c.line(`</mem-info>`)
}

func (c *current) startSpace(kind string, free, total uint64) {
	c.start(`<mem type="$" free="$" total="$" percent="$"`, kind, free, total, percent(free, total))
}

func (c *current) space(kind string, free, total uint64) {
	c.startSpace(kind, free, total)
	c.finish(` />`)
}

// Upstream: MM_VerboseHandlerOutputStandard::outputMemoryInfoInnerStanza.
func (c *current) generationInfo(stats *hooks.HeapStats) {
	hasNursery := c.gencon || stats.CommonData.NurseryTotalBytes > 0
	if hasNursery {
		c.nurseryInfo(stats)
	}
	c.tenureInfo(stats)
	c.pendingFinalizers(&stats.PendingFinalizers)
	if hasNursery {
		c.line(`<remembered-set count="$" />`, stats.CommonData.RememberedSetCount)
	}
}

func (c *current) nurseryInfo(stats *hooks.HeapStats) {
	free := stats.CommonData.NurseryFreeBytes
	total := stats.CommonData.NurseryTotalBytes
	survivor := stats.SurvivorTotalBytes
	c.startSpace("nursery", free, total)
	c.finish(`>`)
	if stats.Scavenging {
		c.space("allocate/survivor", free, survivor)
		c.space("evacuate", 0, total-survivor)
	} else {
		c.space("allocate", free, total-survivor)
		c.space("survivor", 0, survivor)
	}
	c.line(`</mem>`)
}

func (c *current) tenureInfo(stats *hooks.HeapStats) {
	heap := &stats.CommonData
	c.startSpace("tenure", heap.TenureFreeBytes, heap.TenureTotalBytes)
	if stats.MicroFragmentation {
		c.add(` micro-fragmented="$"`, stats.MicroFragmentedBytes)
	}
	if stats.MacroFragmentation {
		c.add(` macro-fragmented="$"`, stats.MacroFragmentedBytes)
	}
	if !heap.LOAEnabled {
		c.finish(` />`)
		return
	}
	c.finish(`>`)
	c.space("soa", heap.TenureFreeBytes-heap.TenureLOAFreeBytes, heap.TenureTotalBytes-heap.TenureLOATotalBytes)
	c.space("loa", heap.TenureLOAFreeBytes, heap.TenureLOATotalBytes)
	c.line(`</mem>`)
}

// Upstream: MM_VerboseHandlerOutputVLHGC::outputMemoryInfoInnerStanza.
func (c *current) regionInfo(stats *hooks.HeapStats) {
	if stats.EdenTotalBytes != 0 {
		c.space("eden", stats.EdenFreeBytes, stats.EdenTotalBytes)
	}
	if c.hasOffHeap() {
		offHeapObjectsForm.write(&c.printer, &stats.OffHeap)
	}
	c.arraylets("reference", &stats.ReferenceArraylets)
	c.arraylets("primitive", &stats.PrimitiveArraylets)
	if stats.UnknownArraylets.Objects != 0 {
		unknownArrayletForm.write(&c.printer, &stats.UnknownArraylets)
	}
	c.pendingFinalizers(&stats.PendingFinalizers)
	lists := &stats.CardLists
	cardListsForm.write(&c.printer, lists, percent(lists.FreeBytes, lists.TotalBytes))
}

func (c *current) arraylets(kind string, a *hooks.ArrayletStats) {
	if a.Objects != 0 {
		arrayletForm.write(&c.printer, a, kind)
	}
}

// Upstream: MM_VerboseHandlerJava::outputFinalizableInfo.
func (c *current) pendingFinalizers(p *hooks.PendingFinalizers) {
	if *p != (hooks.PendingFinalizers{}) {
		pendingForm.write(&c.printer, p)
	}
}

// Upstream: MM_VerboseHandlerOutput::printAllocationStats, MM_VerboseHandlerOutputVLHGC::printAllocationStats.
func (c *current) allocationStats(a *hooks.AllocationStats) {
	c.line(`<allocation-stats totalBytes="$" discardedBytes="$" >`,
		a.TLHBytes+a.NonTLHBytes+a.ArrayletLeafBytes, a.DiscardedBytes)
	switch {
	case c.hasOffHeap():
		c.line(`<allocated-bytes non-tlh="$" tlh="$" offheap="$"/>`, a.NonTLHBytes, a.TLHBytes, a.ArrayletLeafBytes)
	case c.family == balanced:
		c.line(`<allocated-bytes non-tlh="$" tlh="$" arrayletleaf="$"/>`, a.NonTLHBytes, a.TLHBytes, a.ArrayletLeafBytes)
	default:
		c.line(`<allocated-bytes non-tlh="$" tlh="$" />`, a.NonTLHBytes, a.TLHBytes)
	}
	if a.LargestConsumerBytes != 0 {
		consumerForm.write(&c.printer, a)
	}
	c.line(`</allocation-stats>`)
}

// spaceName gives the policy's word for a space.
func (l *Log) spaceName(space hooks.SubSpace) string {
	switch {
	case l.family != balanced:
		return space.String()
	case space == hooks.SubSpaceNew:
		return "eden"
	}
	return "total heap"
}

// heapResize leaves growth for the collector's own sake to the copying operation.
// Upstream: MM_VerboseHandlerOutput::handleHeapResize.
func (c *current) heapResize(e *hooks.HeapResize) {
	if e.Amount == 0 || e.ResizeType == hooks.ResizeExpand && e.Reason == hooks.ExpandSatisfyCollector {
		return
	}
	c.line(`<heap-resize id="$" type="$" space="$" amount="$" count="1" timems="$" reason="$" timestamp="$" />`,
		c.nextID(), e.ResizeType.String(), c.spaceName(e.SubSpaceType), e.Amount, millis(e.TimeTaken),
		e.Reason.Text(e.ResizeType), c.date())
}

// Upstream: MM_VerboseHandlerOutput::outputCollectorHeapResizeInfo.
func (c *current) collectorExpansion(e *hooks.ExpansionStats) {
	if e.Count != 0 {
		expansionForm.write(&c.printer, e, c.spaceName(hooks.SubSpaceOld), hooks.ExpandSatisfyCollector.Text(hooks.ResizeExpand))
	}
}

// adaptSoftThreshold sets the threshold that follows a global collection, for the lines that upstream
// prints only once it has changed.
// Upstream: MM_GlobalCollectorDelegate::postCollect.
func adaptSoftThreshold(r *hooks.ReferenceStats, after *hooks.CommonData) {
	if after.TenureTotalBytes > 0 {
		r.DynamicSoftThreshold = r.MaxSoftThreshold * after.TenureFreeBytes / after.TenureTotalBytes
	}
}
