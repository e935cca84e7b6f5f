package table

var (
	omrVM         = handle("omrVM", "the virtual machine")
	heapBase      = address("heap", "the heap's base address")
	globalCount   = count("globalGCCount", "global cycles so far")
	localCount    = count("localGCCount", "scavenge pauses so far")
	requested     = size("bytesRequested", "the allocation that waits, if any")
	cycleType     = of("CycleType", "cycleType", "the kind of cycle")
	subSpace      = of("SubSpace", "subSpace", "the space concerned")
	subSpaceType  = of("SubSpace", "subSpaceType", "the space concerned")
	exclusiveTime = nanos("exclusiveAccessTime", "how long it took to stop the other threads")
	overflowed    = flag("workStackOverflowOccured", "the marking work list overflowed")
	overflows     = count("workStackOverflowCount", "overflows of the marking work list so far")
	packetCount   = count("workpacketCount", "work packets in use at the last overflow")
	fixReason     = of("FixHeapReason", "fixHeapForWalkReason", "why dead objects were turned into holes")
	fixTime       = micros("fixHeapForWalkTime", "how long that took")
	gcThreads     = count("gcThreads", "parallel GC threads")
	softMx        = size("softMx", "the soft limit on the heap's size, or 0")
	gcCount       = count("gcCount", "global and scavenge cycles so far")
	newShare      = share("newGCPercent", "the collector's share of the latest interval")
	averageShare  = share("averageGCPercent", "the running average of that share")
	excessShare   = share("excessiveGCPercent", "the share that counts as excessive")
	reclaimed     = share("reclaimedPercent", "the share of the heap that was reclaimed")
)

var lifetime = []Event{
	{Name: "PRIVATE_HEAP_NEW", Number: 31, Policies: "TAGNBM",
		When: "once, when the heap has been reserved", Fields: fields(thread, heapBase)},
	{Name: "PRIVATE_HEAP_DELETE", Number: 32, Policies: "TAGNBM", Closes: "PRIVATE_HEAP_NEW",
		When: "once, as the last event of a run", Fields: fields(zero(thread), heapBase)},
	{Name: "OMR_INITIALIZED", Number: 10, Policies: "TAGNBM",
		When: "once, when the collector is ready and before the application starts", Fields: fields(thread,
			zero(nanos("timestamp", "the high-resolution clock, which starts here")),
			text("gcPolicy", "the whole option, such as -Xgcpolicy:gencon"),
			zero(count("unused", "nothing")),
			size("maxHeapSize", "the most that the heap can grow to"),
			size("initialHeapSize", "the heap's size at the start"),
			size("physicalMemory", "the machine's memory"),
			count("numCPUs", "the machine's processors"),
			gcThreads,
			text("architecture", "the processor family"),
			text("os", "the operating system"),
			text("osVersion", "its version"),
			count("compressedPointersShift", "bits by which a compressed reference is shifted"),
			micros("beat", "metronome's longest normal quantum"),
			micros("timeWindow", "the span over which metronome measures utilisation"),
			percent("targetUtilization", "the application's share of that span"),
			size("gcTrigger", "the use at which metronome first collects"),
			size("headRoom", "the growth that metronome allows between cycles"),
			size("heapPageSize", "the page size"),
			text("heapPageType", "the page type"),
			size("heapRequestedPageSize", "the page size asked for"),
			text("heapRequestedPageType", "the page type asked for"),
			zero(count("numaNodes", "NUMA nodes, of which this machine has none")),
			size("regionSize", "the size of a region"),
			count("regionCount", "regions in the largest heap"),
			size("arrayletLeafSize", "the size of one piece of a split array"),
			ext(measure("int64", "ms")("startDate", "the Unix time at virtual time 0")),
			ext(measure("int64", "s")("zoneOffset", "how far east of UTC the log's dates are")),
			ext(of("[]string", "vmArgs", "the JVM options")),
			ext(softMx),
			ext(boolean("compressedRefs", "references take four bytes, not eight")),
			ext(boolean("concurrentScavenger", "scavenges run beside the application")),
			ext(count("concurrentScavengerThreads", "background threads for that")),
			ext(boolean("concurrentMark", "global marking runs beside the application")),
			ext(count("concurrentMarkThreads", "background threads for that")),
			ext(size("virtualLargeObjectHeapSize", "balanced: the addresses kept for off-heap arrays, or 0 with arraylets")),
			ext(count("activeCPUs", "the processors that the VM believes it has, or 0 for all")),
			ext(boolean("containerLimit", "physicalMemory is a container's limit")),
		)},
	{Name: "OMR_REINITIALIZED", Number: 15, Policies: "TAGN",
		When: "after a restore from a checkpoint", Fields: fields(thread, timestamp, ext(gcThreads), ext(softMx))},
	{Name: "OMR_VERBOSE_GC_OUTPUT", Number: 11, Policies: "TAGNBM",
		When:   "for each piece of text of a verbose log named hook, inside the event being logged",
		Fields: fields(thread, timestamp, text("string", "the text"))},
	{Name: "PRIVATE_HEAP_RESIZE", Number: 33, Policies: "TAGNB",
		When: "after each attempt to resize a space, even one that achieved nothing", Fields: stamped(
			of("ResizeType", "resizeType", "the kind of change"),
			subSpaceType,
			percent("ratio", "the collector's share of the time, when that caused the change"),
			size("amount", "the change achieved"),
			size("newHeapSize", "the size of the space afterwards"),
			micros("timeTaken", "how long it took"),
			of("ResizeReason", "reason", "why; the list of reasons depends on resizeType"),
		)},
	{Name: "OMR_OOM_DUE_TO_SOFTMX", Number: 5, Policies: "TAGNB",
		When: "when softmx stands in the way of an expansion that an allocation needs; a listener may raise the limit",
		Fields: fields(thread, timestamp,
			size("maxHeapSize", "the hard limit"),
			size("currentHeapSize", "the present size; in gencon, that of tenure"),
			size("currentSoftMX", "the soft limit; in gencon, less the nursery"),
			size("bytesRequired", "the growth needed"),
		)},
}

