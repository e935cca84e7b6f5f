package verbose

import (
	"fmt"
	"strings"

	"github.com/heapsim/heapsim/hooks"
)

// notes is what the last column will say of the pause under way.
type notes struct {
	phrases []string
	// oldGrowth and newGrowth sum the changes in the two spaces' sizes, in bytes.
	oldGrowth, newGrowth int64
}

// note drops what happens between pauses, which has no line.
func (t *text) note(phrase string) {
	if t.pauses.InPause() {
		t.notes.phrases = append(t.notes.phrases, phrase)
	}
}

// takeNotes returns the last column, and leaves the notes empty for the next pause.
func (t *text) takeNotes() string {
	oldSpace := "heap"
	if t.gencon {
		oldSpace = "tenure"
	}
	phrases := appendGrowth(t.notes.phrases, oldSpace, t.notes.oldGrowth)
	phrases = appendGrowth(phrases, t.spaceName(hooks.SubSpaceNew), t.notes.newGrowth)
	t.notes = notes{}
	return strings.Join(phrases, "; ")
}

func appendGrowth(phrases []string, space string, growth int64) []string {
	switch {
	case growth > 0:
		return append(phrases, space+" +"+shortSize(uint64(growth)))
	case growth < 0:
		return append(phrases, space+" -"+shortSize(uint64(-growth)))
	}
	return phrases
}

func (t *text) listenToNotes(h *hooks.Hooks) {
	l := t.Log
	listen(l, standard, &h.ScavengeEnd, t.noteScavenge)
	listen(l, standard, &h.PercolateCollect, func(e *hooks.PercolateCollect) {
		t.note("percolated: " + e.Reason.String())
	})
	listen(l, standard, &h.ConcurrentHalted, func(*hooks.ConcurrentHalted) { t.note("concurrent mark halted") })
	listen(l, standard, &h.ConcurrentAborted, func(*hooks.ConcurrentAborted) { t.note("concurrent mark aborted") })
	listen(l, balanced, &h.CopyForwardEnd, t.noteCopyForward)
	listen(l, pausing, &h.MarkEnd, func(e *hooks.MarkEnd) {
		if e.LiveBytes != 0 {
			t.note("found " + shortSize(e.LiveBytes) + " live")
		} else if e.MarkStats.BytesScanned != 0 {
			t.note("marked " + shortSize(e.MarkStats.BytesScanned))
		}
	})
	listen(l, pausing, &h.CompactEnd, t.noteCompaction)
	listen(l, anyPolicy, &h.ClassUnloadingEnd, func(e *hooks.ClassUnloadingEnd) {
		if e.ClassesCount != 0 {
			t.note(fmt.Sprintf("classes unloaded: %d", e.ClassesCount))
		}
	})
	listen(l, pausing, &h.HeapResize, t.sumGrowth)
	listen(l, pausing, &h.ExcessiveGCRaised, func(*hooks.ExcessiveGCRaised) { t.note("excessive GC") })
	listen(l, pausing, &h.FailedAllocationCompleted, func(e *hooks.FailedAllocationCompleted) {
		if !e.Succeeded {
			t.note("no room for " + shortSize(e.BytesRequested))
		}
	})
}

// listenToMetronome notes each phase of the cycle that a quantum works on.
func (t *text) listenToMetronome(h *hooks.Hooks) {
	l := t.Log
	enter := func(phase string) {
		t.metronomePhase = phase
		t.note(phase)
	}
	listen(l, metronome, &h.GCCycleStart, func(*hooks.GCCycleStart) { t.metronomePhase = "cycle starts" })
	listen(l, metronome, &h.MetronomeIncrementStart, func(*hooks.MetronomeIncrementStart) { t.note(t.metronomePhase) })
	listen(l, metronome, &h.MarkStart, func(*hooks.MarkStart) { enter("mark") })
	listen(l, metronome, &h.SweepStart, func(*hooks.SweepStart) { enter("sweep") })
	listen(l, metronome, &h.GCCycleEnd, func(*hooks.GCCycleEnd) { enter("cycle ends") })
}

func (t *text) noteScavenge(e *hooks.ScavengeEnd) {
	stats := &e.Stats
	copied := "copied " + shortSize(stats.Flipped.Bytes)
	if stats.Tenured.Bytes != 0 {
		copied += ", tenured " + shortSize(stats.Tenured.Bytes)
	}
	switch {
	case stats.Backout:
		t.note("scavenge backed out")
	case !e.CycleEnd:
		t.note(copied + ", goes on concurrently")
	default:
		t.note(copied)
	}
	if stats.RememberedSetOverflow {
		t.note("remembered set overflow")
	}
}

func (t *text) noteCopyForward(e *hooks.CopyForwardEnd) {
	stats := &e.CopyForwardStats
	if stats.MarkedRegions < stats.EdenRegions+stats.OtherRegions {
		t.note("copied " + shortSize(stats.Eden.Bytes+stats.Other.Bytes))
	}
	if stats.Aborted {
		t.note("copying aborted")
	}
	inPlace := stats.TracedEden.Bytes + stats.TracedOther.Bytes
	if inPlace != 0 {
		t.note("marked " + shortSize(inPlace))
	}
}

func (t *text) noteCompaction(e *hooks.CompactEnd) {
	stats := e.CompactStats
	switch {
	case stats.Prevented != hooks.PreventedNone:
		t.note("compaction prevented: " + stats.Prevented.String())
	case stats.Reason == hooks.CompactNone:
		t.note("compacted " + shortSize(stats.MovedBytes))
	default:
		t.note("compacted " + shortSize(stats.MovedBytes) + ": " + stats.Reason.String())
	}
}

func (t *text) sumGrowth(e *hooks.HeapResize) {
	if !t.pauses.InPause() {
		return
	}
	growth := &t.notes.oldGrowth
	if e.SubSpaceType == hooks.SubSpaceNew {
		growth = &t.notes.newGrowth
	}
	switch e.ResizeType {
	case hooks.ResizeExpand:
		*growth += int64(e.Amount)
	case hooks.ResizeContract:
		*growth -= int64(e.Amount)
	default:
	}
}
