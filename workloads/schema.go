package workloads

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads/internal/keys"
	"github.com/heapsim/heapsim/workloads/internal/lifetime"
	"github.com/heapsim/heapsim/workloads/internal/plan"
	"github.com/heapsim/heapsim/workloads/internal/yamlmap"
)

// This file names each key of a workload file once, with its field, range and rules.
// The same code reads, checks and writes a plan. Keys are written in the order given here.

// fileVersion is the newest version of the format.
const fileVersion = 1

// Limits that only a file has, well above real use.
const (
	maxVersion           = 1e9
	maxRounds            = 1e6
	minWeight, maxWeight = 1e-9, 1e9
)

var (
	anySize = keys.Sizes(0, plan.MaxBytes)
	anyTime = keys.Times(0, plan.MaxTime)
)

// bind fills p from the root of a file, or with a nil root checks what p holds. It returns the plan as tidy YAML.
func (p *Plan) bind(root *yaml.Node) (*yaml.Node, error) {
	var version float64
	if root == nil {
		version = fileVersion
	}
	var wrongVersion error
	var builtinLine int
	tidy, err := yamlmap.Bind(root, func(m *yamlmap.Mapping) {
		yamlmap.Field(m, "version", &version, keys.Numbers(0, maxVersion))
		switch {
		case !m.Has("version"):
			m.Refuse("version", "missing; start the file with \"version: %d\"", fileVersion)
		case m.Accepted("version") && version != fileVersion:
			problem := fmt.Sprintf("the file is of version %v, but this program reads version %d", version, fileVersion)
			wrongVersion = &keys.Error{Line: m.ValueLine("version"), Problem: problem}
		}
		p.bindSettings(m)
		p.bindProgram(m)
		p.bindAlternatives(m)
		builtinLine = m.ValueLine("workload")
	})
	if wrongVersion != nil {
		return nil, wrongVersion // another version may have other keys, so its number is the one thing to report
	}
	if err != nil {
		return nil, err
	}
	if p.Builtin != "" {
		if _, err := ParseBuiltin(p.Builtin, 0); err != nil {
			return nil, &keys.Error{Line: builtinLine, Problem: err.Error()}
		}
	}
	return tidy, nil
}

func (p *Plan) bindSettings(m *yamlmap.Mapping) {
	yamlmap.Field(m, "description", &p.Description, keys.Texts())
	yamlmap.Field(m, "collector", &p.Collector, keys.Texts())
	p.Collector = keys.Normal(p.Collector)
	yamlmap.Words(m, "options", &p.Options, "JVM options such as -Xmx64m")
	yamlmap.Optional(m, "seed", &p.Seed, keys.Seeds())
	yamlmap.Field(m, "cpus", &p.CPUs, keys.Counts(0, vm.MaxCPUs))
	yamlmap.Field(m, "scale", &p.Scale, keys.Counts(1, heap.MaxScale))
	yamlmap.Field(m, "heap", &p.Heap, anySize)
	p.bindMachine(m)
}

// bindMachine binds the keys that describe the machine, beside its CPUs.
func (p *Plan) bindMachine(m *yamlmap.Mapping) {
	yamlmap.Field(m, "memory", &p.Memory, keys.Sizes(mib, 64*units.TiB))
	yamlmap.Field(m, "container", &p.Container, keys.Switches())
	yamlmap.Words(m, "costs", &p.Costs, "costs such as markObject=60ns")
	if _, err := p.costModel(); err != nil {
		m.Refuse("costs", "%v", err)
	}
}

func (p *Plan) bindProgram(m *yamlmap.Mapping) {
	yamlmap.Field(m, "workload", &p.Builtin, keys.Texts())
	yamlmap.List(m, "threads", &p.Threads, (*ThreadGroup).bind)
	yamlmap.List(m, "actions", &p.Actions, (*Action).bind)
	if p.Builtin != "" {
		m.OnlyFor(false, "a file without a built-in workload", "threads", "actions")
		return
	}
	threads := 0
	for _, group := range p.Threads {
		threads += group.count()
	}
	if threads == 0 {
		m.Refuse("threads", "missing; give a list of threads, or name a built-in workload")
	} else if threads > plan.MaxThreads {
		m.Refuse("threads", "%d in all are more than the limit of %d", threads, plan.MaxThreads)
	}
}

func (g *ThreadGroup) bind(m *yamlmap.Mapping) {
	if g.blankName && g.Name == "" {
		m.Give("name", "", 0)
	}
	yamlmap.Field(m, "name", &g.Name, keys.Texts())
	g.blankName = m.Has("name") && g.Name == ""
	yamlmap.Field(m, "count", &g.Count, keys.Counts(1, plan.MaxThreads))
	yamlmap.Field(m, "start", &g.Start, anyTime)
	yamlmap.Field(m, "rounds", &g.Rounds, keys.Counts(1, maxRounds))
	yamlmap.List(m, "phases", &g.Phases, (*Phase).bind)
	if len(g.Phases) == 0 {
		m.Refuse("phases", "missing; threads need at least one phase")
	}
}

