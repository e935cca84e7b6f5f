package main

import (
	"cmp"
	"slices"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/price"
	"github.com/heapsim/heapsim/vm"
)

// unknownScatter stands for the scatter of a program that has no twin. The fit finds it.
const unknownScatter = -1

// sample is one timed piece of a real collector's work.
type sample struct {
	phase   string
	realMs  float64
	threads float64
	// scatter is the share of the traced objects that were far.
	scatter float64
	// cost is what the simulator charges for the same counts. It is linear in the constants, and nearly so in the scatter.
	cost func(c *vm.Costs, scatter float64) vm.Cost
}

// sampler gathers the samples of one run.
type sampler struct {
	twin               twin
	concurrentScavenge bool
	threads            float64 // of the present increment
	allocatedBytes     uint64  // by the program so far
	regionBytes        uint64
	samples            []sample
}

// samplesOf finds all the work in a log that has both its time and its counts.
func samplesOf(log *element, t twin) []sample {
	s := sampler{twin: t, concurrentScavenge: log.first("concurrent-end", "type", "scavenge").name != ""}
	gcThreads := float64(log.setting("gcthreads"))
	s.regionBytes = log.setting("regionSize")
	balanced := log.has("allocation-taxation")
	pauses := log.spans("exclusive-start", "exclusive-end")
	// An excerpt has only a run's first pauses, which page faults slow down.
	const excerpt = 3
	if len(pauses) <= excerpt {
		pauses = nil
	}
	for _, pause := range pauses {
		s.allocatedBytes += pause.total("allocation-stats", "totalBytes")
		s.addPause(pause, balanced)
		for _, increment := range pause.spans("gc-start", "gc-end") {
			s.threads = cmp.Or(increment.sum("gc-end", "activeThreads"), gcThreads)
			s.addIncrement(increment, balanced)
		}
	}
	s.threads = gcThreads
	s.addMetronome(log)
	return s.samples
}

func (s *sampler) addSerial(phase string, ms float64, cost func(*vm.Costs) vm.Cost) {
	s.add(sample{phase: phase, realMs: ms, threads: 1, cost: func(c *vm.Costs, _ float64) vm.Cost { return cost(c) }})
}

// addAlone adds parallel work only if one thread did it. Such phases have serial parts, and the log
// does not say how long the other threads stood idle.
func (s *sampler) addAlone(phase string, ms float64, cost func(*vm.Costs) vm.Cost) {
	if s.threads == 1 {
		s.addSerial(phase, ms, cost)
	}
}

// addTrace adds a trace of those objects, which also did the rest.
func (s *sampler) addTrace(phase string, ms, scatter float64, trace price.Trace, traced price.Traced, rest func(*vm.Costs) vm.Cost) {
	s.add(sample{
		phase: phase, realMs: ms, threads: s.threads, scatter: scatter,
		cost: func(c *vm.Costs, scatter float64) vm.Cost {
			traced.Far = uint64(scatter * float64(traced.Objects))
			return trace(c, traced) + rest(c)
		},
	})
}

// add leaves out what took no measurable time.
func (s *sampler) add(found sample) {
	if found.realMs > 0 {
		s.samples = append(s.samples, found)
	}
}

// addPause adds the fixed work, which is what a pause with one increment takes beyond its operations.
func (s *sampler) addPause(pause *element, balanced bool) {
	if pause.total("response-info", "threads") == 0 {
		s.addSerial("time to safepoint", pause.sum("response-info", "timems"), func(c *vm.Costs) vm.Cost { return c.SafepointFixed })
	}
	for _, resize := range pause.all("heap-resize") {
		if space := resize.attributes["space"]; space == "nursery" || space == "tenure" || space == "total heap" {
			s.addSerial("resize", resize.number("timems"), func(c *vm.Costs) vm.Cost {
				return c.ResizeFixed + c.ResizeMiB.PerMiB(resize.count("amount"))
			})
		}
	}
	increments := pause.spans("gc-start", "gc-end")
	if len(increments) != 1 || pause.has("heap-resize") {
		return
	}
	incrementMs := pause.sum("gc-end", "durationms")
	if !balanced {
		s.addSerial("fixed work", pause.sum("exclusive-end", "durationms")-incrementMs, func(c *vm.Costs) vm.Cost { return c.PauseFixed })
		s.addSerial("fixed work", incrementMs-increments[0].sum("gc-op", "timems"), func(c *vm.Costs) vm.Cost { return c.CollectionFixed })
		return
	}
	s.addSerial("fixed work", pause.sum("exclusive-end", "durationms")-increments[0].sum("gc-op", "timems"),
		func(c *vm.Costs) vm.Cost { return c.PauseFixed + c.CollectionFixed + c.BalancedFixed })
}

