package vm

// Cost is an amount of work on one CPU, in picoseconds so that per-byte costs are whole numbers.
type Cost int64

// Units of cost.
const (
	Picosecond  Cost = 1
	Nanosecond       = 1000 * Picosecond
	Microsecond      = 1000 * Nanosecond
)

// Times is the cost of n units.
func (c Cost) Times(n uint64) Cost { return c * Cost(n) }

// PerMiB is the cost of that many bytes, where c is the cost of one MiB.
func (c Cost) PerMiB(bytes uint64) Cost { return c.Times(bytes>>20) + c.Times(bytes&(1<<20-1))>>20 }

// Costs is the cost model: all virtual time is counted work times one of these. Each field's tag
// gives its unit, and says whether it was measured on the real collector or is an estimate.
type Costs struct {
	AllocateObject Cost `per:"object allocated, with the program's loads and stores" basis:"measured"`
	AllocateByte   Cost `per:"byte allocated" basis:"measured"`
	AllocateSlow   Cost `per:"allocation that takes a new TLH or goes round it" basis:"measured"`
	WriteBarrier   Cost `per:"store that leaves the barrier's fast path" basis:"estimated"`
	ReadBarrier    Cost `per:"load that leaves the barrier's fast path" basis:"estimated"`

	StoreCheck Cost `per:"store, under a collector with a write barrier" basis:"estimated"`
	LoadCheck  Cost `per:"load, under a collector with a read barrier" basis:"estimated"`

	PauseFixed       Cost `per:"pause" basis:"measured"`
	CollectionFixed  Cost `per:"collection or increment" basis:"measured"`
	ExclusiveRequest Cost `per:"request to collect, before other threads see it" basis:"estimated"`
	SafepointReply   Cost `per:"running thread, from its poll to its halt" basis:"estimated"`
	ParallelThread   Cost `per:"extra GC thread woken for a phase" basis:"estimated"`
	RootSlot         Cost `per:"root scanned" basis:"estimated"`
	RootThread       Cost `per:"thread whose stack is scanned" basis:"estimated"`

	ScavengeFixed      Cost `per:"scavenge or copy-forward" basis:"measured"`
	ScavengeObject     Cost `per:"object copied" basis:"measured"`
	ScavengeByte       Cost `per:"byte copied" basis:"measured"`
	ScavengeRemembered Cost `per:"remembered object scanned" basis:"measured"`

	CopyForwardFixed  Cost `per:"copy-forward" basis:"measured"`
	CopyForwardObject Cost `per:"object copied forward" basis:"measured"`
	CopyForwardByte   Cost `per:"byte copied forward" basis:"measured"`

	QuantumFixed        Cost `per:"metronome quantum" basis:"measured"`
	MetronomeCycleFixed Cost `per:"metronome cycle" basis:"measured"`
	MetronomeMarkObject Cost `per:"object that metronome marks" basis:"measured"`
	MetronomeSweepMiB   Cost `per:"MiB of size-class regions swept" basis:"measured"`

	MarkFixed   Cost `per:"mark" basis:"measured"`
	MarkHeapMiB Cost `per:"MiB of heap whose mark map is cleared" basis:"measured"`
	MarkObject  Cost `per:"object marked" basis:"measured"`
	MarkByte    Cost `per:"byte marked" basis:"measured"`

	SweepFixed   Cost `per:"sweep" basis:"measured"`
	SweepHeapMiB Cost `per:"MiB swept" basis:"measured"`
	SweepLiveMiB Cost `per:"live MiB swept" basis:"measured"`
	SweepCell    Cost `per:"cell of a size-class region swept" basis:"estimated"`

	CompactFixed       Cost `per:"compaction" basis:"measured"`
	CompactHeapMiB     Cost `per:"MiB of heap compacted" basis:"measured"`
	CompactLiveObject  Cost `per:"live object fixed up" basis:"measured"`
	CompactMovedObject Cost `per:"object moved" basis:"measured"`
	CompactMovedByte   Cost `per:"byte moved" basis:"measured"`

	CardHeapMiB Cost `per:"MiB of heap whose cards are read" basis:"measured"`
	CardDirty   Cost `per:"dirty card cleaned" basis:"measured"`
	CardByte    Cost `per:"byte traced from cards" basis:"measured"`
	CardListed  Cost `per:"card-list entry processed" basis:"estimated"`

	RememberedScanFixed  Cost `per:"final remembered-set scan" basis:"measured"`
	RememberedScanObject Cost `per:"object in that scan" basis:"measured"`
	RememberedScanByte   Cost `per:"byte traced in that scan" basis:"measured"`

	ResizeFixed Cost `per:"heap resize" basis:"estimated"`
	ResizeMiB   Cost `per:"MiB committed or released" basis:"estimated"`
	WalkObject  Cost `per:"object passed in a heap walk" basis:"estimated"`

	Clearable            Cost `per:"reference or finalizable object judged" basis:"estimated"`
	FinalizerJob         Cost `per:"job taken by the finalizer thread" basis:"estimated"`
	UnloadFixed          Cost `per:"step of a class-unloading phase" basis:"estimated"`
	UnloadCandidate      Cost `per:"class or loader examined" basis:"estimated"`
	UnloadClass          Cost `per:"dead class or loader, in each of two steps" basis:"estimated"`
	InterruptCompilation Cost `per:"wait for an interrupted compilation" basis:"estimated"`
}

