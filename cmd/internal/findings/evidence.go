package findings

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/heapsim/heapsim/verbose"
)

// maxEvidence is how many places a finding lists.
const maxEvidence = 5

// place is where in a run something happened.
type place struct {
	pause uint64
	time  time.Duration
	date  int64 // as in hooks.Stamp
}

func placeOf(b *verbose.Heartbeat) place { return place{time: b.End, date: b.Date} }

func (p place) evidence(text string) Evidence {
	e := Evidence{Pause: p.pause, Time: p.time, Text: text}
	if p.date != 0 {
		e.Timestamp = time.UnixMilli(p.date).UTC().Format("2006-01-02T15:04:05.000")
	}
	return e
}

// examples keeps the weightiest places that it is offered, in their order. Of equals it keeps the earliest.
type examples struct {
	kept []example
}

type example struct {
	Evidence
	weight float64
}

// offer calls describe only for a place that is kept, since most are not.
func (x *examples) offer(at place, weight float64, describe func() string) {
	if len(x.kept) == maxEvidence {
		lightest := 0
		for i := range x.kept {
			if x.kept[i].weight <= x.kept[lightest].weight {
				lightest = i
			}
		}
		if weight <= x.kept[lightest].weight {
			return
		}
		x.kept = slices.Delete(x.kept, lightest, lightest+1)
	}
	x.kept = append(x.kept, example{at.evidence(describe()), weight})
}

// insist keeps a place, whatever else there is.
func (x *examples) insist(at place, text string) {
	x.offer(at, math.Inf(1), func() string { return text })
}

func (x *examples) clone() *examples { return &examples{slices.Clone(x.kept)} }

func (x *examples) list() []Evidence {
	list := make([]Evidence, len(x.kept))
	for i := range x.kept {
		list[i] = x.kept[i].Evidence
	}
	slices.SortStableFunc(list, func(a, b Evidence) int { return cmp.Compare(a.Time, b.Time) })
	return list
}
