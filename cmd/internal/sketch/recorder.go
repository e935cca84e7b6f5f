package sketch

import (
	"fmt"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// Step is one thing that happened, and the heap after it.
type Step struct {
	Kind     Kind   `json:"kind"`
	Sentence string `json:"sentence"`
	// Subjects are the objects that it is about.
	Subjects []string `json:"subjects"`
	// Collection is the one that is under way or comes next, and StoresDone counts the stores so far.
	Collection int `json:"collection"`
	StoresDone int `json:"storesDone"`
	// Turn is set if the program can run right after the step.
	Turn *Turn `json:"turn"`
	Picture
}

// Kind is the sort of thing that a step is.
type Kind string

// The kinds of step.
const (
	KindDrawing   Kind = "drawing"
	KindProgram   Kind = "program"
	KindStore     Kind = "store"
	KindSkipped   Kind = "skipped" // a store that the program cannot make
	KindStart     Kind = "start"
	KindCollector Kind = "collector"
	KindLoss      Kind = "loss"
	KindEnd       Kind = "end"
	KindCrash     Kind = "crash"
)

// recorder makes the steps. This file follows the collections and the program, and trace.go the single objects.
type recorder struct {
	sketch *Sketch
	scene  *scene
	steps  []Step

	turn       Turn
	collecting bool
	storesDone int
	// stepsAtTurn is how many steps there were when the program last had a turn.
	stepsAtTurn int

	trace   trace
	history []pastStore
	losses  []loss
}

func newRecorder(s *Sketch) *recorder {
	return &recorder{sketch: s, scene: &scene{collector: s.collector}, turn: Turn{Collection: 1}}
}

func (r *recorder) watch(v *vm.VM) {
	r.scene.vm = v
	v.Heap.Watch(r.heapStep)
	v.Hooks.SubscribeIDs(r.event, hooks.IDGCCycleStart, hooks.IDCopyForwardStart, hooks.IDMarkStart,
		hooks.IDConcurrentCollectionStart, hooks.IDSweepStart, hooks.IDGCCycleEnd)
}

func (r *recorder) finished() bool { return r.turn.Collection > len(r.sketch.Collections) }

// cycle is the kind of the collection that is under way or comes next.
func (r *recorder) cycle() *cycle {
	return r.sketch.collector.cycleOf(r.sketch.Collections[r.turn.Collection-1])
}

func (r *recorder) add(kind Kind, sentence string, subjects ...*object) {
	r.steps = append(r.steps, Step{
		Kind: kind, Sentence: sentence, Subjects: names(subjects),
		Collection: r.turn.Collection, StoresDone: r.storesDone, Picture: r.scene.picture(),
	})
}

// begin follows the building of the drawing.
func (r *recorder) begin() {
	r.bookChanges()
	r.add(KindDrawing, "This is the heap before anything runs. You can change all of it.")
	r.add(KindProgram, "The program runs. From here on, it can use only the objects that its roots lead to.")
}

func (r *recorder) event(e hooks.Event) {
	if r.finished() {
		return
	}
	if !r.collecting {
		if e.ID() == r.cycle().opensAt {
			r.openCollection()
		}
		return
	}
	r.catchUp()
	switch e.ID() {
	case hooks.IDMarkStart:
		r.trace.atRoots = true
	case hooks.IDConcurrentCollectionStart:
		r.add(KindCollector, "The program is stopped for the final pause, which looks at the dirty cards and the roots once more.")
	case hooks.IDSweepStart:
		r.trace.sweeping = true
		r.add(KindCollector, sweepSentence(r.scene.where(inState(White))))
	case hooks.IDGCCycleEnd:
		r.closeCollection()
	}
}

func (r *recorder) openCollection() {
	cycle := r.cycle()
	r.collecting = true
	r.trace = trace{atRoots: true, undrawnGrey: map[heap.Address]bool{}}
	for _, o := range r.scene.objects {
		switch {
		case r.sketch.collector.counts:
		case cycle.spares != nil && cycle.spares(r.scene.areaOf(o)):
			o.state = Spared
		default:
			o.state = White
		}
	}
	r.add(KindStart, fmt.Sprintf("Collection %d begins. %s", r.turn.Collection, cycle.opening))
}

func (r *recorder) closeCollection() {
	scene := r.scene
	scene.stale = scene.findStale()
	if r.broken() {
		return // verification is about to end the run
	}
	freed := scene.where(inState(Freed))
	scene.objects = scene.where((*object).exists)
	for _, o := range scene.objects {
		o.state = Idle
		o.left = nil
	}
	reachable := scene.reachable()
	garbage := scene.where(func(o *object) bool { return !reachable[o] })
	r.add(KindEnd, endSentence(r.turn.Collection, freed, garbage, r.cycle().whyKept), garbage...)
	r.collecting = false
	r.turn = Turn{Collection: r.turn.Collection + 1}
}

// hasNews reports whether there has been a step since the program's last turn. Until there is, another
// turn would offer the student nothing new.
func (r *recorder) hasNews() bool {
	r.catchUp()
	return len(r.steps) > r.stepsAtTurn
}

// offerTurn notes that the program runs now.
func (r *recorder) offerTurn() {
	if r.collecting {
		r.turn.Gap++
	}
	r.markTurn()
}

func (r *recorder) markTurn() {
	r.steps[len(r.steps)-1].Turn = new(r.turn)
	r.stepsAtTurn = len(r.steps)
}

// allocated adds a new object to the scene. The allocation may have paid for some of the collector's work.
func (r *recorder) allocated(name string, address heap.Address) {
	r.catchUp()
	h := r.scene.vm.Heap
	o := &object{name: name, address: address, state: Idle}
	for _, drawn := range r.sketch.allObjects() {
		if drawn.Name == name {
			o.cell = drawn.Cell
		}
	}
	for ref := range h.Objects(heap.Range{Start: address, End: address + 1}) {
		o.ref = ref
	}
	switch {
	case !r.collecting:
	case !h.Is(o.ref, heap.Marked) && r.trace.sweeping:
		o.state = Spared
	case !h.Is(o.ref, heap.Marked):
		o.state = White
	case r.trace.undrawnGrey[address]:
		o.state = Grey
	default:
		o.state = Black
	}
	o.books = r.scene.readBooks(o)
	r.scene.objects = append(r.scene.objects, o)
}

// storing comes before a store, while the pointer that it overwrites is still there.
func (r *recorder) storing(s Store) {
	past := pastStore{Store: s}
	if old := r.scene.target(s.Place); old != nil && old.state == White {
		past.cutOff = reach(old)
	}
	r.history = append(r.history, past)
	r.trace.inBarrier = true
}

func (r *recorder) stored(s Store) {
	sentence := storeSentence(s, r.scene.named(s.Target), len(r.steps) > r.stepsAtTurn)
	marked := r.trace.takeFound()
	r.trace.inBarrier = false
	changes := r.bookChanges()
	switch {
	case len(marked) > 0:
		sentence += fmt.Sprintf(" The barrier keeps the pointer that was overwritten: %s grey.", does(marked, "turns", "turn"))
	case len(changes) > 0:
		sentence += " " + barrierSentence(changes)
	case r.barrierIsOff():
		sentence += " The barrier is off, so the collector hears nothing of it."
	}
	r.storesDone++
	r.add(KindStore, sentence, r.scene.named(s.Place.Holder), r.scene.named(s.Target))
	r.markTurn()
}

func (r *recorder) skipped(s Store, unreachable string) {
	r.storesDone++
	r.add(KindSkipped, fmt.Sprintf("The store %v is left out, because the program has no way to reach %s now.", s, unreachable))
	r.markTurn()
}

func (r *recorder) barrierIsOff() bool { return !r.sketch.Barrier && r.sketch.collector.Barrier != "" }

func inState(state State) func(*object) bool { return func(o *object) bool { return o.state == state } }
