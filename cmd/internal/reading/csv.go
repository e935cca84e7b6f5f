package reading

import (
	"encoding/csv"
	"io"
	"strconv"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/internal/printable"
	"github.com/heapsim/heapsim/verbose"
)

var columns = []string{
	"run", "pause", "timestamp", "startNs", "lengthNs", "kind", "cause", "reason", "quanta",
	"usedBeforeBytes", "usedAfterBytes", "heapBytes", "tenureUsedAfterBytes", "tenureBytes",
	"allocatedBytes", "copiedBytes", "tenuredBytes", "compacted", "safepointNs", "lastThread",
}

// A row has the cells by their columns. What the log does not tell stays empty.
type row map[string]string

// Table writes a CSV row for each pause, and for each of metronome's heartbeats.
type Table struct {
	out   *csv.Writer
	run   string
	row   row
	cells []string
}

// NewTable writes the titles.
func NewTable(w io.Writer) *Table {
	t := &Table{out: csv.NewWriter(w), row: row{}}
	_ = t.out.Write(columns) // Close reports the first error
	return t
}

// Watch adds the pauses of the run with this number. The caller passes on its heartbeats.
func (t *Table) Watch(number int, h *hooks.Hooks) {
	t.run = strconv.Itoa(number)
	clear(t.row)
	var pauses *stats.Stats
	var before stats.Totals
	pauses = stats.New(h, stats.Options{Bounded: true, OnPause: func(p stats.Pause) {
		if t.row["copiedBytes"] != "" {
			t.row["copiedBytes"] = count(pauses.CopiedBytes - before.CopiedBytes)
		}
		if t.row["tenuredBytes"] != "" {
			t.row["tenuredBytes"] = count(pauses.TenuredBytes - before.TenuredBytes)
		}
		before = pauses.Totals
		t.writePause(pauses.PauseCount, &p)
	}})
	t.watchStarts(h)
	t.watchWork(h)
}

func (t *Table) watchStarts(h *hooks.Hooks) {
	begin := func(e hooks.Event, wait *int64, lastThread string) {
		t.row = row{"timestamp": formatDate(e.At().Date), "lastThread": printable.Cell(lastThread)}
		if hooks.Knows(e, wait) {
			t.row["safepointNs"] = count(*wait)
		}
	}
	h.ExclusiveAccessAcquire.Subscribe(func(e *hooks.ExclusiveAccessAcquire) { begin(e, &e.ExclusiveAccessTime, e.LastResponderName) })

	// The work begins the row where a log does not show exclusive access: metronome's, and balanced's in the old format.
	request := func(e hooks.Event, d *hooks.StartData) {
		if len(t.row) == 0 {
			begin(e, &d.ExclusiveAccessTime, d.LastResponderName)
		}
	}
	h.AllocationFailureStart.Subscribe(func(e *hooks.AllocationFailureStart) { request(e, &e.GCStartData) })
	h.SystemGCStart.Subscribe(func(e *hooks.SystemGCStart) { request(e, &e.GCStartData) })
	h.TarokIncrementStart.Subscribe(func(e *hooks.TarokIncrementStart) { request(e, &e.GCStartData) })
	h.MetronomeSynchronousGCStart.Subscribe(func(e *hooks.MetronomeSynchronousGCStart) { t.row["timestamp"] = formatDate(e.Date) })
}

func (t *Table) watchWork(h *hooks.Hooks) {
	h.GCIncrementEnd.Subscribe(func(e *hooks.GCIncrementEnd) {
		if heap := &e.Stats.CommonData; heap.NurseryTotalBytes != 0 {
			t.row["tenureUsedAfterBytes"] = count(heap.TenureTotalBytes - min(heap.TenureFreeBytes, heap.TenureTotalBytes))
			t.row["tenureBytes"] = count(heap.TenureTotalBytes)
		}
		if hooks.Knows(e, &e.Allocated) {
			t.row["allocatedBytes"] = count(e.Allocated)
		}
	})
	// These cells are filled in from the statistics, once the pause has ended.
	h.ScavengeEnd.Subscribe(func(*hooks.ScavengeEnd) { t.row["copiedBytes"], t.row["tenuredBytes"] = "0", "0" })
	h.CopyForwardEnd.Subscribe(func(*hooks.CopyForwardEnd) { t.row["copiedBytes"] = "0" })
}

func (t *Table) writePause(number uint64, p *stats.Pause) {
	t.row["pause"] = count(number)
	t.row["startNs"] = count(p.Start)
	t.row["lengthNs"] = count(p.Length)
	t.row["kind"] = string(p.Kind)
	t.row["cause"] = string(p.Cause)
	t.row["reason"] = p.Reason
	t.row["compacted"] = strconv.FormatBool(p.Compacted)
	if len(p.Cycles) > 0 && p.After.Total != 0 {
		t.row["usedBeforeBytes"] = count(p.Before.Used)
		t.row["usedAfterBytes"] = count(p.After.Used)
		t.row["heapBytes"] = count(p.After.Total)
	}
	t.writeRow()
}

// Heartbeat adds a row whose length is the sum of the quanta. Its time is their end, as the log does not tell their start.
func (t *Table) Heartbeat(b verbose.Heartbeat) {
	t.row = row{
		"timestamp": formatDate(b.Date), "startNs": count(b.End), "lengthNs": count(b.Total()), "kind": "heartbeat",
		"cause": string(stats.CauseSchedule), "reason": printable.Cell(b.Phase), "quanta": count(b.Quanta),
		"safepointNs": count(b.LongestWait),
	}
	t.writeRow()
}

func (t *Table) writeRow() {
	t.row["run"] = t.run
	t.cells = t.cells[:0]
	for _, column := range columns {
		t.cells = append(t.cells, t.row[column])
	}
	_ = t.out.Write(t.cells) // Close reports the first error
	clear(t.row)
}

// Close writes what is still buffered.
func (t *Table) Close() error {
	t.out.Flush()
	return t.out.Error()
}

func count[T ~uint64 | ~int64](n T) string { return strconv.FormatUint(uint64(n), 10) }
