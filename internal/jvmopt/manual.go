package jvmopt

import (
	"slices"
	"strings"
)

// Chapter is a part of the manual.
type Chapter struct {
	Title   string
	Options []Entry
	// Ignored says that its options are accepted, and change nothing.
	Ignored bool
}

// Entry describes one option. Its Default and Meaning put code between backquotes.
type Entry struct {
	Usage, Default, Meaning string
	// Opposites are the spellings that turn it off.
	Opposites []string
}

// Manual describes every option in the table. Sections with the same title make one chapter.
func (t Table) Manual() []Chapter {
	var manual []Chapter
	for _, section := range t {
		at := slices.IndexFunc(manual, func(c Chapter) bool { return c.Title == section.title })
		if at < 0 {
			at = len(manual)
			manual = append(manual, Chapter{Title: section.title})
		}
		for _, row := range section.rows {
			manual[at].Options = append(manual[at].Options, Entry{
				Usage: row.Name + row.placeholder(), Default: t.defaultOf(row), Opposites: row.Opposites,
				Meaning: row.Doc + sentence("Also", row.Aliases) + sentence("Undone by", row.Opposites),
			})
		}
	}
	return append(manual, ignoredChapters()...)
}

func ignoredChapters() []Chapter {
	without := Chapter{Title: "Collector options without effect", Ignored: true}
	for _, group := range unmodelledGroups {
		without.Options = append(without.Options, Entry{Usage: group.about, Meaning: listed(group.names)})
	}
	without.Options = append(without.Options, Entry{Usage: "Dropped by the real VM too", Meaning: listed(dropped)})
	foreign := Chapter{Title: "HotSpot's options, which OpenJ9 skips", Ignored: true}
	for _, h := range hotSpot {
		foreign.Options = append(foreign.Options, Entry{Usage: h.prefix, Meaning: "Use `" + strings.ReplaceAll(h.instead, " or ", "` or `") + "`"})
	}
	return []Chapter{without, foreign}
}

// listed puts each name between backquotes. One that stands for several ends in an ellipsis.
func listed(all names) string {
	return strings.NewReplacer("=*", "=", "*", "…").Replace("`" + strings.Join(all, "`, `") + "`")
}

// defaultOf names the collectors that have a default for the option only if they differ.
func (t Table) defaultOf(row *Row) string {
	var values, named []string
	for _, section := range t {
		for _, own := range section.defaults {
			if own.row == row {
				values = append(values, own.value)
				named = append(named, own.collector+" "+own.value)
			}
		}
	}
	if row.Default != "" {
		values = slices.Insert(values, 0, row.Default)
		named = slices.Insert(named, 0, row.Default)
	}
	if len(slices.Compact(values)) == 1 {
		return values[0]
	}
	return strings.Join(named, "; ")
}

func sentence(start string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	return ". " + start + " `" + strings.Join(names, "`, `") + "`"
}

func (r *Row) placeholder() string {
	switch {
	case r.Kind == Switch:
		return ""
	case r.Kind == Suffix:
		return "[:…]"
	case r.Kind == Text:
		return "<name>"
	case r.Kind == Word:
		return "<" + strings.Join(r.Words, "|") + ">"
	case r.Kind == Words:
		return "<" + strings.Join(r.Words, "+") + ">"
	case r.Max == LargestSize:
		return "<size>"
	case r.Max == LargestCount:
		return "<n>"
	default:
		return "<" + r.Format(r.Min) + ".." + r.Format(r.Max) + ">"
	}
}
