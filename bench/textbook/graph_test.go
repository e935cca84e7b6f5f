package textbook

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// The objects that a test follows are told apart by sizes that no others have.
const (
	keptSize   = 48
	deadSize   = 56
	victimSize = 72
	bornSize   = 80
)

func TestAFullCollectionKeepsExactlyTheReachable(t *testing.T) {
	rows := resultsFor(t, "exact-collection")
	const pairs = 500
	collect := func(collector string) (kept, dead int) {
		runProgram(t, fixedHeap(collector, 16*mib), func(p probe) {
			cycle := func(size uint64) vm.Ref {
				second := p.New(vm.Object(1, size), p.New(vm.Object(1, size)))
				p.Store(p.Load(second, 0), 0, second)
				return second
			}
			for range pairs {
				p.Hold(cycle(keptSize))
				cycle(deadSize)
			}
			p.SystemGC()
			kept, dead = p.unfreed(keptSize), p.unfreed(deadSize)
		})
		return kept, dead
	}
	for _, collector := range tracing {
		kept, dead := collect(collector)
		assert.Zero(t, dead, collector)
		near(rows, collector+": objects kept", 2*pairs, kept+dead, 0)
	}
	kept, dead := collect("refcount")
	near(rows, "refcount, which cannot free a cycle: objects kept", 4*pairs, kept+dead, 0)
}

func TestADeadParentKeepsItsYoungChildren(t *testing.T) {
	rows := resultsFor(t, "nepotism")
	const children = 100
	config := fixedHeap("gencon", 16*mib, "-Xgc:scvTenureAge=1,scvNoAdaptiveTenure")
	scavenges := 0
	config.Subscribe = func(h *hooks.Hooks) { h.ScavengeEnd.Subscribe(func(*hooks.ScavengeEnd) { scavenges++ }) }
	survivors := func(parentsScavenges int) (afterScavenges, afterGlobal int) {
		runProgram(t, config, func(p probe) {
			scavenge := func(times int) {
				scavenges = 0
				p.churnUntil(func() bool { return scavenges >= times })
			}
			p.Push(p.New(smallNode))
			scavenge(parentsScavenges)
			young := p.list(vm.Object(1, deadSize), children)
			p.Store(p.Pop(), 0, young)
			scavenge(3)
			afterScavenges = p.unfreed(deadSize)
			p.SystemGC()
			afterGlobal = p.unfreed(deadSize)
		})
		return afterScavenges, afterGlobal
	}
	afterScavenges, afterGlobal := survivors(2)
	near(rows, "children of a dead tenured parent, after three scavenges", children, afterScavenges, 0)
	near(rows, "the same, after a global collection", 0, afterGlobal, 0)
	afterScavenges, _ = survivors(0)
	near(rows, "children of a dead young parent, after three scavenges", 0, afterScavenges, 0)
}

// adjacent counts the objects that lie just after the one before them in the list.
func (p probe) adjacent(objects []vm.Ref) (count int) {
	for i := 1; i < len(objects); i++ {
		if p.Address(objects[i]) == p.Address(objects[i-1])+hooks.Address(p.Size(objects[i-1])) {
			count++
		}
	}
	return count
}

func TestOrderAfterMoving(t *testing.T) {
	rows := resultsFor(t, "order")
	cheneyCopiesBreadthFirst(t, rows)
	slidingKeepsOrderAndLeavesOneBlock(t, rows)
}

func cheneyCopiesBreadthFirst(t *testing.T, rows results) {
	const depth, nodes = 9, 1023
	var inOrder int
	runProgram(t, fixedHeap("semispace", 4*mib), func(p probe) {
		p.Push(p.tree(smallNode, depth))
		p.SystemGC()
		queue := []vm.Ref{p.Pop()}
		for i := 0; len(queue) < nodes; i++ {
			queue = append(queue, p.Load(queue[i], 0), p.Load(queue[i], 1))
		}
		inOrder = p.adjacent(queue)
	})
	near(rows, "semispace: nodes of a tree of 1,023 that follow their breadth-first predecessor",
		nodes-1, inOrder, 0)
}

// The chequered heap has 3.5 MiB of small objects in 4 MiB, and every other one is dead.
const (
	chequeredHeap = 4 * mib
	survivors     = 1792
)

func (p probe) chequer() (kept []vm.Root) {
	var doomed []vm.Root
	for range survivors {
		kept = append(kept, p.Hold(p.New(vm.Object(0, kib))))
		doomed = append(doomed, p.Hold(p.New(vm.Object(0, kib))))
	}
	for _, root := range doomed {
		p.Drop(root)
	}
	return kept
}

