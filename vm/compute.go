package vm

import (
	"fmt"
	"time"
)

// computeQuantum is the longest that a computing thread keeps a CPU to itself while others want one.
const computeQuantum = time.Millisecond

// longestRun (about 146 years) keeps sums of virtual times from overflowing.
const longestRun = never / 2

// TimeLimitError says that a run would last longer than virtual time can count, on the clock or
// summed over the CPUs.
type TimeLimitError struct{ Limit time.Duration }

func (e *TimeLimitError) Error() string {
	const year = 365 * 24 * time.Hour
	return fmt.Sprintf("the run passes the limit of %d years of virtual time: "+
		"raise the workload's rate, have it do less, or give -stop-after", e.Limit/year)
}

// Compute uses a CPU for d, during which a pause can begin at any moment. It is a safepoint.
func (t *Thread) Compute(d time.Duration) {
	t.checkSpan("Compute", d)
	if len(t.pinned) > 0 {
		t.whileCritical(func() { t.compute(d) })
	} else {
		t.compute(d)
	}
}

func (t *Thread) compute(d time.Duration) {
	v := t.vm
	now := t.Now()
	d = min(d, max(computeQuantum, v.settings.StopAt-now))
	t.checkTimeLimit(d)
	if d > computeQuantum && !v.scheduler.aloneUntil(now+d) {
		v.shareCPUs(d)
		v.poll()
		return
	}
	t.useCPU(d)
	t.task.pollsUntil = t.Now()
	t.safepoint()
}

// nextInterruption is when another task is due or the run is to stop, or never.
func (v *VM) nextInterruption() time.Duration { return min(v.scheduler.othersAt(), v.settings.StopAt) }

// Spin is Compute with no safepoint until its end, like a counted loop: a pause has to wait for it.
func (t *Thread) Spin(d time.Duration) {
	t.checkSpan("Spin", d)
	t.checkTimeLimit(d)
	t.useCPU(d)
	t.safepoint()
}

func (t *Thread) useCPU(d time.Duration) {
	t.task.clock.total += d
	t.vm.cpu.application.total += d
}

// Sleep leaves the CPU for d. It is a safepoint.
func (t *Thread) Sleep(d time.Duration) {
	t.checkSpan("Sleep", d)
	if !t.collects {
		t.vm.noteSleep()
	}
	t.sleep(d)
}

func (t *Thread) sleep(d time.Duration) {
	if !t.collects && !t.vm.run.closing {
		d = min(d, max(t.vm.settings.StopAt-t.Now(), 0))
	}
	t.checkTimeLimit(d)
	t.vm.reschedule(sleeping, d)
	t.vm.poll()
}

// Yield is a safepoint and nothing else: other threads may run, and a cancelled run ends.
func (t *Thread) Yield() {
	t.mustRun("Yield")
	t.safepoint()
}

func (t *Thread) checkSpan(call string, d time.Duration) {
	t.mustRun(call)
	if d < 0 {
		t.misuse(call, "the duration %v is negative", d)
	}
}

// checkTimeLimit ends the run if virtual time could not count d more.
func (t *Thread) checkTimeLimit(d time.Duration) {
	if d >= longestRun-max(t.Now(), t.vm.applicationTime()) {
		t.vm.Fail(&TimeLimitError{Limit: longestRun})
	}
}

func (t *Thread) safepoint() {
	t.vm.reschedule(running, 0)
	t.vm.poll()
}
