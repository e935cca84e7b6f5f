package heapsim

import (
	"fmt"
	"time"

	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/verbose"
)

// simulatedPID and simulatedUser fill the tokens in a log's name, since nothing is read from the host.
const (
	simulatedPID  = 1000
	simulatedUser = "sim"
)

// Logging is what JVM options ask of the verbose log. The library writes no file and no
// stream of its own accord: pass these to the package verbose, as the sim command does.
type Logging struct {
	// Options have the format XML, unless FormatGiven says that an option chose it.
	Options     verbose.Options
	FormatGiven bool
	// Target is where -Xverbosegclog sends the log, or nil.
	Target *verbose.Target
	// Verbose says that -verbose:gc was given.
	Verbose bool
}

// ParseLogging reads the log's settings from JVM options. The date fills the tokens in a file's name.
func ParseLogging(options []string, start time.Time) (Logging, error) {
	set, err := jvmopt.Parse(options)
	if err != nil {
		return Logging{}, &UsageError{err}
	}
	return readLogging(set, start)
}

func readLogging(o *jvmopt.Set, start time.Time) (Logging, error) {
	l := Logging{
		Options: verbose.Options{
			Format: verbose.XML, Extensions: o.Switch("-Xgc:verboseExtensions", false),
			CycleTime: time.Duration(o.Int("-Xgc:verbosegcCycleTime", 0)) * time.Millisecond,
		},
		FormatGiven: o.Has("-Xgc:verboseFormat"), Verbose: o.Switch("-verbose:gc", false),
	}
	if o.Text("-Xgc:verboseFormat", "") == "deprecated" {
		l.Options.Format = verbose.Old
	}
	if !o.Has("-Xverbosegclog") {
		return l, nil
	}
	target, err := verbose.ParseTarget(o.Text("-Xverbosegclog", ""), verbose.Tokens{Start: start, PID: simulatedPID, User: simulatedUser})
	if err != nil {
		return l, &UsageError{fmt.Errorf("%s: %w", o.Typed("-Xverbosegclog"), err)}
	}
	l.Target = &target
	return l, nil
}

// ToHook reports whether the log goes to the VERBOSE_GC_OUTPUT hook, which a run sees to by itself.
func (l Logging) ToHook() bool { return l.Target != nil && l.Target.Stream == "hook" }
