package jvmopt

import (
	"fmt"
	"slices"
	"strings"
)

// listPrefixes begin the options that take a list of items, which match in any case.
var listPrefixes = []string{"-Xgc:", "-XXgc:"}

const verbosePrefix = "-verbose:"

// IsOption reports whether a command-line argument is meant for the JVM, and so is no flag of the command.
func (t Table) IsOption(arg string) bool {
	return len(t.lookUp(arg)) > 0 || strings.HasPrefix(arg, "-X") || strings.HasPrefix(arg, verbosePrefix) || isIdle(arg)
}

// Parse reads options from left to right, and refuses what a JVM would refuse under any policy.
func (t Table) Parse(args []string) (*Set, error) {
	s := &Set{given: map[*Row]*Value{}}
	for _, arg := range args {
		for _, item := range items(arg) {
			if item != "" && item == listPrefix(item) {
				return nil, fmt.Errorf("%s has an empty item", Clip(arg))
			}
			if err := t.add(s, item); err != nil {
				return nil, err
			}
		}
	}
	for row := range t.rows() {
		for _, rule := range row.Rules {
			if err := rule(s); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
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
	for _, prefix := range listPrefixes {
		if strings.HasPrefix(arg, prefix) {
			return prefix
		}
	}
	return ""
}

func (t Table) add(s *Set, item string) error {
	if strings.Contains(item, " -X") {
		return fmt.Errorf("%q holds several options; give each as an argument of its own", item)
	}
	meant := t.spellOut(item)
	found := t.lookUp(meant)
	switch {
	case len(found) == 0 && isIdle(item):
		s.idle = append(s.idle, item)
		return nil
	case len(found) == 0:
		return t.unknown(item)
	}
	source := &argument{typed: item, position: len(s.arguments)}
	s.arguments = append(s.arguments, source)
	for _, m := range found {
		value, err := m.row.read(m.spelling, meant[len(m.spelling):])
		if err != nil {
			return fmt.Errorf("%s: %w", Clip(item), err)
		}
		value.source = source
		s.given[m.row] = value
	}
	return nil
}

// spellOut replaces a shorthand by the option that it stands for.
func (t Table) spellOut(item string) string {
	for row := range t.rows() {
		for _, short := range row.Shorthands {
			if matches(item, short.Spelling, true) {
				return row.Name + short.Value
			}
		}
	}
	return item
}

// match is a row, and the spelling by which an item names it.
type match struct {
	row      *Row
	spelling string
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
			found = append(found, match{row, spelling})
		}
	}
	// -Xmso is not -Xms.
	if slices.ContainsFunc(idlePrefixes, func(p string) bool { return len(p) > longest && strings.HasPrefix(item, p) }) {
		return nil
	}
	return found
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

func isIdle(item string) bool {
	for _, prefix := range idlePrefixes {
		// A slip in -verbose:gc should not pass as -verbose:class does.
		if strings.HasPrefix(item, prefix) && !strings.HasPrefix(strings.ToLower(item), "-verbose:g") {
			return true
		}
	}
	for _, name := range idleNames {
		if matches(item, name, !strings.HasSuffix(name, "=")) {
			return true
		}
	}
	return false
}

// Clip shortens and quotes an option that would garble a message.
func Clip(item string) string {
	const longest = 120
	if quoted := fmt.Sprintf("%.*q", longest, item); item == "" || quoted != `"`+item+`"` {
		return quoted
	}
	return item
}
