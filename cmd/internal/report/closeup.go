package report

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/vm"
)

const (
	// closeupsPerKind of pause are kept, until they hold closeupBudget objects and references.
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

	weight int
	at     map[heap.Address]int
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

func watchObjects(v *vm.VM, effort Effort, ended func() int) *closeups {
	c := &closeups{vm: v, smallHeap: effort.smallHeap, kept: []*closeup{}, ofKind: map[stats.Kind]int{}}
	subscribeFirst(v.Hooks, func(hooks.Event) { c.begin(ended() + 1) }, hooks.IDGCIncrementStart, hooks.IDMetronomeIncrementStart)
	return c
}

func (c *closeups) begin(pause int) {
	if c.open != nil || c.tries == closeupTries || c.spent >= closeupBudget {
		return
	}
	c.tries++
	var used uint64
	for stretch := range c.vm.Heap.Occupied() {
		if used += stretch.Size(); used > c.smallHeap {
			c.tooLarge = true
			return
		}
	}
	c.open = describe(c.vm, pause)
	c.vm.Heap.Watch(c.open.add)
}

func describe(v *vm.VM, pause int) *closeup {
	h := v.Heap
	u := &closeup{Pause: pause, Roots: []int{}, Marked: []int{}, Steps: []uint64{}, at: map[heap.Address]int{}}
	var objects []heap.Ref
	numbers := map[heap.Ref]int{}
	for o := range h.Objects(heap.Everything()) {
		if h.Is(o, heap.Forwarded) {
			continue
		}
		if h.Is(o, markBits) {
			u.Marked = append(u.Marked, len(objects))
		}
		numbers[o], u.at[h.Address(o)] = len(objects), len(objects)
		objects = append(objects, o)
		u.Addresses, u.Sizes = append(u.Addresses, h.Address(o)), append(u.Sizes, h.Footprint(o))
	}
	// A dead object may point at memory that was freed, so each target is looked up first.
	unfreed, _ := h.Census()
	collect := func(list []int, o heap.Ref) []int {
		if unfreed != nil && unfreed.Has(o) {
			if n, known := numbers[h.Resolve(o)]; known {
				u.weight++
				return append(list, n)
			}
		}
		return list
	}
	for _, o := range objects {
		targets := []int{}
		for _, target := range h.Slots(o) {
			targets = collect(targets, target)
		}
		u.Targets = append(u.Targets, targets)
	}
	v.NewTrace(vm.Trace{}).Roots(func(o heap.Ref) heap.Ref {
		u.Roots = collect(u.Roots, o)
		return o
	})
	u.weight += len(objects)
	return u
}

func (u *closeup) add(step heap.Step) {
	object, known := u.at[step.Address]
	if !known {
		return
	}
	if step.Kind == heap.StepMoved || step.Kind == heap.StepFreed {
		delete(u.at, step.Address)
	}
	if step.Kind == heap.StepMoved {
		u.at[step.To] = object
	}
	u.Steps = append(u.Steps, uint64(step.Kind), uint64(object), step.To)
}

func (c *closeups) endPause(kind stats.Kind) {
	u := c.open
	if u == nil {
		return
	}
	c.vm.Heap.Watch(nil)
	c.open, u.at = nil, nil
	if len(u.Steps) > 0 && c.ofKind[kind] < closeupsPerKind {
		c.ofKind[kind]++
		c.spent += u.weight
		c.kept = append(c.kept, u)
	}
}

func (c *closeups) finish(note func(string, ...any)) []*closeup {
	if c.tooLarge && len(c.kept) == 0 {
		note("Single objects are shown only while they take up to %d MiB in all. To see them, try a small heap such as -Xmx2m.", c.smallHeap>>20)
	}
	return c.kept
}
