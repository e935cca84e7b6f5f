package vm

import (
	"strconv"
	"strings"

	"github.com/heapsim/heapsim/heap"
)

// What OpenJ9 with Java 17's class library has made by the time that a small program's main begins.
// The figures are read from its logs and events. Sizes are in bytes.
const (
	bootClasses   = 550
	bootClassData = 104 // which with a header and one static field makes 120
	bootStrings   = 1138
	// bootTextLength is the longest interned text. The lengths are spread evenly up to it.
	bootTextLength = 40

	// Beside each interned string stand a table entry, a string and its bytes, which stay, and one
	// array that does not. These are their mean lengths: 0.18 MiB stay in all, and 0.08 MiB are garbage.
	bootValueLength, bootGarbageLength = 90, 64

	bootBuffers, bootBufferLength = 2, 8 << 10 // of the standard streams
)

// bootReferences are the JDK's reference objects. It holds the referents of some of them.
var bootReferences = []struct {
	strength    Strength
	count, held int
}{{Soft, 8, 0}, {Weak, 30, 4}, {Phantom, 2, 2}}

// boot builds what a JDK has before main. One root, language.jdk, holds all that stays.
func (t *Thread) boot() {
	jdk := t.Hold(t.New(t.Layout().Object(3, 0)))
	t.vm.language.jdk = jdk
	t.InflateMonitor(t.Get(jdk))
	for slot, build := range []func() Ref{t.bootLoaders, t.bootBuffers, t.bootReferences} {
		part := build()
		t.Store(t.Get(jdk), slot, part)
	}
}

// newArrayOf makes an array of n objects, each of which comes from element.
func (t *Thread) newArrayOf(n int, element func(i int) Ref) Ref {
	t.Push(t.New(t.Layout().Array(n, 0)))
	for i := range n {
		made := element(i)
		t.Store(t.Peek(0), i, made)
	}
	return t.Pop()
}

// bootLoaders makes the built-in loaders. The first defines all the classes. They are not listed as the
// program's loaders are, since unloading counts them in every run and they never die.
func (t *Thread) bootLoaders() Ref {
	t.vm.language.classes.newlyLoaded += builtInLoaders
	loaders := t.Hold(t.newArrayOf(builtInLoaders, func(int) Ref { return t.New(Object(1, loaderSize)) }))
	bootLoader := func() Ref { return t.Load(t.Get(loaders), 0) }
	classes := t.newArrayOf(bootClasses, func(i int) Ref {
		class := t.newLinked("boot", t.Layout().Object(1, bootClassData).inTenure(), bootLoader())
		t.Push(t.register(class, namedClass))
		statics := t.bootEntries(i*bootStrings/bootClasses, (i+1)*bootStrings/bootClasses)
		t.Store(t.Peek(0), 0, statics)
		return t.Pop()
	})
	t.Store(bootLoader(), 0, classes)
	all := t.Get(loaders)
	t.Drop(loaders)
	return all
}

// bootEntries makes a list of the entries numbered from first up to end. Each maps an interned string
// to an ordinary one.
func (t *Thread) bootEntries(first, end int) (list Ref) {
	l := t.Layout()
	for i := first; i < end; i++ {
		t.Push(list)
		number := strconv.Itoa(i)
		// No program's text is likely to begin with a NUL.
		t.Push(t.Intern("\x00" + number + strings.Repeat(".", max(i%bootTextLength-len(number), 0))))
		t.New(l.Array(0, bootGarbageLength))
		length := bootValueLength/2 + uint64(i)%(bootValueLength+1)
		value := t.newLinked("boot", l.stringShape(), t.New(l.Array(0, length)))
		key := t.Pop()
		list = t.New(l.Object(3, 4), key, value, t.Pop())
	}
	return list
}

func (t *Thread) bootBuffers() Ref {
	return t.newArrayOf(bootBuffers, func(int) Ref { return t.New(t.Layout().Array(0, bootBufferLength)) })
}

// bootReferences makes the reference objects. Each has the JDK's root object as its attachment.
func (t *Thread) bootReferences() Ref {
	return t.newArrayOf(len(bootReferences), func(kind int) Ref {
		of := bootReferences[kind]
		return t.newArrayOf(of.count, func(i int) Ref {
			t.Push(t.New(t.Layout().Object(0, 8)))
			reference := t.NewReference(of.strength, t.Peek(0), true)
			t.Store(reference, attachmentSlot, t.Get(t.vm.language.jdk))
			referent := t.Pop()
			if i < of.held {
				return t.New(t.Layout().Object(2, 0), reference, referent)
			}
			return reference
		})
	})
}

// enqueue puts a cleared reference on the workload's queue, unless it is one of the JDK's.
func (v *VM) enqueue(reference heap.Ref) {
	h, l := v.Heap, &v.language
	attachment := h.Resolve(h.Slot(reference, attachmentSlot))
	if l.jdk == (Root{}) || attachment != h.Resolve(v.roots.cells[l.jdk.cell].object) {
		l.finalization.queue = append(l.finalization.queue, reference)
	}
}
