package vm

import "time"

// computeQuantum is how long a computing thread keeps its CPU while others want one.
const computeQuantum = time.Millisecond

// longestRun (about 146 years) keeps sums of virtual times from overflowing.
const longestRun = never / 2

// Compute uses a CPU for d, during which a pause can begin at any moment. It is a safepoint.
func (t *Thread) Compute(d time.Duration) {
	v := t.vm
	t.checkSpan("Compute", d)
	for {
		now := t.Now()
		part := min(d, max(computeQuantum, v.nextInterruption()-now))
		t.useCPU(part)
		d -= part
		t.task.pollsUntil = t.Now()
		t.safepoint()
		if d == 0 {
			return
		}
	}
}

// nextInterruption is when another task is due or the run is to stop, or never.
func (v *VM) nextInterruption() time.Duration { return min(v.scheduler.othersAt(), v.settings.StopAt) }

// Spin is Compute with no safepoint until its end, like a counted loop: a pause has to wait for it.
func (t *Thread) Spin(d time.Duration) {
	t.checkSpan("Spin", d)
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
	if !t.collects && !t.vm.run.closing {
		d = min(d, max(t.vm.settings.StopAt-t.Now(), 0))
	}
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
	if d < 0 || d > longestRun-t.Now() {
		t.misuse(call, "the duration %v is negative or too long", d)
	}
}

func (t *Thread) safepoint() {
	t.vm.reschedule(running, 0)
	t.vm.poll()
}
