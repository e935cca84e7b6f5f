package playground

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/workloads"
)

const mib = units.MiB

// start is where the sliders stand when a workload is chosen. The workloads' own defaults take seconds
// in a browser, so these are smaller: a few hundred thousand objects, in a heap that they fill many times.
type start struct {
	heap, live uint64
	// workKey is the key that says how much the program does, and work its value. Some programs have none.
	workKey string
	work    uint64
	// keys are fixed. They include each default that would otherwise follow the live size.
	keys []string
}

var starts = map[string]start{
	"demo":              {heap: 6 * mib, live: 1 * mib, workKey: "total", work: 24 * mib},
	"gcbench":           {heap: 8 * mib, keys: []string{"stretch=14", "array=50000"}},
	"binary-trees":      {heap: 4 * mib, keys: []string{"depth=12"}},
	"gcold":             {heap: 8 * mib, live: 2 * mib, workKey: "steps", work: 48},
	"splay":             {heap: 5 * mib, live: 5 * mib / 4, workKey: "runs", work: 18},
	"hyperalloc":        {heap: 16 * mib, live: 4 * mib, workKey: "duration", work: 45e6},
	"lru":               {heap: 8 * mib, live: 2 * mib, workKey: "requests", work: 12000},
	"lifetimes":         {heap: 6 * mib, live: 3 * mib / 2, workKey: "total", work: 10 * mib},
	"mixed":             {heap: 8 * mib, live: 2 * mib, workKey: "total", work: 16 * mib},
	"leak":              {heap: 12 * mib, live: 4 * mib, workKey: "total", work: 20 * mib},
	"fragmenter":        {heap: 16 * mib, live: 4 * mib, workKey: "total", work: 64 * mib, keys: []string{"large-size=2m"}},
	"class-churn":       {heap: 6 * mib, live: 1 * mib, workKey: "total", work: 12 * mib, keys: []string{"system-gc=5m"}},
	"soft-cache":        {heap: 16 * mib, workKey: "requests", work: 12000, keys: []string{"entries=4096"}},
	"finalizer-backlog": {heap: 8 * mib, live: 1 * mib, workKey: "total", work: 16 * mib},
	"cycles":            {heap: 4 * mib, workKey: "total", work: 16 * mib},
	"queue":             {heap: 4 * mib, workKey: "total", work: 16 * mib},
}

// program is a workload as the playground offers it.
type program struct {
	workloads.Definition
	start
}

func programs() []program {
	var all []program
	for _, definition := range workloads.All() {
		all = append(all, program{definition, starts[definition.Name]})
	}
	return all
}

// key describes one of the workload's keys. It is the zero Key if there is no such.
func (p program) key(name string) workloads.Key {
	if i := slices.IndexFunc(p.Keys, func(k workloads.Key) bool { return k.Name == name }); i >= 0 {
		return p.Keys[i]
	}
	return workloads.Key{}
}

// spec spells the workload out. It gives every size, since one left to its default would shrink to fit a small heap.
func (p program) spec(live uint64, rate string, work float64) string {
	var keys []string
	if p.LiveKey != "" {
		keys = append(keys, p.LiveKey+"="+units.OptionSize(live))
	}
	if p.RateKey != "" && rate != "" {
		keys = append(keys, p.RateKey+"="+rate)
	}
	if p.workKey != "" {
		keys = append(keys, p.workKey+"="+p.spellWork(max(uint64(work*float64(p.work)), 1)))
	}
	return p.Name + ":" + strings.Join(slices.Concat(keys, p.keys), ",")
}

func (p program) spellWork(amount uint64) string {
	switch p.key(p.workKey).Kind {
	case "size":
		return units.OptionSize(amount)
	case "time":
		return fmt.Sprintf("%gms", float64(amount)/1e6)
	}
	return strconv.FormatUint(amount, 10)
}
