package hooks_test

import (
	"iter"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/hooks"
)

// calls notes which listeners ran, in order.
type calls []string

func (c *calls) named(name string) func(*hooks.MarkStart) {
	return func(*hooks.MarkStart) { *c = append(*c, name) }
}

func withSource() *hooks.Hooks {
	h := hooks.New()
	h.SetSource(func(hooks.ID) hooks.Origin {
		return hooks.Origin{Stamp: hooks.Stamp{Time: 900, Allocated: 64, Thread: "main"}, ThreadID: 7, Clock: 850}
	})
	return h
}

func TestListenersRunByAgentThenByAge(t *testing.T) {
	h := hooks.New()
	var got calls
	second, third := h.NewAgent(), h.NewAgent()
	h.MarkStart.SubscribeAs(hooks.AgentLast, got.named("last"))
	h.MarkStart.SubscribeAs(third, got.named("agent 3"))
	h.MarkStart.Subscribe(got.named("default a"))
	h.SubscribeAll(func(hooks.Event) { got = append(got, "default b") })
	h.MarkStart.SubscribeAs(second, got.named("agent 2"))
	h.MarkStart.SubscribeAs(hooks.AgentFirst, got.named("first"))

	h.MarkStart.Fire(hooks.MarkStart{})
	assert.Equal(t, calls{"first", "default a", "default b", "agent 2", "agent 3", "last"}, got)
	assert.Equal(t, hooks.Agent(2), second)
}

func TestTheListIsLiveDuringDispatch(t *testing.T) {
	h := hooks.New()
	var got calls
	var earlier, self, later *hooks.Subscription
	earlier = h.MarkStart.Subscribe(got.named("earlier"))
	self = h.MarkStart.Subscribe(func(*hooks.MarkStart) {
		got = append(got, "self")
		earlier.Unsubscribe()
		self.Unsubscribe()
		later.Unsubscribe()
		h.MarkStart.Subscribe(got.named("added below"))
		h.MarkStart.SubscribeAs(hooks.AgentFirst, got.named("added above"))
	})
	later = h.MarkStart.Subscribe(got.named("removed"))
	h.MarkStart.Subscribe(got.named("kept"))

	h.MarkStart.Fire(hooks.MarkStart{})
	assert.Equal(t, calls{"earlier", "self", "kept", "added below"}, got)
	got = nil
	h.MarkStart.Fire(hooks.MarkStart{})
	assert.Equal(t, calls{"added above", "kept", "added below"}, got)
}

func TestFireFillsOnlyWhatTheSiteLeftOut(t *testing.T) {
	h := withSource()
	var got []hooks.Event
	h.SubscribeAll(func(e hooks.Event) { got = append(got, hooks.Clone(e)) })

	h.PercolateCollect.Fire(hooks.PercolateCollect{Reason: hooks.PercolateFailedTenure})
	h.GCCycleEnd.Fire(hooks.GCCycleEnd{Stamp: hooks.Stamp{Thread: "GC worker"}, OMRVMThread: 3, Timestamp: 5})
	h.HeapDelete.Fire(hooks.HeapDelete{})
	h.Emit(&hooks.WalkHeapStart{})
	h.Dispatch(&hooks.MarkStart{Timestamp: 1})

	stamp := hooks.Stamp{Time: 900, Allocated: 64, Thread: "main"}
	assert.Equal(t, []hooks.Event{
		&hooks.PercolateCollect{Stamp: stamp, CurrentThread: 7, Timestamp: 850, EventID: 34, Reason: 3},
		&hooks.GCCycleEnd{
			Stamp:       hooks.Stamp{Time: 900, Allocated: 64, Thread: "GC worker"},
			OMRVMThread: 3, Timestamp: 5, EventID: 9, CondYieldFromGCFunction: 1,
		},
		&hooks.HeapDelete{Stamp: stamp},
		&hooks.WalkHeapStart{Stamp: stamp, OMRVM: 1},
		&hooks.MarkStart{Timestamp: 1},
	}, got)
}

