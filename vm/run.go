package vm

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
)

// Result is how a run ended.
type Result struct {
	// OutOfMemory says that an allocation failed for good. Stopped says that Settings.StopAt came.
	OutOfMemory, Stopped bool
	// WorkloadEnd is when the workload stopped. Elapsed goes on until the collector has shut down.
	WorkloadEnd, Elapsed time.Duration
	CPU                  CPUTime
	// Live is what the workload's roots reached by strong references when it stopped.
	Allocated, Live heap.Tally
	// Shortage says why it ran out of memory, if it did.
	Shortage Shortage
}

// runState is how far the run has got, and how it ended.
type runState struct {
	cancelled  func() error // nil until the run begins
	ended      bool         // every thread is to unwind
	closing    bool         // the workload is over, and only the collector runs
	heapChecks uint64       // calls of Thread.CheckHeap
	err        error
	result     Result
}

func (r *runState) begun() bool { return r.cancelled != nil }

// endWith marks the run as ended. A nil err is a normal end.
func (r *runState) endWith(err error) {
	r.ended = true
	r.err = err
}

// cutShort reports whether an error or Settings.StopAt ended the run.
func (r *runState) cutShort() bool { return r.err != nil || r.result.Stopped }

// Run runs program on the main thread, and returns when every application thread has ended. Running
// out of memory is a result, not an error. A listener's panic passes through.
func (v *VM) Run(ctx context.Context, program func(*Thread) error) (Result, error) {
	if v.run.begun() {
		return Result{}, errors.New("a VM runs only once")
	}
	v.run.cancelled = ctx.Err
	defer v.cancelTasks()
	if err := v.start(); err != nil {
		return Result{}, err
	}
	v.attempt(func() { v.runMain(program) })
	v.shutDown()
	return v.run.result, v.run.err
}

func (v *VM) start() error {
	v.Hooks.SetSource(v.origin)
	if err := v.clock.watch(v.Hooks); err != nil {
		return err
	}
	traits, err := v.collector.Start(v)
	if err != nil {
		return err
	}
	v.adopt(traits)
	if v.settings.CheckGC {
		if err := v.checkEachCycle(); err != nil {
			return err
		}
	}
	if observe := v.settings.Observer.Start; observe != nil {
		observe(v)
	}
	v.Hooks.HeapNew.Fire(hooks.HeapNew{Heap: Address(0)})
	v.Hooks.Initialized.Fire(v.description())
	v.threads.main.renew()
	return nil
}

// runMain runs the program, and then waits for the threads that it spawned.
func (v *VM) runMain(program func(*Thread) error) {
	main := v.threads.main
	if v.settings.BootHeap {
		main.boot()
	}
	if err := program(main); err != nil {
		v.Fail(err)
	}
	if v.current != main {
		v.current.HandOver(main)
	}
	if !v.threads.onlyMainLeft() {
		main.waitUntil(v.threads.onlyMainLeft)
	}
	v.end(nil)
}

// poll ends the run at a safepoint if it has been cancelled or its time is up.
func (v *VM) poll() {
	if v.current.collects || v.run.closing {
		return
	}
	if err := v.run.cancelled(); err != nil {
		v.Fail(err)
	}
	if v.current.Now() >= v.settings.StopAt {
		v.run.result.Stopped = true
		v.Fail(nil)
	}
	v.current.checkTimeLimit(0)
	v.countTablesIfDue()
}

// end stops the workload, and takes the figures that its deferred calls must not change.
func (v *VM) end(err error) {
	if v.run.ended {
		return
	}
	now := v.current.Now()
	v.run.endWith(err)
	result := &v.run.result
	// A heap that is broken, or in the middle of a collection, cannot be walked.
	var lost *LostObjectError
	if !errors.As(err, &lost) && !v.pause.stopped {
		result.Live = v.Live(nil)
	}
	result.Allocated = v.allocation.total
	result.Elapsed = max(result.Elapsed, now)
	v.current.retire()
}

// Fail ends the run with an error, from inside any thread. It does not return.
func (v *VM) Fail(err error) {
	v.end(err)
	panic(unwind{})
}

// shutDown lets the collector finish, unless the run was cut short, and fires the last event.
func (v *VM) shutDown() {
	main, result := v.threads.main, &v.run.result
	result.WorkloadEnd = result.Elapsed
	v.current = main
	main.task.thread = main
	main.task.firesAs = nil
	v.scheduler.endComputations(result.Elapsed)
	v.scheduler.takeOver(main.task, result.Elapsed)
	if !v.run.cutShort() && v.traits.Stop != nil {
		v.stopCollector()
	}
	v.scheduler.clear()
	result.Elapsed = v.Now()
	result.CPU = v.CPUTime()
	v.observeSlice(main, result.Elapsed)
	if !v.pause.stopped {
		v.Hooks.HeapDelete.Fire(hooks.HeapDelete{Heap: Address(0)})
	}
}

// stopCollector reopens the ended run for Traits.Stop, with only the collector's threads to schedule.
func (v *VM) stopCollector() {
	for _, t := range v.threads.mutators {
		v.scheduler.cancel(t.task)
	}
	v.threads.main.parked = false
	live := v.run.result.Live // a failure in Stop must not measure it again
	v.run.ended = false
	v.run.closing = true
	v.attempt(v.traits.Stop)
	v.run.ended = true
	v.run.result.Live = live
	v.current = v.threads.main
}

// cancelTasks unwinds every coroutine, so that none outlives the run.
func (v *VM) cancelTasks() {
	v.run.ended = true
	for _, t := range v.threads.all() {
		if t.task.cancel != nil {
			t.task.cancel()
		}
	}
}

// unwind is the panic that takes a thread out of the workload's code once the run has ended.
type unwind struct{}

// attempt runs f on the main task, until it returns or the run ends.
func (v *VM) attempt(f func()) {
	defer v.catch(false)
	f()
}

// catch is deferred at the base of each task. Panics that are not the vm's own go on.
func (v *VM) catch(coroutine bool) {
	switch cause := recover().(type) {
	case nil, unwind:
	case callError:
		v.end(cause.usage())
	case *HostLimitError:
		v.run.endWith(cause)
	case runtime.Error:
		if coroutine { // iter.Pull carries a panic across, but not its stack
			panic(fmt.Errorf("%w\n\n%s", cause, debug.Stack()))
		}
		panic(cause)
	default:
		panic(cause)
	}
}
