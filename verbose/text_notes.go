package verbose

import (
	"fmt"

	"github.com/heapsim/heapsim/hooks"
)

func (t *text) note(words string) { t.pause.notes = append(t.pause.notes, words) }

func (t *text) listenToNotes(h *hooks.Hooks) {
	l := t.Log
	listen(l, standard, &h.ScavengeEnd, t.noteScavenge)
	listen(l, standard, &h.PercolateCollect, func(e *hooks.PercolateCollect) { t.note("percolated: " + e.Reason.String()) })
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
	if inPlace := stats.TracedEden.Bytes + stats.TracedOther.Bytes; inPlace != 0 {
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
	change := &t.pause.grown[0]
	if e.SubSpaceType == hooks.SubSpaceNew {
		change = &t.pause.grown[1]
	}
	switch e.ResizeType {
	case hooks.ResizeExpand:
		*change += int64(e.Amount)
	case hooks.ResizeContract:
		*change -= int64(e.Amount)
	default:
	}
}

func (t *text) noteGrowth() {
	spaces := [2]string{"heap", t.spaceName(hooks.SubSpaceNew)}
	if t.gencon {
		spaces[0] = "tenure"
	}
	for i, change := range t.pause.grown {
		switch {
		case change > 0:
			t.note(spaces[i] + " +" + shortSize(uint64(change)))
		case change < 0:
			t.note(spaces[i] + " -" + shortSize(uint64(-change)))
		}
	}
}
