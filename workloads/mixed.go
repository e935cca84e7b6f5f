package workloads

import (
	"time"

	"github.com/heapsim/heapsim/workloads/internal/lifetime"
	"github.com/heapsim/heapsim/workloads/internal/plan"
)

// demo allocates enough for several scavenges and a global collection.
func demo(k *settings) (uint64, mainFunc) {
	k.usualRate = 200 * mib // a first run should look like a program that also does some work
	live := k.baseLive(8 * mib)
	s := newSteady(k, live, 14*max(live, 256*kib), 1)
	s.oldShare = k.Share("old", 0.2, "share of new data that replaces long-lived data")
	s.mutation = 0.01
	return heapFor(live), runPlan(s.plan())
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
	// The estimate counts the long-lived data in both phases, so it is too high.
	return heapFor(p.Live() - min(p.Live(), live)/2), runPlan(p)
}

func (s *steady) readItems(k *settings) {
	it := &s.item
	it.Size = k.objectSize("size", 32, "size of the smallest object")
	usualMax := 3 * it.Size
	if k.Has("size") {
		usualMax = it.Size
	}
	it.MaxSize = k.Size("max-size", usualMax, it.Size, plan.MaxObjectSize,
		"size of the largest; the same as size if only that is given")
	it.Slots = k.Count("slots", plan.UsualSlots(it.Size), 0, plan.SlotsThatFit(it.Size),
		"reference slots in each object, as many as fit in size")
	it.Cluster = k.Count("cluster", 1+min(2*it.Slots, 2), 1, plan.MaxCluster,
		"objects in each item: a tree that fans out by slots, or a list with 1 slot")
	if it.Slots == 0 && it.Cluster > 1 {
		k.Refuse("cluster", "objects need slots to form a cluster")
	}
	s.oldShare = k.Share("old", 0.02, "share of items that replace long-lived data; with 0 that data never dies")
	s.youngLifetime = k.Size("lifetime", 64*kib, 0, maxLive, "mean lifetime of the other items, in bytes allocated")
	s.family, s.shape = lifetime.ReadFamily(&k.Set)
	s.mutation = k.Number("mutation", 0.05, 0, plan.MaxMutation, "pointer swaps between live items, per item allocated")
}

func (s *steady) readExtras(k *settings) {
	add := func(it plan.Item) { s.extras = append(s.extras, it) }
	leaked := k.Share("leak", 0, "share of items that are kept for ever")
	add(s.itemWith(plan.Plain, leaked, forever()))

	large := plan.Item{Weight: k.Share("large", 0, "share of items that are one large array"), Cluster: 1}
	large.Size = k.objectSize("large-size", 256*kib, "size of those arrays")
	large.MaxSize = large.Size
	large.Lifetime = k.meanLifetime("large-lifetime", 0, "their mean lifetime")
	add(large)

	soft := k.Share("soft", 0, "share of items that are held by a soft reference")
	weak := k.Share("weak", 0, "the same for weak references")
	phantom := k.Share("phantom", 0, "the same for phantom references")
	held := k.meanLifetime("reference-lifetime", 8*mib, "mean lifetime of those reference objects")
	add(s.itemWith(plan.Soft, soft, held))
	add(s.itemWith(plan.Weak, weak, held))
	add(s.itemWith(plan.Phantom, phantom, held))

	add(s.readFinalizable(k, 0, time.Microsecond))
	s.readWeakTables(k)
	s.readClasses(k, 0)
}

// readWeakTables adds the items that fill the string table and the table of monitors.
func (s *steady) readWeakTables(k *settings) {
	share := k.Share("interned", 0, "share of items that intern a string, and keep that in their place")
	monitors := k.Share("monitors", 0, "share of items that have a monitor")
	life := k.meanLifetime("table-lifetime", mib, "mean lifetime of those items")
	interned := s.itemWith(plan.InternedString, share, life)
	interned.Texts = k.Count("texts", defaultTexts, 1, plan.MaxTexts, "different texts to intern")
	s.extras = append(s.extras, interned, s.itemWith(plan.Monitor, monitors, life))
}

func (s *steady) readFinalizable(k *settings, share float64, cost time.Duration) plan.Item {
	share = k.Share("finalizable", share, "share of items that have a finalizer")
	it := s.itemWith(plan.Finalizable, share, exponential(float64(s.youngLifetime)))
	it.Finalize = k.Time("finalize", cost, 0, time.Hour, "time that each finalizer takes")
	it.Resurrect = k.Share("resurrect", 0, "share of finalizers that make their object reachable again")
	return it
}

// readClasses adds the items that load classes, as the last two extras.
func (s *steady) readClasses(k *settings, share float64) {
	loaders := k.Share("loaders", share, "share of items that come with a class loader of their own")
	anonymous := k.Share("anonymous", 0, "share of items that come with an anonymous class")
	life := k.meanLifetime("class-lifetime", mib, "mean lifetime of those items")
	loader := s.itemWith(plan.ClassLoader, loaders, life)
	loader.Classes = k.Count("classes", 10, 1, plan.MaxClasses, "classes in each loader")
	s.extras = append(s.extras, s.itemWith(plan.AnonymousClass, anonymous, life), loader)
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
	interval := k.Size("sample", 0, 0, plan.MaxBytes, "bytes between a thread's allocation samples; 0 for none")
	if interval > 0 {
		s.actions = append(s.actions, plan.Action{Verb: plan.Sample, ByBytes: true, Size: interval})
	}
	limit := k.Size("softmx", 0, 0, plan.MaxBytes, "a soft limit on the heap, set in mid-run; 0 for none")
	at := k.Size("softmx-at", s.live+s.total/2, 0, plan.MaxBytes, "bytes allocated when it is set")
	if limit > 0 {
		s.actions = append(s.actions, plan.Action{Verb: plan.SoftMax, ByBytes: true, First: at, Size: limit})
	}
}
