package plan

import (
	"fmt"
	"math"
	"time"

	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
)

// burstInterval is the time from one burst of a paced thread to the next. A shorter one spreads the
// allocations more evenly, and costs the host more switches between threads.
const burstInterval = time.Millisecond

// scalePerInterval lengthens the interval of a scaled run, so that a burst still has several items.
const scalePerInterval = 8

// timetable holds one thread to its share of a phase's pace. The time is cut into intervals, and what
// falls due in one is allocated at its start. A thread that has been held up catches up.
type timetable struct {
	start     time.Duration // of the phase
	nsPerByte float64
	// The intervals of a group's threads begin at different times, so that they do not all wake at once.
	interval, offset time.Duration
	nextBurst        time.Duration

	progress *progress
	counted  progress // this thread's part of that
}

// progress sums what a group's threads have done in one phase.
type progress struct{ bytes, ns float64 }

func (w *worker) newTimetable(phase *Phase, sum *progress) timetable {
	threads := w.group.Threads
	interval := burstInterval * time.Duration(max(w.thread.Scale()/scalePerInterval, 1))
	return timetable{
		start: w.thread.Now(), nsPerByte: float64(time.Second) * float64(threads) / float64(phase.Pace),
		interval: interval, offset: interval * time.Duration(w.number) / time.Duration(threads),
		progress: sum,
	}
}

// due is when the thread is to have allocated that many bytes.
func (tt *timetable) due(bytes uint64) time.Duration {
	return tt.start + time.Duration(min(float64(float64(bytes)*tt.nsPerByte), longestComputation))
}

// keepPace idles until more than the bytes done are due, but not past end.
func (w *worker) keepPace(tt *timetable, done uint64, end time.Duration) {
	due := tt.due(done)
	if due < tt.nextBurst {
		return
	}
	burst := due - (due+tt.offset)%tt.interval
	tt.nextBurst = burst + tt.interval
	w.idleUntil(tt, done, min(burst, end))
}

// idleUntil also counts the thread's progress, so that a run which is cut short can be judged.
func (w *worker) idleUntil(tt *timetable, done uint64, wake time.Duration) {
	w.rest(wake - w.thread.Now())
	now := progress{bytes: float64(done), ns: float64(w.thread.Now() - tt.start)}
	tt.progress.bytes += now.bytes - tt.counted.bytes
	tt.progress.ns += now.ns - tt.counted.ns
	tt.counted = now
}

// quota is the bytes that each thread is to allocate in the phase, at most.
func (g *Group) quota(phase *Phase) uint64 {
	bytes := phase.Allocate
	if phase.Pace > 0 && phase.Duration > 0 {
		paced := uint64(min(math.Ceil(float64(phase.Pace)*phase.Duration.Seconds()), MaxBytes))
		if bytes == 0 || paced < bytes {
			bytes = paced
		}
	}
	if bytes == 0 {
		return math.MaxUint64
	}
	threads := uint64(g.Threads)
	return (bytes + threads - 1) / threads
}

// closeEnough is the share of a pace or a rate from which it counts as reached.
const closeEnough = 0.95

// missedPace names the phase that fell furthest short of its pace, or is "" if all kept theirs.
func (g *Group) missedPace(done []progress) (warning string) {
	worst := closeEnough
	for i, p := range done {
		if p.ns == 0 {
			continue
		}
		reached := p.bytes / p.ns * float64(time.Second) * float64(g.Threads)
		if share := reached / float64(g.Phases[i].Pace); share < worst {
			worst = share
			warning = fmt.Sprintf("%s reached %s of its pace of %s: pauses or a lack of CPUs held the threads up",
				g.describePhase(i), perSecond(reached), perSecond(float64(g.Phases[i].Pace)))
		}
	}
	return warning
}

// OutOfReach has a warning for each group with a rate or a pace that the machine cannot give it,
// even with no collector and no other group.
func (p *Plan) OutOfReach(cpus int, costs *vm.Costs) (warnings []string) {
	for _, g := range p.Groups {
		for i := range g.Phases {
			if warning := g.outOfReach(i, cpus, costs); warning != "" {
				warnings = append(warnings, warning)
				break
			}
		}
	}
	return warnings
}

func (g *Group) outOfReach(i, cpus int, costs *vm.Costs) (warning string) {
	phase := &g.Phases[i]
	threads, running := float64(g.Threads), float64(min(g.Threads, cpus))
	machine := fmt.Sprintf("on %d of the CPUs", min(g.Threads, cpus))
	if phase.Pace == 0 {
		if phase.Rate == 0 || running >= closeEnough*threads {
			return ""
		}
		return fmt.Sprintf("%s cannot reach its rate of %s: %d threads that compute all the time get %s %s. "+
			"For threads that are mostly idle, give a pace", g.describePhase(i), perSecond(float64(phase.Rate)),
			g.Threads, perSecond(float64(phase.Rate)*running/threads), machine)
	}
	const second = float64(time.Second) * float64(vm.Nanosecond)
	secondsPerByte := (float64(costs.AllocateObject)/phase.meanObjectBytes() + float64(costs.AllocateByte)) / second
	if phase.Rate > 0 {
		secondsPerByte += threads / float64(phase.Rate)
	}
	if most := running / secondsPerByte; most < closeEnough*float64(phase.Pace) {
		return fmt.Sprintf("%s cannot reach its pace of %s: allocating and computing allow %s %s",
			g.describePhase(i), perSecond(float64(phase.Pace)), perSecond(most), machine)
	}
	return ""
}

func (g *Group) describePhase(i int) string {
	return fmt.Sprintf("phase %d of the threads %.40q", i+1, g.Name)
}

func perSecond(bytes float64) string { return units.FormatSize(uint64(bytes)) + "/s" }
