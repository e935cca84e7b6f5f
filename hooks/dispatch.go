package hooks

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Agent decides a listener's turn: lower agents are called first, and the
// listeners of one agent in the order in which they subscribed.
type Agent uint64

// The agents that always exist. [Hooks.NewAgent] gives more.
const (
	AgentFirst   Agent = 0
	AgentDefault Agent = 1
	AgentLast    Agent = math.MaxUint64
)

// NewAgent returns an agent that comes after all earlier ones but [AgentLast].
func (h *Hooks) NewAgent() Agent {
	h.agents++
	return AgentDefault + h.agents
}

var (
	// ErrDisabled is the answer to subscribing to or reserving a disabled hook.
	ErrDisabled = errors.New("hook is disabled")
	// ErrInUse is the answer to disabling a hook that is reserved or has a listener.
	ErrInUse = errors.New("hook is reserved or has a listener")
)

// Registration tells of a listener that came or went. It is upstream's event 0.
type Registration struct {
	Hook         ID
	Agent        Agent
	Subscription *Subscription
	Subscribed   bool // true for an attempt to subscribe, even a refused one
}

// OnRegistration calls fn after each attempt to subscribe to a hook, and after
// each removal of a listener.
func (h *Hooks) OnRegistration(fn func(Registration)) { h.watchers = append(h.watchers, fn) }

// Subscription is one listener's place on one or more hooks.
type Subscription struct {
	agent  Agent
	call   func(Event)
	points []*point
	users  int // see Retain
	err    error
}

// Err returns an error that wraps [ErrDisabled] if a hook refused the listener.
func (s *Subscription) Err() error { return s.err }

// Unsubscribe removes the listener. It is safe during a dispatch, and when repeated.
func (s *Subscription) Unsubscribe() {
	points := s.points
	s.points = nil
	for _, p := range points {
		p.remove(s)
	}
}

// Retain counts one more user of the listener, which is still called once for
// each event. It stands for upstream's registering the same function again.
func (s *Subscription) Retain() { s.users++ }

// Release counts one user less, and removes the listener with the last.
func (s *Subscription) Release() {
	s.users--
	if s.users <= 0 {
		s.Unsubscribe()
	}
}

// turn is a listener's place in a hook's order.
type turn struct {
	*Subscription
	serial uint64 // rises with each subscription, and orders the listeners of one agent
}

func (t turn) after(other turn) bool {
	return t.agent > other.agent || t.agent == other.agent && t.serial > other.serial
}

// point is the part of a hook that does not depend on its event type.
type point struct {
	hooked   bool
	reserved bool
	disabled bool
	muted    bool
	id       ID
	owner    *registry
	turns    []turn
}

// Hooked reports whether an event would reach a listener.
func (p *point) Hooked() bool { return p.hooked }

// Enabled reports whether the hook can still be subscribed to.
func (p *point) Enabled() bool { return !p.disabled }

// Disable refuses all listeners from now on. It fails with [ErrInUse] if the
// hook is reserved or has one.
func (p *point) Disable() error {
	if p.reserved || len(p.turns) > 0 {
		return fmt.Errorf("%v: %w", p.id, ErrInUse)
	}
	p.disabled = true
	return nil
}

// Reserve keeps the hook from being disabled, as subscribing also does. It
// fails with [ErrDisabled] if that has happened already.
func (p *point) Reserve() error {
	if p.disabled {
		return fmt.Errorf("%v: %w", p.id, ErrDisabled)
	}
	p.reserved = true
	return nil
}

// Unreserve undoes Reserve.
func (p *point) Unreserve() { p.reserved = false }

func (p *point) refresh() { p.hooked = len(p.turns) > 0 && !p.muted }

func (p *point) add(s *Subscription) {
	if slices.Contains(s.points, p) {
		return
	}
	if err := p.Reserve(); err != nil {
		s.err = err
	} else {
		p.owner.listeners++
		t := turn{s, p.owner.listeners}
		p.turns = slices.Insert(p.turns, p.firstAfter(t), t)
		s.points = append(s.points, p)
		p.refresh()
	}
	p.announce(s, true)
}

func (p *point) remove(s *Subscription) {
	p.turns = slices.DeleteFunc(p.turns, func(t turn) bool { return t.Subscription == s })
	p.refresh()
	p.announce(s, false)
}

func (p *point) announce(s *Subscription, subscribed bool) {
	for _, watch := range p.owner.watchers {
		watch(Registration{Hook: p.id, Agent: s.agent, Subscription: s, Subscribed: subscribed})
	}
}

func (p *point) firstAfter(t turn) int {
	i := 0
	for i < len(p.turns) && !p.turns[i].after(t) {
		i++
	}
	return i
}

func (p *point) emit(e Event) {
	var origin Origin
	if p.owner.source != nil {
		origin = p.owner.source(p.id)
	}
	e.fill(origin)
	p.dispatch(e)
}

// dispatch calls the listeners in turn. A listener may add or remove any listener, so after
// each call it finds its place in the list again.
func (p *point) dispatch(e Event) {
	for i := 0; i < len(p.turns); {
		t := p.turns[i]
		t.call(e)
		if i < len(p.turns) && p.turns[i] == t {
			i++
		} else {
			i = p.firstAfter(t)
		}
	}
}
