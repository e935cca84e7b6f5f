package verbose

import (
	"cmp"
	"time"

	"github.com/heapsim/heapsim/hooks"
)

const (
	clockWarning = "clock error detected, following timing may be inaccurate"
	// slowExclusive is how long the VM waits for its threads before it warns.
	slowExclusive = 50 * time.Millisecond
)

// current writes the format that OpenJ9 writes today. Each event prints at once.
type current struct {
	*Log
	lastID uint64
	// contexts holds the id of the cycle-start of each open cycle.
	contexts map[hooks.CycleType]uint64
	// cycle is the type of the cycle whose increment is running.
	cycle hooks.CycleType
	// starts holds the clock reading of the latest start of each kind.
	starts map[start]int64
}

// start names a kind of start event. Cycles and concurrent phases of different
// types are timed apart.
type start struct {
	hook  hooks.ID
	cycle hooks.CycleType
}

func attachCurrent(l *Log, h *hooks.Hooks) {
	l.header = l.rootElement(`xmlns="http://www.ibm.com/j9/verbosegc" `)
	l.footer = "</verbosegc>\n\n"
	c := &current{Log: l, contexts: map[hooks.CycleType]uint64{}, starts: map[start]int64{}}
	c.listenToPauses(h)
	c.listenToOperations(h)
	c.listenToConcurrentMark(h)
	c.listenToBalanced(h)
	(&heartbeats{current: c}).listen(h)

	// These come last, because a pending heartbeat goes before the end of its cycle.
	listen(l, anyPolicy, &h.GCCycleStart, c.cycleStart)
	listen(l, balanced, &h.GCCycleContinue, c.cycleContinue)
	listen(l, anyPolicy, &h.GCPostCycleEnd, c.cycleEnd)
	listen(l, anyPolicy, &h.HeapResize, c.heapResize)
	listen(l, anyPolicy, &h.Initialized, func(*hooks.Initialized) { c.initialized(false) })
	listen(l, anyPolicy, &h.Reinitialized, c.reinitialized)
}

func (c *current) listenToPauses(h *hooks.Hooks) {
	listen(c.Log, pausing, &h.ExclusiveAccessAcquire, c.exclusiveStart)
	listen(c.Log, pausing, &h.ExclusiveAccessRelease, c.exclusiveEnd)
	// Upstream: MM_VerboseHandlerOutput::handleSystemGCStart, MM_VerboseHandlerOutput::handleSystemGCEnd.
	listen(c.Log, pausing, &h.SystemGCStart, func(e *hooks.SystemGCStart) {
		interval := c.checked(c.interval(start{hook: e.ID()}, e.Timestamp))
		c.line(`<sys-start reason="$" id="$" timestamp="$" intervalms="$" />`,
			e.GCCode.String(), c.nextID(), c.date(), interval)
	})
	listen(c.Log, pausing, &h.SystemGCEnd, func(*hooks.SystemGCEnd) {
		c.line(`<sys-end id="$" timestamp="$" />`, c.nextID(), c.date())
	})
	listen(c.Log, pausing, &h.AllocationFailureStart, c.failureStart)
	listen(c.Log, pausing, &h.FailedAllocationCompleted, c.failureCompleted)
	listen(c.Log, pausing, &h.AllocationFailureEnd, c.failureEnd)
	listen(c.Log, pausing, &h.GCIncrementStart, c.incrementStart)
	listen(c.Log, pausing, &h.GCIncrementEnd, c.incrementEnd)
	// Upstream: MM_VerboseHandlerOutput::handleExcessiveGCRaised.
	listen(c.Log, pausing, &h.ExcessiveGCRaised, func(e *hooks.ExcessiveGCRaised) { c.event(excessiveWarning(e)) })
	// Upstream: MM_VerboseHandlerOutput::handleAcquiredExclusiveToSatisfyAllocation.
	listen(c.Log, pausing, &h.AcquiredExclusiveToSatisfyAllocation, func(*hooks.AcquiredExclusiveToSatisfyAllocation) {
		c.event("exclusive access acquired to satisfy allocation")
	})
}

