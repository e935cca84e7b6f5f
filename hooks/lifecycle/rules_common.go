package lifecycle

// frame is how a whole run begins and ends. A fragment is not held to it.
func frame() grammar {
	return grammar{closed: []production{{
		"run", "a run begins with HEAP_NEW and INITIALIZED, and ends with HEAP_DELETE",
		`HEAP_NEW INITIALIZED
		(EXCLUSIVE_ACCESS | GC_CYCLE_START | GLOBAL_GC_START | CONCURRENT_KICKOFF | CONCURRENT_PHASE_START
		| METRONOME_TRIGGER_START | REINITIALIZED | OUT_OF_MEMORY | WALK_HEAP_START | NON_TLH_ALLOCATION
		| CACHE_REFRESHED)*
		HEAP_DELETE`,
	}}}
}

// common is what every one of upstream's policies obeys.
func common() grammar {
	return grammar{
		closed: []production{
			{"heap walk", "a heap walk ends before the next begins", "(WALK_HEAP_START WALK_HEAP_END)*"},
		},
		open: []production{{
			"finalization", "objects are queued for finalization while marking, scavenging or copying forward",
			only("OBJECT_ENQUEUED_FOR_FINALIZATION",
				"MARK_START | SCAVENGE_START | COPY_FORWARD_START", "MARK_END | SCAVENGE_END | COPY_FORWARD_END"),
		}},
		parts: []production{
			{"milestone", "", "HEAP_NEW | INITIALIZED | REINITIALIZED | OUT_OF_MEMORY | HEAP_DELETE"},
			{"acquire", "exclusive access is reported by two hooks in a row", "EXCLUSIVE_ACCESS EXCLUSIVE_ACCESS_ACQUIRE"},
			{"release", "", "EXCLUSIVE_ACCESS_RELEASE"},
			{"flush", "", "FLUSH_CACHES_FOR_GC"},
			{"check", "", "(EXCESSIVEGC_CHECK_GC_ACTIVITY EXCESSIVEGC_CHECK_FREE_SPACE? EXCESSIVEGC_RAISED?)?"},
		},
		fires: "VERBOSE_GC_OUTPUT INVOKE_GC_CHECK WALK_HEAP_START WALK_HEAP_END" +
			" OBJECT_ENQUEUED_FOR_FINALIZATION NON_TLH_ALLOCATION",
	}
}

// stopping is what the policies that collect under exclusive access share.
func stopping() grammar {
	return common().with(grammar{
		open: []production{
			{
				"stopped world", "the application does not run during a pause",
				"(NON_TLH_ALLOCATION | OBJECT_ALLOCATION_SAMPLING | EXCLUSIVE_ACCESS_ACQUIRE EXCLUSIVE_ACCESS_RELEASE)*",
			},
			{
				"excessive GC", "the excessive-GC check follows every collection that was not asked for, or none",
				`((collection+ EXCESSIVEGC_CHECK_GC_ACTIVITY)* implicit | collection* SYSTEM_GC_END)*
				| (collection | implicit | SYSTEM_GC_END)*`,
			},
			{"moves", "objects slide only during a compaction", only("MOVE_OBJECTS", "COMPACT_START", "COMPACT_END")},
		},
		parts: []production{
			{"collection", "", "GLOBAL_GC_START | LOCAL_GC_START"},
			{"implicit", "", "ALLOCATION_FAILURE_CYCLE_END | CONCURRENT_COLLECTION_END | TAROK_INCREMENT_END"},
			{
				"system", "a system GC is one global collection between SYSTEM_GC_START and SYSTEM_GC_END",
				"SYSTEM_GC_START global SYSTEM_GC_END",
			},
			// A thread that got a TLH this way keeps exclusive access, and its object may yet not fit.
			{"satisfied", "", "ACQUIRED_EXCLUSIVE_TO_SATISFY_ALLOCATION"},
			{
				"answered", "an allocation failure ends by reporting its outcome",
				"FAILED_ALLOCATION_COMPLETED ALLOCATION_FAILURE_END",
			},
		},
		fires: "pauses CACHE_CLEARED CACHE_REFRESHED OBJECT_ALLOCATION_SAMPLING",
	})
}
