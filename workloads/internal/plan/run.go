package plan

import (
	"math"
	"time"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// Counts is what a run has done so far.
type Counts struct {
	Actions, Swaps                      int64
	Loaders, Classes                    int64
	Interned, Monitors                  int64
	References, Cleared                 int64
	Finalizable, Finalized, Resurrected int64
	LongestBacklog                      int64 // of finalizers

	groups   []Group
	progress [][]progress // for each phase of each of them
}

// MissedPaces has a warning for each group that has fallen short of a pace.
func (c *Counts) MissedPaces() (warnings []string) {
	for i, done := range c.progress {
		if warning := c.groups[i].missedPace(done); warning != "" {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

// run is what the threads of a plan share.
type run struct {
	*Counts
	agenda
	standstill standstill
	refuse     func(error) error
	layout     vm.Layout
	allocated  uint64 // bytes, by all threads
	cells      uint64 // in all their tables

	hostLoader vm.Root // of the anonymous classes
	hostClass  vm.Root // their host
	// revived holds the latest objects that finalizers resurrected, which die again as others come.
	revived [64]vm.Root
}

// Run runs the plan to its end, and keeps counts up to date as it goes. The threads
// leave their data alive. A plan with a single thread runs on t itself.
func (p *Plan) Run(t *vm.Thread, r *exact.Rand, counts *Counts) error {
	shared := &run{Counts: counts, refuse: p.Refuse, agenda: newAgenda(p.Actions), layout: t.Layout()}
	t.CountHostMemory(func() uint64 { return shared.cells * cellBytes })
	counts.groups = p.Groups
	var children []*vm.Thread
	for i := range p.Groups {
		group := p.Groups[i].atScale(t.Scale())
		tick, mixes, inUse := group.tick(), group.mixes(t.Scale()), group.tablesInUse()
		done := make([]progress, len(group.Phases))
		counts.progress = append(counts.progress, done)
		workers := make([]worker, group.Threads)
		for j := range workers {
			workers[j] = worker{run: shared, group: group, mixes: mixes, done: done, number: j, peers: workers, rand: r.Split()}
			workers[j].tables = newTables(t.Scale(), tick, &shared.cells)
			workers[j].tablesInUse = inUse
		}
		if len(p.Groups) == 1 && group.Threads == 1 {
			t.SetName(group.Name)
			return workers[0].work(t)
		}
		spawned := spawn(t, group.Name, group.Threads, func(t *vm.Thread, j int) error { return workers[j].work(t) })
		children = append(children, spawned...)
	}
	for _, child := range children {
		t.Join(child)
	}
	return nil
}

func (g *Group) mixes(scale uint64) []mix {
	mixes := make([]mix, len(g.Phases))
	for i, phase := range g.Phases {
		mixes[i] = newMix(phase.Objects)
		if scale > 1 {
			mixes[i].deck = new(deck)
		}
	}
	return mixes
}

// tick is the precision of the group's lifetimes, in bytes that one thread allocates: about one item.
func (g *Group) tick() uint64 {
	tick := float64(MaxObjectSize)
	for _, phase := range g.Phases {
		if len(phase.Objects) > 0 {
			mean, _ := phase.meanBytes()
			tick = min(tick, mean)
		}
	}
	return max(uint64(tick), 1)
}

// worker is one thread of a group.
type worker struct {
	*run
	thread      *vm.Thread
	group       *Group
	mixes       []mix      // for each phase
	done        []progress // likewise, by the whole group
	peers       []worker
	number      int // among them
	rand        *exact.Rand
	tables      []table // see tableFor
	tablesInUse []int
	table       *table // of the item being made
	itemBytes   uint64 // of the item being made
	unmade      int    // of its objects
	surplus     uint64 // bytes by which its last item overshot a paced or scaled phase, and which count towards the next
}

func (w *worker) work(t *vm.Thread) error {
	w.thread = t
	w.rest(w.group.Start)
	for range 1 + w.group.Repeat {
		for i := range w.group.Phases {
			phase := &w.group.Phases[i]
			if len(phase.Objects) == 0 {
				w.rest(phase.Duration)
				t.Yield()
			} else if err := w.allocate(i); err != nil {
				return err
			}
			if phase.Release {
				for i := range w.tables {
					w.tables[i].release(t)
				}
			}
		}
	}
	return nil
}

// rest sleeps for d, but wakes for each action that falls due.
func (w *worker) rest(d time.Duration) {
	end := w.thread.Now() + d
	w.act()
	for w.thread.Now() < end {
		wake := time.Duration(min(uint64(end), w.byTime.earliest()))
		w.thread.Sleep(max(0, wake-w.thread.Now()))
		w.act()
	}
}

// allocate runs the thread's share of a phase that has objects.
func (w *worker) allocate(number int) error {
	t, phase, items := w.thread, &w.group.Phases[number], &w.mixes[number]
	end := time.Duration(math.MaxInt64)
	if phase.Duration > 0 {
		end = t.Now() + phase.Duration
	}
	quota := w.group.quota(phase)
	computing := NewPacer(phase.Rate, w.group.Threads)
	var pace timetable
	done := w.surplus
	if phase.Pace > 0 {
		pace = w.newTimetable(phase, &w.done[number])
	}
	swapsOwed := 0.0
	for done < quota && (phase.Duration == 0 || t.Now() < end) {
		item := items.draw(w.rand)
		w.makeItem(item)
		done += w.itemBytes
		w.allocated += w.itemBytes
		swapsOwed += phase.Mutation
		for ; swapsOwed >= 1; swapsOwed-- {
			w.swap()
		}
		for w.References > w.Cleared {
			queued := t.PollReference()
			if queued.IsNull() {
				break
			}
			w.Cleared++
		}
		computing.Allocated(t, w.itemBytes)
		w.act()
		if phase.Pace > 0 {
			w.keepPace(&pace, min(done, quota), end)
		} else if phase.Allocate == 0 && phase.Rate == 0 {
			stuck := w.standstill.reached(t.Now(), item.Cluster)
			if stuck {
				return w.refuse(standstillError(w.group))
			}
		}
	}
	w.surplus = 0
	if phase.Pace > 0 || t.Scale() > 1 {
		w.surplus = exact.Excess(done, quota)
	}
	if phase.Pace > 0 {
		w.idleUntil(&pace, done-w.surplus, min(pace.due(quota), end))
	}
	return nil
}

// swap exchanges what the last slots of two live items hold. One is the thread's own and
// one any thread's of the group. It moves data between old and young, and frees nothing.
func (w *worker) swap() {
	t := w.thread
	a := w.table.random(t, w.rand)
	peer := &w.peers[w.rand.IntN(len(w.peers))]
	b := peer.tables[tableFor(w.table.copies)].random(t, w.rand)
	if a.IsNull() || b.IsNull() {
		return
	}
	lastOfA, lastOfB := t.Slots(a)-1, t.Slots(b)-1
	if lastOfA < 0 || lastOfB < 0 {
		return
	}
	fromA := t.Load(a, lastOfA)
	t.Store(a, lastOfA, t.Load(b, lastOfB))
	t.Store(b, lastOfB, fromA)
	w.Swaps += int64(w.table.copies)
}
