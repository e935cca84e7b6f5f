package report

import "slices"

// sample keeps evenly spaced items out of a stream of unknown length. Whenever it is full, it
// drops every other item and doubles its stride.
type sample[T any] struct {
	limit  int
	stride int
	kept   []numbered[T]
}

type numbered[T any] struct {
	number int
	item   T
}

func newSample[T any](limit int) sample[T] { return sample[T]{limit: limit, stride: 1} }

// wants reports whether an item with that number would be kept.
func (s *sample[T]) wants(number int) bool { return number%s.stride == 0 }

// add offers an item. Several may share a number, and then stay or go together.
func (s *sample[T]) add(number int, item T) {
	if !s.wants(number) {
		return
	}
	s.kept = append(s.kept, numbered[T]{number, item})
	for len(s.kept) > s.limit && s.stride <= number {
		s.halve()
	}
}

// halve drops every other item.
func (s *sample[T]) halve() {
	s.stride *= 2
	s.kept = slices.DeleteFunc(s.kept, func(n numbered[T]) bool { return !s.wants(n.number) })
}

func (s *sample[T]) items() []T {
	items := make([]T, len(s.kept))
	for i, n := range s.kept {
		items[i] = n.item
	}
	return items
}
