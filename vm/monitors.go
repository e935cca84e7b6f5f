package vm

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
)

// InflateMonitor gives an object a monitor, as waiting on it or contending for its lock does. The
// monitor lasts as long as the object, and does not keep it alive. An object has at most one.
func (t *Thread) InflateMonitor(object Ref) {
	o := t.objectOf("InflateMonitor", object)
	if !t.heap.Is(o, heap.Inflated) {
		t.heap.Set(o, heap.Inflated)
		t.vm.language.monitors.add(o, struct{}{})
	}
}

// sweepMonitors ends the monitors of dead objects. Every monitor is a candidate, even in a young trace.
//
// Upstream: MM_RootScanner::scanMonitorReferences.
func (tr *Trace) sweepMonitors(c Tracer) hooks.TableCounts {
	monitors := &tr.vm.language.monitors
	before := len(monitors.objects)
	monitors.filter(tr.vm.Heap, tr.Young, c.Survivor)
	return hooks.TableCounts{Candidates: uint64(before), Cleared: uint64(before - len(monitors.objects))}
}
