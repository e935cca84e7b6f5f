package vm

import "github.com/heapsim/heapsim/heap"

// Barriers are what the collector does when the program touches a reference. They run on the
// program's thread, may charge [VM.Work], and must not pause.
type Barriers struct {
	// Write is called after each store into an object that has any of the flags Watched.
	Watched heap.Flags
	Write   func(parent, old, value heap.Ref)
	// Root is called after each change to a global root.
	Root func(old, value heap.Ref)
	// Read gets each reference loaded that is not null, and returns the one to use and store back.
	Read func(heap.Ref) heap.Ref
	// Weak gets each object reached through a reference object or a Directory. It may return Null.
	Weak func(heap.Ref) heap.Ref
}

// SetBarriers replaces the barriers. Call it from Start, in a pause, or from a collector thread.
func (v *VM) SetBarriers(b Barriers) { v.barriers = b }

// barrierChecks counts a thread's loads and stores of references.
type barrierChecks struct{ loads, stores uint64 }

// settleChecks charges for the barriers' fast paths. It scales the unit and not the sum, so that the
// total does not depend on how often it is called.
func (t *Thread) settleChecks() {
	if t.checks == (barrierChecks{}) {
		return
	}
	v := t.vm
	var cost Cost
	if v.traits.ChecksStores {
		cost += v.scaled(v.Costs.StoreCheck).Times(t.checks.stores)
	}
	if v.traits.ChecksLoads {
		cost += v.scaled(v.Costs.LoadCheck).Times(t.checks.loads)
	}
	t.checks = barrierChecks{}
	t.task.clock.add(cost)
	v.cpu.assist.add(cost)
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

// Barrier names a barrier that Settings.Broken can switch off, to show what it is for.
type Barrier string

// The barriers of the built-in collectors.
const (
	RememberedSetBarrier Barrier = "remembered-set"
	CardBarrier          Barrier = "card"
	ReadBarrier          Barrier = "read"
	SnapshotBarrier      Barrier = "snapshot"
	CardListBarrier      Barrier = "card-list"
)

// Broken reports whether the collector is to leave a barrier out.
func (v *VM) Broken(b Barrier) bool { return v.settings.Broken == b }

// SetColour adds flags to all objects that the thread allocates from now on.
func (t *Thread) SetColour(flags heap.Flags) {
	t.colour = flags
	t.tlh.SetFlags(t.stretch.flags | flags)
	for i := range t.cells {
		if cache := &t.cells[i]; cache.buffer != nil {
			cache.buffer.SetFlags(cache.flags | flags)
		}
	}
}

// SetColour sets the colour of every thread, and of those yet to start.
func (v *VM) SetColour(flags heap.Flags) {
	v.allocation.colour = flags
	for _, t := range v.threads.mutators {
		t.SetColour(flags)
	}
}