func TestAHookWithNoListenerAsksNothingOfTheSource(t *testing.T) {
	h := hooks.New()
	h.SetSource(func(id hooks.ID) hooks.Origin {
		t.Errorf("the source was asked about %v", id)
		return hooks.Origin{}
	})
	h.MarkStart.Subscribe(func(*hooks.MarkStart) {}).Unsubscribe()
	assert.False(t, h.MarkStart.Hooked())
	h.MarkStart.Fire(hooks.MarkStart{})
	h.Emit(&hooks.MarkStart{})
}

func TestNestedFiringKeepsTheOuterPayload(t *testing.T) {
	h := hooks.New()
	var got []uint64
	h.HeapResize.Subscribe(func(e *hooks.HeapResize) {
		if e.Amount < 3 {
			h.HeapResize.Fire(hooks.HeapResize{Amount: e.Amount + 1})
		}
		got = append(got, e.Amount)
	})
	h.HeapResize.Fire(hooks.HeapResize{Amount: 1})
	assert.Equal(t, []uint64{3, 2, 1}, got)
}

func TestThreadsThatYieldInAListenerKeepTheirPayloads(t *testing.T) {
	h := hooks.New()
	var pause func(struct{}) bool
	h.ObjectAllocationSampling.Subscribe(func(*hooks.ObjectAllocationSampling) { pause(struct{}{}) })
	var got []hooks.Address
	thread := func(object hooks.Address) func() (struct{}, bool) {
		next, stop := iter.Pull(func(yield func(struct{}) bool) {
			pause = yield
			got = append(got, h.ObjectAllocationSampling.Fire(hooks.ObjectAllocationSampling{Object: object}))
		})
		t.Cleanup(stop)
		return next
	}
	a, b, c := thread(0xa), thread(0xb), thread(0xc)
	for _, step := range []func() (struct{}, bool){a, b, a, c, b, c} {
		step()
	}
	assert.Equal(t, []hooks.Address{0xa, 0xb, 0xc}, got)
}

func TestSamplingReturnsWhatTheListenersLeft(t *testing.T) {
	h := hooks.New()
	event := hooks.ObjectAllocationSampling{Object: 0x100}
	assert.Equal(t, hooks.Address(0x100), h.ObjectAllocationSampling.Fire(event))
	for range 2 {
		h.ObjectAllocationSampling.Subscribe(func(e *hooks.ObjectAllocationSampling) { e.Object += 0x10 })
	}
	assert.Equal(t, hooks.Address(0x120), h.ObjectAllocationSampling.Fire(event))
}

func TestFiringAllocatesNothing(t *testing.T) {
	h := withSource()
	var sum uint64
	h.LocalGCEnd.Subscribe(func(e *hooks.LocalGCEnd) { sum += e.FlipBytes })
	h.SubscribeAll(func(e hooks.Event) { sum += e.At().Allocated })
	assert.Zero(t, testing.AllocsPerRun(10, func() { h.LocalGCEnd.Fire(hooks.LocalGCEnd{FlipBytes: 1}) }))
	assert.Equal(t, uint64(11*65), sum)
}

func TestDisableAndReserve(t *testing.T) {
	h := hooks.New()
	s := h.MarkStart.Subscribe(func(*hooks.MarkStart) {})
	h.MarkStart.Unreserve()
	assert.ErrorIs(t, h.MarkStart.Disable(), hooks.ErrInUse, "hooked")
	require.NoError(t, h.MarkStart.Reserve())
	s.Unsubscribe()
	assert.ErrorIs(t, h.MarkStart.Disable(), hooks.ErrInUse, "reserved outlasts the listener")

	h.MarkStart.Unreserve()
	require.NoError(t, h.MarkStart.Disable())
	assert.False(t, h.MarkStart.Enabled())
	assert.ErrorIs(t, h.MarkStart.Reserve(), hooks.ErrDisabled)
	assert.ErrorIs(t, h.MarkStart.Subscribe(func(*hooks.MarkStart) {}).Err(), hooks.ErrDisabled)
	assert.False(t, h.MarkStart.Hooked())
	assert.NoError(t, h.MarkEnd.Subscribe(func(*hooks.MarkEnd) {}).Err())
}

