package stats

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
)

// Pause is one span of exclusive access, or one metronome quantum. Its times are virtual, so
// an injected clock fault does not change them.
type Pause struct {
	Start  time.Duration `json:"startNs"`
	Length time.Duration `json:"lengthNs"`
	Kind   Kind          `json:"kind"`
	Cause  Cause         `json:"cause"`
	// Trigger tells apart the requests that share a cause. It is empty where the cause says it all.
	Trigger Trigger `json:"trigger,omitempty"`
	// Reason refines the cause, in the log's words: why a scavenge percolated, or which kind of
	// system or synchronous collection this was. It is often empty.
	Reason string `json:"reason,omitempty"`
	// Cycles names each cycle that the pause worked on, in order, as the log's type attribute does.
	Cycles    []string `json:"cycles"`
	Compacted bool     `json:"compacted"`
	// Allocated is the bytes allocated before the pause.
	Allocated uint64 `json:"allocatedBytes"`
	// Before and After are the heap as the pause's first increment began and as its last ended.
	Before Heap `json:"before"`
	After  Heap `json:"after"`
}

// End is when the application went on.
func (p *Pause) End() time.Duration { return p.Start + p.Length }

// Heap is the occupancy of the whole heap, in bytes.
type Heap struct {
	// Free and Total are the figures of the log's mem-info.
	Free  uint64 `json:"freeBytes"`
	Total uint64 `json:"totalBytes"`
	// Used is the rest, less gencon's empty survivor space.
	Used uint64 `json:"usedBytes"`
}

// heapOf counts the reserved bytes as neither free nor used.
func heapOf(free, total, reserved uint64) Heap {
	return Heap{Free: free, Total: total, Used: total - min(total, free+reserved)}
}

func heapOfCommon(d *hooks.CommonData, reserved uint64) Heap {
	return heapOf(d.NurseryFreeBytes+d.TenureFreeBytes, d.NurseryTotalBytes+d.TenureTotalBytes, reserved)
}

// Kind is the heaviest work that a pause did.
type Kind string

// The kinds of pause, from the lightest to the heaviest.
const (
	KindOther           Kind = "other" // no cycle: a heap walk, or an allocation that found room
	KindExpansion       Kind = "expansion"
	KindConcurrentStart Kind = "concurrent start"
	KindQuantum         Kind = "quantum"
	KindScavenge        Kind = "scavenge"
	KindIncrement       Kind = "increment" // of balanced, in a log that does not tell which of the next two
	KindMarkIncrement   Kind = "mark increment"
	KindPartial         Kind = "partial"
	KindConcurrentFinal Kind = "concurrent final"
	KindGlobal          Kind = "global"
	KindSynchronous     Kind = "synchronous"
)

func kindsByWeight() []Kind {
	return []Kind{
		KindOther, KindExpansion, KindConcurrentStart, KindQuantum, KindScavenge,
		KindIncrement, KindMarkIncrement, KindPartial, KindConcurrentFinal, KindGlobal, KindSynchronous,
	}
}

// Cause is what first asked for a pause.
type Cause string

// The causes of a pause.
const (
	CauseOther             Cause = "other"
	CauseAllocationFailure Cause = "allocation failure"
	CauseSystemGC          Cause = "system gc"
	CauseConcurrentStart   Cause = "concurrent start"
	CauseConcurrentFinal   Cause = "concurrent final"
	CauseTaxation          Cause = "taxation point"
	CauseSchedule          Cause = "schedule" // metronome's alarm
	CauseShutdown          Cause = "shutdown"
)

// Trigger is the request behind a [Cause]. It is one of the constants, or the log's word for a
// system GC's [hooks.GCCode] or a synchronous collection's [hooks.MetronomeReason].
type Trigger string

// The triggers that upstream has no word for.
const (
	// TriggerAllocationRace is a failed allocation that found room once the world had stopped.
	TriggerAllocationRace Trigger = "allocation race"
	TriggerHeapWalk       Trigger = "heap walk"
)
