package vm

// heapPerGCThread is the least heap, in bytes, that is worth one more GC thread.
const heapPerGCThread = 2 << 20

// GCThreads is how many GC threads there are.
func (v *VM) GCThreads() int { return v.settings.GCThreads }

// ActiveGCThreads is how many of the GC threads share the present work.
func (v *VM) ActiveGCThreads() int {
	if v.pause.activeThreads == 0 {
		return v.GCThreads()
	}
	return v.pause.activeThreads
}

// LimitGCThreads leaves the rest of this increment to at most n GC threads. It does nothing if the
// user has fixed their number.
func (v *VM) LimitGCThreads(n int) {
	if !v.settings.forcedGCThreads {
		v.pause.activeThreads = max(1, min(n, v.ActiveGCThreads()))
	}
}

// chooseGCThreads wakes as many GC threads as the heap's present size is worth, and no more than the active CPUs.
//
// Upstream: MM_ParallelDispatcher::adjustThreadCount.
func (v *VM) chooseGCThreads() {
	v.pause.activeThreads = v.GCThreads()
	v.LimitGCThreads(int(totalBytes(v.collector.Usage()) / heapPerGCThread))
	v.LimitGCThreads(v.settings.ActiveCPUs)
}

// parallelism is how many GC threads can run at once.
func (v *VM) parallelism() int { return min(v.ActiveGCThreads(), v.settings.CPUs) }
