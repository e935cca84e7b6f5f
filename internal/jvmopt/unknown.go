package jvmopt

import (
	"slices"
	"strings"

	"github.com/heapsim/heapsim/internal/suggest"
)

// leniency says which unknown options the VM skips.
type leniency struct{ advanced, all bool }

// The options that set it.
const (
	skipAdvanced = "IgnoreUnrecognizedXXColonOptions"
	skipAll      = "IgnoreUnrecognizedVMOptions"
	skipAllX     = "-XXvm:ignoreUnrecognized"
)

var leniencyOptions = append(switches(skipAdvanced+" "+skipAll), skipAllX)

// Upstream: checkArgsConsumed.
func leniencyOf(args []string) leniency {
	isOn := func(name string, byDefault bool) bool {
		spellings := switches(name)
		for _, arg := range slices.Backward(args) {
			if spellings.cover(arg) {
				return arg == "-XX:+"+name
			}
		}
		return byDefault
	}
	return leniency{advanced: isOn(skipAdvanced, true), all: isOn(skipAll, false) || slices.Contains(args, skipAllX)}
}

// skips reports whether the VM starts although it does not know the item.
func (l leniency) skips(item string) bool {
	return listPrefix(item) == "" && (l.all || l.advanced && strings.HasPrefix(item, advancedPrefix))
}

// addForeign deals with an item that has no row.
func (p *parser) addForeign(item string) {
	// A slip in -verbose:gc should not pass as -verbose:class does.
	slip := strings.HasPrefix(strings.ToLower(item), "-verbose:g")
	switch {
	case item == LauncherMark, leniencyOptions.cover(item):
	case windowsOnly.cover(item):
		p.set.skip(notModelled, item, "")
		p.set.Tolerate(Refuse(UnknownItem, "%s is for Windows only", item))
	case dropped.cover(item):
		p.set.skip(skippedByVM, item, "")
	case unmodelled.cover(item):
		p.set.skip(notModelled, item, "")
	case unrelated.cover(item) && !slip:
		p.set.skip(notForCollector, item, "")
	case strings.HasSuffix(item, cutMark):
		p.set.skip(cutShort, item, "")
	case item != "" && item == listPrefix(item):
		p.faults = append(p.faults, Refuse(UnknownItem, "%s has an empty item", item))
	default:
		p.addUnknown(item)
	}
}

func (p *parser) addUnknown(item string) {
	advice := p.advise(item)
	if p.leniency.skips(item) {
		p.set.skip(skippedByVM, item, advice)
		return
	}
	if advice != "" {
		advice = "; " + advice
	}
	p.faults = append(p.faults, Refuse(unknownMessage(item), "unknown option %s%s", Clip(item), advice))
}

// RefuseUnknown is the refusal of an item that only the simulator knows.
func RefuseUnknown(item string) *RefusalError {
	return Refuse(unknownMessage(item), "only the simulator has %s", Clip(item))
}

// unknownMessage is what the VM says of an item that it does not know.
func unknownMessage(item string) MessageID {
	if listPrefix(item) != "" {
		return UnknownItem
	}
	return Unrecognised
}

// addMisspelt deals with an item that starts as an option does, but that the VM does not take for it.
func (p *parser) addMisspelt(item string, why error) {
	id := Unrecognised
	if listPrefix(item) != "" {
		id = NotANumber
	}
	if p.leniency.skips(item) {
		p.set.skip(skippedByVM, item, why.Error())
		return
	}
	refusal := Refuse(id, "%s: %v", Clip(item), why)
	if forgiven.cover(item) {
		p.set.Tolerate(refusal)
		return
	}
	p.faults = append(p.faults, refusal)
}

// advise says what the user may have meant, or returns "".
func (p *parser) advise(item string) string {
	for _, h := range hotSpot {
		if strings.HasPrefix(item, h.prefix) {
			return "a HotSpot option; the nearest in OpenJ9 is " + h.instead
		}
	}
	// Looking for spellings is slow, and nobody reads that many hints.
	if len(p.faults)+len(p.set.skipped[skippedByVM]) >= mostErrors {
		return ""
	}
	if meant, ok := suggest.Slip(item, p.table.corrections(item)); ok {
		return "did you mean " + Clip(meant) + "?"
	}
	return ""
}

// corrections lists every known option, with the value that item seems to carry.
func (t Table) corrections(item string) []string {
	var value, number string
	if at := strings.LastIndexAny(item, "=:"); at >= len(listPrefix(item)) {
		value = item[at+1:]
	}
	if at := strings.IndexAny(item, "0123456789"); at >= 0 {
		number = item[at:]
	}
	var all []string
	for row := range t.rows() {
		for _, spelling := range row.spellings() {
			switch {
			case row.Kind == Switch:
			case row.Kind == Suffix && value != "" && !strings.HasSuffix(spelling, value):
				spelling += ":" + value
			case row.Kind == Word || row.Kind == Words || row.Kind == Text:
				spelling += value
			default:
				spelling += number
			}
			all = append(all, spelling)
		}
	}
	for _, name := range slices.Concat(unmodelled, unrelated, leniencyOptions) {
		start, open := strings.CutSuffix(name, "*")
		switch {
		case !open:
			all = append(all, name)
		case strings.HasSuffix(start, "="):
			all = append(all, start+value)
		}
	}
	return all
}