// addIncrement adds the operations that went as planned.
func (s *sampler) addIncrement(increment *element, balanced bool) {
	start, end := increment.children[0], increment.children[len(increment.children)-1]
	heapBytes := start.total("mem-info", "total")
	// The marks that finish a concurrent cycle count only the last few objects.
	wholeMark := increment.first("gc-op", "type", "card-cleaning").name == "" && start.attributes["type"] != "partial gc"
	for _, op := range increment.all("gc-op") {
		if op.has("warning") || op.has("copy-failed") || op.has("memory-traced") {
			continue
		}
		switch op.attributes["type"] {
		case "scavenge":
			s.addScavenge(op, start)
		case "copy forward":
			s.addCopyForward(op, heapBytes)
		case "mark", "global mark":
			s.addMark(op, heapBytes, wholeMark)
		case "sweep":
			if !balanced {
				s.addSweep(op, end)
			}
		case "compact":
			if wholeMark {
				s.addCompaction(op, heapBytes, increment.total("trace-info", "objectcount"))
			}
		case "rs-scan":
			s.addRememberedScan(op, heapBytes)
		case "classunload":
			s.addUnloading(op)
		}
	}
}

func tracedIn(spaceBytes, objects, bytes uint64) price.Traced {
	return price.Traced{Tally: heap.Tally{Objects: objects, Bytes: bytes}, SpaceBytes: spaceBytes}
}

func copied(op *element, spaceBytes uint64) price.Traced {
	return tracedIn(spaceBytes, op.total("memory-copied", "objects"), op.total("memory-copied", "bytes"))
}

// judged counts the references, finalizable objects and entries of weak tables.
func judged(op *element) (count uint64) {
	for _, child := range op.children {
		count += child.count("candidates")
	}
	return count
}

func (s *sampler) addScavenge(op, start *element) {
	if s.concurrentScavenge {
		return // the pause does only a part of the work
	}
	// Older logs do not divide the nursery.
	spaceBytes := cmp.Or(start.first("mem", "type", "allocate").count("total"), start.first("mem", "type", "nursery").count("total"))
	objects, remembered := copied(op, spaceBytes), start.total("remembered-set", "count")
	s.addTrace("scavenge", op.number("timems"), s.twin.scavenge.scatterAt(s.allocatedBytes), price.Scavenge, objects, func(c *vm.Costs) vm.Cost {
		return c.ScavengeFixed + c.ScavengeRemembered.Times(remembered) + c.Clearable.Times(judged(op))
	})
}

func (s *sampler) addCopyForward(op *element, heapBytes uint64) {
	cardObjects, cardBytes := op.total("memory-cardclean", "objects"), op.total("memory-cardclean", "bytes")
	objects := copied(op, (op.total("regions", "eden")+op.total("regions", "other"))*s.regionBytes)
	cards := min(cardObjects, cardBytes/heap.CardSize) // the log does not count them
	listed, listMs := op.total("remembered-set-cleared", "processed"), op.sum("remembered-set-cleared", "durationms")
	// A short list shows only the time to start the threads.
	const longList = 10_000
	if listed > longList {
		s.addAlone("card lists", listMs, func(c *vm.Costs) vm.Cost { return c.CardListed.Times(listed) })
	}
	s.addTrace("copy-forward", op.number("timems")-listMs, s.twin.copyForward.scatterAt(s.allocatedBytes), price.CopyForward, objects, func(c *vm.Costs) vm.Cost {
		cardCost := c.CardHeapMiB.PerMiB(heapBytes) + c.CardDirty.Times(cards) + c.CardObject.Times(cardObjects) + c.CardByte.Times(cardBytes)
		return c.CopyForwardFixed + cardCost + c.Clearable.Times(judged(op))
	})
}

