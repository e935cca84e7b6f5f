package report

import (
	"math"
	"slices"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/vm"
)

const (
	// nowhere is the address of an object that has been freed, or that is not known.
	nowhere heap.Address = math.MaxUint64
	// noObject is the number of an object that is not known.
	noObject = -1
	// stepWords is the numbers in a step.
	stepWords = 3
)

// closeup is one pause, or its later part, object by object. Objects are numbered in their order of
// address as it began.
type closeup struct {
	Pause     int            `json:"pause"`
	Addresses []heap.Address `json:"addresses"`
	Sizes     []uint64       `json:"sizes"`
	Targets   [][]int        `json:"targets"`
	Roots     []int          `json:"roots"`
	// Marked are the objects that an earlier part of the cycle had marked.
	Marked []int `json:"marked"`
	// Steps are triples: a heap.StepKind, the object, and the address that it moved to or 0.
	Steps []uint64 `json:"steps"`
	// Chapters divide the steps. The first says at which moment the objects were described.
	Chapters []chapter `json:"chapters"`
	// Loss is nil unless a check failed after the last step.
	Loss *loss `json:"loss,omitempty"`

	weight    int                  // objects and references
	now       []heap.Address       // where each object is after the steps so far
	arrivedAt map[heap.Address]int // the object that last moved to an address
}

// chapter is a part of a pause, which begins after so many steps.
type chapter struct {
	Step int    `json:"step"`
	Name string `json:"name"`
}

// loss names the object that a collector lost, and the one that points at it. Either may be noObject.
type loss struct {
	Holder int `json:"holder"`
	Lost   int `json:"lost"`
	// Nearby says that the heap was so large that only the objects near those two are listed.
	Nearby bool `json:"nearby"`
}

// describe lists the objects that start in some ranges, which must be in order and apart.
func describe(v *vm.VM, pause int, ranges ...heap.Range) *closeup {
	h := v.Heap
	view := &closeup{
		Pause: pause, Addresses: []heap.Address{}, Sizes: []uint64{}, Roots: []int{}, Marked: []int{}, Steps: []uint64{},
		arrivedAt: map[heap.Address]int{},
	}
	var objects []heap.Ref
	for _, r := range ranges {
		for o := range h.Objects(r) {
			if h.Is(o, heap.Forwarded) {
				continue
			}
			if h.Is(o, markBits) {
				view.Marked = append(view.Marked, len(objects))
			}
			objects = append(objects, o)
			view.Addresses = append(view.Addresses, h.Address(o))
			view.Sizes = append(view.Sizes, h.Footprint(o))
		}
	}
	view.now = slices.Clone(view.Addresses)
	view.weight = len(objects)
	view.link(v, objects)
	return view
}

// link finds what the objects and the roots point at.
func (view *closeup) link(v *vm.VM, objects []heap.Ref) {
	h := v.Heap
	// A dead object may point at memory that was freed, so each target is looked up first.
	unfreed, _ := h.Census()
	appendNumber := func(list []int, o heap.Ref) []int {
		if o == heap.Null || unfreed == nil || !unfreed.Has(o) || !unfreed.Has(h.Resolve(o)) {
			return list
		}
		number, listed := slices.BinarySearch(view.Addresses, h.Address(h.Resolve(o)))
		if !listed {
			return list
		}
		view.weight++
		return append(list, number)
	}
	view.Targets = make([][]int, len(objects))
	for i, o := range objects {
		view.Targets[i] = []int{}
		for _, target := range h.Slots(o) {
			view.Targets[i] = appendNumber(view.Targets[i], target)
		}
	}
	v.NewTrace(vm.Trace{}).Roots(func(o heap.Ref) heap.Ref {
		view.Roots = appendNumber(view.Roots, o)
		return o
	})
}

// objectAt is the number of the object that is now at an address, or noObject.
func (view *closeup) objectAt(address heap.Address) int {
	object, known := view.arrivedAt[address]
	if !known {
		object, known = slices.BinarySearch(view.Addresses, address)
	}
	if !known || view.now[object] != address {
		return noObject
	}
	return object
}

func (view *closeup) add(step heap.Step) {
	object := view.objectAt(step.Address)
	if object == noObject {
		return
	}
	if step.Kind == heap.StepFreed {
		view.now[object] = nowhere
	}
	if step.Kind == heap.StepMoved {
		view.now[object] = step.To
		view.arrivedAt[step.To] = object
	}
	view.Steps = append(view.Steps, uint64(step.Kind), uint64(object), step.To)
}

func (view *closeup) beginChapter(name string) {
	view.Chapters = append(view.Chapters, chapter{len(view.Steps) / stepWords, name})
}

// findLoss notes the objects that a failed check names. One that is already freed has no address
// to be named by, and is found among its holder's targets.
func (view *closeup) findLoss(holder, lost heap.Address) {
	l := &loss{Holder: view.objectAt(holder), Lost: view.objectAt(lost)}
	if l.Holder != noObject && lost == nowhere {
		targets := view.Targets[l.Holder]
		if i := slices.IndexFunc(targets, func(target int) bool { return view.now[target] == nowhere }); i >= 0 {
			l.Lost = targets[i]
		}
	}
	view.Loss = l
}
