package lifecycle

func balanced() grammar {
	return stopping().with(grammar{
		// Recordings of the first release have CONCURRENT_PHASE_START after the pause, and not in it.
		closed: []production{{
			"pauses", "collections happen inside exclusive access",
			"(pause | milestone | CONCURRENT_PHASE_START:mark)*",
		}},
		open: []production{
			{
				"global mark phase",
				"a global mark phase starts, marks in increments, and ends or is continued by a global collection",
				`(GC_CYCLE_START:global-gc | GC_CYCLE_START:global-mark (GMP_MARK_START | CONCURRENT_PHASE_START:mark)*
				(GC_CYCLE_END:global-mark | GC_CYCLE_CONTINUE))*`,
			},
			{
				"concurrent phase", "a concurrent phase ends before the next collection or phase starts",
				"(CONCURRENT_PHASE_START:mark CONCURRENT_PHASE_END:mark | GLOBAL_GC_START GLOBAL_GC_END)*",
			},
			{
				"deaths", "objects are reported dead during a collection",
				only("OBJECT_DELETE", "GC_INCREMENT_START", "GC_INCREMENT_END"),
			},
		},
		parts: []production{
			{
				"pause", "a pause serves a taxation point, an allocation failure, a system GC or a heap walk",
				`acquire (taxation* (failure | ACQUIRED_EXCLUSIVE_TO_SATISFY_ALLOCATION)? | system | flush) release
				HEAP_RESIZE?`,
			},
			{
				"taxation",
				"a taxation point runs one partial collection or one mark increment, and may start a concurrent phase",
				"TAROK_INCREMENT_START (partial | increment) check CONCURRENT_PHASE_START:mark? TAROK_INCREMENT_END",
			},
			{
				"failure", "an allocation failure leads straight to global collections",
				`ALLOCATION_FAILURE_START (ALLOCATION_FAILURE_CYCLE_START HEAP_RESIZE*
				(ACQUIRED_EXCLUSIVE_TO_SATISFY_ALLOCATION | (global check)*)
				ALLOCATION_FAILURE_CYCLE_END taxation*)+ answered`,
			},
			{
				"partial",
				"a partial collection may sweep, copies forward, unloads classes, may sweep and compact, and resizes",
				`flush GC_CYCLE_START:partial begin sweep? copy unload? (sweep? compact)? sweep? completed
				GC_CYCLE_END:partial end GC_POST_CYCLE_END:partial`,
			},
			{
				"copy", "copy-forward may expand the heap, abort once and mark in place",
				`COPY_FORWARD_START expand (PGC_MARK_START expand (COPY_FORWARD_ABORT expand)? PGC_MARK_END
				| (COPY_FORWARD_ABORT expand)? (PGC_MARK_START PGC_MARK_END)?) COPY_FORWARD_END`,
			},
			{"expand", "", "(HEAP_RESIZE | OOM_DUE_TO_SOFTMX)*"},
			{
				"increment", "an increment of the global mark phase may mark, and the last one ends the cycle",
				`flush GC_CYCLE_START:global-mark? begin (MARK_START GMP_MARK_START MARK_END GMP_MARK_END)?
				(end | unload? GC_CYCLE_END:global-mark end GC_POST_CYCLE_END:global-mark)`,
			},
			{
				"global", "a global collection marks, unloads classes, sweeps, compacts and resizes",
				`flush (GC_CYCLE_START:global-gc | GC_CYCLE_CONTINUE) begin
				MARK_START VLHGC_GLOBAL_GC_MARK_START MARK_END VLHGC_GLOBAL_GC_MARK_END unload? sweep compact completed
				GC_CYCLE_END:global-gc end GC_POST_CYCLE_END:global-gc`,
			},
			{"begin", "", "GLOBAL_GC_START GC_INCREMENT_START"},
			{"end", "", "GC_INCREMENT_END GLOBAL_GC_END"},
			{
				"completed", "",
				"VLHGC_GARBAGE_COLLECT_COMPLETED OOM_DUE_TO_SOFTMX? HEAP_RESIZE? OOM_DUE_TO_SOFTMX? HEAP_RESIZE?",
			},
			{
				"unload", "class unloading may interrupt a compilation",
				"CLASS_UNLOADING_START INTERRUPT_COMPILATION? CLASS_UNLOADING_END",
			},
			{
				"sweep", "the two sweep brackets overlap, the generic one first",
				"SWEEP_START RECLAIM_SWEEP_START SWEEP_END RECLAIM_SWEEP_END",
			},
			{
				"compact", "the two compaction brackets overlap, the generic one first",
				"COMPACT_START RECLAIM_COMPACT_START COMPACT_END RECLAIM_COMPACT_END GLOBAL_GC_COLLECT_COMPLETE",
			},
		},
		fires: "CONCURRENT_PHASE_END:mark REBUILD_FREE_LIST MOVE_OBJECTS OBJECT_DELETE",
	})
}
