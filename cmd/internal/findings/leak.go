package findings

import (
	"time"

	"github.com/heapsim/heapsim/internal/units"
)

// leak finds live data that grows steadily, and is still growing when the log ends.
type leak struct {
	run         *run
	collections *collections
	exhaustion  *outOfMemory
	unloading   *classUnloading

	// live has the collections that traced the whole heap, and used all that freed anything.
	live, used series
	young      uint64
	// survivors sums what partial collections kept of eden.
	survivors uint64
}

func watchLeak(r *run, c *collections, exhaustion *outOfMemory, unloading *classUnloading) *leak {
	l := &leak{run: r, collections: c, exhaustion: exhaustion, unloading: unloading}
	c.subscribe(l.see)
	return l
}

func (l *leak) see(c *collection) {
	// A program that has run out of memory drops its data as it dies, which does not undo the leak.
	if c.scope == scopeNone || c.total == 0 || l.exhaustion.failures > 0 {
		return
	}
	if c.scope >= scopeMark {
		l.live.add(point{c.at, c.progress, float64(c.live)})
	}
	if c.scope != scopeMark {
		l.used.add(point{c.at, c.progress, float64(c.used)})
	}
	if c.scope == scopeYoung {
		l.young++
		l.survivors = sum(l.survivors, c.survivors)
	}
}

func (l *leak) finding() *Finding {
	r, confirmed := l.confirmedRise()
	if !confirmed {
		var suspected bool
		if r, suspected = l.suspectedRise(); !suspected {
			return nil
		}
	}
	first, last := r.points[0], r.points[len(r.points)-1]
	took := last.at.time - first.at.time
	perSecond := ratio(r.growth(), took.Seconds())
	if perSecond == 0 {
		return nil
	}

	var summary sentences
	subject := "The live data"
	if !confirmed {
		subject = "The data that survives"
	}
	summary.addf("%s grew steadily by %s a second, to %s after %s.", subject, size(perSecond), size(last.bytes), span(took))
	figures := map[string]int64{
		"bytesPerSecond": figure(perSecond), "grownBytes": figure(r.growth()), "liveBytes": figure(last.bytes),
		"growingNs": int64(took), "wholeHeapCollections": figure(l.live.count),
	}
	if room := float64(l.run.maxHeap) - last.bytes; room > 0 && l.exhaustion.failures == 0 {
		figures["untilFullNs"] = figure(room / perSecond * float64(time.Second))
		summary.addf("At that rate it fills the heap in another %s.", span(time.Duration(figures["untilFullNs"])))
	}
	advice := "Compare two heap dumps, taken some time apart, to see what grows. A cache that is still filling looks the same."
	if !confirmed {
		summary.add("Too few collections traced the whole heap to show that it is all alive.")
	}
	if u := l.unloading; u.firstLoaded > 0 && u.lastLoaded/2 >= u.firstLoaded {
		summary.addf("The class loaders grew from %s to %s.", units.FormatCount(u.firstLoaded), units.FormatCount(u.lastLoaded))
	}
	return &Finding{Kind: "leak", Summary: summary.String(), Advice: advice, Figures: figures, Evidence: r.evidence()}
}

// evidence picks collections from all along the rise.
func (r rise) evidence() []Evidence {
	points := r.collections()
	shown := make([]Evidence, min(len(points), maxEvidence))
	for i := range shown {
		p := points[i*(len(points)-1)/max(len(shown)-1, 1)]
		shown[i] = p.at.evidence(size(p.bytes) + " remained")
	}
	return shown
}
