package hooks

import "reflect"

// maxEventBytes is more than the size of the largest event.
const maxEventBytes = 640

// FieldSet is a set of the fields of one kind of event. The zero value is empty.
//
// A field is named by a pointer to it, such as &e.Stats.Flipped.Bytes, which must point into the event.
// A structure stands for all its fields.
type FieldSet struct {
	// bytes has a bit for each byte of the event's struct.
	bytes [maxEventBytes / 64]uint64
}

// Add puts a field of e in the set.
func (s *FieldSet) Add(e Event, field any) {
	start, end := extent(e, field)
	for word := start / 64; word*64 < end; word++ {
		s.bytes[word] |= bitsIn(word, start, end)
	}
}

// Knows reports whether an event's source told a field, or any field of a structure. A live run
// tells them all. An event that was read from a log has zeros for what the log left out:
//
//	if hooks.Knows(e, &e.StallTime) { … }
func Knows(e Event, field any) bool {
	known := e.At().Known
	if known == nil {
		return true
	}
	start, end := extent(e, field)
	for word := start / 64; word*64 < end; word++ {
		if known.bytes[word]&bitsIn(word, start, end) != 0 {
			return true
		}
	}
	return false
}

// bitsIn returns the bits of one word of a set that stand for the bytes from start to end.
func bitsIn(word, start, end uintptr) uint64 {
	first := word * 64
	return (1<<(end-first) - 1) &^ (1<<(max(start, first)-first) - 1)
}

// extent returns where a field lies in its event's struct.
func extent(e Event, field any) (start, end uintptr) {
	part := reflect.ValueOf(field)
	start = uintptr(part.UnsafePointer()) - uintptr(reflect.ValueOf(e).UnsafePointer())
	if start >= maxEventBytes {
		panic("hooks: the field is not part of the " + e.ID().String() + " event")
	}
	if _, isCount := field.(*uint64); isCount { // most are, and reflection is slow
		return start, start + 8
	}
	return start, start + part.Type().Elem().Size()
}
