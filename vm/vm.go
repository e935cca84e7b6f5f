package vm

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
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
	layout    Layout
	barriers  Barriers
	current   *Thread // the running thread

	// The parts. Their methods do not call the VM; its own methods put them to work together.
	run         runState
	threads     threadRegistry
	scheduler   scheduler
	cpu         cpuMeters
	clock       faultyClock
	allocation  allocationState
	roots       rootList
	tables      hostTables
	language    language
	pause       pause
	critical    criticalRegions
	collections collectionCounts
	excessive   excessiveCheck
	idle        idleWatch
}

// HostLimitError says that a run needed more than Settings.HostMemory.
type HostLimitError = heap.HostLimitError

// New prepares a machine. Subscribe to h before or after, but before Run.
func New(settings Settings, collector Collector, h *hooks.Hooks) (*VM, error) {
	if err := settings.check(); err != nil {
		return nil, err
	}
	settings.resolve()
	v := &VM{
		Heap: heap.New(settings.HostMemory), Hooks: h, Costs: settings.Costs.atScale(uint64(settings.Scale)),
		settings: settings, collector: collector, layout: newLayout(&settings, false),
		scheduler: newScheduler(&settings),
		clock:     newFaultyClock(settings.ClockFaults),
		roots:     newRootList(),
		language:  newLanguage(&settings),
		excessive: excessiveCheck{settings: settings.Excessive, hooks: h, observer: settings.Observer},
	}
	v.Heap.SetScale(uint64(settings.Scale))
	main := v.newThread("main")
	main.task = &task{thread: main}
	v.threads.main = main
	v.threads.applications = 1
	v.current = main
	return v, nil
}

// adopt takes up the collector's traits, and fills in those that it left out.
func (v *VM) adopt(traits Traits) {
	if traits.Policy == "" {
		traits.Policy = v.settings.Policy
	}
	if traits.MemorySpace == "" {
		traits.MemorySpace = "Flat"
	}
	if traits.NewSpace == hooks.SubSpaceNone {
		traits.NewSpace = hooks.SubSpaceOld
	}
	if traits.GCThreads != 0 {
		v.settings.GCThreads = traits.GCThreads
	}
	if traits.UnloadThreshold != 0 {
		v.language.classes.defaultThreshold = traits.UnloadThreshold
	}
	v.allocation.setSizeClasses(traits.SizeClasses)
	v.layout = newLayout(&v.settings, traits.ArrayDataAddress)
	v.traits = traits
}

// INITIALIZED has fields for a real-time schedule under every policy. These are upstream's defaults,
// which a collector that has such a schedule replaces in Traits.Describe.
const (
	defaultBeat        = 3000    // µs
	defaultTimeWindow  = 60000   // µs
	defaultUtilization = 70      // percent
	defaultHeadRoom    = 1 << 20 // bytes
)

// description is the payload of INITIALIZED.
func (v *VM) description() hooks.Initialized {
	const pageSize, pageType = 4096, "not used"
	s := &v.settings
	_, zone := s.StartDate.Zone()
	e := hooks.Initialized{
		GCPolicy: "-Xgcpolicy:" + v.traits.Policy, MaxHeapSize: s.MaxHeap, SoftMx: s.SoftMx,
		InitialHeapSize: cmp.Or(s.StatedInitialHeap, totalBytes(v.collector.Usage())),
		PhysicalMemory:  s.PhysicalMemory, NumCPUs: uint64(s.CPUs), ActiveCPUs: uint64(s.ActiveCPUs), ContainerLimit: s.Container,
		GCThreads:    uint64(s.GCThreads),
		Architecture: "amd64", OS: "Linux", OSVersion: "heapsim",
		Beat: defaultBeat, TimeWindow: defaultTimeWindow,
		TargetUtilization: defaultUtilization, HeadRoom: defaultHeadRoom,
		HeapPageSize: pageSize, HeapPageType: pageType,
		HeapRequestedPageSize: pageSize, HeapRequestedPageType: pageType,
		RegionSize: heap.RegionSize, RegionCount: s.MaxHeap / heap.RegionSize,
		CompressedRefs: s.CompressedRefs, CompressedPointersShift: s.compressedShift(),
		StartDate: s.StartDate.UnixMilli(), ZoneOffset: int64(zone), VMArgs: slices.Clone(s.Arguments),
	}
	if v.traits.Describe != nil {
		v.traits.Describe(&e)
	}
	return e
}

// heapBase is where the heap appears to lie in events.
const heapBase = 1 << 32

// Address is how events show a heap address.
func Address(a heap.Address) hooks.Address { return hooks.Address(heapBase + a) }

// AddressOf is how events show an object.
func (v *VM) AddressOf(o heap.Ref) hooks.Address { return Address(v.Heap.Address(o)) }

// MaxHeap is -Xmx in bytes.
func (v *VM) MaxHeap() uint64 { return v.settings.MaxHeap }

// MaxHeap is Runtime.maxMemory(): -Xmx, as the collector has rounded it.
func (t *Thread) MaxHeap() uint64 { return t.vm.MaxHeap() }

// CPUs is the size of the simulated machine.
func (v *VM) CPUs() int { return v.settings.CPUs }

// SoftMx is the soft limit on the heap's size, or 0.
func (v *VM) SoftMx() uint64 { return v.settings.SoftMx }

// SetSoftMx changes the soft limit, as a listener of OOM_DUE_TO_SOFTMX may. Zero removes it.
// Any other size is rounded down to whole regions, but not to none.
func (v *VM) SetSoftMx(bytes uint64) error {
	if bytes > v.settings.MaxHeap {
		return fmt.Errorf("a softmx of %d bytes is above the maximum heap", bytes)
	}
	if bytes > 0 {
		bytes = max(exact.RoundDown(bytes, heap.RegionSize), heap.RegionSize)
	}
	v.settings.SoftMx = bytes
	return nil
}
