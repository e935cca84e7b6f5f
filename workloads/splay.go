package workloads

import (
	"errors"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

const splayValue = 2 // the slot after left and right

// splayShapes are the kinds of object in the tree.
type splayShapes struct {
	node        vm.Shape // with a double for its key
	pair        vm.Shape // an inner object or a leaf of a payload
	array, text vm.Shape // of a leaf: ten ints, and about 48 characters
}

func newSplayShapes(l vm.Layout) splayShapes {
	return splayShapes{node: l.Object(3, 8), pair: l.Object(2, 0), array: l.Array(0, 40), text: l.Array(0, 48)}
}

// keySize is the bytes that one key takes, with a payload of that depth.
func (s splayShapes) keySize(depth int) uint64 {
	leafData := s.array.Size() + s.text.Size()
	return s.node.Size() + treeNodes(depth)*s.pair.Size() + leafData<<depth
}

// maxSamples bounds the host memory that a workload's latencies take.
const maxSamples = 10000000

func splay(k *settings) (uint64, mainFunc) {
	depth := k.Count("depth", 5, 0, 16, "depth of each key's payload")
	keySize := newSplayShapes(usual).keySize(depth)
	live := k.Size("live", 8000*keySize, keySize, maxLive, "bytes in the tree")
	keys := k.Count("keys", int(live/keySize), 1, 1<<30, "keys in the tree, in place of live")
	k.refuseBoth("live", "keys")
	modifications := k.Count("modifications", 80, 1, 1e6, "keys replaced in each run")
	runs := k.Count("runs", 500, 0, maxSamples, "runs, each of which gives one latency")
	return heapFor(uint64(keys) * keySize), func(t *vm.Thread, r *exact.Rand, out *Results) error {
		tree := &splayTree{Thread: t, shapes: newSplayShapes(t.Layout()), mirror: newMirror(), root: t.Hold(vm.Ref{})}
		t.CountHostMemory(tree.hostBytes)
		for range keys {
			tree.insertRandom(r, depth)
		}
		for range runs {
			start := t.Now()
			for range modifications {
				key := tree.insertRandom(r, depth)
				tree.remove(tree.greatestBelow(key))
			}
			out.Latencies = append(out.Latencies, int64(t.Now()-start))
		}
		count, err := tree.countInOrder()
		out.add("keys in rising order", count)
		return err
	}
}

type splayTree struct {
	*vm.Thread
	shapes splayShapes
	mirror
	root     vm.Root
	rootTwin int32
}

func (s *splayTree) top() keyedRef { return keyedRef{s.Get(s.root), s.rootTwin} }

func (s *splayTree) setTop(node keyedRef) {
	s.Set(s.root, node.Ref)
	s.rootTwin = node.twin
}

func (s *splayTree) child(node keyedRef, side int) keyedRef { return s.load(s.Thread, node, side) }

func (s *splayTree) link(node keyedRef, side int, child keyedRef) {
	s.store(s.Thread, node, side, child)
}

// sideOf tells on which side of a node another key lies.
func (s *splayTree) sideOf(node keyedRef, key uint64) int {
	if key < s.key(node) {
		return left
	}
	return right
}

// splay brings key, or else a neighbour of it, to the top, and returns the top.
// It is Sleator and Tarjan's top-down splay, with its one temporary node.
func (s *splayTree) splay(key uint64) keyedRef {
	if s.top().IsNull() {
		return keyedRef{}
	}
	header := s.add(s.New(s.shapes.node), 0)
	node := s.top()
	// Each node that is passed on the way down hangs from the last one that was left by the same side.
	last := [2]keyedRef{header, header}
	for key != s.key(node) {
		side := s.sideOf(node, key)
		next := s.child(node, side)
		if !next.IsNull() && key != s.key(next) && s.sideOf(next, key) == side {
			// Two steps the same way: rotate.
			s.link(node, side, s.child(next, 1-side))
			s.link(next, 1-side, node)
			node = next
			next = s.child(node, side)
		}
		if next.IsNull() {
			break
		}
		s.link(last[side], side, node)
		last[side] = node
		node = next
	}
	for side := range 2 {
		s.link(last[side], side, s.child(node, 1-side))
	}
	for side := range 2 {
		s.link(node, side, s.child(header, 1-side))
	}
	s.mirror.remove(header)
	s.setTop(node)
	return node
}

// insertRandom draws keys until a search misses, and inserts that key with a new payload.
func (s *splayTree) insertRandom(r *exact.Rand, depth int) uint64 {
	key := r.Uint64()
	nearest := s.splay(key)
	for !nearest.IsNull() && s.key(nearest) == key {
		key = r.Uint64()
		nearest = s.splay(key)
	}
	s.Push(s.payload(depth))
	s.splay(key)
	node := s.add(s.New(s.shapes.node), key)
	s.Store(node.Ref, splayValue, s.Pop())
	if top := s.top(); !top.IsNull() {
		side := s.sideOf(top, key)
		s.link(node, 1-side, top)
		s.link(node, side, s.child(top, side))
		s.link(top, side, keyedRef{})
	}
	s.setTop(node)
	return key
}

func (s *splayTree) payload(depth int) vm.Ref {
	var second vm.Ref
	if depth == 0 {
		s.Push(s.New(s.shapes.array))
		second = s.New(s.shapes.text)
	} else {
		s.Push(s.payload(depth - 1))
		second = s.payload(depth - 1)
	}
	return s.New(s.shapes.pair, s.Pop(), second)
}

// greatestBelow returns the key before one that is in the tree, or that key if it is the least.
func (s *splayTree) greatestBelow(key uint64) uint64 {
	top := s.splay(key)
	for node := s.child(top, left); !node.IsNull(); node = s.child(node, right) {
		key = s.key(node)
	}
	return key
}

// remove takes out a key that is in the tree.
func (s *splayTree) remove(key uint64) {
	node := s.splay(key)
	smaller, greater := s.child(node, left), s.child(node, right)
	s.mirror.remove(node)
	if smaller.IsNull() {
		s.setTop(greater)
		return
	}
	s.Push(greater.Ref)
	s.setTop(smaller)
	top := s.splay(key)
	s.link(top, right, keyedRef{s.Pop(), greater.twin})
}

func (s *splayTree) countInOrder() (count int64, err error) {
	var path []keyedRef
	var previous uint64
	for node := s.top(); !node.IsNull() || len(path) > 0; count++ {
		for ; !node.IsNull(); node = s.child(node, left) {
			path = append(path, node)
		}
		node = path[len(path)-1]
		path = path[:len(path)-1]
		if count > 0 && s.key(node) <= previous {
			return count, errors.New("splay: the keys are out of order, so the heap was corrupted")
		}
		previous = s.key(node)
		node = s.child(node, right)
	}
	return count, nil
}
