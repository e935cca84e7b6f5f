package workloads

import (
	"math/bits"
	"time"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// The figures of GCOld's 64-bit port, with sizes in bytes. A tree of height h has 2^h - 1 nodes.
const (
	oldNodeData    = 4  // an int beside the children
	oldNodeSize    = 40 // as the benchmark reckons it when it promotes, whatever the layout
	oldTrees       = 76
	oldTreeHeight  = 14
	oldTreeNodes   = 1<<oldTreeHeight - 1
	oldTreeSize    = oldTreeNodes * oldNodeSize
	oldStepBytes   = 1000000 // short-lived
	oldGarbageSize = 800
	oldLeastGraft  = 1000
	oldUnitOfWork  = 100 * time.Microsecond // 100,000 turns of a loop
)

func gcold(k *settings) (uint64, mainFunc) {
	treeSize := oldTreeNodes * usual.Object(2, oldNodeData).Size()
	live := k.Size("live", oldTrees*treeSize, treeSize, maxLive, "bytes of long-lived trees")
	work := k.Count("work", 1, 0, 1e6, "units of 100 µs computed in each step")
	ratio := k.Count("ratio", 20, 1, oldStepBytes, "short-lived bytes for each long-lived byte")
	mutations := k.Count("mutation", 10, 0, 1e6, "pointer writes into old trees in each step")
	steps := k.Count("steps", 10000, 0, 1e9, "steps, each with 1,000,000 short-lived bytes")
	return heapFor(2 * live), func(t *vm.Thread, r *exact.Rand, out *Results) error {
		f := &oldForest{Thread: t, node: t.Layout().Object(2, oldNodeData), trees: int(live / treeSize)}
		f.array = t.Hold(t.New(t.Layout().Array(f.trees, 0)))
		for range f.trees {
			f.replaceTree()
		}
		latest := t.Hold(vm.Ref{})
		var grafts, swaps int
		for range steps {
			for range oldStepBytes / oldGarbageSize {
				t.Set(latest, t.New(vm.Array(0, oldGarbageSize)))
			}
			t.Compute(time.Duration(work) * oldUnitOfWork)
			grafted := f.promote(uint64(oldStepBytes / ratio))
			grafts += grafted
			// A graft counts as one pointer write, and a swap as two.
			for range (mutations - grafted) / 2 {
				f.swap(r)
				swaps++
			}
		}
		nodes := int64(0)
		for i := range f.trees {
			nodes += countNodes(t, f.tree(i))
		}
		out.add("trees", int64(f.trees))
		out.add("nodes", nodes)
		out.add("grafts", int64(grafts))
		out.add("swaps", int64(swaps))
		return nil
	}
}

// oldForest is GCOld's array of trees, with the cursor that moves round it.
type oldForest struct {
	*vm.Thread
	node          vm.Shape
	array         vm.Root
	trees, cursor int
}

func (f *oldForest) tree(i int) vm.Ref { return f.Load(f.Get(f.array), i) }

// grow allocates each parent before its subtrees.
func (f *oldForest) grow(height int) vm.Ref {
	node := f.New(f.node)
	if height == 1 {
		return node
	}
	f.Push(node)
	for side := range 2 {
		child := f.grow(height - 1)
		f.Store(f.Peek(0), side, child)
	}
	return f.Pop()
}

func (f *oldForest) replaceTree() {
	tree := f.grow(oldTreeHeight)
	f.Store(f.Get(f.array), f.cursor, tree)
	f.cursor = (f.cursor + 1) % f.trees
}

// promote replaces that many bytes of old nodes with new ones, and returns the grafts that it made.
// A graft is a new subtree in place of an old one.
func (f *oldForest) promote(bytes uint64) (grafts int) {
	for ; bytes >= oldTreeSize; bytes -= oldTreeSize {
		f.replaceTree()
	}
	for ; bytes >= oldLeastGraft; grafts++ {
		height := bits.Len64(bytes/oldNodeSize+1) - 1
		bytes -= (1<<height - 1) * oldNodeSize
		subtree := f.grow(height)
		// Zigzag down to the level at which a subtree of that height hangs.
		parent := f.tree(f.cursor)
		side := height % 2
		for range oldTreeHeight - height - 1 {
			parent = f.Load(parent, side)
			side = 1 - side
		}
		f.Store(parent, side, subtree)
		f.cursor = (f.cursor + 1) % f.trees
	}
	return grafts
}

// swap exchanges two subtrees that lie at the same place in two trees.
func (f *oldForest) swap(r *exact.Rand) {
	a := f.tree(r.IntN(f.trees))
	b := f.tree(r.IntN(f.trees))
	for range r.IntN(oldTreeHeight) {
		side := r.IntN(2)
		a = f.Load(a, side)
		b = f.Load(b, side)
	}
	side := r.IntN(2)
	fromA := f.Load(a, side)
	f.Store(a, side, f.Load(b, side))
	f.Store(b, side, fromA)
}
