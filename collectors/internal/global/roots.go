package global

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// markRoots takes a concurrent mark's next step through the roots, and reports whether that counts as
// a payment. A Java VM has more steps than OMR alone, even if they find nothing. With large TLHs,
// their number decides whether tracing starts before the next scavenge.
//
// Upstream: MM_ConcurrentMarkingDelegate::collectRoots.
func (m *concurrent) markRoots() (paid bool) {
	v := m.vm
	var cost vm.Cost
	switch m.state {
	case hooks.ConcurrentRootTracing:
		// The threads are only asked for their roots, and have answered by the next payment.
		m.progress.threadsScanned = uint64(len(v.Threads()))
		m.state = hooks.ConcurrentJNIRoots
		return true
	case hooks.ConcurrentJNIRoots:
		cost = m.trace.HeldRoots(m.marker.Mark)
		for _, t := range v.Threads() {
			cost += m.trace.ThreadRoots(t, m.marker.Mark)
		}
		m.state = hooks.ConcurrentTraceOnly
		if v.RunsJava() {
			m.state = hooks.ConcurrentClassRoots
		}
	case hooks.ConcurrentClassRoots:
		m.state = hooks.ConcurrentFinalizableRoots
		if v.UnloadsClasses() { // then they are no roots
			m.classes.mode = hooks.ScanClassesPending
			return false
		}
		cost = m.trace.ClassRoots(m.marker.Mark)
	case hooks.ConcurrentFinalizableRoots:
		cost = m.trace.FinalizerRoots(m.marker.Mark)
		m.state = hooks.ConcurrentStringRoots
	default: // the string table is weak, so there is nothing to mark
		m.state = hooks.ConcurrentTraceOnly
		return false
	}
	m.marker.Flush()
	v.Work(cost)
	m.helpers.resume()
	return true
}
