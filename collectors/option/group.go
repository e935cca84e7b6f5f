// Package option declares JVM options, and reads them.
//
// A collector declares its options once, in a [Group] beside the settings that they fill:
//
//	var (
//		options = option.NewGroup("My collector")
//		reserve = options.Size("-Xgc:reserve=", "Collect when only this much is free").Default(1 << 20)
//	)
//
// It lists the group in its description, and then reads reserve.Get(setup.Options). That one
// declaration gives the parsing, the error messages, the entry in "sim options", and an axis for
// sweeps. Options that several collectors read, such as [Xmn], are declared here.
//
// Reading an option says that it has an effect. One that was given and never read earns a warning.
package option

import (
	"strings"

	"github.com/heapsim/heapsim/internal/jvmopt"
)

// Group is some options under one heading of the manual. Fill it as the program starts, and do not
// change it once runs have begun.
//
// Each method that declares an option takes its name as it is typed, up to where the value starts,
// such as "-Xmn" or "-Xgc:reserve=". The doc is a phrase for the manual, with code between backquotes.
type Group jvmopt.Section

// NewGroup returns an empty group.
func NewGroup(title string) *Group { return (*Group)(jvmopt.NewSection(title)) }

func (g *Group) section() *jvmopt.Section { return (*jvmopt.Section)(g) }

func declare[T Value](g *Group, row jvmopt.Row) *Option[T] {
	// The command tells options from its own flags by how they start.
	if !strings.HasPrefix(row.Name, "-X") && !strings.HasPrefix(row.Name, "-verbose:") {
		panic("option: the name " + row.Name + " must start with -X")
	}
	g.section().Add(&row)
	return &Option[T]{row: &row}
}

// Switch declares an option that has no value. See also [Option.UndoneBy].
func (g *Group) Switch(name, doc string) *Option[bool] {
	return declare[bool](g, jvmopt.Row{Name: name, Doc: doc, Kind: jvmopt.Switch})
}

// Size declares a number of bytes, which may end in k, m, g or t.
func (g *Group) Size(name, doc string) *Option[uint64] {
	return declare[uint64](g, jvmopt.Row{Name: name, Doc: doc, Kind: jvmopt.Size, Max: jvmopt.LargestSize})
}

// Count declares a whole number.
func (g *Group) Count(name, doc string) *Option[int] {
	return declare[int](g, jvmopt.Row{Name: name, Doc: doc, Kind: jvmopt.Count, Max: jvmopt.LargestCount})
}

// Percent declares a whole number from 0 to 100.
func (g *Group) Percent(name, doc string) *Option[int] { return g.Count(name, doc).Within(0, 100) }

// Fraction declares a number from 0 to 1. As in the real VM it is kept as a whole percent, so
// -Xminf0.3 reads as 30, and its default and bounds are in percent too.
func (g *Group) Fraction(name, doc string) *Option[int] {
	return declare[int](g, jvmopt.Row{Name: name, Doc: doc, Kind: jvmopt.Fraction, Max: 100})
}

// Decimal declares a number that may have decimals.
func (g *Group) Decimal(name, doc string) *Option[float64] {
	return declare[float64](g, jvmopt.Row{Name: name, Doc: doc, Kind: jvmopt.Decimal, Max: jvmopt.LargestCount})
}

// Word declares a choice of one of the words. It reads in lower case, however it was typed.
func (g *Group) Word(name, doc string, words ...string) *Option[string] {
	return declare[string](g, jvmopt.Row{Name: name, Doc: doc, Kind: jvmopt.Word, Words: words})
}

// Words is like [Group.Word], but takes several of the words with "+" between them.
func (g *Group) Words(name, doc string, words ...string) *Option[string] {
	return declare[string](g, jvmopt.Row{Name: name, Doc: doc, Kind: jvmopt.Words, Words: words})
}

// Text declares an option whose value is any text but the empty one.
func (g *Group) Text(name, doc string) *Option[string] {
	return declare[string](g, jvmopt.Row{Name: name, Doc: doc, Kind: jvmopt.Text})
}

// Suffix declares an option that stands alone, or has ":" and any text after it.
func (g *Group) Suffix(name, doc string) *Option[string] {
	return declare[string](g, jvmopt.Row{Name: name, Doc: doc, Kind: jvmopt.Suffix})
}
