package plan

import (
	"cmp"
	"math"

	"github.com/heapsim/heapsim/vm"
)

// notDue is later than every time and every count of bytes.
const notDue = math.MaxUint64

// criticalArray is what a JNI critical region works on.
var criticalArray = vm.Array(0, 256)

// agenda knows when each action is next due.
type agenda struct {
	actions             []Action
	due                 []uint64 // for each action, in ns or in bytes
	nextTime, nextBytes uint64   // the earliest of each kind
}

func newAgenda(actions []Action) agenda {
	a := agenda{actions: actions}
	for _, action := range actions {
		a.due = append(a.due, action.First)
	}
	a.findNext()
	return a
}

func (a *agenda) findNext() {
	a.nextTime, a.nextBytes = notDue, notDue
	for i, action := range a.actions {
		if action.ByBytes {
			a.nextBytes = min(a.nextBytes, a.due[i])
		} else {
			a.nextTime = min(a.nextTime, a.due[i])
		}
	}
}

// reschedule moves a due action on to its first turn after now.
// Turns that were missed, as in a long pause, are not made up.
func (a *agenda) reschedule(i int, now uint64) {
	if every := a.actions[i].Every; every == 0 {
		a.due[i] = notDue
	} else {
		a.due[i] = now + every - (now-a.due[i])%every
	}
	a.findNext()
}

// act does the actions that are due.
func (w *worker) act() {
	nothingDue := w.allocated < w.nextBytes && (w.nextTime == notDue || uint64(w.thread.Now()) < w.nextTime)
	if nothingDue {
		return
	}
	for i := range w.actions {
		action := &w.actions[i]
		now := w.allocated
		if !action.ByBytes {
			now = uint64(w.thread.Now())
		}
		if w.due[i] <= now {
			w.reschedule(i, now)
			w.Actions++
			action.do(w.thread)
		}
	}
}

func (a *Action) do(t *vm.Thread) {
	switch a.Verb {
	case SystemGC:
		t.SystemGC()
	case Idle:
		t.Idle(a.For)
	case SoftMax:
		t.SetSoftMx(a.Size)
	case Checkpoint:
		t.CheckpointRestore()
	case HeapWalk:
		t.WalkHeap()
	case GCCheck:
		t.CheckHeap("all")
	case Sample:
		t.SetSamplingInterval(cmp.Or(a.Size, vm.NoSampling)) // in a workload file, 0 stops it
	case Compile:
		t.StartCompilation(a.For)
	case Critical:
		t.EnterCritical(t.New(criticalArray))
		t.Compute(a.For)
		t.ExitCritical()
	case Spin:
		t.Spin(a.For)
	}
}
