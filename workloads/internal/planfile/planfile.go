// Package planfile reads workload files: YAML that describes a plan, and the
// collector and options to run it with.
package planfile

import (
	"io"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads/internal/keys"
	"github.com/heapsim/heapsim/workloads/internal/lifetime"
	"github.com/heapsim/heapsim/workloads/internal/plan"
)

// version is the newest version of the format.
const version = 1

// File is the content of a workload file. It has either a Plan or a Builtin.
type File struct {
	Plan        plan.Plan
	Builtin     string // NAME:key=value,...
	BuiltinLine int

	Collector string
	Options   []string
	Seed      *uint64
	CPUs      int
	Heap      uint64
}

// Read reads a file from UTF-8 text. A fault in the text is a *keys.Error.
func Read(r io.Reader) (*File, error) {
	root, err := readDocument(r)
	if err != nil {
		return nil, err
	}
	var file File
	var wrongVersion error
	err = readSection(root, func(s *section) {
		// Another version may have other keys, so its number is the one thing to report.
		if v := s.Number("version", version, 0, 1e9, "version of the format; required"); v != version {
			wrongVersion = problem(s.nodes["version"].Line, "the file is of version %v, but this program reads version %d", v, version)
		}
		if !s.Has("version") {
			s.Refuse("version", "missing; start the file with \"version: %d\"", version)
		}
		file.readSettings(s)
		file.readProgram(s)
	})
	if wrongVersion != nil {
		return nil, wrongVersion
	}
	return &file, err
}

func (f *File) readSettings(s *section) {
	s.Text("description", "", "what the file is for")
	f.Collector = keys.Normal(s.Text("collector", "", "the collector, as for -collector"))
	for _, node := range s.list("options", "JVM options, as a list or on one line") {
		switch option := resolve(node); {
		case option.Kind != yaml.ScalarNode:
			s.Keep(problem(node.Line, "options: want JVM options such as -Xmx64m, with no space after a colon"))
		case option == s.nodes["options"]:
			f.Options = strings.Fields(option.Value)
		default:
			f.Options = append(f.Options, strings.TrimSpace(option.Value))
		}
	}
	if seed := s.Seed("seed", "the random seed, as for -seed"); s.Has("seed") {
		f.Seed = &seed
	}
	f.CPUs = s.Count("cpus", 0, 0, vm.MaxCPUs, "simulated CPUs, as for -cpus")
	f.Heap = s.Size("heap", 0, 0, plan.MaxBytes, "suggested heap; 0 works it out from the lifetimes")
}

func (f *File) readProgram(s *section) {
	f.Builtin = s.Text("workload", "", "a built-in workload to run in place of threads, as for -workload")
	f.Plan.Groups = readList(s, "threads", "groups of threads", readGroup)
	f.Plan.Actions = readList(s, "actions", "things that happen at set moments", readAction)
	if f.Builtin != "" {
		f.BuiltinLine = s.nodes["workload"].Line
		s.onlyFor(false, "a file without a built-in workload", "threads", "actions")
		return
	}
	threads := 0
	for _, group := range f.Plan.Groups {
		threads += group.Threads
	}
	if threads == 0 {
		s.Refuse("threads", "missing; give a list of threads, or name a built-in workload")
	} else if threads > plan.MaxThreads {
		s.Refuse("threads", "%d in all are more than the limit of %d", threads, plan.MaxThreads)
	}
}

func readGroup(s *section) plan.Group {
	group := plan.Group{
		Name:    s.Text("name", "worker", "name of the threads, which are numbered if there are several"),
		Threads: s.Count("count", 1, 1, plan.MaxThreads, "threads in the group"),
		Start:   s.Time("start", 0, 0, plan.MaxTime, "time that the threads sleep first"),
		Repeat:  s.Count("rounds", 1, 1, 1e6, "times that the phases are run") - 1,
		Phases:  readList(s, "phases", "what the threads do, in order", readPhase),
	}
	if len(group.Phases) == 0 {
		s.Refuse("phases", "missing; threads need at least one phase")
	}
	return group
}

func readPhase(s *section) plan.Phase {
	s.Text("name", "", "a label for the reader")
	phase := plan.Phase{
		Allocate: s.Size("allocate", 0, 0, plan.MaxBytes, "end the phase when the group has allocated this much"),
		Duration: s.Time("duration", 0, 0, plan.MaxTime, "end the phase after this time"),
		Rate:     s.Rate("rate", 0, 0, plan.MaxRate, "bytes that the group allocates per second of computing; 0 for no computing"),
		Mutation: s.Number("mutation", 0, 0, 1000, "pointer swaps between live items, per item allocated"),
		Release:  s.Switch("release", false, "drop every item at the end of the phase"),
		Objects:  readList(s, "objects", "the mix of items to allocate; with none, the threads sleep", readItem),
	}
	s.onlyFor(len(phase.Objects) > 0, "a phase with objects", "allocate", "rate", "mutation")
	if phase.Allocate == 0 && phase.Duration == 0 && (len(phase.Objects) > 0 || !phase.Release) {
		s.Refuse("allocate", "missing; a phase needs allocate or duration to end it")
	}
	return phase
}

