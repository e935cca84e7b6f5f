// Code generated from internal/table by go generate. DO NOT EDIT.

package hooks

// CommonData is the occupancy of the heap. A heap with no nursery reports as
// tenure.
type CommonData struct {
	NurseryFreeBytes    uint64 `json:"nurseryFreeBytes"`    // free nursery space, survivor space left out (bytes)
	NurseryTotalBytes   uint64 `json:"nurseryTotalBytes"`   // the nursery's size, survivor space included (bytes)
	TenureFreeBytes     uint64 `json:"tenureFreeBytes"`     // free tenure space, the large object area included (bytes)
	TenureTotalBytes    uint64 `json:"tenureTotalBytes"`    // the size of tenure, or of a heap with no nursery (bytes)
	LOAEnabled          Flag   `json:"loaEnabled"`          // tenure has a large object area
	TenureLOAFreeBytes  uint64 `json:"tenureLOAFreeBytes"`  // free space in the large object area (bytes)
	TenureLOATotalBytes uint64 `json:"tenureLOATotalBytes"` // the size of the large object area (bytes)
	ImmortalFreeBytes   uint64 `json:"immortalFreeBytes"`   // free immortal memory (bytes); always zero
	ImmortalTotalBytes  uint64 `json:"immortalTotalBytes"`  // the size of immortal memory (bytes); always zero
	RememberedSetCount  uint64 `json:"rememberedSetCount"`  // entries in the remembered set
}

// StartData describes the heap and the threads as a pause begins.
type StartData struct {
	CommonData                  CommonData `json:"commonData"`                  // the heap's occupancy
	ExclusiveAccessTime         int64      `json:"exclusiveAccessTime"`         // from the request to stop until the last thread stopped (ns)
	MeanExclusiveAccessIdleTime int64      `json:"meanExclusiveAccessIdleTime"` // how long a stopped thread waited for the rest, on average (ns)
	LastResponder               ThreadID   `json:"lastResponder"`               // the last thread to stop
	LastResponderName           string     `json:"lastResponderName"`           // that thread's name; an extension
	HaltedThreads               uint64     `json:"haltedThreads"`               // threads that had to be stopped
	BeatenByOtherThread         Flag       `json:"beatenByOtherThread"`         // another thread collected while this one waited
	TLHAllocCount               uint64     `json:"tlhAllocCount"`               // TLHs handed out since the last collection
	TLHAllocBytes               uint64     `json:"tlhAllocBytes"`               // their total size (bytes)
	TLHRequestedBytes           uint64     `json:"tlhRequestedBytes"`           // the sizes that were asked for (bytes)
	NonTLHAllocCount            uint64     `json:"nonTlhAllocCount"`            // objects allocated outside a TLH since the last collection
	NonTLHAllocBytes            uint64     `json:"nonTlhAllocBytes"`            // their total size (bytes)
}

// EndData describes the heap as a pause ends.
type EndData struct {
	CommonData CommonData `json:"commonData"` // the heap's occupancy
}

// HeapStats is the occupancy of the heap in the detail that the log prints.
type HeapStats struct {
	CommonData           CommonData        `json:"commonData"`           // the heap's occupancy
	SurvivorTotalBytes   uint64            `json:"survivorTotalBytes"`   // gencon: the size of survivor space (bytes)
	Scavenging           bool              `json:"scavenging"`           // gencon: a concurrent scavenge is under way
	MicroFragmentation   bool              `json:"microFragmentation"`   // microFragmentedBytes was measured
	MicroFragmentedBytes uint64            `json:"microFragmentedBytes"` // tenure space lost in gaps too small to use (bytes)
	MacroFragmentation   bool              `json:"macroFragmentation"`   // macroFragmentedBytes was measured
	MacroFragmentedBytes uint64            `json:"macroFragmentedBytes"` // free tenure space that the usual object sizes would not fit (bytes)
	EdenFreeBytes        uint64            `json:"edenFreeBytes"`        // balanced: free eden space (bytes)
	EdenTotalBytes       uint64            `json:"edenTotalBytes"`       // balanced: the size of eden (bytes)
	ReferenceArraylets   ArrayletStats     `json:"referenceArraylets"`   // balanced: split arrays of references
	PrimitiveArraylets   ArrayletStats     `json:"primitiveArraylets"`   // balanced: split arrays of primitives
	CardLists            CardListStats     `json:"cardLists"`            // balanced: the remembered set
	PendingFinalizers    PendingFinalizers `json:"pendingFinalizers"`    // jobs that wait for the finalizer thread
	UnknownArraylets     ArrayletStats     `json:"unknownArraylets"`     // balanced: split arrays that are dead and not yet freed; largest is 0
	OffHeap              Volume            `json:"offHeap"`              // balanced: arrays whose data is off the heap, and the size of that data
}

