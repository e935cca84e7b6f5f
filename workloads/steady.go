package workloads

import (
	"cmp"
	"slices"

	"github.com/heapsim/heapsim/workloads/internal/lifetime"
	"github.com/heapsim/heapsim/workloads/internal/plan"
)

// steady is the outline of the built-in plans: build the long-lived data, then allocate a mix.
type steady struct {
	threads  int
	name     string  // of the threads, or "" for the default
	live     uint64  // bytes of long-lived data
	total    uint64  // bytes to allocate after it
	rate     uint64  // bytes per second of computing
	mutation float64 // pointer swaps per item

	item     plan.Item // the form of the ordinary items
	oldShare float64   // of them, which replaces long-lived data
	// The rest die young, after a mean of youngLifetime bytes, by a model of this family and shape.
	youngLifetime uint64
	family        lifetime.Family
	shape         float64

	extras  []plan.Item // each Weight is a share of all items; shares that pass 1 in all are scaled down
	actions []plan.Action
}

// newSteady reads the keys that all such workloads have.
func newSteady(k *settings, live, total uint64, threads int) steady {
	k.scalable = true
	return steady{
		live:          live,
		total:         k.total(total),
		rate:          k.rate(),
		threads:       k.threads(threads),
		item:          plan.Item{Size: 32, MaxSize: 96, Slots: 2, Cluster: 3},
		youngLifetime: min(64*kib, live/4),
		family:        lifetime.Exponential,
	}
}

func (k *settings) baseLive(def uint64) uint64 {
	return k.shrinkableSize("live", def, 0, "bytes of long-lived data, built before the rest is allocated")
}

// meanLifetime reads the mean of an exponential model.
func (k *settings) meanLifetime(name string, def uint64, help string) lifetime.Model {
	return exponential(float64(k.Size(name, def, 0, maxLive, help)))
}

func forever() lifetime.Model { return lifetime.New(lifetime.Forever, 0, 0) }

func exponential(mean float64) lifetime.Model { return lifetime.New(lifetime.Exponential, mean, 0) }

// itemWith returns the ordinary item with another type, share and lifetime.
func (s *steady) itemWith(kind plan.Type, share float64, life lifetime.Model) plan.Item {
	it := s.item
	it.Type = kind
	it.Weight = share
	it.Lifetime = life
	return it
}

// oldLifetime is the mean lifetime that keeps the long-lived data at its size. Lifetimes count bytes and
// shares count items, so the more of the bytes go to large extras, the longer the old items must live.
func (s *steady) oldLifetime() float64 {
	size := func(it *plan.Item) float64 { return float64(float64(it.Size+it.MaxSize) * float64(it.Cluster)) }
	meanItem := 1.0 // in ordinary items
	for i := range s.extras {
		extra := &s.extras[i]
		meanItem += float64(extra.Weight * (size(extra)/size(&s.item) - 1))
	}
	return float64(float64(s.live) / s.oldShare * max(meanItem, s.oldShare))
}

func (s *steady) plan() *plan.Plan {
	// Old data has no memory of its age, so it is in its steady state from the start.
	old := s.itemWith(plan.Plain, 1, forever())
	if s.oldShare > 0 {
		old.Lifetime = exponential(s.oldLifetime())
	}
	group := plan.Group{Name: cmp.Or(s.name, defaultThreadName), Threads: s.threads}
	if s.name == "" && s.threads == 1 {
		group.Name = "main"
	}
	if s.live > 0 {
		group.Phases = []plan.Phase{{Allocate: s.live, Rate: s.rate, Objects: []plan.Item{old}}}
	}
	old.Weight = s.oldShare
	young := s.itemWith(plan.Plain, 1, lifetime.New(s.family, float64(s.youngLifetime), s.shape))
	mix := append([]plan.Item{young, old}, s.extras...)
	for _, it := range mix[1:] {
		mix[0].Weight -= it.Weight // the young items take the share that is left
	}
	mix = slices.DeleteFunc(mix, func(it plan.Item) bool { return it.Weight <= 0 })
	group.Phases = append(group.Phases, plan.Phase{Allocate: s.total, Rate: s.rate, Mutation: s.mutation, Objects: mix})
	return &plan.Plan{Groups: []plan.Group{group}, Actions: s.actions}
}
