package metronome

import (
	"errors"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

type phase uint8

const (
	tracing phase = iota // or between cycles: an unmarked object may be live
	marked               // from here on it is dead
	unloading
	sweeping // and from here on, only if its region is unswept
)

// cycle is the collection that is under way.
type cycle struct {
	phase      phase
	markEnded  bool // the cost of marking is paid, which is later than the marked phase begins
	trace      *vm.Trace
	references hooks.ReferenceStats
	unloaded   vm.Unloaded
	reported   overflows // as the latest quantum ended
}

// collect runs one cycle on the main GC thread. The world is stopped as it begins and as it ends,
// and in between the application runs inside the yield checks.
func (c *collector) collect() {
	v := c.vm
	code := v.Escalate(c.code)
	v.Collection(code, true, func() {
		c.startCycle(code)
		c.mark()
		if c.cycle.trace.Unload {
			c.unloadClasses()
		}
		c.sweep()
		c.restartRefills()
		v.RestartCaches()
		c.yieldWithin(0)
		c.endCycle()
	})
	v.Repack(nil)
}

func (c *collector) startCycle(code hooks.GCCode) {
	v := c.vm
	c.cycles++
	v.CountCycle()
	if code.ClearsSoft() {
		c.holes.least = heap.MinObjectSize // memory is short, so every free cell counts
	}
	unload, _ := v.WantsUnloading(code)
	c.cycle = cycle{trace: v.NewTrace(vm.Trace{Code: code, Global: true, Unload: unload, Pay: c.pay, InQuanta: true})}
	c.marker.Begin(c.cycle.trace)
	c.hooks.GCCycleStart.Fire(hooks.GCCycleStart{CommonData: c.Usage(), CycleType: hooks.CycleGlobal})
	c.startQuantum()
}

func (c *collector) unloadClasses() {
	c.cycle.phase = unloading
	gone, stats := c.cycle.trace.UnloadClasses(), &c.quantum.stats
	c.cycle.phase, c.cycle.unloaded = marked, gone
	stats.ClassLoadersUnloaded, stats.ClassesUnloaded, stats.AnonymousClassesUnloaded = gone.Loaders, gone.Classes, gone.Anonymous
}

func (c *collector) endCycle() {
	holes, why := c.holes.afterCycle(c.space.free(), c.space.size)
	if holes.least != c.holes.least {
		c.vm.Explain(why)
	}
	c.holes = holes
	c.hooks.GCCycleEnd.Fire(hooks.GCCycleEnd{CommonData: c.Usage(), CycleType: hooks.CycleGlobal})
	c.endQuantum(true)
	c.hooks.GCPostCycleEnd.Fire(hooks.GCPostCycleEnd{CommonData: c.Usage(), CycleType: hooks.CycleGlobal})
	c.cycle, c.code, c.finish = cycle{}, hooks.GCDefault, finishRequest{}
	c.switchOff()
}

// checkReachable reports a reachable object that the sweep is going to free.
func (c *collector) checkReachable(o heap.Ref) error {
	if c.cycle.phase == tracing || c.heap.Is(o, heap.Marked) {
		return nil
	}
	if c.cycle.phase == sweeping && !c.space.regions[regionOf(c.heap.Address(o))].unswept {
		return nil
	}
	return errors.New("marking has ended without reaching it, so the sweep will free it")
}
