package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/findings"
	"github.com/heapsim/heapsim/internal/units"
)

// Run describes the run that a report is about. Each source of events has a function that makes one.
type Run struct {
	Summary Summary
	// Command is the command line that makes the run, or "" if that is not known.
	Command string
	// WorkloadEnd is when the workload stopped, or the end of the run if that is not known.
	WorkloadEnd time.Duration
	// Warnings say why the figures may not be those of the whole run.
	Warnings []string
	// Title names the files of a real log. It is empty for a simulated run.
	Title string
	// Findings is nil if no one looked for trouble.
	Findings []findings.Finding
	// Remarks say what the reader of a log left out, and where.
	Remarks []string

	stopped     bool // before the workload had finished
	failedCheck error
}

func (r *Run) heading() string {
	if r.Title != "" {
		return clip(r.Title, maxSentence)
	}
	return cmp.Or(r.Summary.Workload, "A run") + " under " + cmp.Or(r.Summary.Collector, "an unknown collector")
}

// Simulated describes a live run. Its warnings are the result's, and say if the time limit stopped it.
func Simulated(config heapsim.Config, result heapsim.Result) Run {
	run := Run{
		Summary: Summary{Summary: result.Summary}, Command: config.CommandLine(), WorkloadEnd: result.WorkloadEnd,
		Warnings: slices.Clone(result.Warnings), stopped: result.Stopped,
	}
	if result.Stopped {
		run.warn("the time limit stopped the program at %s, so the figures cover only the work done by then",
			units.FormatDuration(int64(result.WorkloadEnd)))
	}
	return run
}

// Summary is a summary whose source may not tell every figure.
type Summary struct {
	heapsim.Summary
	// Unknown names those figures, as JSON does.
	Unknown []string
}

// MarshalJSON writes what a live run prints, with null for each unknown figure.
func (s Summary) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	values := json.NewEncoder(&out)
	values.SetEscapeHTML(false)
	separator := "{"
	for field, value := range reflect.ValueOf(s.Summary).Fields() {
		name, option, _ := strings.Cut(field.Tag.Get("json"), ",")
		if option == "omitzero" && value.IsZero() {
			continue
		}
		fmt.Fprintf(&out, "%s%q:", separator, name)
		separator = ","
		if slices.Contains(s.Unknown, name) {
			out.WriteString("null")
		} else if err := values.Encode(value.Interface()); err != nil {
			return nil, err
		}
	}
	out.WriteString("}")
	return out.Bytes(), nil
}
