package plan

import (
	"strconv"
	"time"

	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads/internal/lifetime"
)

var strengths = [...]vm.Strength{Soft: vm.Soft, Weak: vm.Weak, Phantom: vm.Phantom}

// makeItem allocates an item, keeps it for its lifetime, and leaves its size in w.itemBytes.
func (w *worker) makeItem(it *Item) {
	t := w.thread
	w.itemBytes = 0
	w.unmade = it.Cluster
	w.table = &w.tables[tableFor(it.standsFor())]
	object := w.head(it)
	if it.Slots == 1 {
		object = w.chain(it, object)
	} else {
		object = w.branch(it, object, 0)
	}
	if it.Type.IsReference() {
		w.References++
		referent := w.keep(object, it.Referent.Draw(w.rand))
		object = t.NewReference(strengths[it.Type], referent, true)
		w.itemBytes += t.Size(object)
	}
	if it.Type == InternedString { // the cluster stands for the program's own copy of the text
		object = t.Intern("interned text " + strconv.Itoa(w.rand.IntN(it.Texts)))
		w.Interned++
	}
	for _, i := range w.tablesInUse {
		w.tables[i].age(t, w.itemBytes)
	}
	if it.lifetimes == nil {
		w.keep(object, it.Lifetime.Draw(w.rand))
	} else {
		w.keep(object, it.Lifetime.From(it.lifetimes.float(w.rand), w.rand))
	}
}

// keep holds an object for a lifetime, and returns a fresh Ref to it.
func (w *worker) keep(object vm.Ref, life float64) vm.Ref {
	groupTick := w.table.tick * uint64(w.group.Threads) // lifetimes are in the whole group's bytes
	ticks := lifetime.InTicks(life, float64(groupTick))
	if ticks > 0 {
		return w.table.hold(w.thread, object, ticks)
	}
	return object
}

// shape draws the shape of one object, and counts its bytes.
func (w *worker) shape(it *Item) vm.Shape {
	size := it.Size
	if it.MaxSize > size {
		size += w.rand.Below(it.MaxSize - size + 1)
	}
	shape := w.layout.Sized(it.Slots, size)
	w.itemBytes += shape.Size() * it.standsFor()
	return shape
}

// newPlain makes the next object of the cluster.
func (w *worker) newPlain(it *Item, fields ...vm.Ref) vm.Ref {
	w.unmade--
	if it.Tenured {
		return w.thread.NewTenured(it.standsFor(), w.shape(it), fields...)
	}
	return w.thread.NewMany(it.standsFor(), w.unmade, w.shape(it), fields...)
}

// ownInstance makes an object of the thread's own class, or of a system class if it has none.
func (w *worker) ownInstance(shape vm.Shape) vm.Ref {
	if w.hostClass == (vm.Root{}) {
		return w.thread.New(shape)
	}
	return w.thread.NewInstance(w.thread.Get(w.hostClass), shape)
}

// head allocates the first object of the cluster.
func (w *worker) head(it *Item) vm.Ref {
	t := w.thread
	switch it.Type {
	case ClassLoader:
		class := w.loadClasses(it.Classes)
		return t.NewInstance(class, w.shape(it))
	case AnonymousClass:
		if w.hostLoader == (vm.Root{}) {
			w.hostLoader = t.Hold(t.NewClassLoader())
			w.hostClass = t.Hold(t.DefineClass(t.Get(w.hostLoader), 0))
		}
		class := t.DefineAnonymousClass(t.Get(w.hostLoader), 0)
		w.countClass(class)
		return t.NewInstance(class, w.shape(it))
	case Finalizable:
		object := w.ownInstance(w.shape(it))
		t.SetFinalizer(object, w.finalizer(it.Finalize, w.rand.Chance(it.Resurrect)))
		w.Finalizable++
		return object
	case Monitor:
		object := t.New(w.shape(it))
		t.InflateMonitor(object)
		w.Monitors++
		return object
	}
	return w.newPlain(it)
}

// loadClasses defines classes in a new loader, and returns the last.
func (w *worker) loadClasses(n int) (class vm.Ref) {
	t := w.thread
	t.Push(t.NewClassLoader())
	w.Loaders++
	for range n {
		class = t.DefineClass(t.Peek(0), 0)
		w.countClass(class)
	}
	loader := t.Pop()
	w.itemBytes += t.Size(loader)
	return class
}

func (w *worker) countClass(class vm.Ref) {
	w.Classes++
	w.itemBytes += w.thread.Size(class)
}

func (r *run) finalizer(cost time.Duration, resurrect bool) vm.Finalizer {
	return func(t *vm.Thread, object vm.Ref) {
		r.LongestBacklog = max(r.LongestBacklog, int64(t.PendingFinalizers())+1)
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
	t := w.thread
	t.Push(head)
	var rest vm.Ref
	for range it.Cluster - 1 {
		rest = w.newPlain(it, rest)
	}
	head = t.Pop()
	t.Store(head, 0, rest)
	return head
}

// branch gives a node its subtrees. Nodes are numbered level by level, from 0 at the head.
func (w *worker) branch(it *Item, node vm.Ref, number int) vm.Ref {
	t := w.thread
	first := number*it.Slots + 1 // the number of its first child
	if first >= it.Cluster {
		return node
	}
	t.Push(node)
	for slot := range min(it.Slots, it.Cluster-first) {
		child := w.branch(it, w.newPlain(it), first+slot)
		t.Store(t.Peek(0), slot, child)
	}
	return t.Pop()
}
