package sketch

import (
	"fmt"
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

const (
	// objectSize is what metronome scans between two looks at the clock. It also gives each object a card of its own.
	objectSize = 8 << 10
	// smallGarbage is too large for the TLHs here, so each piece pays its own allocation tax. At
	// -Xconcurrentlevel1 that is at most eight times its size, which is the scan of one object.
	smallGarbage = objectSize / 8
	// slowWork is longer than metronome's quantum, so that the program runs after each piece of it.
	slowWork = 4000 * vm.Microsecond
	// nap is shorter than the time between two quanta, so that the program sees each gap.
	nap = time.Millisecond
)

// collector is one choice on the page: a real collector, and how to make it work in small steps.
type collector struct {
	Name  string `json:"name"`
	About string `json:"about"`
	// Barrier is the one that can be turned off, or "".
	Barrier vm.Barrier `json:"barrier"`
	Usual   cycle      `json:"usual"`
	// Full is nil if a collection that the program asks for is the usual one.
	Full *cycle `json:"full"`

	policy  string
	options []string
	// costs, unless nil, changes the cost model.
	costs func(*vm.Costs)
	// counts says that it keeps a count in each object, and gives no colours.
	counts bool
	// ages says that each young object has an age of its own.
	ages bool
	// space names an area in the picture of memory. If it is nil, the heap is shown as one space.
	space func(vm.Area) string
}

// cycle is one kind of collection.
type cycle struct {
	Name string `json:"name"`

	// opening is what to say at the event opensAt.
	opening string
	opensAt hooks.ID
	// work is a little of the program's other work, which brings the collection on and lets it advance.
	// If it is nil, the program asks for the collection.
	work func(t *vm.Thread, begun bool)
	// concurrent says that the program runs during the collection.
	concurrent bool
	// spares reports whether the collection leaves an area alone. It is nil if it covers the heap.
	spares func(vm.Area) bool
	// whyKept says why garbage can outlive it.
	whyKept string
}

const (
	onePause   = " It works in one pause, so the program can store only between collections."
	floating   = "Such floating garbage waits for the next collection."
	sparedKept = "This collection took every object outside it to be alive, and so all that those point at."
)

var stopAndMark = cycle{
	Name: "full collection", opensAt: hooks.IDGCCycleStart,
	opening: "The program is stopped, and the whole heap will be marked. Every object starts white.",
}

var collectors = []*collector{
	{
		Name: "mark-sweep", policy: "optthruput", options: []string{"-Xmx2m", "-Xms2m", "-Xnocompactgc"}, Usual: stopAndMark,
		About: "The optthruput policy marks what the roots reach, and frees the rest." + onePause,
	},
	{
		Name: "mark-compact", policy: "optthruput", options: []string{"-Xmx2m", "-Xms2m", "-Xcompactgc"}, Usual: stopAndMark,
		About: "The optthruput policy with -Xcompactgc marks, sweeps, and slides the survivors together." + onePause,
	},
	{
		Name: "semispace", policy: "semispace", options: []string{"-Xmx2m"}, space: halfName,
		About: "Copies what the roots reach to the other half of the heap, breadth first." + onePause,
		Usual: cycle{
			Name: "collection", opensAt: hooks.IDGCCycleStart,
			opening: "The program is stopped, and whatever it can reach will be copied to to-space. Every object starts white.",
		},
	},
	{
		Name: "refcount", policy: "refcount", options: []string{"-Xmx2m"}, counts: true,
		About: "Each store keeps count of the pointers from objects. A collection counts the roots too, and frees what is at 0." + onePause,
		Usual: cycle{
			Name: "collection", opensAt: hooks.IDGCCycleStart,
			opening: "The program is stopped, and the collector looks for counts of 0.",
			whyKept: "Counting never frees a cycle, or what a cycle points at: this is a leak.",
		},
	},
	{
		Name: "gencon", policy: "gencon", Barrier: vm.RememberedSetBarrier, Full: &stopAndMark, ages: true, space: generationName,
		options: []string{
			"-Xmx2m", "-Xms2m", "-Xmn1m", "-Xnocompactgc", "-Xgc:noConcurrentMark",
			"-Xgc:scvTenureAge=1", "-Xgc:scvNoAdaptiveTenure", "-Xgc:scvTenureStrategy=fixed", "-Xgc:scvNoTiltedNursery",
		},
		About: "A scavenge copies the young survivors, and here tenures them the second time. " +
			"The barrier remembers each old object that gets a pointer to a young one." + onePause + " Its concurrent mark is off here.",
		Usual: cycle{
			Name: "scavenge", opensAt: hooks.IDGCCycleStart, work: makeGarbage, spares: vm.Area.Old, whyKept: sparedKept,
			opening: "The nursery is full, so the program is stopped. Only young objects are collected, and they start white.",
		},
	},
	{
		Name: "optavgpause", policy: "optavgpause", Barrier: vm.CardBarrier, Full: &stopAndMark,
		options: []string{
			"-Xmx2m", "-Xms2m", "-Xnocompactgc", "-Xnoloa", "-Xgc:noConcurrentSweep",
			"-Xconcurrentlevel1", "-Xconcurrentbackground0", "-Xconcurrentslack128k",
		},
		About: "Marks while the program runs, so you can store between the scans of two objects. " +
			"The barrier dirties the card of each object that gets a pointer.",
		Usual: cycle{
			Name: "concurrent mark", opensAt: hooks.IDGCCycleStart, work: makeGarbage, concurrent: true, whyKept: floating,
			opening: "Memory is running low. The program goes on, and marks a little each time that it allocates. Every object starts white.",
		},
	},
	{
		Name: "metronome", policy: "metronome", Barrier: vm.SnapshotBarrier, Full: &stopAndMark,
		options: []string{"-Xmx8m", "-XXgc:trigger=2m"},
		costs: func(c *vm.Costs) {
			c.RootThread = slowWork
			c.RootSlot = slowWork
			c.MetronomeMarkObject = slowWork
		},
		About: "Marks in short pauses, so you can store between the scans of two objects. " +
			"The barrier marks whatever a store overwrites, and new objects are born black.",
		Usual: cycle{
			Name: "incremental mark", opensAt: hooks.IDGCCycleStart, work: fillThenWait, concurrent: true, whyKept: floating,
			opening: "Memory is running low. The collector will keep all that is reachable now, its snapshot. Every object starts white.",
		},
	},
	{
		Name: "balanced", policy: "balanced", Barrier: vm.CardBarrier, Full: &stopAndMark, space: regionName,
		options: []string{
			"-Xmx4m", "-Xms4m", "-Xmn512k", "-XXgc:regionSizeWithOverride=256k",
			"-XXgc:tarokDisableIncrementalGMP", "-XXgc:tarokDisableDynamicCollectionSetSelection",
		},
		About: "A partial collection covers the regions of age 0 and 1. The first marks in place, and later ones copy. " +
			"The barrier dirties the card of each object outside eden that gets a pointer." + onePause + " Its global mark phase is off here.",
		Usual: cycle{
			Name: "partial collection", opensAt: hooks.IDCopyForwardStart, work: makeGarbage, whyKept: sparedKept,
			spares:  func(a vm.Area) bool { return !a.Collecting },
			opening: "Eden is full, so the program is stopped. Only the young regions are collected, and their objects start white.",
		},
	},
}

func makeGarbage(t *vm.Thread, _ bool) { t.New(vm.Object(0, smallGarbage)) }

// fillThenWait suits a collector that works by the clock once it has begun.
func fillThenWait(t *vm.Thread, begun bool) {
	if !begun {
		t.New(vm.Object(0, objectSize))
	}
	t.Sleep(nap)
}

func halfName(a vm.Area) string {
	if a.Space == vm.SpaceAllocate {
		return "from-space"
	}
	return "to-space"
}

func generationName(a vm.Area) string {
	switch {
	case a.Young():
		return a.Space + " space"
	case a.Space == vm.SpaceTenure:
		return a.Space
	}
	return ""
}

func regionName(a vm.Area) string {
	switch a.Space {
	case vm.SpaceFree:
		return ""
	case vm.SpaceEden:
		return "eden region"
	}
	return fmt.Sprintf("region of age %d", a.Age)
}

func (c *collector) cycleOf(extent Extent) *cycle {
	if extent == Full && c.Full != nil {
		return c.Full
	}
	return &c.Usual
}
