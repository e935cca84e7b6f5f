package lifecycle

// flat is the grammar of optthruput and optavgpause. Options give either one concurrent mark
// and concurrent sweep, so they share it.
func flat() grammar {
	return stopping().with(globalCollection()).with(concurrentMark()).with(grammar{
		closed: []production{{
			"pauses", "collections happen inside exclusive access",
			"(pause HEAP_RESIZE? | milestone | between)*",
		}},
		open: []production{
			{
				"concurrent sweep", "a concurrent sweep is completed once, before the next sweep starts",
				"SWEEP_START* | (SWEEP_START CONCURRENTLY_COMPLETED_SWEEP_PHASE? COMPLETED_CONCURRENT_SWEEP)*",
			},
			{
				"deaths", "objects are reported dead during a collection",
				only("OBJECT_DELETE", "GC_INCREMENT_START", "GC_INCREMENT_END"),
			},
		},
		parts: []production{
			{"between", "", "tax | CONCURRENT_PHASE_END:mark"},
			{"tax", "", "CONCURRENTLY_COMPLETED_SWEEP_PHASE? CONCURRENT_KICKOFF | CARD_CLEANING_PASS_2_START"},
			{
				"pause", "a pause serves an allocation failure, a system GC, the start or end of a" +
					" concurrent cycle, or a heap walk",
				"acquire (satisfied? failure | satisfied taxed | system | start | final | walk) release",
			},
			{"taxed", "", "(tax | start | CONCURRENT_PHASE_END:mark final)*"},
			{"walk", "", "swept? abort? flush? REINITIALIZED?"},
			{
				"failure", "an allocation failure is one or more attempts, then any allocation tax, then its outcome",
				"ALLOCATION_FAILURE_START attempt+ taxed answered",
			},
			{
				"attempt", "an attempt resizes the heap or collects, between ALLOCATION_FAILURE_CYCLE_START and _END",
				`ALLOCATION_FAILURE_CYCLE_START HEAP_RESIZE* (satisfied | collections)
				ALLOCATION_FAILURE_CYCLE_END`,
			},
			{"collections", "", "(global check)+"},
		},
		fires: "REBUILD_FREE_LIST MOVE_OBJECTS OBJECT_DELETE",
	})
}

func globalCollection() grammar {
	return grammar{parts: []production{
		{"global", "", "whole"},
		{
			"whole", "a global collection starts a cycle, or takes over or aborts the concurrent one",
			"swept? (CONCURRENT_PHASE_END:mark? abort)? fresh | swept? (halted | finish)",
		},
		{"fresh", "", "flush GC_CYCLE_START:global begin body close"},
		{"swept", "", "COMPLETED_CONCURRENT_SWEEP"},
		{
			// The large object area resizes in a listener of its own on the last of these. So a listener that
			// came after it, as every agent does, hears of the resize first.
			"begin", "a global collection opens with GLOBAL_GC_START, GC_INCREMENT_START and GLOBAL_GC_INCREMENT_START",
			"GLOBAL_GC_START GC_INCREMENT_START (GLOBAL_GC_INCREMENT_START HEAP_RESIZE? | HEAP_RESIZE GLOBAL_GC_INCREMENT_START)",
		},
		{
			"body", "a global collection marks, may unload classes, sweeps, may compact, and then resizes",
			`INTERRUPT_COMPILATION? MARK_START MARK_END (CLASS_UNLOADING_START CLASS_UNLOADING_END)?
			SWEEP_START OOM_DUE_TO_SOFTMX? swept? OOM_DUE_TO_SOFTMX? SWEEP_END (COMPACT_START COMPACT_END)? OOM_DUE_TO_SOFTMX?
			GLOBAL_GC_COLLECT_COMPLETE HEAP_RESIZE? HEAP_RESIZE?`,
		},
		{
			"close", "a global cycle ends before its increments do, and GC_POST_CYCLE_END comes last",
			"GC_CYCLE_END:global GLOBAL_GC_INCREMENT_END GC_INCREMENT_END GLOBAL_GC_END GC_POST_CYCLE_END:global",
		},
	}}
}

func concurrentMark() grammar {
	return grammar{
		open: []production{
			{
				"concurrent mark", "a concurrent cycle kicks off, starts, and is then finished, halted" +
					" or aborted, with no other global cycle meanwhile",
				`(GC_CYCLE_START:global GC_CYCLE_END:global GC_POST_CYCLE_END:global
				| CONCURRENT_KICKOFF (marking? abort | marking CONCURRENT_PHASE_END:mark ending))*`,
			},
			{
				"background marking", "background threads mark only during a concurrent cycle",
				"((CONCURRENT_KICKOFF CONCURRENT_BACKGROUND_THREAD_ACTIVATED*)? GC_POST_CYCLE_END:global)*",
			},
		},
		parts: []production{
			{"marking", "", "GC_CYCLE_START:global CONCURRENT_PHASE_START:mark CARD_CLEANING_PASS_2_START?"},
			{"ending", "", `CONCURRENT_COLLECTION_START? abort
				| (CONCURRENT_COLLECTION_START | CONCURRENT_HALTED)? CONCURRENT_COLLECTION_CARD_CLEANING_START
				GC_CYCLE_END:global GC_POST_CYCLE_END:global`},
			{
				"start", "a concurrent cycle starts in a pause of its own",
				"GC_CYCLE_START:global CONCURRENT_PHASE_START:mark",
			},
			{
				"final", "a concurrent cycle that finishes by itself does so between CONCURRENT_COLLECTION_START and _END",
				"CONCURRENT_COLLECTION_START global check CONCURRENT_COLLECTION_END",
			},
			{"finish", "", "flush begin cards body close"},
			{
				"halted",
				"a collection that halts concurrent mark ends its phase, reports the halt and completes the tracing",
				`CONCURRENT_PHASE_END:mark flush begin CONCURRENT_HALTED
				(CONCURRENT_COMPLETE_TRACING_START CONCURRENT_COMPLETE_TRACING_END)? cards body close`,
			},
			{
				"cards", "the last pause of a concurrent cycle cleans cards before it marks",
				"remembered CONCURRENT_COLLECTION_CARD_CLEANING_START CONCURRENT_COLLECTION_CARD_CLEANING_END",
			},
			{"remembered", "", ""},
			{
				"abort", "an aborted cycle gets GC_POST_CYCLE_END at once, and no GC_CYCLE_END",
				"CONCURRENT_ABORTED GC_POST_CYCLE_END:global",
			},
		},
		fires: "CONCURRENT_BACKGROUND_THREAD_ACTIVATED CONCURRENT_BACKGROUND_THREAD_FINISHED",
	}
}

