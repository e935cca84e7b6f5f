package lifecycle

import (
	"regexp"
	"slices"
	"strings"
)

// A production names a regular expression over hooks. Upper-case words are hooks, with the
// variant after a colon where it matters; lower-case words are other productions; and
// ( ) | ? * + mean what they usually do.
type production struct {
	name string
	says string // the rule in words; a production without one reports as the one that uses it
	expr string
}

// A grammar is a set of rules that must all hold. Each rule sees only the hooks that it
// mentions, which keeps independent things independent: a scavenge in the middle of a
// concurrent cycle is a matter for two small rules, not for one that multiplies them out.
type grammar struct {
	closed []production // rules that must be complete when the run ends
	open   []production // rules that the run may end in the middle of
	parts  []production // what the rules refer to; of two with one name, the later counts
	fires  string       // an expression that mentions every hook that the policy may fire
}

// with returns the grammar extended by another.
func (g grammar) with(more grammar) grammar {
	return grammar{
		closed: slices.Concat(g.closed, more.closed),
		open:   slices.Concat(g.open, more.open),
		parts:  slices.Concat(g.parts, more.parts),
		fires:  g.fires + " " + more.fires,
	}
}

// only is the expression for hooks that may come only between two others.
func only(inside, after, before string) string {
	return "((" + after + ") (" + inside + ")* (" + before + "))*"
}

// A scope is the chain of productions that a node was compiled inside.
type scope struct {
	*production
	outer *scope
}

func (s *scope) within(p *production) bool {
	return s != nil && (s.production == p || s.outer.within(p))
}

// A compiler turns one rule into an automaton. The grammars are this package's constants, all
// compiled by its tests, so a mistake in one is a panic.
type compiler struct {
	*automaton
	parts   []production
	symbols *alphabet
	words   []string
	scope   *scope
}

// A fragment is a piece of automaton with one way in and one way out.
type fragment struct{ in, out int }

var wordPattern = regexp.MustCompile(`[\w:-]+|\S`)

func compile(rule *production, parts []production, symbols *alphabet, optional []bool) *automaton {
	a := &automaton{watched: make([]bool, len(optional)), optional: optional, states: map[string]*state{}}
	a.fork() // the final node
	c := compiler{automaton: a, parts: parts, symbols: symbols}
	whole := c.production(rule)
	c.link(whole.out, finalNode)
	a.start = a.stateOf([]int{whole.in})
	return a
}

func (c *compiler) link(from int, to ...int) { c.nodes[from].free = append(c.nodes[from].free, to...) }

// accept takes the next word if it is the given one.
func (c *compiler) accept(word string) bool {
	if len(c.words) == 0 || c.words[0] != word {
		return false
	}
	c.words = c.words[1:]
	return true
}

// production works on a copy of the compiler, so the caller keeps its own words and scope.
func (c compiler) production(p *production) fragment {
	c.words = wordPattern.FindAllString(p.expr, -1)
	if p.says != "" {
		c.scope = &scope{p, c.scope}
	}
	whole := c.choice()
	if len(c.words) > 0 {
		panic("lifecycle: stray ) in " + p.name)
	}
	return whole
}

func (c *compiler) choice() fragment {
	whole := fragment{c.fork(), c.fork()}
	for more := true; more; more = c.accept("|") {
		last := whole.in
		for len(c.words) > 0 && c.words[0] != "|" && c.words[0] != ")" {
			item := c.repeat(c.item())
			c.link(last, item.in)
			last = item.out
		}
		c.link(last, whole.out)
	}
	return whole
}

// repeat applies the * + or ? that may follow an item.
func (c *compiler) repeat(item fragment) fragment {
	whole := fragment{c.fork(item.in), c.fork()}
	c.link(item.out, whole.out)
	var repeats, optional bool
	switch {
	case c.accept("*"):
		repeats = true
		optional = true
	case c.accept("+"):
		repeats = true
	case c.accept("?"):
		optional = true
	}
	if repeats {
		c.link(item.out, item.in)
	}
	if optional {
		c.link(whole.in, whole.out)
	}
	return whole
}

func (c *compiler) item() fragment {
	word := c.words[0]
	c.words = c.words[1:]
	switch {
	case word == "(":
		inner := c.choice()
		if !c.accept(")") {
			panic("lifecycle: missing ) in " + c.scope.name)
		}
		return inner
	case word == strings.ToLower(word):
		for i := range slices.Backward(c.parts) {
			if c.parts[i].name == word {
				return c.production(&c.parts[i])
			}
		}
		panic("lifecycle: no production " + word)
	}
	whole := fragment{c.fork(), c.fork()}
	for _, on := range c.symbols.named(word) {
		c.watched[on] = true
		c.link(whole.in, c.add(node{on: on, next: whole.out, scope: c.scope}))
	}
	return whole
}
