package vm

// StartDaemon starts a collector thread, which competes for the CPUs and does not keep the run
// going. It works in short slices: some [VM.Work], then Yield, Sleep or [VM.Block].
func (v *VM) StartDaemon(name string, body func(*Thread)) *Thread {
	return v.startDaemon(name, false, body)
}

// StartUrgentDaemon is StartDaemon for a real-time thread, which never waits for a CPU.
func (v *VM) StartUrgentDaemon(name string, body func(*Thread)) *Thread {
	return v.startDaemon(name, true, body)
}

func (v *VM) startDaemon(name string, urgent bool, body func(*Thread)) *Thread {
	t := &Thread{
		vm: v, heap: v.Heap, tlh: v.Heap.NewBuffer(),
		name: name, id: v.threads.nextID(), daemon: true, collects: true,
	}
	v.threads.daemons = append(v.threads.daemons, t)
	v.launch(t, urgent, func() { body(t) })
	return t
}

// As runs f with its events fired in the name of another thread.
func (v *VM) As(t *Thread, f func()) {
	k := v.current.task
	before := k.firesAs
	k.firesAs = t
	f()
	k.firesAs = before
}

// Block makes the running thread wait for [VM.Wake]. Call it in a loop on the condition awaited.
func (v *VM) Block() { v.reschedule(waiting, 0) }

// Wake ends a thread's Block, and does nothing to a thread that is not in one.
func (v *VM) Wake(t *Thread) {
	if !t.parked {
		v.wake(t.task)
	}
}
