package report

import (
	"fmt"
	"io"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/vm"
)

// Explain prints each decision of a simulation on a line, as it is made. A pause's line in the text
// log comes at the pause's end, and so follows the decisions that were made in it.
func Explain(sim *heapsim.Simulation, w io.Writer) {
	var machine *vm.VM
	sim.Observe(vm.Observer{
		Start: func(v *vm.VM) { machine = v },
		Decision: func(d vm.Decision) {
			fmt.Fprintf(w, "  why %9.4fs  %s: %s\n", machine.Now().Seconds(), d.Topic, d)
		},
	})
}
