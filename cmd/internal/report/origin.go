package report

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/record"
	"github.com/heapsim/heapsim/hooks/stats"
)

// maxOptions bounds the JVM options that the page lists.
const maxOptions = 300

func fromLog(e hooks.Event) bool { return e.At().Known != nil }

// dated is a moment on the run's clock, and the log's date for it, as in [hooks.Stamp].
type dated struct {
	time time.Duration
	date int64
}

// MarshalJSON writes a pair.
func (d dated) MarshalJSON() ([]byte, error) { return json.Marshal([]int64{int64(d.time), d.date}) }

// machine is what a log's header tells of its VM. A number that it does not tell is 0.
type machine struct {
	CPUs      uint64   `json:"cpus"`
	GCThreads uint64   `json:"gcThreads"`
	Memory    uint64   `json:"memory"`
	Options   []string `json:"options"`
}

// loggedPause is what the statistics do not keep of a pause.
type loggedPause struct {
	date int64
	// The statistics repeat older figures for the heap where a pause gives none.
	toldBefore, toldAfter bool
}

// origin notes what only events from a real log have: dates, gaps in the figures, and a real machine.
type origin struct {
	machine     machine
	first, last dated
	open        loggedPause
	pauses      []loggedPause // empty in a live run
	logged      bool
}

func watchOrigin(h *hooks.Hooks, pauses *stats.Stats) *origin {
	o := &origin{machine: machine{Options: []string{}}}
	subscribeFirst(h, func(e hooks.Event) {
		if !fromLog(e) {
			return
		}
		if !pauses.InPause() { // so this event may open one
			o.open = loggedPause{date: e.At().Date}
		}
		o.see(e)
	}, record.DefaultHooks()...)
	return o
}

func (o *origin) see(e hooks.Event) {
	o.logged = true
	o.seeDate(dated{time.Duration(e.At().Time), e.At().Date})
	if e, ok := e.(*hooks.Initialized); ok {
		o.machine = machine{CPUs: e.NumCPUs, GCThreads: e.GCThreads, Memory: e.PhysicalMemory, Options: clipAll(e.VMArgs, maxOptions)}
	}
	before, after := freeBytesIn(e)
	o.open.toldBefore = o.open.toldBefore || before != nil && hooks.Knows(e, before)
	o.open.toldAfter = o.open.toldAfter || after != nil && hooks.Knows(e, after)
}

// freeBytesIn returns the field, if any, from which the statistics take the heap before a pause or after it.
func freeBytesIn(event hooks.Event) (before, after *uint64) {
	switch e := event.(type) {
	case *hooks.AllocationFailureStart:
		before = &e.GCStartData.CommonData.TenureFreeBytes
	case *hooks.SystemGCStart:
		before = &e.GCStartData.CommonData.TenureFreeBytes
	case *hooks.TarokIncrementStart:
		before = &e.GCStartData.CommonData.TenureFreeBytes
	case *hooks.ConcurrentCollectionStart:
		before = &e.GCStartData.CommonData.TenureFreeBytes
	case *hooks.GCIncrementStart:
		before = &e.Stats.CommonData.TenureFreeBytes
	case *hooks.MetronomeSynchronousGCStart:
		before = &e.HeapFree
	case *hooks.AllocationFailureEnd:
		after = &e.GCEndData.CommonData.TenureFreeBytes
	case *hooks.GCIncrementEnd:
		after = &e.Stats.CommonData.TenureFreeBytes
	case *hooks.MetronomeSynchronousGCEnd:
		after = &e.HeapFree
	}
	return before, after
}

func (o *origin) seeDate(now dated) {
	if now.date == 0 {
		return
	}
	if o.first.date == 0 {
		o.first = now
	}
	o.last = now
}

func (o *origin) endPause(number int) {
	if o.logged {
		o.pauses = append(o.pauses, make([]loggedPause, number-len(o.pauses))...)
		o.pauses[number-1] = o.open
	}
}

// toldHeap reports whether a pause's figures for the heap are its own.
func (o *origin) toldHeap(number int) bool {
	return number > len(o.pauses) || o.pauses[number-1].toldBefore && o.pauses[number-1].toldAfter
}

// dates gives the date of each moment that the page shows. One date would not do, since a clock can be set.
func (o *origin) dates(pauses []pause, beats []quanta) []dated {
	dates := []dated{o.first}
	for _, b := range beats {
		dates = append(dates, dated{b.End, b.date})
	}
	dates = append(dates, o.last)
	for _, p := range pauses {
		if p.Number <= len(o.pauses) {
			dates = append(dates, dated{p.Start, o.pauses[p.Number-1].date})
		}
	}
	slices.SortStableFunc(dates, func(a, b dated) int { return cmp.Compare(a.time, b.time) })
	return slices.DeleteFunc(dates, func(d dated) bool { return d.date == 0 })
}
