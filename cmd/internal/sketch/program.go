package sketch

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// program is the workload. Like any program, it can use only the objects that it reaches from its roots.
type program struct {
	sketch   *Sketch
	recorder *recorder
	thread   *vm.Thread
	roots    [rootCount]vm.Root
	// storesDone counts the sketch's stores that have had their turn.
	storesDone int
}

var objectShape = vm.Object(slotsPerObject, objectSize)

func (p *program) run(t *vm.Thread) error {
	p.thread = t
	p.build()
	r := p.recorder
	r.begin()
	for !r.finished() {
		switch cycle := r.cycle(); {
		case r.hasNews():
			p.takeTurn()
		case cycle.work == nil:
			t.RequestGC(hooks.GCSystemGC)
		default:
			cycle.work(t, r.collecting)
		}
	}
	p.takeTurn()
	return nil
}

// build makes the drawing, in the order of its list. The stack keeps the objects meanwhile.
func (p *program) build() {
	t, scene := p.thread, p.recorder.scene
	for _, drawn := range p.sketch.Objects {
		t.Push(p.allocate(drawn.Name))
	}
	made := map[string]vm.Ref{}
	for i := range p.sketch.Objects {
		made[p.sketch.Objects[len(p.sketch.Objects)-1-i].Name] = t.Pop()
	}
	for _, drawn := range p.sketch.Objects {
		for slot, target := range drawn.Slots {
			t.Store(made[drawn.Name], slot, made[target])
		}
	}
	for i, target := range p.sketch.Roots {
		p.roots[i] = t.Hold(made[target])
	}
	for _, ref := range made {
		p.readSlots(scene.at(p.addressOf(ref)), ref)
	}
	p.walk()
}

func (p *program) allocate(name string) vm.Ref {
	ref := p.thread.New(objectShape)
	p.recorder.allocated(name, p.addressOf(ref))
	return ref
}

func (p *program) addressOf(ref vm.Ref) uint64 { return uint64(p.thread.Address(ref) - vm.Address(0)) }

func (p *program) objectOf(ref vm.Ref) *object {
	if ref.IsNull() {
		return nil
	}
	return p.recorder.scene.at(p.addressOf(ref))
}

// readSlots copies an object's pointers from the real heap to the scene.
func (p *program) readSlots(o *object, ref vm.Ref) {
	for slot := range o.slots {
		o.slots[slot] = p.objectOf(p.thread.Load(ref, slot))
	}
}

// walk follows the real pointers from the roots, and brings the scene's up to date. It returns what it
// reached, by name. Those Refs are good until the next allocation.
func (p *program) walk() map[string]vm.Ref {
	reached := map[string]vm.Ref{}
	var visit func(ref vm.Ref)
	visit = func(ref vm.Ref) {
		o := p.objectOf(ref)
		if o == nil || !reached[o.name].IsNull() {
			return
		}
		reached[o.name] = ref
		p.readSlots(o, ref)
		for slot := range o.slots {
			visit(p.thread.Load(ref, slot))
		}
	}
	for i, root := range p.roots {
		ref := p.thread.Get(root)
		p.recorder.scene.roots[i] = p.objectOf(ref)
		visit(ref)
	}
	return reached
}

// takeTurn makes the stores that are due.
func (p *program) takeTurn() {
	p.walk()
	p.recorder.offerTurn()
	for stores := p.sketch.Stores; p.storesDone < len(stores); p.storesDone++ {
		store := stores[p.storesDone]
		if store.Turn.after(p.recorder.turn) {
			return
		}
		p.store(store)
	}
}

func (p *program) store(s Store) {
	t, r := p.thread, p.recorder
	reached := p.walk()
	needed := []string{s.Place.Holder}
	if !s.New {
		needed = append(needed, s.Target)
	}
	for _, name := range needed {
		if name != "" && reached[name].IsNull() {
			r.skipped(s, name)
			return
		}
	}
	target := reached[s.Target]
	if s.New {
		target = p.allocate(s.Target)
		reached = p.walk()
	}
	r.storing(s)
	if s.Place.Holder == "" {
		t.Set(p.roots[s.Place.Index], target)
	} else {
		t.Store(reached[s.Place.Holder], s.Place.Index, target)
	}
	p.walk()
	r.stored(s)
}
