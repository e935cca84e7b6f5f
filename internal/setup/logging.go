package setup

import (
	"fmt"
	"time"

	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/verbose"
)

// simulatedPID and simulatedUser fill the tokens in a log's name, since nothing is read from the host.
const (
	simulatedPID  = 1000
	simulatedUser = "sim"
)

// Logging is heapsim.Logging, which explains the fields.
type Logging struct {
	Options     verbose.Options
	FormatGiven bool
	Target      *verbose.Target
	Verbose     bool
	Sizes       string
}

var (
	logOptions = option.NewGroup("Logs")

	verboseOption = logOptions.Switch("-verbose:gc", "Write the XML log, to standard error unless a file is named").Also("-verbosegc")
	targetOption  = logOptions.Suffix("-Xverbosegclog",
		"`:FILE` writes the XML log there; `:FILE,X,Y` rotates over X files of Y collections").Also("-Xloggc")
	formatOption = logOptions.Word("-Xgc:verboseFormat=", "`deprecated` is the old XML format", "default", "deprecated").
			Default("default").Shorthand("-XXgc:verboseOldFormat", "deprecated").Shorthand("-XXgc:verboseNewFormat", "default")
	extensionsOption = logOptions.Switch("-Xgc:verboseExtensions", "The old format gives the phases of class unloading").
				Also("-XXgc:verboseExtensions")
	heartbeatOption = logOptions.Count("-Xgc:verbosegcCycleTime=", "Milliseconds that one metronome heartbeat covers").
			DefaultText("1000").AtLeast(1)
)

// ReadLogging reads the log's options. The date fills the tokens in a file's name.
func ReadLogging(o *option.Set, start time.Time) (Logging, error) {
	l := Logging{
		Options: verbose.Options{
			Format:     verbose.XML,
			Extensions: extensionsOption.Get(o),
			CycleTime:  time.Duration(heartbeatOption.Get(o)) * time.Millisecond,
		},
		FormatGiven: formatOption.Given(o),
		Verbose:     verboseOption.Get(o),
	}
	if formatOption.Get(o) == "deprecated" {
		l.Options.Format = verbose.Old
	}
	if !targetOption.Given(o) {
		return l, nil
	}
	tokens := verbose.Tokens{Start: start, PID: simulatedPID, User: simulatedUser}
	target, err := verbose.ParseTarget(targetOption.Get(o), tokens)
	if err != nil {
		return l, fmt.Errorf("%s: %w", targetOption.Typed(o), err)
	}
	l.Target = &target
	return l, nil
}
