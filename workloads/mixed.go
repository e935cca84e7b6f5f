package workloads

import (
	"cmp"
	"slices"
	"time"

	"github.com/heapsim/heapsim/workloads/internal/lifetime"
	"github.com/heapsim/heapsim/workloads/internal/plan"
)

// steady is the outline of the built-in plans: build the long-lived data, then allocate a mix.
type steady struct {
	threads     int
	name        string
	live, total uint64
	rate        uint64
	mutation    float64
	// item is the form of the ordinary items. The share old of them replaces long-lived data.
	item    plan.Item
	old     float64
	young   uint64
	family  lifetime.Family
	shape   float64
	extras  []plan.Item // each Weight is a share of all items; shares that pass 1 in all are scaled down
	actions []plan.Action
}

// newSteady reads the keys that all such workloads have.
func newSteady(k *settings, live, total uint64, threads int) steady {
	return steady{
		live: live, total: k.total(total), rate: k.rate(), threads: k.threads(threads),
		item:  plan.Item{Size: 32, MaxSize: 96, Slots: 2, Cluster: 3},
		young: min(64*kib, live/4), family: lifetime.Exponential,
	}
}

func (k *settings) baseLive(def uint64) uint64 {
	return k.fitted("live", def, 0, "bytes of long-lived data, built before the rest is allocated")
}

func forever() lifetime.Model { return lifetime.New(lifetime.Forever, 0, 0) }

func exponential(mean float64) lifetime.Model { return lifetime.New(lifetime.Exponential, mean, 0) }

// like returns the ordinary item with another type, share and lifetime.
func (s *steady) like(kind plan.Type, share float64, life lifetime.Model) plan.Item {
	it := s.item
	it.Type, it.Weight, it.Lifetime = kind, share, life
	return it
}

func (s *steady) plan() *plan.Plan {
	// Old data has no memory of its age, so it is in its steady state from the start.
	old := s.like(plan.Plain, 1, forever())
	if s.old > 0 {
		old.Lifetime = exponential(float64(s.live) / s.old)
	}
	group := plan.Group{Name: cmp.Or(s.name, "worker"), Threads: s.threads}
	if s.name == "" && s.threads == 1 {
		group.Name = "main"
	}
	if s.live > 0 {
		group.Phases = []plan.Phase{{Allocate: s.live, Rate: s.rate, Objects: []plan.Item{old}}}
	}
	old.Weight = s.old
	mix := append([]plan.Item{s.like(plan.Plain, 1, lifetime.New(s.family, float64(s.young), s.shape)), old}, s.extras...)
	for _, it := range mix[1:] {
		mix[0].Weight -= it.Weight
	}
	mix = slices.DeleteFunc(mix, func(it plan.Item) bool { return it.Weight <= 0 })
	group.Phases = append(group.Phases, plan.Phase{Allocate: s.total, Rate: s.rate, Mutation: s.mutation, Objects: mix})
	return &plan.Plan{Groups: []plan.Group{group}, Actions: s.actions}
}

func demo(k *settings) (uint64, mainFunc) {
	live := k.baseLive(8 * mib)
	s := newSteady(k, live, 14*max(live, 256*kib), 1)
	s.old = k.Share("old", 0.2, "share of new data that replaces long-lived data")
	s.mutation = 0.01
	return roomFor(live), runPlan(s.plan())
}

func mixed(k *settings) (uint64, mainFunc) {
	live := k.baseLive(4 * mib)
	s := newSteady(k, live, max(64*mib, 4*live), 4)
	s.name = k.Text("name", "", "name of the threads, in place of worker")
	s.readItems(k)
	s.readExtras(k)
	s.readActions(k)
	p := s.plan()
	k.softMax = p.SoftMax()
	return roomFor(p.Live() - min(p.Live(), live)/2), runPlan(p)
}

func (s *steady) readItems(k *settings) {
	it := &s.item
	it.Size = k.Size("size", 32, 16, plan.MaxObjectSize, "size of the smallest object")
	usualMax := 3 * it.Size
	if k.Has("size") {
		usualMax = it.Size
	}
	it.MaxSize = k.Size("max-size", usualMax, it.Size, plan.MaxObjectSize, "size of the largest; the same as size if only that is given")
	it.Slots = k.Count("slots", 2, 0, min(int(it.Size/8-1), plan.MaxSlots), "reference slots in each object, as many as fit in size")
	it.Cluster = k.Count("cluster", 1+min(2*it.Slots, 2), 1, plan.MaxCluster, "objects in each item: a tree that fans out by slots, or a list with 1 slot")
	if it.Slots == 0 && it.Cluster > 1 {
		k.Refuse("cluster", "objects need slots to form a cluster")
	}
	s.old = k.Share("old", 0.02, "share of items that replace long-lived data; with 0 that data never dies")
	s.young = k.Size("lifetime", 64*kib, 0, maxLive, "mean lifetime of the other items, in bytes allocated")
	s.family, s.shape = lifetime.ReadFamily(&k.Set)
	s.mutation = k.Number("mutation", 0.05, 0, 1000, "pointer swaps between live items, per item allocated")
}

