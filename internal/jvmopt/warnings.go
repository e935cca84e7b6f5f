package jvmopt

import (
	"fmt"
	"slices"
	"strings"
)

// skipReason is why an item that sets no row was passed over.
type skipReason int

const (
	notForCollector skipReason = iota
	skippedByVM
	notModelled
	cutShort
	skipReasons
)

// skippedItem is an item, and perhaps a word of advice about it.
type skippedItem struct{ item, advice string }

func (s *Set) skip(reason skipReason, item, advice string) {
	if skipped := (skippedItem{item, advice}); !slices.Contains(s.skipped[reason], skipped) {
		s.skipped[reason] = append(s.skipped[reason], skipped)
	}
}

// Warnings names every option that changed nothing, in at most three lines, and then gives each
// remark and each refusal. Call it once the given collector has been set up.
func (s *Set) Warnings(collector string) []string {
	var unread []string
	for _, arg := range s.arguments {
		if !arg.used && !s.overridden(arg) {
			unread = append(unread, arg.typed)
		}
	}
	withoutEffect := withoutEmpty(
		Ignored(unread, "it has no effect in this run of "+collector, "they have no effect in this run of "+collector),
		ignored(s.skipped[notModelled], "the simulator does not model what it sets", "the simulator does not model what they set"),
		ignored(s.skipped[cutShort], "it was cut short", "they were cut short"),
	)
	warnings := withoutEmpty(
		ignored(summarise(s.skipped[notForCollector]), "it does not concern the collector", "they do not concern the collector"),
		ignored(s.skipped[skippedByVM], "the real VM skips it too", "the real VM skips them too"),
		strings.Join(withoutEffect, ". "),
	)
	return slices.Concat(warnings, s.remarks, s.Refusals())
}

func withoutEmpty(texts ...string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

func (s *Set) overridden(arg *argument) bool {
	for _, last := range s.given {
		if last.source == arg {
			return false
		}
	}
	return true
}

// Ignored is a sentence about some options, with the reason worded for one and for several. It is "" for none.
func Ignored(options []string, whyOne, whySeveral string) string {
	var items []skippedItem
	for _, option := range options {
		items = append(items, skippedItem{item: option})
	}
	return ignored(items, whyOne, whySeveral)
}

func ignored(items []skippedItem, whyOne, whySeveral string) string {
	var listed []string
	for _, s := range items {
		if s.advice == "" {
			listed = append(listed, Clip(s.item))
		} else {
			listed = append(listed, Clip(s.item)+" ("+s.advice+")")
		}
	}
	switch len(listed) {
	case 0:
		return ""
	case 1:
		return listed[0] + " is ignored: " + whyOne
	default:
		return strings.Join(listed, ", ") + " are ignored: " + whySeveral
	}
}

// summarise shortens the options that do not concern the collector, since a server has dozens of long ones.
func summarise(items []skippedItem) (short []skippedItem) {
	const longest, mostProperties = 48, 4
	properties := 0
	for _, s := range items {
		if strings.HasPrefix(s.item, "-D") {
			properties++
			if properties > mostProperties {
				continue
			}
		}
		if start := fmt.Sprintf("%.*s", longest, s.item); start != s.item {
			s.item = start + "…"
		}
		short = append(short, s)
	}
	if properties > mostProperties {
		short = append(short, skippedItem{item: fmt.Sprintf("%d more with -D", properties-mostProperties)})
	}
	return short
}

// Clip shortens and quotes an option that would garble a message.
func Clip(item string) string {
	const longest = 120
	if quoted := fmt.Sprintf("%.*q", longest, item); item == "" || quoted != `"`+item+`"` {
		return quoted
	}
	return item
}
