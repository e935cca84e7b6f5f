package cli

import (
	"fmt"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/report"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/latemark"
	"github.com/heapsim/heapsim/internal/printable"
	"github.com/heapsim/heapsim/internal/units"
)

// explanation is -explain.
type explanation struct {
	app    *app
	wanted bool
}

func (e *explanation) declare(a *app, f *flags) {
	e.app = a
	f.BoolVar(&e.wanted, "explain", false, "Print each of the collector's decisions, with the numbers behind it")
}

func (e *explanation) attach(sim *heapsim.Simulation) error {
	if e.wanted {
		report.Explain(sim, printable.Writer{To: e.app.prose})
		latemark.Watch(sim.Hooks, e.explainLateMark)
	}
	return nil
}

// explainLateMark accounts for a decision that was never made, in the form of those that were.
func (e *explanation) explainLateMark(at hooks.Stamp, loaFree uint64) {
	fmt.Fprintf(e.app.prose, "  why %9.4fs  kickoff: No concurrent mark finished in time, with %s free in the large object area. %s\n",
		time.Duration(at.Time).Seconds(), units.FormatSize(loaFree), latemark.Advice)
}

func (*explanation) finish(heapsim.Result) error { return nil }
