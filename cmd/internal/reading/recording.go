package reading

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/record"
	"github.com/heapsim/heapsim/verbose"
)

// Record starts a recording of a run that is about to be replayed on h. The function that it returns ends it.
func Record(w io.Writer, run *verbose.Run, h *hooks.Hooks) (end func(*Result) error) {
	header := record.Header{Reconstructed: true, Collector: run.Policy, LogVersion: run.Version, Joined: run.Joined}
	for _, id := range run.PartialHooks {
		header.PartialHooks = append(header.PartialHooks, id.Info().Short)
	}
	out := record.NewWriter(w, header, slices.Sorted(slices.Values(slices.Concat(run.Hooks, run.PartialHooks)))...)
	out.Subscribe(h)
	return func(r *Result) error {
		if r == nil {
			return out.Close(record.Trailer{Outcome: "failed"})
		}
		summary, err := json.Marshal(r.Summary)
		if err != nil {
			return err
		}
		return out.Close(record.Trailer{Outcome: string(r.Summary.Outcome), Summary: summary})
	}
}