func (p *Phase) bind(m *yamlmap.Mapping) {
	yamlmap.Field(m, "name", &p.Name, keys.Texts())
	yamlmap.Field(m, "allocate", &p.Allocate, anySize)
	yamlmap.Field(m, "duration", &p.Duration, anyTime)
	yamlmap.Field(m, "rate", &p.Rate, keys.Rates(0, plan.MaxRate))
	yamlmap.Field(m, "pace", &p.Pace, keys.Rates(0, plan.MaxRate))
	yamlmap.Field(m, "mutation", &p.Mutation, keys.Numbers(0, plan.MaxMutation))
	yamlmap.Field(m, "release", &p.Release, keys.Switches())
	yamlmap.List(m, "objects", &p.Objects, (*Item).bind)

	m.OnlyFor(len(p.Objects) > 0, "a phase with objects", "allocate", "rate", "pace", "mutation")
	onlyReleases := p.Release && len(p.Objects) == 0
	if p.Allocate == 0 && p.Duration == 0 && !onlyReleases {
		m.Refuse("allocate", "missing; a phase needs allocate or duration to end it")
	}
}

func (it *Item) bind(m *yamlmap.Mapping) {
	yamlmap.Field(m, "name", &it.Name, keys.Texts())
	yamlmap.Field(m, "type", &it.Type, keys.Choices(plan.TypeNames))
	yamlmap.Field(m, "weight", &it.Weight, keys.Numbers(minWeight, maxWeight))
	yamlmap.Field(m, "size", &it.Size, keys.Sizes(plan.MinObjectSize, plan.MaxObjectSize))
	yamlmap.Field(m, "max-size", &it.MaxSize, keys.Sizes(it.size(), plan.MaxObjectSize))
	yamlmap.Optional(m, "slots", &it.Slots, keys.Counts(0, plan.SlotsThatFit(it.size())))
	yamlmap.Field(m, "cluster", &it.Cluster, keys.Counts(1, plan.MaxCluster))
	if it.Cluster > 1 && it.slots() == 0 {
		m.Refuse("cluster", "objects need slots to form a cluster")
	}
	it.bindLifetime(m)

	kind := it.kind()
	yamlmap.Field(m, "tenured", &it.Tenured, keys.Switches())
	m.OnlyFor(kind == plan.Plain, "type plain", "tenured")
	yamlmap.Optional(m, "finalize", &it.Finalize, anyTime)
	yamlmap.Field(m, "resurrect", &it.Resurrect, keys.Shares())
	m.OnlyFor(kind == plan.Finalizable, "type finalizable", "finalize", "resurrect")
	yamlmap.Field(m, "referent-lifetime", &it.ReferentLifetime, anySize)
	m.OnlyFor(kind.IsReference(), "types soft, weak and phantom", "referent-lifetime")
	yamlmap.Field(m, "classes", &it.Classes, keys.Counts(1, plan.MaxClasses))
	m.OnlyFor(kind == plan.ClassLoader, "type class-loader", "classes")
	yamlmap.Field(m, "texts", &it.Texts, keys.Counts(1, plan.MaxTexts))
	m.OnlyFor(kind == plan.InternedString, "type interned-string", "texts")
}

func (it *Item) bindLifetime(m *yamlmap.Mapping) {
	// Beside a model, a file has to spell out a lifetime of 0. Go cannot tell that from none.
	if it.Lifetime == 0 && it.Model != "" && keys.Normal(it.Model) != lifetime.FamilyNames[lifetime.Forever] {
		m.Give("lifetime", "0", 0)
	}
	yamlmap.Field(m, "lifetime", &it.Lifetime, anySize)
	yamlmap.Field(m, "model", &it.Model, keys.Choices(lifetime.FamilyNames))
	yamlmap.Field(m, "shape", &it.Shape, lifetime.Shapes)

	family := lifetime.Named(it.Model)
	family.CheckShape(&m.Set, it.Shape)
	m.OnlyFor(family != lifetime.Forever, "items that die", "lifetime")
	if m.Has("model") && family != lifetime.Forever && !m.Has("lifetime") {
		m.Refuse("model", "needs a lifetime")
	}
}

func (a *Action) bind(m *yamlmap.Mapping) {
	yamlmap.Field(m, "do", &a.Do, keys.Choices(plan.VerbNames))
	if !m.Has("do") {
		m.Refuse("do", "missing; want one of %s", strings.Join(plan.VerbNames, ", "))
	}
	yamlmap.Field(m, "every", &a.Every, anyTime)
	yamlmap.Optional(m, "at", &a.At, anyTime)
	yamlmap.Field(m, "every-allocated", &a.EveryAllocated, anySize)
	yamlmap.Optional(m, "at-allocated", &a.AtAllocated, anySize)
	byBytes := m.Has("at-allocated") || m.Has("every-allocated")
	m.OnlyFor(!byBytes, "an action that is not set by bytes allocated", "at", "every")

	verb := a.verb()
	yamlmap.Optional(m, "for", &a.For, anyTime)
	m.OnlyFor(verb.Lasts(), "idle, compile, critical and spin", "for")
	yamlmap.Optional(m, "size", &a.Size, anySize)
	m.OnlyFor(verb == plan.SoftMax || verb == plan.Sample, "softmx and sample", "size")
	if verb == plan.SoftMax && a.Size == nil {
		m.Refuse("size", "missing; softmx needs the new limit")
	}
}