func (s *steady) readExtras(k *settings) {
	add := func(it plan.Item) { s.extras = append(s.extras, it) }
	add(s.like(plan.Plain, k.Share("leak", 0, "share of items that are kept for ever"), forever()))

	large := plan.Item{Weight: k.Share("large", 0, "share of items that are one large array"), Cluster: 1}
	large.Size = k.Size("large-size", 256*kib, 16, plan.MaxObjectSize, "size of those arrays")
	large.MaxSize = large.Size
	large.Lifetime = exponential(float64(k.Size("large-lifetime", 0, 0, maxLive, "their mean lifetime")))
	add(large)

	soft := k.Share("soft", 0, "share of items that are held by a soft reference")
	weak := k.Share("weak", 0, "the same for weak references")
	phantom := k.Share("phantom", 0, "the same for phantom references")
	held := exponential(float64(k.Size("reference-lifetime", 8*mib, 0, maxLive, "mean lifetime of those reference objects")))
	add(s.like(plan.Soft, soft, held))
	add(s.like(plan.Weak, weak, held))
	add(s.like(plan.Phantom, phantom, held))

	add(s.readFinalizable(k, 0, time.Microsecond))
	s.readClasses(k, 0)
}

func (s *steady) readFinalizable(k *settings, share float64, cost time.Duration) plan.Item {
	it := s.like(plan.Finalizable, k.Share("finalizable", share, "share of items that have a finalizer"), exponential(float64(s.young)))
	it.Finalize = k.Time("finalize", cost, 0, time.Hour, "time that each finalizer takes")
	it.Resurrect = k.Share("resurrect", 0, "share of finalizers that make their object reachable again")
	return it
}

// readClasses adds the items that load classes, as the last two extras.
func (s *steady) readClasses(k *settings, share float64) {
	loaders := k.Share("loaders", share, "share of items that come with a class loader of their own")
	anonymous := k.Share("anonymous", 0, "share of items that come with an anonymous class")
	life := exponential(float64(k.Size("class-lifetime", mib, 0, maxLive, "mean lifetime of those items")))
	loader := s.like(plan.ClassLoader, loaders, life)
	loader.Classes = k.Count("classes", 10, 1, plan.MaxClasses, "classes in each loader")
	s.extras = append(s.extras, s.like(plan.AnonymousClass, anonymous, life), loader)
}

// regularActions are the keys that repeat an action. Each that lasts has a second key, NAME-time.
var regularActions = []struct {
	verb plan.Verb
	what string
}{
	{plan.SystemGC, "calls of System.gc()"},
	{plan.HeapWalk, "heap walks"},
	{plan.GCCheck, "GC checks"},
	{plan.Checkpoint, "checkpoints, each with its restore"},
	{plan.Idle, "spells in which a thread reports the VM idle and sleeps"},
	{plan.Compile, "compilations, which hold the class-unload lock"},
	{plan.Critical, "JNI critical regions"},
	{plan.Spin, "loops with no safepoint, which a pause must wait for"},
}

func (s *steady) readActions(k *settings) {
	for _, regular := range regularActions {
		name := plan.VerbNames[regular.verb]
		every := k.Size(name, 0, 0, plan.MaxBytes, "bytes allocated between "+regular.what+"; 0 for none")
		action := plan.Action{Verb: regular.verb, ByBytes: true, First: every, Every: every}
		if regular.verb.Lasts() {
			action.For = k.Time(name+"-time", time.Millisecond, 0, time.Hour, "how long each lasts")
		}
		if every > 0 {
			s.actions = append(s.actions, action)
		}
	}
	if interval := k.Size("sample", 0, 0, plan.MaxBytes, "bytes between a thread's allocation samples; 0 for none"); interval > 0 {
		s.actions = append(s.actions, plan.Action{Verb: plan.Sample, ByBytes: true, Size: interval})
	}
	limit := k.Size("softmx", 0, 0, plan.MaxBytes, "a soft limit on the heap, set in mid-run; 0 for none")
	at := k.Size("softmx-at", s.live+s.total/2, 0, plan.MaxBytes, "bytes allocated when it is set")
	if limit > 0 {
		s.actions = append(s.actions, plan.Action{Verb: plan.SoftMax, ByBytes: true, First: at, Size: limit})
	}
}
