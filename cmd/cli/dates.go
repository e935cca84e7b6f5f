package cli

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // named zones, on a host that has none

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
)

var offsetPattern = regexp.MustCompile(`^(?:UTC|GMT)?([+-])(0?[0-9]|1[0-4])(?::?([0-5][0-9]))?$`)

// parseZone reads an offset from UTC, or the name of a zone. The host's own zone is refused.
func parseZone(name string) (*time.Location, error) {
	upper := strings.ToUpper(name)
	if upper == "UTC" || upper == "Z" {
		return time.UTC, nil
	}
	if match := offsetPattern.FindStringSubmatch(upper); match != nil {
		offset, err := time.ParseDuration(match[1] + match[2] + "h" + cmp.Or(match[3], "0") + "m")
		return time.FixedZone("", int(offset/time.Second)), err
	}
	if zone, err := time.LoadLocation(name); err == nil && name != "" && !strings.HasPrefix(upper, "LOCAL") {
		return zone, nil
	}
	return nil, fmt.Errorf("%q is not a zone such as UTC, +05:30 or Europe/Paris", name)
}

// parseStartDate returns the date as seen in the zone, which may be nil. With neither it returns the zero time.
func parseStartDate(date string, zone *time.Location) (time.Time, error) {
	if date == "" && zone == nil {
		return time.Time{}, nil
	}
	start, err := vm.DefaultSettings().StartDate, error(nil)
	if date != "" {
		start, err = parseDate(date, cmp.Or(zone, time.UTC))
	}
	return start.In(cmp.Or(zone, start.Location())), err
}

func parseDate(date string, zone *time.Location) (time.Time, error) {
	text := strings.Replace(strings.ToUpper(date), " ", "T", 1)
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04", "2006-01-02T15:04:05"} {
		for _, offset := range []string{"", "Z07:00", "Z0700"} {
			// The zero time would read as no date at all.
			if parsed, err := time.ParseInLocation(layout+offset, text, zone); err == nil && !parsed.IsZero() {
				return parsed, nil
			}
		}
	}
	return time.Time{}, usagef("-start-date: %q is not a date such as 2025-03-30 or 2025-03-30T01:59:59+01:00", date)
}

// parseClockFault reads STEP@TIME, STEP@HOOK or STEP@HOOK:N.
func parseClockFault(value string) (fault vm.ClockFault, err error) {
	step, when, _ := strings.Cut(value, "@")
	by, err := units.ParseDuration(step)
	if err != nil || by == 0 || when == "" {
		return fault, fmt.Errorf("%q is not STEP@TIME or STEP@HOOK[:N], such as 5ms@1.5s or 5ms@SCAVENGE_END:3", value)
	}
	fault.By = time.Duration(by)
	if strings.ContainsAny(when[:1], "0123456789.-") {
		at, err := units.ParseDuration(when)
		fault.At = time.Duration(at)
		return fault, err
	}
	name, nth, _ := strings.Cut(when, ":")
	var known bool
	if fault.Hook, known = hooks.Lookup(name); !known {
		return fault, unknownHook(name)
	}
	if fault.Nth, err = strconv.Atoi(cmp.Or(nth, "1")); err != nil || fault.Nth < 1 {
		return fault, fmt.Errorf("%q is not a number of events, counted from 1", nth)
	}
	return fault, nil
}
