package sketch

import (
	"cmp"
	"fmt"
)

// The limits keep a drawing readable on a phone, and its address short enough to send.
const (
	maxObjects     = 12 // those that the program makes included
	maxStores      = 24
	maxCollections = 8
	slotsPerObject = 2
	// The board is a grid of cells, with one root above each column.
	columns   = 4
	cells     = 4 * columns
	rootCount = columns
)

// Sketch is a drawing, and what is to happen to it. An object is named by a capital letter, and "" is null.
type Sketch struct {
	// Example is the one that the sketch began as, or "".
	Example   string `json:"example"`
	Collector string `json:"collector"`
	Barrier   bool   `json:"barrier"`

	Objects []Drawn           `json:"objects"`
	Roots   [rootCount]string `json:"roots"`

	Collections []Extent `json:"collections"`
	Stores      []Store  `json:"stores"`
	// Step is the one that the page shows.
	Step int `json:"step"`

	collector *collector
}

// Drawn is an object of the drawing.
type Drawn struct {
	Name  string                 `json:"name"`
	Cell  int                    `json:"cell"`
	Slots [slotsPerObject]string `json:"slots"`
}

// Extent says how a collection comes about.
type Extent string

const (
	// Usual is the collector's everyday collection.
	Usual Extent = "usual"
	// Full is the one that the program gets by asking. It covers the whole heap in one pause.
	Full Extent = "full"
)

// Turn names a moment at which the program runs. Unlike a step's number, it means much the same
// with the barrier on or off, and under another collector.
type Turn struct {
	// Collection is the one that is under way or comes next, counted from 1.
	Collection int `json:"collection"`
	// Gap is 0 before that collection, and then counts the gaps in its work.
	Gap int `json:"gap"`
}

func (t Turn) after(other Turn) bool {
	return cmp.Or(cmp.Compare(t.Collection, other.Collection), cmp.Compare(t.Gap, other.Gap)) > 0
}

// Place holds a pointer. It is a slot of an object, or a root if Holder is "".
type Place struct {
	Holder string `json:"holder"`
	Index  int    `json:"index"`
}

func (p Place) String() string {
	if p.Holder == "" {
		return fmt.Sprintf("root%d", p.Index+1)
	}
	return fmt.Sprintf("%s.%d", p.Holder, p.Index+1)
}

// Store is a pointer that the program changes: at its Turn, or at the first one after it.
type Store struct {
	Turn   Turn   `json:"turn"`
	Place  Place  `json:"place"`
	Target string `json:"target"`
	// New says that the program first allocates the target, which is drawn in Cell.
	New  bool `json:"new"`
	Cell int  `json:"cell"`
}

func (s Store) String() string {
	if s.New {
		return fmt.Sprintf("%v = new %s", s.Place, s.Target)
	}
	return fmt.Sprintf("%v = %s", s.Place, cmp.Or(s.Target, "null"))
}
