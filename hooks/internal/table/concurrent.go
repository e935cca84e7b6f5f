package table

var (
	duration       = nanos("duration", "how long it took")
	traceTarget    = size("traceTarget", "what the cycle expected to trace")
	tracedTotal    = size("tracedTotal", "what it traced concurrently")
	tracedMutators = size("tracedByMutators", "the part paid as allocation tax")
	tracedHelpers  = size("tracedByHelpers", "the part done by background threads")
	cardsCleaned   = count("cardsCleaned", "cards cleaned concurrently")
	cardThreshold  = size("cardCleaningThreshold", "the free space at which card cleaning begins")
	bytesTraced    = size("bytesTraced", "what this step traced")
	phaseStats     = of("ConcurrentStats", "concurrentStats", "the phase")
)

var concurrent = []Event{
	{Name: "PRIVATE_CONCURRENT_KICKOFF", Number: 17, Policies: "AG",
		When: "when an allocating thread decides that concurrent marking must begin",
		Fields: stamped(commonData, traceTarget,
			size("kickOffThreshold", "the free space at which marking begins; in gencon, nursery allocation to come"),
			size("remainingFree", "the free space now, measured the same way"),
			of("KickoffReason", "reason", "why"),
			of("LanguageReason", "languageReason", "why, when the language asked"),
		)},
	{Name: "PRIVATE_CONCURRENT_PHASE_START", Number: 70, Policies: "AGB",
		When:   "as a concurrent mark, a concurrent scavenge or a slice of a global mark phase begins",
		Fields: stamped(phaseStats)},
	{Name: "PRIVATE_CONCURRENT_PHASE_END", Number: 71, Policies: "AGB", Closes: "PRIVATE_CONCURRENT_PHASE_START",
		When: "when a concurrent mark, a concurrent scavenge or a slice of a global mark phase runs out" +
			" of work or is stopped", Fields: stamped(phaseStats)},
	{Name: "PRIVATE_CONCURRENT_BACKGROUND_THREAD_ACTIVATED", Number: 24, Policies: "AG",
		When: "each time a background thread wakes to mark", Fields: fields(thread)},
	{Name: "PRIVATE_CONCURRENT_BACKGROUND_THREAD_FINISHED", Number: 25, Policies: "AG",
		Closes: "PRIVATE_CONCURRENT_BACKGROUND_THREAD_ACTIVATED",
		When:   "when a background marking thread runs out of work or a pause is wanted",
		Fields: fields(thread, size("traceTotal", "what it traced since it woke"))},
	{Name: "PRIVATE_CARD_CLEANING_PASS_2_START", Number: 56, Policies: "AG",
		When: "when concurrent card cleaning begins its second pass, at most once in a cycle", Fields: stamped()},
	{Name: "PRIVATE_CONCURRENT_ABORTED", Number: 18, Policies: "AG",
		When: "when the work of a concurrent mark is thrown away", Fields: stamped(of("AbortReason", "reason", "why"))},
	{Name: "PRIVATE_CONCURRENT_HALTED", Number: 19, Policies: "AG",
		When: "when a global pause cuts a concurrent mark short and keeps its work", Fields: stamped(
			of("ConcurrentState", "executionMode", "how far marking had come"),
			traceTarget, tracedTotal, tracedMutators, tracedHelpers, cardsCleaned, cardThreshold, overflowed, overflows,
			flag("isCardCleaningComplete", "card cleaning had finished"),
			of("ScanClassesMode", "scanClassesMode", "how far class scanning had come"),
			flag("isTracingExhausted", "tracing had finished"),
		)},
	{Name: "PRIVATE_CONCURRENT_COLLECTION_START", Number: 22, Policies: "AG",
		When: "at the final pause of a concurrent mark that finished by itself", Fields: stamped(
			count("contextid", "the number of the global cycle; upstream gives its id in the log"),
			startData, traceTarget, tracedTotal, tracedMutators, tracedHelpers, cardsCleaned,
			size("cardCleaningPhase1Threshold", cardThreshold.Doc),
			overflowed, overflows,
			count("threadsToScanCount", "threads whose stacks were to be scanned"),
			count("threadsScannedCount", "those that were scanned concurrently"),
			of("CardCleaningReason", "cardCleaningReason", "why card cleaning began"),
		)},
	{Name: "PRIVATE_CONCURRENT_COLLECTION_END", Number: 23, Policies: "AG", Closes: "PRIVATE_CONCURRENT_COLLECTION_START",
		When:   "after the global collection in the final pause of a concurrent mark",
		Fields: stamped(duration, exclusiveTime, endData)},
	{Name: "PRIVATE_CONCURRENT_COMPLETE_TRACING_START", Number: 26, Policies: "AG",
		When: "after CONCURRENT_HALTED, if tracing is unfinished", Fields: stamped(overflows)},
	{Name: "PRIVATE_CONCURRENT_COMPLETE_TRACING_END", Number: 27, Policies: "AG",
		Closes: "PRIVATE_CONCURRENT_COMPLETE_TRACING_START",
		When:   "when a pause has finished the tracing of a halted concurrent mark",
		Fields: stamped(duration, bytesTraced, overflows)},
	{Name: "PRIVATE_CONCURRENT_REMEMBERED_SET_SCAN_START", Number: 28, Policies: "G",
		When: "before a final or halted collection scans the remembered set", Fields: stamped(overflows)},
	{Name: "PRIVATE_CONCURRENT_REMEMBERED_SET_SCAN_END", Number: 29, Policies: "G",
		Closes: "PRIVATE_CONCURRENT_REMEMBERED_SET_SCAN_START",
		When:   "after a final or halted collection has scanned the remembered set",
		Fields: stamped(duration, count("objectsFound", "objects scanned"), bytesTraced, overflows)},
	{Name: "PRIVATE_CONCURRENT_COLLECTION_CARD_CLEANING_START", Number: 20, Policies: "AG",
		When: "before a final or halted collection cleans the cards that are still dirty", Fields: stamped(overflows)},
	{Name: "PRIVATE_CONCURRENT_COLLECTION_CARD_CLEANING_END", Number: 21, Policies: "AG",
		Closes: "PRIVATE_CONCURRENT_COLLECTION_CARD_CLEANING_START",
		When:   "after a final or halted collection has cleaned the dirty cards, before MARK_START",
		Fields: stamped(duration,
			count("finalcleanedCardsPhase1", "cards cleaned in the pause that concurrent cleaning had not reached"),
			count("finalcleanedCardsPhase2", "the other cards cleaned in the pause"),
			count("finalcleanedCards", "all cards cleaned in the pause"),
			bytesTraced,
			count("concleanedCardsPhase1", "cards cleaned in the first concurrent phase"),
			count("concleanedCardsPhase2", "cards cleaned in the second"),
			count("concleanedCardsPhase3", "cards cleaned in the third"),
			count("concleanedCards", cardsCleaned.Doc),
			cardThreshold,
			size("cardCleaningPhase1KickOff", "free tenure space when the first phase began"),
			size("cardCleaningPhase2KickOff", "the same for the second"),
			size("cardCleaningPhase3KickOff", "the same for the third"),
			overflows,
		)},
	{Name: "PRIVATE_CONCURRENTLY_COMPLETED_SWEEP_PHASE", Number: 47, Policies: "A",
		When: "when the application finishes a concurrent sweep, just before a kickoff", Fields: stamped(
			micros("timeElapsed", "how long the remainder took"),
			size("bytesSwept", "the size of that remainder"),
		)},
	{Name: "PRIVATE_COMPLETED_CONCURRENT_SWEEP", Number: 48, Policies: "A",
		When: "when a pause has to finish a concurrent sweep", Fields: stamped(
			micros("timeElapsedSweep", "time spent sweeping"),
			size("bytesSwept", "what was left to sweep"),
			micros("timeElapsedConnect", "time spent linking free entries"),
			size("bytesConnected", "what was left to link"),
			of("SweepCompletionReason", "reason", "why it could not wait"),
		)},
}
