package vm

import (
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
)

// defaultUnloadThreshold is how many new loaders make a collection unload, unless the settings or the
// collector's traits say otherwise. It is upstream's DYNAMIC_CLASS_UNLOADING_THRESHOLD.
const defaultUnloadThreshold = 6

// builtInLoaders is how many loaders every VM has before its program makes one: the boot, platform and
// application loaders, and the one that holds anonymous classes.
const builtInLoaders = 4

// classRegistry lists the classes and loaders, and decides when the dead ones are unloaded.
type classRegistry struct {
	settings         ClassSettings
	defaultThreshold uint64 // if settings.Threshold is nil

	loaded      weakList[classKind] // classes and loaders
	newlyLoaded uint64              // loaders and anonymous classes since the last unloading

	compilingUntil time.Duration // a compilation holds the unload lock until then
	lockWait       time.Duration // the wait for that lock, not yet reported
}

// wantsUnloading says whether a collection under that code is to unload, and whether it must.
//
// Upstream: MM_GlobalCollectorDelegate::mainThreadGarbageCollectStarted and
// MM_ClassLoaderManager::isTimeForClassUnloading.
func (r *classRegistry) wantsUnloading(code hooks.GCCode) (wanted, forced bool) {
	if r.settings.Never {
		return false, false
	}
	forced = r.settings.Always || code.Aggressive()
	return forced || r.newlyLoaded >= r.threshold(), forced
}

func (r *classRegistry) threshold() uint64 {
	if r.settings.Threshold != nil {
		return *r.settings.Threshold
	}
	return r.defaultThreshold
}

// decision explains what wantsUnloading returned.
func (r *classRegistry) decision(wanted, forced bool) Decision {
	decide := func(outcome, rule string) Decision {
		return Decide("class unloading", outcome, rule,
			Count("loaded", r.newlyLoaded), Count("threshold", r.threshold()))
	}
	switch {
	case forced:
		return decide("unload", "This collection must try everything, so dead classes are unloaded.").AsLasting()
	case wanted:
		return decide("unload", "New class loaders and anonymous classes number {loaded}, which reaches the threshold of {threshold}, "+
			"so dead classes are unloaded.").AsLasting()
	}
	return decide("keep", "New class loaders and anonymous classes number only {loaded}, fewer than {threshold}, "+
		"so every class is kept.").RoutineIf(true)
}

// kickoffDue reports whether the new loaders alone call for a global collection.
//
// Upstream: MM_GlobalCollectorDelegate::isTimeForGlobalGCKickoff.
func (r *classRegistry) kickoffDue() bool {
	s := &r.settings
	return !s.Never && s.KickoffThreshold > 0 && r.newlyLoaded >= s.KickoffThreshold
}

// compile has a compilation hold the unload lock for d, after any that holds it now.
func (r *classRegistry) compile(now, d time.Duration) {
	r.compilingUntil = min(max(r.compilingUntil, now)+d, longestRun)
}

// interruptCompilation frees the unload lock within the longest wait given, and returns the wait.
func (r *classRegistry) interruptCompilation(now, longest time.Duration) time.Duration {
	wait := min(r.compilingUntil-now, longest)
	r.lockWait += wait
	r.compilingUntil = 0
	return wait
}

// countDead adds to dead the classes and loaders that a trace did not reach. It returns how many
// loaders the program has, for upstream examines them all, even in a partial collection.
func (r *classRegistry) countDead(young bool, survivor func(heap.Ref) heap.Ref, dead *Unloaded) (loaders uint64) {
	for i, kind := range r.loaded.values {
		if kind == loaderKind {
			loaders++
		}
		if i >= r.loaded.start(young) && survivor(r.loaded.objects[i]) == heap.Null {
			dead.add(kind)
		}
	}
	return loaders
}

// endUnloading starts the counts for the next unloading.
func (r *classRegistry) endUnloading() {
	r.newlyLoaded = 0
	r.lockWait = 0
}

// StartCompilation has the compiler hold the class-unload lock for d more. The thread goes on.
func (t *Thread) StartCompilation(d time.Duration) {
	t.checkSpan("StartCompilation", d)
	t.vm.language.classes.compile(t.Now(), d)
}

// HasClasses reports whether the program has any class or loader.
func (v *VM) HasClasses() bool { return len(v.language.classes.loaded.objects) > 0 }

