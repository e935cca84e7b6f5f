package sketch

import (
	"fmt"
	"slices"

	"github.com/heapsim/heapsim/vm"
)

// loss is an object that was freed while the program could reach it, and the step that shows that.
type loss struct {
	object *object
	step   int
}

// pastStore is a store that the program has made.
type pastStore struct {
	Store
	// cutOff is what the overwritten pointer led to, if its target was white.
	cutOff map[*object]bool
}

// lose records a loss. Its sentence has to wait until it is known what else is lost with it.
func (r *recorder) lose(o *object) {
	o.state = Lost
	r.losses = append(r.losses, loss{o, len(r.steps)})
	r.add(KindLoss, "", o)
}

func (r *recorder) broken() bool { return len(r.losses) > 0 || len(r.scene.stale) > 0 }

func (s *scene) pointersToLost() []Place {
	return slices.DeleteFunc(s.places(), func(p Place) bool { return s.target(p) == nil || s.target(p).state != Lost })
}

// findStale compares the real slots with where their targets are now. Call it when all copying is done.
func (s *scene) findStale() []Place {
	return slices.DeleteFunc(s.places(), func(p Place) bool {
		target := s.target(p)
		return p.Holder == "" || target == nil || !target.exists() || s.vm.Heap.Slot(s.named(p.Holder).ref, p.Index) == target.ref
	})
}

// explainLosses ends the steps of a run that verification has stopped.
func (r *recorder) explainLosses() {
	scene := r.scene
	dangling := scene.pointersToLost()
	for _, l := range r.losses {
		cause := "The only way to it is through another lost object."
		if i := slices.IndexFunc(dangling, func(p Place) bool { return scene.target(p) == l.object }); i >= 0 {
			cause = r.causeOf(dangling[i])
		}
		r.steps[l.step].Sentence = fmt.Sprintf("%s is lost: it is freed, though the program can still reach it. %s", l.object, cause)
	}
	for _, o := range scene.objects {
		o.left = nil
	}
	for _, p := range scene.stale {
		r.add(KindLoss, fmt.Sprintf("%s has moved, but %v still points at its old place, which is freed. %s",
			scene.target(p), p, r.causeOf(p)), scene.target(p))
	}
	first := append(dangling, scene.stale...)[0]
	r.add(KindCrash, fmt.Sprintf("The run ends here: %v points at freed memory. %s Turn the barrier on to see the same stores made safe.",
		first, r.causeOf(first)), scene.target(first))
}

// latest returns the last store that matches.
func (r *recorder) latest(matches func(pastStore) bool) (store Store, found bool) {
	for _, past := range slices.Backward(r.history) {
		if matches(past) {
			return past.Store, true
		}
	}
	return Store{}, false
}

// causeOf names the store that the barrier would have told the collector of, to save a dangling pointer.
func (r *recorder) causeOf(dangling Place) string {
	const unheard = "The collector never heard of the store "
	store, stored := r.latest(func(past pastStore) bool { return past.Place == dangling })
	if !stored {
		return fmt.Sprintf("The collector did not follow %v.", dangling)
	}
	if !r.cycle().concurrent {
		return fmt.Sprintf(unheard+"%v, so it had no reason to look at %s, which is old.", store, dangling.Holder)
	}
	hidden := dangling.Holder + " was black already, so it was not scanned again"
	if dangling.Holder == "" {
		hidden = "the roots had been scanned already"
	}
	lost := r.scene.target(dangling)
	cut, wasCut := r.latest(func(past pastStore) bool { return past.cutOff[lost] })
	if wasCut && r.sketch.collector.Barrier == vm.SnapshotBarrier {
		return fmt.Sprintf(unheard+"%v, which cut its way to %s. At the store %v, %s.", cut, lost, store, hidden)
	}
	return fmt.Sprintf(unheard+"%v: %s.", store, hidden)
}
