package cli

import (
	"fmt"
	"strconv"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/report"
	"github.com/heapsim/heapsim/internal/printable"
)

// explanation is -explain.
type explanation struct {
	app         *app
	wanted, all bool
	explainer   *report.Explainer
}

func (e *explanation) declare(a *app, f *flags) {
	e.app = a
	f.BoolFunc("explain", "Print the collector's notable decisions, with the numbers behind them. -explain=all adds the routine ones", e.set)
}

func (e *explanation) set(value string) error {
	on, err := strconv.ParseBool(value)
	e.all = value == "all"
	e.wanted = on || e.all
	if err != nil && !e.all {
		return fmt.Errorf("%q is neither true nor false, nor all", value)
	}
	return nil
}

func (e *explanation) attach(sim *heapsim.Simulation) error {
	out := printable.Writer{To: e.app.prose}
	if e.all {
		report.Explain(sim, out)
	} else if e.wanted {
		e.explainer = report.ExplainNews(sim, out)
	}
	return nil
}

func (e *explanation) finish(heapsim.Result, error) error {
	if e.explainer != nil && e.explainer.LeftOut > 0 {
		fmt.Fprintf(e.app.prose, "\n-explain=all would also print %s.\n", counted(e.explainer.LeftOut, "routine or repeated decision"))
	}
	return nil
}
