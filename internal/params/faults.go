package params

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/suggest"
	"github.com/heapsim/heapsim/vm"
)

// mostClockFaults is far beyond real use. Each fault is looked at for every event.
const mostClockFaults = 1000

// ClockFaults is STEP@TIME, STEP@HOOK or STEP@HOOK:N, once for each fault.
func ClockFaults() Kind[[]vm.ClockFault] {
	return Kind[[]vm.ClockFault]{
		Parse: func(text string, before []vm.ClockFault) ([]vm.ClockFault, error) {
			fault, err := parseClockFault(text)
			return append(slices.Clip(before), fault), err
		},
		format: formatClockFaults,
		check:  checkClockFaults,
		join:   func(base, own []vm.ClockFault) []vm.ClockFault { return slices.Concat(base, own) },
	}
}

func parseClockFault(text string) (fault vm.ClockFault, err error) {
	step, when, _ := strings.Cut(text, "@")
	fault.By, err = parseDuration(step)
	if err != nil || fault.By == 0 || when == "" {
		return fault, fmt.Errorf("%q is not STEP@TIME or STEP@HOOK[:N], such as 5ms@1.5s or 5ms@SCAVENGE_END:3", text)
	}
	if strings.ContainsAny(when[:1], "0123456789.-") {
		fault.At, err = parseDuration(when)
		return fault, err
	}
	name, nth, _ := strings.Cut(when, ":")
	hook, known := hooks.Lookup(name)
	if !known {
		return fault, UnknownHook(name)
	}
	fault.Hook = hook
	fault.Nth, err = strconv.Atoi(cmp.Or(nth, "1"))
	if err != nil || fault.Nth < 1 {
		return fault, fmt.Errorf("%q is not a number of events, counted from 1", nth)
	}
	return fault, nil
}

func formatClockFaults(faults []vm.ClockFault) (texts []string) {
	for _, fault := range faults {
		when := formatDuration(fault.At)
		if fault.Nth != 0 {
			when = fault.Hook.Info().Short + ":" + strconv.Itoa(fault.Nth)
		}
		texts = append(texts, formatDuration(fault.By)+"@"+when)
	}
	return texts
}

func checkClockFaults(flag string, faults []vm.ClockFault) error {
	if len(faults) > mostClockFaults {
		return fmt.Errorf("%s can be given at most %d times", flag, mostClockFaults)
	}
	for _, fault := range faults {
		if fault.By <= 0 || fault.At < 0 || fault.Nth < 0 || fault.Hook < 0 || fault.Hook >= hooks.Count {
			return fmt.Errorf("%s needs a step above zero, and a time or a hook", flag)
		}
	}
	return nil
}

// UnknownHook is the error for a name that no hook has.
func UnknownHook(name string) error {
	var names []string
	for _, info := range hooks.Catalogue() {
		names = append(names, info.Short, info.Name)
	}
	return suggest.Unknown("hook", name, names)
}
