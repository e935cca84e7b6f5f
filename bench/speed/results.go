package main

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/heapsim/heapsim/internal/figures"
)

// noGoal is the goal of a figure that is only reported.
const noGoal = math.MaxFloat64

const (
	missed = "MISSED"
	noPeak = "this system does not report a child's peak memory"
)

func newTable() *figures.Table { return figures.NewTable(2, "What", "From", "Figure", "Goal") }

// judge prints one figure beside the most that its goal allows, and adds it to the check's table.
func (b *bench) judge(what string, figure, most float64, from string) {
	var goal string
	switch {
	case figure > most:
		goal = fmt.Sprintf("at most %g: %s", most, missed)
		b.goalsMissed++
	case most != noGoal:
		goal = fmt.Sprintf("at most %g: met", most)
	}
	fmt.Fprintf(b.out, "  %-34s %6.2f  %-20s %s\n", what, figure, goal, from)
	b.table.Add(what, from, fmt.Sprintf("%.2f", figure), cmp.Or(goal, "none"))
}

// skip keeps the reason out of the table, since it may name a path on this machine.
func (b *bench) skip(what string, why any) {
	fmt.Fprintf(b.out, "  %-34s skipped: %v\n", what, why)
	b.table.Add(what, "not measured", "", "")
}

func (b *bench) compareTime(what string, ours, base time.Duration, most float64) {
	from := fmt.Sprintf("%.2f s / %.2f s, least of %d", ours.Seconds(), base.Seconds(), b.repeats)
	b.judge(what, float64(ours)/float64(base), most, from)
}

// judgeMiB judges a peak of memory, which is 0 bytes where it is not known.
func (b *bench) judgeMiB(what string, peak uint64, most float64, from string) {
	if peak == 0 {
		b.skip(what, noPeak)
		return
	}
	b.judge(what, float64(peak)/mib, most, from)
}

func (b *bench) compareMemory(what string, ours, base uint64, most float64) {
	if base == 0 {
		b.skip(what, noPeak)
		return
	}
	from := fmt.Sprintf("%d MiB / %d MiB, least of %d", ours/mib, base/mib, b.repeats)
	b.judge(what, float64(ours)/float64(base), most, from)
}
