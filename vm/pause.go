package vm

import (
	containers "container/heap"
	"slices"
	"time"

	"github.com/heapsim/heapsim/hooks"
)

// Response is how the other threads answered a request to stop.
type Response struct {
	// Time runs from the request until the last thread stopped.
	Time time.Duration
	// MeanIdle is how long a thread, the requester included, waited for the last on average.
	MeanIdle time.Duration
	// Halted is how many threads were running and had to be stopped.
	Halted uint64
	// Last is the thread that stopped last, or the requester if there was none.
	Last *Thread
}

type pause struct {
	stopped     bool
	requestedAt time.Duration
	response    Response
	exclusive   int    // nested acquisitions
	collections uint64 // outermost ones ended, by which a thread knows that it was beaten
	beaten      bool
	verified    bool // in this pause
	increment   struct {
		start time.Duration
		cpu   time.Duration
	}
}

// StopWorld halts all other threads, and fires no event. The running thread must not wait or yield
// until ResumeWorld. Most collectors use AcquireExclusive instead.
func (v *VM) StopWorld() Response {
	t := v.current
	v.requestedAt = t.Now()
	r := Response{Last: t}
	var total time.Duration
	for _, k := range v.ready {
		if k.state == sleeping || k.clock.total < v.requestedAt {
			continue // it has no CPU, so it is at a safepoint already
		}
		reply := time.Duration(v.Costs.SafepointReply/Nanosecond) + k.clock.total - v.requestedAt - v.putOff(k)
		if reply > r.Time || reply == r.Time && k.thread.id > r.Last.id {
			r.Time, r.Last = reply, k.thread
		}
		r.Halted++
		total += reply
	}
	r.MeanIdle = r.Time - total/time.Duration(r.Halted+1)
	t.task.clock.total += r.Time
	v.stopped, v.verified, v.response = true, false, r
	return r
}

// putOff is the part of a task's slice that this pause interrupts, and that it does afterwards.
func (v *VM) putOff(k *task) time.Duration {
	if k.state != running {
		return 0
	}
	return max(k.pollsUntil-v.requestedAt, 0)
}

// ResumeWorld lets the other threads go on.
func (v *VM) ResumeWorld() {
	if !v.verified {
		v.Verify()
	}
	now := v.current.Now()
	for cpu := range v.cpuFreeAt {
		v.cpuFreeAt[cpu] = now
	}
	for _, k := range v.ready {
		if left := v.putOff(k); left > 0 {
			k.clock.total, k.pollsUntil = now+left, now+left
			v.cpuFreeAt[k.cpu] = k.clock.total
		}
	}
	for _, k := range slices.Concat(v.ready, v.urgent) {
		k.clock.total = max(k.clock.total, now)
	}
	containers.Init(&v.ready)
	containers.Init(&v.urgent)
	v.observeSlice(v.current, now)
	v.stopped, v.sliceStart = false, now
}

// Stopped reports whether the world is stopped.
func (v *VM) Stopped() bool { return v.stopped }

// AcquireExclusive stops the world and begins a pause. Calls nest.
func (v *VM) AcquireExclusive() {
	if v.exclusive++; v.exclusive > 1 {
		return
	}
	if v.traits.PauseRequested != nil {
		v.traits.PauseRequested()
	}
	r := v.StopWorld()
	v.Hooks.ExclusiveAccess.Fire(hooks.ExclusiveAccess{})
	v.Hooks.ExclusiveAccessAcquire.Fire(hooks.ExclusiveAccessAcquire{
		ExclusiveAccessTime: int64(r.Time), MeanIdleTime: int64(r.MeanIdle), HaltedThreads: r.Halted,
		LastResponder: hooks.ThreadID(r.Last.id), LastResponderName: r.Last.name,
		WaitedForCritical: r.Last != v.current && len(r.Last.pinned) > 0,
	})
	v.Work(v.Costs.PauseFixed)
}

// ReleaseExclusive undoes one AcquireExclusive.
func (v *VM) ReleaseExclusive() {
	if v.exclusive--; v.exclusive > 0 {
		return
	}
	v.Hooks.ExclusiveAccessRelease.Fire(hooks.ExclusiveAccessRelease{})
	v.beaten = false
	v.ResumeWorld()
}

// Response tells how the latest pause began.
func (v *VM) Response() Response { return v.response }

