// Package logpage answers the page into which a real log is dropped.
//
// The operations keep nothing. The page sends the log to have it read, and again to have it fitted.
// Then it sends the model with each move of a slider.
package logpage

import (
	"time"

	"github.com/heapsim/heapsim/cmd/internal/engine"
	"github.com/heapsim/heapsim/internal/units"
)

// The limits of the page. The command has none of them.
const (
	// MostBytes bounds the logs' text, and so the time to read it.
	MostBytes = 200 << 20
	// mostPauses bounds the memory of a report, which holds every pause of its run.
	mostPauses = 200_000
	// mostFiles bounds the readers that are open at once, and mostRuns the list from which a run is chosen.
	mostFiles = 200
	mostRuns  = 1000
)

// Operations are what the page asks.
func Operations() []engine.Operation {
	return []engine.Operation{
		{Name: "log-example", TimeLimit: time.Minute, Answer: writeExample},
		{Name: "log-read", TimeLimit: 5 * time.Minute, Answer: readLogs},
		{Name: "log-fit", TimeLimit: 15 * time.Minute, Answer: fitLog},
		{Name: "log-model", TimeLimit: 2 * time.Minute, Answer: runModel},
		{Name: "log-ranges", TimeLimit: 10 * time.Minute, Answer: predictRanges},
	}
}

// Limits says in words how large a log may be.
func Limits() string {
	return units.FormatSize(MostBytes) + " of text, and " + units.FormatCount(mostPauses) + " pauses in a run"
}
