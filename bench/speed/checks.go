package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/tracegen"
)

// goalChecks hold this build to its goals. Each has a table in the docs.
var goalChecks = []check{
	{"trees", "CPU time of binary-trees under gencon, against the same program on Go's heap", checkTrees},
	{"collectors", "CPU time of binary-trees under each collector, against gencon", checkCollectors},
	{"allocations", "Go allocations for each 1,000 simulated objects of binary-trees", checkAllocations},
	{"replay", "CPU time of replaying a 298 MB trace, against md5sum of it", checkReplay},
	{"reading", "CPU time and memory of sim read on a 200 MB log, against another reader", checkReading},
	{"sweep", "real time of a sweep with two jobs, against one", checkSweep},
	{"threads", "CPU time of the same work on ten times the threads", checkThreads},
	{"computing", "CPU time of threads that compute a thousand times as long", checkComputing},
	{"scaling", "ten times the allocation, with the log and the recording on", checkScaling},
	{"fragmenting", "a run ten times as long under -Xnocompactgc", checkFragmenting},
	{"server", "an hour of a server at -scale 256, against two minutes of it unscaled (takes a quarter of an hour)", checkServer},
	{"huge", "GiB of host memory for a 64 GiB heap with 8 GiB live in 1 KiB objects (takes minutes)", checkHuge},
}

// The goals. Each is the most that a figure may be.
const (
	treesOverGo         = 0.4
	collectorOverGencon = 3
	replayOverMD5       = 1.2
	tenfoldTime         = 11
	hugeGiB             = 4
	// sameMemory allows for Go's own collector, whose timing moves the peak from run to run.
	sameMemory = 1.1
	// mostAllocations, for each 1,000 objects, leaves room for set-up and for tables that grow. One
	// allocation for each object would be 1,000.
	mostAllocations = 5
)

const treeDepth = 18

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
	b.compareTime("gencon / Go", took[0].cpu, took[1].cpu, treesOverGo)
	return nil
}

func checkCollectors(ctx context.Context, b *bench) error {
	names := []string{"gencon"}
	commands := []command{b.trees("gencon")}
	for _, c := range heapsim.Collectors() {
		if c.Name != names[0] {
			names = append(names, c.Name)
			commands = append(commands, b.trees(c.Name))
		}
	}
	took, err := b.least(ctx, commands...)
	if err != nil {
		return err
	}
	for i := 1; i < len(names); i++ {
		b.compareTime(names[i]+" / gencon", took[i].cpu, took[0].cpu, collectorOverGencon)
	}
	return nil
}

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
		from := fmt.Sprintf("%d for %d objects", allocations, objects)
		b.judge(c.Name, 1000*float64(allocations)/float64(objects), mostAllocations, from)
	}
	return nil
}

var (
	replayTrace   = strings.Fields("cache --mb 256 --live-mb 8")
	replayOptions = strings.Fields("-Xms64m -Xmx64m -Xmn16m -Xgcthreads1")
)

func (b *bench) replay(trace string) command {
	return b.simulation(append([]string{"-trace", trace}, replayOptions...)...)
}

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
	}
	if err != nil {
		return err
	}
	took, err := b.least(ctx, b.replay(trace), command{path: md5sum, args: []string{trace}})
	if err != nil {
		return err
	}
	b.compareTime(what, took[0].cpu, took[1].cpu, replayOverMD5)
	return nil
}

// checkSweep uses compare, which makes a sweep's runs and keeps no folder that a repeat would resume from.
func checkSweep(ctx context.Context, b *bench) error {
	sweep := func(jobs string) command {
		const grid = "compare -workload gcbench -collectors gencon,optthruput -heaps 64m -seeds 12 -cost-error=false -csv -"
		return command{path: b.sim, args: append(strings.Fields(grid), "-jobs", jobs)}
	}
	took, err := b.least(ctx, sweep("2"), sweep("1"))
	if err != nil {
		return err
	}
	if !bytes.Equal(took[0].output, took[1].output) {
		return errors.New("two jobs gave other results than one")
	}
	b.compareTime("real time, 2 jobs / 1", took[0].wall, took[1].wall, noGoal)
	return nil
}

// recorded allocates that many MiB in a small heap, with a recording beside the log.
func (b *bench) recorded(totalMiB int) command {
	workload := fmt.Sprintf("demo:live=4m,rate=0,total=%dm", totalMiB)
	recording := filepath.Join(b.scratch, "gc.jsonl")
	return b.simulation(append(fixedHeap("16m"), "-workload", workload, "-events", recording)...)
}

func checkScaling(ctx context.Context, b *bench) error {
	// The short run needs about ten global collections to meet its fullest heap.
	const shortMiB = 512
	took, err := b.least(ctx, b.recorded(shortMiB), b.recorded(10*shortMiB), b.recorded(shortMiB/4))
	if err != nil {
		return err
	}
	short, long, quarter := took[0], took[1], took[2]
	b.compareTime("CPU time, long / short", long.cpu, short.cpu, tenfoldTime)
	b.compareMemory("peak memory, long / short", long.peak, short.peak, sameMemory)
	b.compareMemory("peak memory, quarter / short", quarter.peak, short.peak, noGoal)
	return nil
}

func checkFragmenting(ctx context.Context, b *bench) error {
	fragmenter := func(total string) command {
		return b.simulation(append(fixedHeap("128m"),
			"-collector", "optthruput", "-Xnocompactgc", "-workload", "fragmenter:live=32m,large=0,total="+total)...)
	}
	took, err := b.least(ctx, fragmenter("10g"), fragmenter("1g"))
	if err != nil {
		return err
	}
	b.compareMemory("peak memory, long / short", took[0].peak, took[1].peak, sameMemory)
	return nil
}
