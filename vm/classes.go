package vm

import (
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
)

// Classes die by plain reachability, since they are objects. Hidden last slots tie them together:
// an instance points at its class, a class at its entry, an entry at the loader and at the class
// that the loader defined before, and a loader at its newest class.

// classKind is the tag of a loader or class object.
type classKind uint8

const (
	loaderKind classKind = iota + 1
	namedClass
	anonymousClass
)

// Sizes in bytes of the objects that stand for a loader, a class (statics apart) and its entry.
const (
	loaderSize = 96
	classSize  = 72
	entrySize  = 32
)

// defaultUnloadThreshold is how many new loaders make a standard global collection unload.
const defaultUnloadThreshold = 6

type classRegistry struct {
	classes        weakList[classKind] // loaders too
	newlyLoaded    uint64              // loaders and anonymous classes since the last unloading
	compilingUntil time.Duration
	quiesce        time.Duration // the wait for the unload lock, not yet reported
}

// NewClassLoader allocates a class loader. It is a safepoint.
func (t *Thread) NewClassLoader() Ref {
	t.vm.newlyLoaded++
	return t.register(t.newLinked("NewClassLoader", Object(0, loaderSize), Ref{}), loaderKind)
}

// DefineClass allocates a class that lives as long as its loader. Its slots are its static fields.
// It is a safepoint.
func (t *Thread) DefineClass(loader Ref, statics int) Ref {
	return t.define("DefineClass", loader, statics, namedClass)
}

// DefineAnonymousClass is DefineClass for a class that can die before its loader.
func (t *Thread) DefineAnonymousClass(loader Ref, statics int) Ref {
	t.vm.newlyLoaded++
	return t.define("DefineAnonymousClass", loader, statics, anonymousClass)
}

func (t *Thread) define(call string, loader Ref, statics int, kind classKind) Ref {
	if t.kindOf(call, loader) != loaderKind {
		t.misuse(call, "the object is not a class loader")
	}
	t.Push(loader)
	entry := t.newSlow(call, Object(2, entrySize), []Ref{loader})
	t.Push(entry)
	class := t.newLinked(call, Object(statics, classSize+uint64(max(statics, 0))*heap.SlotSize), entry)
	entry, loader = t.Pop(), t.Pop()
	if kind == namedClass {
		t.store(entry.at, 1, t.load(loader.at, 0))
		t.store(loader.at, 0, class.at)
	}
	return t.register(class, kind)
}

// NewInstance is New for an object that keeps its class alive.
func (t *Thread) NewInstance(class Ref, s Shape) Ref {
	if kind := t.kindOf("NewInstance", class); kind != namedClass && kind != anonymousClass {
		t.misuse("NewInstance", "the object is not a class")
	}
	return t.newLinked("NewInstance", s, class)
}

// newLinked allocates an object with a hidden last slot. That slot stands for the class pointer in
// a real header, so it adds nothing to the size.
func (t *Thread) newLinked(call string, s Shape, link Ref) Ref {
	t.stack = append(t.stack, t.valueOf(call, link))
	s.slots++ // an invalid shape keeps its size of 0, and is refused
	r := t.newSlow(call, s, nil)
	t.store(r.at, t.heap.NumSlots(r.at)-1, t.Pop().at)
	t.heap.Set(r.at, heap.Instance)
	return r
}

func (t *Thread) register(r Ref, kind classKind) Ref {
	t.heap.SetTag(r.at, uint8(kind))
	t.vm.classes.add(r.at, kind)
	return r
}

func (t *Thread) kindOf(call string, r Ref) classKind {
	return classKind(t.heap.Tag(t.objectOf(call, r)))
}

// StartCompilation has the compiler hold the class-unload lock for d more. The thread goes on.
func (t *Thread) StartCompilation(d time.Duration) {
	t.checkSpan("StartCompilation", d)
	t.vm.compilingUntil = min(max(t.vm.compilingUntil, t.Now())+d, longestRun)
}

// WantsUnloading says whether a global collection is to unload classes, and whether it is forced
// to, and so waits for the unload lock.
func (v *VM) WantsUnloading(code hooks.GCCode) (wanted, forced bool) {
	s := &v.settings.Classes
	threshold := uint64(defaultUnloadThreshold)
	if s.Threshold != nil {
		threshold = *s.Threshold
	} else if v.traits.UnloadThreshold != 0 {
		threshold = v.traits.UnloadThreshold
	}
	forced = !s.Never && (s.Always || code.Aggressive())
	wanted = forced || !s.Never && v.newlyLoaded >= threshold
	if v.HasClasses() && !s.Never {
		v.Explain(unloadingDecision(wanted, forced, v.newlyLoaded, threshold))
	}
	return wanted, forced
}

