package heapsim

import (
	"strconv"
	"strings"
	"time"

	"github.com/heapsim/heapsim/internal/costfile"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
)

// Args returns the arguments with which the sim command makes the same run.
// They leave out what cannot change a result, and what a flag cannot say, such as Program.
func (c Config) Args() []string {
	var args []string
	add := func(set bool, words ...string) {
		if set {
			args = append(args, words...)
		}
	}
	costs := costChanges(c.Costs)
	var lines []string
	for _, line := range c.SystemGCBefore {
		lines = append(lines, strconv.FormatUint(line, 10))
	}
	add(c.Scenario != "", "-scenario", c.Scenario)
	add(c.Collector != "", "-collector", c.Collector)
	add(c.Workload != "", "-workload", c.Workload)
	add(c.Trace != "", "-trace", c.Trace)
	add(len(lines) > 0, "-system-gc-before", strings.Join(lines, ","))
	add(c.Seed != 0 || c.ForceSeed, "-seed", strconv.FormatUint(c.Seed, 10))
	add(c.CPUs != 0, "-cpus", strconv.Itoa(c.CPUs))
	add(c.Memory != 0, "-memory", units.OptionSize(c.Memory))
	add(c.GCSpeed != 0, "-gc-speed", strconv.FormatFloat(c.GCSpeed, 'f', -1, 64))
	add(costs != "", "-cost", costs)
	add(!c.StartDate.IsZero(), "-start-date", c.StartDate.Format("2006-01-02T15:04:05.999Z07:00"))
	add(c.StopAfter != 0, "-stop-after", flagDuration(c.StopAfter))
	for _, fault := range c.ClockFaults {
		add(true, "-clock-fault", flagClockFault(fault))
	}
	add(c.BreakBarrier != "", "-break-barrier", string(c.BreakBarrier))
	add(c.UpstreamOnly, "-upstream-only")
	return append(args, c.Options...)
}

// CommandLine returns "sim" and [Config.Args] as one line, quoted for a POSIX shell.
func (c Config) CommandLine() string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_+=:,./@%"
	line := []string{"sim"}
	for _, arg := range c.Args() {
		if arg == "" || strings.Trim(arg, plain) != "" {
			arg = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
		line = append(line, arg)
	}
	return strings.Join(line, " ")
}

func costChanges(costs *vm.Costs) string {
	if costs == nil {
		return ""
	}
	return strings.Join(costfile.Changes(*costs), ",")
}

func flagClockFault(fault vm.ClockFault) string {
	if fault.Nth == 0 {
		return flagDuration(fault.By) + "@" + flagDuration(fault.At)
	}
	return flagDuration(fault.By) + "@" + fault.Hook.Info().Short + ":" + strconv.Itoa(fault.Nth)
}

func flagDuration(d time.Duration) string { return strings.ReplaceAll(d.String(), "µ", "u") }
