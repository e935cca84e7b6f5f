package findings

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

// rule looks for one kind of trouble.
type rule interface {
	// finding returns nil if the run so far does not have the trouble.
	finding() *Finding
}

// Watcher listens to a run. Its memory does not grow with the run's length.
type Watcher struct {
	rules      []rule
	heartbeats []func(*verbose.Heartbeat)
}

// Watch subscribes a Watcher to h. Call it before the first event.
func Watch(h *hooks.Hooks) *Watcher {
	// The run and the collections subscribe first, so that a rule sees them up to date.
	r := watchRun(h)
	collections := watchCollections(h, r)
	metronome := watchMetronome(h, r, collections)
	exhaustion := watchOutOfMemory(h, r, collections)
	safepoints := watchSafepoints(h, r)
	unloading := watchClassUnloading(h, r)
	return &Watcher{
		rules: []rule{
			exhaustion,
			watchLeak(r, collections, exhaustion, unloading),
			watchExcessiveGC(h, r, collections),
			watchMemoryShortage(r, collections),
			watchCPUShortage(r, collections),
			watchBackOuts(h, r),
			watchPercolation(h, r),
			safepoints,
			watchExplicitGC(h, r),
			watchCompaction(h, r),
			watchEarlyTenuring(h, r),
			unloading,
		},
		heartbeats: []func(*verbose.Heartbeat){r.heartbeat, metronome.heartbeat, safepoints.heartbeat, unloading.heartbeat},
	}
}

// Heartbeat takes a metronome log's sum of some quanta, in its order among the events.
func (w *Watcher) Heartbeat(b verbose.Heartbeat) {
	for _, listener := range w.heartbeats {
		listener(&b)
	}
}

// Findings returns the troubles seen so far, the most serious kind first. It is never nil.
func (w *Watcher) Findings() []Finding {
	found := []Finding{}
	for _, r := range w.rules {
		if f := r.finding(); f != nil {
			found = append(found, *f)
		}
	}
	return found
}
