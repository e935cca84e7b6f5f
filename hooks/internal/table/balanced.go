package table

var (
	copyStats    = of("CopyForwardStats", "copyForwardStats", "what was copied or marked")
	sweepStats   = of("SweepStats", "sweepStats", "what was swept")
	compactStats = of("CompactStats", "compactStats", "what was moved, and why")
)

// The statistics of a start event have just been cleared, so they are zero.
var balanced = []Event{
	{Name: "PRIVATE_TAROK_INCREMENT_START", Number: 6, Policies: "B",
		When: "at each taxation point, inside the pause", Fields: stamped(
			count("incrementid", "taxation points so far"),
			startData,
			size("taxationThreshold", "the allocation budget just used up"),
		)},
	{Name: "PRIVATE_TAROK_INCREMENT_END", Number: 7, Policies: "B", Closes: "PRIVATE_TAROK_INCREMENT_START",
		When:   "when the work of a taxation point is done and the next budget is set",
		Fields: stamped(exclusiveTime, endData)},
	{Name: "OMR_GC_CYCLE_CONTINUE", Number: 8, Policies: "B",
		When: "in place of GC_CYCLE_START, when a global collection takes over a global mark phase",
		Fields: omrStamped(commonData,
			of("CycleType", "oldCycleType", "what the cycle was"),
			of("CycleType", "newCycleType", "what it becomes"),
		)},
	{Name: "PRIVATE_COPY_FORWARD_START", Number: 68, Policies: "B",
		When: "before the trace of every partial collection", Fields: stamped(zero(copyStats))},
	{Name: "PRIVATE_COPY_FORWARD_END", Number: 69, Policies: "B", Closes: "PRIVATE_COPY_FORWARD_START",
		When:   "after the trace of every partial collection, before classes are unloaded",
		Fields: stamped(copyStats, packets, irrsStats)},
	{Name: "PRIVATE_COPY_FORWARD_ABORT", Number: 67, Policies: "B",
		When: "the first time in a partial collection that a survivor cannot be copied", Fields: stamped()},
	{Name: "PRIVATE_PGC_MARK_START", Number: 77, Policies: "B", Dormant: true,
		When:   "before the trace of a partial collection that marks in place and copies nothing",
		Fields: fields(thread, zero(markStats), zero(packets))},
	{Name: "PRIVATE_PGC_MARK_END", Number: 78, Policies: "B", Dormant: true, Closes: "PRIVATE_PGC_MARK_START",
		When: "after the trace of a partial collection that marks in place and copies nothing",
		Fields: fields(thread, markStats, packets, irrsStats,
			ext(of("MarkCompactReason", "reason", "why the collection marks in place")),
		)},
	{Name: "PRIVATE_GMP_MARK_START", Number: 73, Policies: "B",
		When:   "directly after the MARK_START of a global mark phase increment",
		Fields: fields(thread, zero(markStats), zero(packets))},
	{Name: "PRIVATE_GMP_MARK_END", Number: 74, Policies: "B", Closes: "PRIVATE_GMP_MARK_START",
		When: "directly after the MARK_END of a global mark phase increment", Fields: fields(thread, markStats, packets)},
	{Name: "PRIVATE_VLHGC_GLOBAL_GC_MARK_START", Number: 75, Policies: "B",
		When:   "directly after the MARK_START of a global collection",
		Fields: fields(thread, zero(markStats), zero(packets))},
	{Name: "PRIVATE_VLHGC_GLOBAL_GC_MARK_END", Number: 76, Policies: "B", Closes: "PRIVATE_VLHGC_GLOBAL_GC_MARK_START",
		When: "directly after the MARK_END of a global collection", Fields: fields(thread, markStats, packets)},
	{Name: "PRIVATE_RECLAIM_SWEEP_START", Number: 79, Policies: "B",
		When: "directly after SWEEP_START", Fields: fields(thread, zero(sweepStats))},
	{Name: "PRIVATE_RECLAIM_SWEEP_END", Number: 80, Policies: "B", Closes: "PRIVATE_RECLAIM_SWEEP_START",
		When: "directly after SWEEP_END", Fields: fields(thread, sweepStats)},
	{Name: "PRIVATE_RECLAIM_COMPACT_START", Number: 81, Policies: "B",
		When: "directly after COMPACT_START", Fields: fields(thread, zero(compactStats))},
	{Name: "PRIVATE_RECLAIM_COMPACT_END", Number: 82, Policies: "B", Closes: "PRIVATE_RECLAIM_COMPACT_START",
		When: "directly after COMPACT_END", Fields: fields(thread, compactStats, irrsStats)},
	{Name: "PRIVATE_VLHGC_GARBAGE_COLLECT_COMPLETED", Number: 66, Policies: "B",
		When: "after each partial or global collection, before resizing", Fields: fields(thread, timestamp)},
}
