// Package lifecycle checks that events come in an order that a collector can produce.
//
// Each policy has a grammar, a set of rules that must all hold. A rule is a regular expression
// over the hooks that it mentions, so overlapping cycles and background threads need no special
// treatment. A collector that is not one of upstream's six is held to generic rules: starts and
// ends pair up, and pauses are well formed. Memory does not grow with the stream.
package lifecycle

import (
	"slices"
	"strings"

	"github.com/heapsim/heapsim/hooks"
)

// Generic is a name for the rules that any collector obeys.
const Generic = "generic"

// Options say what kind of stream to expect. The zero value suits a whole run with every hook.
type Options struct {
	// Collector names the policy. If empty it is read from INITIALIZED. A name that is none of
	// upstream's six, such as [Generic], gets the generic rules.
	Collector string
	// Omitted lists hooks that the stream may leave out, as a recording does.
	Omitted []hooks.ID
	// Fragment allows a stream without start-up and shut-down. It must still begin where no
	// pause or cycle is under way.
	Fragment bool
	// Joined allows a stream that begins anywhere in a run, as the later files of a rotated log do.
	Joined bool
}

// Validator checks one stream. It stops at the first fault.
type Validator struct {
	options Options
	name    string
	symbols *alphabet
	rules   []*follower   // nil until the policy is known
	byInput [][]*follower // the rules that watch each symbol
	allowed []bool        // by symbol: the policy fires it

	last       hooks.Stamp
	seq        uint64
	recent     [recentEvents]symbol // a ring
	recorded   int                  // events ever put in the ring
	background map[hooks.ThreadID]bool
	early      []hooks.Event // what came before the policy was known
	violation  *OrderError
}

const recentEvents = 6

// A follower is one rule and the state that the stream has brought it to.
type follower struct {
	*automaton
	root   *production
	at     *state
	closed bool
}

// New returns a validator that has seen nothing.
func New(options Options) *Validator {
	v := &Validator{options: options, symbols: newAlphabet(), background: map[hooks.ThreadID]bool{}}
	if options.Collector != "" {
		v.load(options.Collector)
	}
	return v
}

// Check validates a complete stream.
func Check(options Options, events ...hooks.Event) error {
	v := New(options)
	for _, e := range events {
		if err := v.Add(e); err != nil {
			return err
		}
	}
	return v.Finish()
}

// Subscribe feeds the validator every hook of h that Options.Omitted does not list. Ask
// [Validator.Err] or [Validator.Finish] for the verdict.
func (v *Validator) Subscribe(h *hooks.Hooks) {
	var ids []hooks.ID
	for id := range hooks.ID(hooks.Count) {
		if !slices.Contains(v.options.Omitted, id) {
			ids = append(ids, id)
		}
	}
	h.SubscribeAs(hooks.AgentFirst, func(e hooks.Event) { _ = v.Add(e) }, ids...) // Err keeps the fault
}

// Add checks the next event. It returns the stream's first *[OrderError], if it has had one.
func (v *Validator) Add(e hooks.Event) error {
	switch {
	case v.violation != nil:
	case v.rules != nil:
		v.check(e)
	default:
		v.learnPolicy(e)
	}
	return v.Err()
}

// Err returns the first *[OrderError] so far, or nil. It is the verdict on a stream that was
// stopped at an arbitrary point.
func (v *Validator) Err() error {
	if v.violation == nil {
		return nil
	}
	return v.violation
}

// Finish is the verdict on a stream that has ended. A run may end in the middle of a concurrent
// or incremental cycle, but not in the middle of a pause.
func (v *Validator) Finish() error {
	if v.rules == nil {
		v.load(Generic)
	}
	// The narrowest rules come last, and say best what is missing.
	for _, rule := range slices.Backward(v.rules) {
		if v.violation == nil && rule.closed && !rule.at.final() {
			v.seq++
			v.refuse(noSymbol, rule)
		}
	}
	return v.Err()
}

// learnPolicy holds back HEAP_NEW until INITIALIZED has named the policy.
func (v *Validator) learnPolicy(event hooks.Event) {
	v.early = append(v.early, hooks.Clone(event))
	if e, ok := event.(*hooks.Initialized); ok {
		v.load(e.GCPolicy)
	} else if len(v.early) > recentEvents || event.ID() != hooks.IDHeapNew && event.ID() != hooks.IDVerboseGCOutput {
		v.load(Generic)
	}
}

// Rules names the rules in force: a policy or [Generic]. It is empty until that is known.
func (v *Validator) Rules() string { return v.name }

var grammars = map[hooks.Family]func() grammar{
	hooks.FamilyOther:        generic,
	hooks.FamilyFlat:         flat,
	hooks.FamilyGenerational: gencon,
	hooks.FamilyNoGC:         nogc,
	hooks.FamilyBalanced:     balanced,
	hooks.FamilyMetronome:    metronome,
}