// StartData is the payload that the events at the head of a pause share.
func (v *VM) StartData() hooks.StartData {
	r, a := &v.response, &v.flushed
	return hooks.StartData{
		CommonData:          v.collector.Usage(),
		ExclusiveAccessTime: int64(r.Time), MeanExclusiveAccessIdleTime: int64(r.MeanIdle),
		LastResponder: hooks.ThreadID(r.Last.id), LastResponderName: r.Last.name,
		HaltedThreads: r.Halted, BeatenByOtherThread: hooks.Flag(v.beaten),
		TLHAllocCount: a.TLHs.Objects, TLHAllocBytes: a.TLHs.Bytes, TLHRequestedBytes: a.TLHRequestedBytes,
		NonTLHAllocCount: a.Direct.Objects, NonTLHAllocBytes: a.Direct.Bytes,
	}
}

// EndData is the payload that the events at the end of a pause share.
func (v *VM) EndData() hooks.EndData { return hooks.EndData{CommonData: v.collector.Usage()} }

// StartIncrement fires GC_INCREMENT_START, and charges an increment's fixed cost. The vm fills in
// the common data and the pending finalizers of stats.
func (v *VM) StartIncrement(cycle hooks.CycleType, stats hooks.HeapStats) {
	v.increment.start, v.increment.cpu = v.Now(), v.pausedCPU.total
	v.Hooks.GCIncrementStart.Fire(hooks.GCIncrementStart{
		Stats: v.complete(stats), CycleType: cycle, Allocation: v.flushed.event(), ProcessTime: int64(v.CPUTime().Total()),
	})
	v.Work(v.Costs.CollectionFixed)
}

// EndIncrement fires GC_INCREMENT_END, with the CPU time used since StartIncrement. SystemTime is
// the part of it that went on resizing the heap.
func (v *VM) EndIncrement(cycle hooks.CycleType, stats hooks.HeapStats, systemTime time.Duration) {
	busy := v.pausedCPU.total - v.increment.cpu
	available := (v.Now() - v.increment.start) * time.Duration(min(v.GCThreads(), v.CPUs()))
	v.Hooks.GCIncrementEnd.Fire(hooks.GCIncrementEnd{
		Stats: v.complete(stats), CycleType: cycle, ActiveThreads: uint64(v.GCThreads()),
		UserTime: int64(max(busy-systemTime, 0)), SystemTime: int64(systemTime), StallTime: int64(max(available-busy, 0)),
	})
}

func (v *VM) complete(stats hooks.HeapStats) hooks.HeapStats {
	stats.CommonData, stats.PendingFinalizers = v.collector.Usage(), v.pendingFinalizers()
	return stats
}

// SystemGC is System.gc(). It is a safepoint.
func (t *Thread) SystemGC() { t.RequestGC(hooks.GCSystemGC) }

// RequestGC asks for a collection under one of the explicit GC codes. It is a safepoint.
func (t *Thread) RequestGC(code hooks.GCCode) {
	v := t.vm
	t.mustRun("RequestGC")
	if !code.Explicit() {
		t.misuse("RequestGC", "%q is not an explicit GC code", code)
	}
	t.safepoint()
	disabled := v.settings.DisableExplicitGC && (code == hooks.GCSystemGC || code == hooks.GCExplicitNotAggressive)
	switch {
	case disabled || v.traits.NoExplicitGC:
		return
	case v.traits.OwnPauses:
		v.collector.Collect(code)
	default:
		v.AcquireExclusive()
		v.Hooks.SystemGCStart.Fire(hooks.SystemGCStart{GCCode: code, GCStartData: v.StartData()})
		v.collector.Collect(code)
		v.Hooks.SystemGCEnd.Fire(hooks.SystemGCEnd{ExclusiveAccessTime: int64(v.response.Time), GCEndData: v.EndData()})
		v.ReleaseExclusive()
	}
	if v.traits.Collected != nil {
		v.traits.Collected(code)
	}
	t.renew()
}

// Idle sleeps for d, after a collection if Settings.GCOnIdle is set.
func (t *Thread) Idle(d time.Duration) {
	if t.vm.settings.GCOnIdle {
		t.RequestGC(hooks.GCIdle)
	}
	t.Sleep(d)
}

// SetSoftMx changes the soft limit on the heap's size. Zero removes it.
func (t *Thread) SetSoftMx(bytes uint64) {
	t.mustRun("SetSoftMx")
	if err := t.vm.SetSoftMx(bytes); err != nil {
		t.misuse("SetSoftMx", "%v", err)
	}
}

// CheckpointRestore collects, as for a checkpoint, and goes on as a restored VM does. It reports
// false, and does nothing, under a policy that cannot be checkpointed. It is a safepoint.
func (t *Thread) CheckpointRestore() bool {
	v := t.vm
	t.mustRun("CheckpointRestore")
	if v.traits.NoCheckpoint {
		t.safepoint()
		return false
	}
	t.RequestGC(hooks.GCCheckpoint)
	v.Hooks.Reinitialized.Fire(hooks.Reinitialized{GCThreads: uint64(v.GCThreads()), SoftMx: v.SoftMx()})
	return true
}
