package vm

import (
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

// pause is the state of the present pause, or of the latest one.
type pause struct {
	stopped       bool
	requestedAt   time.Duration
	response      Response
	depth         int  // nested acquisitions of exclusive access
	beaten        bool // the requester had to wait for another thread's collection
	verified      bool // the heap has been verified in this pause
	activeThreads int  // the GC threads in use, or 0 for all

	// The time, and the reading of the paused CPU meter, at the latest StartIncrement.
	incrementStart, incrementStartCPU time.Duration
}

func (p *pause) begin(requestedAt time.Duration, r Response) {
	p.stopped = true
	p.requestedAt = requestedAt
	p.response = r
	p.verified = false
}

// exclusive reports whether the running thread has exclusive access.
func (p *pause) exclusive() bool { return p.depth > 0 }

// acquire counts one acquisition of exclusive access, and reports whether it is the outermost.
func (p *pause) acquire() bool {
	p.depth++
	return p.depth <= 1
}

// release undoes one acquire, and reports whether it was the outermost.
func (p *pause) release() bool {
	p.depth--
	return p.depth <= 0
}

// accessTime is how long the other threads took to stop, as events give it.
func (p *pause) accessTime() int64 { return int64(p.response.Time) }

func (p *pause) startIncrement(now, pausedCPU time.Duration) {
	p.incrementStart = now
	p.incrementStartCPU = pausedCPU
}

// incrementTimes is the CPU time that the GC threads have used, and left unused, in the increment.
func (p *pause) incrementTimes(now, pausedCPU time.Duration, threads int) (busy, stalled time.Duration) {
	busy = pausedCPU - p.incrementStartCPU
	available := (now - p.incrementStart) * time.Duration(threads)
	return busy, max(available-busy, 0)
}

// StopWorld halts all other threads, and fires no event. The running thread must not wait or yield
// until ResumeWorld. Most collectors use AcquireExclusive instead.
func (v *VM) StopWorld() Response {
	t := v.current
	now := t.Now()
	r := v.scheduler.halt(t, now, time.Duration(v.Costs.SafepointReply/Nanosecond))
	fixed := v.Duration(v.Costs.SafepointFixed)
	r.Time += fixed
	r.MeanIdle += fixed
	t.task.clock.total += r.Time
	v.pause.begin(now, r)
	return r
}

// ResumeWorld lets the other threads go on.
func (v *VM) ResumeWorld() {
	if !v.pause.verified {
		v.Verify()
	}
	now := v.current.Now()
	v.observeSlice(v.current, now)
	v.scheduler.resume(v.pause.requestedAt, now)
	v.pause.stopped = false
}

// Stopped reports whether the world is stopped.
func (v *VM) Stopped() bool { return v.pause.stopped }

// AcquireExclusive stops the world and begins a pause. Calls nest.
//
// Upstream: MM_EnvironmentBase::reportExclusiveAccessAcquire.
func (v *VM) AcquireExclusive() {
	outermost := v.pause.acquire()
	if !outermost {
		return
	}
	if v.traits.PauseRequested != nil {
		v.traits.PauseRequested()
	}
	r := v.StopWorld()
	v.chooseGCThreads()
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
	outermost := v.pause.release()
	if !outermost {
		return
	}
	v.Hooks.ExclusiveAccessRelease.Fire(hooks.ExclusiveAccessRelease{})
	v.pause.beaten = false
	v.ResumeWorld()
}

// Response tells how the latest pause began.
func (v *VM) Response() Response { return v.pause.response }

// StartData is the payload that the events at the head of a pause share.
func (v *VM) StartData() hooks.StartData {
	r, a := &v.pause.response, v.Allocation()
	return hooks.StartData{
		CommonData:          v.collector.Usage(),
		ExclusiveAccessTime: int64(r.Time), MeanExclusiveAccessIdleTime: int64(r.MeanIdle),
		LastResponder: hooks.ThreadID(r.Last.id), LastResponderName: r.Last.name,
		HaltedThreads: r.Halted, BeatenByOtherThread: hooks.Flag(v.pause.beaten),
		TLHAllocCount: a.TLHs.Objects, TLHAllocBytes: a.TLHs.Bytes, TLHRequestedBytes: a.TLHRequestedBytes,
		NonTLHAllocCount: a.Direct.Objects, NonTLHAllocBytes: a.Direct.Bytes,
	}
}

// EndData is the payload that the events at the end of a pause share.
func (v *VM) EndData() hooks.EndData { return hooks.EndData{CommonData: v.collector.Usage()} }

// StartIncrement fires GC_INCREMENT_START, and charges an increment's fixed cost. The vm fills in
// the common data and the pending finalizers of stats.
func (v *VM) StartIncrement(cycle hooks.CycleType, stats hooks.HeapStats) {
	v.chooseGCThreads()
	v.pause.startIncrement(v.Now(), v.cpu.paused.total)
	v.Hooks.GCIncrementStart.Fire(hooks.GCIncrementStart{
		Stats: v.completeStats(stats), CycleType: cycle,
		Allocation: v.Allocation().event(), ProcessTime: int64(v.CPUTime().Total()),
	})
	v.Work(v.Costs.CollectionFixed)
}

// EndIncrement fires GC_INCREMENT_END, with the CPU time used since StartIncrement. SystemTime is
// the part of it that went on resizing the heap.
func (v *VM) EndIncrement(cycle hooks.CycleType, stats hooks.HeapStats, systemTime time.Duration) {
	busy, stalled := v.pause.incrementTimes(v.Now(), v.cpu.paused.total, v.parallelism())
	v.Hooks.GCIncrementEnd.Fire(hooks.GCIncrementEnd{
		Stats: v.completeStats(stats), CycleType: cycle, ActiveThreads: uint64(v.ActiveGCThreads()),
		UserTime: int64(max(busy-systemTime, 0)), SystemTime: int64(systemTime), StallTime: int64(stalled),
	})
}

func (v *VM) completeStats(stats hooks.HeapStats) hooks.HeapStats {
	stats.CommonData = v.collector.Usage()
	stats.PendingFinalizers = v.language.finalization.pending()
	return stats
}
