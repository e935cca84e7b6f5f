package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/costfile"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
)

// runFlags are the flags that describe a run, with the JVM options.
type runFlags struct {
	app   *app
	flags *flags
	given heapsim.Config

	costFile  string
	costs     []string
	startDate string
	zone      *time.Location
}

// declareRunFlags declares them all but those named, which the subcommand may then declare in its own way.
func declareRunFlags(a *app, f *flags, except ...string) *runFlags {
	r := &runFlags{app: a, flags: f}
	f.takesOptions = true
	for _, group := range []struct {
		title   string
		declare func(*flags)
	}{{"What to run", r.declareChoice}, {"The simulated machine", r.declareMachine}, {"Faults and checks", r.declareFaults}} {
		all := newFlags(a)
		group.declare(all)
		f.adopt(group.title, all, except)
	}
	return r
}

func (r *runFlags) declareChoice(f *flags) {
	c := &r.given
	var names []string
	for _, collector := range heapsim.Collectors(r.app.collectors...) {
		names = append(names, collector.Name)
	}
	f.Func("collector", "The collector's `NAME`: "+strings.Join(names, ", ")+" (default "+heapsim.DefaultCollector+")", func(name string) error {
		// This flag is one more -Xgcpolicy, and the rightmost wins.
		r.flags.options = slices.DeleteFunc(r.flags.options, func(o string) bool { return strings.HasPrefix(o, "-Xgcpolicy:") })
		c.Collector = name
		return notEmpty(name)
	})
	f.text(&c.Workload, "workload", "A built-in workload's `NAME`, NAME:key=value,… or a FILE.yaml. See sim workloads")
	f.text(&c.Trace, "trace", "Replay this GarCoSim trace `FILE`, gzipped or not, or - for standard input")
	f.text(&c.Scenario, "scenario", "The `NAME` of a ready-made collector, workload and options. See sim scenarios")
	f.Func("system-gc-before", "Call System.gc() before these lines `N,N…` of the trace", func(list string) error {
		for _, item := range splitList(list) {
			line, err := strconv.ParseUint(item, 10, 64)
			if err != nil || line == 0 {
				return fmt.Errorf("%q is not a line number, counted from 1", item)
			}
			c.SystemGCBefore = append(c.SystemGCBefore, line)
		}
		return nil
	})
	f.Func("seed", "The workload's random seed `N` (default 0)", func(value string) (err error) {
		if c.Seed, err = strconv.ParseUint(value, 10, 64); err != nil {
			return fmt.Errorf("%q is not a whole number from 0 to 2^64-1", value)
		}
		c.ForceSeed = true
		return nil
	})
	f.duration((*int64)(&c.StopAfter), "stop-after", "End the workload after this much virtual `TIME`, such as 250ms")
}

func (r *runFlags) declareMachine(f *flags) {
	c, standard := &r.given, vm.DefaultSettings()
	f.count(&c.CPUs, "cpus", fmt.Sprintf("It has `N` CPUs (default %d)", standard.CPUs), 1, vm.MaxCPUs)
	f.size(&c.Memory, "memory", "Its memory's `SIZE`, for default heap sizes (default "+units.OptionSize(standard.PhysicalMemory)+")")
	positive(f, &c.GCSpeed, "gc-speed", "Divide every collector cost by `F`", func(value string) (float64, error) {
		speed, err := strconv.ParseFloat(value, 64)
		if err != nil {
			return 0, fmt.Errorf("%q is not a number", value)
		}
		return speed, nil
	})
	r.declareCosts(f)
	f.text(&r.startDate, "start-date", "The `DATE` when the logs begin, such as 2025-03-30T01:59:59 or with +01:00 (default "+standard.StartDate.Format(time.DateOnly)+")")
	f.Func("time-zone", "The logs' `ZONE`, such as +05:30 or Europe/Paris (default UTC)", func(name string) (err error) {
		r.zone, err = parseZone(name)
		return err
	})
}

func (r *runFlags) declareCosts(f *flags) {
	f.text(&r.costFile, "costs", "Read the cost model from this `FILE`. See sim costs")
	f.Func("cost", "Set costs as `NAME=TIME,…`, over the file's", func(list string) error {
		r.costs = append(r.costs, splitList(list)...)
		return nil
	})
}

func (r *runFlags) declareFaults(f *flags) {
	c := &r.given
	f.BoolVar(&c.Verify, "verify", false, "Check the heap after every collection, and the order of the events")
	f.BoolVar(&c.UpstreamOnly, "upstream-only", false, "Fire only the hooks that upstream fires")
	f.Func("clock-fault", "Step the clock back: `STEP@WHEN`, as in 5ms@1.5s, or 5ms@SCAVENGE_END:3 for that hook's third event", func(value string) error {
		fault, err := parseClockFault(value)
		c.ClockFaults = append(c.ClockFaults, fault)
		return err
	})
	f.choice((*string)(&c.BreakBarrier), "break-barrier", "Leave out this `BARRIER`, to lose an object: "+strings.Join(barriers(), ", "), barriers()...)
	f.size(&c.HostMemoryLimit, "host-memory", "Stop if the simulated objects take more real memory than this `SIZE` (default "+
		units.OptionSize(vm.DefaultSettings().HostMemory)+")")
}

func barriers() (names []string) {
	for _, b := range heapsim.Barriers() {
		names = append(names, string(b))
	}
	return names
}

// config returns the run that the parsed flags describe.
func (r *runFlags) config() (heapsim.Config, error) {
	c := r.given
	c.Options, c.Collectors = r.flags.options, r.app.collectors
	if c.Trace == standardStream {
		c.Stdin = r.app.interruptibleStdin()
	}
	var dateErr, costErr error
	c.StartDate, dateErr = parseStartDate(r.startDate, r.zone)
	c.Costs, costErr = r.costModel()
	return c, cmp.Or(dateErr, costErr)
}

// inputs lists the files that a run of these flags reads.
func (r *runFlags) inputs(sim *heapsim.Simulation) []string {
	return append([]string{r.costFile, r.given.Trace}, sim.Inputs...)
}

// costModel returns the model that the flags ask for, or nil for the default.
func (r *runFlags) costModel() (*vm.Costs, error) {
	if r.costFile == "" && len(r.costs) == 0 {
		return nil, nil
	}
	costs := vm.DefaultCosts()
	if r.costFile != "" {
		if err := readInput(r.costFile, func(file io.Reader) error { return costfile.Read(&costs, r.costFile, file) }); err != nil {
			return nil, usagef("-costs: %w", err)
		}
	}
	for _, item := range r.costs {
		name, value, _ := strings.Cut(item, "=")
		if err := costfile.Set(&costs, name, value); err != nil {
			return nil, usagef("-cost: %w", err)
		}
	}
	return &costs, nil
}

func readInput(path string, read func(io.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(read(file), file.Close())
}
