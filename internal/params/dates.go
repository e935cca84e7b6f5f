package params

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/heapsim/heapsim/vm"
)

// These years keep virtual time from overflowing.
const firstYear, lastYear = 1970, 2200

// Zone is an offset from UTC or the name of a zone. It moves the start date there.
func Zone() Kind[time.Time] {
	return Kind[time.Time]{Parse: func(name string, date time.Time) (time.Time, error) {
		zone, err := parseZone(name)
		if err != nil {
			return date, err
		}
		if date.IsZero() {
			date = vm.DefaultSettings().StartDate
		}
		return date.In(zone), nil
	}}
}

var offsetPattern = regexp.MustCompile(`^(?:UTC|GMT)?([+-])(0?[0-9]|1[0-4])(?::?([0-5][0-9]))?$`)

// parseZone refuses the host's own zone, which would make a run depend on the host.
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

// Date is a day, with or without a time and an offset. It is seen in the zone that was set before it, if any.
func Date() Kind[time.Time] {
	return Kind[time.Time]{
		onlyLast: true,
		Parse: func(text string, before time.Time) (time.Time, error) {
			date, err := parseDate(text, before.Location())
			if before.IsZero() {
				return date, err
			}
			return date.In(before.Location()), err
		},
		format: func(date time.Time) []string { return []string{date.Format("2006-01-02T15:04:05.999Z07:00")} },
		check: func(flag string, date time.Time) error {
			if year := date.UTC().Year(); year < firstYear || year > lastYear {
				return fmt.Errorf("%s must be in the years %d to %d", flag, firstYear, lastYear)
			}
			return nil
		},
	}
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
	return time.Time{}, fmt.Errorf("%q is not a date such as 2025-03-30 or 2025-03-30T01:59:59+01:00", date)
}
