package workloads

import (
	"fmt"
	"maps"
	"slices"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads/internal/garcosim"
	"github.com/heapsim/heapsim/workloads/internal/plan"
)

// beyondAll is above every thread and line.
const beyondAll = 1<<64 - 1

// replayer applies a trace's operations to the heap, in the trace's order.
type replayer struct {
	main    *vm.Thread
	names   map[uint32]string
	gcLines []uint64 // those still to come
	line    uint64   // of the latest operation

	running *traceThread
	// runningID and nextGCLine repeat what running and gcLines say, for the test on every line.
	runningID, nextGCLine uint64

	threads map[uint32]*traceThread
	statics map[staticField]vm.Root
	objects *vm.Directory
	ids     idRange
	roots   uint64 // that all the threads hold

	// newest is the object allocated since the last safepoint, if any. Nearly every
	// line names it, and it is mostly let go again before a collection can see it.
	// So it is looked up, and given a real root, only when that is needed.
	newest struct {
		id, slots  uint64
		object     vm.Ref
		rooted     bool // by the running thread, which has no vm.Root for it yet
		unanchored bool // neither rooted nor stored so far
	}
	// unanchored holds temporary roots for the newest objects of threads
	// that were interrupted before they rooted or stored them.
	unanchored map[uint64]vm.Root
}

type staticField struct{ class, field uint64 }

type traceThread struct {
	*vm.Thread
	roots      rootMultiset
	unanchored uint64 // the id that it last put in replayer.unanchored, or 0
}

// idRange is what is remembered of the ids allocated, in constant memory.
type idRange struct{ least, most, count uint64 }

func (r *idRange) add(id uint64) {
	r.least = min(r.least, id)
	r.most = max(r.most, id)
	r.count++
}

func (r *idRange) spans(id uint64) bool { return r.least <= id && id <= r.most }

// gapless reports whether every id in the range has been allocated.
func (r *idRange) gapless() bool { return r.most-r.least+1 == r.count }

func newReplayer(t *vm.Thread, source *traceSource) *replayer {
	r := &replayer{
		main: t, names: source.threadNames, gcLines: source.gcLines,
		threads: map[uint32]*traceThread{}, statics: map[staticField]vm.Root{}, unanchored: map[uint64]vm.Root{},
		objects: t.NewDirectory(), ids: idRange{least: beyondAll}, runningID: beyondAll,
	}
	t.CountHostMemory(func() uint64 { return (r.roots + uint64(len(r.statics))) * mappedRootBytes })
	return r
}

// mappedRootBytes is the host memory of a root in one of the replayer's maps.
const mappedRootBytes = 24

func (r *replayer) apply(ops []garcosim.Op) error {
	allocations := r.ids.count
	for i := range ops {
		op := &ops[i]
		r.line = op.Line
		if uint64(op.Thread) != r.runningID || op.Line >= r.nextGCLine {
			if err := r.prepareFor(op); err != nil {
				return err
			}
		}
		var err error
		kind := op.Kind
		newest := &r.newest
		switch {
		case kind == garcosim.AddRoot && op.Object == newest.id && newest.unanchored:
			newest.rooted = true
			newest.unanchored = false
		case kind == garcosim.RemoveRoot && op.Object == newest.id && newest.rooted:
			newest.rooted = false
		case kind == garcosim.Allocate:
			err = r.allocate(op)
		case kind == garcosim.Store:
			err = r.store(op)
		case kind == garcosim.RemoveRoot:
			err = r.removeRoot(op.Object)
		case kind == garcosim.AddRoot:
			err = r.addRoot(op.Object)
		case kind == garcosim.StoreStatic:
			err = r.storeStatic(op)
		default:
			_, err = r.find(op.Object)
		}
		if err != nil {
			return err
		}
	}
	if allocations == r.ids.count {
		r.beforeSafepoint().Yield() // a trace that allocates nothing must still be open to cancelling
	}
	return nil
}

// prepareFor changes to the operation's thread, and makes the collections that are due before it.
func (r *replayer) prepareFor(op *garcosim.Op) error {
	if uint64(op.Thread) != r.runningID {
		if err := r.switchTo(op.Thread); err != nil {
			return err
		}
	}
	r.collectBefore(op.Line)
	return nil
}

// beforeSafepoint makes the newest object safe from a collection, and returns the running thread.
func (r *replayer) beforeSafepoint() *vm.Thread {
	t := r.running
	if t == nil {
		return r.main
	}
	r.holdNewestIfRooted()
	if r.newest.unanchored {
		r.unanchored[r.newest.id] = t.Hold(r.newest.object)
		t.unanchored = r.newest.id
	}
	r.newest.id = 0
	r.newest.object = vm.Ref{}
	r.newest.unanchored = false
	return t.Thread
}

// holdNewestIfRooted gives the newest object its real root, if the trace has rooted it.
func (r *replayer) holdNewestIfRooted() {
	if r.newest.rooted {
		r.holdNewest()
	}
}

func (r *replayer) holdNewest() {
	r.running.roots.add(idRoot{r.newest.id, r.running.Hold(r.newest.object), r.newest.slots})
	r.roots++
	r.newest.rooted = false
}

// dropTemporaryRoot drops the root that an object has had only because it was unanchored.
func (r *replayer) dropTemporaryRoot(id uint64) {
	if root, ok := r.unanchored[id]; ok {
		r.running.Drop(root)
		delete(r.unanchored, id)
	}
}

func (r *replayer) switchTo(id uint32) error {
	from := r.beforeSafepoint()
	to := r.threads[id]
	if to == nil {
		if len(r.threads) == plan.MaxThreads {
			return fmt.Errorf("the trace has more threads than the limit of %d", plan.MaxThreads)
		}
		to = &traceThread{Thread: r.main}
		if len(r.threads) > 0 {
			to.Thread = from.Follower(fmt.Sprintf("thread-%d", id))
		}
		if name, ok := r.names[id]; ok {
			to.SetName(name)
		}
		r.threads[id] = to
	}
	r.running = to
	r.runningID = uint64(id)
	if from != to.Thread {
		from.HandOver(to.Thread)
	}
	return nil
}

// collectBefore makes the System.gc() calls that are set for this line or an earlier one.
func (r *replayer) collectBefore(line uint64) {
	for len(r.gcLines) > 0 && r.gcLines[0] <= line {
		r.beforeSafepoint().RequestGC(hooks.GCSystemGC) // one collection, as in the bare collector
		r.gcLines = r.gcLines[1:]
	}
	r.nextGCLine = beyondAll
	if len(r.gcLines) > 0 {
		r.nextGCLine = r.gcLines[0]
	}
}

// finish ends a trace of that many lines, and returns to the main thread.
func (r *replayer) finish(lines uint64) {
	r.line = lines
	r.collectBefore(lines)
	t := r.beforeSafepoint()
	for _, id := range slices.Sorted(maps.Keys(r.unanchored)) {
		r.dropTemporaryRoot(id)
	}
	r.collectBefore(lines + 1)
	if t != r.main {
		t.HandOver(r.main)
	}
}
