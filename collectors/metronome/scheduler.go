package metronome

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// Events name the tracker and its list by addresses that lie outside the heap.
const (
	trackerAddress hooks.Address = 0x7000_0000
	slicesAddress                = trackerAddress + 0x40
)

// scheduler hands the machine back and forth between the application and the main GC thread. Its
// times are readings of the vm's Clock, which a fault can step back.
type scheduler struct {
	pacing      pacing
	tracker     tracker
	trackedTo   time.Duration
	main, alarm *vm.Thread

	on    bool // a cycle is under way, or is called for
	woken bool // the main GC thread is about to run a quantum, or is running one
	// applicationSince is when the application's present slice began.
	applicationSince time.Duration
	// code is for the next cycle. Finish, if it has a reason, makes the next quantum synchronous.
	code   hooks.GCCode
	finish finishRequest
	// waiters wait for the end of the next quantum, which ended counts.
	waiters []*vm.Thread
	ended   uint64

	quantum quantum
}

type finishRequest struct {
	reason hooks.MetronomeReason
	size   uint64 // of the allocation that waits
}

func (c *collector) startThreads() {
	s := &c.settings
	c.pacing = pacing{beat: s.Beat, window: s.Window, target: s.TargetUtilization}
	c.tracker = newTracker(s.Window)
	c.main = c.vm.StartUrgentDaemon("GC Main", func(*vm.Thread) {
		for {
			c.stopApplication()
			c.collect()
			c.resumeApplication()
		}
	})
	c.alarm = c.vm.StartUrgentDaemon("GC Alarm", c.runAlarm)
}

// runAlarm ticks on a fixed grid. To save host time it leaves out ticks that could start nothing.
func (c *collector) runAlarm(t *vm.Thread) {
	period := c.pacing.alarmPeriod()
	for {
		for !c.on || !c.pacing.feasible() {
			c.vm.Block()
		}
		t.Sleep(period - t.Now()%period)
		c.offerQuantum()
	}
}

// offerQuantum starts a quantum if one is due. The alarm calls it, and so does each slow allocation.
func (c *collector) offerQuantum() {
	if !c.on || c.woken || c.since(c.applicationSince) <= c.pacing.beat {
		return
	}
	now := c.track(application)
	start, why := c.pacing.quantum(c.tracker.gcTime)
	c.vm.Explain(why)
	if start {
		c.wakeMain()
	} else {
		c.applicationSince = now
	}
}

func (c *collector) wakeMain() {
	c.woken = true
	c.vm.Wake(c.main)
}

// demand runs a quantum at once, whatever the utilisation, and waits for its end.
func (c *collector) demand(code hooks.GCCode, reason hooks.MetronomeReason, size uint64) {
	c.switchOn()
	// One thread's last try before it runs out of memory must not be softened by another's first.
	if !c.code.ClearsSoft() {
		c.code = code
	}
	if reason != hooks.MetronomeOutOfMemory || c.settings.SynchronousOnExhaustion {
		c.finish = finishRequest{reason, size}
	}
	c.wakeMain()
	c.waiters = append(c.waiters, c.vm.Current())
	for seen := c.ended; c.ended == seen; {
		c.vm.Block()
	}
}

// longestShutdownWait bounds the wait for a quantum that a stopped clock or an unreachable target
// would never schedule.
const longestShutdownWait = time.Second

// shutDown has the next scheduled quantum finish a cycle that is called for.
func (c *collector) shutDown() {
	if !c.on {
		return
	}
	c.finish = finishRequest{reason: hooks.MetronomeShutdown}
	deadline := c.vm.Now() + min(c.pacing.window+2*c.pacing.beat, longestShutdownWait)
	for c.on {
		if c.vm.Now() >= deadline || !c.pacing.feasible() {
			c.wakeMain()
		}
		c.vm.Current().Sleep(min(c.pacing.alarmPeriod(), time.Millisecond))
	}
}

// stopApplication waits, on the main GC thread, until a quantum is due, and stops the world.
func (c *collector) stopApplication() {
	for !c.woken {
		c.vm.Block()
	}
	c.track(application)
	c.vm.StopWorld()
}

func (c *collector) resumeApplication() {
	c.vm.ResumeWorld()
	c.woken = false
	c.ended++
	for _, t := range c.waiters {
		c.vm.Wake(t)
	}
	c.waiters = c.waiters[:0]
}

// since is the time from an earlier reading of the clock, or 0 if the clock is now behind that.
func (c *collector) since(reading time.Duration) time.Duration { return max(c.vm.Clock()-reading, 0) }

// track books the time since its last call to an owner, and returns the clock's reading. If the
// clock has stepped back, nobody knows who had the time, so the collector's whole budget is spent.
func (c *collector) track(o owner) time.Duration {
	now := c.vm.Clock()
	length := now - c.trackedTo
	mainID := hooks.ThreadID(c.main.ID()) // which the tracker's events name, whoever fires them
	if length < 0 {
		c.vm.Explain(vm.Decide("clock", "spend the budget",
			"The clock reads {step} earlier than it did, so the collector assumes that it has had all its {budget} of the window.",
			vm.Time("step", -length), vm.Time("budget", c.pacing.budget())))
		c.hooks.NonMonotonicTime.Fire(hooks.NonMonotonicTime{CurrentThread: mainID, TimerDesc: "utilization tracker"})
		length, o = c.pacing.budget(), gc
	}
	c.trackedTo = now
	if c.tracker.add(length, o); c.tracker.full() {
		c.hooks.UtilizationTrackerOverflow.Fire(hooks.UtilizationTrackerOverflow{
			UtilizationTrackerAddress: trackerAddress, TimeSliceDurationArrayAddress: slicesAddress,
			CurrentThread: mainID, TimeSliceCursor: uint64(len(c.tracker.slices)),
		})
		c.tracker.collapse()
	}
	return now
}