func readItem(s *section) plan.Item {
	it := plan.Item{
		Type:   plan.Type(s.Choice("type", int(plan.Plain), plan.TypeNames, "what heads the item")),
		Weight: s.Number("weight", 1, 1e-9, 1e9, "how often the item is drawn, against the other weights"),
		Size:   s.Size("size", 64, 16, plan.MaxObjectSize, "size of each object, header and slots included"),
	}
	it.MaxSize = s.Size("max-size", it.Size, it.Size, plan.MaxObjectSize, "draw sizes evenly from size to this")
	room := min(int(it.Size/8-1), plan.MaxSlots)
	it.Slots = s.Count("slots", 2, 0, room, "reference slots in each object, as many as fit in size")
	it.Cluster = s.Count("cluster", 1, 1, plan.MaxCluster, "objects in the item: a tree that fans out by slots, or a list with 1 slot")
	if it.Cluster > 1 && it.Slots == 0 {
		s.Refuse("cluster", "objects need slots to form a cluster")
	}

	mean := s.Size("lifetime", 0, 0, plan.MaxBytes, "mean lifetime, in bytes that the group allocates")
	family, shape := lifetime.ReadFamily(&s.Set)
	it.Lifetime = lifetime.New(family, float64(mean), shape)
	s.onlyFor(family != lifetime.Forever, "items that die", "lifetime")
	if s.Has("model") && family != lifetime.Forever && !s.Has("lifetime") {
		s.Refuse("model", "needs a lifetime")
	}

	it.Finalize = s.Time("finalize", time.Microsecond, 0, plan.MaxTime, "finalizable: time that the finalizer takes")
	it.Resurrect = s.Share("resurrect", 0, "finalizable: share that the finalizer makes reachable again")
	s.onlyFor(it.Type == plan.Finalizable, "type finalizable", "finalize", "resurrect")
	strong := s.Size("referent-lifetime", 0, 0, plan.MaxBytes, "soft, weak, phantom: mean time in bytes that the referent is also held strongly")
	it.Referent = lifetime.New(lifetime.Exponential, float64(strong), 0)
	s.onlyFor(it.Type.IsReference(), "types soft, weak and phantom", "referent-lifetime")
	it.Classes = s.Count("classes", 1, 1, plan.MaxClasses, "class-loader: classes that it defines")
	s.onlyFor(it.Type == plan.ClassLoader, "type class-loader", "classes")
	return it
}

func readAction(s *section) plan.Action {
	a := plan.Action{Verb: plan.Verb(s.Choice("do", int(plan.SystemGC), plan.VerbNames, "what happens; required"))}
	if !s.Has("do") {
		s.Refuse("do", "missing; want one of %s", strings.Join(plan.VerbNames, ", "))
	}
	every := s.Time("every", 0, 0, plan.MaxTime, "do it again at this interval")
	at := s.Time("at", time.Duration(every), 0, plan.MaxTime, "first do it at this time; one interval in unless given")
	everyBytes := s.Size("every-allocated", 0, 0, plan.MaxBytes, "like every, in bytes that all threads allocate")
	atBytes := s.Size("at-allocated", everyBytes, 0, plan.MaxBytes, "like at, in bytes that all threads allocate")
	a.First, a.Every = uint64(at), uint64(every)
	if a.ByBytes = s.Has("at-allocated") || s.Has("every-allocated"); a.ByBytes {
		a.First, a.Every = atBytes, everyBytes
	}
	s.onlyFor(!a.ByBytes, "an action that is not set by bytes allocated", "at", "every")

	a.For = s.Time("for", time.Millisecond, 0, plan.MaxTime, "idle, compile, critical, spin: how long it lasts")
	s.onlyFor(a.Verb.Lasts(), "idle, compile, critical and spin", "for")
	a.Size = s.Size("size", 512*units.KiB, 0, plan.MaxBytes, "softmx: the new limit, required; sample: bytes between samples; 0 turns either off")
	s.onlyFor(a.Verb == plan.SoftMax || a.Verb == plan.Sample, "softmx and sample", "size")
	if a.Verb == plan.SoftMax && !s.Has("size") {
		s.Refuse("size", "missing; softmx needs the new limit")
	}
	return a
}
