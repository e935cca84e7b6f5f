package main

import (
	"fmt"
	"strings"
	"time"
)

// A run may take mostOverBase times the CPU time of its base, and the allowance on top.
const (
	mostOverBase = 20
	allowance    = time.Second
)

type verdict int

// The verdicts. Those from tooSlow on are faults.
const (
	passed verdict = iota
	outOfMemory
	excused
	tooSlow
	cutOff
	failed
	verdicts
)

var verdictNames = [verdicts]string{
	passed: "completed within the limit", outOfMemory: "ran out of memory",
	excused: "went over the limit with the excessive-GC check off",
	tooSlow: "went over the limit", cutOff: "cut off", failed: "failed",
}

// finding is the verdict on a run, and what it rests on.
type finding struct {
	verdict verdict
	run     ending
	base    time.Duration // CPU time, or 0 if the run was within the allowance alone
}

func (f finding) limit() time.Duration { return mostOverBase*f.base + allowance }

func judge(run ending, base time.Duration, checksExcess bool) finding {
	f := finding{run: run, base: base}
	switch {
	case run.killed && checksExcess:
		f.verdict = cutOff
	case run.killed:
		f.verdict = excused
	case run.status == statusOutOfMemory:
		f.verdict = outOfMemory
	case run.status != statusDone:
		f.verdict = failed
	case run.cpu <= f.limit():
		f.verdict = passed
	case checksExcess:
		f.verdict = tooSlow
	default:
		f.verdict = excused
	}
	return f
}

func (f finding) String() string {
	if f.verdict == failed {
		return fmt.Sprintf("failed with status %d: %.2000s", f.run.status, strings.TrimSpace(f.run.said))
	}
	return fmt.Sprintf("%s: %.2f s, where the base took %.2f s", verdictNames[f.verdict], f.run.cpu.Seconds(), f.base.Seconds())
}

// tally sums up the findings.
type tally struct {
	counts [verdicts]int
	cpu    time.Duration
	// nearest is the run that passed with the least to spare, and share the part of its limit that it used.
	nearest uint64
	share   float64
}

func (t *tally) add(tried trial, f finding) {
	t.counts[f.verdict]++
	t.cpu += f.run.cpu
	share := float64(f.run.cpu) / float64(f.limit())
	if f.verdict == passed && f.base > 0 && tried.checksExcess() && share > t.share {
		t.nearest = tried.number
		t.share = share
	}
}

func (t *tally) faults() int { return t.counts[tooSlow] + t.counts[cutOff] + t.counts[failed] }

func (t *tally) String() string {
	var text strings.Builder
	for verdict, count := range t.counts {
		fmt.Fprintf(&text, "%6d %s\n", count, verdictNames[verdict])
	}
	fmt.Fprintf(&text, "The runs took %.0f s of CPU time.\n", t.cpu.Seconds())
	if t.share > 0 {
		fmt.Fprintf(&text, "Of those that took over %v and had to keep to their limit, run %d came nearest, at %.0f%%.\n",
			allowance, t.nearest, 100*t.share)
	}
	return text.String()
}
