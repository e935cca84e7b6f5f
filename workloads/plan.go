package workloads

import "time"

// Plan is the content of a workload file: a program described as data, and the settings to run it with.
// Build one in Go or get it from [Read], run it through [Plan.Workload], and save it with [Plan.Write].
//
// Each field is a key of the file, with the same range. A zero field is a key that is left out, and takes
// the default. Where 0 is a value apart from the default, the field is a pointer. Sizes are in bytes.
type Plan struct {
	// Description says what the plan is for.
	Description string

	// Collector, Options, Seed and CPUs are settings of the run, which those of the caller override.
	Collector string
	Options   []string
	Seed      *uint64
	CPUs      int
	// Scale is how many objects one simulated object stands for, from 1 to 1024. The default is 1.
	Scale int
	// Heap is the suggested heap size. The default is about four times the live data.
	Heap uint64
	// Memory and Container describe the machine, as the flags of those names do.
	Memory    uint64
	Container bool
	// Costs has the constants of the cost model that differ from its defaults, each as name=time.
	Costs []string

	// Builtin is a built-in workload as NAME[:key=value,...], to run in place of Threads and Actions.
	// In a file it is the key "workload".
	Builtin string
	Threads []ThreadGroup
	Actions []Action

	// Alternatives are other programs that the plan may as well have been. They change nothing about its own run.
	Alternatives []Alternative
}

// ThreadGroup is some threads that do the same thing. The bytes, rates and
// lifetimes of its phases are those of the whole group, and each thread takes an even share.
type ThreadGroup struct {
	// Name is that of the threads, which are numbered if there are several. The default is "worker".
	Name string
	// Count is the number of threads. The default is 1.
	Count int
	// Start is the time that they sleep first.
	Start time.Duration
	// Rounds is how many times they run the phases. The default is 1.
	Rounds int
	// Phases are what they do, in order. There must be at least one.
	Phases []Phase

	blankName bool // a file gave the name as "", which is not the default
}

// Phase is a stretch of one behaviour. It ends at Allocate or Duration, whichever of those that are set comes first.
type Phase struct {
	// Name is a label, by which a path can pick the phase.
	Name string
	// Allocate is the bytes to allocate.
	Allocate uint64
	// Duration is virtual time, pauses included.
	Duration time.Duration
	// Rate is the bytes allocated per second of computing. With 0 the threads do no computing.
	Rate uint64
	// Pace is the bytes allocated per second of the clock. The threads are idle whenever they are
	// ahead of it, and catch up after a pause. With 0 they are never idle.
	Pace uint64
	// Mutation is the number of pointer swaps between live items, per item allocated.
	Mutation float64
	// Release drops every item at the end.
	Release bool
	// Objects is the mix to allocate. With none, the threads sleep.
	Objects []Item
}

// Item is one entry of a mix: a cluster of objects that are born and die together.
type Item struct {
	// Name is a label, by which a path can pick the item.
	Name string
	// Type is "plain" (the default), "finalizable", "soft", "weak", "phantom", "class-loader", "anonymous-class",
	// "interned-string" or "monitor".
	Type string
	// Weight is how often the item is drawn, by number, against the other weights.
	// The default is 1, so an item that is never to be drawn must be left out.
	Weight float64
	// Size is that of each object, header and slots included. The default is 64.
	Size uint64
	// MaxSize, if set, has each size drawn evenly from Size to this.
	MaxSize uint64
	// Slots is the number of reference slots in each object. The default is 2, if they fit.
	Slots *int
	// Cluster is the number of objects: a tree that fans out by Slots, or a list with 1 slot. The default is 1.
	Cluster int

	// Lifetime is the mean lifetime, in bytes that the group allocates.
	// With 0 the item is dropped at once, under any Model but "forever".
	Lifetime uint64
	// Model is the distribution of lifetimes: "exponential" (the default),
	// "fixed", "decay", "weibull", "pareto", "mixture" or "forever".
	Model string
	// Shape is Weibull's k, by default 0.5, or Pareto's a, by default 1.5.
	Shape float64

	// Tenured makes a plain item in tenure, as data is that was there before the run.
	Tenured bool
	// Finalize is the time that the finalizer of a finalizable item takes. The default is 1 µs.
	Finalize *time.Duration
	// Resurrect is the share of finalizable items that the finalizer makes reachable again.
	Resurrect float64
	// ReferentLifetime is the mean for which the referent of a soft, weak or phantom item is also held strongly.
	ReferentLifetime uint64
	// Classes is the number that a class-loader item defines. The default is 1.
	Classes int
	// Texts is the number of different texts that an interned-string item draws from. The default is 10000.
	Texts int
}

// Action is something done once or regularly, by the first thread to find it due.
// It is set by time or by bytes allocated. With neither, it is done once at the start.
type Action struct {
	// Do is "system-gc", "collect", "idle", "softmx", "checkpoint", "heap-walk",
	// "gc-check", "sample", "compile", "critical" or "spin". It is required.
	Do string

	// Every is the interval at which it is done again.
	Every time.Duration
	// At is when it is first done. The default is one interval in.
	At *time.Duration
	// EveryAllocated and AtAllocated are like Every and At, in bytes that all threads have allocated.
	EveryAllocated uint64
	AtAllocated    *uint64

	// For is how long idle, compile, critical and spin last. The default is 1 ms.
	For *time.Duration
	// Size is the new limit of softmx, where it is required, or the bytes
	// between the samples of sample, by default 512 KiB. 0 turns either off.
	Size *uint64
}
