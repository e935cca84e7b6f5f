package cli

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/heapsim/heapsim/internal/jvmline"
	"github.com/heapsim/heapsim/internal/suggest"
)

// flags is the flag set of one subcommand. It parses more freely than the standard one:
// flags, arguments and JVM options may come in any order.
//
// As in package flag, a `backquoted` word in a flag's help names its value.
type flags struct {
	*flag.FlagSet
	app *app
	// takesOptions allows JVM options, which parse gathers in options. The flags that describe a run go there too.
	takesOptions bool
	options      []string
	// javaLine, if not nil, picks out the other parts of a java command line, which go there too.
	javaLine *jvmline.Splitter
	// files holds every output that a flag names.
	files files
	// onlyOnce, if set, tells the flags that may not be given two different values. Any other takes the last.
	onlyOnce func(name string) bool
	values   map[string]string
	// headings and listed give the order of the help text.
	headings []heading
	listed   map[string]bool
}

type heading struct {
	title string
	flags []*flag.Flag
}

func newFlags(a *app) *flags {
	return &flags{
		FlagSet: flag.NewFlagSet("", flag.ContinueOnError), app: a, files: files{app: a},
		values: map[string]string{}, listed: map[string]bool{},
	}
}

// heading puts the flags declared since the last heading under this title in the help text.
func (f *flags) heading(title string) {
	h := heading{title: title}
	f.VisitAll(func(one *flag.Flag) {
		if !f.listed[one.Name] {
			f.listed[one.Name] = true
			h.flags = append(h.flags, one)
		}
	})
	if len(h.flags) > 0 {
		f.headings = append(f.headings, h)
	}
}

// adopt takes over the flags of another set, but for some, under a heading of their own.
func (f *flags) adopt(title string, other *flags, except []string) {
	h := heading{title: title}
	other.VisitAll(func(one *flag.Flag) {
		if !slices.Contains(except, one.Name) {
			f.Var(one.Value, one.Name, one.Usage)
			f.listed[one.Name] = true
			h.flags = append(h.flags, one)
		}
	})
	if len(h.flags) > 0 {
		f.headings = append(f.headings, h)
	}
}

// given reports whether the flag was on the command line.
func (f *flags) given(name string) (found bool) {
	f.Visit(func(one *flag.Flag) { found = found || one.Name == name })
	return found
}

// parse sets the flags and returns the other arguments. It returns flag.ErrHelp for -h and -help.
func (f *flags) parse(args []string) (rest []string, err error) {
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		name, value, hasValue := splitFlag(arg)
		one := f.Lookup(name)
		switch {
		case f.claimForJava(arg):
			continue
		case arg == "--":
			return append(rest, args...), nil
		case name == "":
			rest = append(rest, arg)
			continue
		case name == "h" || name == "help" || name == "?":
			return nil, flag.ErrHelp
		case one == nil:
			if err := f.addOption(arg); err != nil {
				return nil, err
			}
			continue
		case hasValue:
		case isSwitch(one):
			value = "true"
		case len(args) == 0 || f.isFlag(args[0]) && !takesFlags(name, args[0]):
			kind, _ := flag.UnquoteUsage(one)
			return nil, usagef("-%s needs a value: -%s %s", name, name, kind)
		default:
			value, args = args[0], args[1:]
		}
		if err := f.set(one, value); err != nil {
			return nil, err
		}
	}
	return rest, nil
}

func (f *flags) set(one *flag.Flag, value string) error {
	earlier, repeated := f.values[one.Name]
	if repeated && earlier != value && f.onlyOnce != nil && f.onlyOnce(one.Name) && !isSwitch(one) {
		return usagef("-%s takes one value, and is given both %q and %q%s", one.Name, earlier, value, f.listHint(one.Name))
	}
	f.values[one.Name] = value
	if err := f.Set(one.Name, value); err != nil {
		return usagef("-%s: %w", one.Name, explainValue(one, value, err))
	}
	return nil
}

// listHint names the flag that takes several values in place of this one, if there is one.
func (f *flags) listHint(name string) string {
	if f.Lookup(name+"s") == nil {
		return ""
	}
	return "; for several, use -" + name + "s"
}

// claimForJava adds an argument to the options if it is part of a java command line.
func (f *flags) claimForJava(arg string) bool {
	if f.javaLine == nil {
		return false
	}
	if f.javaLine.InProgram() && f.isFlag(arg) {
		f.app.warn(fmt.Sprintf("%.100q is taken for the Java program's argument: put sim's own flags before the program's name", arg))
	}
	claimed := f.javaLine.Claims(arg)
	if claimed {
		f.options = append(f.options, arg)
	}
	return claimed
}

// splitFlag takes apart -name, --name or -name=value. Any other argument has no name.
func splitFlag(arg string) (name, value string, hasValue bool) {
	if !strings.HasPrefix(arg, "-") {
		return "", "", false
	}
	return strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
}

func (f *flags) isFlag(arg string) bool {
	name, _, _ := splitFlag(arg)
	return f.Lookup(name) != nil
}

// takesFlags reports whether the value of this flag may be another flag, as in -vary -cpus=1,2.
func takesFlags(name, value string) bool {
	return (name == "vary" || name == "variant") && strings.Contains(value, "=")
}

func isSwitch(one *flag.Flag) bool {
	b, ok := one.Value.(interface{ IsBoolFlag() bool })
	return ok && b.IsBoolFlag()
}

// addOption takes an argument that is no flag as a JVM option, or refuses it.
func (f *flags) addOption(arg string) error {
	option := "-" + strings.TrimPrefix(arg[1:], "-")
	table := f.app.optionTable()
	if table.IsOption(arg) {
		option = arg // some of the launcher's options have two dashes
	}
	switch {
	case table.IsOption(option) && f.takesOptions:
		f.options = append(f.options, option)
		return nil
	case table.IsOption(option):
		return usagef("%q is a JVM option, and this subcommand takes none", arg)
	}
	var known []string
	f.VisitAll(func(one *flag.Flag) { known = append(known, "-"+one.Name) })
	if upper := "-X" + option[min(2, len(option)):]; f.takesOptions {
		if _, err := table.Parse([]string{upper}); err == nil && strings.HasPrefix(option, "-x") {
			return usagef("unknown flag %q; did you mean %s?", arg, upper)
		}
		known = append(known, "-verbose:gc")
	}
	name, _, _ := strings.Cut(option, "=")
	return usagef("unknown flag %.100q%s", arg, suggest.Hint(name, known))
}

// explainValue replaces the bare "parse error" of the standard flag types.
func explainValue(one *flag.Flag, value string, err error) error {
	getter, ok := one.Value.(flag.Getter)
	if !ok {
		return err
	}
	switch getter.Get().(type) {
	case bool:
		return fmt.Errorf("%q is neither true nor false", value)
	case int, int64, uint, uint64:
		return fmt.Errorf("%q is not a whole number in range", value)
	case float64:
		return fmt.Errorf("%q is not a number", value)
	default:
		return errors.Join(fmt.Errorf("%q cannot be read", value), err)
	}
}
