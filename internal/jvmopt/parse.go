package jvmopt

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// cutMark ends a value that a verbose log has cut short.
const cutMark = "..."

// mostItems is far above any real command line, and bounds the time that a file of anything else takes.
const mostItems = 10_000

// parser reads one command line.
type parser struct {
	table    Table
	set      *Set
	leniency leniency
	faults   []error
}

// Parse reads options as a JVM does, and refuses what a JVM would refuse under any policy.
// The error lists every fault, and the Set then holds the options that are sound.
func (t Table) Parse(args []string) (*Set, error) {
	all := Items(args)
	if len(all) > mostItems {
		return &Set{}, fmt.Errorf("there are %d options, and the limit is %d", len(all), mostItems)
	}
	p := parser{table: t, set: &Set{given: map[*Row]*Value{}}, leniency: leniencyOf(args)}
	for _, item := range all {
		p.add(item)
	}
	p.checkValues()
	p.set.Peek(p.checkRules)
	return p.set, Join(p.faults...)
}

// Items gives each item of a list, such as -Xgc:a,b, as an option of its own.
func Items(args []string) (all []string) {
	for _, arg := range args {
		all = append(all, items(arg)...)
	}
	return all
}

func (p *parser) add(item string) {
	found := p.find(item)
	switch {
	case len(found) > 0 && strings.Contains(item, " -X"):
		p.faults = append(p.faults, fmt.Errorf("%q holds several options; give each as an argument of its own", item))
	case len(found) > 0:
		p.store(item, found)
	default:
		p.addForeign(item)
	}
}

// find returns the rows that an item sets, under any of their names.
func (p *parser) find(item string) []match {
	if short, ok := p.table.lookUpShorthand(item); ok {
		return []match{short}
	}
	if meant, concernsGC := translateXlog(item); concernsGC {
		// Each -Xlog about the collector replaces the one before.
		maps.DeleteFunc(p.set.given, func(_ *Row, v *Value) bool { return isXlog(v.Typed()) })
		return p.table.lookUp(meant)
	}
	return p.table.lookUp(item)
}

func (p *parser) store(item string, found []match) {
	source := &argument{typed: item, order: readingOrder(item), position: len(p.set.arguments)}
	for _, m := range found {
		value, err := m.read(source)
		switch {
		case err != nil && strings.HasSuffix(item, cutMark):
			p.set.skip(cutShort, item, "")
			return
		case err != nil:
			p.addMisspelt(item, err)
			return
		}
		if before := p.set.given[m.row]; before == nil || value.After(before) {
			p.set.given[m.row] = value
		}
		// The VM checks every item of a list, but only the last of any other option.
		if source.order > 0 {
			p.check(value)
		}
	}
	p.set.arguments = append(p.set.arguments, source)
}

// checkValues checks the values that count, in the order in which they were typed.
func (p *parser) checkValues() {
	var values []*Value
	for row := range p.table.rows() {
		if value := p.set.given[row]; value != nil && value.source.order == 0 {
			values = append(values, value)
		}
	}
	slices.SortStableFunc(values, func(a, b *Value) int { return a.source.position - b.source.position })
	for _, value := range values {
		p.check(value)
	}
	// A faulty value would only add a second, puzzling error to its own.
	maps.DeleteFunc(p.set.given, func(_ *Row, v *Value) bool { return v.fault != nil })
}

func (p *parser) check(v *Value) {
	if refusal, ok := errors.AsType[*RefusalError](v.fault); ok && forgiven.cover(v.Typed()) {
		p.set.Tolerate(refusal)
		return
	}
	if v.fault != nil {
		p.faults = append(p.faults, v.fault)
		return
	}
	p.set.Tolerate(v.tolerated)
	if v.remark != "" {
		p.set.Warn(Clip(v.Typed()) + " " + v.remark)
	}
}

func (p *parser) checkRules() {
	var rules []Rule
	for _, section := range p.table {
		rules = append(rules, section.rules...)
	}
	for row := range p.table.rows() {
		rules = append(rules, row.Rules...)
	}
	for _, rule := range rules {
		if err := rule(p.set); err != nil {
			p.faults = append(p.faults, err)
		}
	}
}
