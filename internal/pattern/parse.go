package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/suggest"
)

const (
	maxSteps     = 1000
	maxTextBytes = 10_000
)

// A token is a quoted text, an operator, a word that may hold single dots, or a stray character.
var token = regexp.MustCompile(`"[^"]*"|'[^']*'|\.\.|[!<>=]=|[\w*?µ-]+(?:\.[\w*?µ-]+)*|\S`)

// NamedSpan is a span that has a name of its own.
type NamedSpan struct{ Name, Means string }

// Spans lists the named spans.
func Spans() []NamedSpan {
	return []NamedSpan{
		{"pause", "EXCLUSIVE_ACCESS_ACQUIRE|METRONOME_INCREMENT_START..EXCLUSIVE_ACCESS_RELEASE|METRONOME_INCREMENT_END"},
		{"system-gc", "SYSTEM_GC_START..SYSTEM_GC_END"},
		{"allocation-failure", "ALLOCATION_FAILURE_START..ALLOCATION_FAILURE_END"},
		{"concurrent-mark", "CONCURRENT_KICKOFF..GC_POST_CYCLE_END(cycleType=1)"},
		{"scavenge", "GC_CYCLE_START(cycleType=2)..GC_POST_CYCLE_END(cycleType=2)"},
		{"partial", "GC_CYCLE_START(cycleType=3)..GC_POST_CYCLE_END(cycleType=3)"},
		{"global-mark-phase", "GC_CYCLE_START(cycleType=4)..GC_POST_CYCLE_END(cycleType=4)|GC_CYCLE_CONTINUE"},
	}
}

type parser struct {
	tokens []string
	// readsLog says that the present step has a test of the log's text.
	readsLog bool
}

func newParser(text string) *parser { return &parser{tokens: token.FindAllString(text, -1)} }

// Parse reads a pattern.
func Parse(text string) (Pattern, error) {
	if len(text) > maxTextBytes {
		return nil, fmt.Errorf("the pattern is longer than %d bytes", maxTextBytes)
	}
	p := newParser(text)
	var pattern Pattern
	for more := true; more; more = p.accept("then") {
		step, times, err := p.step()
		if err != nil {
			return nil, err
		}
		if len(pattern)+times > maxSteps {
			return nil, fmt.Errorf("the pattern has more than %d steps", maxSteps)
		}
		pattern = append(pattern, slices.Repeat([]Step{step}, times)...)
		if len(pattern) == 1 && step.Without != nil {
			return nil, errors.New(`"without" needs a step before it: A then B without C`)
		}
	}
	if len(p.tokens) > 0 {
		return nil, p.wanted(`"then", "during", "without" or "times"`)
	}
	pattern[0].Without = nil // in "A times 3 without B", B may come before the first A
	return pattern, nil
}

// ParseTest reads a test of one event, such as PERCOLATE_COLLECT(reason=8).
func ParseTest(text string) (Test, error) {
	p := newParser(text)
	test, err := p.test()
	if err == nil && len(p.tokens) > 0 {
		err = p.wanted("the end")
	}
	return test, err
}

func (p *parser) peek() string {
	if len(p.tokens) == 0 {
		return ""
	}
	return p.tokens[0]
}

func (p *parser) take() string {
	next := p.peek()
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	return next
}

// accept takes the next token if it is the given word.
func (p *parser) accept(word string) bool {
	if !strings.EqualFold(p.peek(), word) {
		return false
	}
	p.take()
	return true
}

func (p *parser) wanted(what string) error {
	if len(p.tokens) == 0 {
		return fmt.Errorf("the pattern ends where %s should come", what)
	}
	return fmt.Errorf("found %.100q where %s should come", p.peek(), what)
}

// since returns the text read since the given tokens were all that was left.
func (p *parser) since(tokens []string) string {
	spaced := strings.Join(tokens[:len(tokens)-len(p.tokens)], " ")
	return regexp.MustCompile(`("[^"]*"|'[^']*')| ?([(,=<>!|]|\.\.) ?| (\))`).ReplaceAllString(spaced, "$1$2$3")
}

