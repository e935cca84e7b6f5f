package findings

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

// metronome turns each of that policy's cycles into a [collection]. It has no increments that give the heap.
type metronome struct {
	run         *run
	collections *collections
	seen        bool
	// These are the free bytes of the cycle under way. They are 0 until the log tells them.
	freeAtStart, leastFree, latestFree uint64
	// synchronous says that latestFree is told, even if it is 0.
	synchronous bool
}

func watchMetronome(h *hooks.Hooks, r *run, c *collections) *metronome {
	m := &metronome{run: r, collections: c}
	h.MetronomeTriggerStart.Subscribe(func(*hooks.MetronomeTriggerStart) { m.seen = true })
	h.MetronomeSynchronousGCStart.Subscribe(func(e *hooks.MetronomeSynchronousGCStart) {
		m.seen = true
		m.leastFree = min(m.leastFree, e.HeapFree)
	})
	h.MetronomeSynchronousGCEnd.Subscribe(func(e *hooks.MetronomeSynchronousGCEnd) {
		m.synchronous = true
		m.latestFree = e.HeapFree
	})
	h.GCPostCycleEnd.Subscribe(m.endCycle)
	return m
}

func (m *metronome) heartbeat(b *verbose.Heartbeat) {
	m.seen = true
	if m.freeAtStart == 0 {
		m.freeAtStart = b.MostFree
		m.leastFree = b.LeastFree
	}
	m.leastFree = min(m.leastFree, b.LeastFree)
	m.latestFree = b.MostFree
}

func (m *metronome) endCycle(e *hooks.GCPostCycleEnd) {
	switch {
	case !m.seen:
	case hooks.Knows(e, &e.CommonData.TenureFreeBytes):
		m.publish(e, e.CommonData.TenureFreeBytes)
	case m.synchronous || m.latestFree > 0:
		m.publish(e, m.latestFree)
	}
	m.freeAtStart = 0
	m.latestFree = 0
	m.synchronous = false
}

// publish takes the heap's size from the start-up stanza, since metronome never resizes it.
func (m *metronome) publish(e hooks.Event, free uint64) {
	at := m.run.place(e)
	running := max(m.collections.latest.progress, float64(m.run.elapsed()-m.run.paused))
	used := excess(m.run.maxHeap, free)
	// A cycle keeps all that is allocated while it runs.
	floating := excess(m.freeAtStart, m.leastFree)
	m.collections.publish(collection{
		at: at, scope: scopeWhole, progress: running, free: free, used: used, total: m.run.maxHeap,
		live: estimate{bytes: excess(used, floating)},
	})
}
