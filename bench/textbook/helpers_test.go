package textbook

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/vm"
)

const (
	kib = 1 << 10
	mib = 1 << 20
)

// tracing names the collectors that find what is alive by following references.
var tracing = []string{"gencon", "optthruput", "optavgpause", "balanced", "metronome", "semispace"}

// fixedHeap is a run in a heap of fixed size that never gives up for collecting too much.
func fixedHeap(collector string, heapBytes int, options ...string) heapsim.Config {
	fixed := fmt.Sprintf("-Xms%d -Xmx%[1]d -Xdisableexcessivegc", heapBytes)
	return heapsim.Config{Collector: collector, Options: append(strings.Fields(fixed), options...), KeepPauses: true}
}

// idealised gives the run a cost model with no caches, no contention and next to no fixed work, as the
// formulas for time assume, at that speed.
func idealised(config heapsim.Config, speed float64) heapsim.Config {
	config.Costs = new(vm.OMRCosts())
	config.GCSpeed = speed
	return config
}

func attempt(t *testing.T, config heapsim.Config) heapsim.Result {
	t.Helper()
	result, err := heapsim.Run(t.Context(), config)
	require.NoError(t, err)
	return result
}

// run runs a built-in workload to its end.
func run(t *testing.T, config heapsim.Config, workload string, args ...any) heapsim.Result {
	t.Helper()
	config.Workload = fmt.Sprintf(workload, args...)
	result := attempt(t, config)
	require.Equal(t, heapsim.Completed, result.Outcome, "%s %v", config.Workload, config.Options)
	return result
}

// probe is a program's thread, with a view of the heap that no real program has.
type probe struct {
	*vm.Thread
	machine *vm.VM
}

// withProgram makes the run's workload a function of the test's own.
func withProgram(config heapsim.Config, program func(probe)) heapsim.Config {
	var machine *vm.VM
	config.Observer.Start = func(v *vm.VM) { machine = v }
	config.Program = func(t *vm.Thread) error {
		program(probe{t, machine})
		return nil
	}
	return config
}

func runProgram(t *testing.T, config heapsim.Config, program func(probe)) heapsim.Result {
	t.Helper()
	result := attempt(t, withProgram(config, program))
	require.Equal(t, heapsim.Completed, result.Outcome)
	return result
}

// unfreed counts the objects of one size that the collector has not freed, reachable or not.
func (p probe) unfreed(size uint64) (count int) {
	h := p.machine.Heap
	for o := range h.Objects(heap.Everything()) {
		if h.Footprint(o) == size {
			count++
		}
	}
	return count
}

// churnUntil allocates garbage, computing as it goes, until done reports true.
func (p probe) churnUntil(done func() bool) {
	for !done() {
		p.New(vm.Object(0, kib))
		p.Compute(10_000)
	}
}

// list links that many nodes through their first slots.
func (p probe) list(node vm.Shape, length int) (head vm.Ref) {
	for range length {
		head = p.New(node, head)
	}
	return head
}

// tree builds a perfect binary tree. One of depth 0 is a single node.
func (p probe) tree(node vm.Shape, depth int) vm.Ref {
	if depth == 0 {
		return p.New(node)
	}
	p.Push(p.tree(node, depth-1))
	right := p.tree(node, depth-1)
	return p.New(node, p.Pop(), right)
}

type number interface {
	~int | ~int64 | ~uint64 | ~float64
}

func ratio[A, B number](a A, b B) float64 { return float64(a) / float64(b) }
