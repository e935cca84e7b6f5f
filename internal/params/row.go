package params

import (
	"reflect"

	"github.com/heapsim/heapsim/vm"
)

// Row describes one parameter, of type T, in a configuration of type C. A parameter is unset while
// its field is zero.
type Row[C, T any] struct {
	// Flag is its name, without the dash. A `backquoted` word in Help names its value.
	Flag, Group, Help string
	Kind              Kind[T]
	Field             func(*C) *T
	// Machine, if not nil, gives a value that is set its effect.
	Machine func(*vm.Settings, T)

	// Given, if not nil, is a field that tells a zero which was asked for from one which is unset.
	Given func(*C) *bool
	// Overrides, if not nil, picks the JVM options that the flag replaces when they stand before it.
	Overrides func(option string) bool
	// Unprinted leaves it out of a run's command line, as it changes no result or another row prints it.
	Unprinted bool
	// Input says that the value names a file to read.
	Input bool
	// ChoosesProgram says that it picks the program or the collector, which a sweep's variant may not.
	ChoosesProgram bool
}

// Describe gives what a help text needs.
func (r Row[C, T]) Describe() About {
	_, isSwitch := any(r.Kind).(Kind[bool])
	return About{
		Name: r.Flag, Group: r.Group, Help: r.Help,
		Switch: isSwitch, Input: r.Input, ChoosesProgram: r.ChoosesProgram,
	}
}

// Replaces reports whether the flag replaces this JVM option.
func (r Row[C, T]) Replaces(option string) bool { return r.Overrides != nil && r.Overrides(option) }

func (r Row[C, T]) isSet(config *C) bool {
	if r.Given != nil && *r.Given(config) {
		return true
	}
	if date, ok := any(r.Field(config)).(interface{ IsZero() bool }); ok {
		return !date.IsZero()
	}
	return !reflect.ValueOf(r.Field(config)).Elem().IsZero()
}

// Set reads each text into the field.
func (r Row[C, T]) Set(config *C, texts []string) error {
	if r.Kind.onlyLast && len(texts) > 1 {
		texts = texts[len(texts)-1:]
	}
	for _, text := range texts {
		value, err := r.Kind.Parse(text, *r.Field(config))
		if err != nil {
			return err
		}
		*r.Field(config) = value
		if r.Given != nil {
			*r.Given(config) = true
		}
	}
	return nil
}

// Args gives the flag as a command line has it, or nothing if it is unset.
func (r Row[C, T]) Args(config *C) (args []string) {
	switch {
	case r.Unprinted || !r.isSet(config):
		return nil
	case r.Describe().Switch:
		return []string{"-" + r.Flag}
	}
	for _, text := range r.Kind.format(*r.Field(config)) {
		args = append(args, "-"+r.Flag, text)
	}
	return args
}

// Inherit takes the value from base, unless it is set.
func (r Row[C, T]) Inherit(config, base *C) {
	switch {
	case r.Kind.join != nil:
		*r.Field(config) = r.Kind.join(*r.Field(base), *r.Field(config))
	case !r.isSet(config):
		*r.Field(config) = *r.Field(base)
		if r.Given != nil {
			*r.Given(config) = *r.Given(base)
		}
	}
}

// Check refuses a value that the flag would have refused.
func (r Row[C, T]) Check(config *C) error {
	if r.Kind.check == nil || !r.isSet(config) {
		return nil
	}
	return r.Kind.check("-"+r.Flag, *r.Field(config))
}

// Apply gives the value its effect on the machine.
func (r Row[C, T]) Apply(config *C, machine *vm.Settings) {
	if r.Machine != nil && r.isSet(config) {
		r.Machine(machine, *r.Field(config))
	}
}
