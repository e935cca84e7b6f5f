package heapsim_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/record"
	"github.com/heapsim/heapsim/verbose"
	"github.com/heapsim/heapsim/vm"
)

func Example() {
	var scavenges uint64
	result, err := heapsim.Run(context.Background(), heapsim.Config{
		Workload: "binary-trees:depth=12", Options: []string{"-Xmx8m", "-Xmn2m"},
		Subscribe: func(h *hooks.Hooks) {
			h.ScavengeEnd.Subscribe(func(*hooks.ScavengeEnd) { scavenges++ })
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Outcome, result.LiveObjects, scavenges > 0 && scavenges == result.Scavenges)
	// Output: completed 8191 true
}

// A workload of one's own is ordinary Go code on a simulated thread.
func ExampleConfig_program() {
	result, err := heapsim.Run(context.Background(), heapsim.Config{
		Options: []string{"-Xmx4m"},
		Program: func(t *vm.Thread) error {
			list := t.Hold(vm.Ref{})
			for i := range 1_000_000 {
				node := t.New(vm.Object(1, 32))
				if i%1000 == 0 {
					t.Store(node, 0, t.Get(list))
					t.Set(list, node)
				}
			}
			return nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.LiveObjects, "of", result.AllocatedObjects, "objects are live")
	// Output: 1000 of 1000000 objects are live
}

// Outputs are attached between Prepare and Run.
func ExamplePrepare() {
	sim, err := heapsim.Prepare(heapsim.Config{Scenario: "scavenger-back-out"})
	if err != nil {
		log.Fatal(err)
	}
	var xml, events strings.Builder
	gcLog := verbose.Attach(sim.Hooks, &xml, sim.Logging.Options)
	recording := record.NewWriter(&events, sim.Header(""))
	recording.Subscribe(sim.Hooks)
	result, err := sim.Run(context.Background())
	if err := errors.Join(err, gcLog.Close(), recording.Close(result.Trailer())); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Contains(xml.String(), "aborted collection"), strings.Contains(events.String(), "SCAVENGER_BACK_OUT\",\"time"))
	// Output: true true
}