// gencon adds scavenges, whole or in two pauses with a concurrent phase between them.
func gencon() grammar {
	return flat().with(grammar{
		open: []production{
			{
				"scavenge cycle", "a scavenge cycle is one pause, or two around concurrent phases, and" +
					" no global collection interrupts it",
				`(GLOBAL_GC_START | GC_CYCLE_START:scavenge LOCAL_GC_START SCAVENGER_BACK_OUT:set?
				((CONCURRENT_PHASE_START:scavenge SCAVENGER_BACK_OUT:set? CONCURRENT_PHASE_END:scavenge
				| SCAVENGER_BACK_OUT:set)*
				LOCAL_GC_START SCAVENGER_BACK_OUT:set?)? GC_CYCLE_END:scavenge GC_POST_CYCLE_END:scavenge)*`,
			},
			{
				"percolation", "an attempt on the nursery becomes a global collection only by percolating",
				`(ALLOCATION_FAILURE_CYCLE_START:nursery
				(LOCAL_GC_START | PERCOLATE_COLLECT LOCAL_GC_START? GLOBAL_GC_START)*
				ALLOCATION_FAILURE_CYCLE_END | collection | PERCOLATE_COLLECT | ALLOCATION_FAILURE_CYCLE_END)*`,
			},
			{
				"back-out", "the back-out flag is cleared only after it was set",
				"(SCAVENGER_BACK_OUT:set SCAVENGER_BACK_OUT:cleared?)*",
			},
			{"renames", "objects are renamed during a scavenge", only("OBJECT_RENAME", "LOCAL_GC_START", "LOCAL_GC_END")},
			{
				"write barrier", "the write barrier does not run during a pause",
				"(REMEMBEREDSET_OVERFLOW | EXCLUSIVE_ACCESS_ACQUIRE EXCLUSIVE_ACCESS_RELEASE)*",
			},
		},
		parts: []production{
			{"between", "", "tax | CONCURRENT_PHASE_END:mark | copying"},
			{"copying", "", "HEAP_RESIZE | SCAVENGER_BACK_OUT:set"},
			{"collections", "", "(global check)+ | (percolate | percolate? scavenge percolate?) check"},
			{"global", "", "scavenge? whole"},
			{"walk", "", "scavenge? abort? flush? REINITIALIZED?"},
			{"percolate", "a scavenge that percolates becomes a global collection", "PERCOLATE_COLLECT global"},
			{
				"scavenge", "a scavenge flushes caches, opens its cycle and increments, copies, and" +
					" closes the cycle before the increments",
				`flush (GC_CYCLE_START:scavenge SCAVENGER_BACK_OUT:cleared?)? LOCAL_GC_START GC_INCREMENT_START
				SCAVENGE_START (abort? copying* | copying* SCAVENGER_BACK_OUT:set abort) SCAVENGE_END
				(HEAP_RESIZE? GC_CYCLE_END:scavenge GC_INCREMENT_END LOCAL_GC_END GC_POST_CYCLE_END:scavenge
				| GC_INCREMENT_END LOCAL_GC_END)`,
			},
			{"remembered", "", "CONCURRENT_REMEMBERED_SET_SCAN_START CONCURRENT_REMEMBERED_SET_SCAN_END"},
		},
		fires: "CONCURRENT_PHASE_START:scavenge CONCURRENT_PHASE_END:scavenge REMEMBEREDSET_OVERFLOW OBJECT_RENAME",
	})
}

// nogc only ever expands the heap, and leaves an attempt open when it cannot.
func nogc() grammar {
	return stopping().with(grammar{
		closed: []production{{"pauses", "the heap grows inside exclusive access", "(pause | milestone)*"}},
		parts: []production{
			{
				"pause", "a pause serves an allocation failure or a heap walk",
				"acquire (satisfied? failure | satisfied | flush? REINITIALIZED?) release",
			},
			{
				"failure", "an allocation failure is one or more attempts, then its outcome",
				"ALLOCATION_FAILURE_START attempt+ answered",
			},
			{
				"attempt", "an attempt is an empty cycle that may expand the heap",
				`ALLOCATION_FAILURE_CYCLE_START (satisfied
				| flush GC_CYCLE_START:epsilon GLOBAL_GC_START GC_INCREMENT_START GLOBAL_GC_INCREMENT_START
				OOM_DUE_TO_SOFTMX? HEAP_RESIZE? GC_CYCLE_END:epsilon GLOBAL_GC_INCREMENT_END GC_INCREMENT_END
				GLOBAL_GC_END GC_POST_CYCLE_END:epsilon) ALLOCATION_FAILURE_CYCLE_END?`,
			},
		},
	})
}
