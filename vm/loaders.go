package vm

import (
	"iter"

	"github.com/heapsim/heapsim/heap"
)

// Loaders yields the class loaders that no collection has found dead, oldest first.
func (v *VM) Loaders() iter.Seq[heap.Ref] {
	return func(yield func(heap.Ref) bool) {
		list := &v.language.classes.loaded
		for i, kind := range list.values {
			if kind == loaderKind && !yield(v.Heap.Resolve(list.objects[i])) {
				return
			}
		}
	}
}

// ClassesOf yields a loader's named classes, newest first. It follows forwarding pointers, and so can
// be used while objects are being copied.
func (v *VM) ClassesOf(loader heap.Ref) iter.Seq[heap.Ref] {
	h := v.Heap
	target := func(o heap.Ref, slot int) heap.Ref { return h.Resolve(h.Slot(o, slot)) }
	return func(yield func(heap.Ref) bool) {
		for class := target(loader, newestClassSlot); class != heap.Null && yield(class); {
			entry := target(class, h.NumSlots(class)-1)
			class = target(entry, previousClassSlot)
		}
	}
}

// UnloadsClasses reports whether any collection may unload classes.
func (v *VM) UnloadsClasses() bool { return !v.language.classes.settings.Never }

// RunsJava reports whether a collector is to act as in a Java VM, where OMR leaves a choice to the
// language. Otherwise it acts as OMR does alone.
func (v *VM) RunsJava() bool { return !v.settings.PlainObjects }
