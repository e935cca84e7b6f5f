// Package jvmopt reads OpenJ9's command-line options.
//
// One table describes every option. Parse checks a command line against it and returns a Set,
// whose getters take an option's name as the table spells it, without any trailing "=" or ":".
// The Set notes which options were asked for, so that one which nothing reads earns a warning.
package jvmopt

//go:generate go test -run TestReferencePage -update

import (
	"math"
	"slices"
	"strings"
)

// kind is the type of an option's value.
type kind int

const (
	toggleKind   kind = iota // no value; it may have an opposite
	sizeKind                 // bytes, with an optional k, m, g or t
	countKind                // a whole number
	fractionKind             // 0 to 1, kept as a whole percent
	decimalKind              // a number that may have decimals
	wordKind                 // one of a few words
	wordsKind                // some of a few words, joined by "+"
	textKind                 // anything
	suffixKind               // nothing, or ":" and anything
)

const (
	// largestSize bounds every size, so that sums of sizes cannot overflow.
	largestSize = 1 << 50
	// largestCount bounds every count, so that it fits an int on any host.
	largestCount = math.MaxInt32
)

// option is one row of the table.
type option struct {
	name      string // as typed, up to where the value starts
	aliases   []string
	opposites []string // spellings that turn a toggle off
	kind      kind
	min, max  uint64
	words     []string
	standard  string // the default, for the reference page
	doc       string
}

// key is the name by which a Set knows the option.
func (o *option) key() string { return strings.TrimRight(o.name, "=:") }

func (o *option) spellings() []string {
	return slices.Concat([]string{o.name}, o.aliases, o.opposites)
}

func toggle(name, standard, doc string) option {
	return option{name: name, standard: standard, doc: doc}
}

func size(name, standard, doc string) option {
	return option{name: name, kind: sizeKind, max: largestSize, standard: standard, doc: doc}
}

func count(name, standard, doc string) option {
	return option{name: name, kind: countKind, max: largestCount, standard: standard, doc: doc}
}

func percent(name, standard, doc string) option { return count(name, standard, doc).within(0, 100) }

func fraction(name, standard, doc string) option {
	return percent(name, standard, doc).as(fractionKind)
}

func text(name, standard, doc string) option { return toggle(name, standard, doc).as(textKind) }

func (o option) as(k kind, words ...string) option {
	o.kind, o.words = k, words
	return o
}

func (o option) within(least, most uint64) option {
	o.min, o.max = least, most
	return o
}

func (o option) atLeast(least uint64) option { return o.within(least, o.max) }

func (o option) also(aliases ...string) option {
	o.aliases = aliases
	return o
}

func (o option) undoneBy(opposites ...string) option {
	o.opposites = opposites
	return o
}
