package vm

import "github.com/heapsim/heapsim/heap"

// Inspection is work on one object that [heap.Heap.Watch] does not tell of, as it is no part of a trace.
type Inspection struct {
	Object heap.Ref
	Reason InspectionReason
}

// InspectionReason says what a collector does with the object of an [Inspection].
type InspectionReason uint8

const (
	// InspectRemembered comes before a young collection follows the slots of an object in its remembered set.
	InspectRemembered InspectionReason = iota
	// InspectCard comes before it follows those of an object on a card.
	InspectCard
	// InspectRoot comes after a reference counter has counted a root that points at the object.
	InspectRoot
	// InspectCondemned comes after it has given the object up, and lowered the counts of its targets.
	InspectCondemned
)

// Inspect tells the observer, if there is one, of an [Inspection].
func (v *VM) Inspect(o heap.Ref, reason InspectionReason) {
	if observe := v.settings.Observer.Inspection; observe != nil {
		observe(Inspection{o, reason})
	}
}
