package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// reach counts the objects that one trace came to, and says when it ended.
type reach struct{ objects, far, allocatedBytes uint64 }

// traces are those of one kind, in order.
type traces []reach

func (all traces) total() (sum reach) {
	for _, r := range all {
		sum.objects += r.objects
		sum.far += r.far
	}
	return sum
}

// scatterAt is the share of far objects in the trace nearest to that point of the program. It
// changes as a program goes on, since data that is built in order is later replaced at random.
func (all traces) scatterAt(allocatedBytes uint64) float64 {
	const enough = 1000
	telling := slices.DeleteFunc(slices.Clone(all), func(r reach) bool { return r.objects < enough })
	if len(telling) == 0 {
		return unknownScatter
	}
	distance := func(r reach) uint64 {
		return max(r.allocatedBytes, allocatedBytes) - min(r.allocatedBytes, allocatedBytes)
	}
	return slices.MinFunc(telling, func(a, b reach) int { return cmp.Compare(distance(a), distance(b)) }).scatter()
}

func (r reach) scatter() float64 { return float64(r.far) / float64(r.objects) }

// twin is what a run's twin in the simulator tells, and a log cannot.
type twin struct {
	scavenge, copyForward, mark, rememberedScan traces
	markedBytes                                 uint64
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
	end := func(all *traces) {
		objects, far := machine().Reached()
		*all = append(*all, reach{objects - atStart.objects, far - atStart.far, machine().Allocated().Bytes})
	}
	h.ScavengeStart.Subscribe(func(*hooks.ScavengeStart) { start() })
	h.ScavengeEnd.Subscribe(func(*hooks.ScavengeEnd) { end(&t.scavenge) })
	h.CopyForwardStart.Subscribe(func(*hooks.CopyForwardStart) { start() })
	h.CopyForwardEnd.Subscribe(func(*hooks.CopyForwardEnd) { end(&t.copyForward) })
	h.ConcurrentRememberedSetScanStart.Subscribe(func(*hooks.ConcurrentRememberedSetScanStart) { start() })
	h.ConcurrentRememberedSetScanEnd.Subscribe(func(*hooks.ConcurrentRememberedSetScanEnd) { end(&t.rememberedScan) })
	h.MarkStart.Subscribe(func(*hooks.MarkStart) { start() })
	h.MarkEnd.Subscribe(func(e *hooks.MarkEnd) {
		end(&t.mark)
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
