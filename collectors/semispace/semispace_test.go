package semispace_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/collectors/collectortest"
	"github.com/heapsim/heapsim/collectors/semispace"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

func TestRandomPrograms(t *testing.T) {
	collectortest.Check(t, heapsim.Config{Collector: "semispace"})
}

// forgetful frees the whole heap after each collection, live objects and all.
type forgetful struct {
	vm.Collector
	vm *vm.VM
}

func (f *forgetful) Start(v *vm.VM) (vm.Traits, error) {
	f.vm = v
	return f.Collector.Start(v)
}

func (f *forgetful) AllocationFailed(r *vm.Request) bool {
	ok := f.Collector.AllocationFailed(r)
	f.vm.Heap.Free(heap.Everything())
	f.vm.Verify()
	return ok
}

func TestTheRandomProgramsCatchABrokenCollector(t *testing.T) {
	broken := heapsim.Collector{Name: "broken", New: func(*heapsim.Setup) (vm.Collector, error) {
		return &forgetful{Collector: semispace.New()}, nil
	}}
	config := heapsim.Config{Collector: "broken", Collectors: []heapsim.Collector{broken}, Options: []string{"-Xmx2m"}}
	_, err := collectortest.Try(t.Context(), config, collectortest.Program{NoSystemGC: true})
	var lost *vm.LostObjectError
	assert.ErrorAs(t, err, &lost)
}

func TestCopiesAreBreadthFirst(t *testing.T) {
	var addresses []hooks.Address // level by level
	_, err := heapsim.Run(t.Context(), heapsim.Config{Collector: "semispace", Program: func(t *vm.Thread) error {
		var tree func(depth int) vm.Ref
		tree = func(depth int) vm.Ref {
			if depth == 0 {
				return vm.Ref{}
			}
			t.Push(tree(depth - 1))
			right := tree(depth - 1)
			return t.New(vm.Object(2, 24), t.Pop(), right)
		}
		t.Push(tree(6))
		t.SystemGC()
		for queue := []vm.Ref{t.Pop()}; !queue[0].IsNull(); queue = queue[1:] {
			addresses = append(addresses, t.Address(queue[0]))
			queue = append(queue, t.Load(queue[0], 0), t.Load(queue[0], 1))
		}
		return nil
	}})
	require.NoError(t, err)
	assert.Len(t, addresses, 63)
	assert.IsIncreasing(t, addresses)
}

func TestTheTutorialQuotesTheSource(t *testing.T) {
	page, err := os.ReadFile("../../docs/own-collector.md")
	require.NoError(t, err)
	source, err := os.ReadFile("semispace.go")
	require.NoError(t, err)
	building, _, _ := strings.Cut(string(page), "Test it")
	excerpts := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(building, -1)
	require.NotEmpty(t, excerpts)
	for _, excerpt := range excerpts {
		assert.Contains(t, string(source), excerpt[1])
	}
}
