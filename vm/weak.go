package vm

import (
	"slices"

	"github.com/heapsim/heapsim/heap"
)

// weakList is objects that the vm keeps track of without keeping alive, oldest first, each with a
// value. The first settled of them are Old, so that a young collection need not look at them.
type weakList[V any] struct {
	objects []heap.Ref
	values  []V
	settled int
}

func (l *weakList[V]) add(o heap.Ref, value V) {
	l.objects = append(l.objects, o)
	l.values = append(l.values, value)
}

// start is where the entries begin that a collection must look at.
func (l *weakList[V]) start(young bool) int {
	if young {
		return l.settled
	}
	return 0
}

// filter replaces each object by what survivor returns for it, and drops it if that is Null.
func (l *weakList[V]) filter(h *heap.Heap, young bool, survivor func(heap.Ref) heap.Ref) {
	l.settled = l.start(young)
	kept := l.settled
	for i := kept; i < len(l.objects); i++ {
		if l.objects[i] == heap.Null {
			continue
		}
		if o := survivor(l.objects[i]); o != heap.Null {
			if l.settled == kept && h.Is(o, heap.Old) {
				l.settled++
			}
			l.objects[kept], l.values[kept] = o, l.values[i]
			kept++
		}
	}
	clear(l.values[kept:])
	l.objects, l.values = l.objects[:kept], l.values[:kept]
}

func (l *weakList[V]) rename(renamed Visitor) {
	renamed.all(l.objects)
	l.settled = 0
}

// Directory finds objects by number without keeping them alive, as a trace's ids do. It holds only
// the objects that have not been collected, however large or sparse their numbers are.
type Directory struct {
	// Numbers nearly always rise, and then the list is sorted and needs no index.
	rising weakList[uint64]
	// The latest of them mostly have no gaps and die young, so they wait in fresh, which ends at
	// number last, and only survivors get into the list.
	fresh  []heap.Ref
	last   uint64
	others map[uint64]heap.Ref
}

// NewDirectory returns an empty directory, for use in any thread.
func (t *Thread) NewDirectory() *Directory {
	t.mustRun("NewDirectory")
	d := &Directory{others: map[uint64]heap.Ref{}}
	t.vm.directories = append(t.vm.directories, d)
	return d
}

// Put files an object under id. It reports false, and files nothing, if the id is in use.
func (d *Directory) Put(t *Thread, id uint64, object Ref) bool {
	if object.epoch != t.epoch { // stale or null
		t.objectOf("Directory.Put", object)
	}
	if id <= d.last {
		if d.find(id) != heap.Null {
			return false
		}
		d.others[id] = object.at
		return true
	}
	if id != d.last+1 {
		d.settle(func(o heap.Ref) heap.Ref { return o })
	}
	d.fresh, d.last = append(d.fresh, object.at), id
	return true
}

// settle moves the fresh objects that survive into the list.
func (d *Directory) settle(survivor func(heap.Ref) heap.Ref) {
	first := d.last + 1 - uint64(len(d.fresh))
	for i, o := range d.fresh {
		if o = survivor(o); o != heap.Null {
			d.rising.add(o, first+uint64(i))
		}
	}
	d.fresh = d.fresh[:0]
}

// Get is the object filed under id. It is null if there is none, or if a collection found it dead.
func (d *Directory) Get(t *Thread, id uint64) Ref {
	if t.epoch == noEpoch {
		t.mustRun("Directory.Get")
	}
	return t.ref(t.vm.loadWeak(d.find(id)))
}

func (d *Directory) find(id uint64) heap.Ref {
	if back := d.last - id; id <= d.last && back < uint64(len(d.fresh)) {
		return d.fresh[len(d.fresh)-1-int(back)]
	}
	// The first objects of a program tend to live for ever, so their numbers have no gaps either.
	ids := d.rising.values
	if len(ids) > 0 && id-ids[0] < uint64(len(ids)) && ids[id-ids[0]] == id {
		return d.rising.objects[id-ids[0]]
	}
	if i, found := slices.BinarySearch(ids, id); found {
		return d.rising.objects[i]
	}
	return d.others[id]
}

func (d *Directory) filter(h *heap.Heap, young bool, survivor func(heap.Ref) heap.Ref) {
	d.rising.filter(h, young, survivor)
	d.settle(survivor)
	d.updateOthers(survivor)
}

func (d *Directory) rename(renamed Visitor) {
	d.rising.rename(renamed)
	renamed.all(d.fresh)
	d.updateOthers(renamed)
}

// updateOthers goes in map order, which is harmless: update only reads the heap.
func (d *Directory) updateOthers(update func(heap.Ref) heap.Ref) {
	for id, o := range d.others {
		if now := update(o); now == heap.Null {
			delete(d.others, id)
		} else if now != o {
			d.others[id] = now
		}
	}
}

// loadWeak passes an object that the program got by a weak path through the barriers.
func (v *VM) loadWeak(o heap.Ref) heap.Ref {
	if v.barriers.Read != nil && o != heap.Null {
		o = v.barriers.Read(o)
	}
	if v.barriers.Weak != nil && o != heap.Null {
		o = v.barriers.Weak(o)
	}
	return o
}
