package vm

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/vmdefault"
)

// The real VM learns that it is idle from the JIT's sampler, which first dozes and then sleeps deeply.
//
// Upstream: samplerThreadStateLogic.
const (
	// timeToDoze is the time without work until it dozes (_waitTimeToEnterIdleMode). Settings.IdleAfter
	// counts from then on, and is at least timeToSleepDeeply (_waitTimeToEnterDeepIdleMode).
	timeToDoze        = 5 * time.Second
	timeToSleepDeeply = 50 * time.Second
	// A dozing sampler looks once in idleTick. It would probably miss less work than noticeableWork.
	idleTick       = time.Second
	noticeableWork = 10 * time.Millisecond
	// The looks grow rarer in a long spell of work, so that years of it cost the host little.
	looksPerSpell = 1000
)

// idleWatch finds out that the program is idle. Its thread starts when an application thread first
// sleeps, and stops looking while all stay asleep after a collection.
type idleWatch struct {
	thread *Thread // nil until a thread first sleeps
	// slept says that an application thread has gone to sleep since the last look.
	slept bool
	// work is the application's CPU time at that look, and quiet the time since it last grew noticeably.
	work, quiet time.Duration
	// idle says that this spell has had its collection.
	idle bool
}

// look takes the application's CPU time, and reports whether the program has been busy.
func (w *idleWatch) look(work time.Duration) (busy bool) {
	busy = work-w.work >= noticeableWork
	w.work = work
	if busy {
		w.quiet = 0
		w.idle = false
	}
	return busy
}

func (v *VM) collectsWhenIdle() bool {
	return v.settings.GCOnIdle && vmdefault.CollectsWhenIdle(v.traits.Policy)
}

// Idle tells the VM that the program is idle, and sleeps for d. It collects first if Settings.GCOnIdle is set.
func (t *Thread) Idle(d time.Duration) {
	v := t.vm
	t.checkSpan("Idle", d)
	if v.collectsWhenIdle() {
		t.RequestGC(hooks.GCIdle)
		v.idle.look(v.applicationTime())
		v.idle.idle = true
	}
	t.sleep(d)
}

// noteSleep has the watch look, now that an application thread goes to sleep.
func (v *VM) noteSleep() {
	if v.settings.IdleAfter == 0 || !v.collectsWhenIdle() {
		return
	}
	w := &v.idle
	w.slept = true
	if w.thread == nil {
		w.thread = v.StartUrgentDaemon("VM Runtime State Listener", v.watchForIdleness)
	}
	v.Wake(w.thread)
}

// watchForIdleness collects once in each spell without work.
//
// Upstream: MM_IdleGCManager::manageFreeHeap.
func (v *VM) watchForIdleness(t *Thread) {
	w := &v.idle
	wait := timeToDoze + max(v.settings.IdleAfter, timeToSleepDeeply)
	var busyFor time.Duration
	for !v.run.closing {
		w.slept = false
		tick := max(idleTick, busyFor/looksPerSpell)
		t.Sleep(tick)
		busy := w.look(v.applicationTime())
		if busy {
			busyFor += tick
			continue
		}
		busyFor = 0
		w.quiet += tick
		if w.quiet >= wait && !w.idle && !v.run.closing {
			w.idle = true
			t.RequestGC(hooks.GCIdle)
		}
		if w.idle && !w.slept {
			v.Block()
		}
	}
}