// DefaultCosts is the model fitted to Eclipse OMR on one 2.4 GHz x86-64 core.
func DefaultCosts() Costs {
	const ps, ns, us = Picosecond, Nanosecond, Microsecond
	return Costs{
		AllocateObject: 25 * ns, AllocateByte: 32 * ps, AllocateSlow: 42 * ns,
		WriteBarrier: 3 * ns, ReadBarrier: 10 * ns, StoreCheck: 500 * ps, LoadCheck: 400 * ps,

		PauseFixed: 1500 * ns, CollectionFixed: 24 * us, ExclusiveRequest: 1 * us,
		SafepointReply: 2 * us, ParallelThread: 5 * us, RootSlot: 5 * ns, RootThread: 500 * ns,

		ScavengeFixed: 1800 * ns, ScavengeObject: 33 * ns, ScavengeByte: 130 * ps, ScavengeRemembered: 335 * ns,

		CopyForwardFixed: 1800 * ns, CopyForwardObject: 33 * ns, CopyForwardByte: 130 * ps,

		QuantumFixed: 1500 * ns, MetronomeCycleFixed: 24470 * ns, MetronomeMarkObject: 20 * ns, MetronomeSweepMiB: 2430 * ns,

		MarkFixed: 470 * ns, MarkHeapMiB: 630 * ns, MarkObject: 20 * ns, MarkByte: 4 * ps,

		SweepFixed: 2200 * ns, SweepHeapMiB: 1800 * ns, SweepLiveMiB: 12300 * ns, SweepCell: 1 * ns,

		CompactFixed: 2100 * ns, CompactHeapMiB: 100 * ns, CompactLiveObject: 17 * ns,
		CompactMovedObject: 22 * ns, CompactMovedByte: 110 * ps,

		CardHeapMiB: 410 * ns, CardDirty: 330 * ns, CardByte: 16 * ps, CardListed: 5 * ns,

		RememberedScanFixed: 830 * ns, RememberedScanObject: 12 * ns, RememberedScanByte: 43 * ps,

		ResizeFixed: 10 * us, ResizeMiB: 1 * us, WalkObject: 10 * ns,

		Clearable: 20 * ns, FinalizerJob: 200 * ns,
		UnloadFixed: 5 * us, UnloadCandidate: 50 * ns, UnloadClass: 2 * us, InterruptCompilation: 500 * us,
	}
}
