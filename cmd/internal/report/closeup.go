package report

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/vm"
)

const (
	// So many pauses of each kind are kept, until together they hold closeupBudget objects and references.
	closeupsPerKind = 2
	closeupBudget   = 400_000
	// closeupTries bounds the pauses that are followed only to turn out of a kind already seen.
	closeupTries = 60
)

// closeup is one pause, object by object. Objects are numbered in their order of address as the
// pause began.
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

	weight   int                  // objects and references
	objectAt map[heap.Address]int // follows the moves
}

// closeups follows each object through the first few pauses of each kind, in a small heap.
type closeups struct {
	vm           *vm.VM
	smallHeap    uint64
	open         *closeup
	kept         []*closeup
	ofKind       map[stats.Kind]int
	tries, spent int
	tooLarge     bool
}

func watchObjects(v *vm.VM, effort Effort, pausesEnded func() int) *closeups {
	c := &closeups{vm: v, smallHeap: effort.smallHeap, kept: []*closeup{}, ofKind: map[stats.Kind]int{}}
	subscribeFirst(v.Hooks, func(hooks.Event) { c.begin(pausesEnded() + 1) },
		hooks.IDGCIncrementStart, hooks.IDMetronomeIncrementStart)
	return c
}

func (c *closeups) begin(pause int) {
	if c.open != nil || c.tries == closeupTries || c.spent >= closeupBudget {
		return
	}
	c.tries++
	var used uint64
	for stretch := range c.vm.Heap.Occupied() {
		used += stretch.Size()
		if used > c.smallHeap {
			c.tooLarge = true
			return
		}
	}
	c.open = describe(c.vm, pause)
	c.vm.Heap.Watch(c.open.add)
}

func describe(v *vm.VM, pause int) *closeup {
	h := v.Heap
	view := &closeup{Pause: pause, Roots: []int{}, Marked: []int{}, Steps: []uint64{}}
	view.objectAt = map[heap.Address]int{}
	var objects []heap.Ref
	numbers := map[heap.Ref]int{}
	for o := range h.Objects(heap.Everything()) {
		if h.Is(o, heap.Forwarded) {
			continue
		}
		if h.Is(o, markBits) {
			view.Marked = append(view.Marked, len(objects))
		}
		numbers[o] = len(objects)
		view.objectAt[h.Address(o)] = len(objects)
		objects = append(objects, o)
		view.Addresses = append(view.Addresses, h.Address(o))
		view.Sizes = append(view.Sizes, h.Footprint(o))
	}
	// A dead object may point at memory that was freed, so each target is looked up first.
	unfreed, _ := h.Census()
	appendNumber := func(list []int, o heap.Ref) []int {
		if unfreed != nil && unfreed.Has(o) {
			if n, known := numbers[h.Resolve(o)]; known {
				view.weight++
				return append(list, n)
			}
		}
		return list
	}
	for _, o := range objects {
		targets := []int{}
		for _, target := range h.Slots(o) {
			targets = appendNumber(targets, target)
		}
		view.Targets = append(view.Targets, targets)
	}
	v.NewTrace(vm.Trace{}).Roots(func(o heap.Ref) heap.Ref {
		view.Roots = appendNumber(view.Roots, o)
		return o
	})
	view.weight += len(objects)
	return view
}

func (view *closeup) add(step heap.Step) {
	object, known := view.objectAt[step.Address]
	if !known {
		return
	}
	if step.Kind == heap.StepMoved || step.Kind == heap.StepFreed {
		delete(view.objectAt, step.Address)
	}
	if step.Kind == heap.StepMoved {
		view.objectAt[step.To] = object
	}
	view.Steps = append(view.Steps, uint64(step.Kind), uint64(object), step.To)
}

func (c *closeups) endPause(kind stats.Kind) {
	view := c.open
	if view == nil {
		return
	}
	c.vm.Heap.Watch(nil)
	c.open = nil
	view.objectAt = nil
	if len(view.Steps) > 0 && c.ofKind[kind] < closeupsPerKind {
		c.ofKind[kind]++
		c.spent += view.weight
		c.kept = append(c.kept, view)
	}
}

func (c *closeups) finish(note noter) []*closeup {
	if c.tooLarge && len(c.kept) == 0 {
		note("Single objects are shown only while they take up to %d MiB in all. To see them, try a small heap such as -Xmx2m.",
			c.smallHeap>>20)
	}
	return c.kept
}
