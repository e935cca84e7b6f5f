package workloads_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/heapsim/heapsim/collectors/semispace"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads"
)

// A plan is built in Go, and saved as a workload file.
func ExamplePlan() {
	plan := workloads.Plan{
		Description: "A server that loads its data, and then answers requests.",
		Options:     []string{"-Xmx64m", "-Xmn16m"},
		Threads: []workloads.ThreadGroup{{
			Name:  "http",
			Count: 4,
			Phases: []workloads.Phase{
				{Allocate: 8 << 20, Objects: []workloads.Item{{Size: 128, Model: "forever"}}},
				{Duration: 200 * time.Millisecond, Rate: 400 << 20, Objects: []workloads.Item{
					{Weight: 98, Size: 24, MaxSize: 96, Lifetime: 64 << 10},
					{Weight: 0.01, Size: 256 << 10, Slots: new(0)},
				}},
			},
		}},
		Actions: []workloads.Action{{Do: "system-gc", At: new(150 * time.Millisecond)}},
	}
	if err := plan.Write(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// version: 1
	// description: A server that loads its data, and then answers requests.
	// options: [-Xmx64m, -Xmn16m]
	// threads:
	//   - name: http
	//     count: 4
	//     phases:
	//       - allocate: 8m
	//         objects:
	//           - {size: 128, model: forever}
	//       - duration: 200ms
	//         rate: 400m
	//         objects:
	//           - {weight: 98, size: 24, max-size: 96, lifetime: 64k}
	//           - {weight: 0.01, size: 256k, slots: 0}
	// actions:
	//   - {do: system-gc, at: 150ms}
}

// A plan is read with no file system, and run with one of its values varied.
func ExampleRead() {
	plan, err := workloads.Read(strings.NewReader(`
version: 1
threads:
  - phases:
      - allocate: 1m
        objects: {size: 64}
`), "app.yaml")
	if err != nil {
		log.Fatal(err)
	}
	for _, size := range []uint64{64, 1024, 8} {
		plan.Threads[0].Phases[0].Objects[0].Size = size
		w, err := plan.Workload("app")
		if err != nil {
			fmt.Println(err)
			continue
		}
		machine, err := vm.New(vm.DefaultSettings(), semispace.New(), hooks.New())
		if err != nil {
			log.Fatal(err)
		}
		result, err := machine.Run(context.Background(), func(t *vm.Thread) error { return w.Run(t, 1, nil) })
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Allocated.Objects, "objects")
	}
	// Output:
	// 16384 objects
	// 1024 objects
	// app: threads[0].phases[0].objects[0]: size: 8 is outside the range 16 to 1g
}