// ArrayletStats counts arrays that are split into leaves.
type ArrayletStats struct {
	Objects uint64 `json:"objects"` // arrays
	Leaves  uint64 `json:"leaves"`  // their leaves
	Largest uint64 `json:"largest"` // leaves of the largest array
}

// CardListStats describes the remembered set of the balanced policy.
type CardListStats struct {
	Count             uint64 `json:"count"`             // cards on all lists
	FreeBytes         uint64 `json:"freeBytes"`         // free space in the pool of list buffers (bytes)
	TotalBytes        uint64 `json:"totalBytes"`        // the size of that pool (bytes)
	RegionsOverflowed uint64 `json:"regionsOverflowed"` // regions whose list overflowed
	RegionsStable     uint64 `json:"regionsStable"`     // old, full regions that dropped their list
	RegionsRebuilding uint64 `json:"regionsRebuilding"` // regions whose list is being rebuilt
}

// PendingFinalizers counts the finalizer thread's backlog.
type PendingFinalizers struct {
	System      uint64 `json:"system"`      // objects of the system class loader
	Default     uint64 `json:"default"`     // objects of other loaders
	Reference   uint64 `json:"reference"`   // references to enqueue
	ClassLoader uint64 `json:"classLoader"` // class loaders with native libraries to free; not modelled; always zero
}

// AllocationStats sums what the application allocated since the last
// collection.
type AllocationStats struct {
	TLHBytes             uint64   `json:"tlhBytes"`             // bytes used in TLHs (bytes)
	NonTLHBytes          uint64   `json:"nonTlhBytes"`          // bytes allocated outside them (bytes)
	ArrayletLeafBytes    uint64   `json:"arrayletLeafBytes"`    // bytes in arraylet leaves, or off the heap (bytes)
	DiscardedBytes       uint64   `json:"discardedBytes"`       // TLH remainders thrown away (bytes)
	LargestConsumer      ThreadID `json:"largestConsumer"`      // the thread that allocated most
	LargestConsumerName  string   `json:"largestConsumerName"`  // its name
	LargestConsumerBytes uint64   `json:"largestConsumerBytes"` // what it allocated (bytes)
}

// AllocDescription describes an allocation that failed at first.
type AllocDescription struct {
	BytesRequested uint64    `json:"bytesRequested"` // the object's size (bytes)
	Succeeded      bool      `json:"succeeded"`      // it was placed in the end
	Placement      Placement `json:"placement"`      // where it was placed
}

// ReferenceCounts counts the reference objects of one strength.
type ReferenceCounts struct {
	Candidates uint64 `json:"candidates"` // references reached
	Cleared    uint64 `json:"cleared"`    // those whose referent was dead
	Enqueued   uint64 `json:"enqueued"`   // those put on a queue
}

// TableCounts counts the entries of a table that does not keep its objects
// alive.
type TableCounts struct {
	Candidates uint64 `json:"candidates"` // entries examined
	Cleared    uint64 `json:"cleared"`    // those whose object was dead
}

