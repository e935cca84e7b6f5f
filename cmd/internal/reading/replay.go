package reading

import (
	"github.com/heapsim/heapsim/cmd/internal/report"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

// Replay reads a run to its end on h, which may have listeners of the caller's, and sums it up.
// The result has a Report only if one is wanted, since that holds every pause.
func Replay(run *verbose.Run, h *hooks.Hooks, wantsReport bool, onHeartbeat ...func(verbose.Heartbeat)) (*Result, error) {
	tally := newTally(run, h)
	onHeartbeat = append(onHeartbeat, tally.heartbeat)
	var capture *report.Capture
	if wantsReport {
		capture = report.NewLogged(h, run.Stanza)
		onHeartbeat = append(onHeartbeat, capture.Heartbeat)
	}
	run.OnHeartbeat = func(b verbose.Heartbeat) {
		for _, listen := range onHeartbeat {
			listen(b)
		}
	}
	if err := run.Replay(h); err != nil {
		return nil, err
	}
	result := tally.result()
	if wantsReport {
		result.Report = capture.Data(result.Page())
	}
	return result, nil
}