// WantsUnloading says whether a global collection is to unload classes, and whether it is forced
// to, and so waits for the unload lock.
func (v *VM) WantsUnloading(code hooks.GCCode) (wanted, forced bool) {
	classes := &v.language.classes
	wanted, forced = classes.wantsUnloading(code)
	if v.HasClasses() && !classes.settings.Never {
		v.Explain(classes.decision(wanted, forced))
	}
	return wanted, forced
}

// ClassKickoffDue reports whether so many loaders are new that a global collection is called for.
func (v *VM) ClassKickoffDue() bool { return v.language.classes.kickoffDue() }

// LockUnloading takes the class-unload lock, and reports whether it got it. If a compilation holds
// the lock, it gives up, or if forced fires INTERRUPT_COMPILATION and waits.
//
// Upstream: MM_ClassLoaderManager::tryEnterClassUnloadMutex and MM_ClassLoaderManager::enterClassUnloadMutex.
func (v *VM) LockUnloading(forced bool) bool {
	classes := &v.language.classes
	now := v.Now()
	if now >= classes.compilingUntil {
		return true
	}
	if !forced {
		v.Explain(Decide("class unloading", "keep",
			"A compilation holds the unload lock for {left} more, so every class is kept this time.",
			Time("left", classes.compilingUntil-now)))
		return false
	}
	v.Hooks.InterruptCompilation.Fire(hooks.InterruptCompilation{})
	wait := classes.interruptCompilation(now, v.Duration(v.Costs.InterruptCompilation))
	v.current.task.clock.total += wait
	return true
}

// Unloaded counts what a trace found dead. Classes includes the anonymous ones.
type Unloaded struct{ Loaders, Classes, Anonymous uint64 }

func (u *Unloaded) add(kind classKind) {
	switch kind {
	case loaderKind:
		u.Loaders++
	case namedClass:
		u.Classes++
	case anonymousClass:
		u.Classes++
		u.Anonymous++
	}
}

// UnloadClasses runs the class-unloading phase of a finished trace, with its two events. If
// anything died it takes the unload lock, unless the collector did so before.
//
// Upstream: MM_GlobalCollectorDelegate::unloadDeadClassLoaders.
func (tr *Trace) UnloadClasses() Unloaded {
	v, dead := tr.vm, tr.unloaded
	classes := &v.language.classes
	v.Hooks.ClassUnloadingStart.Fire(hooks.ClassUnloadingStart{})
	start := v.Now()
	if dead != (Unloaded{}) || tr.AlwaysLockUnloading || tr.InQuanta {
		v.LockUnloading(true)
	}
	loaders := builtInLoaders + tr.loadersJudged
	setUp, scan, cleanUp := tr.unloadSteps(loaders)
	end := hooks.ClassUnloadingEnd{
		Duration:         int64(v.Now() - start),
		ClassLoaderCount: dead.Loaders, ClassesCount: dead.Classes, AnonymousClassesCount: dead.Anonymous,
		ClassLoaderCandidates: loaders,
	}
	if !tr.TimeUnloadingWhole && !tr.InQuanta {
		end.QuiesceTime = classes.lockWait.Microseconds()
		end.CleanUpClassLoadersStartTime = int64(setUp)
		end.CleanUpClassLoaders = int64(scan)
		end.CleanUpClassLoadersEndTime = int64(cleanUp)
	}
	v.Hooks.ClassUnloadingEnd.Fire(end)
	classes.endUnloading()
	return dead
}

// unloadSteps pays for the phase's three steps, and returns how long each took. The first finds the dead
// classes and tells the rest of the VM, which in real logs is about three quarters of the work. The other
// two free them, and are skipped if nothing died.
//
// Upstream: MM_IncrementalGenerationalGC::unloadDeadClassLoaders.
func (tr *Trace) unloadSteps(loaders uint64) (setUp, scan, cleanUp time.Duration) {
	costs := &tr.vm.Costs
	dead := tr.unloaded.Loaders + tr.unloaded.Classes
	sixteenth := costs.UnloadClass.Times(dead) / 16
	setUp = tr.unloadStep(costs.UnloadCandidate.Times(loaders+tr.unloaded.Classes) + sixteenth.Times(12))
	if dead > 0 {
		scan = tr.unloadStep(sixteenth.Times(3))
		cleanUp = tr.unloadStep(sixteenth)
	}
	return setUp, scan, cleanUp
}

// unloadStep pays for one step of the phase, which one thread does alone, and returns how long it took.
func (tr *Trace) unloadStep(work Cost) time.Duration {
	start := tr.vm.Now()
	work += tr.vm.Costs.UnloadFixed
	tr.Pay(work, work)
	return tr.vm.Now() - start
}
