package plan

import (
	"math"
	"time"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// Counts is what a run has done so far.
type Counts struct {
	Actions, Swaps                            int64
	Loaders, Classes                          int64
	References, Cleared                       int64
	Finalizable, Finalized, Resurrected, Peak int64 // Peak is the longest backlog of finalizers
}

// run is what the threads of a plan share.
type run struct {
	*Counts
	agenda
	allocated uint64

	hostLoader vm.Root // of the anonymous classes
	hostClass  vm.Root // their host
	// revived holds the latest objects that finalizers resurrected, which die again as others come.
	revived [64]vm.Root
}

// Run runs the plan to its end, and keeps counts up to date as it goes. The threads
// leave their data alive. A plan with a single thread runs on t itself.
func (p *Plan) Run(t *vm.Thread, r *exact.Rand, counts *Counts) {
	shared := &run{Counts: counts, agenda: newAgenda(p.Actions)}
	var children []*vm.Thread
	for i := range p.Groups {
		group := &p.Groups[i]
		workers := make([]worker, group.Threads)
		for j := range workers {
			workers[j] = worker{run: shared, group: group, peers: workers, r: r.Split(), table: table{tick: group.tick()}}
		}
		if len(p.Groups) == 1 && group.Threads == 1 {
			t.SetName(group.Name)
			workers[0].work(t)
			return
		}
		children = append(children, spawn(t, group.Name, group.Threads, func(t *vm.Thread, j int) { workers[j].work(t) })...)
	}
	for _, child := range children {
		t.Join(child)
	}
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
	t     *vm.Thread
	group *Group
	peers []worker
	r     *exact.Rand
	table table
	bytes uint64 // of the item being made
}

func (w *worker) work(t *vm.Thread) {
	w.t = t
	w.rest(w.group.Start)
	for range 1 + w.group.Repeat {
		for i := range w.group.Phases {
			phase := &w.group.Phases[i]
			if len(phase.Objects) == 0 {
				w.rest(phase.Duration)
				t.Yield()
			} else {
				w.allocate(phase)
			}
			if phase.Release {
				w.table.release(t)
			}
		}
	}
}

// rest sleeps for d, but wakes for each action that falls due.
func (w *worker) rest(d time.Duration) {
	end := w.t.Now() + d
	for w.act(); w.t.Now() < end; w.act() {
		w.t.Sleep(max(0, time.Duration(min(uint64(end), w.nextTime))-w.t.Now()))
	}
}

func (w *worker) allocate(phase *Phase) {
	t, threads := w.t, uint64(w.group.Threads)
	quota, end := uint64(math.MaxUint64), t.Now()+phase.Duration
	if phase.Allocate > 0 {
		quota = exact.RoundUp(phase.Allocate, threads) / threads
	}
	_, weights := phase.meanBytes()
	pace, swaps := NewPacer(phase.Rate, w.group.Threads), 0.0
	for done := uint64(0); done < quota && (phase.Duration == 0 || t.Now() < end); done += w.bytes {
		w.make(phase.draw(w.r, weights))
		w.allocated += w.bytes
		for swaps += phase.Mutation; swaps >= 1; swaps-- {
			w.swap()
		}
		for w.References > w.Cleared && !t.PollReference().IsNull() {
			w.Cleared++
		}
		pace.Allocated(t, w.bytes)
		w.act()
	}
}

func (p *Phase) draw(r *exact.Rand, weights float64) *Item {
	i, u := 0, float64(r.Float()*weights)
	for ; i < len(p.Objects)-1 && u > p.Objects[i].Weight; i++ {
		u -= p.Objects[i].Weight
	}
	return &p.Objects[i]
}

// swap exchanges what the last slots of two live items hold. One is the thread's own and
// one any thread's of the group. It moves data between old and young, and frees nothing.
func (w *worker) swap() {
	t := w.t
	a, b := w.table.random(t, w.r), w.peers[w.r.IntN(len(w.peers))].table.random(t, w.r)
	if a.IsNull() || b.IsNull() {
		return
	}
	if i, j := t.Slots(a)-1, t.Slots(b)-1; i >= 0 && j >= 0 {
		fromA := t.Load(a, i)
		t.Store(a, i, t.Load(b, j))
		t.Store(b, j, fromA)
		w.Swaps++
	}
}
