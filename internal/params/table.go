// Package params describes the parameters of a run in one table, from which come the command's flags,
// the printed command line, the settings of scenarios and the axes of sweeps.
//
// The table itself stands in the root package, beside the Config whose fields it names.
package params

import (
	"fmt"
	"slices"
	"strings"

	"github.com/heapsim/heapsim/internal/printable"
	"github.com/heapsim/heapsim/vm"
)

// About is what a command needs to know to offer a parameter as a flag. It is heapsim.Parameter.
type About struct {
	Name, Group, Help string
	Switch, Input     bool
	ChoosesProgram    bool
}

// Parameter is a [Row] of any type, for a configuration of type C.
type Parameter[C any] interface {
	Describe() About
	Replaces(option string) bool
	Set(config *C, texts []string) error
	Args(config *C) []string
	Inherit(config, base *C)
	Check(config *C) error
	Apply(config *C, machine *vm.Settings)
}

// Table lists parameters in the order in which they are set and printed.
type Table[C any] []Parameter[C]

// About describes each parameter.
func (t Table[C]) About() (all []About) {
	for _, p := range t {
		all = append(all, p.Describe())
	}
	return all
}

// Set applies the arguments that are parameters, as -name=value or -name value. It returns the JVM
// options with the other arguments added.
func (t Table[C]) Set(config *C, options, args []string) ([]string, error) {
	options = slices.Clone(options)
	texts := make([][]string, len(t))
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		flag, text, hasText := strings.Cut(arg, "=")
		at := slices.IndexFunc(t, func(p Parameter[C]) bool { return "-"+p.Describe().Name == flag })
		switch {
		case at < 0:
			options = append(options, arg)
			continue
		case hasText:
		case t[at].Describe().Switch:
			text = "true"
		case len(args) == 0:
			return nil, fmt.Errorf("%s needs a value", flag)
		default:
			text = args[0]
			args = args[1:]
		}
		texts[at] = append(texts[at], text)
		options = slices.DeleteFunc(options, t[at].Replaces)
	}
	for at, p := range t {
		if err := p.Set(config, texts[at]); err != nil {
			return nil, fmt.Errorf("-%s: %w", p.Describe().Name, err)
		}
	}
	return options, nil
}

// Args returns the flags that give a configuration back.
func (t Table[C]) Args(config *C) (args []string) {
	for _, p := range t {
		args = append(args, p.Args(config)...)
	}
	return args
}

// Inherit takes from base what the configuration leaves unset.
func (t Table[C]) Inherit(config, base *C) {
	for _, p := range t {
		p.Inherit(config, base)
	}
}

// Check refuses a value that is out of range.
func (t Table[C]) Check(config *C) error {
	for _, p := range t {
		if err := p.Check(config); err != nil {
			return err
		}
	}
	return nil
}

// Machine returns the default settings, with those that the configuration sets.
func (t Table[C]) Machine(config *C) vm.Settings {
	machine := vm.DefaultSettings()
	for _, p := range t {
		p.Apply(config, &machine)
	}
	return machine
}

// Quote joins arguments into one line for a POSIX shell.
func Quote(args []string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_+=:,./@%"
	var line []string
	for _, arg := range args {
		switch {
		case printable.Line(arg) != arg:
			arg = "$'" + printable.Line(strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(arg)) + "'"
		case arg == "" || strings.Trim(arg, plain) != "":
			arg = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
		line = append(line, arg)
	}
	return strings.Join(line, " ")
}