// ReferenceStats is what one trace did with references, finalizable objects and
// weak tables.
type ReferenceStats struct {
	FinalizableCandidates uint64          `json:"finalizableCandidates"` // unfinalized objects examined
	FinalizableEnqueued   uint64          `json:"finalizableEnqueued"`   // those found dead and queued
	Soft                  ReferenceCounts `json:"soft"`                  // soft references
	Weak                  ReferenceCounts `json:"weak"`                  // weak references
	Phantom               ReferenceCounts `json:"phantom"`               // phantom references
	DynamicSoftThreshold  uint64          `json:"dynamicSoftThreshold"`  // the age at which a soft reference now acts as weak
	MaxSoftThreshold      uint64          `json:"maxSoftThreshold"`      // the most that this age can be
	Strings               TableCounts     `json:"strings"`               // interned strings; a scavenge reports none
	Monitors              TableCounts     `json:"monitors"`              // object monitors
	OffHeap               TableCounts     `json:"offHeap"`               // balanced: arrays whose data is off the heap
}

// MarkStats is the work of a mark phase, or of one increment of it.
type MarkStats struct {
	ObjectsMarked      uint64         `json:"objectsMarked"`      // objects marked
	ObjectsScanned     uint64         `json:"objectsScanned"`     // objects whose slots were read
	BytesScanned       uint64         `json:"bytesScanned"`       // their size (bytes)
	ObjectsCardCleaned uint64         `json:"objectsCardCleaned"` // balanced: objects scanned on dirty cards
	BytesCardCleaned   uint64         `json:"bytesCardCleaned"`   // their size (bytes)
	References         ReferenceStats `json:"references"`         // references and finalizable objects
}

// WorkPacketStats tells whether the marking work list overflowed.
type WorkPacketStats struct {
	OverflowCount uint64 `json:"overflowCount"` // overflows
	PacketCount   uint64 `json:"packetCount"`   // packets in use at the last overflow
}

// SweepStats is the work of a sweep.
type SweepStats struct {
	RegionsSwept uint64 `json:"regionsSwept"` // regions swept
	BytesFreed   uint64 `json:"bytesFreed"`   // space reclaimed (bytes)
}

// CompactStats is the work of a compaction.
type CompactStats struct {
	MovedObjects uint64           `json:"movedObjects"` // objects that changed address
	MovedBytes   uint64           `json:"movedBytes"`   // their size (bytes)
	Reason       CompactReason    `json:"reason"`       // why compaction was wanted; none in balanced
	Prevented    CompactPrevented `json:"prevented"`    // why it did not happen
}

// CopyCounts counts the objects copied to or from one space.
type CopyCounts struct {
	Objects        uint64 `json:"objects"`        // objects copied
	Bytes          uint64 `json:"bytes"`          // their size (bytes)
	DiscardedBytes uint64 `json:"discardedBytes"` // copy cache remainders thrown away (bytes)
}

// Volume is a number of objects and their size.
type Volume struct {
	Objects uint64 `json:"objects"` // objects
	Bytes   uint64 `json:"bytes"`   // their size (bytes)
}

// ExpansionStats sums the heap growth that let a copying collection go on.
type ExpansionStats struct {
	Count     uint64 `json:"count"`     // expansions
	Bytes     uint64 `json:"bytes"`     // their total size (bytes)
	TimeTaken int64  `json:"timeTaken"` // their total time (µs)
}

// ScavengeStats is the work of one increment of a scavenge.
type ScavengeStats struct {
	TenureAge                   uint64         `json:"tenureAge"`                   // the adaptive tenure age
	TenureMask                  uint64         `json:"tenureMask"`                  // a bit for each age that is tenured
	TiltRatio                   uint64         `json:"tiltRatio"`                   // allocate space as a share of the nursery (percent)
	Flipped                     CopyCounts     `json:"flipped"`                     // copied to survivor space
	Tenured                     CopyCounts     `json:"tenured"`                     // copied to tenure
	FailedFlip                  Volume         `json:"failedFlip"`                  // did not fit in survivor space
	FailedTenure                Volume         `json:"failedTenure"`                // did not fit in tenure
	References                  ReferenceStats `json:"references"`                  // references and finalizable objects
	Expansion                   ExpansionStats `json:"expansion"`                   // tenure growth during the scavenge
	RememberedSetOverflow       bool           `json:"rememberedSetOverflow"`       // the remembered set is in overflow
	CausedRememberedSetOverflow bool           `json:"causedRememberedSetOverflow"` // this scavenge overflowed it
	ScanCacheOverflow           bool           `json:"scanCacheOverflow"`           // the scan caches ran out
	Backout                     bool           `json:"backout"`                     // the scavenge was undone
}

