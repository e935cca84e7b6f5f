package vm

import (
	"github.com/heapsim/heapsim/hooks"
)

// SystemGC is System.gc(): two collections, and then a wait of up to a second for the finalizers that
// are due. For one collection and no wait, use [Thread.RequestGC]. It is a safepoint.
//
// Upstream: JVM_GC_Impl.
func (t *Thread) SystemGC() {
	t.RequestGC(hooks.GCSystemGC)
	t.RequestGC(hooks.GCSystemGC)
	t.awaitFinalizers()
}

// RequestGC asks for a collection under one of the explicit GC codes. It is a safepoint.
//
// Upstream: j9gc_modron_global_collect_with_overrides.
func (t *Thread) RequestGC(code hooks.GCCode) {
	v := t.vm
	t.mustRun("RequestGC")
	if !code.Explicit() {
		t.misuse("RequestGC", "%q is not an explicit GC code", code)
	}
	t.safepoint()
	disabled := v.settings.DisableExplicitGC && (code == hooks.GCSystemGC || code == hooks.GCExplicitNotAggressive)
	switch {
	case disabled || v.traits.NoExplicitGC:
		return
	case v.traits.OwnPauses:
		v.collector.Collect(code)
	default:
		v.AcquireExclusive()
		v.Hooks.SystemGCStart.Fire(hooks.SystemGCStart{GCCode: code, GCStartData: v.StartData()})
		v.collector.Collect(code)
		v.Hooks.SystemGCEnd.Fire(hooks.SystemGCEnd{ExclusiveAccessTime: v.pause.accessTime(), GCEndData: v.EndData()})
		v.ReleaseExclusive()
	}
	if v.traits.Collected != nil {
		v.traits.Collected(code)
	}
	t.renew()
}

// SetSoftMx changes the soft limit on the heap's size. Zero removes it.
func (t *Thread) SetSoftMx(bytes uint64) {
	t.mustRun("SetSoftMx")
	if err := t.vm.SetSoftMx(bytes); err != nil {
		t.misuse("SetSoftMx", "%v", err)
	}
}

// CheckpointRestore collects, as for a checkpoint, and goes on as a restored VM does. It reports
// false, and does nothing, under a policy that cannot be checkpointed. It is a safepoint.
func (t *Thread) CheckpointRestore() bool {
	v := t.vm
	t.mustRun("CheckpointRestore")
	if v.traits.NoCheckpoint {
		t.safepoint()
		return false
	}
	t.RequestGC(hooks.GCCheckpoint)
	v.Hooks.Reinitialized.Fire(hooks.Reinitialized{GCThreads: uint64(v.GCThreads()), SoftMx: v.SoftMx()})
	return true
}
