package jvmopt

import (
	"errors"
	"fmt"
	"strings"
)

// MessageID names one of the messages with which the real VM refuses to start.
type MessageID string

// The messages, from upstream's j9vm.nls and j9modron.nls.
const (
	Unrecognised      MessageID = "JVMJ9VM007E"
	CannotInitialise  MessageID = "JVMJ9VM015W"
	BelowLeast        MessageID = "JVMJ9GC017E"
	TooSmallForOther  MessageID = "JVMJ9GC018E"
	TooLargeForOther  MessageID = "JVMJ9GC019E"
	TooLargeForHeap   MessageID = "JVMJ9GC020E"
	NotEqual          MessageID = "JVMJ9GC021E"
	SumTooLarge       MessageID = "JVMJ9GC022E"
	SumNotEqual       MessageID = "JVMJ9GC023E"
	SumAboveHeap      MessageID = "JVMJ9GC024E"
	Malformed         MessageID = "JVMJ9GC027E"
	Overflows         MessageID = "JVMJ9GC028E"
	TooClose          MessageID = "JVMJ9GC030E"
	Exclusive         MessageID = "JVMJ9GC031E"
	FractionOutside   MessageID = "JVMJ9GC033E"
	IntegerOutside    MessageID = "JVMJ9GC034E"
	NotANumber        MessageID = "JVMJ9GC035E"
	NotAbove          MessageID = "JVMJ9GC036E"
	UnknownItem       MessageID = "JVMJ9GC040E"
	SumTooSmall       MessageID = "JVMJ9GC042E"
	GreaterThanOther  MessageID = "JVMJ9GC057E"
	CollectorNotBegun MessageID = "JVMJ9GC070E"
	NoCheckpoints     MessageID = "JVMJ9GC090E"
)

// RefusalError is a reason why the real VM would not start.
type RefusalError struct {
	ID     MessageID
	Reason string
}

// Refuse returns a refusal whose reason is formatted as by fmt.Sprintf.
func Refuse(id MessageID, format string, args ...any) *RefusalError {
	return &RefusalError{id, fmt.Sprintf(format, args...)}
}

func (r *RefusalError) Error() string {
	return fmt.Sprintf("%s (the real VM refuses this with %s)", r.Reason, r.ID)
}

// mostErrors keeps a file that holds no options at all from filling the screen.
const mostErrors = 50

// multipleErrors is several errors, shown one to a line.
type multipleErrors []error

// Join returns nil, the only error, or all of them as one list. It leaves out those that are nil.
func Join(errs ...error) error {
	var all multipleErrors
	for _, err := range errs {
		if list, ok := errors.AsType[multipleErrors](err); ok {
			all = append(all, list...)
		} else if err != nil {
			all = append(all, err)
		}
	}
	switch len(all) {
	case 0:
		return nil
	case 1:
		return all[0]
	default:
		return all
	}
}

func (l multipleErrors) Unwrap() []error { return l }

func (l multipleErrors) Error() string {
	lines := []string{fmt.Sprintf("the options have %d faults:", len(l))}
	for _, err := range l[:min(len(l), mostErrors)] {
		lines = append(lines, "  "+err.Error())
	}
	if len(l) > mostErrors {
		lines = append(lines, fmt.Sprintf("  and %d more", len(l)-mostErrors))
	}
	return strings.Join(lines, "\n")
}
