package gencon_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/vm"
)

// BenchmarkCopy scavenges a young tree over and over, so that nearly all the time is the copy loop's.
func BenchmarkCopy(b *testing.B) {
	const depth, nodeSize, scavengesPerTree = 16, 32, 12
	node, filler := vm.Object(2, nodeSize), vm.Object(0, 5<<20)
	var grow func(t *vm.Thread, depth int) vm.Ref
	grow = func(t *vm.Thread, depth int) vm.Ref {
		if depth == 0 {
			return t.New(node)
		}
		t.Push(grow(t, depth-1))
		right := grow(t, depth-1)
		return t.New(node, t.Pop(), right)
	}
	b.ReportAllocs()
	result, err := heapsim.Run(b.Context(), heapsim.Config{
		Collector: "gencon", Options: []string{"-Xms64m", "-Xmx64m", "-Xmn20m", "-Xgc:scvNoAdaptiveTenure,scvNoTiltedNursery"},
		Program: func(t *vm.Thread) error {
			for b.Loop() {
				t.Push(grow(t, depth))
				for range scavengesPerTree {
					t.New(filler)
				}
				t.Pop()
			}
			return nil
		},
	})
	require.NoError(b, err)
	b.ReportMetric(float64(b.Elapsed())/float64(result.CopiedBytes/nodeSize), "ns/copy")
}
