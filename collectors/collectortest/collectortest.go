// Package collectortest checks a collector against a plain Go graph.
//
// A [Program] builds and rewires a random graph in the simulated heap and, in step, in ordinary Go
// objects. If the collector loses, duplicates or confuses an object, the two stop being the same.
package collectortest

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/vm"
)

// Check runs a few programs, with and without threads, the Java layer and compressed references, as
// subtests under the collector and options of config. They need a heap of about 2 MiB, and get 4 MiB unless the
// options say otherwise. Running out of memory is a failure.
func Check(t *testing.T, config heapsim.Config) {
	t.Helper()
	config.Options = append([]string{"-Xmx4m"}, config.Options...)
	for _, c := range []struct {
		name string
		Program
		options []string
	}{
		{"plain", Program{Seed: 1, Plain: true, NoSystemGC: true}, nil},
		{"java", Program{Seed: 2}, nil},
		{"threads", Program{Seed: 3, Threads: 6, NoSystemGC: true}, []string{"-Xnocompressedrefs"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.Seed += 3 * config.Seed
			config := config
			config.Options = slices.Concat(c.options, config.Options)
			result, err := Try(t.Context(), config, c.Program)
			if err != nil || result.Outcome != heapsim.Completed {
				t.Fatalf("%+v with %v: outcome %q, error: %v", c.Program, config.Options, result.Outcome, err)
			}
		})
	}
}

// Try runs one program under config, with the heap and the order of events verified. The error is
// a [*vm.LostObjectError] if verification is what caught the fault.
func Try(ctx context.Context, config heapsim.Config, p Program) (heapsim.Result, error) {
	var reachable heap.Tally
	config.Verify = true
	config.Workload = fmt.Sprint("random-", p.Seed)
	config.Program = func(t *vm.Thread) (err error) {
		reachable, err = p.run(t)
		return err
	}
	result, err := heapsim.Run(ctx, config)
	// The twin has no counterpart to the objects behind a class, or to the JDK's.
	if err == nil && p.Plain && !config.BootHeap && result.Outcome == heapsim.Completed && !result.Stopped {
		if live := (heap.Tally{Objects: result.LiveObjects, Bytes: result.LiveBytes}); live != reachable {
			err = fmt.Errorf("%+v is live in the heap, but %+v in the twin", live, reachable)
		}
	}
	return result, err
}
