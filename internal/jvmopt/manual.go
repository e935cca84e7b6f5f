package jvmopt

import "strings"

// Section is a part of the manual.
type Section struct {
	Title   string
	Options []Entry
}

// Entry describes one option. Its Default and Meaning put code between backquotes.
type Entry struct {
	Usage, Default, Meaning string
	// Opposites are the spellings that turn it off.
	Opposites []string
}

// Manual describes every option that the simulator models.
func Manual() []Section {
	var manual []Section
	for _, s := range table {
		section := Section{Title: s.title}
		for _, o := range s.options {
			meaning := o.doc + sentence("Also", o.aliases) + sentence("Undone by", o.opposites)
			section.Options = append(section.Options, Entry{o.name + o.placeholder(), o.standard, meaning, o.opposites})
		}
		manual = append(manual, section)
	}
	return manual
}

func sentence(start string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	return ". " + start + " `" + strings.Join(names, "`, `") + "`"
}

func (o *option) placeholder() string {
	switch {
	case o.kind == toggleKind:
		return ""
	case o.kind == suffixKind:
		return "[:…]"
	case o.kind == textKind:
		return "<name>"
	case o.kind == wordKind:
		return "<" + strings.Join(o.words, "|") + ">"
	case o.kind == wordsKind:
		return "<" + strings.Join(o.words, "+") + ">"
	case o.max == largestSize:
		return "<size>"
	case o.max == largestCount:
		return "<n>"
	default:
		return "<" + o.format(o.min) + ".." + o.format(o.max) + ">"
	}
}
