package plan

import (
	"time"

	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads/internal/lifetime"
)

var strengths = [...]vm.Strength{Soft: vm.Soft, Weak: vm.Weak, Phantom: vm.Phantom}

// make allocates an item, keeps it for its lifetime, and leaves its size in w.bytes.
func (w *worker) make(it *Item) {
	t := w.t
	w.bytes = 0
	object := w.head(it)
	if it.Slots == 1 {
		object = w.chain(it, object)
	} else {
		object = w.branch(it, object, 0)
	}
	if it.Type.IsReference() {
		w.References++
		object = t.NewReference(strengths[it.Type], w.keep(object, &it.Referent), true)
		w.bytes += t.Size(object)
	}
	w.table.age(t, w.bytes)
	w.keep(object, &it.Lifetime)
}

// keep holds an object for a lifetime drawn from the model, and returns a fresh Ref to it.
func (w *worker) keep(object vm.Ref, model *lifetime.Model) vm.Ref {
	if ticks := model.Ticks(w.r, float64(w.table.tick*uint64(w.group.Threads))); ticks > 0 {
		return w.table.hold(w.t, object, ticks)
	}
	return object
}

// shape draws the shape of one object, and counts its bytes.
func (w *worker) shape(it *Item) vm.Shape {
	size := it.Size
	if it.MaxSize > size {
		size += w.r.Below(it.MaxSize - size + 1)
	}
	// In Java only an array can be large, and some collectors split those.
	shape := vm.Array(it.Slots, size)
	w.bytes += shape.Size()
	return shape
}

// ownInstance makes an object of the thread's own class, or of a system class if it has none.
func (w *worker) ownInstance(shape vm.Shape) vm.Ref {
	if w.hostClass == (vm.Root{}) {
		return w.t.New(shape)
	}
	return w.t.NewInstance(w.t.Get(w.hostClass), shape)
}

// head allocates the first object of the cluster.
func (w *worker) head(it *Item) vm.Ref {
	t := w.t
	switch it.Type {
	case ClassLoader:
		return t.NewInstance(w.loadClasses(it.Classes), w.shape(it))
	case AnonymousClass:
		if w.hostLoader == (vm.Root{}) {
			w.hostLoader = t.Hold(t.NewClassLoader())
			w.hostClass = t.Hold(t.DefineClass(t.Get(w.hostLoader), 0))
		}
		return t.NewInstance(w.countClass(t.DefineAnonymousClass(t.Get(w.hostLoader), 0)), w.shape(it))
	case Finalizable:
		object := w.ownInstance(w.shape(it))
		t.SetFinalizer(object, w.finalizer(it.Finalize, w.r.Chance(it.Resurrect)))
		w.Finalizable++
		return object
	}
	return t.New(w.shape(it))
}

// loadClasses defines classes in a new loader, and returns the last.
func (w *worker) loadClasses(n int) (class vm.Ref) {
	t := w.t
	t.Push(t.NewClassLoader())
	w.Loaders++
	for range n {
		class = w.countClass(t.DefineClass(t.Peek(0), 0))
	}
	w.bytes += t.Size(t.Pop())
	return class
}

func (w *worker) countClass(class vm.Ref) vm.Ref {
	w.Classes++
	w.bytes += w.t.Size(class)
	return class
}

func (r *run) finalizer(cost time.Duration, resurrect bool) vm.Finalizer {
	return func(t *vm.Thread, object vm.Ref) {
		r.Peak = max(r.Peak, int64(t.PendingFinalizers())+1)
		if resurrect {
			root := &r.revived[r.Resurrected%int64(len(r.revived))]
			if *root != (vm.Root{}) {
				t.Drop(*root)
			}
			*root = t.Hold(object)
			r.Resurrected++
		}
		t.Push(object)
		t.Compute(cost)
		t.Pop()
		r.Finalized++
	}
}

// chain hangs the rest of a cluster from its head as a list.
func (w *worker) chain(it *Item, head vm.Ref) vm.Ref {
	t := w.t
	t.Push(head)
	var rest vm.Ref
	for range it.Cluster - 1 {
		rest = t.New(w.shape(it), rest)
	}
	head = t.Pop()
	t.Store(head, 0, rest)
	return head
}

// branch gives a node its subtrees. Nodes are numbered level by level, from 0 at the head.
func (w *worker) branch(it *Item, node vm.Ref, number int) vm.Ref {
	t, first := w.t, number*it.Slots+1
	if first >= it.Cluster {
		return node
	}
	t.Push(node)
	for slot := range min(it.Slots, it.Cluster-first) {
		child := w.branch(it, t.New(w.shape(it)), first+slot)
		t.Store(t.Peek(0), slot, child)
	}
	return t.Pop()
}
