package vm

import "github.com/heapsim/heapsim/heap"

// Classes die by plain reachability, since they are objects. Hidden last slots tie them together:
// an instance points at its class, a class at its entry, an entry at the loader and at the class
// that the loader defined before, and a loader at its newest class.

// classKind is the tag of a loader or class object.
type classKind uint8

const (
	loaderKind classKind = iota + 1
	namedClass
	anonymousClass
)

// Sizes in bytes of the objects that stand for a loader, a class (statics apart) and its entry.
const (
	loaderSize = 96
	classSize  = 120
	entrySize  = 32
)

// The slots that chain a loader's named classes together. An entry's slot 0 holds the loader.
const (
	newestClassSlot   = 0 // of a loader
	previousClassSlot = 1 // of an entry
	entrySlots        = 2
)

// NewClassLoader allocates a class loader. It is a safepoint.
func (t *Thread) NewClassLoader() Ref {
	t.vm.language.classes.newlyLoaded++
	return t.register(t.newLinked("NewClassLoader", Object(0, loaderSize), Ref{}), loaderKind)
}

// DefineClass allocates a class that lives as long as its loader. Its slots are its static fields.
// It is a safepoint.
func (t *Thread) DefineClass(loader Ref, statics int) Ref {
	return t.define("DefineClass", loader, statics, namedClass)
}

// DefineAnonymousClass is DefineClass for a class that can die before its loader.
func (t *Thread) DefineAnonymousClass(loader Ref, statics int) Ref {
	t.vm.language.classes.newlyLoaded++
	return t.define("DefineAnonymousClass", loader, statics, anonymousClass)
}

func (t *Thread) define(call string, loader Ref, statics int, kind classKind) Ref {
	if t.kindOf(call, loader) != loaderKind {
		t.misuse(call, "the object is not a class loader")
	}
	t.Push(loader)
	entry := t.newSlow(call, Object(entrySlots, entrySize), []Ref{loader})
	t.Push(entry)
	// A class skips the TLH, as in the real VM. So it pays tax, and can fail while the TLH has room.
	shape := Object(statics, classSize+uint64(max(statics, 0))*heap.SlotSize).inTenure()
	class := t.newLinked(call, shape, entry)
	entry = t.Pop()
	loader = t.Pop()
	if kind == namedClass {
		t.store(entry.at, previousClassSlot, t.load(loader.at, newestClassSlot))
		t.store(loader.at, newestClassSlot, class.at)
	}
	return t.register(class, kind)
}

// NewInstance is New for an object that keeps its class alive.
func (t *Thread) NewInstance(class Ref, s Shape) Ref {
	if kind := t.kindOf("NewInstance", class); kind != namedClass && kind != anonymousClass {
		t.misuse("NewInstance", "the object is not a class")
	}
	return t.newLinked("NewInstance", s, class)
}

// newLinked allocates an object with a hidden last slot. That slot stands for the class pointer in
// a real header, so it adds nothing to the size.
func (t *Thread) newLinked(call string, s Shape, link Ref) Ref {
	t.stack = append(t.stack, t.valueOf(call, link))
	s.slots++ // an invalid shape keeps its size of 0, and is refused
	r := t.newSlow(call, s, nil)
	link = t.Pop()
	t.store(r.at, t.heap.NumSlots(r.at)-1, link.at)
	t.heap.Set(r.at, heap.Instance)
	return r
}

func (t *Thread) register(r Ref, kind classKind) Ref {
	t.heap.SetTag(r.at, uint8(kind))
	t.vm.language.classes.loaded.add(r.at, kind)
	return r
}

func (t *Thread) kindOf(call string, r Ref) classKind {
	return classKind(t.heap.Tag(t.objectOf(call, r)))
}
