package findings

import (
	"fmt"
	"time"

	"github.com/heapsim/heapsim/hooks"
)

const (
	// minCPUShare is the least part of the CPU time that they wanted which GC threads get on a machine with room.
	minCPUShare = 0.75
	// Some systems count CPU time in ticks of up to 16 ms, so a sum says little until it covers minTimed.
	minTimed = 400 * time.Millisecond
	// One collection shows a shortage by itself if it lasted starvedLength on less than starvedShare of one CPU.
	starvedLength = 100 * time.Millisecond
	starvedShare  = 0.5
)

// cpuShortage finds collections whose threads were neither running nor waiting for work.
type cpuShortage struct {
	run *run
	// timed is the length of the collections that give their CPU time, and starved that of the ones short of it.
	timed, starved time.Duration
	// used is their CPU time. accounted adds the waits for work, and would equal wanted on a machine with room.
	used              time.Duration
	accounted, wanted float64
	threads           uint64
	examples          examples
}

func watchCPUShortage(r *run, c *collections) *cpuShortage {
	s := &cpuShortage{run: r}
	c.subscribe(s.see)
	return s
}

func (s *cpuShortage) see(c *collection) {
	e := c.end
	if e == nil || !hooks.Knows(e, &e.UserTime) {
		return
	}
	used := longer(longer(0, time.Duration(e.UserTime)), time.Duration(e.SystemTime))
	accounted := float64(longer(used, time.Duration(e.StallTime)))
	wanted := float64(float64(c.length) * s.busyThreads(e))
	s.threads = max(s.threads, e.ActiveThreads)
	s.timed = longer(s.timed, c.length)
	s.used = longer(s.used, used)
	s.accounted += accounted
	s.wanted += wanted
	if c.length >= starvedLength && ratio(used, c.length) < starvedShare {
		s.starved = longer(s.starved, c.length)
	}
	s.examples.offer(c.at, wanted-accounted, func() string {
		text := fmt.Sprintf("took %s, with %s of CPU time", span(c.length), span(used))
		if e.ActiveThreads > 0 {
			text += " on " + count(e.ActiveThreads, "thread")
		}
		return text
	})
}

// busyThreads is how many threads were surely running or waiting for work throughout. Serial
// phases count as neither, so no more than two are expected unless there are too few CPUs.
func (s *cpuShortage) busyThreads(e *hooks.GCIncrementEnd) float64 {
	switch {
	case s.exceedsCPUs(e.ActiveThreads):
		return float64(e.ActiveThreads)
	case e.ActiveThreads >= 2 && hooks.Knows(e, &e.StallTime):
		return 2
	}
	return 1
}

func (s *cpuShortage) exceedsCPUs(threads uint64) bool { return s.run.cpus > 0 && threads > s.run.cpus }

func (s *cpuShortage) finding() *Finding {
	crowded := s.exceedsCPUs(s.threads)
	throughout := (crowded || s.timed >= minTimed) && ratio(s.accounted, s.wanted) < minCPUShare
	// A system that does not count CPU time reports none at all.
	if s.used == 0 || (!throughout && s.starved < minTimed) {
		return nil
	}
	var summary sentences
	advice := "Look for other work on the machine, a container's CPU quota, or time stolen by a hypervisor. Waiting for swapped pages looks the same."
	if throughout {
		summary.addf("GC threads were kept off the CPUs for %d%% of the time that they wanted them.", percent(s.wanted-s.accounted, s.wanted))
	}
	if s.starved > 0 {
		summary.addf("Collections of %s in all ran on less than half a CPU.", span(s.starved))
	}
	if crowded {
		summary.addf("There were %s on %s.", count(s.threads, "GC thread"), count(s.run.cpus, "CPU"))
		advice = "Lower -Xgcthreads to the number of CPUs."
	}
	return &Finding{
		Kind: "cpu-shortage", Summary: summary.String(), Advice: advice,
		Figures: map[string]int64{
			"collectingNs": int64(s.timed), "cpuNs": int64(s.used), "starvedNs": int64(s.starved),
			"missingPercent": percent(s.wanted-s.accounted, s.wanted), "threads": figure(s.threads),
		},
		Evidence: s.examples.list(),
	}
}
