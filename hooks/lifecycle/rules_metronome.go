package lifecycle

func metronome() grammar {
	return common().with(grammar{
		closed: []production{{"quanta", "a quantum ends before the run does", "(GLOBAL_GC_START GLOBAL_GC_END)*"}},
		open: []production{
			{"cycles", "collection happens in cycles of quanta", "(cycle | application | METRONOME_TRIGGER_START)*"},
			{
				"trigger", "every cycle lies in a trigger period",
				"(METRONOME_TRIGGER_START GC_CYCLE_START:global+ METRONOME_TRIGGER_END)*",
			},
			{
				"synchronous GC", "a synchronous collection is one quantum that finishes the cycle",
				"(METRONOME_INCREMENT_END | METRONOME_SYNCHRONOUS_GC_START METRONOME_SYNCHRONOUS_GC_END" +
					" METRONOME_INCREMENT_END)*",
			},
			{
				"stopped world", "the application does not run during a quantum",
				"(NON_TLH_ALLOCATION | GLOBAL_GC_START GLOBAL_GC_END)*",
			},
		},
		parts: []production{
			{"application", "", "milestone | flush"}, // a heap walk flushes, with no exclusive access to show
			{
				"cycle", "a cycle marks, may unload classes and sweeps, yielding between quanta, and" +
					" ends inside its last quantum",
				`GC_CYCLE_START:global resume MARK_START yield* MARK_END unload?
				SWEEP_START yield? flush yield* SWEEP_END yield?
				GC_CYCLE_END:global METRONOME_SYNCHRONOUS_GC_END? suspend
				GC_POST_CYCLE_END:global METRONOME_TRIGGER_END? check`,
			},
			{
				"unload", "",
				"CLASS_UNLOADING_START (INTERRUPT_COMPILATION? yield)* INTERRUPT_COMPILATION? CLASS_UNLOADING_END",
			},
			{"yield", "", "suspend application* resume"},
			{
				"resume", "a quantum opens with GLOBAL_GC_START and METRONOME_INCREMENT_START",
				"METRONOME_SYNCHRONOUS_GC_START? GLOBAL_GC_START METRONOME_INCREMENT_START flush?",
			},
			{
				"suspend", "a quantum closes with METRONOME_INCREMENT_END and GLOBAL_GC_END",
				"METRONOME_INCREMENT_END GLOBAL_GC_END",
			},
		},
		fires: "cycles UTILIZATION_TRACKER_OVERFLOW NON_MONOTONIC_TIME",
	})
}