func slidingKeepsOrderAndLeavesOneBlock(t *testing.T, rows results) {
	const explicitCollections = 2 // in one System.gc()
	var inOrder int
	config := fixedHeap("optthruput", chequeredHeap, "-Xnoloa", "-Xcompactgc", "-Xgcthreads1")
	r := runProgram(t, config, func(p probe) {
		roots := p.chequer()
		p.SystemGC()
		var objects []vm.Ref
		for _, root := range roots {
			objects = append(objects, p.Get(root))
		}
		inOrder = p.adjacent(objects)
		p.New(vm.Array(0, chequeredHeap-survivors*kib))
	})
	near(rows, "compaction: objects of 1,792 that follow the survivor allocated before them", survivors-1, inOrder, 0)
	near(rows, "further collections needed to allocate all the free bytes as one object", 0, r.Globals-explicitCollections, 0)
}

func TestFreeBytesMayNotFitAnObject(t *testing.T) {
	rows := resultsFor(t, "fragmentation")
	askForMiB := func(p probe) {
		p.chequer()
		p.New(vm.Object(0, mib))
	}
	under := func(collector string, options ...string) heapsim.Config {
		return withProgram(fixedHeap(collector, chequeredHeap, options...), askForMiB)
	}
	ends(rows, "optthruput, `-Xnocompactgc`", heapsim.OutOfMemory, under("optthruput", "-Xnocompactgc"))
	ends(rows, "metronome", heapsim.OutOfMemory, under("metronome", "-XXgc:trigger=4m"))
	ends(rows, "optthruput, which may compact", heapsim.Completed, under("optthruput"))
}

// snapshotRun lets a program act while metronome is part of the way along a list.
type snapshotRun struct{ quanta, cycles int }

func (s *snapshotRun) config() heapsim.Config {
	config := idealised(fixedHeap("metronome", 16*mib, "-XXgc:trigger=2m"), 0.02) // so that marking takes many quanta
	config.Verify = true
	config.Subscribe = func(h *hooks.Hooks) {
		h.MetronomeIncrementEnd.Subscribe(func(*hooks.MetronomeIncrementEnd) { s.quanta++ })
		h.GCCycleEnd.Subscribe(func(*hooks.GCCycleEnd) { s.cycles++ })
	}
	return config
}

// unlinkDuringMark takes the victim off the far end of the list, before the marker gets there.
func (s *snapshotRun) unlinkDuringMark(p probe) (victim vm.Ref) {
	const length = 20_000
	head := p.New(vm.Object(0, victimSize))
	for range length {
		head = p.New(smallNode, head)
	}
	p.Push(head)
	p.churnUntil(func() bool { return s.quanta > 0 })
	last := p.Peek(0)
	for range length - 1 {
		last = p.Load(last, 0)
	}
	victim = p.Load(last, 0)
	p.Store(last, 0, vm.Ref{})
	return victim
}

func TestSnapshotMarking(t *testing.T) {
	rows := resultsFor(t, "snapshot")
	aSnapshotKeepsWhatDiesDuringTheCycle(t, rows)
	withoutTheBarrierAnObjectIsLost(t, rows)
}

func aSnapshotKeepsWhatDiesDuringTheCycle(t *testing.T, rows results) {
	var s snapshotRun
	var victim, born [2]int
	runProgram(t, s.config(), func(p probe) {
		s.unlinkDuringMark(p)
		p.New(vm.Object(0, bornSize))
		for cycle := range 2 {
			p.churnUntil(func() bool { return s.cycles > cycle })
			victim[cycle], born[cycle] = p.unfreed(victimSize), p.unfreed(bornSize)
		}
	})
	near(rows, "an object that dies during marking: kept by that cycle", 1, victim[0], 0)
	near(rows, "an object that is born and dies during marking: kept by that cycle", 1, born[0], 0)
	near(rows, "either of them: kept by the next cycle", 0, victim[1]+born[1], 0)
}

func withoutTheBarrierAnObjectIsLost(t *testing.T, rows results) {
	lost := func(broken vm.Barrier) int {
		var s snapshotRun
		config := withProgram(s.config(), func(p probe) {
			p.Push(s.unlinkDuringMark(p)) // onto a stack that has been scanned
			p.churnUntil(func() bool { return s.cycles > 0 })
		})
		config.BreakBarrier = broken
		_, err := heapsim.Run(t.Context(), config)
		if _, isLost := errors.AsType[*vm.LostObjectError](err); isLost {
			return 1
		}
		assert.NoError(t, err)
		return 0
	}
	near(rows, "an object moved behind the marker: lost with the barrier", 0, lost(""), 0)
	near(rows, "the same: lost without it", 1, lost(vm.SnapshotBarrier), 0)
}
