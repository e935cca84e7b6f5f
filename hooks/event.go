package hooks

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// Event is a pointer to one of the event structs, such as *[ScavengeEnd].
type Event interface {
	// ID identifies the hook.
	ID() ID
	// At gives access to the event's stamp.
	At() *Stamp
	// String gives the event on one line.
	String() string

	fill(Origin)
}

// Stamp says when and where an event fired. It is no part of upstream's payload.
type Stamp struct {
	Time      int64  // virtual nanoseconds since the run began; never falls
	Allocated uint64 // bytes allocated so far
	Thread    string // name of the firing thread

	// Known is nil in a live run. In an event that was read from a log, it holds the fields that
	// the log told: ask [Knows]. Events share it, so it must not be changed.
	Known *FieldSet
	// Date is 0 in a live run. In an event that was read from a log, it is the log's local date in
	// Unix milliseconds, as if the zone were UTC. Unlike Time it can fall, when the clock is set back.
	Date int64
}

// At returns the stamp itself, for code that holds an [Event].
func (s *Stamp) At() *Stamp { return s }

func (s *Stamp) fill(from Stamp) {
	fillIfZero(&s.Time, from.Time)
	fillIfZero(&s.Allocated, from.Allocated)
	fillIfZero(&s.Thread, from.Thread)
}

// Origin is what a virtual machine knows at the moment when a hook fires.
type Origin struct {
	Stamp
	ThreadID ThreadID
	Clock    int64 // the payload's timestamp: Time, unless a fault has set the clock back
}

func fillIfZero[T comparable](field *T, value T) {
	var unset T
	if *field == unset {
		*field = value
	}
}

// Clone returns a copy of e that a listener may keep.
func Clone(e Event) Event {
	clone := e.ID().New()
	reflect.ValueOf(clone).Elem().Set(reflect.ValueOf(e).Elem())
	return clone
}

// ThreadID identifies a simulated thread. IDs count from 1; 0 is no thread.
type ThreadID uint64

// Address is a simulated address. In JSON it is a string such as "0x1f40".
type Address uint64

// String gives the address in hexadecimal.
func (a Address) String() string { return "0x" + strconv.FormatUint(uint64(a), 16) }

// MarshalText implements [encoding.TextMarshaler].
func (a Address) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (a *Address) UnmarshalText(text []byte) error {
	digits, prefixed := strings.CutPrefix(strings.ToLower(string(text)), "0x")
	value, err := strconv.ParseUint(digits, 16, 64)
	if err != nil || !prefixed {
		return fmt.Errorf("%q is not an address such as \"0x1f40\"", text)
	}
	*a = Address(value)
	return nil
}

// Flag is a truth value that upstream holds in an integer. In JSON it is 0 or 1.
type Flag bool

// MarshalJSON implements [encoding/json.Marshaler].
func (f Flag) MarshalJSON() ([]byte, error) {
	if f {
		return []byte("1"), nil
	}
	return []byte("0"), nil
}

// UnmarshalJSON implements [encoding/json.Unmarshaler]. It also takes true and false, and null for unknown.
func (f *Flag) UnmarshalJSON(text []byte) error {
	switch string(text) {
	case "1", "true":
		*f = true
	case "0", "false":
		*f = false
	case "null":
	default:
		return fmt.Errorf("%s is not a flag: want 0 or 1", text)
	}
	return nil
}
