package workloads

import (
	"math/bits"
	"time"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// The figures of GCOld's 64-bit port. A tree of height h has 2^h - 1 nodes.
const (
	oldNodeSize    = 40
	oldTreeHeight  = 14
	oldTreeSize    = (1<<oldTreeHeight - 1) * oldNodeSize
	oldStepBytes   = 1000000 // short-lived
	oldGarbageSize = 800
	oldLeastGraft  = 1000                   // bytes
	oldUnitOfWork  = 100 * time.Microsecond // 100,000 turns of a loop
)

func gcold(k *settings) (uint64, mainFunc) {
	live := k.Size("live", 50000000, oldTreeSize, maxLive, "bytes of long-lived trees")
	work := k.Count("work", 1, 0, 1e6, "units of 100 µs computed in each step")
	ratio := k.Count("ratio", 20, 1, oldStepBytes, "short-lived bytes for each long-lived byte")
	mutations := k.Count("mutation", 10, 0, 1e6, "pointer writes into old trees in each step")
	steps := k.Count("steps", 10000, 0, 1e9, "steps, each with 1,000,000 short-lived bytes")
	return roomFor(2 * live), func(t *vm.Thread, r *exact.Rand, out *Results) error {
		w := &oldWood{Thread: t, trees: int(live / oldTreeSize)}
		w.array = t.Hold(t.New(vm.Array(w.trees, 0)))
		for range w.trees {
			w.replaceTree()
		}
		latest, grafts, swaps := t.Hold(vm.Ref{}), 0, 0
		for range steps {
			for range oldStepBytes / oldGarbageSize {
				t.Set(latest, t.New(vm.Array(0, oldGarbageSize)))
			}
			t.Compute(time.Duration(work) * oldUnitOfWork)
			grafted := w.promote(uint64(oldStepBytes / ratio))
			grafts += grafted
			for range (mutations - grafted) / 2 {
				w.swap(r)
				swaps++
			}
		}
		nodes := int64(0)
		for i := range w.trees {
			nodes += countNodes(t, w.tree(i))
		}
		out.add("trees", int64(w.trees))
		out.add("nodes", nodes)
		out.add("grafts", int64(grafts))
		out.add("swaps", int64(swaps))
		return nil
	}
}

// oldWood is GCOld's array of trees, with the cursor that moves round it.
type oldWood struct {
	*vm.Thread
	array         vm.Root
	trees, cursor int
}

func (w *oldWood) tree(i int) vm.Ref { return w.Load(w.Get(w.array), i) }

// grow allocates each parent before its subtrees.
func (w *oldWood) grow(height int) vm.Ref {
	node := w.New(vm.Object(2, oldNodeSize))
	if height == 1 {
		return node
	}
	w.Push(node)
	for side := range 2 {
		child := w.grow(height - 1)
		w.Store(w.Peek(0), side, child)
	}
	return w.Pop()
}

func (w *oldWood) replaceTree() {
	tree := w.grow(oldTreeHeight)
	w.Store(w.Get(w.array), w.cursor, tree)
	w.cursor = (w.cursor + 1) % w.trees
}

// promote replaces that many bytes of old nodes with new ones, and returns the grafts that it made.
func (w *oldWood) promote(bytes uint64) (grafts int) {
	for ; bytes >= oldTreeSize; bytes -= oldTreeSize {
		w.replaceTree()
	}
	for ; bytes >= oldLeastGraft; grafts++ {
		height := bits.Len64(bytes/oldNodeSize+1) - 1
		bytes -= (1<<height - 1) * oldNodeSize
		scion := w.grow(height)
		stock, side := w.tree(w.cursor), height%2
		for range oldTreeHeight - height - 1 {
			stock, side = w.Load(stock, side), 1-side
		}
		w.Store(stock, side, scion)
		w.cursor = (w.cursor + 1) % w.trees
	}
	return grafts
}

// swap exchanges two subtrees that lie at the same place in two trees.
func (w *oldWood) swap(r *exact.Rand) {
	a, b := w.tree(r.IntN(w.trees)), w.tree(r.IntN(w.trees))
	for range r.IntN(oldTreeHeight) {
		side := r.IntN(2)
		a, b = w.Load(a, side), w.Load(b, side)
	}
	side := r.IntN(2)
	fromA := w.Load(a, side)
	w.Store(a, side, w.Load(b, side))
	w.Store(b, side, fromA)
}
