package report

import (
	"slices"
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

const (
	maxFrames = 600
	// runningFrames is the most frames between two pauses.
	runningFrames = 4
	// A frame visits every live object, which takes real time. See camera.affords.
	freeVisits    = 1 << 20
	effortObjects = 3 << 20
)

// Effort is how much real time may go on looking at the heap.
type Effort struct {
	// extraVisits is what the camera may make for each object allocated, beyond one.
	extraVisits uint64
	// mostObjects is the largest heap in which single objects are followed.
	mostObjects int
	// routineWeight is the objects and references to spend on following pauses of a sort already seen.
	routineWeight int
	// trialWeight is the same for pauses that are followed only in case they lose an object.
	trialWeight int
}

// Quick suits a page that someone is waiting for, and Thorough a file.
var (
	Quick    = Effort{mostObjects: 70_000, routineWeight: 40_000}
	Thorough = Effort{extraVisits: 24, mostObjects: 200_000, routineWeight: 300_000}
)

// stretch is a pause and the time before it, whose photos are kept together or not at all.
type stretch struct {
	number  int // pauses that had ended when it began
	photos  []*photo
	running int // photos that were taken while the program ran
	// rare says that it has the first of some trouble, and so is photographed and kept at any cost.
	rare       bool
	increments int
	backedOut  bool // the latest increment
}

func (s *stretch) showsPause() bool { return len(s.photos) > 0 && s.photos[len(s.photos)-1].Pause > 0 }

// camera photographs the heap at phase boundaries, and now and then while the program runs.
type camera struct {
	vm          *vm.VM
	pausesEnded func() int
	open        stretch
	even        sample[*photo]
	rare        []*photo
	seen        []trouble
	taken       int
	// compactionBegun stays true from the first.
	compactionBegun bool

	effort        Effort
	visited, cost uint64 // objects, by all photos and by the latest
	objectsThen   uint64 // allocated by the latest photo
	skipped       bool   // some moment of a pause, to save time
	nextRunningAt uint64 // bytes allocated
}

func watchHeap(v *vm.VM, effort Effort, pausesEnded func() int) *camera {
	c := &camera{vm: v, pausesEnded: pausesEnded, effort: effort, even: newSample[*photo](maxFrames)}
	for _, m := range moments {
		subscribeFirst(v.Hooks, func(e hooks.Event) { c.atMoment(e, m.reserve, m.caption) }, m.hook)
	}
	subscribeFirst(v.Hooks, func(e hooks.Event) {
		c.followStretch()
		if !c.open.showsPause() { // as when it only starts a concurrent mark
			c.atMoment(e, reserveAtEnd, "The pause ends")
		}
	}, hooks.IDExclusiveAccessRelease)
	subscribeFirst(v.Hooks, c.beforeCompaction, hooks.IDCompactStart)
	subscribeFirst(v.Hooks, c.whileRunning, hooks.IDCacheRefreshed, hooks.IDNonTLHAllocation)
	subscribeFirst(v.Hooks, func(hooks.Event) { c.atLast("Memory runs out").Fails = true }, hooks.IDOutOfMemory)
	subscribeFirst(v.Hooks, func(hooks.Event) { c.atLast("The run ends") }, hooks.IDHeapDelete)
	return c
}

// affords reports whether there is time for a photo, and for so many more. The time grows with the
// objects allocated, so that the camera slows a run by a bounded factor.
func (c *camera) affords(more uint64) bool {
	objects := c.vm.Allocated().Objects
	cost := c.cost + objects - c.objectsThen // at worst, all that is new is alive
	return c.visited+more*cost <= freeVisits+objects+c.effort.extraVisits*min(objects, effortObjects)
}

func (c *camera) followStretch() {
	if c.open.number != c.pausesEnded() {
		c.closeStretch()
	}
}

func (c *camera) closeStretch() {
	if c.open.rare {
		c.rare = append(c.rare, c.open.photos...)
	} else {
		for _, p := range c.open.photos {
			c.even.add(c.open.number, p)
		}
	}
	c.open = stretch{number: c.pausesEnded()}
}

func (c *camera) atMoment(e hooks.Event, reserve uint64, usual string) {
	c.followStretch()
	caption := c.open.caption(e, usual)
	if found := troubleIn(e); found != "" && !slices.Contains(c.seen, found) {
		c.seen = append(c.seen, found)
		c.open.rare = true
		c.photograph(caption)
		return
	}
	switch {
	case !c.open.rare && !c.even.wants(c.open.number):
	case c.affords(reserve) || c.open.rare && reserve == reserveAtEnd:
		p := c.photograph(caption)
		if e.ID() == hooks.IDMarkEnd && !p.anyMarked { // a collector that copies or counts fires it too
			p.Caption = "The collector has done its work"
		}
	default:
		c.skipped = true
	}
}

// beforeCompaction gives the first compaction a frame to be compared with, if time was too short for one.
func (c *camera) beforeCompaction(hooks.Event) {
	c.followStretch()
	if !c.compactionBegun && !c.open.showsPause() {
		c.photograph("Compaction begins")
	}
	c.compactionBegun = true
}

func (c *camera) whileRunning(e hooks.Event) {
	c.followStretch()
	due := e.At().Allocated >= c.nextRunningAt && c.open.running < runningFrames
	if due && !c.vm.Stopped() && c.even.wants(c.open.number) && c.affords(reserveRunning) {
		c.open.running++
		c.photograph("The program runs")
	}
}

// atLast takes one of the run's last photos, which are kept with those of the pause before.
func (c *camera) atLast(caption string) *photo {
	c.open.rare = true
	c.followStretch()
	c.open.rare = true
	return c.photograph(caption)
}

// failCheck marks the last photo of the pause in which a check failed. If there is none, it takes one
// that lacks the live bytes, since a broken heap cannot be walked.
func (c *camera) failCheck(pause int, now time.Duration) {
	c.open.rare = true
	if c.open.number != pause-1 || !c.open.showsPause() {
		p := takePhoto(c.vm, false)
		p.Time = now
		p.Pause = pause
		c.file(p, "The check fails")
	}
	c.open.photos[len(c.open.photos)-1].Fails = true
}

func (c *camera) photograph(caption string) *photo {
	p := takePhoto(c.vm, true)
	if c.vm.Stopped() {
		p.Pause = c.pausesEnded() + 1
	}
	c.file(p, caption)
	c.visited += p.visited
	c.cost = p.visited
	c.objectsThen = c.vm.Allocated().Objects
	// The next frame is due when a share of the room to allocate in has gone, but not for a tiny change.
	const leastChange = 32 // as one part in so many of the heap
	c.nextRunningAt = c.vm.Allocated().Bytes + max(p.allocationRoom/runningFrames, p.committed/leastChange)
	return p
}

func (c *camera) file(p *photo, caption string) {
	p.Caption = caption
	p.After = c.open.number
	p.order = c.taken
	c.taken++
	c.open.photos = append(c.open.photos, p)
}
