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
}

// run is what the threads of a plan share.
type run struct {
	*Counts
	agenda
	layout    vm.Layout
	allocated uint64 // bytes, by all threads

	hostLoader vm.Root // of the anonymous classes
	hostClass  vm.Root // their host
	// revived holds the latest objects that finalizers resurrected, which die again as others come.
	revived [64]vm.Root
}

// Run runs the plan to its end, and keeps counts up to date as it goes. The threads
// leave their data alive. A plan with a single thread runs on t itself.
func (p *Plan) Run(t *vm.Thread, r *exact.Rand, counts *Counts) {
	shared := &run{Counts: counts, agenda: newAgenda(p.Actions), layout: t.Layout()}
	var children []*vm.Thread
	for i := range p.Groups {
		group := &p.Groups[i]
		workers := make([]worker, group.Threads)
		for j := range workers {
			workers[j] = worker{run: shared, group: group, peers: workers, rand: r.Split()}
			workers[j].table.tick = group.tick()
		}
		if len(p.Groups) == 1 && group.Threads == 1 {
			t.SetName(group.Name)
			workers[0].work(t)
			return
		}
		spawned := spawn(t, group.Name, group.Threads, func(t *vm.Thread, j int) { workers[j].work(t) })
		children = append(children, spawned...)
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
	thread    *vm.Thread
	group     *Group
	peers     []worker
	rand      *exact.Rand
	table     table
	itemBytes uint64 // of the item being made
}

func (w *worker) work(t *vm.Thread) {
	w.thread = t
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
	end := w.thread.Now() + d
	w.act()
	for w.thread.Now() < end {
		wake := time.Duration(min(uint64(end), w.nextTime))
		w.thread.Sleep(max(0, wake-w.thread.Now()))
		w.act()
	}
}

// allocate runs the thread's share of a phase that has objects.
func (w *worker) allocate(phase *Phase) {
	t := w.thread
	end := t.Now() + phase.Duration
	quota := uint64(math.MaxUint64)
	if phase.Allocate > 0 {
		threads := uint64(w.group.Threads)
		quota = exact.RoundUp(phase.Allocate, threads) / threads
	}
	_, weights := phase.meanBytes()
	pace := NewPacer(phase.Rate, w.group.Threads)
	swapsOwed := 0.0
	for done := uint64(0); done < quota && (phase.Duration == 0 || t.Now() < end); done += w.itemBytes {
		w.makeItem(phase.draw(w.rand, weights))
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
		pace.Allocated(t, w.itemBytes)
		w.act()
	}
}

// draw picks an item of the mix by its weight, given the sum of the weights.
func (p *Phase) draw(r *exact.Rand, weights float64) *Item {
	point := float64(r.Float() * weights)
	i := 0
	for i < len(p.Objects)-1 && point > p.Objects[i].Weight {
		point -= p.Objects[i].Weight
		i++
	}
	return &p.Objects[i]
}

// swap exchanges what the last slots of two live items hold. One is the thread's own and
// one any thread's of the group. It moves data between old and young, and frees nothing.
func (w *worker) swap() {
	t := w.thread
	a := w.table.random(t, w.rand)
	peer := &w.peers[w.rand.IntN(len(w.peers))]
	b := peer.table.random(t, w.rand)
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
	w.Swaps++
}
