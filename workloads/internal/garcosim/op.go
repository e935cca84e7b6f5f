// Package garcosim parses allocation traces in the GarCoSim format. It knows the
// syntax only; what an operation means is up to the caller.
package garcosim

import "fmt"

// Kind is the letter that starts a line.
type Kind byte

// The kinds of operation. Reads, primitive stores and locks change no
// reference, and all arrive as Touch.
const (
	Allocate    Kind = 'a' // allocate Object with Size bytes and Index null slots
	AddRoot     Kind = '+' // root Object once more in Thread
	RemoveRoot  Kind = '-' // root Object once less in Thread
	Store       Kind = 'w' // store Object, or null for 0, in slot Index of object Target
	StoreStatic Kind = 'c' // store Object, or null for 0, in field Index of class Target
	Touch       Kind = 'r' // use Object, or no object for 0
)

// Op is one line of a trace. Fields that its Kind does not use hold no meaning.
type Op struct {
	Kind   Kind
	Thread uint32
	Line   uint64 // counted from 1
	Object uint64
	Target uint64
	Index  uint64
	Size   uint64
}

// SyntaxError is a line that the format does not allow.
type SyntaxError struct {
	Line    uint64
	Problem string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Problem) }
