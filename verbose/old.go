package verbose

import "github.com/heapsim/heapsim/hooks"

func attachOld(l *Log, h *hooks.Hooks) {
	l.header = l.rootElement("")
	l.footer = "</verbosegc>\n"
	o := &old{Log: l}
	chain(o, anyPolicy, &h.Initialized, ends, plain(o.initialized))
	o.chainPauses(h)
	o.chainCollections(h)
	o.chainConcurrent(h)
	o.chainMetronome(h)
}

func (o *old) chainPauses(h *hooks.Hooks) {
	chain(o, pausing, &h.AllocationFailureStart, opens, o.failureStart)
	// Upstream: MM_VerboseEventAFEnd::formattedOutput.
	chain(o, pausing, &h.AllocationFailureEnd, closes, func(e *hooks.AllocationFailureEnd, at place) output {
		start, _ := before[hooks.AllocationFailureStart](at)
		if start == nil {
			return nil
		}
		return o.closePause(`</af>`, failureKind(start), start.Timestamp, e.Timestamp, e.ExclusiveAccessTime, &e.GCEndData)
	})

	// Upstream: MM_VerboseEventSystemGCStart::formattedOutput, MM_VerboseEventSystemGCEnd::formattedOutput.
	chain(o, pausing, &h.SystemGCStart, opens, func(e *hooks.SystemGCStart, _ place) output {
		id, interval := o.begin(systemGCs, e.Timestamp)
		return o.openPause("sys", id, o.date(e), interval, &e.GCStartData)
	})
	chain(o, pausing, &h.SystemGCEnd, closes, func(e *hooks.SystemGCEnd, at place) output {
		start, _ := before[hooks.SystemGCStart](at)
		if start == nil {
			return nil
		}
		return o.closePause(`</sys>`, systemGCs, start.Timestamp, e.Timestamp, e.ExclusiveAccessTime, &e.GCEndData)
	})

	// Upstream: MM_VerboseEventTarokIncrementStart::formattedOutput, MM_VerboseEventTarokIncrementEnd::formattedOutput.
	chain(o, balanced, &h.TarokIncrementStart, opens, func(e *hooks.TarokIncrementStart, _ place) output {
		_, interval := o.begin(increments, e.Timestamp)
		return o.openPause("increment", e.IncrementID, o.date(e), interval, &e.GCStartData)
	})
	chain(o, balanced, &h.TarokIncrementEnd, closes, func(e *hooks.TarokIncrementEnd, at place) output {
		start, _ := before[hooks.TarokIncrementStart](at)
		if start == nil {
			return nil
		}
		return o.closePause(`</increment>`, increments, start.Timestamp, e.Timestamp, e.ExclusiveAccessTime, &e.GCEndData)
	})
}

// Upstream: MM_VerboseEventGCInitialized::formattedOutput.
func (o *old) initialized(e *hooks.Initialized) {
	o.line(`<initialized timestamp="$" >`, o.date(e))
	o.attribute("gcPolicy", e.GCPolicy)
	o.attribute("maxHeapSize", hex(e.MaxHeapSize))
	o.heapAttributes()
	o.line(`<system>`)
	o.attribute("physicalMemory", e.PhysicalMemory)
	o.attribute("numCPUs", e.NumCPUs)
	o.platformAttributes()
	o.line(`</system>`)
	o.vmArgs(`<vmarg name="$" value="0x0000000000000000" />`)
	o.metronomeAttributes()
	o.attribute("numaNodes", e.NUMANodes)
	o.line(`</initialized>`)
	o.endStanza()
}

func failureKind(e *hooks.AllocationFailureStart) stanzaKind {
	if e.SubSpaceType == hooks.SubSpaceNew {
		return nurseryFailures
	}
	return tenureFailures
}

func oldSpaceName(space hooks.SubSpace) string {
	if space == hooks.SubSpaceNew {
		return "nursery"
	}
	return "tenured"
}

// Upstream: MM_VerboseEventAFStart::formattedOutput.
func (o *old) failureStart(e *hooks.AllocationFailureStart, _ place) output {
	id, interval := o.begin(failureKind(e), e.Timestamp)
	return func() {
		o.line(`<af type="$" id="$" timestamp="$" intervalms="$">`, oldSpaceName(e.SubSpaceType), id, o.date(e), interval)
		o.owe(`</af>`)
		o.line(`<minimum requested_bytes="$" />`, e.RequestedBytes)
		o.startData(&e.GCStartData)
	}
}

func (o *old) openPause(tag string, id uint64, date oldDate, interval millis, data *hooks.StartData) output {
	return func() {
		o.line(`<$ id="$" timestamp="$" intervalms="$">`, tag, id, date, interval)
		o.owe("</" + tag + ">")
		o.startData(data)
	}
}

// closePause counts the time taken to stop the threads as part of the pause.
// Upstream: MM_VerboseEventGCEnd::gcEndFormattedOutput.
func (o *old) closePause(tag string, kind stanzaKind, start, end, exclusiveTime int64, data *hooks.EndData) output {
	o.tallies[kind].end = end
	return func() {
		o.closing(tag, func() {
			heap := &data.CommonData
			o.nursery(heap)
			o.tenured(heap, o.opts.Extensions, nil)
			o.rememberedSet(heap)
			o.totalTime(between(start, end+exclusiveTime))
		})
		o.endStanza()
	}
}

func (o *old) totalTime(took span) {
	total := o.checked("time totalms", took)
	o.line(`<time totalms="$" />`, total)
}

// Upstream: MM_VerboseEventGCStart::gcStartFormattedOutput.
func (o *old) startData(data *hooks.StartData) {
	oldResponseForm.write(&o.printer, data)
	if data.BeatenByOtherThread {
		o.warning("gc start was delayed by previous garbage collections")
	}
	o.rememberedSet(&data.CommonData)
	o.nursery(&data.CommonData)
	o.tenured(&data.CommonData, o.opts.Extensions, data)
}

func (o *old) rememberedSet(heap *hooks.CommonData) {
	if o.opts.Extensions {
		o.line(`<rememberedset count="$" />`, heap.RememberedSetCount)
	}
}

func (o *old) startSpace(tag string, free, total uint64) {
	o.start(`<$ freebytes="$" totalbytes="$" percent="$"`, tag, free, total, percent(free, total))
}

func (o *old) space(tag string, free, total uint64) {
	o.startSpace(tag, free, total)
	o.finish(` />`)
}

func (o *old) nursery(heap *hooks.CommonData) {
	if o.gencon || heap.NurseryTotalBytes > 0 {
		o.space("nursery", heap.NurseryFreeBytes, heap.NurseryTotalBytes)
	}
}

// tenured prints the tenure space. When detailed, it is never an empty element,
// and holds the allocation totals if there are any.
func (o *old) tenured(heap *hooks.CommonData, detailed bool, allocation *hooks.StartData) {
	o.startSpace("tenured", heap.TenureFreeBytes, heap.TenureTotalBytes)
	if !detailed && !bool(heap.LOAEnabled) {
		o.finish(` />`)
		return
	}
	o.finish(` >`)
	if heap.LOAEnabled {
		o.space("soa", heap.TenureFreeBytes-heap.TenureLOAFreeBytes, heap.TenureTotalBytes-heap.TenureLOATotalBytes)
		o.space("loa", heap.TenureLOAFreeBytes, heap.TenureLOATotalBytes)
	}
	if detailed && allocation != nil {
		oldTLHForm.write(&o.printer, allocation)
		oldNonTLHForm.write(&o.printer, allocation)
	}
	o.line(`</tenured>`)
}
