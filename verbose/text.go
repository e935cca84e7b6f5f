package verbose

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/heapsim/heapsim/hooks"
)

const textColumns = "%5s %9s  %-16s %-18s %7s %2s %7s %7s %11s  %s"

const markingFinished = "marking finished"

// text writes one line for each pause, for people to read.
type text struct {
	*Log
	pauses int
	pause  pause
	// survivor is the size of survivor space, which holds nothing between scavenges.
	survivor uint64
	// phase is what metronome is doing.
	phase string
	// full is set when the file has all its lines. The next is opened only when needed.
	full bool
}

// pause is what has been learnt of the pause in progress.
type pause struct {
	start         int64
	kind, cause   string
	before, after occupancy
	grown         [2]int64 // change in size of the old and the new space
	notes         []string
}

// occupancy has size 0 when it is not known.
type occupancy struct{ used, size uint64 }

func attachText(l *Log, h *hooks.Hooks) {
	l.header = fmt.Sprintf(textColumns, "#", "time", "kind", "cause", "before", "", "after", "heap", "pause", "notes") + "\n"
	t := &text{Log: l}
	listen(l, pausing, &h.ExclusiveAccessAcquire, func(*hooks.ExclusiveAccessAcquire) { t.begin() })
	listen(l, pausing, &h.ExclusiveAccessRelease, func(*hooks.ExclusiveAccessRelease) { t.end() })
	t.listenToCauses(h)
	t.listenToCollections(h)
	t.listenToNotes(h)
	t.listenToQuanta(h)
}

func (t *text) listenToCauses(h *hooks.Hooks) {
	cause := func(why string) { t.pause.cause = cmp.Or(t.pause.cause, why) }
	listen(t.Log, pausing, &h.AllocationFailureStart, func(*hooks.AllocationFailureStart) { cause("allocation failure") })
	listen(t.Log, pausing, &h.TarokIncrementStart, func(*hooks.TarokIncrementStart) { cause("taxation point") })
	listen(t.Log, pausing, &h.ConcurrentCollectionStart, func(*hooks.ConcurrentCollectionStart) { cause(markingFinished) })
	listen(t.Log, pausing, &h.SystemGCStart, func(e *hooks.SystemGCStart) { cause(requestName(e.GCCode)) })
	listen(t.Log, pausing, &h.AcquiredExclusiveToSatisfyAllocation, func(*hooks.AcquiredExclusiveToSatisfyAllocation) { cause("allocation race") })
	listen(t.Log, pausing, &h.WalkHeapStart, func(*hooks.WalkHeapStart) {
		if t.pause.kind == "" {
			cause("heap walk")
		}
	})
	listen(t.Log, standard, &h.ConcurrentPhaseStart, func(e *hooks.ConcurrentPhaseStart) {
		if e.ConcurrentStats.CycleType == hooks.CycleGlobal {
			t.pause.kind = cmp.Or(t.pause.kind, "concurrent start")
			cause("kickoff")
		}
	})
}

func requestName(code hooks.GCCode) string {
	switch code {
	case hooks.GCSystemGC, hooks.GCExplicitNotAggressive:
		return "System.gc()"
	case hooks.GCNativeOutOfMemory:
		return "no native memory"
	case hooks.GCCompleteConcurrent:
		return "copying finished"
	case hooks.GCCheckpoint:
		return "checkpoint"
	default:
		return code.String()
	}
}

func kindName(cycle hooks.CycleType) string {
	switch cycle {
	case hooks.CyclePartial:
		return "partial"
	case hooks.CycleGlobalMarkPhase:
		return "mark increment"
	case hooks.CycleGlobalCollect:
		return "global"
	case hooks.CycleEpsilon:
		return "expansion"
	default:
		return cycle.String()
	}
}