func (v *Validator) load(collector string) {
	family := hooks.FamilyOf(collector)
	v.name = Generic
	if family != hooks.FamilyOther {
		v.name = strings.TrimPrefix(strings.ToLower(collector), "-xgcpolicy:")
	}
	g := grammars[family]()
	if !v.options.Fragment {
		g = frame().with(g)
	}
	count := len(v.symbols.names)
	optional := make([]bool, count)
	for _, id := range v.options.Omitted {
		for _, s := range v.symbols.all(id) {
			optional[s] = true
		}
	}
	v.byInput = make([][]*follower, count)
	for i, root := range slices.Concat(g.closed, g.open) {
		a := compile(&root, g.parts, v.symbols, optional)
		rule := &follower{automaton: a, root: &root, at: a.start, closed: i < len(g.closed)}
		if v.options.Joined {
			rule.at = a.anywhere()
		}
		v.rules = append(v.rules, rule)
		for s, watched := range a.watched {
			if watched {
				v.byInput[s] = append(v.byInput[s], rule)
			}
		}
	}
	everyProduction := slices.Concat(g.closed, g.open, g.parts)
	v.allowed = compile(&production{expr: g.fires}, everyProduction, v.symbols, optional).watched
	for _, e := range v.early {
		_ = v.Add(e) // Err keeps the fault
	}
	v.early = nil
}

func (v *Validator) check(e hooks.Event) {
	v.seq++
	input := v.symbols.of(e)
	broken := v.checkPayload(e, input)
	if broken != nil {
		v.refuse(input, nil)
		v.violation.Rule, v.violation.Says = broken.name, broken.says
		return
	}
	if rule := v.forbiddingRule(input); rule != nil {
		v.refuse(input, rule)
		return
	}
	for _, rule := range v.byInput[input] {
		rule.at = rule.step(rule.at, input)
	}
	v.last = *e.At()
	if !v.symbols.chatty[input] {
		v.recent[v.recorded%recentEvents] = input
		v.recorded++
	}
}

// forbiddingRule returns the first rule that forbids the symbol now, or nil.
func (v *Validator) forbiddingRule(input symbol) *follower {
	for _, rule := range v.byInput[input] {
		if rule.step(rule.at, input).dead() {
			return rule
		}
	}
	return nil
}

// checkPayload applies the rules that are not a matter of hooks' order alone.
func (v *Validator) checkPayload(event hooks.Event, input symbol) *production {
	inTurn := v.followBackgroundThread(event)
	switch at := event.At(); {
	case !v.allowed[input]:
		return &production{name: "policy", says: "this collector never fires that hook"}
	case at.Time < v.last.Time:
		return &production{name: "time", says: "virtual time never falls"}
	case at.Allocated < v.last.Allocated:
		return &production{name: "allocation", says: "the count of allocated bytes never falls"}
	case !inTurn:
		return &production{name: "background thread", says: "each background thread is activated and finishes, in turn"}
	}
	return nil
}

// followBackgroundThread reports whether a thread is activated and finishes in turn. Either event
// may repeat if the stream leaves the other out.
func (v *Validator) followBackgroundThread(event hooks.Event) (inTurn bool) {
	switch e := event.(type) {
	case *hooks.ConcurrentBackgroundThreadActivated:
		wasActive := v.background[e.CurrentThread]
		v.background[e.CurrentThread] = true
		return !wasActive || slices.Contains(v.options.Omitted, hooks.IDConcurrentBackgroundThreadFinished)
	case *hooks.ConcurrentBackgroundThreadFinished:
		wasActive := v.background[e.CurrentThread]
		delete(v.background, e.CurrentThread)
		return wasActive || slices.Contains(v.options.Omitted, hooks.IDConcurrentBackgroundThreadActivated)
	}
	return true
}

// refuse records the violation of a rule or, given nil, of something that no rule expresses.
func (v *Validator) refuse(input symbol, rule *follower) {
	v.violation = &OrderError{Seq: v.seq}
	if input != noSymbol {
		v.violation.Hook = v.symbols.names[input]
	}
	for i := max(0, v.recorded-recentEvents); i < v.recorded; i++ {
		v.violation.Recent = append(v.violation.Recent, v.symbols.names[v.recent[i%recentEvents]])
	}
	if rule != nil {
		broken := rule.innermost(rule.at)
		if broken == nil {
			broken = rule.root
		}
		v.violation.Rule, v.violation.Says = broken.name, broken.says
	}
	v.violation.Expected = v.expected(rule)
}

// expected lists the symbols that every rule allows now, among those that one rule watches or,
// given nil, that any does. If the other rules forbid all that this one allows, it lists what they allow.
func (v *Validator) expected(rule *follower) []string {
	var names []string
	for s, name := range v.symbols.names {
		watched := len(v.byInput[s]) > 0 && !v.symbols.chatty[s]
		if rule != nil {
			watched = rule.watched[s]
		}
		if watched && v.allowed[s] && v.forbiddingRule(symbol(s)) == nil {
			names = append(names, name)
		}
	}
	if names == nil && rule != nil {
		return v.expected(nil)
	}
	return names
}