// CopyForwardStats is the work of a partial collection's trace.
type CopyForwardStats struct {
	Eden              CopyCounts     `json:"eden"`              // copied out of eden
	Other             CopyCounts     `json:"other"`             // copied out of older regions
	CardCleaned       Volume         `json:"cardCleaned"`       // scanned on dirty cards
	TracedEden        Volume         `json:"tracedEden"`        // marked in place in eden
	TracedOther       Volume         `json:"tracedOther"`       // marked in place in older regions
	EdenRegions       uint64         `json:"edenRegions"`       // eden regions in the collection set
	OtherRegions      uint64         `json:"otherRegions"`      // older regions in it
	MarkedRegions     uint64         `json:"markedRegions"`     // those of both kinds that were kept in place
	References        ReferenceStats `json:"references"`        // references and finalizable objects
	Expansion         ExpansionStats `json:"expansion"`         // attempts to grow the heap during the trace, even vain ones
	ScanCacheOverflow bool           `json:"scanCacheOverflow"` // the scan caches ran out; not modelled; always zero
	Aborted           bool           `json:"aborted"`           // survivor space ran out
}

// CardClearingStats is the work of pruning the card lists.
type CardClearingStats struct {
	Processed uint64 `json:"processed"` // cards examined
	Cleared   uint64 `json:"cleared"`   // cards removed
	Duration  int64  `json:"duration"`  // the time taken (µs)
}

// ConcurrentStats describes a phase that runs beside the application. Its start
// fills only the cycle type and the target.
type ConcurrentStats struct {
	CycleType              CycleType          `json:"cycleType"`              // the cycle that the phase belongs to
	ScanTarget             uint64             `json:"scanTarget"`             // balanced: what the phase sets out to scan (bytes)
	BytesScanned           uint64             `json:"bytesScanned"`           // what was traced, card cleaning left out (bytes)
	Termination            Termination        `json:"termination"`            // who asked the phase to stop
	WorkStackOverflowCount uint64             `json:"workStackOverflowCount"` // concurrent mark: work list overflows
	CardsCleaned           uint64             `json:"cardsCleaned"`           // concurrent mark: cards cleaned
	CardBytesTraced        uint64             `json:"cardBytesTraced"`        // concurrent mark: what card cleaning traced (bytes)
	CardCleaningReason     CardCleaningReason `json:"cardCleaningReason"`     // concurrent mark: why card cleaning began
	Scavenge               ScavengeStats      `json:"scavenge"`               // concurrent scavenge: what was copied
}

// QuantumStats is the work of one metronome quantum.
type QuantumStats struct {
	HeapFree                 uint64         `json:"heapFree"`                 // free space as the quantum ends (bytes)
	ClassLoadersUnloaded     uint64         `json:"classLoadersUnloaded"`     // class loaders unloaded
	ClassesUnloaded          uint64         `json:"classesUnloaded"`          // classes unloaded, anonymous ones included
	AnonymousClassesUnloaded uint64         `json:"anonymousClassesUnloaded"` // anonymous classes unloaded
	References               ReferenceStats `json:"references"`               // references and finalizable objects
	WorkPacketOverflowCount  uint64         `json:"workPacketOverflowCount"`  // work packets that overflowed
	ObjectOverflowCount      uint64         `json:"objectOverflowCount"`      // objects that overflowed one by one
	ThreadPriority           uint64         `json:"threadPriority"`           // the priority of the main GC thread
}
