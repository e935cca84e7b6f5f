package report

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

const (
	maxFrames = 600
	// runningFrames is the most frames between two pauses.
	runningFrames = 4
	// A frame visits every live object, which takes real time. See camera.visitBudget.
	freeVisits    = 1 << 20
	effortObjects = 3 << 20
)

// Effort is how much real time may go on looking at the heap.
type Effort struct {
	visits    uint64 // by the camera, for each object allocated
	smallHeap uint64 // the most bytes in objects for which single objects are followed
}

// Quick suits a page that someone is waiting for, and Thorough a file.
var (
	Quick    = Effort{visits: 1, smallHeap: 2 << 20}
	Thorough = Effort{visits: 24, smallHeap: 4 << 20}
)

// moments are the events at which the heap is photographed, with their captions.
var moments = []struct {
	hook    hooks.ID
	caption string
}{
	{hooks.IDInitialized, "The run begins"},
	{hooks.IDGCIncrementStart, "The collection begins"},
	{hooks.IDMetronomeIncrementStart, "The quantum begins"},
	{hooks.IDCopyForwardStart, "The collection set is chosen"},
	{hooks.IDScavengeEnd, "The survivors have been copied"},
	{hooks.IDCopyForwardEnd, "The survivors have been copied"},
	{hooks.IDMarkEnd, "Marking is done"},
	{hooks.IDSweepEnd, "Sweeping is done"},
	{hooks.IDCompactEnd, "Compaction is done"},
	{hooks.IDGCIncrementEnd, "The collection ends"},
	{hooks.IDMetronomeIncrementEnd, "The quantum ends"},
	{hooks.IDHeapDelete, "The run ends"},
}

// camera photographs the heap at phase boundaries, and now and then while the program runs.
type camera struct {
	vm          *vm.VM
	pausesEnded func() int
	photos      sample[*photo]
	last        *photo

	effort  Effort
	visited uint64 // objects, by all photos
	skipped bool   // some pause, to save time

	// A stretch is a pause and the time before it, which are photographed together or not at all.
	stretch       int // pauses that had ended when it began
	shooting      bool
	runningTaken  int    // frames of the stretch that were taken while the program ran
	nextRunningAt uint64 // bytes allocated
}

func watchHeap(v *vm.VM, effort Effort, pausesEnded func() int) *camera {
	c := &camera{vm: v, pausesEnded: pausesEnded, effort: effort, shooting: true, photos: newSample[*photo](maxFrames)}
	for _, m := range moments {
		subscribeFirst(v.Hooks, func(e hooks.Event) {
			if e.ID() == hooks.IDHeapDelete {
				c.last = c.photograph(m.caption)
				return
			}
			c.followStretch()
			if c.shooting {
				c.photos.add(c.stretch, c.photograph(m.caption))
			}
		}, m.hook)
	}
	subscribeFirst(v.Hooks, c.whileRunning, hooks.IDCacheRefreshed, hooks.IDNonTLHAllocation)
	return c
}

// visitBudget is how many objects the photos may have visited by now. It grows with the objects
// allocated, so that the camera slows a run by a bounded factor.
func (c *camera) visitBudget() uint64 {
	objects := c.vm.Allocated().Objects
	return freeVisits + objects + c.effort.visits*min(objects, effortObjects)
}

// followStretch decides, as each stretch begins, whether to photograph it.
func (c *camera) followStretch() {
	if c.stretch == c.pausesEnded() {
		return
	}
	c.stretch = c.pausesEnded()
	c.runningTaken = 0
	affordable := c.visited <= c.visitBudget()
	c.shooting = affordable && c.photos.wants(c.stretch)
	c.skipped = c.skipped || !affordable
}

func (c *camera) whileRunning(e hooks.Event) {
	c.followStretch()
	due := e.At().Allocated >= c.nextRunningAt && c.runningTaken < runningFrames
	if c.shooting && due && !c.vm.Stopped() {
		c.runningTaken++
		c.photos.add(c.stretch, c.photograph("The program runs"))
	}
}

func (c *camera) photograph(caption string) *photo {
	p := takePhoto(c.vm)
	p.Caption = caption
	if c.vm.Stopped() {
		p.Pause = c.pausesEnded() + 1
	}
	c.visited += p.visited
	// The next frame is due when a share of the room to allocate in has gone, but not for a tiny change.
	const leastChange = 32 // as one part in so many of the heap
	c.nextRunningAt = c.vm.Allocated().Bytes + max(p.allocationRoom/runningFrames, p.committed/leastChange)
	return p
}