func TestARetainedListenerRunsOnceAndLeavesWithItsLastUser(t *testing.T) {
	h := hooks.New()
	var got calls
	s := h.MarkStart.Subscribe(got.named("x"))
	s.Retain()
	s.Release()
	h.MarkStart.Fire(hooks.MarkStart{})
	assert.Equal(t, calls{"x"}, got)
	s.Release()
	assert.False(t, h.MarkStart.Hooked())

	s = h.MarkStart.Subscribe(got.named("y"))
	s.Retain()
	s.Unsubscribe()
	assert.False(t, h.MarkStart.Hooked(), "Unsubscribe ignores the count")
}

func TestRegistrationsAreAnnounced(t *testing.T) {
	h := hooks.New()
	require.NoError(t, h.SweepEnd.Disable())
	var got []hooks.Registration
	h.OnRegistration(func(r hooks.Registration) { got = append(got, r) })

	s := h.SubscribeAs(hooks.AgentLast, func(hooks.Event) {}, hooks.IDMarkEnd, hooks.IDSweepEnd, hooks.IDMarkEnd)
	s.Unsubscribe()
	s.Unsubscribe()
	assert.Equal(t, []hooks.Registration{
		{Hook: hooks.IDMarkEnd, Agent: hooks.AgentLast, Subscription: s, Subscribed: true},
		{Hook: hooks.IDSweepEnd, Agent: hooks.AgentLast, Subscription: s, Subscribed: true},
		{Hook: hooks.IDMarkEnd, Agent: hooks.AgentLast, Subscription: s},
	}, got)
}

func TestUpstreamOnlySilencesSevenHooks(t *testing.T) {
	h := hooks.New()
	h.UpstreamOnly()
	h.SubscribeAll(func(hooks.Event) {})
	var silent []string
	for _, info := range hooks.Catalogue() {
		assert.Equal(t, h.Muted(info.ID), !h.Hooked(info.ID))
		if h.Muted(info.ID) {
			silent = append(silent, info.Short)
		}
	}
	assert.ElementsMatch(t, []string{
		"OBJECT_ENQUEUED_FOR_FINALIZATION", "MOVE_OBJECTS", "NON_MONOTONIC_TIME",
		"PGC_MARK_START", "PGC_MARK_END", "INVOKE_GC_CHECK", "OBJECT_RENAME",
	}, silent)
}

func TestAListenersPanicReachesTheSite(t *testing.T) {
	h := hooks.New()
	s := h.MarkStart.Subscribe(func(*hooks.MarkStart) { panic("mine") })
	assert.PanicsWithValue(t, "mine", func() { h.MarkStart.Fire(hooks.MarkStart{}) })
	s.Unsubscribe()
	var got calls
	h.MarkStart.Subscribe(got.named("after"))
	h.MarkStart.Fire(hooks.MarkStart{})
	assert.Equal(t, calls{"after"}, got)
}

func BenchmarkFire(b *testing.B) {
	for _, listeners := range []string{"unheard", "heard"} {
		b.Run(listeners, func(b *testing.B) {
			h := withSource()
			if listeners == "heard" {
				h.CacheRefreshed.Subscribe(func(*hooks.CacheRefreshed) {})
			}
			for b.Loop() {
				if h.CacheRefreshed.Hooked() {
					h.CacheRefreshed.Fire(hooks.CacheRefreshed{CacheBase: 8, CacheTop: 4096})
				}
			}
		})
	}
}
