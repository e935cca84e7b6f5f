package vm

import (
	"fmt"
	"math"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
)

// NoSampling is the interval that stops allocation sampling.
const NoSampling = math.MaxUint64

// SetSamplingInterval has every thread fire OBJECT_ALLOCATION_SAMPLING each time that it has
// allocated so many bytes more. Zero samples every allocation, and [NoSampling] none.
//
// Upstream: j9gc_set_allocation_sampling_interval.
func (t *Thread) SetSamplingInterval(bytes uint64) {
	t.mustRun("SetSamplingInterval")
	t.settle()
	if t.vm.settings.SamplingInterval == 0 {
		for _, each := range t.vm.threads.mutators {
			each.sampled = 0
		}
	}
	t.vm.settings.SamplingInterval = max(bytes, 1)
	if bytes == NoSampling {
		t.vm.settings.SamplingInterval = 0
	}
	t.rebudget()
}

func (v *VM) samplingInterval() uint64 {
	if v.traits.NoSampling {
		return 0
	}
	return v.settings.SamplingInterval
}

// sample counts a slow allocation towards the next sample, and returns the object that the program
// is to get: a listener may name another.
//
// Upstream: traceAllocateObject.
func (t *Thread) sample(o heap.Ref, s Shape) heap.Ref {
	v := t.vm
	interval := v.samplingInterval()
	t.sampled += s.size
	if interval == 0 || t.sampled < interval {
		return o
	}
	t.sampled %= interval
	address := v.AddressOf(o)
	collections := v.collections.ended
	t.renew() // the listener may use the thread
	answer := v.Hooks.ObjectAllocationSampling.Fire(hooks.ObjectAllocationSampling{
		Object: address, Clazz: s.classID(), ObjectSize: s.size,
	})
	if answer == address && collections == v.collections.ended {
		return o
	}
	return t.objectAt("OBJECT_ALLOCATION_SAMPLING", answer)
}

// classID stands in for a class pointer. Objects of one shape share it.
func (s Shape) classID() uint64 {
	const sizeBits = 35 // enough for heap.MaxObjectSize
	return uint64(s.slots)<<sizeBits | s.size
}

// Address is where the object lies now, as events show it.
func (t *Thread) Address(object Ref) hooks.Address {
	return t.vm.AddressOf(t.objectOf("Address", object))
}

// At is the object that an event has just named, for a listener that is to Hold it.
func (t *Thread) At(address hooks.Address) Ref {
	t.mustRun("At")
	return t.ref(t.objectAt("At", address))
}

func (t *Thread) objectAt(call string, address hooks.Address) heap.Ref {
	if a := heap.Address(address - Address(0)); a < heap.MaxHeapSize {
		for o := range t.heap.Objects(heap.Range{Start: a, End: a + 1}) {
			return t.vm.loadWeak(t.heap.Resolve(o))
		}
	}
	t.vm.Fail(&UsageError{Thread: t.name, Call: call, Problem: fmt.Sprintf("no object lies at %v", address)})
	return heap.Null
}
