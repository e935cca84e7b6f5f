package vm

import "time"

// CPUTime is the processor time used so far, by who used it.
type CPUTime struct {
	Application time.Duration // the program's own work
	Assist      time.Duration // barriers and allocation tax, on the program's threads
	Background  time.Duration // collector threads, while the program runs
	Paused      time.Duration // all GC threads, while the program is stopped
}

// Total is the sum.
func (c CPUTime) Total() time.Duration { return c.Application + c.Assist + c.Background + c.Paused }

// meter adds up costs without losing the parts of a nanosecond.
type meter struct {
	total time.Duration
	rest  Cost // less than a nanosecond
}

func (m *meter) add(c Cost) {
	c += m.rest
	m.total += time.Duration(c / Nanosecond)
	m.rest = c % Nanosecond
}

// cpuMeters add up the processor time, as [CPUTime] divides it.
type cpuMeters struct{ application, assist, background, paused meter }

func (m *cpuMeters) read() CPUTime {
	return CPUTime{
		Application: m.application.total, Assist: m.assist.total,
		Background: m.background.total, Paused: m.paused.total,
	}
}

// addCollectorWork counts collector work that t has done.
func (m *cpuMeters) addCollectorWork(c Cost, t *Thread, worldStopped bool) {
	switch {
	case worldStopped:
		m.paused.add(c)
	case t.collects:
		m.background.add(c)
	default:
		m.assist.add(c)
	}
}

// CPUTime is the processor time used so far.
func (v *VM) CPUTime() CPUTime {
	v.current.settle()
	return v.cpu.read()
}

// Work charges collector work that the running thread does alone.
func (v *VM) Work(c Cost) { v.spend(c, c) }

// ParallelWork charges a phase that the GC threads share. Chain is the part that must be done one
// step after another, such as following the longest path of references.
func (v *VM) ParallelWork(work, chain Cost) {
	wake := v.Costs.ParallelThread.Times(uint64(v.ActiveGCThreads() - 1))
	v.spend(v.shared(work, chain)+wake, work+wake)
}

// SharedWork is ParallelWork for GC threads that are already awake, as in the middle of a phase.
func (v *VM) SharedWork(work, chain Cost) { v.spend(v.shared(work, chain), work) }

// Duration is how long the collector work c takes on one thread.
func (v *VM) Duration(c Cost) time.Duration { return time.Duration(v.scaled(c) / Nanosecond) }

// shared is how long work takes when the GC threads divide it.
func (v *VM) shared(work, chain Cost) Cost {
	return max(work/Cost(v.parallelism()), min(chain, work))
}

// scaled applies Settings.GCSpeed.
func (v *VM) scaled(c Cost) Cost {
	if v.settings.GCSpeed == 1 {
		return c
	}
	const longest = 1 << 62 // ps; a tiny speed must not overflow a Cost
	return Cost(min(float64(c)/v.settings.GCSpeed, longest))
}

// spend charges collector work: elapsed to the running thread's clock, and cpu to the meters.
func (v *VM) spend(elapsed, cpu Cost) {
	if v.settings.GCSpeed != 1 {
		elapsed, cpu = v.scaled(elapsed), v.scaled(cpu)
	}
	v.current.task.clock.add(elapsed)
	v.cpu.addCollectorWork(cpu, v.current, v.pause.stopped)
}

// applicationWork charges the program's own work to the running thread.
func (v *VM) applicationWork(c Cost) {
	v.current.task.clock.add(c)
	v.cpu.application.add(c)
}
