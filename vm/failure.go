package vm

import "github.com/heapsim/heapsim/hooks"

// obtain gets memory from the collector, collecting if need be. Exclusive access, once taken, is
// kept until the allocation ends.
func (v *VM) obtain(r *Request) bool {
	granted := v.collector.Allocate(r)
	switch {
	case granted:
		return true
	case v.traits.OwnPauses || v.pause.exclusive():
		return v.collector.AllocationFailed(r)
	case v.regionOutlastsCollection():
		v.awaitCriticalRegions()
		return v.obtain(r)
	}
	return v.stopAndObtain(r)
}

// stopAndObtain takes exclusive access to collect for a failed request. A thread that another beats
// to it first tries the memory that the other has freed. If it is beaten twice, it tries once more
// with the world stopped.
//
// Upstream: MM_MemorySubSpaceFlat::allocationRequestFailed.
func (v *VM) stopAndObtain(r *Request) bool {
	beaten := v.raceToCollect()
	if beaten {
		granted := v.collector.Allocate(r)
		if granted {
			return true
		}
		beaten = v.raceToCollect()
	}
	v.AcquireExclusive()
	v.pause.beaten = beaten
	if beaten {
		granted := v.collector.Allocate(r)
		if granted {
			v.Hooks.AcquiredExclusiveToSatisfyAllocation.Fire(hooks.AcquiredExclusiveToSatisfyAllocation{
				BytesRequested: r.Size, SubSpaceTypeFlags: v.traits.NewSpace,
			})
			return true
		}
	}
	return v.collector.AllocationFailed(r)
}

// raceToCollect lets the threads on other CPUs run while this one asks for exclusive access, and
// reports whether one of them collected first. Threads that wait for a CPU take no part in the race.
func (v *VM) raceToCollect() (beaten bool) {
	before := v.collections.ended
	v.Work(v.Costs.ExclusiveRequest)
	v.letOthersCatchUp()
	return v.collections.ended != before
}

// AllocationCycle brackets one space's attempt to make room for a failed request with its events,
// and returns what attempt does.
func (v *VM) AllocationCycle(r *Request, space hooks.SubSpace, attempt func() bool) bool {
	v.StartAllocationCycle(r, space)
	ok := attempt()
	v.EndAllocationCycle(space)
	return ok
}

// StartAllocationCycle fires ALLOCATION_FAILURE_CYCLE_START, after ALLOCATION_FAILURE_START if this
// is the request's first. The vm fires ALLOCATION_FAILURE_END.
func (v *VM) StartAllocationCycle(r *Request, space hooks.SubSpace) {
	if !r.failed {
		r.failed = true
		v.Hooks.AllocationFailureStart.Fire(hooks.AllocationFailureStart{
			RequestedBytes: r.Size, GCStartData: v.StartData(), SubSpaceType: space, Tenure: r.Tenured,
		})
	}
	v.Hooks.AllocationFailureCycleStart.Fire(hooks.AllocationFailureCycleStart{
		RequestedBytes: r.Size, GCStartData: v.StartData(), SubSpaceType: space,
	})
}

// EndAllocationCycle fires ALLOCATION_FAILURE_CYCLE_END.
func (v *VM) EndAllocationCycle(space hooks.SubSpace) {
	v.Hooks.AllocationFailureCycleEnd.Fire(hooks.AllocationFailureCycleEnd{
		ExclusiveAccessTime: v.pause.accessTime(), SubSpaceType: space, GCEndData: v.EndData(),
	})
}

// endAllocationFailure reports how the request ended, if it had failed, and ends its pause, if it had one.
func (v *VM) endAllocationFailure(r *Request, succeeded bool) {
	if r.failed {
		v.Hooks.FailedAllocationCompleted.Fire(hooks.FailedAllocationCompleted{
			Succeeded: hooks.Flag(succeeded), BytesRequested: r.Size,
		})
		v.Hooks.AllocationFailureEnd.Fire(hooks.AllocationFailureEnd{
			ExclusiveAccessTime: v.pause.accessTime(), GCEndData: v.EndData(),
			AllocDescription: hooks.AllocDescription{
				BytesRequested: r.Size, Succeeded: succeeded, Placement: r.Placement,
			},
		})
	}
	if v.pause.exclusive() {
		v.ReleaseExclusive()
	}
}