func (t *text) listenToCollections(h *hooks.Hooks) {
	listen(t.Log, pausing, &h.GCIncrementStart, func(e *hooks.GCIncrementStart) {
		if t.pause.kind == "" {
			t.pause.before = t.measure(&e.Stats)
		}
		t.pause.kind = kindName(e.CycleType)
		if t.pause.cause == markingFinished {
			t.pause.kind = "concurrent final"
		}
	})
	listen(t.Log, pausing, &h.GCIncrementEnd, func(e *hooks.GCIncrementEnd) { t.pause.after = t.measure(&e.Stats) })
	// The pause that starts a concurrent mark has no increment to give the sizes.
	listen(t.Log, pausing, &h.GCCycleStart, func(e *hooks.GCCycleStart) {
		if t.pause.kind == "" {
			t.pause.before = t.occupancy(&e.CommonData)
			t.pause.after = t.pause.before
		}
	})
}

func (t *text) measure(stats *hooks.HeapStats) occupancy {
	t.survivor = stats.SurvivorTotalBytes
	if stats.Scavenging {
		t.survivor = 0 // both semispaces are in use
	}
	return t.occupancy(&stats.CommonData)
}

func (t *text) occupancy(heap *hooks.CommonData) occupancy {
	size := heap.NurseryTotalBytes + heap.TenureTotalBytes
	return occupancy{used: size - min(size, heap.NurseryFreeBytes+heap.TenureFreeBytes+t.survivor), size: size}
}

func (t *text) listenToQuanta(h *hooks.Hooks) {
	l := t.Log
	enter := func(phase string) {
		t.phase = phase
		t.note(phase)
	}
	listen(l, metronome, &h.GCCycleStart, func(*hooks.GCCycleStart) { t.phase = "cycle starts" })
	listen(l, metronome, &h.MarkStart, func(*hooks.MarkStart) { enter("mark") })
	listen(l, metronome, &h.SweepStart, func(*hooks.SweepStart) { enter("sweep") })
	listen(l, metronome, &h.GCCycleEnd, func(*hooks.GCCycleEnd) { enter("cycle ends") })

	var synchronous string
	listen(l, metronome, &h.MetronomeSynchronousGCStart, func(e *hooks.MetronomeSynchronousGCStart) { synchronous = e.Reason.String() })
	inUse := func(free uint64) occupancy {
		return t.occupancy(&hooks.CommonData{TenureFreeBytes: free, TenureTotalBytes: t.vm.MaxHeapSize})
	}
	listen(l, metronome, &h.MetronomeIncrementStart, func(e *hooks.MetronomeIncrementStart) {
		t.begin()
		t.pause.kind, t.pause.cause, t.pause.before = "quantum", "schedule", inUse(e.HeapFree)
		if synchronous != "" {
			t.pause.kind, t.pause.cause, synchronous = "synchronous", synchronous, ""
		}
		t.note(t.phase)
	})
	listen(l, metronome, &h.MetronomeIncrementEnd, func(e *hooks.MetronomeIncrementEnd) {
		t.pause.after = inUse(e.Stats.HeapFree)
		t.end()
	})
}

func (t *text) begin() { t.pause = pause{start: t.now, notes: t.pause.notes[:0]} }

func (t *text) end() {
	if t.full {
		t.nextFile()
	}
	t.pauses++
	t.noteGrowth()
	p := &t.pause
	length := appendValue(nil, fromNanos(t.now-p.start))
	line := fmt.Sprintf(textColumns, strconv.Itoa(t.pauses), fmt.Sprintf("%d.%04ds", p.start/1e9, p.start%1e9/1e5),
		cmp.Or(p.kind, "other"), cmp.Or(p.cause, "safepoint"),
		p.before.known(p.before.used), "->", p.after.known(p.after.used), p.after.known(p.after.size),
		string(length)+" ms", strings.Join(p.notes, "; "))
	t.raw(strings.TrimRight(line, " "))
	t.blank()
	t.flush()
	t.full = t.out.count()
}

func (o occupancy) known(bytes uint64) string {
	if o.size == 0 {
		return "-"
	}
	return shortSize(bytes)
}

// shortSize gives bytes in at most seven characters, rounded to one decimal.
func shortSize(bytes uint64) string {
	if bytes < 1024 {
		return strconv.FormatUint(bytes, 10) + "B"
	}
	size, unit := float64(bytes)/1024, 0
	for ; size >= 1023.95; unit++ {
		size /= 1024
	}
	return strconv.FormatFloat(size, 'f', 1, 64) + "KMGTPE"[unit:unit+1]
}