func (p *parser) step() (step Step, times int, err error) {
	from := p.tokens
	p.readsLog = false
	if named, unknown := findSpan(p.peek()); unknown == nil {
		step, err = p.spanEnd(named)
	} else {
		step.Test, err = p.test()
	}
	times = 1
	for err == nil {
		switch {
		case p.accept("during"):
			var span Span
			span, err = p.span()
			step.During = append(step.During, span)
		case p.accept("without"):
			var test Test
			test, err = p.test()
			step.Without = append(step.Without, test)
		case p.accept("times"):
			times, err = strconv.Atoi(p.peek())
			if err != nil || times < 1 || times > maxSteps {
				err = p.wanted(fmt.Sprintf("a number from 1 to %d", maxSteps))
			}
			p.take()
		default:
			step.Text = p.since(from)
			step.readsLog = p.readsLog
			return step, times, nil
		}
	}
	return step, 0, err
}

func findSpan(name string) (NamedSpan, error) {
	return suggest.Find("span", name, Spans(), func(s NamedSpan) string { return s.Name })
}

func (p *parser) span() (span Span, err error) {
	first := p.peek()
	named, unknownSpan := findSpan(first)
	if unknownSpan == nil {
		p.take()
		return newParser(named.Means).span()
	}
	if _, unknownHook := hooks.Match(first); first != "" && unknownHook != nil && !strings.EqualFold(first, "log") {
		return span, unknownSpan
	}
	span.From, err = p.test()
	if err != nil {
		return span, err
	}
	if !p.accept("..") {
		return span, p.wanted(`".." and the hook that ends the span`)
	}
	span.To, err = p.test()
	return span, err
}

func (p *parser) test() (Test, error) {
	from := p.tokens
	var choices [hooks.Count][][]condition // any one list must hold in full
	for more := true; more; more = p.accept("|") {
		if p.accept("log") {
			holds, err := p.logText()
			if err != nil {
				return Test{}, err
			}
			choices[hooks.IDVerboseGCOutput] = append(choices[hooks.IDVerboseGCOutput], []condition{holds})
			continue
		}
		ids, err := p.hook()
		if err != nil {
			return Test{}, err
		}
		clauses, err := p.clauses()
		if err != nil {
			return Test{}, err
		}
		for _, id := range ids {
			conditions, err := bind(id, clauses)
			if err != nil {
				return Test{}, err
			}
			choices[id] = append(choices[id], conditions)
		}
	}
	test := Test{Text: p.since(from), Match: func(e hooks.Event) bool {
		return slices.ContainsFunc(choices[e.ID()], func(all []condition) bool {
			return !slices.ContainsFunc(all, func(holds condition) bool { return !holds(e) })
		})
	}}
	for id := range hooks.ID(hooks.Count) {
		if choices[id] != nil {
			test.Hooks = append(test.Hooks, id)
		}
	}
	return test, nil
}

func (p *parser) hook() ([]hooks.ID, error) {
	if len(p.tokens) == 0 {
		return nil, p.wanted("a hook")
	}
	name := p.take()
	ids, err := hooks.Match(name)
	if err != nil {
		var names []string
		for _, info := range hooks.Catalogue() {
			names = append(names, info.Short)
		}
		return nil, suggest.Unknown("hook", name, names)
	}
	return ids, nil
}

func (p *parser) clauses() (clauses []clause, err error) {
	if !p.accept("(") {
		return nil, nil
	}
	for more := true; more; more = p.accept(",") {
		c := clause{field: p.take()}
		if comparisonOf(p.peek()) == nil {
			return nil, p.wanted("one of = != < <= > >=")
		}
		c.operator = p.take()
		if next := p.peek(); next == "" || next == ")" || next == "," {
			return nil, p.wanted("a value")
		}
		c.value = p.take()
		clauses = append(clauses, c)
	}
	if !p.accept(")") {
		return nil, p.wanted(`"," or ")"`)
	}
	return clauses, nil
}
