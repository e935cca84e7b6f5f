package hooks

import "reflect"

// maxEventBytes is more than the size of the largest event.
const maxEventBytes = 640

// FieldSet is a set of the fields of one kind of event. The zero value is empty.
//
// A field is named by a pointer to it, such as &e.Stats.Flipped.Bytes. A structure stands for all its fields.
type FieldSet struct {
	// bytes has a bit for each byte of the event's struct.
	bytes [maxEventBytes / 64]uint64
}

// Add puts a field of e in the set. It panics if field does not point into e.
func (s *FieldSet) Add(e Event, field any) {
	for at, end := extent(e, field); at < end; at++ {
		s.bytes[at/64] |= 1 << (at % 64)
	}
}

// Knows reports whether an event's source told a field, or any field of a structure. A live run
// tells them all. An event that was read from a log has zeros for what the log left out:
//
//	if hooks.Knows(e, &e.StallTime) { … }
//
// It panics if field does not point into e.
func Knows(e Event, field any) bool {
	known := e.At().Known
	if known == nil {
		return true
	}
	for at, end := extent(e, field); at < end; at++ {
		if known.bytes[at/64]&(1<<(at%64)) != 0 {
			return true
		}
	}
	return false
}

// extent returns where a field lies in its event's struct.
func extent(e Event, field any) (start, end uintptr) {
	whole, part := reflect.ValueOf(e), reflect.ValueOf(field)
	start = part.Pointer() - whole.Pointer()
	if start >= whole.Type().Elem().Size() {
		panic("hooks: the field is not part of the " + e.ID().String() + " event")
	}
	return start, start + part.Type().Elem().Size()
}
