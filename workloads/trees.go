package workloads

import (
	"fmt"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// The slots of a tree node.
const (
	left = iota
	right
)

const maxTreeDepth = 30

// treeNodes is the size of a perfect tree. One of depth 0 is a single node.
func treeNodes(depth int) uint64 { return 2<<depth - 1 }

// treeBuilder builds perfect binary trees from nodes of one shape.
type treeBuilder struct {
	*vm.Thread
	node vm.Shape
}

// bottomUp makes both children before their parent, so pointers go from new to old.
func (b *treeBuilder) bottomUp(depth int) vm.Ref {
	t := b.Thread
	var second vm.Ref
	switch depth {
	case 0:
		return t.New(b.node)
	case 1: // making the leaves here saves half of all calls
		t.Push(t.New(b.node))
		second = t.New(b.node)
	default:
		t.Push(b.bottomUp(depth - 1))
		second = b.bottomUp(depth - 1)
	}
	return t.New(b.node, t.Pop(), second)
}

// topDown gives a node its children before it descends, so pointers go from old to new.
func (b *treeBuilder) topDown(depth int) vm.Ref { return b.populate(b.New(b.node), depth) }

func (b *treeBuilder) populate(parent vm.Ref, depth int) vm.Ref {
	if depth == 0 {
		return parent
	}
	b.Push(parent)
	for side := range 2 {
		child := b.New(b.node)
		b.Store(b.Peek(0), side, child)
	}
	for side := range 2 {
		b.populate(b.Load(b.Peek(0), side), depth-1)
	}
	return b.Pop()
}

// countNodes counts a tree in which each node has two children or none.
func countNodes(t *vm.Thread, node vm.Ref) int64 {
	for count := int64(1); ; count++ {
		first := t.Load(node, left)
		if first.IsNull() {
			return count
		}
		count += countNodes(t, first)
		node = t.Load(node, right)
	}
}

// binaryTrees takes its figures from the Computer Language Benchmarks Game.
func binaryTrees(k *settings) (uint64, mainFunc) {
	const minDepth, nodeData = 4, 8 // a node has one long beside its children
	depth := k.Count("depth", 16, 0, maxTreeDepth, "depth of the long-lived tree")
	nodeSize := usual.Object(2, nodeData).Size()
	return heapFor(treeNodes(depth+1) * nodeSize), func(t *vm.Thread, _ *exact.Rand, out *Results) error {
		b := &treeBuilder{t, t.Layout().Object(2, nodeData)}
		out.add("nodes in the stretch tree", countNodes(t, b.bottomUp(depth+1)))
		kept := t.Hold(b.bottomUp(depth))
		for d := minDepth; d <= depth; d += 2 {
			trees := 1 << (depth - d + minDepth)
			nodes := int64(0)
			for range trees {
				nodes += countNodes(t, b.bottomUp(d))
			}
			out.add(fmt.Sprintf("nodes in %d trees of depth %d", trees, d), nodes)
		}
		out.add("nodes in the long-lived tree", countNodes(t, t.Get(kept)))
		return nil
	}
}

// gcbench takes its figures from Ellis, Kovac and Boehm's GCBench.
func gcbench(k *settings) (uint64, mainFunc) {
	const nodeData = 16 // two longs beside the children
	stretch := k.Count("stretch", 18, 0, maxTreeDepth, "depth of the first tree, which also sets how many trees follow")
	longLived := k.Count("long-lived", stretch-2, 0, maxTreeDepth, "depth of the tree that is kept")
	minDepth := k.Count("min-depth", 4, 0, maxTreeDepth, "depth of the smallest short-lived trees")
	maxDepth := k.Count("max-depth", stretch-2, minDepth, maxTreeDepth, "depth of the largest")
	doubles := k.Count("array", 500000, 1, 1<<27, "doubles in the array that is kept")
	arrayData := 8 * uint64(doubles)
	nodeSize, arraySize := usual.Object(2, nodeData).Size(), usual.Array(0, arrayData).Size()
	peak := max(treeNodes(stretch)*nodeSize, (treeNodes(longLived)+treeNodes(maxDepth))*nodeSize+arraySize)
	return heapFor(peak), func(t *vm.Thread, _ *exact.Rand, out *Results) error {
		b := &treeBuilder{t, t.Layout().Object(2, nodeData)}
		b.bottomUp(stretch)
		kept := t.Hold(b.topDown(longLived))
		t.Hold(t.New(t.Layout().Array(0, arrayData)))
		for d := minDepth; d <= maxDepth; d += 2 {
			trees := 2 * treeNodes(stretch) / treeNodes(d)
			for range trees {
				b.topDown(d)
			}
			for range trees {
				b.bottomUp(d)
			}
			out.add(fmt.Sprintf("trees of depth %d built each way", d), int64(trees))
		}
		out.add("nodes in the long-lived tree", countNodes(t, t.Get(kept)))
		return nil
	}
}