func (c *current) nextID() uint64 {
	c.lastID++
	return c.lastID
}

func (c *current) date() isoDate { return isoDate(c.localMillis(&c.now)) }

// noteStart keeps the time of a start, and returns that of the one before. The first is measured
// from initialization.
func (c *current) noteStart(kind start, clock int64) int64 {
	last, seen := c.starts[kind]
	c.starts[kind] = clock
	if !seen {
		return c.vm.Timestamp
	}
	return last
}

// interval notes a start, and returns the time since the one before.
func (c *current) interval(kind start, clock int64) span {
	return between(c.noteStart(kind, clock), clock)
}

// since is the time from the latest firing of a start hook.
func (c *current) since(hook hooks.ID, clock int64) span {
	return between(c.starts[start{hook: hook}], clock)
}

// checked warns, ahead of the stanza, if the clock ran backwards.
func (c *current) checked(s span) millis {
	if s.backwards {
		c.warning(clockWarning)
	}
	return s.length
}

// initialized describes the VM, at the head of each file.
// Upstream: MM_VerboseHandlerOutput::outputInitializedStanza.
func (c *current) initialized(restored bool) {
	vm := &c.vm
	c.line(`<initialized id="$" timestamp="$">`, c.nextID(), c.date())
	c.attribute("gcPolicy", vm.GCPolicy)
	if vm.ConcurrentScavenger {
		c.attribute("concurrentScavenger", "enabled")
	}
	c.attribute("maxHeapSize", hex(vm.MaxHeapSize))
	if vm.SoftMx > 0 {
		c.attribute("softMx", hex(vm.SoftMx))
	}
	c.heapAttributes()
	c.threadAttributes()
	c.attribute("numaNodes", vm.NUMANodes)
	if restored {
		c.attribute("Restored Snapshot", true)
	}
	if c.family != standard {
		c.regionAttributes()
	}
	c.metronomeAttributes()
	c.line(`<system>`)
	c.attribute("physicalMemory", vm.PhysicalMemory)
	c.attribute("addressablePhysicalMemory", vm.PhysicalMemory)
	c.attribute("container memory limit set", vm.ContainerLimit)
	c.attribute("numCPUs", vm.NumCPUs)
	c.attribute("numCPUs active", cmp.Or(vm.ActiveCPUs, vm.NumCPUs))
	c.platformAttributes()
	c.line(`</system>`)
	c.vmArgs(`<vmarg name="$" />`)
	c.line(`</initialized>`)
	c.blank()
}

// Upstream: MM_VerboseHandlerOutput::outputInitializedRegion.
func (c *current) regionAttributes() {
	c.line(`<region>`)
	c.attribute("regionSize", c.vm.RegionSize)
	c.attribute("regionCount", c.vm.RegionCount)
	if c.hasOffHeap() {
		c.line(`<attribute name="virtualLargeObjectHeapSize" value="0x$"/>`, hex(c.vm.VirtualLargeObjectHeapSize))
	} else {
		c.attribute("arrayletLeafSize", c.vm.ArrayletLeafSize)
	}
	c.line(`</region>`)
}

// hasOffHeap tells whether large arrays keep their data off the heap, in place of arraylet leaves.
func (c *current) hasOffHeap() bool { return c.vm.VirtualLargeObjectHeapSize != 0 }

// reinitialized repeats the stanza after a restore from a checkpoint.
// Upstream: MM_VerboseHandlerOutput::handleReinitialized.
func (c *current) reinitialized(e *hooks.Reinitialized) {
	c.vm.Timestamp = e.Timestamp
	c.vm.GCThreads = e.GCThreads
	c.vm.SoftMx = e.SoftMx
	c.initialized(true)
}

