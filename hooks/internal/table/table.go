// Package table is the one description of every hook. The event structs, the
// Hooks struct, the catalogue and the reference page are generated from it.
package table

import (
	"cmp"
	"slices"
	"strings"
)

// Event describes one hook.
type Event struct {
	Name     string // upstream's name without "J9HOOK_MM_"
	Number   int    // position in its definition file, from 1
	Policies string // letters of the policies that fire it; see Policies
	Closes   string // the start event that this one ends
	When     string // completes the sentence "It fires ..."
	Chatty   bool   // fires for each cache or each object
	Dormant  bool   // upstream defines it and never fires it
	Fields   []Field
}

// Struct describes a structure that several payloads share.
type Struct struct {
	Name   string
	Doc    string // completes the sentence "Name ..."
	Fields []Field
}

// Field describes one value of a payload.
type Field struct {
	Name      string // the name in the definition file and in recordings
	Type      string // the Go type
	Unit      string
	Doc       string
	Fill      string // what Fire stores when the site leaves the field zero
	Extension bool   // absent from the definition file
	Zero      bool   // always zero: upstream leaves it so, unless Doc says otherwise
	Return    bool   // the firing site reads it back
}

// Policy is one of upstream's collectors.
type Policy struct {
	Letter rune   // stands for it in Event.Policies
	Name   string // as it follows "-Xgcpolicy:"
	Family string // the hooks.Family constant that describes its events
}

// Policies returns upstream's collectors. The catalogue's lists of policies and hooks.FamilyOf come from it.
func Policies() []Policy {
	return []Policy{
		{'T', "optthruput", "FamilyFlat"},
		{'A', "optavgpause", "FamilyFlat"},
		{'G', "gencon", "FamilyGenerational"},
		{'N', "nogc", "FamilyNoGC"},
		{'B', "balanced", "FamilyBalanced"},
		{'M', "metronome", "FamilyMetronome"},
	}
}

// Interface names the definition file that holds the event.
func (e Event) Interface() string {
	switch {
	case strings.HasPrefix(e.Name, "OMR_"):
		return "omrmm"
	case strings.HasPrefix(e.Name, "PRIVATE_"):
		return "omrmmprivate"
	}
	return "j9mm"
}

// Area is a group of hooks that belong together.
type Area struct {
	Title  string
	Events []Event
}

// Areas returns every hook, in the order in which to read about them.
func Areas() []Area {
	return []Area{
		{"The heap and its size", lifetime}, {"Pauses and cycles", cycles}, {"Allocation", allocation},
		{"Mark, sweep and compact", phases}, {"The scavenger", scavenger}, {"Concurrent work", concurrent},
		{"Balanced", balanced}, {"Metronome", metronome}, {"The Java layer", java},
	}
}

// Events returns every hook, by definition file and then by number.
func Events() []Event {
	var all []Event
	for _, area := range Areas() {
		all = append(all, area.Events...)
	}
	slices.SortFunc(all, func(a, b Event) int {
		return cmp.Or(cmp.Compare(a.Interface(), b.Interface()), cmp.Compare(a.Number, b.Number))
	})
	return all
}

// Structs returns the shared structures.
func Structs() []Struct {
	return slices.Concat(heapStructs, workStructs)
}

var (
	thread    = Field{Name: "currentThread", Type: "ThreadID", Fill: "o.ThreadID", Doc: "the thread that fired the event"}
	omrThread = Field{Name: "omrVMThread", Type: "ThreadID", Fill: "o.ThreadID", Doc: thread.Doc}
	timestamp = Field{Name: "timestamp", Type: "int64", Unit: "ns", Fill: "o.Clock", Doc: "the high-resolution clock"}
	eventID   = Field{Name: "eventid", Type: "uint64", Fill: "number", Doc: "the event's number in its interface"}
)

func fields(list ...Field) []Field { return list }

// stamped starts a payload with the three fields that most events share.
func stamped(rest ...Field) []Field {
	return append([]Field{thread, timestamp, eventID}, rest...)
}

func omrStamped(rest ...Field) []Field {
	return append([]Field{omrThread, timestamp, eventID}, rest...)
}

func of(typ, name, doc string) Field { return Field{Name: name, Type: typ, Doc: doc} }

func measure(typ, unit string) func(name, doc string) Field {
	return func(name, doc string) Field { return Field{Name: name, Type: typ, Unit: unit, Doc: doc} }
}

var (
	count   = measure("uint64", "")
	size    = measure("uint64", "bytes")
	nanos   = measure("int64", "ns")
	micros  = measure("int64", "µs")
	percent = measure("uint64", "percent")
	share   = measure("float64", "percent")
	address = measure("Address", "")
	flag    = measure("Flag", "")
	boolean = measure("bool", "")
	text    = measure("string", "")
)

// handle stands for a pointer to something of which a run has exactly one.
func handle(name, what string) Field {
	return Field{Name: name, Type: "uint64", Fill: "1", Doc: "the id of " + what + ", always 1"}
}

func ext(f Field) Field {
	f.Extension = true
	return f
}

func zero(f Field) Field {
	f.Zero = true
	return f
}

func returned(f Field) Field {
	f.Return = true
	return f
}
