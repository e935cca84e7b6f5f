package table

var (
	references = of("ReferenceStats", "references", "references and finalizable objects")
	packets    = of("WorkPacketStats", "workPacketStats", "the marking work list")
	markStats  = of("MarkStats", "markStats", "the marking done")
	irrsStats  = of("CardClearingStats", "irrsStats", "stale cards taken off the remembered set")
)

var workStructs = []Struct{
	{Name: "ReferenceCounts", Doc: "counts the reference objects of one strength.", Fields: fields(
		count("candidates", "references reached"),
		count("cleared", "those whose referent was dead"),
		count("enqueued", "those put on a queue"),
	)},
	{Name: "TableCounts", Doc: "counts the entries of a table that does not keep its objects alive.", Fields: fields(
		count("candidates", "entries examined"),
		count("cleared", "those whose object was dead"),
	)},
	{Name: "ReferenceStats", Doc: "is what one trace did with references, finalizable objects and weak tables.", Fields: fields(
		count("finalizableCandidates", "unfinalized objects examined"),
		count("finalizableEnqueued", "those found dead and queued"),
		of("ReferenceCounts", "soft", "soft references"),
		of("ReferenceCounts", "weak", "weak references"),
		of("ReferenceCounts", "phantom", "phantom references"),
		count("dynamicSoftThreshold", "the age at which a soft reference now acts as weak"),
		count("maxSoftThreshold", "the most that this age can be"),
		of("TableCounts", "strings", "interned strings; a scavenge reports none"),
		of("TableCounts", "monitors", "object monitors"),
		of("TableCounts", "offHeap", "balanced: arrays whose data is off the heap"),
	)},
	{Name: "MarkStats", Doc: "is the work of a mark phase, or of one increment of it.", Fields: fields(
		count("objectsMarked", "objects marked"),
		count("objectsScanned", "objects whose slots were read"),
		size("bytesScanned", "their size"),
		count("objectsCardCleaned", "balanced: objects scanned on dirty cards"),
		size("bytesCardCleaned", "their size"),
		references,
	)},
	{Name: "WorkPacketStats", Doc: "tells whether the marking work list overflowed.", Fields: fields(
		count("overflowCount", "overflows"),
		count("packetCount", "packets in use at the last overflow"),
	)},
	{Name: "SweepStats", Doc: "is the work of a sweep.", Fields: fields(
		count("regionsSwept", "regions swept"),
		size("bytesFreed", "space reclaimed"),
	)},
	{Name: "CompactStats", Doc: "is the work of a compaction.", Fields: fields(
		count("movedObjects", "objects that changed address"),
		size("movedBytes", "their size"),
		of("CompactReason", "reason", "why compaction was wanted; none in balanced"),
		of("CompactPrevented", "prevented", "why it did not happen"),
	)},
	{Name: "CopyCounts", Doc: "counts the objects copied to or from one space.", Fields: fields(
		count("objects", "objects copied"),
		size("bytes", "their size"),
		size("discardedBytes", "copy cache remainders thrown away"),
	)},
	{Name: "Volume", Doc: "is a number of objects and their size.", Fields: fields(
		count("objects", "objects"),
		size("bytes", "their size"),
	)},
	{Name: "ExpansionStats", Doc: "sums the heap growth that let a copying collection go on.", Fields: fields(
		count("count", "expansions"),
		size("bytes", "their total size"),
		micros("timeTaken", "their total time"),
	)},
	{Name: "ScavengeStats", Doc: "is the work of one increment of a scavenge.", Fields: fields(
		count("tenureAge", "the adaptive tenure age"),
		count("tenureMask", "a bit for each age that is tenured"),
		percent("tiltRatio", "allocate space as a share of the nursery"),
		of("CopyCounts", "flipped", "copied to survivor space"),
		of("CopyCounts", "tenured", "copied to tenure"),
		of("Volume", "failedFlip", "did not fit in survivor space"),
		of("Volume", "failedTenure", "did not fit in tenure"),
		references,
		of("ExpansionStats", "expansion", "tenure growth during the scavenge"),
		boolean("rememberedSetOverflow", "the remembered set is in overflow"),
		boolean("causedRememberedSetOverflow", "this scavenge overflowed it"),
		boolean("scanCacheOverflow", "the scan caches ran out"),
		boolean("backout", "the scavenge was undone"),
	)},
	{Name: "CopyForwardStats", Doc: "is the work of a partial collection's trace.", Fields: fields(
		of("CopyCounts", "eden", "copied out of eden"),
		of("CopyCounts", "other", "copied out of older regions"),
		of("Volume", "cardCleaned", "scanned on dirty cards"),
		of("Volume", "tracedEden", "marked in place in eden"),
		of("Volume", "tracedOther", "marked in place in older regions"),
		count("edenRegions", "eden regions in the collection set"),
		count("otherRegions", "older regions in it"),
		count("markedRegions", "those of both kinds that were kept in place"),
		references,
		of("ExpansionStats", "expansion", "attempts to grow the heap during the trace, even vain ones"),
		zero(boolean("scanCacheOverflow", "the scan caches ran out; not modelled")),
		boolean("aborted", "survivor space ran out"),
	)},
	{Name: "CardClearingStats", Doc: "is the work of pruning the card lists.", Fields: fields(
		count("processed", "cards examined"),
		count("cleared", "cards removed"),
		micros("duration", "the time taken"),
	)},
	{Name: "ConcurrentStats",
		Doc: "describes a phase that runs beside the application. Its start fills only the cycle type and the target.",
		Fields: fields(
			of("CycleType", "cycleType", "the cycle that the phase belongs to"),
			size("scanTarget", "balanced: what the phase sets out to scan"),
			size("bytesScanned", "what was traced, card cleaning left out"),
			of("Termination", "termination", "who asked the phase to stop"),
			count("workStackOverflowCount", "concurrent mark: work list overflows"),
			count("cardsCleaned", "concurrent mark: cards cleaned"),
			size("cardBytesTraced", "concurrent mark: what card cleaning traced"),
			of("CardCleaningReason", "cardCleaningReason", "concurrent mark: why card cleaning began"),
			of("ScavengeStats", "scavenge", "concurrent scavenge: what was copied"),
		)},
	{Name: "QuantumStats", Doc: "is the work of one metronome quantum.", Fields: fields(
		size("heapFree", "free space as the quantum ends"),
		count("classLoadersUnloaded", "class loaders unloaded"),
		count("classesUnloaded", "classes unloaded, anonymous ones included"),
		count("anonymousClassesUnloaded", "anonymous classes unloaded"),
		references,
		count("workPacketOverflowCount", "work packets that overflowed"),
		count("objectOverflowCount", "objects that overflowed one by one"),
		gcPriority,
	)},
}
