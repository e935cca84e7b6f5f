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
// gives its unit and its basis in [DefaultCosts]: fitted to the logs of Java VMs, measured on the
// bare OMR collector, or estimated.
type Costs struct {
	AllocateObject Cost `per:"object allocated, with the program's loads and stores" basis:"measured"`
	AllocateByte   Cost `per:"byte allocated" basis:"measured"`
	AllocateSlow   Cost `per:"allocation that takes a new TLH or goes round it" basis:"measured"`
	WriteBarrier   Cost `per:"store that leaves the barrier's fast path" basis:"estimated"`
	ReadBarrier    Cost `per:"load that leaves the barrier's fast path" basis:"estimated"`
	StoreCheck     Cost `per:"store, under a collector with a write barrier" basis:"estimated"`
	LoadCheck      Cost `per:"load, under a collector with a read barrier" basis:"estimated"`

	PauseFixed         Cost `per:"pause" basis:"fitted"`
	CollectionFixed    Cost `per:"collection or increment" basis:"fitted"`
	BalancedFixed      Cost `per:"increment of balanced, on top of that" basis:"fitted"`
	ExclusiveRequest   Cost `per:"request to collect, before other threads see it" basis:"estimated"`
	SafepointFixed     Cost `per:"time to safepoint, even with no thread to stop" basis:"fitted"`
	SafepointReply     Cost `per:"running thread, from its poll to its halt" basis:"estimated"`
	ParallelThread     Cost `per:"extra GC thread woken for a phase" basis:"estimated"`
	ParallelContention Cost `per:"microsecond of shared work, at each doubling of the GC threads" basis:"fitted"`
	RootSlot           Cost `per:"root scanned" basis:"estimated"`
	RootThread         Cost `per:"thread whose stack is scanned" basis:"estimated"`

	CacheMiss  Cost `per:"object traced far from those before it" basis:"fitted"`
	MemoryMiss Cost `per:"such object, on top of that, if they are spread over far more than 8 MiB" basis:"fitted"`

	ScavengeFixed      Cost `per:"scavenge" basis:"fitted"`
	ScavengeObject     Cost `per:"object scavenged" basis:"fitted"`
	ScavengeByte       Cost `per:"byte scavenged" basis:"fitted"`
	ScavengeRemembered Cost `per:"remembered object scanned" basis:"fitted"`

	CopyForwardFixed  Cost `per:"copy-forward" basis:"fitted"`
	CopyForwardObject Cost `per:"object copied forward" basis:"fitted"`
	CopyForwardByte   Cost `per:"byte copied forward" basis:"fitted"`

	QuantumFixed        Cost `per:"metronome quantum" basis:"estimated"`
	MetronomeCycleFixed Cost `per:"metronome cycle" basis:"estimated"`
	MetronomeMarkObject Cost `per:"object that metronome marks" basis:"fitted"`
	MetronomeSweepMiB   Cost `per:"live MiB that metronome sweeps" basis:"fitted"`

	MarkFixed   Cost `per:"mark" basis:"fitted"`
	MarkHeapMiB Cost `per:"MiB of heap whose mark map is cleared" basis:"measured"`
	MarkObject  Cost `per:"object marked" basis:"fitted"`
	MarkByte    Cost `per:"byte marked" basis:"measured"`

	SweepFixed   Cost `per:"sweep" basis:"fitted"`
	SweepHeapMiB Cost `per:"MiB swept" basis:"fitted"`
	SweepLiveMiB Cost `per:"live MiB swept" basis:"fitted"`
	SweepCell    Cost `per:"cell of a size-class region swept" basis:"estimated"`

	CompactFixed       Cost `per:"compaction" basis:"fitted"`
	CompactHeapMiB     Cost `per:"MiB of heap compacted" basis:"measured"`
	CompactLiveObject  Cost `per:"live object fixed up" basis:"fitted"`
	CompactMovedObject Cost `per:"object moved" basis:"fitted"`
	CompactMovedByte   Cost `per:"byte moved" basis:"fitted"`

	CardHeapMiB Cost `per:"MiB of heap whose cards are read" basis:"measured"`
	CardDirty   Cost `per:"dirty card cleaned" basis:"measured"`
	CardByte    Cost `per:"byte traced from cards" basis:"measured"`
	CardObject  Cost `per:"object that balanced scans on a dirty card" basis:"fitted"`
	CardListed  Cost `per:"card-list entry processed" basis:"fitted"`

	RememberedScanFixed  Cost `per:"final remembered-set scan" basis:"fitted"`
	RememberedScanObject Cost `per:"object in that scan" basis:"fitted"`
	RememberedScanByte   Cost `per:"byte traced in that scan" basis:"fitted"`

	ResizeFixed Cost `per:"heap resize" basis:"fitted"`
	ResizeMiB   Cost `per:"MiB committed or released" basis:"fitted"`
	WalkObject  Cost `per:"object passed in a heap walk" basis:"estimated"`

	Clearable            Cost `per:"reference, finalizable object or entry of a weak table judged" basis:"estimated"`
	FinalizerJob         Cost `per:"job taken by the finalizer thread" basis:"estimated"`
	UnloadFixed          Cost `per:"step of a class-unloading phase" basis:"estimated"`
	UnloadCandidate      Cost `per:"class or loader examined" basis:"estimated"`
	UnloadClass          Cost `per:"dead class or loader" basis:"fitted"`
	InterruptCompilation Cost `per:"wait for an interrupted compilation" basis:"estimated"`
}
