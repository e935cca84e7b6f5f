package metronome

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// Events name the tracker and its slices by made-up addresses. Upstream gives pointers to them.
const (
	trackerAddress hooks.Address = 0x7000_0000
	slicesAddress  hooks.Address = 0x7000_0040
)

// Shutdown waits for a scheduled quantum, and then forces one, since a stopped clock or an
// unreachable target would never schedule it. Upstream waits for ever, so these are the model's own.
const (
	// The wait is a window and shutdownGraceBeats, but at most maxShutdownWait.
	shutdownGraceBeats = 2
	maxShutdownWait    = time.Second
	// maxShutdownPoll is the longest time between two looks at whether the cycle has ended.
	maxShutdownPoll = time.Millisecond
)

// scheduler hands the machine back and forth between the application and the main GC thread. Its
// times are readings of the vm's Clock, which a fault can step back.
type scheduler struct {
	gc                      *collector
	mainThread, alarmThread *vm.Thread

	pacing  pacing
	tracker tracker
	// trackedUntil is the end of the tracker's newest slice.
	trackedUntil time.Duration
	// applicationSince is when the application's present beat began.
	applicationSince time.Duration

	on        bool // a cycle is under way, or is called for
	inQuantum bool // the main GC thread is about to run a quantum, or is running one
	// nextCode is the kind of the next cycle to start.
	nextCode    hooks.GCCode
	synchronous synchronousRequest
	// waiters are the threads that wait for the end of the next quantum.
	waiters     []*vm.Thread
	quantaEnded uint64
}

// synchronousRequest asks that the next quantum finish the cycle. The zero value asks for nothing.
type synchronousRequest struct {
	reason hooks.MetronomeReason
	size   uint64 // of the allocation that waits
}

func (r synchronousRequest) pending() bool { return r.reason != hooks.MetronomeUnknown }

func (s *scheduler) startThreads() {
	s.mainThread = s.gc.vm.StartUrgentDaemon("GC Worker", s.runMain)
	s.alarmThread = s.gc.vm.StartUrgentDaemon("GC Alarm", s.runAlarm)
}

// runMain is the main GC thread.
//
// Upstream: MM_Scheduler::mainEntryPoint.
func (s *scheduler) runMain(*vm.Thread) {
	for {
		s.awaitQuantum()
		s.gc.cycle.run(s.nextCode)
		s.resumeApplication()
	}
}

// runAlarm ticks on a fixed grid. To save host time it leaves out ticks that could start nothing.
//
// Upstream: MM_MetronomeAlarmThread::run.
func (s *scheduler) runAlarm(t *vm.Thread) {
	period := s.pacing.alarmPeriod()
	for {
		for !s.on || !s.pacing.feasible() {
			s.gc.vm.Block()
		}
		t.Sleep(period - t.Now()%period)
		s.offerQuantum()
	}
}

// switchOn calls for a cycle. It starts no pause.
//
// Upstream: MM_Scheduler::startGC.
func (s *scheduler) switchOn() {
	if s.on {
		return
	}
	s.on = true
	s.gc.vm.Wake(s.alarmThread)
	s.gc.trigger.openPeriod()
}

// switchOff follows the end of a cycle, which has met every request.
func (s *scheduler) switchOff() {
	s.nextCode = hooks.GCDefault
	s.synchronous = synchronousRequest{}
	s.gc.trigger.closePeriodIfBelow()
	s.on = false
}

// offerQuantum starts a quantum if one is due. The alarm calls it, and so does each slow allocation.
//
// Upstream: MM_Scheduler::startGCIfTimeExpired and MM_Scheduler::continueGC.
func (s *scheduler) offerQuantum() {
	if !s.on || s.inQuantum || s.since(s.applicationSince) <= s.pacing.beat {
		return
	}
	now := s.track(applicationTime)
	due, decision := s.pacing.quantumDue(s.tracker.used)
	s.gc.vm.Explain(decision)
	if due {
		s.wakeMain()
	} else {
		s.applicationSince = now
	}
}

