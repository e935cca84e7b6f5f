package vm

import "github.com/heapsim/heapsim/heap"

// Root is a global root, like a static field or a JNI global reference. It stays good across
// safepoints and in any thread, until it is dropped. The zero Root is no root.
type Root struct{ cell, generation uint32 }

// rootList is a ring of cells in the order of their addition, which is the order that collectors
// scan them in. Cell 0 is its head.
type rootList struct {
	cells  []rootCell
	unused uint32 // a chain through next
}

type rootCell struct {
	object         heap.Ref
	previous, next uint32
	generation     uint32 // odd while in use
}

// Hold makes a root for an object, or for null.
func (t *Thread) Hold(r Ref) Root {
	o := t.valueOf("Hold", r)
	list := &t.vm.roots
	i := list.unused
	if i == 0 {
		i = uint32(len(list.cells))
		list.cells = append(list.cells, rootCell{})
	}
	cell, head := &list.cells[i], &list.cells[0]
	list.unused = cell.next
	*cell = rootCell{object: o, previous: head.previous, generation: cell.generation + 1}
	list.cells[head.previous].next = i
	head.previous = i
	t.vm.rootChanged(heap.Null, o)
	return Root{i, cell.generation}
}

// Get reads a root.
func (t *Thread) Get(root Root) Ref { return t.ref(t.cellOf("Get", root).object) }

// Set points a root at another object, or at null.
func (t *Thread) Set(root Root, r Ref) {
	cell := t.cellOf("Set", root)
	old := cell.object
	cell.object = t.valueOf("Set", r)
	t.vm.rootChanged(old, cell.object)
}

// Drop ends a root.
func (t *Thread) Drop(root Root) {
	cell, list := t.cellOf("Drop", root), &t.vm.roots
	old := cell.object
	list.cells[cell.previous].next = cell.next
	list.cells[cell.next].previous = cell.previous
	*cell = rootCell{next: list.unused, generation: cell.generation + 1}
	list.unused = root.cell
	t.vm.rootChanged(old, heap.Null)
}

func (t *Thread) cellOf(call string, root Root) *rootCell {
	cells := t.vm.roots.cells
	if t.epoch == noEpoch || root.cell == 0 || int(root.cell) >= len(cells) || cells[root.cell].generation != root.generation {
		t.mustRun(call)
		t.misuse(call, "the root was dropped already, or never held")
	}
	return &cells[root.cell]
}

func (v *VM) rootChanged(old, value heap.Ref) {
	if v.barriers.Root != nil {
		v.barriers.Root(old, value)
	}
}

// Visitor is given each root that is not null, and returns what the root is to hold from now on.
type Visitor func(heap.Ref) heap.Ref

// all applies the visitor to a list of roots, and counts them.
func (visit Visitor) all(roots []heap.Ref) (count uint64) {
	for i, o := range roots {
		if o != heap.Null {
			roots[i] = visit(o)
			count++
		}
	}
	return count
}

func (t *Thread) visitRoots(visit Visitor) uint64 { return visit.all(t.stack) + visit.all(t.pinned) }

func (l *rootList) visit(visit Visitor) (count uint64) {
	for i := l.cells[0].next; i != 0; i = l.cells[i].next {
		if cell := &l.cells[i]; cell.object != heap.Null {
			cell.object = visit(cell.object)
			count++
		}
	}
	return count
}

// visitProgramRoots visits what the workload itself holds.
func (v *VM) visitProgramRoots(visit Visitor) {
	for _, t := range v.threads {
		t.visitRoots(visit)
	}
	v.roots.visit(visit)
}

// Rename applies renamed to every Ref that the vm holds, weak ones too. A collector calls it after
// moving records other than by a trace, as when it backs out. It costs no virtual time.
func (v *VM) Rename(renamed Visitor) {
	v.visitProgramRoots(renamed)
	v.visitJobs(renamed)
	v.references.rename(renamed)
	v.unfinalized.rename(renamed)
	v.classes.rename(renamed)
	for _, d := range v.directories {
		d.rename(renamed)
	}
}

// Repack wins back host memory that scattered survivors pin. Call it in a pause, after a sweep. It
// changes no address and takes no virtual time, but it may change every Ref: if so it calls own,
// unless that is nil, for the collector to rename those that it keeps.
func (v *VM) Repack(own func(renamed Visitor)) {
	v.Heap.Repack(func(renamed func(heap.Ref) heap.Ref) {
		v.Rename(renamed)
		if own != nil {
			own(renamed)
		}
	})
}

// EnterCritical begins a JNI critical region on an object, which keeps it from being moved.
func (t *Thread) EnterCritical(object Ref) {
	t.pinned = append(t.pinned, t.objectOf("EnterCritical", object))
}

// ExitCritical ends the thread's newest critical region.
func (t *Thread) ExitCritical() {
	t.mustRun("ExitCritical")
	if len(t.pinned) == 0 {
		t.misuse("ExitCritical", "the thread is in no critical region")
	}
	t.pinned = t.pinned[:len(t.pinned)-1]
}

// Pinned lists the objects that JNI critical regions hold.
func (v *VM) Pinned() []heap.Ref {
	var pinned []heap.Ref
	for _, t := range v.threads {
		pinned = append(pinned, t.pinned...)
	}
	return pinned
}
