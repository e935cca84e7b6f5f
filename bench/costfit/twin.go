package main

import (
	"context"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// reach counts the objects that the traces of one kind have come to.
type reach struct{ objects, far uint64 }

// scatter is the share of those objects that were far, or unknownScatter if there were too few to tell.
func (r reach) scatter() float64 {
	const enough = 10_000
	if r.objects < enough {
		return unknownScatter
	}
	return float64(r.far) / float64(r.objects)
}

// twin is what a run's twin in the simulator tells, and a log cannot.
type twin struct {
	scavenge, copyForward, mark reach
	// marks counts the marks that ended, and markedBytes what they scanned.
	marks, markedBytes uint64
	// sweeps counts the sweeps, and usedBytes adds up the heap in use as each began.
	sweeps, usedBytes uint64
	meanObjectBytes   uint64
}

func runTwin(args []string) (twin, error) {
	var t twin
	if args == nil {
		return t, nil
	}
	config, err := heapsim.Config{}.With(args...)
	if err != nil {
		return t, err
	}
	config.BootHeap = true
	var machine *vm.VM
	config.Observer.Start = func(v *vm.VM) { machine = v }
	config.Subscribe = func(h *hooks.Hooks) { t.listen(h, func() *vm.VM { return machine }) }
	result, err := heapsim.Run(context.Background(), config)
	t.meanObjectBytes = result.AllocatedBytes / max(result.AllocatedObjects, 1)
	return t, err
}

func (t *twin) listen(h *hooks.Hooks, machine func() *vm.VM) {
	var atStart reach
	start := func() { atStart.objects, atStart.far = machine().Reached() }
	end := func(total *reach) {
		objects, far := machine().Reached()
		total.objects += objects - atStart.objects
		total.far += far - atStart.far
	}
	h.ScavengeStart.Subscribe(func(*hooks.ScavengeStart) { start() })
	h.ScavengeEnd.Subscribe(func(*hooks.ScavengeEnd) { end(&t.scavenge) })
	h.CopyForwardStart.Subscribe(func(*hooks.CopyForwardStart) { start() })
	h.CopyForwardEnd.Subscribe(func(*hooks.CopyForwardEnd) { end(&t.copyForward) })
	h.MarkStart.Subscribe(func(*hooks.MarkStart) { start() })
	h.MarkEnd.Subscribe(func(e *hooks.MarkEnd) {
		end(&t.mark)
		t.marks++
		t.markedBytes += e.MarkStats.BytesScanned
	})
	var heapBytes, freeBytes uint64
	h.GCCycleStart.Subscribe(func(e *hooks.GCCycleStart) { heapBytes = e.CommonData.TenureTotalBytes })
	h.MetronomeIncrementStart.Subscribe(func(e *hooks.MetronomeIncrementStart) { freeBytes = e.HeapFree })
	h.SweepStart.Subscribe(func(*hooks.SweepStart) {
		t.sweeps++
		t.usedBytes += heapBytes - freeBytes
	})
}
