package findings

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

const (
	// Every server unloads some classes. It is churn at churnPerSecond, given minChurn classes or loaders in all.
	churnPerSecond = 1000
	minChurn       = 100
	// slowUnloading is a time for one unloading that is trouble whatever the rate. One thread does it, in the pause.
	slowUnloading = 100 * time.Millisecond
)

// classUnloading finds a churn of classes, and unloading that holds up a pause.
type classUnloading struct {
	run              *run
	loaders, classes uint64
	time, longest    time.Duration
	began            int64 // the timestamp of the latest unloading's start
	// firstLoaded and lastLoaded count the class loaders that the first and the latest unloading left.
	firstLoaded, lastLoaded uint64
	examples                examples
}

func watchClassUnloading(h *hooks.Hooks, r *run) *classUnloading {
	u := &classUnloading{run: r}
	// A log tells the time between the two events, and not the payload's own duration.
	h.ClassUnloadingStart.Subscribe(func(e *hooks.ClassUnloadingStart) { u.began = e.Timestamp })
	h.ClassUnloadingEnd.Subscribe(func(e *hooks.ClassUnloadingEnd) {
		u.see(r.place(e), e.ClassLoaderCount, e.ClassesCount, time.Duration(e.Timestamp-u.began))
		u.lastLoaded = excess(e.ClassLoaderCandidates, e.ClassLoaderCount)
		if u.firstLoaded == 0 {
			u.firstLoaded = u.lastLoaded
		}
	})
	return u
}

func (u *classUnloading) heartbeat(b *verbose.Heartbeat) {
	u.see(placeOf(b), b.ClassLoadersUnloaded, b.ClassesUnloaded, 0)
}

func (u *classUnloading) see(at place, loaders, classes uint64, took time.Duration) {
	u.loaders = sum(u.loaders, loaders)
	u.classes = sum(u.classes, classes)
	u.time = longer(u.time, took)
	u.longest = max(u.longest, took)
	if loaders == 0 && classes == 0 && took < slowUnloading {
		return
	}
	// The count decides only where the log gives no time.
	u.examples.offer(at, float64(took)+float64(classes), func() string {
		text := "unloaded " + unloaded(loaders, classes)
		if took > 0 {
			text += " in " + span(took)
		}
		return text
	})
}

func unloaded(loaders, classes uint64) string {
	return count(classes, "class") + " and " + count(loaders, "class loader")
}

func (u *classUnloading) finding() *Finding {
	dropped := max(u.classes, u.loaders)
	perSecond := ratio(float64(dropped), u.run.elapsed().Seconds())
	if churns := dropped >= minChurn && perSecond >= churnPerSecond; !churns && u.longest < slowUnloading {
		return nil
	}
	var summary sentences
	summary.addf("Collections unloaded %s in a run of %s.", unloaded(u.loaders, u.classes), span(u.run.elapsed()))
	if u.time > 0 {
		summary.addf("That took %s, and at most %s at once.", span(u.time), span(u.longest))
	}
	return &Finding{
		Kind: "class-unloading", Summary: summary.String(),
		Advice: "Find what keeps making classes, such as reflection, proxies or scripts, and reuse them. -verbose:class names them.",
		Figures: map[string]int64{
			"classes": figure(u.classes), "classLoaders": figure(u.loaders), "unloadingNs": int64(u.time), "longestNs": int64(u.longest),
		},
		Evidence: u.examples.list(),
	}
}
