package jvmopt

import (
	"fmt"
	"strings"

	"github.com/heapsim/heapsim/internal/suggest"
)

// listPrefixes begin the options that take a list of items, which match in any case.
var listPrefixes = []string{"-Xgc:", "-XXgc:"}

const verbosePrefix = "-verbose:"

// IsOption reports whether a command-line argument is meant for the JVM, and so is no flag of the command.
func IsOption(arg string) bool {
	_, _, known := lookUp(arg)
	return known || strings.HasPrefix(arg, "-X") || strings.HasPrefix(arg, verbosePrefix) || isIdle(arg)
}

// Parse reads options from left to right, and refuses what a JVM would refuse under any policy.
func Parse(args []string) (*Set, error) {
	s := &Set{given: map[string]*setting{}}
	for _, arg := range args {
		for _, item := range items(arg) {
			if item != "" && item == listPrefix(item) {
				return nil, fmt.Errorf("%s has an empty item", clip(arg))
			}
			if err := s.add(item); err != nil {
				return nil, err
			}
		}
	}
	if err := s.checkConflicts(); err != nil {
		return nil, err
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

func (s *Set) add(item string) error {
	if strings.Contains(item, " -X") {
		return fmt.Errorf("%q holds several options; give each as an argument of its own", item)
	}
	meant := item
	for short, long := range shorthands {
		if matches(item, short, true) {
			meant = long
		}
	}
	o, spelling, known := lookUp(meant)
	switch {
	case known:
		value, err := o.read(spelling, meant[len(spelling):])
		if err != nil {
			return fmt.Errorf("%s: %w", clip(item), err)
		}
		value.typed, value.position = item, len(s.order)
		s.given[o.key()] = value
		s.order = append(s.order, value)
	case isIdle(item):
		s.idle = append(s.idle, item)
	default:
		return unknown(item)
	}
	return nil
}

// lookUp finds the row, and its spelling, that takes up the most of item.
func lookUp(item string) (found *option, spelling string, ok bool) {
	for o := range options {
		for _, s := range o.spellings() {
			whole := o.kind == toggleKind || o.kind == suffixKind && !strings.HasPrefix(item, s+":")
			if len(s) > len(spelling) && matches(item, s, whole) {
				found, spelling = o, s
			}
		}
	}
	for _, prefix := range idlePrefixes {
		if len(prefix) > len(spelling) && strings.HasPrefix(item, prefix) {
			return nil, "", false // -Xmso is not -Xms
		}
	}
	return found, spelling, found != nil
}

// options yields every row of the table.
func options(yield func(*option) bool) {
	for _, section := range table {
		for i := range section.options {
			if !yield(&section.options[i]) {
				return
			}
		}
	}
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

func unknown(item string) error {
	for _, h := range hotSpot {
		if strings.HasPrefix(item+":", h.prefix) {
			return fmt.Errorf("%s is a HotSpot option; the nearest in OpenJ9 is %s", clip(item), h.instead)
		}
	}
	return fmt.Errorf("unknown option %s%s", clip(item), suggest.Hint(item, corrections(item)))
}

// corrections lists every known option, with the value that item seems to carry.
func corrections(item string) []string {
	var value string
	if at := strings.LastIndexAny(item, "=:"); at >= len(listPrefix(item)) {
		value = item[at+1:]
	}
	number := ""
	if at := strings.IndexAny(item, "0123456789"); at >= 0 {
		number = item[at:]
	}
	var all []string
	for o := range options {
		for _, spelling := range o.spellings() {
			switch {
			case o.kind == toggleKind:
			case o.kind == suffixKind && value != "" && !strings.HasSuffix(spelling, value):
				spelling += ":" + value
			case o.kind >= wordKind && o.kind != suffixKind:
				spelling += value
			default:
				spelling += number
			}
			all = append(all, spelling)
		}
	}
	return append(all, idleNames...)
}

// clip shortens and quotes what would garble an error message.
func clip(item string) string {
	const longest = 120
	if quoted := fmt.Sprintf("%.*q", longest, item); item == "" || quoted != `"`+item+`"` {
		return quoted
	}
	return item
}
