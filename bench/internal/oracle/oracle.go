// Package oracle measures what no collector can know, by walking the heap at the end of each cycle.
// It only reads, so the run is the same with it and without.
package oracle

import (
	"slices"
	"sort"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// Gauge sums up samples of a number of bytes.
type Gauge struct {
	Peak       uint64
	sum, count uint64
}

func (g *Gauge) add(bytes uint64) {
	g.Peak = max(g.Peak, bytes)
	g.sum += bytes
	g.count++
}

// Mean is the average sample, or 0 if there is none.
func (g *Gauge) Mean() uint64 { return g.sum / max(g.count, 1) }

// Oracle follows one run. All its figures are bytes.
type Oracle struct {
	// Live is what the roots strongly reach, and Floating the rest of what the heap holds.
	Live, Floating Gauge
	// Nepotism is the dead that young collections copied because dead objects, left alone, referred to them.
	Nepotism uint64
	// Promoted went from young space to old, and Premature of it was dead by the next young collection's end.
	Promoted, Premature uint64

	vm *vm.VM
	// During a young collection, areas is the heap as it began, and origins says where each moved object came from.
	areas   []vm.Area
	origins map[heap.Address]heap.Address
	// justPromoted has the size of each object that the last young collection promoted.
	justPromoted map[heap.Address]uint64
	// kept is the last cycle's floating garbage, in address order. It is not counted until the next
	// tracing begins, since a lazy sweep may yet free it.
	kept          []garbage
	keptUncounted bool
	sweepIsLazy   bool // a sweep has been seen to free some of it
}

type garbage struct {
	address heap.Address
	size    uint64
}

// Watch is a [vm.Observer]'s Start. It takes over the heap's watcher.
func (o *Oracle) Watch(v *vm.VM) {
	o.vm = v
	v.Heap.Watch(o.step)
	v.Hooks.GCCycleStart.Subscribe(func(e *hooks.GCCycleStart) {
		if isYoung(e.CycleType) {
			o.countFloating()
			o.areas = v.Areas()
			o.origins = map[heap.Address]heap.Address{}
		}
	})
	v.Hooks.GCCycleEnd.Subscribe(func(e *hooks.GCCycleEnd) {
		if e.CycleType != hooks.CycleGlobalMarkPhase { // which frees nothing
			o.cycleEnded(isYoung(e.CycleType))
		}
	})
}

func isYoung(cycle hooks.CycleType) bool {
	return cycle == hooks.CycleScavenge || cycle == hooks.CyclePartial
}

// Restart forgets the cycles so far.
func (o *Oracle) Restart() {
	o.countFloating()
	*o = Oracle{vm: o.vm, areas: o.areas, origins: o.origins, sweepIsLazy: o.sweepIsLazy}
}

// Finish counts the last cycle, unless the run may have ended before its sweep did.
func (o *Oracle) Finish() {
	if !o.sweepIsLazy || o.Floating.count == 0 {
		o.countFloating()
	}
}

func (o *Oracle) countFloating() {
	if !o.keptUncounted {
		return
	}
	var bytes uint64
	for _, g := range o.kept {
		bytes += g.size
	}
	o.Floating.add(bytes)
	o.kept = o.kept[:0]
	o.keptUncounted = false
}

func (o *Oracle) step(s heap.Step) {
	if s.Kind == heap.StepFreed {
		o.forgetFloating(s.Address)
	} else {
		o.countFloating()
	}
	if s.Kind == heap.StepMoved || s.Kind == heap.StepFreed {
		o.follow(s)
	}
}

// forgetFloating takes an object that a lazy sweep has freed out of the last cycle's garbage.
func (o *Oracle) forgetFloating(a heap.Address) {
	i := sort.Search(len(o.kept), func(i int) bool { return o.kept[i].address >= a })
	if i < len(o.kept) && o.kept[i].address == a {
		o.kept[i].size = 0
		o.sweepIsLazy = true
	}
}

// follow keeps track of objects as they move and go.
func (o *Oracle) follow(s heap.Step) {
	if size, ok := o.justPromoted[s.Address]; ok {
		delete(o.justPromoted, s.Address)
		if s.Kind == heap.StepMoved {
			o.justPromoted[s.To] = size
		} else {
			o.Premature += size
		}
	}
	if s.Kind == heap.StepMoved && o.origins != nil {
		origin, again := o.origins[s.Address]
		if !again {
			origin = s.Address
		}
		delete(o.origins, s.Address)
		if origin != s.To { // as it is after a back-out
			o.origins[s.To] = origin
		}
	}
}

func (o *Oracle) cycleEnded(young bool) {
	h := o.vm.Heap
	o.countFloating()
	var live heap.RefSet
	o.Live.add(o.vm.Live(func(r heap.Ref) { live.Add(r) }).Bytes)
	var dead []heap.Ref
	for r := range h.Objects(heap.Everything()) {
		if !live.Has(r) && !h.Is(r, heap.Forwarded) {
			dead = append(dead, r)
			o.kept = append(o.kept, garbage{h.Address(r), h.Size(r)})
		}
	}
	o.keptUncounted = true
	if young {
		o.countDead(dead)
		o.notePromotions()
		o.areas = nil
		o.origins = nil
	}
}

// countDead finds, among the dead, those promoted too soon and those copied by nepotism.
func (o *Oracle) countDead(dead []heap.Ref) {
	h := o.vm.Heap
	var copied heap.RefSet
	var leftAlone []heap.Ref
	for _, r := range dead {
		o.Premature += o.justPromoted[h.Address(r)]
		if _, moved := o.origins[h.Address(r)]; moved {
			copied.Add(r)
		} else {
			leftAlone = append(leftAlone, r)
		}
	}
	h.Reach(slices.Values(leftAlone), func(holder heap.Ref, _ int, to heap.Ref) heap.Ref {
		if holder == heap.Null || copied.Has(to) {
			return to
		}
		return heap.Null
	}, func(r heap.Ref) {
		if copied.Has(r) {
			o.Nepotism += h.Size(r)
		}
	})
}

func (o *Oracle) notePromotions() {
	h := o.vm.Heap
	o.justPromoted = map[heap.Address]uint64{}
	for _, area := range o.vm.Areas() {
		if !area.Old() {
			continue
		}
		for r := range h.Objects(area.Range) {
			origin, moved := o.origins[h.Address(r)]
			if moved && !h.Is(r, heap.Forwarded) && !o.wasOld(origin) {
				o.justPromoted[h.Address(r)] = h.Size(r)
				o.Promoted += h.Size(r)
			}
		}
	}
}

func (o *Oracle) wasOld(a heap.Address) bool {
	i := sort.Search(len(o.areas), func(i int) bool { return o.areas[i].End > a })
	return i < len(o.areas) && o.areas[i].Old()
}
