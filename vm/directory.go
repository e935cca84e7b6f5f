package vm

import (
	"slices"

	"github.com/heapsim/heapsim/heap"
)

// Directory finds objects by number without keeping them alive, as a trace's ids do. It holds only
// the objects that have not been collected, however large or sparse their numbers are.
type Directory struct {
	// rising holds the objects whose numbers came in rising order, as nearly all do. So it is sorted.
	rising weakList[uint64]
	// fresh holds the newest objects, whose numbers run up to last without a gap. Most die young, so
	// only those that survive a collection, or come before a gap, move to rising.
	fresh []heap.Ref
	last  uint64
	// others holds the objects whose numbers came out of order.
	others map[uint64]heap.Ref
}

// NewDirectory returns an empty directory, for use in any thread.
func (t *Thread) NewDirectory() *Directory {
	t.mustRun("NewDirectory")
	d := &Directory{others: map[uint64]heap.Ref{}}
	t.vm.language.directories = append(t.vm.language.directories, d)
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
	d.fresh = append(d.fresh, object.at)
	d.last = id
	return true
}

// settle moves the fresh objects that survive into the list.
func (d *Directory) settle(survivor func(heap.Ref) heap.Ref) {
	first := d.last + 1 - uint64(len(d.fresh))
	for i, o := range d.fresh {
		if now := survivor(o); now != heap.Null {
			d.rising.add(now, first+uint64(i))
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
