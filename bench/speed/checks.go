package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/tracegen"
)

// check measures the figures of one goal.
type check struct {
	name, about string
	run         func(context.Context, *bench) error
}

var checks = []check{
	{"trees", "CPU time of binary-trees under gencon, against the same program on Go's heap", checkTrees},
	{"collectors", "CPU time of binary-trees under each collector, against gencon", checkCollectors},
	{"allocations", "Go allocations for each 1,000 simulated objects of binary-trees", checkAllocations},
	{"replay", "CPU time of replaying a 298 MB trace, against md5sum of it", checkReplay},
	{"scaling", "ten times the allocation, with the log and the recording on", checkScaling},
	{"fragmenting", "a run ten times as long under -Xnocompactgc", checkFragmenting},
	{"huge", "GiB of host memory for a 64 GiB heap with 8 GiB live in 1 KiB objects (takes minutes)", checkHuge},
}

const (
	treeDepth = 18
	// sameMemory allows for Go's own collector, whose timing moves the peak from run to run.
	sameMemory = 1.1
)

func treesWorkload(depth int) string { return fmt.Sprintf("binary-trees:depth=%d", depth) }

func fixedHeap(size string) []string { return []string{"-Xms" + size, "-Xmx" + size} }

func treesHeap(collector string) []string {
	if collector == "nogc" {
		return fixedHeap("2g") // holds all that the program allocates
	}
	return fixedHeap("256m")
}

func (b *bench) trees(collector string) command {
	return b.simulation(append(treesHeap(collector), "-collector", collector, "-workload", treesWorkload(treeDepth))...)
}

func checkTrees(ctx context.Context, b *bench) error {
	took, err := b.least(ctx, b.trees("gencon"), b.child(goTreesJob))
	if err != nil {
		return err
	}
	simulated, err := took[0].summary()
	if err != nil {
		return err
	}
	if nodes := strings.TrimSpace(string(took[1].output)); nodes != fmt.Sprint(simulated.AllocatedObjects) {
		return fmt.Errorf("the Go program made %s nodes, and the simulated one %d", nodes, simulated.AllocatedObjects)
	}
	b.compareTime("gencon / Go", took[0], took[1], 0.5)
	return nil
}

func checkCollectors(ctx context.Context, b *bench) error {
	names, commands := []string{"gencon"}, []command{b.trees("gencon")}
	for _, c := range heapsim.Collectors() {
		if c.Name != names[0] {
			names, commands = append(names, c.Name), append(commands, b.trees(c.Name))
		}
	}
	took, err := b.least(ctx, commands...)
	if err != nil {
		return err
	}
	for i := 1; i < len(names); i++ {
		b.compareTime(names[i]+" / gencon", took[i], took[0], 3)
	}
	return nil
}

// mostAllocations, for each 1,000 objects, leaves room for set-up and for tables that grow. One
// allocation for each object would be 1,000.
const mostAllocations = 5

func checkAllocations(ctx context.Context, b *bench) error {
	for _, c := range heapsim.Collectors() {
		took, err := b.child(allocationsJob, c.Name).measure(ctx)
		if err != nil {
			return err
		}
		var allocations, objects uint64
		if _, err := fmt.Sscan(string(took.output), &allocations, &objects); err != nil {
			return err
		}
		b.judge(c.Name, 1000*float64(allocations)/float64(objects), mostAllocations, fmt.Sprintf("%d for %d objects", allocations, objects))
	}
	return nil
}

var (
	replayTrace   = strings.Fields("cache --mb 256 --live-mb 8")
	replayOptions = strings.Fields("-Xms64m -Xmx64m -Xmn16m -Xgcthreads1")
)

func checkReplay(ctx context.Context, b *bench) error {
	const what = "replay / md5sum"
	md5sum, err := exec.LookPath("md5sum")
	if err != nil {
		b.skip(what, err)
		return nil
	}
	trace, err := tracegen.File(ctx, b.shared, replayTrace...)
	if errors.Is(err, tracegen.ErrUnavailable) {
		b.skip(what, err)
		return nil
	} else if err != nil {
		return err
	}
	took, err := b.least(ctx, b.simulation(append([]string{"-trace", trace}, replayOptions...)...), command{path: md5sum, args: []string{trace}})
	if err != nil {
		return err
	}
	b.compareTime(what, took[0], took[1], 1.2)
	return nil
}

// tenfold measures a workload that allocates that many MiB, and then ten times as many.
func (b *bench) tenfold(ctx context.Context, workload string, totalMiB int, args ...string) (short, long cost, err error) {
	allocating := func(totalMiB int) command {
		return b.simulation(append([]string{"-workload", fmt.Sprintf("%s,total=%dm", workload, totalMiB)}, args...)...)
	}
	took, err := b.least(ctx, allocating(totalMiB), allocating(10*totalMiB))
	if err != nil {
		return short, long, err
	}
	return took[0], took[1], nil
}

func checkScaling(ctx context.Context, b *bench) error {
	// The short run needs about ten global collections to meet its fullest heap.
	short, long, err := b.tenfold(ctx, "demo:live=4m", 512, append(fixedHeap("16m"), "-events", filepath.Join(b.scratch, "gc.jsonl"))...)
	if err != nil {
		return err
	}
	b.compareTime("CPU time, long / short", long, short, 11)
	b.compareMemory("peak memory, long / short", long, short, sameMemory)
	return nil
}

func checkFragmenting(ctx context.Context, b *bench) error {
	short, long, err := b.tenfold(ctx, "fragmenter:live=32m,large=0", 1024, append(fixedHeap("128m"), "-collector", "optthruput", "-Xnocompactgc")...)
	if err != nil {
		return err
	}
	b.compareMemory("peak memory, long / short", long, short, sameMemory)
	return nil
}
