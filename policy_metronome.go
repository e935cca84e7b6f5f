package heapsim

import (
	"fmt"
	"time"

	"github.com/heapsim/heapsim/collectors/metronome"
	"github.com/heapsim/heapsim/vm"
)

var metronomePolicies = []Collector{{
	Name:    "metronome",
	Summary: "Marks and sweeps in pauses of 3 ms that a clock schedules; never moves an object",
	New:     newMetronome,
}}

func newMetronome(s *Setup) (vm.Collector, error) {
	o, m := s.options, metronome.DefaultSettings()
	if s.GCThreads > s.CPUs {
		return nil, fmt.Errorf("%s: metronome cannot have more GC threads than the machine's %d CPUs (see -cpus)",
			o.Typed("-Xgcthreads"), s.CPUs)
	}
	if o.Switch("-XX:+EnableCRIUSupport", false) {
		return nil, fmt.Errorf("%s: metronome does not support checkpoints", o.Typed("-XX:+EnableCRIUSupport"))
	}
	// The whole heap is committed from the start.
	if s.InitialHeap != s.MaxHeap {
		o.Disregard("-Xms", "-XX:InitialRAMPercentage")
	}
	if s.SoftMx != s.MaxHeap {
		o.Disregard("-Xsoftmx")
	}
	for _, span := range []struct {
		option        string
		value         *time.Duration
		unit, longest time.Duration
	}{
		{"-Xgc:targetPauseTime", &m.Beat, time.Millisecond, metronome.MaxBeat},
		{"-XXgc:timeInterval", &m.Window, time.Microsecond, metronome.MaxWindow},
	} {
		n := o.Int(span.option, int(*span.value/span.unit))
		if n > int(span.longest/span.unit) {
			return nil, fmt.Errorf("%s: metronome takes at most %d", o.Typed(span.option), span.longest/span.unit)
		}
		*span.value = time.Duration(n) * span.unit
	}
	m.TargetUtilization = o.Int("-Xgc:targetUtilization", m.TargetUtilization)
	m.Trigger = o.Size("-XXgc:trigger", m.Trigger)
	m.Headroom = o.Size("-XXgc:headroom", m.Headroom)
	m.SynchronousOnExhaustion = o.Switch("-Xgc:synchronousGCOnOOM", m.SynchronousOnExhaustion)
	m.WorkPackets = o.Int("-Xgcworkpackets", m.WorkPackets)
	return metronome.New(m), nil
}