func (c *current) threadAttributes() {
	vm := &c.vm
	if c.gencon && vm.ConcurrentScavenger {
		c.attribute("gcthreads Concurrent Scavenger", vm.ConcurrentScavengerThreads)
	}
	if c.gencon && vm.ConcurrentMark {
		c.attribute("gcthreads Concurrent Mark", vm.ConcurrentMarkThreads)
	}
	// A real VM splits its shared lists in one part for every eight threads.
	split := func(threads uint64) uint64 { return (threads + 7) / 8 }
	freeListUsers := vm.NumCPUs
	if c.gencon {
		freeListUsers = vm.GCThreads
	}
	c.attribute("packetListSplit", split(vm.GCThreads))
	c.attribute("cacheListSplit", split(vm.GCThreads))
	c.attribute("splitFreeListSplitAmount", split(freeListUsers))
}

// exclusiveStart opens a pause.
// Upstream: MM_VerboseHandlerOutput::handleExclusiveStart,
// MM_VerboseHandlerOutputStandardJava::handleSlowExclusive.
func (c *current) exclusiveStart(e *hooks.ExclusiveAccessAcquire) {
	c.held = true
	if waited := time.Duration(e.ExclusiveAccessTime); c.family == standard && waited > slowExclusive {
		cause := "Exclusive Access"
		if e.WaitedForCritical {
			cause = "JNICritical"
		}
		c.line(`<warning details="slow exclusive request due to $" threadname="$" timems="$" />`,
			cause, (*name)(&e.LastResponderName), uint64(waited.Milliseconds()))
	}
	interval := c.checked(c.interval(start{hook: e.ID()}, e.Timestamp))
	c.line(`<exclusive-start id="$" timestamp="$" intervalms="$">`, c.nextID(), c.date(), interval)
	responseForm.write(&c.printer, e)
	c.line(`</exclusive-start>`)
}

// exclusiveEnd closes a pause, which is the unit that fills a rotating file.
// Upstream: MM_VerboseHandlerOutput::handleExclusiveEnd.
func (c *current) exclusiveEnd(e *hooks.ExclusiveAccessRelease) {
	c.held = false
	duration := c.checked(c.since(hooks.IDExclusiveAccessAcquire, e.Timestamp))
	c.line(`<exclusive-end id="$" timestamp="$" durationms="$" />`, c.nextID(), c.date(), duration)
	c.blank()
	fileIsFull := c.out.count()
	if fileIsFull {
		c.nextFile()
		c.initialized(false)
	}
}

// Upstream: MM_VerboseHandlerOutput::handleAllocationFailureStart.
func (c *current) failureStart(e *hooks.AllocationFailureStart) {
	interval := c.checked(c.interval(start{hook: e.ID()}, e.Timestamp))
	c.start(`<af-start id="$" threadId="$" totalBytesRequested="$" timestamp="$" intervalms="$"`,
		c.nextID(), omrThread(e.CurrentThread), e.RequestedBytes, c.date(), interval)
	switch {
	case c.gencon && e.Tenure:
		c.add(` type="tenure"`)
	case c.gencon:
		c.add(` type="nursery"`)
	}
	c.finish(` />`)
}

// Upstream: MM_VerboseHandlerOutput::handleFailedAllocationCompleted.
func (c *current) failureCompleted(e *hooks.FailedAllocationCompleted) {
	outcome := "unsatisfied"
	if e.Succeeded {
		outcome = "satisfied"
	}
	c.line(`<allocation-$ id="$" threadId="$" bytesRequested="$" />`,
		outcome, c.nextID(), javaThread(e.CurrentThread), e.BytesRequested)
}

