package plan

import (
	"cmp"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// criticalArray is what a JNI critical region works on.
var criticalArray = vm.Array(0, 256)

// act does the actions that are due, in the plan's order.
func (w *worker) act() {
	nextTime := w.byTime.earliest()
	nothingDue := w.allocated < w.byBytes.earliest() && (nextTime == notDue || uint64(w.thread.Now()) < nextTime)
	if nothingDue {
		return
	}
	for from := 0; ; {
		i, found := w.takeDue(from, uint64(w.thread.Now()), w.allocated)
		if !found {
			return
		}
		w.Actions++
		w.actions[i].do(w.thread)
		from = i + 1
	}
}

func (a *Action) do(t *vm.Thread) {
	switch a.Verb {
	case SystemGC:
		t.SystemGC()
	case Collect:
		t.RequestGC(hooks.GCSystemGC)
	case Idle:
		t.Idle(a.For)
	case SoftMax:
		t.SetSoftMx(min(a.Size, t.MaxHeap())) // the size was checked against -Xmx before that was rounded down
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
