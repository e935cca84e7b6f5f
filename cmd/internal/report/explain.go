package report

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/latemark"
	"github.com/heapsim/heapsim/vm"
)

// Explainer prints a simulation's decisions, each on a line, as they are made. A pause's line in the text
// log comes at the pause's end, and so follows the decisions that were made in it.
type Explainer struct {
	// LeftOut counts the decisions that were not worth saying.
	LeftOut uint64

	w   io.Writer
	all bool
	// said has the lasting rules of each topic that were printed since its last other news.
	said map[string][]string
}

// Explain prints all of a simulation's decisions.
func Explain(sim *heapsim.Simulation, w io.Writer) { attachExplainer(sim, w, true) }

// ExplainNews leaves out the routine decisions, and the repeats of a lasting one.
func ExplainNews(sim *heapsim.Simulation, w io.Writer) *Explainer {
	return attachExplainer(sim, w, false)
}

func attachExplainer(sim *heapsim.Simulation, w io.Writer, all bool) *Explainer {
	e := &Explainer{w: w, all: all, said: map[string][]string{}}
	var machine *vm.VM
	sim.Observe(vm.Observer{
		Start:    func(v *vm.VM) { machine = v },
		Decision: func(d vm.Decision) { e.tell(machine.Now(), d) },
	})
	// This accounts for a decision that was never made, in the form of those that were.
	latemark.Watch(sim.Hooks, func(at hooks.Stamp, loaFree uint64) {
		const rule = "No concurrent mark finished in time, with {free} free in the large object area. " + latemark.Advice
		e.tell(time.Duration(at.Time), vm.Decide("kickoff", "too late", rule, vm.Bytes("free", loaFree)).AsLasting())
	})
	return e
}

func (e *Explainer) tell(now time.Duration, d vm.Decision) {
	if !e.all && !e.isNews(d) {
		e.LeftOut++
		return
	}
	fmt.Fprintf(e.w, "  why %9.4fs  %s: %s\n", now.Seconds(), d.Topic, d)
	if !d.Lasting {
		delete(e.said, d.Topic)
	} else if e.isNews(d) {
		e.said[d.Topic] = append(e.said[d.Topic], d.Rule)
	}
}

func (e *Explainer) isNews(d vm.Decision) bool {
	return !d.Routine && !slices.Contains(e.said[d.Topic], d.Rule)
}
