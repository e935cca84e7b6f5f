package metronome

import (
	"errors"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// phase is how far a cycle has come, and so what it means that an object is unmarked.
type phase uint8

const (
	tracing   phase = iota // also between cycles: an unmarked object may be live
	traced                 // an unmarked object is dead
	unloading              // likewise
	sweeping               // an unmarked object is dead if its region is unswept
)

// cycle is the collection that is under way. Its marking is in mark.go, and its sweep in sweep.go.
type cycle struct {
	gc    *collector
	phase phase
	// markEnded says that the cost of marking has been paid. That can be some quanta after tracing ends.
	markEnded  bool
	trace      *vm.Trace
	references hooks.ReferenceStats
	// reportedOverflows is the overflows up to the end of the latest quantum.
	reportedOverflows overflows
}

// run is one cycle, on the main GC thread. The world is stopped as it begins and as it ends. In
// between, the application runs inside the yield checks.
//
// Upstream: MM_RealtimeGC::incrementalCollect.
func (cy *cycle) run(code hooks.GCCode) {
	c := cy.gc
	code = c.vm.Escalate(code)
	c.vm.Collection(code, true, func() {
		cy.start(code)
		cy.mark()
		if cy.trace.Unload {
			cy.unloadClasses()
		}
		cy.sweep()
		c.allocator.restartRefills()
		c.vm.RestartCaches()
		c.freeDeadClasses()
		c.quantum.yieldUnlessLeft(0)
		cy.end()
	})
	c.vm.Repack(nil)
}

// start opens the cycle and its first quantum.
//
// Upstream: MM_RealtimeGC::internalPreCollect.
func (cy *cycle) start(code hooks.GCCode) {
	c := cy.gc
	c.cycles++
	c.vm.CountCycle()
	if code.ClearsSoft() {
		c.holes.minBytes = heap.MinObjectSize // memory is short, so every free cell counts
	}
	unload, _ := c.vm.WantsUnloading(code)
	cy.trace = c.vm.NewTrace(vm.Trace{
		Code: code, Global: true, Pay: c.quantum.pay,
		Unload: unload, AlwaysLockUnloading: true, TimeUnloadingWhole: true,
	})
	c.marker.Begin(cy.trace)
	c.hooks.GCCycleStart.Fire(hooks.GCCycleStart{CommonData: c.Usage(), CycleType: hooks.CycleGlobal})
	c.quantum.start()
}

func (cy *cycle) unloadClasses() {
	cy.phase = unloading
	dead := cy.trace.UnloadClasses()
	cy.phase = traced
	cy.gc.deadClasses += dead.Classes

	stats := &cy.gc.quantum.stats
	stats.ClassLoadersUnloaded = dead.Loaders
	stats.ClassesUnloaded = dead.Classes
	stats.AnonymousClassesUnloaded = dead.Anonymous
}

// Dead classes keep their memory until there is 1 MiB of it (deadClassLoaderCacheSize). In recordings a
// small class has about 1 KiB, and freeing that takes about a quarter as long as unloading the class.
const (
	keptDeadClasses = 1024
	freesPerUnload  = 4
)

// freeDeadClasses follows the sweep, which has removed their instances. It cannot yield, so it may
// overrun the beat, and leave the end of the cycle to another quantum.
//
// Upstream: MM_MetronomeDelegate::mainCleanupAfterGC.
func (c *collector) freeDeadClasses() {
	if c.deadClasses > keptDeadClasses {
		work := c.vm.Costs.UnloadClass.Times(c.deadClasses) / freesPerUnload
		c.vm.SharedWork(work, work)
		c.deadClasses = 0
	}
}

// end closes the last quantum and the cycle, and switches the collector off.
//
// Upstream: MM_RealtimeGC::internalPostCollect.
func (cy *cycle) end() {
	c := cy.gc
	holes, decision := c.holes.afterCycle(c.space.free(), c.space.size)
	if holes.minBytes != c.holes.minBytes {
		c.vm.Explain(decision)
	}
	c.holes = holes

	c.hooks.GCCycleEnd.Fire(hooks.GCCycleEnd{CommonData: c.Usage(), CycleType: hooks.CycleGlobal})
	c.quantum.end(true)
	c.hooks.GCPostCycleEnd.Fire(hooks.GCPostCycleEnd{CommonData: c.Usage(), CycleType: hooks.CycleGlobal})
	*cy = cycle{gc: c}
	c.scheduler.switchOff()
}

var errUnmarked = errors.New("marking has ended without reaching it, so the sweep will free it")

// checkReachable reports a reachable object that the sweep is going to free.
func (cy *cycle) checkReachable(o heap.Ref) error {
	c := cy.gc
	if cy.phase == tracing || c.heap.Is(o, heap.Marked) {
		return nil
	}
	if cy.phase == sweeping && !c.space.regions[c.space.regionOf(c.heap.Address(o))].unswept {
		return nil
	}
	return errUnmarked
}
