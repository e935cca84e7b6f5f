package verbose

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/internal/printable"
)

const textColumns = "%5s %9s  %-16s %-18s %7s %2s %7s %7s %11s  %s"

// causeWords has the log's words for a pause's trigger or cause, where they differ from the package stats'.
var causeWords = map[string]string{
	string(stats.CauseOther):               "safepoint",
	string(stats.CauseConcurrentStart):     "kickoff",
	string(stats.CauseConcurrentFinal):     "marking finished",
	hooks.GCSystemGC.String():              "System.gc()",
	hooks.GCExplicitNotAggressive.String(): "System.gc()",
	hooks.GCNativeOutOfMemory.String():     "no native memory",
	hooks.GCCompleteConcurrent.String():    "copying finished",
	hooks.GCCheckpoint.String():            "checkpoint",
}

// text writes one line for each pause, for people to read.
type text struct {
	*Log
	pauses *stats.Stats
	notes  notes
	// metronomePhase is what metronome's next quantum goes on with.
	metronomePhase string
	// fileFull is set when the file has all its lines. The next is opened only when needed.
	fileFull bool
}

func attachText(l *Log, h *hooks.Hooks) {
	l.header = fmt.Sprintf(textColumns+"\n", "#", "time", "kind", "cause", "before", "", "after", "heap", "pause", "notes")
	t := &text{Log: l}
	// The statistics listen first, so a pause has begun when the notes hear of its first event.
	t.pauses = stats.New(h, stats.Options{Bounded: true, OnPause: t.writePause})
	l.subscriptions = append(l.subscriptions, t.pauses)
	t.listenToNotes(h)
	t.listenToMetronome(h)
	l.heartbeat = t.writeHeartbeat
}

func (t *text) writePause(p stats.Pause) {
	cause := cmp.Or(string(p.Trigger), string(p.Cause))
	before, after, size := sizesOf(&p)
	t.writeLine(strconv.FormatUint(t.pauses.PauseCount, 10), startText(p.Start), p.Kind, cmp.Or(causeWords[cause], cause),
		before, "->", after, size, lengthText(p.Length), t.takeNotes())
}

// writeHeartbeat has no number, as the quanta are no pauses that the statistics know.
func (t *text) writeHeartbeat(b Heartbeat) {
	notes := fmt.Sprintf("%d quanta, the longest %s", b.Quanta, lengthText(b.Longest))
	if b.Quanta == 1 {
		notes = "1 quantum"
	}
	if b.Phase != "" {
		notes = printable.Line(b.Phase) + ": " + notes
	}
	if b.LeastFree != 0 {
		notes += "; at least " + shortSize(b.LeastFree) + " free"
	}
	t.writeLine("", startText(b.End), "heartbeat", stats.CauseSchedule, "-", "->", "-", "-", lengthText(b.Total()), notes)
}

func (t *text) writeLine(columns ...any) {
	if t.fileFull {
		t.nextFile()
	}
	t.raw(strings.TrimRight(fmt.Sprintf(textColumns, columns...), " "))
	t.blank()
	t.flush()
	t.fileFull = t.out.count()
}

func startText(start time.Duration) string {
	return fmt.Sprintf("%d.%04ds", start/time.Second, start%time.Second/(100*time.Microsecond))
}

func lengthText(length time.Duration) string {
	return string(appendMillis(nil, fromNanos(int64(length)))) + " ms"
}

// sizesOf gives dashes for a pause that worked on no cycle, since none of its events measures the heap.
func sizesOf(p *stats.Pause) (before, after, size string) {
	if len(p.Cycles) == 0 || p.After.Total == 0 {
		return "-", "-", "-"
	}
	return shortSize(p.Before.Used), shortSize(p.After.Used), shortSize(p.After.Total)
}

// shortSize gives bytes in at most seven characters, rounded to one decimal.
func shortSize(bytes uint64) string {
	const roundsUpToNextUnit = 1023.95
	if bytes < 1024 {
		return strconv.FormatUint(bytes, 10) + "B"
	}
	size := float64(bytes) / 1024
	unit := 0
	for size >= roundsUpToNextUnit {
		size /= 1024
		unit++
	}
	return strconv.FormatFloat(size, 'f', 1, 64) + "KMGTPE"[unit:unit+1]
}
