// Package heapsim simulates a garbage-collected heap in the style of Eclipse OpenJ9 and OMR.
//
// Describe a run in a [Config] and call [Run]. The same Config gives the same events and
// the same [Result] on every machine, and any number of runs can go on side by side.
package heapsim

import (
	"fmt"
	"io"
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// Config describes one run. The zero value runs the demonstration workload under gencon.
//
// What is set here overrides the workload file, which overrides the scenario.
// Errors name each field by its flag in the sim command.
type Config struct {
	// Scenario names one of [Scenarios], which supplies whatever is left unset here.
	Scenario string
	// Collector names one of [Collectors], or of Config.Collectors. An -Xgcpolicy in Options overrides it.
	Collector string
	// Options are JVM options, one to a string, such as "-Xmx64m".
	Options []string

	// Workload is NAME[:key=value,…] or the path of a YAML file. With Program it is only a label.
	Workload string
	// Program is a workload of the caller's own, run on the main thread.
	Program func(*vm.Thread) error
	// Trace is the path of a GarCoSim trace to replay, or "-" to read it from Stdin.
	Trace string
	Stdin io.Reader
	// SystemGCBefore lists the lines of the trace, counted from 1, before which to call System.gc.
	SystemGCBefore []uint64

	// Seed seeds the workload. Zero gives way to a scenario's or a file's seed, unless ForceSeed is set.
	Seed      uint64
	ForceSeed bool
	// CPUs and Memory describe the simulated machine. It has 4 CPUs and 2 GiB unless they are set.
	CPUs   int
	Memory uint64
	// Costs replaces [vm.DefaultCosts].
	Costs *vm.Costs
	// GCSpeed divides every collector cost.
	GCSpeed float64
	// StartDate, in its own time zone, is when the logs begin. It is fixed unless set.
	StartDate time.Time
	// StopAfter ends the workload after this much virtual time, even in the middle of a cycle.
	StopAfter time.Duration
	// ClockFaults step back the clock that stamps the payloads.
	ClockFaults []vm.ClockFault
	// BreakBarrier leaves a barrier out, to show the object that is then lost.
	BreakBarrier vm.Barrier
	// UpstreamOnly silences the hooks that upstream defines and never fires.
	UpstreamOnly bool

	// Verify checks the heap after every collection, and the order of the events.
	Verify bool
	// HostMemoryLimit bounds the real memory that the simulated objects take. It is 8 GiB unless set.
	HostMemoryLimit uint64
	// KeepPauses lists every pause in the Result. Without it, memory does not grow with the run.
	KeepPauses bool

	// Collectors are the caller's own. One with the name of a built-in collector replaces it.
	Collectors []Collector
	// Subscribe attaches listeners before the first event. A listener's panic reaches the caller of Run.
	Subscribe func(*hooks.Hooks)
	// Observer receives the collector's decisions, and can read the heap.
	Observer vm.Observer
}

// UsageError reports a fault in what was asked for: a bad setting, option, workload or trace line.
// Any other error from a run is a failure to read, a failed check or a cancelled context.
type UsageError struct{ Err error }

func (e *UsageError) Error() string { return e.Err.Error() }

func (e *UsageError) Unwrap() error { return e.Err }

func usagef(format string, args ...any) error { return &UsageError{fmt.Errorf(format, args...)} }