func (s *sampler) addMark(op *element, heapBytes uint64, whole bool) {
	objects := tracedIn(heapBytes, op.total("trace-info", "objectcount"), op.total("trace-info", "scanbytes"))
	if !whole {
		heapBytes = 0 // the map was cleared concurrently
	}
	s.addTrace("mark", op.number("timems"), s.twin.mark.scatterAt(s.allocatedBytes), price.Mark, objects, func(c *vm.Costs) vm.Cost {
		return c.MarkFixed + c.MarkHeapMiB.PerMiB(heapBytes) + c.Clearable.Times(judged(op))
	})
}

func (s *sampler) addSweep(op, end *element) {
	survivorBytes := end.first("mem", "type", "survivor").count("total")
	swept := end.total("mem-info", "total") - survivorBytes
	live := swept - min(swept, end.total("mem-info", "free"))
	s.addAlone("sweep", op.number("timems"), func(c *vm.Costs) vm.Cost {
		return c.SweepFixed + c.SweepHeapMiB.PerMiB(swept) + c.SweepLiveMiB.PerMiB(live)
	})
}

func (s *sampler) addCompaction(op *element, heapBytes, liveObjects uint64) {
	s.addAlone("compaction", op.number("timems"), func(c *vm.Costs) vm.Cost {
		moving := c.CompactMovedObject.Times(op.total("compact-info", "movecount")) + c.CompactMovedByte.Times(op.total("compact-info", "movebytes"))
		return c.CompactFixed + c.CompactHeapMiB.PerMiB(heapBytes) + c.CompactLiveObject.Times(liveObjects) + moving
	})
}

func (s *sampler) addRememberedScan(op *element, heapBytes uint64) {
	if s.threads > 1 {
		return // it is short, so most of the threads only wait
	}
	found := tracedIn(heapBytes, op.total("scan", "objectsFound"), op.total("scan", "bytesTraced"))
	s.addTrace("remembered-set scan", op.number("timems"), s.twin.rememberedScan.scatterAt(s.allocatedBytes), price.RememberedScan, found,
		func(c *vm.Costs) vm.Cost { return c.RememberedScanFixed })
}

func (s *sampler) addUnloading(op *element) {
	classes := op.total("classunload-info", "classesunloaded")
	dead := classes + op.total("classunload-info", "classloadersunloaded")
	examined := classes + op.total("classunload-info", "classloadercandidates")
	// With fewer, the time goes on the living classes, which the log does not count.
	const enough, steps = 100, 3
	if dead < enough {
		return
	}
	s.addSerial("class unloading", op.number("timems"), func(c *vm.Costs) vm.Cost {
		return c.UnloadFixed.Times(steps) + c.UnloadCandidate.Times(examined) + c.UnloadClass.Times(dead)
	})
}

// addMetronome adds the mean mark and the mean sweep of a run. Heartbeats count no objects, so the
// counts are the twin's. A synchronous collection does not time its phases apart.
func (s *sampler) addMetronome(log *element) {
	t := s.twin
	// In a heap that fills up, no cycle is like the mean.
	if !log.has("quanta") || log.has("out-of-memory") || t.sweeps == 0 {
		return
	}
	cycles := slices.DeleteFunc(log.spans("cycle-start", "cycle-end"), func(cycle *element) bool { return cycle.has("syncgc-info") })
	ms := map[string]float64{}
	for _, cycle := range cycles {
		for _, quanta := range cycle.all("quanta") {
			ms[quanta.attributes["quantumType"]] += quanta.number("quantumCount") * quanta.number("meanTimeMs") / float64(len(cycles))
		}
	}
	reached, marks := t.mark.total(), uint64(len(t.mark))
	marked := tracedIn(log.setting("maxHeapSize"), reached.objects/marks, t.markedBytes/marks)
	s.addTrace("metronome mark", ms["mark"], reached.scatter(), price.MetronomeMark, marked, func(c *vm.Costs) vm.Cost {
		return c.CollectionFixed + c.MarkFixed
	})
	used := t.usedBytes / t.sweeps
	s.addAlone("metronome sweep", ms["sweep"], func(c *vm.Costs) vm.Cost {
		regions := (c.SweepHeapMiB + c.MarkHeapMiB).PerMiB(used) + c.SweepCell.Times(used/t.meanObjectBytes)
		return c.SweepFixed + regions + c.MetronomeSweepMiB.PerMiB(marked.Bytes)
	})
}
