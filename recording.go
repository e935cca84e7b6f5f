package heapsim

import (
	"encoding/json"

	"github.com/heapsim/heapsim/hooks/record"
)

// Header returns the first line for a recording of the run, with all that is needed to run it
// again. The version is that of the run's verbose log, or "" for the default.
func (s *Simulation) Header(logVersion string) record.Header {
	return record.Header{
		Scenario: s.Config.Scenario, Collector: s.Collector, Workload: s.Workload, Options: s.Options,
		Seed: s.Seed, Args: s.Config.Args(), LogVersion: logVersion,
	}
}

// Trailer returns the last line for a recording of the run.
func (r Result) Trailer() record.Trailer {
	summary, _ := json.Marshal(r.Summary) // numbers and strings cannot fail
	return record.Trailer{Outcome: string(r.Outcome), Summary: summary}
}
