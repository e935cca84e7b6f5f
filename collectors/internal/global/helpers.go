package global

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// helperSlice is the bytes that a helper scans before it lets other threads run: about 10 µs of
// small objects. A pause may have to wait that long for it; less costs host time in switches.
const helperSlice = 16 << 10

// helpers are the background threads of a concurrent mark. They work when a taxpayer has found that
// there is work, and stop when it runs out or a pause is asked for.
type helpers struct {
	m       *concurrent
	threads []*helper
	wanted  bool
}

type helper struct {
	*vm.Thread
	active  bool
	scanned uint64 // since it became active
}

func (hs *helpers) resume() {
	v := hs.m.vm
	if hs.wanted {
		return
	}
	hs.wanted = true
	for len(hs.threads) < hs.m.settings.ConcurrentMark.Helpers {
		h := &helper{}
		h.Thread = v.StartDaemon("Concurrent Mark Helper", func(*vm.Thread) { hs.run(h) })
		hs.threads = append(hs.threads, h)
	}
	for _, h := range hs.threads {
		v.Wake(h.Thread)
	}
}

func (hs *helpers) stop() {
	v := hs.m.vm
	hs.wanted = false
	for _, h := range hs.threads {
		if h.active {
			h.active = false
			v.As(h.Thread, func() {
				v.Hooks.ConcurrentBackgroundThreadFinished.Fire(hooks.ConcurrentBackgroundThreadFinished{TraceTotal: h.scanned})
			})
		}
	}
}

func (hs *helpers) run(h *helper) {
	m := hs.m
	for {
		for !hs.wanted {
			m.vm.Block()
		}
		if !h.active {
			h.active, h.scanned = true, 0
			m.vm.Hooks.ConcurrentBackgroundThreadActivated.Fire(hooks.ConcurrentBackgroundThreadActivated{})
		}
		traced, cleaned := m.scan(helperSlice), uint64(0)
		if traced == 0 && m.state == hooks.ConcurrentCleanTrace {
			cleaned = m.cards.clean(helperSlice, false)
		}
		m.traced.helperTrace += traced
		m.traced.helperClean += cleaned
		h.scanned += traced + cleaned
		m.charge()
		if traced+cleaned == 0 {
			hs.stop()
		}
		h.Yield()
	}
}
