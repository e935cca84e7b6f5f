package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/heapsim/heapsim/verbose"
)

const (
	maxBeats = 4000 // on the timeline
	// maxPhases is more than metronome has. It only bounds the table of a damaged log.
	maxPhases = 12
)

// quanta is the sum of one or more heartbeats.
type quanta struct {
	Phase       string        `json:"phase,omitempty"`
	End         time.Duration `json:"end"`
	Heartbeats  uint64        `json:"heartbeats"`
	Count       uint64        `json:"count"`
	Total       time.Duration `json:"total"`
	Shortest    time.Duration `json:"shortest"`
	Longest     time.Duration `json:"longest"`
	LongestWait time.Duration `json:"longestWait"`
	// LeastFree and MostFree are both 0 if the log does not tell.
	LeastFree uint64 `json:"leastFree"`
	MostFree  uint64 `json:"mostFree"`

	date int64 // of End
}

func (q *quanta) add(later *quanta) {
	if q.Heartbeats == 0 || later.Shortest < q.Shortest {
		q.Shortest = later.Shortest
	}
	if later.MostFree > 0 && (q.MostFree == 0 || later.LeastFree < q.LeastFree) {
		q.LeastFree = later.LeastFree
	}
	q.End = later.End
	q.date = later.date
	q.Heartbeats += later.Heartbeats
	q.Count += later.Count
	q.Total += later.Total
	q.Longest = max(q.Longest, later.Longest)
	q.LongestWait = max(q.LongestWait, later.LongestWait)
	q.MostFree = max(q.MostFree, later.MostFree)
}

// heartbeats is all that a metronome log tells of its quanta.
type heartbeats struct {
	All     quanta   `json:"all"`
	ByPhase []quanta `json:"byPhase"`
	// Beats has each heartbeat, or once they are too many, the sum of those in each step of time.
	Beats []quanta `json:"beats"`
	step  time.Duration
}

func newHeartbeats() *heartbeats { return &heartbeats{ByPhase: []quanta{}, Beats: []quanta{}} }

// Heartbeat adds a metronome log's sum of some quanta. Call it in order among the events.
func (c *Capture) Heartbeat(b verbose.Heartbeat) {
	beat := quanta{
		End: b.End, date: b.Date, Heartbeats: 1, Count: b.Quanta, Total: b.Total(),
		Shortest: b.Shortest, Longest: b.Longest, LongestWait: b.LongestWait, LeastFree: b.LeastFree, MostFree: b.MostFree,
	}
	c.heartbeats.All.add(&beat)
	c.heartbeats.addToPhase(clip(b.Phase, maxName), &beat)
	c.heartbeats.addToTimeline(&beat)
	c.origin.seeDate(dated{b.End, b.Date})
}

func (h *heartbeats) addToPhase(phase string, beat *quanta) {
	i := slices.IndexFunc(h.ByPhase, func(q quanta) bool { return q.Phase == phase })
	switch {
	case i >= 0:
		h.ByPhase[i].add(beat)
	case phase != "" && len(h.ByPhase) < maxPhases:
		first := *beat
		first.Phase = phase
		h.ByPhase = append(h.ByPhase, first)
	}
}

func (h *heartbeats) addToTimeline(beat *quanta) {
	if last := len(h.Beats) - 1; h.step > 0 && last >= 0 && h.Beats[last].End/h.step == beat.End/h.step {
		h.Beats[last].add(beat)
		return
	}
	h.Beats = append(h.Beats, *beat)
	for len(h.Beats) > maxBeats {
		crowded := h.Beats
		h.Beats = nil
		h.step = cmp.Or(2*h.step, time.Second)
		for i := range crowded {
			h.addToTimeline(&crowded[i])
		}
	}
}

func (h *heartbeats) finish(note noter) *heartbeats {
	if h.step > 0 {
		note("The timeline and the charts sum the heartbeats of every %v.", h.step)
	}
	return h
}
