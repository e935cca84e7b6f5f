package fit

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/workloads"
)

const (
	groupName = "app"
	// Real objects die in clumps of about this many bytes. Single ones would leave holes too small to use.
	clusterBytes = 1 << 10
	slots        = 3
	// leastShare is the part of a phase's bytes below which a class is left out.
	leastShare  = 1e-6
	mostThreads = 64
	longestIdle = 1000 * time.Hour
)

// A writer turns a program into the plan of a workload file.
type writer struct {
	log          *History
	sizes        sizes
	clusterBytes uint64
	// settings has all of the plan but its threads and actions.
	settings workloads.Plan
}

func (w *writer) plan(p *program) *workloads.Plan {
	plan := w.settings
	group := workloads.ThreadGroup{Name: groupName, Count: w.threads()}
	if p.initial > 0 {
		// Passing it through the nursery would add collections, and make the collector expect heavy promotion.
		items := w.items(p, shares{lasting: 1})
		for i := range items {
			items[i].Tenured = true
		}
		group.Phases = append(group.Phases, workloads.Phase{Name: "data from before the log", Allocate: roundSize(p.initial), Objects: items})
	}
	for k, span := range p.phases {
		bytes := span.to - span.from
		phase := workloads.Phase{
			Allocate: exact.RoundUp(uint64(bytes), 1<<10), Pace: min(max(1, roundSize(p.burst*bytes/span.length.Seconds())), units.TiB),
			Objects: w.items(p, p.shares[k]), Mutation: w.mutation(span),
		}
		phase.Objects = append(phase.Objects, w.classLoaders(p, phase.Objects)...)
		group.Phases = append(group.Phases, phase)
		if idle := time.Duration(float64(span.length) * (1 - 1/p.burst)).Round(time.Millisecond); idle > 0 {
			group.Phases = append(group.Phases, workloads.Phase{Name: "idle", Duration: min(idle, longestIdle)})
		}
	}
	plan.Threads = []workloads.ThreadGroup{group}
	plan.Actions = w.requests(p)
	return &plan
}

// threads is how many were running, on average, when a pause began. The log does not show the idle ones.
func (w *writer) threads() int {
	pauses := max(w.log.stats.PauseCount, 1)
	return int(min(1+(w.log.haltedThreads+pauses/2)/pauses, mostThreads))
}

// items lists the objects of a phase, with weights that add up to about 100.
func (w *writer) items(p *program, of shares) (items []workloads.Item) {
	brief, briefLarge := 1.0, w.sizes.largeShare
	for c, share := range of {
		item := workloads.Item{Name: classNames[c], Model: "forever"}
		if class(c) != lasting {
			item.Model, item.Lifetime = "fixed", roundSize(p.lifetimes[c])
		}
		if p.diesAtRandom(class(c)) {
			item.Model = "" // exponential is the default
		}
		large := float64(share * w.sizes.survivingLargeShare)
		items = append(items, w.sized(item, share-large, large)...)
		brief -= share
		briefLarge -= large
	}
	briefLarge = min(max(briefLarge, 0), brief)
	items = append(w.sized(workloads.Item{Name: "brief"}, brief-briefLarge, briefLarge), items...)
	sum := 0.0
	for _, item := range items {
		sum += item.Weight
	}
	for i := range items {
		items[i].Weight = max(roundFigures(100*items[i].Weight/sum, 3), 1e-9)
	}
	return items
}

// sized returns the item in small objects and in large ones, each with its share of the bytes as a weight by number.
func (w *writer) sized(item workloads.Item, small, large float64) (items []workloads.Item) {
	if small >= leastShare {
		cluster := item
		cluster.Size, cluster.Slots = w.sizes.small, new(slots)
		cluster.Cluster = int(w.clump())
		cluster.Weight = small / itemBytes(&cluster)
		items = append(items, cluster)
	}
	if large >= leastShare {
		item.Size, item.MaxSize, item.Slots = roundSize(float64(w.sizes.large[0])), roundSize(float64(w.sizes.large[1])), new(0)
		item.Weight = large / itemBytes(&item)
		items = append(items, item)
	}
	return items
}

