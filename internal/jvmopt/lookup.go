package jvmopt

import (
	"slices"
	"strings"
)

// listPrefixes begin the options that take a list of items, which match in any case.
// The VM reads them in this order, and after all others.
var listPrefixes = []string{"-XXgc:", "-Xgc:"}

const (
	verbosePrefix = "-verbose:"
	// advancedPrefix begins the options that the VM skips if it does not know them.
	advancedPrefix = "-XX:"
)

// IsOption reports whether a command-line argument is meant for the JVM, and so is no flag of the command.
func (t Table) IsOption(arg string) bool {
	return len(t.lookUp(arg)) > 0 || strings.HasPrefix(arg, "-X") || unrelated.cover(arg)
}

// Knows reports whether an item sets a row of the table, or is an -Xlog or -XX: option, which need no row.
func (t Table) Knows(item string) bool {
	_, isShorthand := t.lookUpShorthand(item)
	return isShorthand || isXlog(item) || len(t.lookUp(item)) > 0 || strings.HasPrefix(item, advancedPrefix)
}

// items turns -Xgc:a,b into -Xgc:a and -Xgc:b. An option that takes no list is one item.
func items(arg string) []string {
	prefix := listPrefix(arg)
	if strings.HasPrefix(arg, verbosePrefix) {
		prefix = verbosePrefix
	}
	if prefix == "" {
		return []string{arg}
	}
	list := strings.Split(arg[len(prefix):], ",")
	for i := range list {
		list[i] = prefix + list[i]
	}
	return list
}

func listPrefix(arg string) string {
	if at := readingOrder(arg); at > 0 {
		return listPrefixes[at-1]
	}
	return ""
}

// readingOrder is 0 for an option that takes no list, and higher the later the VM reads the list.
//
// Upstream: gcParseCommandLineAndInitializeWithValues.
func readingOrder(arg string) int {
	return 1 + slices.IndexFunc(listPrefixes, func(prefix string) bool { return strings.HasPrefix(arg, prefix) })
}

// match is a row, the spelling by which an item names it, and the text of its value.
type match struct {
	row            *Row
	spelling, text string
	automatic      bool
}

// lookUp finds the row whose spelling takes up the most of item. There are several if two
// collectors have declared the same name, and each then gets the value.
func (t Table) lookUp(item string) (found []match) {
	longest := 0
	for row := range t.rows() {
		for _, spelling := range row.spellings() {
			whole := row.Kind == Switch || row.Kind == Suffix && !strings.HasPrefix(item, spelling+":")
			if len(spelling) < longest || !matches(item, spelling, whole) {
				continue
			}
			if len(spelling) > longest {
				longest = len(spelling)
				found = nil
			}
			found = append(found, match{row: row, spelling: spelling, text: item[len(spelling):]})
		}
	}
	// -Xmso is not -Xms.
	if max(unrelated.longest(item), unmodelled.longest(item)) > longest {
		return nil
	}
	return found
}

// lookUpShorthand finds the row that a shorthand stands for.
func (t Table) lookUpShorthand(item string) (match, bool) {
	for row := range t.rows() {
		for _, short := range row.Shorthands {
			if matches(item, short.Spelling, true) {
				return match{row: row, spelling: row.Name, text: short.Value, automatic: short.Value == ""}, true
			}
		}
	}
	return match{}, false
}

// matches reports whether item is the spelling or, unless whole is set, starts with it.
func matches(item, spelling string, whole bool) bool {
	if len(item) < len(spelling) || whole && len(item) != len(spelling) {
		return false
	}
	if prefix := listPrefix(spelling); prefix != "" {
		return strings.HasPrefix(item, prefix) && strings.EqualFold(item[:len(spelling)], spelling)
	}
	return strings.HasPrefix(item, spelling)
}
