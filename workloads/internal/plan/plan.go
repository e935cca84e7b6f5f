// Package plan runs a program that is described as data: groups of threads that
// allocate a mix of objects in phases, and actions that happen along the way.
// Several built-in workloads are plans, and a workloads.Plan becomes one once its defaults are filled in.
package plan

import (
	"time"

	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/workloads/internal/lifetime"
)

// Limits on what a plan may ask for, well above real use.
const (
	MaxThreads    = 10000
	MaxBytes      = 1024 * units.TiB
	MaxObjectSize = units.GiB
	MaxSlots      = 1 << 16
	MaxCluster    = 1 << 20
	MaxClasses    = 10000
	MaxTexts      = 1 << 30
	MaxMutation   = 1000 // swaps per item
	MaxRate       = units.TiB
	MaxTime       = 1000 * time.Hour
)

const (
	// MinObjectSize is the size of the smallest object, in bytes.
	MinObjectSize = 16
	// The sizes of a slot or a class pointer, in bytes.
	compressedWord, fullWord = 4, 8
)

// SlotsThatFit is the most reference slots that an object of that size may have. If references
// are not compressed, the object grows to hold them.
func SlotsThatFit(size uint64) int { return min(int(size/compressedWord-1), MaxSlots) }

// UsualSlots is the default number of slots: two, if they fit whatever the size of a reference.
func UsualSlots(size uint64) int { return min(int(size/fullWord-1), 2) }

// Plan is a whole program.
type Plan struct {
	// Refuse makes the error that ends the run, out of a fault that shows only as the plan runs.
	// Only a plan with a Duration needs it.
	Refuse func(error) error

	Groups  []Group
	Actions []Action
}

// Group is some threads that do the same thing. Bytes, rates and lifetimes are
// those of the whole group, and each thread takes an even share.
type Group struct {
	Name    string
	Threads int
	Start   time.Duration // that the threads sleep first
	Repeat  int           // further rounds of the phases
	Phases  []Phase
}

// Phase is a stretch of one behaviour. It ends when either of Allocate and
// Duration that is not 0 has been reached. With no Objects it is a sleep.
type Phase struct {
	Allocate uint64
	Duration time.Duration
	Rate     uint64  // bytes allocated per second of computing; 0 for no computing
	Pace     uint64  // bytes allocated per second of the clock, with idle time between; 0 for none
	Mutation float64 // swaps of pointers between live items, per item allocated
	Release  bool    // drop every item at the end
	Objects  []Item
}

// Type is what heads an item.
type Type int

// The types of item.
const (
	Plain Type = iota
	Finalizable
	Soft
	Weak
	Phantom
	ClassLoader
	AnonymousClass
	InternedString
	Monitor
)

// TypeNames spells each Type.
var TypeNames = []string{
	"plain", "finalizable", "soft", "weak", "phantom", "class-loader", "anonymous-class", "interned-string", "monitor",
}

// IsReference reports whether the item is a reference object, with the cluster as its referent.
func (t Type) IsReference() bool { return t == Soft || t == Weak || t == Phantom }

// Item is one entry of a mix: a cluster of objects that are born and die together.
type Item struct {
	Type          Type
	Weight        float64 // relative frequency, by number
	Size, MaxSize uint64  // each object's size is uniform between them
	Slots         int
	Cluster       int // objects, as a tree that fans out by Slots
	Lifetime      lifetime.Model

	Tenured   bool           // Plain: made in tenure
	Finalize  time.Duration  // Finalizable: time that the finalizer takes
	Resurrect float64        // Finalizable: share that the finalizer makes reachable again
	Referent  lifetime.Model // Soft, Weak, Phantom: how long the cluster is also held strongly
	Classes   int            // ClassLoader: classes that it defines
	Texts     int            // InternedString: different texts to draw from

	extraCopies uint64 // in a scaled run, the items beyond itself that it stands for
	lifetimes   *deck  // nil unless there are any
}

// Verb is what an action does.
type Verb int

// The verbs.
const (
	SystemGC Verb = iota
	Idle
	SoftMax
	Checkpoint
	HeapWalk
	GCCheck
	Sample
	Compile
	Critical
	Spin
	Collect
)

// VerbNames spells each Verb.
var VerbNames = []string{
	"system-gc", "idle", "softmx", "checkpoint", "heap-walk", "gc-check", "sample", "compile", "critical", "spin",
	"collect",
}

// Lasts reports whether the verb goes on for a time.
func (v Verb) Lasts() bool { return v == Idle || v == Compile || v == Critical || v == Spin }

// Action is something done once or regularly, by the first thread to find it due.
type Action struct {
	Verb Verb
	// First and Every count ns since the start, or with ByBytes the bytes that all
	// threads have allocated. An Every of 0 means once.
	First, Every uint64
	ByBytes      bool

	For  time.Duration // for a verb that Lasts
	Size uint64        // SoftMax: the limit; Sample: the interval
}

// SoftMax is the highest soft limit on the heap that the plan sets, or 0.
func (p *Plan) SoftMax() (highest uint64) {
	for _, action := range p.Actions {
		if action.Verb == SoftMax {
			highest = max(highest, action.Size)
		}
	}
	return highest
}