var cycles = []Event{
	{Name: "OMR_GC_CYCLE_START", Number: 7, Policies: "TAGNBM",
		When:   "once for each cycle; for a concurrent mark, when the write barrier is switched on",
		Fields: omrStamped(commonData, cycleType)},
	{Name: "OMR_GC_CYCLE_END", Number: 9, Policies: "TAGNBM", Closes: "OMR_GC_CYCLE_START",
		When: "inside a cycle's last increment, before that increment's end events; an aborted concurrent cycle has none",
		Fields: omrStamped(commonData,
			of("CycleType", "cycleType", "the kind of cycle, with the top bit set for a scavenge that backed out"),
			handle("condYieldFromGCFunction", "the function with which a listener could yield"),
		)},
	{Name: "PRIVATE_GC_POST_CYCLE_END", Number: 83, Policies: "TAGNBM", Closes: "OMR_GC_CYCLE_START",
		When:   "as the last event of every cycle, aborted or not, with the timestamp of GC_CYCLE_END",
		Fields: stamped(commonData, cycleType, overflowed, overflows, packetCount, fixReason, fixTime)},
	{Name: "OMR_GLOBAL_GC_START", Number: 1, Policies: "TAGNBM",
		When: "at each global pause, each balanced increment and each metronome quantum", Fields: stamped(
			globalCount, localCount,
			flag("systemGC", "the collection was asked for"),
			flag("aggressive", "the collection is aggressive"),
			requested,
		)},
	{Name: "OMR_GLOBAL_GC_END", Number: 2, Policies: "TAGNBM", Closes: "OMR_GLOBAL_GC_START",
		When: "when the work of a global pause, a balanced increment or a metronome quantum is done",
		Fields: stamped(overflowed, overflows, packetCount,
			nurseryFree, nurseryTotal, tenureFree, tenureTotal, loaEnabled, loaFree, loaTotal,
			immortalFree, immortalTotal, fixReason, fixTime,
		)},
	{Name: "PRIVATE_GLOBAL_GC_INCREMENT_START", Number: 1, Policies: "TAGN",
		When: "as the last of a global pause's start events", Fields: stamped(globalCount, localCount, requested)},
	{Name: "PRIVATE_GLOBAL_GC_INCREMENT_END", Number: 4, Policies: "TAGN", Closes: "PRIVATE_GLOBAL_GC_INCREMENT_START",
		When: "directly after a global GC_CYCLE_END", Fields: omrStamped(commonData)},
	{Name: "PRIVATE_GC_INCREMENT_START", Number: 2, Policies: "TAGNB",
		When: "as each stop-the-world increment of a cycle begins", Fields: stamped(
			of("HeapStats", "stats", "the heap beforehand"),
			ext(cycleType),
			ext(of("AllocationStats", "allocation", "what was allocated since the last collection")),
			ext(nanos("processTime", "CPU time that all threads have used since the run began")),
		)},
	{Name: "PRIVATE_GC_INCREMENT_END", Number: 5, Policies: "TAGNB", Closes: "PRIVATE_GC_INCREMENT_START",
		When: "as each stop-the-world increment of a cycle ends, after any resizing", Fields: stamped(
			of("HeapStats", "stats", "the heap afterwards"),
			ext(cycleType),
			ext(nanos("userTime", "CPU time of the increment, over all GC threads")),
			ext(nanos("systemTime", "time in the operating system, such as for resizing")),
			ext(nanos("stallTime", "time that GC threads waited for work")),
			ext(count("activeThreads", "GC threads that took part")),
		)},
	{Name: "OMR_FLUSH_CACHES_FOR_GC", Number: 16, Policies: "TAGNBM",
		When: "before every thread gives up its allocation cache", Fields: stamped()},
	{Name: "PRIVATE_EXCLUSIVE_ACCESS", Number: 43, Policies: "TAGNB",
		When: "when a thread has stopped all the others", Fields: fields(thread)},
	{Name: "PRIVATE_EXCLUSIVE_ACCESS_ACQUIRE", Number: 44, Policies: "TAGNB",
		When: "directly after EXCLUSIVE_ACCESS, and begins a pause", Fields: stamped(
			exclusiveTime,
			nanos("meanIdleTime", "how long a stopped thread waited for the rest, on average"),
			of("ThreadID", "lastResponder", "the last thread to stop"),
			count("haltedThreads", "threads that had to be stopped"),
			ext(text("lastResponderName", "the name of the last thread to stop")),
			ext(boolean("waitedForCritical", "that thread was in a JNI critical region")),
		)},
	{Name: "PRIVATE_EXCLUSIVE_ACCESS_RELEASE", Number: 45, Policies: "TAGNB", Closes: "PRIVATE_EXCLUSIVE_ACCESS_ACQUIRE",
		When: "at the end of a pause, before the other threads go on", Fields: stamped()},
	{Name: "PRIVATE_SYSTEM_GC_START", Number: 39, Policies: "TAGB",
		When:   "before a collection that was asked for, unless such requests are disabled",
		Fields: stamped(of("GCCode", "gcCode", "the kind of request"), startData)},
	{Name: "PRIVATE_SYSTEM_GC_END", Number: 40, Policies: "TAGB", Closes: "PRIVATE_SYSTEM_GC_START",
		When: "after a collection that was asked for, still inside the pause", Fields: stamped(exclusiveTime, endData)},
	{Name: "PRIVATE_EXCESSIVEGC_CHECK_GC_ACTIVITY", Number: 49, Policies: "TAGB",
		When: "after each outermost collection that nobody asked for", Fields: stamped(gcCount,
			micros("gcInTime", "time spent collecting"),
			micros("gcOutTime", "time spent otherwise"),
			newShare, averageShare, excessShare,
		)},
	{Name: "PRIVATE_EXCESSIVEGC_CHECK_FREE_SPACE", Number: 50, Policies: "TAGB",
		When: "after a global collection of a fully grown heap, when the collector's share of the time is excessive",
		Fields: stamped(gcCount, newShare, averageShare, excessShare,
			size("freeMemoryDelta", "what the collection reclaimed"),
			reclaimed,
			size("activeHeapSize", "the size of the spaces in use"),
			size("currentHeapSize", "the heap's size"),
			size("maximumHeapSize", "the most that it can grow to"),
		)},
	{Name: "OMR_EXCESSIVEGC_RAISED", Number: 12, Policies: "TAGB",
		When: "when collecting takes an excessive share of the time, and a global collection reclaims too little",
		Fields: stamped(gcCount, reclaimed,
			share("triggerPercent", "the least that had to be reclaimed"),
			of("ExcessiveLevel", "excessiveLevel", "the new level"),
		)},
}
