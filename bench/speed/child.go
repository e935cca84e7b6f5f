package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

// childVariable tells this program to do one job as its own child. The parent does none itself,
// since Linux counts a parent's peak memory into that of each later child.
const childVariable = "HEAPSIM_SPEED_CHILD"

const (
	goTreesJob     = "go-trees"
	allocationsJob = "allocations"
	hugeJob        = "huge"
)

func (b *bench) child(job string, args ...string) command {
	env := []string{childVariable + "=" + job, "GOMAXPROCS=1", "GOGC=100", "GOMEMLIMIT=off"}
	return command{path: b.self, args: args, env: env}
}

// doJob does a child's job and prints the answer. All but the first take a collector's name.
func doJob(job string, args []string) error {
	switch {
	case job == goTreesJob:
		fmt.Println(goTrees(treeDepth))
		return nil
	case job == allocationsJob && len(args) == 1:
		allocations, objects, err := countAllocations(args[0], treeDepth)
		fmt.Println(allocations, objects)
		return err
	case job == hugeJob && len(args) == 1:
		result, err := runLogged(context.Background(), hugeConfig(args[0]))
		return errors.Join(err, json.NewEncoder(os.Stdout).Encode(result.Summary))
	}
	return fmt.Errorf("%s: no job %q with arguments %q", childVariable, job, args)
}

type node struct{ left, right *node }

func grow(depth int) *node {
	if depth == 0 {
		return &node{}
	}
	return &node{grow(depth - 1), grow(depth - 1)}
}

func (n *node) count() uint64 {
	if n.left == nil {
		return 1
	}
	return 1 + n.left.count() + n.right.count()
}

// goTrees is the binary-trees workload on Go's own heap. It returns the nodes that it counted,
// which are all that it made.
func goTrees(depth int) uint64 {
	const minDepth = 4
	nodes := grow(depth + 1).count()
	kept := grow(depth)
	for d := minDepth; d <= depth; d += 2 {
		for range 1 << (depth - d + minDepth) {
			nodes += grow(d).count()
		}
	}
	return nodes + kept.count()
}

// runLogged runs a simulation whose XML log is formatted and thrown away.
func runLogged(ctx context.Context, config heapsim.Config) (heapsim.Result, error) {
	var log *verbose.Log
	config.Subscribe = func(h *hooks.Hooks) {
		log = verbose.Attach(h, io.Discard, verbose.Options{Format: verbose.XML})
	}
	result, err := heapsim.Run(ctx, config)
	if err != nil {
		return result, err
	}
	if result.Outcome != heapsim.Completed {
		return result, fmt.Errorf("%s under %s: %s", result.Workload, result.Collector, result.Outcome)
	}
	return result, log.Close()
}

// countAllocations counts Go's allocations in a whole run of binary-trees, and the simulated ones.
func countAllocations(collector string, depth int) (allocations, objects uint64, err error) {
	config := heapsim.Config{Collector: collector, Workload: treesWorkload(depth), Options: treesHeap(collector)}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	result, err := runLogged(context.Background(), config)
	runtime.ReadMemStats(&after)
	return after.Mallocs - before.Mallocs, result.AllocatedObjects, err
}
