package global

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// helperSlice is the bytes that a helper scans before it lets other threads run: about 10 µs of
// small objects. It is the simulator's own choice. A pause may have to wait that long for a helper,
// and less would cost host time in switches.
const helperSlice = 16 << 10

// helpers are the background threads of a concurrent mark. They start when an application thread
// finds that there is work, and stop when it runs out or a pause is asked for.
type helpers struct {
	cycle   *concurrent
	threads []*helper
	wanted  bool
}

type helper struct {
	thread  *vm.Thread
	active  bool
	scanned uint64 // bytes, since it became active
}

// resume sets the helpers to work, and makes them the first time.
//
// Upstream: MM_ConcurrentGC::resumeConHelperThreads.
func (hs *helpers) resume() {
	if hs.wanted {
		return
	}
	hs.wanted = true
	v := hs.cycle.vm
	for len(hs.threads) < hs.cycle.global.settings.ConcurrentMark.Helpers {
		h := &helper{}
		h.thread = v.StartDaemon("Concurrent Mark Helper", func(*vm.Thread) { hs.run(h) })
		hs.threads = append(hs.threads, h)
	}
	for _, h := range hs.threads {
		v.Wake(h.thread)
	}
}

// stop fires each active helper's closing event at once. The helper blocks when it next runs.
func (hs *helpers) stop() {
	hs.wanted = false
	v := hs.cycle.vm
	for _, h := range hs.threads {
		if !h.active {
			continue
		}
		h.active = false
		finished := hooks.ConcurrentBackgroundThreadFinished{TraceTotal: h.scanned}
		v.As(h.thread, func() { v.Hooks.ConcurrentBackgroundThreadFinished.Fire(finished) })
	}
}

// run is the life of a helper.
//
// Upstream: MM_ConcurrentGC::conHelperEntryPoint.
func (hs *helpers) run(h *helper) {
	v := hs.cycle.vm
	for {
		for !hs.wanted {
			v.Block()
		}
		if !h.active {
			h.active = true
			h.scanned = 0
			v.Hooks.ConcurrentBackgroundThreadActivated.Fire(hooks.ConcurrentBackgroundThreadActivated{})
		}
		scanned := hs.workSlice()
		h.scanned += scanned
		if scanned == 0 {
			hs.stop()
		}
		h.thread.Yield()
	}
}

// workSlice traces, or cleans cards if there is nothing to trace. It returns the bytes scanned.
func (hs *helpers) workSlice() uint64 {
	m := hs.cycle
	traced := m.tracePackets(helperSlice)
	var cleaned uint64
	if traced == 0 && m.state == hooks.ConcurrentCleanTrace {
		cleaned = m.cards.clean(helperSlice)
	}
	m.progress.scanned.helperTraced += traced
	m.progress.scanned.helperCleaned += cleaned
	m.charge()
	return traced + cleaned
}
