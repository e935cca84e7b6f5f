package findings

import (
	"fmt"

	"github.com/heapsim/heapsim/hooks"
)

// explicitGC finds the collections that the program or its class library asked for.
type explicitGC struct {
	run *run
	// forNativeMemory counts those of the collections that a failed native allocation asked for.
	collections, forNativeMemory uint64
	// unexplained says that the log does not give the reason for some.
	unexplained bool
	time        *pauseTime
	examples    examples
}

func watchExplicitGC(h *hooks.Hooks, r *run) *explicitGC {
	x := &explicitGC{run: r, time: newPauseTime(r)}
	h.SystemGCStart.Subscribe(func(e *hooks.SystemGCStart) {
		switch e.GCCode {
		case hooks.GCIdle, hooks.GCCheckpoint, hooks.GCRASDump, hooks.GCCompleteConcurrent:
			// The VM or its operator wanted these.
		case hooks.GCNativeOutOfMemory:
			x.forNativeMemory++
			x.see(e, "a collection to free native memory")
		default:
			x.unexplained = x.unexplained || !hooks.Knows(e, &e.GCCode)
			x.see(e, "a collection on request")
		}
	})
	h.MetronomeSynchronousGCStart.Subscribe(func(e *hooks.MetronomeSynchronousGCStart) {
		if e.Reason == hooks.MetronomeSystemGC {
			x.see(e, "a synchronous collection on request")
		}
	})
	return x
}

func (x *explicitGC) see(e hooks.Event, text string) {
	x.collections++
	x.time.blame()
	x.examples.offer(x.run.place(e), 0, func() string { return text })
}

func (x *explicitGC) finding() *Finding {
	if x.collections == 0 {
		return nil
	}
	var advice sentences
	if x.collections > x.forNativeMemory {
		advice.add("Find what calls System.gc(), such as RMI's distributed collector, or turn the calls off with -Xdisableexplicitgc.")
	}
	if x.forNativeMemory > 0 {
		advice.add("Native memory ran short: look at direct buffers, threads and classes.")
	}
	if x.unexplained {
		advice.add("This log gives no reasons, so a dump or an idle VM may have asked for them too.")
	}
	return &Finding{
		Kind: "explicit-gc",
		Summary: fmt.Sprintf("%s ran on request, and took %s, %d%% of the time in pauses.",
			count(x.collections, "global collection"), span(x.time.total), percent(x.time.total, x.run.paused)),
		Advice: advice.String(),
		Figures: map[string]int64{
			"collections": figure(x.collections), "nativeMemoryCollections": figure(x.forNativeMemory), "pausedNs": int64(x.time.total),
		},
		Evidence: x.examples.list(),
	}
}
