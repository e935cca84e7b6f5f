package verbose

import (
	"slices"
	"strings"

	"github.com/heapsim/heapsim/hooks"
)

// shownHooks returns the hooks that a log shows whenever they fired, and those that it shows only at times.
func shownHooks(h *head) (always, sometimes []hooks.ID) {
	const (
		pause      = "EXCLUSIVE_ACCESS EXCLUSIVE_ACCESS_ACQUIRE EXCLUSIVE_ACCESS_RELEASE "
		requests   = "ALLOCATION_FAILURE_START ALLOCATION_FAILURE_END SYSTEM_GC_START SYSTEM_GC_END EXCESSIVEGC_RAISED "
		increments = "GC_INCREMENT_START GC_INCREMENT_END GLOBAL_GC_START GLOBAL_GC_END "
		cycles     = "GC_CYCLE_START GC_CYCLE_END GC_POST_CYCLE_END "
		operations = "MARK_START MARK_END SWEEP_START SWEEP_END "
		cleanUp    = "COMPACT_START COMPACT_END CLASS_UNLOADING_START CLASS_UNLOADING_END "
		spaces     = "GLOBAL_GC_INCREMENT_* LOCAL_GC_* SCAVENGE_* PERCOLATE_COLLECT " +
			"CONCURRENT_KICKOFF CONCURRENT_HALTED CONCURRENT_ABORTED CONCURRENT_COLLECTION_* " +
			"CONCURRENT_COLLECTION_CARD_CLEANING_* " +
			"CONCURRENT_COMPLETE_TRACING_* CONCURRENT_REMEMBERED_SET_SCAN_* "
		regions = "TAROK_INCREMENT_* COPY_FORWARD_START COPY_FORWARD_END GMP_MARK_* VLHGC_GLOBAL_GC_MARK_* " +
			"RECLAIM_SWEEP_* RECLAIM_COMPACT_* GC_CYCLE_CONTINUE "
		answers = "FAILED_ALLOCATION_COMPLETED ACQUIRED_EXCLUSIVE_TO_SATISFY_ALLOCATION REINITIALIZED "
	)
	var whole, partial string
	switch old := h.format == Old; {
	case h.family() == metronome:
		whole = cycles + "METRONOME_TRIGGER_* METRONOME_SYNCHRONOUS_GC_* OUT_OF_MEMORY UTILIZATION_TRACKER_OVERFLOW NON_MONOTONIC_TIME"
	case h.family() == balanced && old:
		whole = requests + cleanUp + "TAROK_INCREMENT_*"
		partial = increments + "HEAP_RESIZE"
	case h.family() == balanced:
		whole = pause + requests + increments + cycles + operations + cleanUp + regions + answers
		partial = "HEAP_RESIZE CONCURRENT_PHASE_* PGC_MARK_*"
	case old:
		whole = requests + increments + operations + cleanUp + spaces
		partial = pause + cycles + "HEAP_RESIZE COMPLETED_CONCURRENT_SWEEP CONCURRENTLY_COMPLETED_SWEEP_PHASE"
	default:
		whole = pause + requests + increments + cycles + operations + cleanUp + spaces + answers
		partial = "HEAP_RESIZE CONCURRENT_PHASE_*"
	}
	return matchHooks("INITIALIZED " + whole), matchHooks(partial)
}

// matchHooks takes a name that ends in * for a start and its end.
func matchHooks(names string) (ids []hooks.ID) {
	for name := range strings.FieldsSeq(names) {
		both := []string{name}
		if stem, isPair := strings.CutSuffix(name, "*"); isPair {
			both = []string{stem + "START", stem + "END"}
		}
		for _, one := range both {
			id, known := hooks.Lookup(one)
			if !known {
				panic("verbose: no hook " + one)
			}
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}