// demandQuantum runs a quantum at once, whatever the utilisation, and waits for its end. Size is that
// of the allocation that has failed, if any.
//
// Upstream: MM_Scheduler::continueGC.
func (s *scheduler) demandQuantum(code hooks.GCCode, reason hooks.MetronomeReason, size uint64) {
	v := s.gc.vm
	s.switchOn()
	// One thread's last try before it runs out of memory must not be softened by another's first.
	if !s.nextCode.ClearsSoft() {
		s.nextCode = code
	}
	if reason != hooks.MetronomeOutOfMemory || s.gc.settings.SynchronousOnExhaustion {
		s.synchronous = synchronousRequest{reason, size}
	}
	s.wakeMain()
	s.waiters = append(s.waiters, v.Current())
	endedBefore := s.quantaEnded
	for s.quantaEnded == endedBefore {
		v.Block()
	}
}

// shutDown has the next quantum finish a cycle that is called for, and waits until it has.
//
// Upstream: MM_Scheduler::completeCurrentGCSynchronously.
func (s *scheduler) shutDown() {
	if !s.on {
		return
	}
	v := s.gc.vm
	s.synchronous = synchronousRequest{reason: hooks.MetronomeShutdown}
	deadline := v.Now() + min(s.pacing.window+shutdownGraceBeats*s.pacing.beat, maxShutdownWait)
	for s.on {
		if v.Now() >= deadline || !s.pacing.feasible() {
			s.wakeMain()
		}
		v.Current().Sleep(min(s.pacing.alarmPeriod(), maxShutdownPoll))
	}
}

func (s *scheduler) wakeMain() {
	s.inQuantum = true
	s.gc.vm.Wake(s.mainThread)
}

// awaitQuantum waits, on the main GC thread, until a quantum is due, and stops the world.
//
// Upstream: MM_Scheduler::waitForMutatorsToStop.
func (s *scheduler) awaitQuantum() {
	for !s.inQuantum {
		s.gc.vm.Block()
	}
	s.track(applicationTime)
	s.gc.vm.StopWorld()
}

// resumeApplication follows the end of a quantum.
//
// Upstream: MM_Scheduler::restartMutatorsAndWait.
func (s *scheduler) resumeApplication() {
	s.gc.vm.ResumeWorld()
	s.inQuantum = false
	s.quantaEnded++
	for _, t := range s.waiters {
		s.gc.vm.Wake(t)
	}
	s.waiters = s.waiters[:0]
}

// since is the time from an earlier reading of the clock, or 0 if the clock is now behind that.
func (s *scheduler) since(reading time.Duration) time.Duration {
	return max(s.gc.vm.Clock()-reading, 0)
}

// track books the time since its last call to an owner, and returns the clock's reading. If the
// clock has stepped back, nobody knows who had the time, so the collector's whole budget is spent.
//
// Upstream: MM_UtilizationTracker::addTimeSlice.
func (s *scheduler) track(owner timeOwner) time.Duration {
	now := s.gc.vm.Clock()
	slice := timeSlice{now - s.trackedUntil, owner}
	if slice.length < 0 {
		s.reportClockStep(-slice.length)
		slice = timeSlice{s.pacing.budget(), collectorTime}
	}
	s.trackedUntil = now
	s.tracker.add(slice.length, slice.owner)
	if s.tracker.full() {
		s.reportTrackerOverflow()
		s.tracker.collapse()
	}
	return now
}

func (s *scheduler) reportClockStep(step time.Duration) {
	s.gc.vm.Explain(vm.Decide("clock", "spend the budget",
		"The clock reads {step} earlier than it did, "+
			"so the collector assumes that it has had all its {budget} of the window.",
		vm.Time("step", step), vm.Time("budget", s.pacing.budget())))
	s.gc.hooks.NonMonotonicTime.Fire(hooks.NonMonotonicTime{CurrentThread: s.mainID(), TimerDesc: "utilization tracker"})
}

func (s *scheduler) reportTrackerOverflow() {
	s.gc.hooks.UtilizationTrackerOverflow.Fire(hooks.UtilizationTrackerOverflow{
		UtilizationTrackerAddress: trackerAddress, TimeSliceDurationArrayAddress: slicesAddress,
		CurrentThread: s.mainID(), TimeSliceCursor: uint64(len(s.tracker.slices)),
	})
}

// mainID is the thread that the tracker's events name, whichever thread fires them.
func (s *scheduler) mainID() hooks.ThreadID { return hooks.ThreadID(s.mainThread.ID()) }
