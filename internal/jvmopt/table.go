// Package jvmopt parses OpenJ9's command-line options against a table that its caller supplies.
//
// It knows the syntax, the VM's messages, and the real options that mean nothing to a simulator.
// The options that do mean something are declared, through package option, beside the settings that they fill.
package jvmopt

import (
	"iter"
	"math"
	"slices"
	"strings"
)

// Kind is the type of an option's value.
type Kind int

// The kinds of value.
const (
	Switch   Kind = iota // no value; it may have an opposite
	Size                 // bytes, with an optional k, m, g or t
	Count                // a whole number
	Fraction             // 0 to 1, kept as a whole percent
	Decimal              // a number that may have decimals
	Word                 // one of a few words
	Words                // some of a few words, joined by "+"
	Text                 // anything
	Suffix               // nothing, or ":" and anything
)

const (
	// LargestSize bounds every size, so that sums of sizes cannot overflow.
	LargestSize = 1 << 50
	// LargestCount bounds every count, so that it fits an int on any host.
	LargestCount = math.MaxInt32
)

// PolicyPrefix begins the option that chooses the collector.
const PolicyPrefix = "-Xgcpolicy:"

// LauncherMark is the property that Java's launcher adds to the options. It needs no warning.
const LauncherMark = "-Dsun.java.launcher=SUN_STANDARD"

// ChoosesPolicy reports whether an argument is an -Xgcpolicy option.
func ChoosesPolicy(arg string) bool { return strings.HasPrefix(arg, PolicyPrefix) }

// Row describes one option.
type Row struct {
	// Name is the option as it is typed, up to where the value starts.
	Name    string
	Aliases []string
	// Opposites are the spellings that turn a switch off.
	Opposites []string
	// Shorthands are whole options that stand for this one with a value.
	Shorthands []Shorthand

	Kind     Kind
	Min, Max uint64
	Words    []string
	// Clamps says that the real VM takes any number but 0, so the nearer bound stands in for one outside them.
	Clamps bool
	// PlainInList says that, in a list, the real VM takes the size only as a number of bytes.
	PlainInList bool
	Rules       []Rule

	// Default and Doc are for the manual, and put code between backquotes.
	Default, Doc string
}

// Rule refuses a combination of options, under every collector. It can also [Set.Tolerate] one.
type Rule func(*Set) error

// Shorthand is a spelling that stands for an option with a value. An empty value asks for the default.
type Shorthand struct{ Spelling, Value string }

func (r *Row) spellings() []string { return slices.Concat([]string{r.Name}, r.Aliases, r.Opposites) }

// Section is a group of options under one heading of the manual.
type Section struct {
	title    string
	rows     []*Row
	rules    []Rule
	defaults []ownDefault
}

// ownDefault is the value that one collector takes for an option that several read.
type ownDefault struct {
	row              *Row
	collector, value string
}

// NewSection returns an empty section.
func NewSection(title string) *Section { return &Section{title: title} }

// Add puts an option in the section.
func (s *Section) Add(row *Row) { s.rows = append(s.rows, row) }

// AddRule adds a rule about the section's options.
func (s *Section) AddRule(rule Rule) { s.rules = append(s.rules, rule) }

// AddDefault tells the manual of a collector's own default for an option of another section.
func (s *Section) AddDefault(row *Row, collector, value string) {
	s.defaults = append(s.defaults, ownDefault{row, collector, value})
}

// Table is all the options that a command line may hold.
type Table []*Section

// With returns the table with those of the sections that it lacks.
func (t Table) With(sections ...*Section) Table {
	longer := slices.Clone(t)
	for _, section := range sections {
		if !slices.Contains(longer, section) {
			longer = append(longer, section)
		}
	}
	return longer
}

func (t Table) rows() iter.Seq[*Row] {
	return func(yield func(*Row) bool) {
		for _, section := range t {
			for _, row := range section.rows {
				if !yield(row) {
					return
				}
			}
		}
	}
}
