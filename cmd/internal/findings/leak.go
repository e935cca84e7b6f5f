package findings

import (
	"time"

	"github.com/heapsim/heapsim/internal/units"
)

// leak finds live data that grows steadily, and is still growing when the log ends.
type leak struct {
	run *run
	// timed says that progress is a time, as under metronome.
	timed      bool
	exhaustion *outOfMemory
	unloading  *classUnloading

	// live has the good estimates of the live data, and used what every collection left.
	live, used series
	// held stands in where the estimates are poor. It has what each trace of the whole heap left in use, or
	// for a mark phase leastUsed, the least since the trace before.
	held      series
	leastUsed point
	// lastTraced is the latest estimate, good or poor.
	lastTraced float64
	traces     uint64
	young      uint64
	// survivors sums what partial collections kept of eden.
	survivors uint64
}

func watchLeak(r *run, c *collections, exhaustion *outOfMemory, unloading *classUnloading) *leak {
	l := &leak{run: r, exhaustion: exhaustion, unloading: unloading}
	c.subscribe(l.see)
	return l
}

func (l *leak) see(c *collection) {
	// A program that has run out of memory drops its data as it dies, which does not undo the leak.
	if c.scope == scopeNone || c.total == 0 || l.ranOut() {
		return
	}
	l.timed = c.end == nil
	used := point{at: c.at, progress: c.progress, bytes: float64(c.used), rough: true, paused: l.run.paused}
	if c.scope != scopeMark {
		l.used.add(used)
		if l.leastUsed.bytes == 0 || used.bytes < l.leastUsed.bytes {
			l.leastUsed = used
		}
	}
	if c.scope == scopeYoung {
		l.young++
		l.survivors = sum(l.survivors, c.survivors)
		return
	}
	l.seeTrace(c, used)
	l.leastUsed = point{}
}

// seeTrace takes a collection that traced the whole heap.
func (l *leak) seeTrace(c *collection, used point) {
	live := used
	live.bytes = float64(c.live.bytes)
	live.rough = false
	blind := c.live.withoutArrays && ratio(live.bytes, used.bytes) < leastScannedShare(c.scope)
	if !c.live.withGaps && !blind {
		l.live.add(live)
	}
	if c.scope == scopeMark {
		used = l.leastUsed
	}
	mayMissArrays := c.live.withoutArrays && live.bytes < used.bytes/2
	if wanted := c.live.withGaps || mayMissArrays || len(l.held.points) > 0; wanted && used.bytes > 0 {
		used.rough = live.bytes < used.bytes || c.live.withGaps
		l.held.add(used)
	}
	l.traces++
	l.lastTraced = live.bytes
}

// leastScannedShare is the share of the use below which a mark has met mostly arrays. After a mark phase, use includes the garbage.
func leastScannedShare(s scope) float64 {
	if s == scopeMark {
		return 0.01
	}
	return 0.125
}

// origin is the empty heap. It lies on a rise only if the program leaked from the start.
func (l *leak) origin() point { return point{at: place{time: l.run.first}} }

func (l *leak) ranOut() bool { return l.exhaustion.failures > 0 }

func (l *leak) finding() *Finding {
	r, confirmed := l.confirmedRise(&l.live)
	if !confirmed {
		r, confirmed = l.confirmedRise(&l.held)
	}
	if !confirmed {
		var suspected bool
		if r, suspected = l.suspectedRise(); !suspected {
			return nil
		}
	}
	first, last, grown := r.first(), r.last(), r.growth()
	if l.ranOut() && confirmed {
		// The last collections follow so closely that they share a point. Their time counts too.
		last = l.used.latest
		last.bytes = max(r.last().bytes, l.lastTraced)
		last.rough = false
		grown = last.bytes - first.bytes
	}
	took := last.at.time - first.at.time
	perSecond := ratio(grown, took.Seconds())
	if perSecond <= 0 {
		return nil
	}
	running := took - (last.paused - first.paused)
	f := &Finding{
		Kind:   "leak",
		Advice: "Compare two heap dumps, taken some time apart, to see what grows. A cache that is still filling looks the same.",
		Figures: map[string]int64{
			"bytesPerSecond": figure(perSecond), "bytesPerRunningSecond": figure(ratio(grown, running.Seconds())),
			"grownBytes": figure(grown), "liveBytes": figure(last.bytes), "growingNs": int64(took),
			"wholeHeapCollections": figure(l.traces),
		},
		Evidence: r.evidence(),
	}

	var summary sentences
	summary.addf("What collections left grew steadily by %s a second, to %s after %s.", size(perSecond), size(last.bytes), span(took))
	if room := float64(l.run.maxHeap) - last.bytes; room > 0 && !l.ranOut() {
		untilFull := figure(room / perSecond * float64(time.Second))
		f.Figures["untilFullNs"] = untilFull
		summary.addf("At that rate it fills the heap in another %s.", span(time.Duration(untilFull)))
	}
	switch {
	case !confirmed:
		summary.add("Too few collections traced the whole heap to show that it is all alive.")
	case last.rough:
		summary.add("That includes the gaps between survivors, which this log does not tell apart.")
	}
	if u := l.unloading; u.firstLoaded > 0 && u.lastLoaded/2 >= u.firstLoaded {
		summary.addf("The class loaders grew from %s to %s.", units.FormatCount(u.firstLoaded), units.FormatCount(u.lastLoaded))
	}
	f.Summary = summary.String()
	return f
}
