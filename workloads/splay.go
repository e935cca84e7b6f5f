package workloads

import (
	"errors"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

const splayValue = 2 // the slot after left and right

var (
	splayNode   = vm.Object(3, 40)
	splayPair   = vm.Object(2, 24) // an inner object or a leaf of a payload
	splayArray  = vm.Object(0, 56)
	splayString = vm.Object(0, 64)
)

// maxSamples bounds the host memory that a workload's latencies take.
const maxSamples = 10000000

func splay(k *settings) (uint64, mainFunc) {
	depth := k.Count("depth", 5, 0, 16, "depth of each key's payload")
	keySize := splayNode.Size() + treeNodes(depth)*splayPair.Size() + (splayArray.Size()+splayString.Size())<<depth
	live := k.Size("live", 8000*keySize, keySize, maxLive, "bytes in the tree")
	keys := k.Count("keys", int(live/keySize), 1, 1<<30, "keys in the tree, in place of live")
	k.either("live", "keys")
	modifications := k.Count("modifications", 80, 1, 1e6, "keys replaced in each run")
	runs := k.Count("runs", 500, 0, maxSamples, "runs, each of which gives one latency")
	return roomFor(uint64(keys) * keySize), func(t *vm.Thread, r *exact.Rand, out *Results) error {
		tree := &splayTree{Thread: t, mirror: newMirror(), root: t.Hold(vm.Ref{})}
		for range keys {
			tree.insertRandom(r, depth)
		}
		for range runs {
			start := t.Now()
			for range modifications {
				tree.remove(tree.greatestBelow(tree.insertRandom(r, depth)))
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
	mirror
	root     vm.Root
	rootTwin int32
}

func (s *splayTree) top() keyed { return keyed{s.Get(s.root), s.rootTwin} }

func (s *splayTree) setTop(node keyed) {
	s.Set(s.root, node.Ref)
	s.rootTwin = node.twin
}

func (s *splayTree) child(node keyed, side int) keyed { return s.load(s.Thread, node, side) }

func (s *splayTree) link(node keyed, side int, child keyed) { s.store(s.Thread, node, side, child) }

// sideOf tells on which side of a node another key lies.
func (s *splayTree) sideOf(node keyed, key uint64) int {
	if key < s.key(node) {
		return left
	}
	return right
}

// splay brings key, or else a neighbour of it, to the top, and returns the top.
// It is Sleator and Tarjan's top-down splay, with its one temporary node.
func (s *splayTree) splay(key uint64) keyed {
	if s.top().IsNull() {
		return keyed{}
	}
	header := s.add(s.New(splayNode), 0)
	// The nodes passed on the way down one side hang from the last of them, on that side.
	node, last := s.top(), [2]keyed{header, header}
	for key != s.key(node) {
		side := s.sideOf(node, key)
		next := s.child(node, side)
		if !next.IsNull() && key != s.key(next) && s.sideOf(next, key) == side {
			s.link(node, side, s.child(next, 1-side))
			s.link(next, 1-side, node)
			node, next = next, s.child(next, side)
		}
		if next.IsNull() {
			break
		}
		s.link(last[side], side, node)
		last[side], node = node, next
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
	for top := s.splay(key); !top.IsNull() && s.key(top) == key; top = s.splay(key) {
		key = r.Uint64()
	}
	s.Push(s.payload(depth))
	s.splay(key)
	node := s.add(s.New(splayNode), key)
	s.Store(node.Ref, splayValue, s.Pop())
	if top := s.top(); !top.IsNull() {
		side := s.sideOf(top, key)
		s.link(node, 1-side, top)
		s.link(node, side, s.child(top, side))
		s.link(top, side, keyed{})
	}
	s.setTop(node)
	return key
}

func (s *splayTree) payload(depth int) vm.Ref {
	var second vm.Ref
	if depth == 0 {
		s.Push(s.New(splayArray))
		second = s.New(splayString)
	} else {
		s.Push(s.payload(depth - 1))
		second = s.payload(depth - 1)
	}
	return s.New(splayPair, s.Pop(), second)
}

// greatestBelow returns the key before one that is in the tree, or that key if it is the least.
func (s *splayTree) greatestBelow(key uint64) uint64 {
	for node := s.child(s.splay(key), left); !node.IsNull(); node = s.child(node, right) {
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
	s.link(top, right, keyed{s.Pop(), greater.twin})
}

func (s *splayTree) countInOrder() (count int64, err error) {
	var path []keyed
	var previous uint64
	for node := s.top(); !node.IsNull() || len(path) > 0; count++ {
		for ; !node.IsNull(); node = s.child(node, left) {
			path = append(path, node)
		}
		node, path = path[len(path)-1], path[:len(path)-1]
		if count > 0 && s.key(node) <= previous {
			return count, errors.New("splay: the keys are out of order, so the heap was corrupted")
		}
		previous, node = s.key(node), s.child(node, right)
	}
	return count, nil
}
