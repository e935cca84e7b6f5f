package vm

import "github.com/heapsim/heapsim/heap"

// Root is a global root, like a static field or a JNI global reference. It stays good across
// safepoints and in any thread, until it is dropped. The zero Root is no root.
type Root struct{ cell, generation uint32 }

// rootList is a ring of cells in the order of their addition, which is the order that collectors
// scan them in. Cell 0 is its head.
type rootList struct {
	cells  []rootCell
	unused uint32 // the first free cell, or 0; the others follow through next
}

type rootCell struct {
	object         heap.Ref
	previous, next uint32
	generation     uint32 // odd while in use
}

func newRootList() rootList { return rootList{cells: make([]rootCell, 1)} }

// add puts a root for o at the end of the ring.
func (l *rootList) add(o heap.Ref) Root {
	i := l.unused
	if i == 0 {
		i = uint32(len(l.cells))
		l.cells = append(l.cells, rootCell{})
	}
	cell, head := &l.cells[i], &l.cells[0]
	l.unused = cell.next
	*cell = rootCell{object: o, previous: head.previous, generation: cell.generation + 1}
	l.cells[head.previous].next = i
	head.previous = i
	return Root{i, cell.generation}
}

// remove frees the cell of a root that the list has.
func (l *rootList) remove(root Root) {
	cell := &l.cells[root.cell]
	l.cells[cell.previous].next = cell.next
	l.cells[cell.next].previous = cell.previous
	*cell = rootCell{next: l.unused, generation: cell.generation + 1}
	l.unused = root.cell
}

func (l *rootList) has(root Root) bool {
	return root.cell != 0 && int(root.cell) < len(l.cells) && l.cells[root.cell].generation == root.generation
}

func (l *rootList) visit(visit Visitor) (count uint64) {
	for i := l.cells[0].next; i != 0; i = l.cells[i].next {
		if cell := &l.cells[i]; cell.object != heap.Null {
			cell.object = visit(cell.object)
			count++
		}
	}
	return count
}

// Hold makes a root for an object, or for null.
func (t *Thread) Hold(r Ref) Root {
	o := t.valueOf("Hold", r)
	root := t.vm.roots.add(o)
	t.vm.rootChanged(heap.Null, o)
	return root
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
	old := t.cellOf("Drop", root).object
	t.vm.roots.remove(root)
	t.vm.rootChanged(old, heap.Null)
}

func (t *Thread) cellOf(call string, root Root) *rootCell {
	roots := &t.vm.roots
	if t.epoch == noEpoch || !roots.has(root) {
		t.mustRun(call)
		t.misuse(call, "the root was dropped already, or never held")
	}
	return &roots.cells[root.cell]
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

// visitProgramRoots visits what the workload itself holds.
func (v *VM) visitProgramRoots(visit Visitor) {
	for _, t := range v.threads.mutators {
		t.visitRoots(visit)
	}
	v.roots.visit(visit)
}

// visitStrongRoots also visits what waits for the finalizer thread.
func (v *VM) visitStrongRoots(visit Visitor) {
	v.visitProgramRoots(visit)
	v.language.finalization.visitRoots(visit)
}

// Rename applies renamed to every Ref that the vm holds, weak ones too. A collector calls it after
// moving records other than by a trace, as when it backs out. It costs no virtual time.
func (v *VM) Rename(renamed Visitor) {
	v.visitProgramRoots(renamed)
	v.language.rename(renamed)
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
