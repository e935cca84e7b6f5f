package sketch

import (
	"fmt"
	"slices"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/vm"
)

// trace is what the recorder has seen of a collection and not yet told. The heap reports a mark before
// the scan that made it, and a copy before its new age is set, so both wait for what comes next.
type trace struct {
	// atRoots says that the collector has yet to get past the roots, and inBarrier that the program is storing.
	atRoots, inBarrier bool
	// sweeping says that marking is over.
	sweeping bool
	// outsider is the latest object outside the collection whose pointers were followed.
	outsider *object

	// found is the objects just marked or copied, and source how the collector came to them.
	found  []*object
	source source
	copied bool

	// undrawnGrey has the addresses of the marked objects that are not in the scene, as a new one is not at first.
	undrawnGrey map[heap.Address]bool
}

type source int

const (
	fromScan source = iota
	fromRoots
	fromOutsider
)

func (t *trace) takeFound() []*object {
	found := t.found
	t.found = nil
	t.copied = false
	return found
}

func (r *recorder) sourceOf(o *object) source {
	switch t := &r.trace; {
	case t.inBarrier:
		return fromScan
	case t.outsider != nil && t.outsider.pointsAt(o):
		return fromOutsider
	case t.atRoots && slices.Contains(r.scene.roots[:], o):
		return fromRoots
	}
	return fromScan
}

func (r *recorder) heapStep(step heap.Step) {
	o := r.scene.at(step.Address)
	switch {
	case o == nil:
		r.trace.undrawnGrey[step.Address] = step.Kind == heap.StepMarked
	case step.Kind == heap.StepMarked:
		r.marked(o)
	case step.Kind == heap.StepScanned:
		r.scanned(o)
	case step.Kind == heap.StepMoved:
		r.moved(o, step.To)
	case step.Kind == heap.StepFreed:
		r.freed(o)
	}
}

// marked gathers the objects that one source leads to, to tell of them in one step.
func (r *recorder) marked(o *object) {
	t, source := &r.trace, r.sourceOf(o)
	if !t.inBarrier && (len(t.found) == 0 || source != t.source || t.copied) {
		r.catchUp()
	}
	o.state = Grey
	t.source = source
	t.found = append(t.found, o)
}

func (r *recorder) scanned(o *object) {
	t := &r.trace
	var found []*object
	if len(t.found) > 0 && t.source == fromScan && !t.copied {
		found = t.takeFound()
	}
	r.catchUp()
	t.atRoots = false
	again := o.state == Black
	o.state = Black
	r.add(KindCollector, scanSentence(o, found, again, o.left != nil), append(found, o)...)
}

func (r *recorder) moved(o *object, to heap.Address) {
	r.catchUp()
	h, t := r.scene.vm.Heap, &r.trace
	from := o.address
	o.address = to
	if !h.Is(o.ref, heap.Forwarded) {
		r.add(KindCollector, fmt.Sprintf("Compaction slides %s down into a gap. Every pointer to it is changed to match.", o), o)
		return
	}
	o.ref = h.Forwardee(o.ref)
	o.left = &from
	o.state = Grey
	t.source = r.sourceOf(o)
	t.found = []*object{o}
	t.copied = true
}

func (r *recorder) freed(o *object) {
	r.catchUp()
	if r.scene.reachable()[o] {
		r.lose(o)
		return
	}
	sentence := freedSentence(o)
	o.state = Freed
	r.add(KindCollector, sentence, o)
}

func (r *recorder) inspected(i vm.Inspection) {
	o := r.scene.find(func(o *object) bool { return o.ref == i.Object })
	if o == nil {
		return
	}
	switch i.Reason {
	case vm.InspectRemembered:
		r.followOutsider(o, "%s is in the remembered set, so the scavenge follows its pointers as if they were roots.")
	case vm.InspectCard:
		r.followOutsider(o, "%s is outside the collection, but its card was dirty or is listed as pointing into it. "+
			"Its pointers are followed as if they were roots.")
	case vm.InspectRoot:
		r.bookChanges()
		r.add(KindCollector, fmt.Sprintf("A root points at %s. For this collection that counts too, which makes %d.", o, o.books.number), o)
	case vm.InspectCondemned:
		o.state = Condemned
		sentence := fmt.Sprintf("%s has a count of 0, so it is dead.", o)
		if changes := r.bookChanges(); len(changes) > 0 {
			sentence += " Its pointers no longer count: " + countClauses(changes) + "."
		}
		r.add(KindCollector, sentence, o)
	}
}

func (r *recorder) followOutsider(o *object, format string) {
	r.catchUp()
	r.trace.outsider = o
	r.add(KindCollector, fmt.Sprintf(format, o), o)
}

// catchUp tells of what has been found, and then of what has changed in the collector's books.
func (r *recorder) catchUp() {
	if !r.collecting {
		return
	}
	r.tellFound()
	changes := r.bookChanges()
	if len(changes) > 0 {
		var subjects []*object
		for _, c := range changes {
			subjects = append(subjects, c.object)
		}
		r.add(KindCollector, bookSentence(changes), subjects...)
	}
}

func (r *recorder) tellFound() {
	t := &r.trace
	copied := t.copied
	found := t.takeFound()
	if len(found) == 0 {
		return
	}
	finder := byRoot
	switch t.source {
	case fromOutsider:
		finder = t.outsider.name
	case fromScan:
		finder = r.holderOfCopy(found[0]).name
	case fromRoots:
		t.atRoots = copied // marks come all at once, and copies one by one
	}
	if !copied {
		r.add(KindCollector, markSentence(finder, found), found...)
		return
	}
	o := found[0]
	o.books = r.scene.readBooks(o)
	r.add(KindCollector, r.scene.copySentence(finder, o), o)
}

// holderOfCopy is the object whose scan has just copied o. It is known by the slot that leads to the copy already.
func (r *recorder) holderOfCopy(o *object) *object {
	return r.scene.find(func(holder *object) bool {
		return holder != o && slices.Contains(r.scene.vm.Heap.Slots(holder.ref), o.ref)
	})
}

// change is a difference in what the collector keeps about an object.
type change struct {
	object *object
	before books
}

// bookChanges reads the books again, and returns the changes that need telling.
func (r *recorder) bookChanges() (changes []change) {
	for _, o := range r.scene.objects {
		if !o.exists() {
			continue
		}
		before := o.books
		o.books = r.scene.readBooks(o)
		counted := r.sketch.collector.counts && before.number != o.books.number
		if counted || before.remembered != o.books.remembered || before.onDirty != o.books.onDirty {
			changes = append(changes, change{o, before})
		}
	}
	return changes
}
