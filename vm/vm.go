// Package vm is the simulated virtual machine: virtual time, threads and their roots, the
// allocation path, exclusive access, and the language layer of classes, references and finalizers.
//
// It has two faces. A workload is ordinary Go code that calls a [Thread]. A [Collector] supplies
// memory and collections, and calls the [VM].
package vm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
)

// VM is one simulated virtual machine. It runs once.
type VM struct {
	// Heap, Hooks and Costs are for the collector's use, and do not change during a run.
	Heap  *heap.Heap
	Hooks *hooks.Hooks
	Costs Costs

	settings  Settings
	collector Collector
	traits    Traits
	barriers  Barriers
	colour    heap.Flags
	sizeClass []uint8 // by size / heap.Alignment

	scheduler
	main, current        *Thread
	threads, daemons     []*Thread
	lastThreadID         uint64
	epoch                uint32
	applications, parked int // threads that keep the run going, and those of them that wait

	applicationCPU, assistCPU, backgroundCPU, pausedCPU meter

	roots       rootList
	directories []*Directory
	pause
	excessive
	language
	allocated heap.Tally
	flushed   Allocation
	hookSeen  []int // per clock fault: firings of its hook

	cancelled func() error
	ended     bool // every thread is to unwind
	closing   bool // the workload is over, and only the collector runs
	err       error
	result    Result
}

// Result is how a run ended.
type Result struct {
	// OutOfMemory says that an allocation failed for good. Stopped says that Settings.StopAt came.
	OutOfMemory, Stopped bool
	// WorkloadEnd is when the workload stopped. Elapsed goes on until the collector has shut down.
	WorkloadEnd, Elapsed time.Duration
	CPU                  CPUTime
	// Live is what the workload's roots reached by strong references when it stopped.
	Allocated, Live heap.Tally
}

// HostLimitError says that a run needed more than Settings.HostMemory.
type HostLimitError = heap.HostLimitError

// New prepares a machine. Subscribe to h before or after, but before Run.
func New(settings Settings, collector Collector, h *hooks.Hooks) (*VM, error) {
	if err := settings.check(); err != nil {
		return nil, err
	}
	settings.resolve()
	v := &VM{Heap: heap.New(settings.HostMemory), Hooks: h, Costs: settings.Costs, settings: settings, collector: collector}
	v.cpuFreeAt = make([]time.Duration, settings.CPUs)
	v.roots.cells = make([]rootCell, 1)
	v.softAge = settings.MaxSoftAge
	v.main = v.newThread("main")
	v.main.task = &task{thread: v.main}
	v.current, v.applications = v.main, 1
	return v, nil
}

// Run runs program on the main thread, and returns when every application thread has ended. Running
// out of memory is a result, not an error. A listener's panic passes through.
func (v *VM) Run(ctx context.Context, program func(*Thread) error) (Result, error) {
	if v.cancelled != nil {
		return Result{}, errors.New("a VM runs only once")
	}
	v.cancelled = ctx.Err
	defer v.cancelTasks()
	if err := v.start(); err != nil {
		return Result{}, err
	}
	v.attempt(func() {
		if err := program(v.main); err != nil {
			v.Fail(err)
		}
		if v.current != v.main {
			v.current.HandOver(v.main)
		}
		if v.applications > 1 {
			v.main.waitUntil(func() bool { return v.applications == 1 })
		}
		v.end(nil)
	})
	v.shutDown()
	return v.result, v.err
}

func (v *VM) attempt(f func()) {
	defer v.catch(false)
	f()
}

