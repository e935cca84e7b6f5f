package metronome

import (
	"fmt"
	"time"

	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/vmdefault"
	"github.com/heapsim/heapsim/vm"
)

// name is what follows -Xgcpolicy:.
const name = "metronome"

// Policy describes the collector, so that it can be chosen by name and tuned by options.
func Policy() collectors.Policy {
	return collectors.Policy{
		Name:    name,
		Summary: "Marks and sweeps in pauses of 3 ms that a clock schedules; never moves an object",
		New:     setUp,
		Options: []*option.Group{options},
		Search: []string{
			"-Xgc:targetPauseTime={1 10}", "-Xgc:targetUtilization={30 50 90}", "-Xgc:noSynchronousGCOnOOM",
			"-XXgc:trigger={12% 25% 75%}", "-XXgc:headroom={64k 25%}",
		},
	}
}

var (
	options       = option.NewGroup("Metronome")
	defaultValues = DefaultSettings()

	beatOption        = option.TargetPauseTime.DefaultFor(name, options, int(defaultValues.Beat.Milliseconds()))
	utilizationOption = options.Percent("-Xgc:targetUtilization=", "The application's percentage of each time window").
				Default(defaultValues.TargetUtilization).Within(1, 99)
	synchronousOption = options.Switch("-Xgc:synchronousGCOnOOM", "Finish the cycle in one pause when memory runs out").
				Default(defaultValues.SynchronousOnExhaustion).UndoneBy("-Xgc:noSynchronousGCOnOOM")
	triggerOption  = options.Size("-XXgc:trigger=", "The bytes in use that start the first cycle").DefaultText("half of `-Xmx`")
	headroomOption = options.Size("-XXgc:headroom=", "Least room between what a cycle leaves and the next trigger").
			Default(defaultValues.Headroom)
	windowOption = options.Count("-XXgc:timeInterval=", "The time window, in microseconds").
			DefaultText(fmt.Sprintf("%d quanta", beatsPerWindow)).AtLeast(1)
)

func setUp(setup *collectors.Setup) (vm.Collector, error) {
	o := setup.Options
	if err := limitThreads(setup); err != nil {
		return nil, err
	}
	if option.EnableCRIUSupport.Get(o) {
		return nil, jvmopt.Refuse(jvmopt.NoCheckpoints, "%s: metronome does not support checkpoints", option.EnableCRIUSupport.Typed(o))
	}
	option.RegionSize.Disregard(o)
	// The whole heap is committed from the start.
	if setup.InitialHeap != setup.MaxHeap {
		option.Xms.Disregard(o)
		option.InitialRAMPercentage.Disregard(o)
	}
	if setup.SoftMx != setup.MaxHeap {
		option.Xsoftmx.Disregard(o)
	}
	setup.StatedInitialHeap = setup.MaxHeap

	s := DefaultSettings()
	if err := fillTime(o, beatOption, &s.Beat, time.Millisecond, MaxBeat); err != nil {
		return nil, err
	}
	if err := fillTime(o, windowOption, &s.Window, time.Microsecond, MaxWindow); err != nil {
		return nil, err
	}
	utilizationOption.Fill(o, &s.TargetUtilization)
	synchronousOption.Fill(o, &s.SynchronousOnExhaustion)
	triggerOption.Fill(o, &s.Trigger)
	headroomOption.Fill(o, &s.Headroom)
	option.Xgcworkpackets.Fill(o, &s.WorkPackets)
	return New(s), nil
}

// limitThreads keeps to a CPU for each GC thread. Only a fixed number that is too high is an error.
//
// Upstream: MM_Scheduler::startUpThreads.
func limitThreads(setup *collectors.Setup) error {
	o := setup.Options
	threads := vmdefault.GCThreads(setup.GCThreads, setup.MaxGCThreads, setup.ActiveCPUs)
	if threads <= setup.CPUs {
		return nil
	}
	refusal := jvmopt.Refuse(jvmopt.CollectorNotBegun,
		"metronome cannot have more GC threads than the machine's %d CPUs (see -cpus), and the options ask for %d", setup.CPUs, threads)
	if setup.GCThreads != 0 && !option.Xgcmaxthreads.Given(o) {
		refusal.Reason = option.Xgcthreads.Typed(o) + ": " + refusal.Reason
		return refusal
	}
	(*jvmopt.Set)(o).Tolerate(refusal)
	setup.GCThreads = setup.CPUs
	return nil
}

// fillTime is Fill for a time that is given as a count of some unit.
func fillTime(o *option.Set, count *option.Option[int], setting *time.Duration, unit, longest time.Duration) error {
	units := count.Or(o, int(*setting/unit))
	if units > int(longest/unit) {
		return fmt.Errorf("%s: metronome takes at most %d", count.Typed(o), longest/unit)
	}
	*setting = time.Duration(units) * unit
	return nil
}
