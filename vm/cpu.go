package vm

import (
	"math"
	"time"

	"github.com/heapsim/heapsim/internal/exact"
)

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
type cpuMeters struct {
	application, assist, background, paused meter
	locality                                locality
}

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
	used := v.cpu.read()
	used.Application = v.applicationTime()
	return used
}

// applicationTime is the program's own work so far, in slices and in long computations.
func (v *VM) applicationTime() time.Duration {
	return min(v.cpu.application.total+v.scheduler.sharing.used, longestRun)
}

// Work charges collector work that the running thread does alone.
func (v *VM) Work(c Cost) { v.spend(c, c) }

// ParallelWork charges a phase that the GC threads share. Chain is the part that must be done one
// step after another, such as following the longest path of references.
func (v *VM) ParallelWork(work, chain Cost) {
	wake := v.Costs.ParallelThread.Times(uint64(v.ActiveGCThreads() - 1))
	elapsed, cpu := v.share(work, chain)
	v.spend(elapsed+wake, cpu+wake)
}

// SharedWork is ParallelWork for GC threads that are already awake, as in the middle of a phase.
func (v *VM) SharedWork(work, chain Cost) { v.spend(v.share(work, chain)) }

// Duration is how long the collector work c takes on one thread.
func (v *VM) Duration(c Cost) time.Duration { return time.Duration(v.scaled(c) / Nanosecond) }

// share is how long work takes when the GC threads divide it, and the processor time that it uses.
// The threads get in each other's way, except while one of them follows the chain alone.
func (v *VM) share(work, chain Cost) (elapsed, cpu Cost) {
	threads := v.parallelism()
	if threads == 1 {
		return work, work
	}
	chain = min(chain, work)
	doublings := exact.Log(float64(threads)) / math.Ln2
	contention := doublings * float64(v.Costs.ParallelContention) / float64(Microsecond)
	cpu = work + Cost(min(contention*float64(work-chain), longestCost))
	return max(cpu/Cost(threads), chain), cpu
}

// longestCost, about 53 days, keeps an extreme cost model or speed from overflowing a Cost.
const longestCost = 1 << 62

// scaled applies Settings.GCSpeed.
func (v *VM) scaled(c Cost) Cost {
	if v.settings.GCSpeed == 1 {
		return c
	}
	return Cost(min(float64(c)/v.settings.GCSpeed, longestCost))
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