func (v *VM) start() error {
	v.Hooks.SetSource(v.origin)
	if err := v.watchClockFaults(); err != nil {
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
	v.main.renew()
	return nil
}

func (v *VM) adopt(traits Traits) {
	if traits.MemorySpace == "" {
		traits.MemorySpace = "Flat"
	}
	if traits.NewSpace == hooks.SubSpaceNone {
		traits.NewSpace = hooks.SubSpaceOld
	}
	if traits.GCThreads != 0 {
		v.settings.GCThreads = traits.GCThreads
	}
	for class, cell := range traits.SizeClasses {
		for uint64(len(v.sizeClass)) <= cell/heap.Alignment {
			v.sizeClass = append(v.sizeClass, uint8(class))
		}
	}
	v.traits = traits
}

func (v *VM) description() hooks.Initialized {
	const pageSize, pageType = 4096, "not used"
	s, usage := &v.settings, v.collector.Usage()
	_, zone := s.StartDate.Zone()
	e := hooks.Initialized{
		GCPolicy: "-Xgcpolicy:" + v.traits.Policy, MaxHeapSize: s.MaxHeap, SoftMx: s.SoftMx,
		InitialHeapSize: usage.NurseryTotalBytes + usage.TenureTotalBytes,
		PhysicalMemory:  s.PhysicalMemory, NumCPUs: uint64(s.CPUs), GCThreads: uint64(s.GCThreads),
		Architecture: "amd64", OS: "Linux", OSVersion: "heapsim",
		// Upstream reports metronome's defaults under every policy.
		Beat: 3000, TimeWindow: 60000, TargetUtilization: 70, HeadRoom: 1 << 20,
		HeapPageSize: pageSize, HeapPageType: pageType, HeapRequestedPageSize: pageSize, HeapRequestedPageType: pageType,
		RegionSize: heap.RegionSize, RegionCount: s.MaxHeap / heap.RegionSize,
		StartDate: s.StartDate.UnixMilli(), ZoneOffset: int64(zone), VMArgs: slices.Clone(s.Arguments),
	}
	if v.traits.Describe != nil {
		v.traits.Describe(&e)
	}
	return e
}

// poll ends the run at a safepoint if it has been cancelled or its time is up.
func (v *VM) poll() {
	if v.current.collects || v.closing {
		return
	}
	if err := v.cancelled(); err != nil {
		v.Fail(err)
	}
	if v.current.Now() >= v.settings.StopAt {
		v.result.Stopped = true
		v.Fail(nil)
	}
}

// end stops the workload, and takes the figures that its deferred calls must not change.
func (v *VM) end(err error) {
	if v.ended {
		return
	}
	now := v.current.Now()
	v.ended, v.err = true, err
	if lost := (*LostObjectError)(nil); !errors.As(err, &lost) && !v.stopped {
		v.result.Live = v.Live(nil)
	}
	v.result.Allocated, v.result.Elapsed = v.allocated, max(v.result.Elapsed, now)
	v.current.retire()
}

// Fail ends the run with an error, from inside any thread. It does not return.
func (v *VM) Fail(err error) {
	v.end(err)
	panic(unwind{})
}

// shutDown lets the collector finish, unless the run was cut short, and fires the last event.
func (v *VM) shutDown() {
	v.result.WorkloadEnd = v.result.Elapsed
	main := v.main.task
	v.dequeue(main)
	v.current, main.speaker, main.thread, main.state = v.main, nil, v.main, running
	main.clock.total = max(v.result.Elapsed, v.sliceStart)
	v.sliceStart = max(v.sliceStart, min(main.clock.total, v.othersAt()))
	if v.err == nil && !v.result.Stopped && v.traits.Stop != nil {
		v.cancelApplications()
		v.ended, v.closing, v.main.parked = false, true, false
		live := v.result.Live
		v.attempt(v.traits.Stop)
		v.ended, v.current, v.result.Live = true, v.main, live
	}
	v.ready, v.urgent = nil, nil
	v.result.Elapsed, v.result.CPU = v.Now(), v.CPUTime()
	v.observeSlice(v.main, v.result.Elapsed)
	if !v.stopped {
		v.Hooks.HeapDelete.Fire(hooks.HeapDelete{Heap: Address(0)})
	}
}

// cancelApplications leaves only the collector's threads to be scheduled.
func (v *VM) cancelApplications() {
	for _, t := range v.threads {
		if k := t.task; k.cancel != nil {
			v.dequeue(k)
			k.cancel()
			k.state = finished
		}
	}
}

// cancelTasks unwinds every coroutine, so that none outlives the run.
func (v *VM) cancelTasks() {
	v.ended = true
	for _, t := range slices.Concat(v.threads, v.daemons) {
		if t.task.cancel != nil {
			t.task.cancel()
		}
	}
}

// heapBase is where the heap appears to lie in events.
const heapBase = 1 << 32

// Address is how events show a heap address.
func Address(a heap.Address) hooks.Address { return hooks.Address(heapBase + a) }

// AddressOf is how events show an object.
func (v *VM) AddressOf(o heap.Ref) hooks.Address { return Address(v.Heap.Address(o)) }

// MaxHeap is -Xmx in bytes.
func (v *VM) MaxHeap() uint64 { return v.settings.MaxHeap }

// CPUs is the size of the simulated machine.
func (v *VM) CPUs() int { return v.settings.CPUs }

// SoftMx is the soft limit on the heap's size, or 0.
func (v *VM) SoftMx() uint64 { return v.settings.SoftMx }

// SetSoftMx changes the soft limit, as a listener of OOM_DUE_TO_SOFTMX may. Zero removes it.
func (v *VM) SetSoftMx(bytes uint64) error {
	if bytes > v.settings.MaxHeap {
		return fmt.Errorf("a softmx of %d bytes is above the maximum heap", bytes)
	}
	v.settings.SoftMx = bytes - bytes%heap.RegionSize
	return nil
}

// Allocated is what the program has allocated so far.
func (v *VM) Allocated() heap.Tally {
	v.current.settle()
	return v.allocated
}
