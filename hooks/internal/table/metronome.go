package table

var (
	heapFree         = size("heapFree", "free space")
	immortal         = zero(size("immortalFree", "free immortal memory"))
	loadersUnloaded  = count("classLoadersUnloaded", "class loaders unloaded")
	classesUnloaded  = count("classesUnloaded", "classes unloaded, anonymous ones included")
	anonUnloaded     = count("anonymousClassesUnloaded", "anonymous classes unloaded")
	weakCleared      = count("weakReferenceClearCount", "weak references cleared")
	softCleared      = count("softReferenceClearCount", "soft references cleared")
	softThreshold    = count("softReferenceThreshold", "the greatest age of a soft reference")
	dynamicThreshold = count("dynamicSoftReferenceThreshold", "the age at which a soft reference now acts as weak")
	phantomCleared   = count("phantomReferenceClearCount", "phantom references cleared")
	finalizable      = count("finalizableCount", "objects queued for finalization")
	packetOverflows  = count("workPacketOverflowCount", "work packets that overflowed")
	objectOverflows  = count("objectOverflowCount", "objects that overflowed one by one")
	gcPriority       = count("threadPriority", "the priority of the main GC thread")
)

var metronome = []Event{
	{Name: "PRIVATE_METRONOME_TRIGGER_START", Number: 61, Policies: "M",
		When: "when the collector is switched on and no trigger period is open", Fields: stamped()},
	{Name: "PRIVATE_METRONOME_TRIGGER_END", Number: 62, Policies: "M", Closes: "PRIVATE_METRONOME_TRIGGER_START",
		When: "when a cycle leaves less in use than the initial trigger", Fields: stamped()},
	{Name: "PRIVATE_METRONOME_INCREMENT_START", Number: 57, Policies: "M",
		When: "as each quantum begins", Fields: stamped(
			micros("exclusiveAccessTime", "how long it took to stop the application"),
			ext(heapFree),
		)},
	{Name: "PRIVATE_METRONOME_INCREMENT_END", Number: 58, Policies: "M", Closes: "PRIVATE_METRONOME_INCREMENT_START",
		When: "as each quantum ends", Fields: stamped(
			zero(heapFree), immortal, zero(loadersUnloaded), zero(classesUnloaded), zero(anonUnloaded),
			zero(count("nonDeterministicSweepCount", "regions that the application swept")),
			zero(count("nonDeterministicSweepConsecutive", "the most that it swept in a row")),
			zero(micros("nonDeterministicSweepDelay", "the longest that this delayed it")),
			zero(weakCleared), zero(softCleared), zero(softThreshold), zero(dynamicThreshold), zero(phantomCleared),
			zero(finalizable), zero(packetOverflows), zero(objectOverflows),
			ext(of("QuantumStats", "stats", "what this quantum did")),
		)},
	{Name: "PRIVATE_METRONOME_SYNCHRONOUS_GC_START", Number: 59, Policies: "M",
		When: "before a quantum that must run to the end of the cycle", Fields: stamped(
			of("MetronomeReason", "reason", "why"),
			size("reasonParameter", "the allocation that waits, when memory ran out"),
			heapFree, immortal, zero(loadersUnloaded), zero(classesUnloaded), zero(anonUnloaded),
		)},
	{Name: "PRIVATE_METRONOME_SYNCHRONOUS_GC_END", Number: 60, Policies: "M",
		Closes: "PRIVATE_METRONOME_SYNCHRONOUS_GC_START",
		When:   "at the end of a cycle that was finished synchronously, inside its last quantum", Fields: stamped(
			heapFree, immortal, zero(loadersUnloaded), zero(classesUnloaded), zero(anonUnloaded),
			weakCleared, softCleared, softThreshold, dynamicThreshold, phantomCleared,
			zero(count("finalizableCount", "objects queued for finalization; upstream puts the packet overflows here")),
			packetOverflows, objectOverflows, ext(gcPriority),
		)},
	{Name: "PRIVATE_UTILIZATION_TRACKER_OVERFLOW", Number: 64, Policies: "M",
		When: "when the utilisation window holds too many time slices and is collapsed", Fields: stamped(
			address("utilizationTrackerAddress", "stands for the tracker"),
			address("timeSliceDurationArrayAddress", "stands for its list of slices"),
			count("timeSliceCursor", "slices in the list"),
		)},
	{Name: "PRIVATE_NON_MONOTONIC_TIME", Number: 65, Policies: "M", Dormant: true,
		When:   "when the utilisation tracker sees the clock step back",
		Fields: stamped(text("timerDesc", "the clock's name"))},
}
