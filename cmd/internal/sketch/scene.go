package sketch

import (
	"fmt"
	"slices"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/vm"
)

// State is what the collection under way has made of an object.
type State string

// The states. An object has one of the three colours only while a collection traces it.
const (
	Idle      State = "idle"
	White     State = "white"
	Grey      State = "grey"
	Black     State = "black"
	Spared    State = "spared"    // outside the collection
	Condemned State = "condemned" // given up by a reference counter, and not yet freed
	Freed     State = "freed"
	Lost      State = "lost" // freed, though the program can reach it
)

// Picture is the heap at one step.
type Picture struct {
	Roots   [rootCount]string `json:"roots"`
	Objects []Shown           `json:"objects"`
	Memory  []Space           `json:"memory"`
	// Dangling are the pointers that the program can reach, and that lead to freed memory.
	Dangling []Place `json:"dangling"`
}

// Shown is one object in a picture.
type Shown struct {
	Drawn
	State     State `json:"state"`
	Reachable bool  `json:"reachable"`
	// Notes are what the collector keeps about it, such as "age 1" or "dirty card".
	Notes []string `json:"notes"`
}

// object follows one drawn object through the real heap.
type object struct {
	name  string
	cell  int
	slots [slotsPerObject]*object
	state State

	ref     heap.Ref
	address heap.Address
	// left is where a copy has left its forwarding pointer, until that space is freed.
	left *heap.Address
	// books is as it was last read, so that a change can be told.
	books books
}

// books is what a collector keeps about an object, beside its mark.
type books struct {
	// number is the age, or the reference count.
	number                   int
	old, remembered, onDirty bool
}

func (o *object) exists() bool { return o.state != Freed && o.state != Lost }

func (o *object) pointsAt(target *object) bool { return slices.Contains(o.slots[:], target) }

func (o *object) String() string {
	if o == nil {
		return ""
	}
	return o.name
}

// scene is the drawn part of the heap. The program's other garbage is not in it.
type scene struct {
	vm        *vm.VM
	collector *collector
	objects   []*object
	roots     [rootCount]*object
	// stale are the slots that a copying collection has failed to update.
	stale []Place
}

// find returns the first object that has not been freed and matches, or nil.
func (s *scene) find(matches func(*object) bool) *object {
	for _, o := range s.objects {
		if o.exists() && matches(o) {
			return o
		}
	}
	return nil
}

func (s *scene) at(a heap.Address) *object {
	return s.find(func(o *object) bool { return o.address == a })
}

func (s *scene) named(name string) *object {
	return s.find(func(o *object) bool { return o.name == name })
}

// places lists the roots, and the slots of the objects that exist and can be reached.
func (s *scene) places() (all []Place) {
	for i := range s.roots {
		all = append(all, Place{Index: i})
	}
	reachable := s.reachable()
	for _, o := range s.objects {
		for i := range o.slots {
			if o.exists() && reachable[o] {
				all = append(all, Place{o.name, i})
			}
		}
	}
	return all
}

func (s *scene) where(matches func(*object) bool) []*object {
	return slices.DeleteFunc(slices.Clone(s.objects), func(o *object) bool { return !matches(o) })
}

func (s *scene) target(p Place) *object {
	if p.Holder == "" {
		return s.roots[p.Index]
	}
	return s.named(p.Holder).slots[p.Index]
}

// reach returns the objects that some pointers lead to.
func reach(from ...*object) map[*object]bool {
	reached := map[*object]bool{}
	waiting := slices.Clone(from)
	for ; len(waiting) > 0; waiting = waiting[1:] {
		if o := waiting[0]; o != nil && !reached[o] {
			reached[o] = true
			waiting = append(waiting, o.slots[:]...)
		}
	}
	return reached
}

func (s *scene) reachable() map[*object]bool { return reach(s.roots[:]...) }

func (s *scene) readBooks(o *object) books {
	h, cards := s.vm.Heap, s.vm.Cards()
	return books{
		number: h.Age(o.ref), old: h.Is(o.ref, heap.Old), remembered: h.Is(o.ref, heap.Remembered),
		onDirty: cards != nil && cards.Get(o.address) != heap.Clean,
	}
}

func (s *scene) areaOf(o *object) vm.Area {
	areas := s.vm.Areas()
	return areas[slices.IndexFunc(areas, func(a vm.Area) bool { return a.Contains(o.address) })]
}

func (s *scene) picture() Picture {
	p := Picture{Objects: []Shown{}, Memory: s.memory(), Dangling: append(s.pointersToLost(), s.stale...)}
	for i, o := range s.roots {
		p.Roots[i] = o.String()
	}
	reachable := s.reachable()
	for _, o := range s.objects {
		p.Objects = append(p.Objects, Shown{
			Drawn: Drawn{Name: o.name, Cell: o.cell, Slots: [...]string{o.slots[0].String(), o.slots[1].String()}},
			State: o.state, Reachable: reachable[o], Notes: s.notes(o),
		})
	}
	return p
}

func (s *scene) notes(o *object) []string {
	notes := []string{}
	switch c := s.collector; {
	case !o.exists():
		return notes
	case c.counts:
		notes = append(notes, fmt.Sprint("count ", o.books.number))
	case c.ages && o.books.old:
		notes = append(notes, "old")
	case c.ages:
		notes = append(notes, fmt.Sprint("age ", o.books.number))
	}
	if o.books.remembered {
		notes = append(notes, "remembered")
	}
	if o.books.onDirty {
		notes = append(notes, "dirty card")
	}
	return notes
}
