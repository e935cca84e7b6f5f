package collectortest

import (
	"fmt"
	"strings"
	"time"

	"github.com/heapsim/heapsim/vm"
)

// javaStep uses one feature of the language layer.
func (m *mutator) javaStep() {
	draw := m.rand.IntN(100)
	switch {
	case draw < 25:
		m.makeReference()
	case draw < 35:
		m.intern()
	case draw < 40:
		m.inflateMonitor()
	case draw < 60:
		m.followReference()
	case draw < 75:
		m.makeFinalizable()
	case draw < 80:
		m.loadClasses()
	case draw < 90:
		found := m.pick()
		if found.twin.kind == class {
			m.attach(m.adopt(m.t.NewInstance(found.ref, m.shape()), plain))
		}
	case draw < 98:
		m.pollReferences()
	case draw < 99:
		m.t.StartCompilation(time.Duration(m.rand.IntN(200)) * time.Microsecond)
	default:
		m.t.EnterCritical(m.pick().ref)
		for range m.rand.IntN(100) {
			m.allocate(m.shape())
		}
		m.t.ExitCritical()
	}
}

func (m *mutator) makeReference() {
	referent := m.pick()
	if m.rand.Chance(0.5) {
		referent = m.allocate(m.shape())
	}
	k := []kind{soft, weak, phantom}[m.rand.IntN(3)]
	strength := map[kind]vm.Strength{soft: vm.Soft, weak: vm.Weak, phantom: vm.Phantom}[k]
	reference := m.adopt(m.t.NewReference(strength, referent.ref, m.rand.Chance(0.5)), k)
	reference.twin.referent = referent.twin
	m.attach(reference)
}

// followReference makes a referent strongly reachable again, if it is still there.
func (m *mutator) followReference() {
	const tries = 8
	for range tries {
		found := m.pick()
		if !found.twin.kind.isReference() {
			continue
		}
		referent := m.t.Referent(found.ref)
		if !referent.IsNull() {
			m.attach(pair{referent, found.twin.referent})
		}
		return
	}
}

// intern asks for one of a few texts. It must get the string that it got before, unless that has died.
func (m *mutator) intern() {
	const texts = 64
	text := strings.Repeat("x", m.rand.IntN(texts))
	got := pair{m.t.Intern(text), m.interned[text]}
	if got.twin == nil || m.directory.Get(m.t, got.twin.id) != got.ref {
		if got.twin != nil {
			got.twin.replaced = true
		}
		got = m.adopt(got.ref, plain)
		m.interned[text] = got.twin
	}
	if m.rand.Chance(0.5) {
		m.attach(got)
	}
}

// inflateMonitor gives a monitor to an object that stays, or to garbage. Verifying the heap then
// checks that the monitor follows the one and ends with the other.
func (m *mutator) inflateMonitor() {
	object := m.pick()
	if m.rand.Chance(0.5) {
		object = m.allocate(m.shape())
	}
	m.t.InflateMonitor(object.ref)
}

func (m *mutator) pollReferences() {
	for r := m.t.PollReference(); !r.IsNull(); r = m.t.PollReference() {
		if !m.t.Referent(r).IsNull() {
			m.fault = fmt.Errorf("a reference at %v was queued without being cleared", m.t.Address(r))
		}
	}
}

// makeFinalizable makes an object with a child of its own, which its finalizer must still find.
// Some finalizers bring their object back to life.
func (m *mutator) makeFinalizable() {
	child := m.allocate(vm.Object(0, m.rand.Below(100)))
	object := m.adopt(m.t.New(vm.Object(1, 32), child.ref), finalizable)
	twin := object.twin
	w := m.world
	rand := m.rand.Split()
	twin.slots[0] = child.twin
	m.t.SetFinalizer(object.ref, func(t *vm.Thread, ref vm.Ref) {
		if kept := t.Load(ref, 0); twin.finalized || kept.IsNull() || t.Size(kept) != child.twin.size {
			w.fault = fmt.Errorf("object %d was finalized twice, or without its child", twin.id)
		}
		twin.finalized = true
		twin.revived = rand.Chance(0.2)
		if twin.revived {
			finalizer := &mutator{world: w, t: t, rand: rand}
			finalizer.attach(pair{ref, twin})
		}
	})
	if m.rand.Chance(0.5) {
		m.attach(object)
	}
}

// loadClasses makes a loader with a few classes, of which the program may keep any or none.
func (m *mutator) loadClasses() {
	loader := m.t.Hold(m.t.NewClassLoader())
	for range 1 + m.rand.IntN(3) {
		define := m.t.DefineClass
		if m.rand.Chance(0.3) {
			define = m.t.DefineAnonymousClass
		}
		defined := m.adopt(define(m.t.Get(loader), 0), class)
		if m.rand.Chance(0.5) {
			m.attach(defined)
		}
	}
	m.t.Drop(loader)
}