// clump is the number of small objects in an item.
func (w *writer) clump() uint64 { return max(1, w.clusterBytes/w.sizes.small) }

func itemBytes(item *workloads.Item) float64 {
	return float64(item.Size+max(item.Size, item.MaxSize)) / 2 * float64(max(item.Cluster, 1))
}

// mutation is the least that the remembered set shows: each old object in it took a store, and a swap is two.
func (w *writer) mutation(phase span) float64 {
	var remembered float64
	for i := range w.log.collections {
		if c := &w.log.collections[i]; phase.from < float64(c.allocated) && float64(c.allocated) <= phase.to {
			remembered += float64(c.before.CommonData.RememberedSetCount)
		}
	}
	// More would move so much data between young and old that the lifetimes no longer held.
	const most = 0.05
	return roundFigures(min(remembered/2/((phase.to-phase.from)/float64(w.clusterBytes)), most), 2)
}

// classLoaders returns the item, if any, by which a phase makes its share of the loaders that the log saw die.
func (w *writer) classLoaders(p *program, others []workloads.Item) []workloads.Item {
	const mostLoaders, mostClasses = 20_000, 100
	loaders := w.log.loadersUnloaded
	if loaders == 0 {
		return nil
	}
	var bytes float64
	for i := range others {
		bytes += float64(others[i].Weight * itemBytes(&others[i]))
	}
	return []workloads.Item{{
		Type: "class-loader", Classes: int(min(max(w.log.classesUnloaded/loaders, 1), mostClasses)),
		Weight: max(roundFigures(float64(min(loaders, mostLoaders))*bytes/p.total(), 2), 1e-9), Lifetime: roundSize(p.lifetimes[long]),
	}}
}

// requests lists the collections that the program asked for. Today's System.gc() makes two in a row.
func (w *writer) requests(p *program) (actions []workloads.Action) {
	const mostListed = 24
	together := uint64(w.log.interval() / 100)
	for i := range w.log.collections {
		c := &w.log.collections[i]
		if !c.requested || c.cycle == hooks.CycleScavenge {
			continue
		}
		at := roundSize(p.initial) + exact.RoundDown(c.allocated, 1<<10)
		if last := len(actions) - 1; last >= 0 && actions[last].Do == "collect" && at-*actions[last].AtAllocated <= together {
			actions[last].Do = "system-gc"
			continue
		}
		actions = append(actions, workloads.Action{Do: "collect", AtAllocated: &at})
	}
	if len(actions) <= mostListed {
		return actions
	}
	every := (*actions[len(actions)-1].AtAllocated - *actions[0].AtAllocated) / uint64(len(actions)-1)
	verbs := make([]string, len(actions))
	for i := range actions {
		verbs[i] = actions[i].Do
	}
	slices.Sort(verbs)
	return []workloads.Action{{Do: verbs[len(verbs)/2], AtAllocated: actions[0].AtAllocated, EveryAllocated: max(1, roundSize(float64(every)))}}
}

// roundFigures keeps a few figures. That also hides the last bits, in which gonum's sums differ between CPUs.
func roundFigures(x float64, figures int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', figures, 64), 64) // it reads what it wrote
	return x
}

// roundSize keeps about three figures, in whole units of the kind that a file spells.
func roundSize(bytes float64) uint64 {
	unit := 1.0
	for bytes >= 100*1024*unit {
		unit *= 1024
	}
	return uint64(math.Round(roundFigures(bytes/unit, 3)) * unit)
}

func describe(y *History) string {
	return fmt.Sprintf("Fitted to a log of %d collections in %v", len(y.collections), y.last().time.Round(time.Millisecond))
}
