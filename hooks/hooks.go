package hooks

// registry is the state that the hooks of one run share.
type registry struct {
	points    [Count]*point
	source    func(ID) Origin
	agents    Agent  // agents handed out
	listeners uint64 // subscriptions ever made
	watchers  []func(Registration)

	upstreamOnly bool
}

// New returns a set of hooks with no listeners.
func New() *Hooks {
	h := &Hooks{}
	h.points = h.listPoints()
	for id, p := range h.points {
		p.id = ID(id)
		p.owner = &h.registry
	}
	return h
}

// SetSource installs the function from which Fire takes an event's stamp,
// thread and timestamp. It is called only for events that have a listener.
func (h *Hooks) SetSource(source func(ID) Origin) { h.source = source }

// UpstreamOnly silences the hooks that upstream defines and never fires. They
// still accept listeners, but report that they are not hooked.
func (h *Hooks) UpstreamOnly() {
	h.upstreamOnly = true
	for id, p := range h.points {
		p.muted = catalogue[id].Dormant
		p.refresh()
	}
}

// IsUpstreamOnly reports whether [Hooks.UpstreamOnly] was called. A collector asks it before it
// fires a hook at a point where upstream does not.
func (h *Hooks) IsUpstreamOnly() bool { return h.upstreamOnly }

// Muted reports whether [Hooks.UpstreamOnly] has silenced the given hook.
func (h *Hooks) Muted(id ID) bool { return h.points[id].muted }

// Hooked reports whether an event of the given hook would reach a listener.
func (h *Hooks) Hooked(id ID) bool { return h.points[id].hooked }

// Enabled reports whether the given hook can still be subscribed to.
func (h *Hooks) Enabled(id ID) bool { return h.points[id].Enabled() }

// SubscribeAll calls fn for every event.
func (h *Hooks) SubscribeAll(fn func(Event)) *Subscription {
	ids := make([]ID, Count)
	for i := range ids {
		ids[i] = ID(i)
	}
	return h.SubscribeIDs(fn, ids...)
}

// SubscribeNamed calls fn for the events of the hooks that [Match] finds.
func (h *Hooks) SubscribeNamed(fn func(Event), patterns ...string) (*Subscription, error) {
	ids, err := Match(patterns...)
	if err != nil {
		return nil, err
	}
	return h.SubscribeIDs(fn, ids...), nil
}

// SubscribeIDs calls fn for the events of the given hooks.
func (h *Hooks) SubscribeIDs(fn func(Event), ids ...ID) *Subscription {
	return h.SubscribeAs(AgentDefault, fn, ids...)
}

// SubscribeAs is [Hooks.SubscribeIDs] for a given agent.
func (h *Hooks) SubscribeAs(agent Agent, fn func(Event), ids ...ID) *Subscription {
	s := &Subscription{agent: agent, call: fn, users: 1}
	for _, id := range ids {
		h.points[id].add(s)
	}
	return s
}

// Dispatch delivers e as it is, with the stamp that it carries. It serves to
// replay recorded or hand-built events.
func (h *Hooks) Dispatch(e Event) {
	if p := h.points[e.ID()]; p.hooked {
		p.dispatch(e)
	}
}

// Emit is Fire for code that holds an [Event]: it fills in e, and delivers it.
func (h *Hooks) Emit(e Event) {
	if p := h.points[e.ID()]; p.hooked {
		p.emit(e)
	}
}

// Hook is the place where events of type E are fired and heard.
type Hook[E any] struct {
	point
	// spare holds payloads not in use. It is a pool and not a stack, because a
	// listener may yield to another simulated thread that fires the same hook.
	spare []*E
}

// Subscribe calls fn for each event of this hook.
func (h *Hook[E]) Subscribe(fn func(*E)) *Subscription { return h.SubscribeAs(AgentDefault, fn) }

// SubscribeAs is Subscribe for a given agent, which decides the listener's turn.
func (h *Hook[E]) SubscribeAs(agent Agent, fn func(*E)) *Subscription {
	s := &Subscription{agent: agent, call: func(e Event) { fn(any(e).(*E)) }, users: 1}
	h.add(s)
	return s
}

// Fire delivers e to the listeners. The stamp, the current thread, the
// timestamp and the event number are filled in where e leaves them zero. Test
// Hooked first when the payload is costly to build.
func (h *Hook[E]) Fire(e E) {
	if h.hooked {
		h.fire(&e)
	}
}

// fire works on a pooled copy, so that the caller's value stays on its stack.
// The payload returned is valid until the hook next fires.
func (h *Hook[E]) fire(e *E) *E {
	var payload *E
	if last := len(h.spare) - 1; last >= 0 {
		payload = h.spare[last]
		h.spare = h.spare[:last]
	} else {
		payload = new(E)
	}
	*payload = *e
	h.emit(any(payload).(Event))
	h.spare = append(h.spare, payload)
	return payload
}

// SamplingHook is the one hook whose listeners can answer the firing site.
type SamplingHook struct{ Hook[ObjectAllocationSampling] }

// Fire delivers e, and returns its Object as the listeners left it.
func (h *SamplingHook) Fire(e ObjectAllocationSampling) Address {
	if !h.hooked {
		return e.Object
	}
	return h.fire(&e).Object
}
