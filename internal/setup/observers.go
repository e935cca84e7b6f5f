package setup

import (
	"time"

	"github.com/heapsim/heapsim/vm"
)

// JoinObservers returns an observer that serves both. A function that neither has stays nil, and so costs nothing.
func JoinObservers(first, second vm.Observer) vm.Observer {
	joined := vm.Observer{
		Start: both(first.Start, second.Start), Decision: both(first.Decision, second.Decision),
		Inspection: both(first.Inspection, second.Inspection),
	}
	switch {
	case first.Slice == nil:
		joined.Slice = second.Slice
	case second.Slice == nil:
		joined.Slice = first.Slice
	default:
		joined.Slice = func(t *vm.Thread, start, end time.Duration) {
			first.Slice(t, start, end)
			second.Slice(t, start, end)
		}
	}
	return joined
}

func both[T any](first, second func(T)) func(T) {
	switch {
	case first == nil:
		return second
	case second == nil:
		return first
	}
	return func(arg T) {
		first(arg)
		second(arg)
	}
}