func unloadingDecision(wanted, forced bool, loaded, threshold uint64) Decision {
	outcome, rule := "unload", "{loaded} class loaders and anonymous classes are new, and {threshold} are enough, so dead classes are unloaded."
	switch {
	case forced:
		rule = "This collection must try everything, so dead classes are unloaded; {loaded} loaders and anonymous classes are new."
	case !wanted:
		outcome, rule = "keep", "Only {loaded} class loaders and anonymous classes are new, fewer than {threshold}, so every class is kept."
	}
	return Decide("class unloading", outcome, rule, Count("loaded", loaded), Count("threshold", threshold))
}

// ClassKickoffDue reports whether so many loaders are new that a global collection is called for.
func (v *VM) ClassKickoffDue() bool {
	s := &v.settings.Classes
	return !s.Never && s.KickoffThreshold > 0 && v.newlyLoaded >= s.KickoffThreshold
}

// LockUnloading takes the class-unload lock, and reports whether it got it. If a compilation holds
// the lock, it gives up, or if forced fires INTERRUPT_COMPILATION and waits.
func (v *VM) LockUnloading(forced bool) bool {
	start := v.Now()
	if start >= v.compilingUntil {
		return true
	}
	if !forced {
		v.Explain(Decide("class unloading", "keep", "A compilation holds the unload lock for {left} more, so every class is kept this time.",
			Time("left", v.compilingUntil-start)))
		return false
	}
	v.Hooks.InterruptCompilation.Fire(hooks.InterruptCompilation{})
	wait := min(v.compilingUntil-start, v.Duration(v.Costs.InterruptCompilation))
	v.current.task.clock.total += wait
	v.quiesce += wait
	v.compilingUntil = 0
	return true
}

// Unloaded counts what a trace found dead. Classes includes the anonymous ones.
type Unloaded struct{ Loaders, Classes, Anonymous uint64 }

func (tr *Trace) forgetClasses(c Tracer) {
	list := &tr.vm.classes
	for i := list.start(tr.Young); tr.Unload && i < len(list.objects); i++ {
		kind, dead := list.values[i], c.Survivor(list.objects[i]) == heap.Null
		if kind == loaderKind {
			tr.examined++
		}
		switch {
		case !dead:
		case kind == loaderKind:
			tr.unloaded.Loaders++
		case kind == anonymousClass:
			tr.unloaded.Anonymous++
			fallthrough
		default:
			tr.unloaded.Classes++
		}
	}
	list.filter(tr.vm.Heap, tr.Young, c.Survivor)
}

// UnloadClasses runs the class-unloading phase of a finished trace, with its two events. If
// anything died it takes the unload lock, unless the collector did so before.
func (tr *Trace) UnloadClasses() Unloaded {
	v, dead := tr.vm, tr.unloaded
	v.Hooks.ClassUnloadingStart.Fire(hooks.ClassUnloadingStart{})
	start := v.Now()
	if dead != (Unloaded{}) || tr.AlwaysLockUnloading || tr.InQuanta {
		v.LockUnloading(true)
	}
	var took [3]time.Duration
	for i, cost := range [...]Cost{
		v.Costs.UnloadCandidate.Times(uint64(len(v.classes.objects)) + dead.Loaders + dead.Classes),
		v.Costs.UnloadClass.Times(dead.Classes),
		v.Costs.UnloadClass.Times(dead.Loaders),
	} {
		before := v.Now()
		tr.Pay(v.Costs.UnloadFixed+cost, v.Costs.UnloadFixed+cost)
		took[i] = v.Now() - before
	}
	if tr.TimeUnloadingWhole || tr.InQuanta {
		took, v.quiesce = [3]time.Duration{}, 0
	}
	v.Hooks.ClassUnloadingEnd.Fire(hooks.ClassUnloadingEnd{
		Duration: int64(v.Now() - start), QuiesceTime: v.quiesce.Microseconds(),
		ClassLoaderCount: dead.Loaders, ClassesCount: dead.Classes, AnonymousClassesCount: dead.Anonymous,
		ClassLoaderCandidates:        tr.examined,
		CleanUpClassLoadersStartTime: int64(took[0]), CleanUpClassLoaders: int64(took[1]), CleanUpClassLoadersEndTime: int64(took[2]),
	})
	v.newlyLoaded, v.quiesce = 0, 0
	return dead
}