// Upstream: MM_VerboseHandlerOutput::handleAllocationFailureEnd.
func (c *current) failureEnd(e *hooks.AllocationFailureEnd) {
	request := e.AllocDescription
	c.start(`<af-end id="$" timestamp="$" threadId="$" success="$"`,
		c.nextID(), c.date(), omrThread(e.CurrentThread), request.Succeeded)
	if c.gencon && request.Succeeded {
		c.add(` from="$"`, request.Placement.String())
		c.finish(`/>`)
	} else {
		c.finish(` />`)
	}
}

// Upstream: MM_VerboseHandlerOutput::handleCycleStart.
func (c *current) cycleStart(e *hooks.GCCycleStart) {
	interval := c.checked(c.interval(start{e.ID(), e.CycleType}, e.Timestamp))
	id := c.nextID()
	c.cycle = e.CycleType
	c.contexts[e.CycleType] = id
	c.line(`<cycle-start id="$" type="$" contextid="0" timestamp="$" intervalms="$" />`,
		id, e.CycleType.String(), c.date(), interval)
}

// Upstream: MM_VerboseHandlerOutput::handleCycleContinue.
func (c *current) cycleContinue(e *hooks.GCCycleContinue) {
	context := c.contexts[e.OldCycleType]
	c.contexts[e.OldCycleType] = 0
	c.contexts[e.NewCycleType] = context
	c.line(`<cycle-continue id="$" oldtype="$" newtype="$" contextid="$" timestamp="$" />`,
		c.nextID(), e.OldCycleType.String(), e.NewCycleType.String(), context, c.date())
}

// Upstream: MM_VerboseHandlerOutput::handleCycleEnd.
func (c *current) cycleEnd(e *hooks.GCPostCycleEnd) {
	c.line(`<cycle-end id="$" type="$" contextid="$" timestamp="$" />`,
		c.nextID(), e.CycleType.String(), c.contexts[e.CycleType], c.date())
	c.contexts[e.CycleType] = 0
	if e.CycleType == hooks.CycleGlobal && e.FixHeapForWalkReason != hooks.FixHeapNone {
		c.line(`<heap-fixup timems="$" reason="$"  timestamp="$" />`,
			millis(e.FixHeapForWalkTime), e.FixHeapForWalkReason.String(), c.date())
	}
}

// Upstream: MM_VerboseHandlerOutput::handleGCStart.
func (c *current) incrementStart(e *hooks.GCIncrementStart) {
	c.cycle = e.CycleType
	c.starts[start{hook: e.ID()}] = e.Timestamp
	c.line(`<gc-start id="$" type="$" contextid="$" timestamp="$">`,
		c.nextID(), e.CycleType.String(), c.contexts[e.CycleType], c.date())
	c.memoryInfo(&e.Stats)
	c.line(`</gc-start>`)
	if e.CycleType != hooks.CycleGlobalMarkPhase {
		c.allocationStats(&e.Allocation)
	}
}

// Upstream: MM_VerboseHandlerOutput::handleGCEnd.
func (c *current) incrementEnd(e *hooks.GCIncrementEnd) {
	duration := c.checked(c.since(hooks.IDGCIncrementStart, e.Timestamp))
	c.line(`<gc-end id="$" type="$" contextid="$" durationms="$" usertimems="$" systemtimems="$"`+
		` stalltimems="$" timestamp="$" activeThreads="$">`,
		c.nextID(), e.CycleType.String(), c.contexts[e.CycleType], duration,
		fromNanos(e.UserTime), fromNanos(e.SystemTime), fromNanos(e.StallTime), c.date(), e.ActiveThreads)
	c.memoryInfo(&e.Stats)
	c.line(`</gc-end>`)
}

func (c *current) event(warning string) {
	c.line(`<event id="$" timestamp="$">`, c.nextID(), c.date())
	c.warning(warning)
	c.line(`</event>`)
}

func excessiveWarning(e *hooks.ExcessiveGCRaised) string {
	if e.ExcessiveLevel == hooks.ExcessiveAggressive {
		return "excessive gc activity detected, will attempt aggressive gc"
	}
	return "excessive gc activity detected, will fail on allocate"
}
