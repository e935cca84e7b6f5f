// Code generated from internal/table by go generate. DO NOT EDIT.

package hooks

// ClassUnloadingEnd is J9HOOK_MM_CLASS_UNLOADING_END. It fires after each
// class-unloading phase, even if nothing was unloaded.
type ClassUnloadingEnd struct {
	Stamp `json:"-"`

	CurrentThread                ThreadID `json:"currentThread"`                // the thread that fired the event
	Timestamp                    int64    `json:"timestamp"`                    // the high-resolution clock (ns)
	EventID                      uint64   `json:"eventid"`                      // the event's number in its interface
	Duration                     int64    `json:"duration"`                     // how long it took (ns)
	ClassLoaderCount             uint64   `json:"classLoaderCount"`             // class loaders unloaded
	ClassesCount                 uint64   `json:"classesCount"`                 // classes unloaded, anonymous ones included
	QuiesceTime                  int64    `json:"quiesceTime"`                  // the wait for the compiler to give up the unload lock (µs)
	CleanUpClassLoadersStartTime int64    `json:"cleanUpClassLoadersStartTime"` // time spent finding dead classes (ns)
	CleanUpClassLoaders          int64    `json:"cleanUpClassLoaders"`          // time spent cleaning their loaders (ns)
	CleanUpClassLoadersEndTime   int64    `json:"cleanUpClassLoadersEndTime"`   // time spent freeing them (ns)
	ClassLoaderCandidates        uint64   `json:"classLoaderCandidates"`        // class loaders examined; an extension
	AnonymousClassesCount        uint64   `json:"anonymousClassesCount"`        // anonymous classes unloaded; an extension
}

// ID identifies the hook.
func (*ClassUnloadingEnd) ID() ID { return IDClassUnloadingEnd }

// String gives the event on one line.
func (e *ClassUnloadingEnd) String() string { return describe(e) }

func (e *ClassUnloadingEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 1)
}

// InterruptCompilation is J9HOOK_MM_INTERRUPT_COMPILATION. It fires when the
// collector must have the unload lock and a compilation holds it.
type InterruptCompilation struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
}

// ID identifies the hook.
func (*InterruptCompilation) ID() ID { return IDInterruptCompilation }

// String gives the event on one line.
func (e *InterruptCompilation) String() string { return describe(e) }

func (e *InterruptCompilation) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// ObjectAllocationSampling is J9HOOK_MM_OBJECT_ALLOCATION_SAMPLING. It fires
// after the allocation that takes a thread's byte count to the sampling
// interval.
type ObjectAllocationSampling struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	Timestamp     int64    `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64   `json:"eventid"`       // the event's number in its interface
	Object        Address  `json:"object"`        // the new object; the program gets whatever a listener stores here
	Clazz         uint64   `json:"clazz"`         // the id of its class
	ObjectSize    uint64   `json:"objectSize"`    // its size, header included (bytes)
}

// ID identifies the hook.
func (*ObjectAllocationSampling) ID() ID { return IDObjectAllocationSampling }

// String gives the event on one line.
func (e *ObjectAllocationSampling) String() string { return describe(e) }

func (e *ObjectAllocationSampling) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 3)
}

// GlobalGCStart is J9HOOK_MM_OMR_GLOBAL_GC_START. It fires at each global
// pause, each balanced increment and each metronome quantum.
type GlobalGCStart struct {
	Stamp `json:"-"`

	CurrentThread  ThreadID `json:"currentThread"`  // the thread that fired the event
	Timestamp      int64    `json:"timestamp"`      // the high-resolution clock (ns)
	EventID        uint64   `json:"eventid"`        // the event's number in its interface
	GlobalGCCount  uint64   `json:"globalGCCount"`  // global cycles so far
	LocalGCCount   uint64   `json:"localGCCount"`   // scavenge pauses so far
	SystemGC       Flag     `json:"systemGC"`       // the collection was asked for
	Aggressive     Flag     `json:"aggressive"`     // the collection is aggressive
	BytesRequested uint64   `json:"bytesRequested"` // the allocation that waits, if any (bytes)
}

// ID identifies the hook.
func (*GlobalGCStart) ID() ID { return IDGlobalGCStart }

// String gives the event on one line.
func (e *GlobalGCStart) String() string { return describe(e) }

func (e *GlobalGCStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 1)
}

// GlobalGCEnd is J9HOOK_MM_OMR_GLOBAL_GC_END. It fires when the work of a
// global pause, a balanced increment or a metronome quantum is done.
type GlobalGCEnd struct {
	Stamp `json:"-"`

	CurrentThread            ThreadID      `json:"currentThread"`            // the thread that fired the event
	Timestamp                int64         `json:"timestamp"`                // the high-resolution clock (ns)
	EventID                  uint64        `json:"eventid"`                  // the event's number in its interface
	WorkStackOverflowOccured Flag          `json:"workStackOverflowOccured"` // the marking work list overflowed
	WorkStackOverflowCount   uint64        `json:"workStackOverflowCount"`   // overflows of the marking work list so far
	WorkpacketCount          uint64        `json:"workpacketCount"`          // work packets in use at the last overflow
	NurseryFreeBytes         uint64        `json:"nurseryFreeBytes"`         // free nursery space, survivor space left out (bytes)
	NurseryTotalBytes        uint64        `json:"nurseryTotalBytes"`        // the nursery's size, survivor space included (bytes)
	TenureFreeBytes          uint64        `json:"tenureFreeBytes"`          // free tenure space, the large object area included (bytes)
	TenureTotalBytes         uint64        `json:"tenureTotalBytes"`         // the size of tenure, or of a heap with no nursery (bytes)
	LOAEnabled               Flag          `json:"loaEnabled"`               // tenure has a large object area
	TenureLOAFreeBytes       uint64        `json:"tenureLOAFreeBytes"`       // free space in the large object area (bytes)
	TenureLOATotalBytes      uint64        `json:"tenureLOATotalBytes"`      // the size of the large object area (bytes)
	ImmortalFreeBytes        uint64        `json:"immortalFreeBytes"`        // free immortal memory (bytes); always zero
	ImmortalTotalBytes       uint64        `json:"immortalTotalBytes"`       // the size of immortal memory (bytes); always zero
	FixHeapForWalkReason     FixHeapReason `json:"fixHeapForWalkReason"`     // why dead objects were turned into holes
	FixHeapForWalkTime       int64         `json:"fixHeapForWalkTime"`       // how long that took (µs)
}

// ID identifies the hook.
func (*GlobalGCEnd) ID() ID { return IDGlobalGCEnd }

// String gives the event on one line.
func (e *GlobalGCEnd) String() string { return describe(e) }

func (e *GlobalGCEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 2)
}

// LocalGCStart is J9HOOK_MM_OMR_LOCAL_GC_START. It fires as each scavenge pause
// begins.
type LocalGCStart struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	Timestamp     int64    `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64   `json:"eventid"`       // the event's number in its interface
	GlobalGCCount uint64   `json:"globalGCCount"` // global cycles so far
	LocalGCCount  uint64   `json:"localGCCount"`  // scavenge pauses so far
}

// ID identifies the hook.
func (*LocalGCStart) ID() ID { return IDLocalGCStart }

// String gives the event on one line.
func (e *LocalGCStart) String() string { return describe(e) }

func (e *LocalGCStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 3)
}

// LocalGCEnd is J9HOOK_MM_OMR_LOCAL_GC_END. It fires as the work of a scavenge
// pause ends; the counts are of this increment alone.
type LocalGCEnd struct {
	Stamp `json:"-"`

	CurrentThread               ThreadID `json:"currentThread"`               // the thread that fired the event
	Timestamp                   int64    `json:"timestamp"`                   // the high-resolution clock (ns)
	EventID                     uint64   `json:"eventid"`                     // the event's number in its interface
	SubSpace                    SubSpace `json:"subSpace"`                    // the space concerned
	GlobalGCCount               uint64   `json:"globalGCCount"`               // global cycles so far
	LocalGCCount                uint64   `json:"localGCCount"`                // scavenge pauses so far
	RememberedSetOverflowed     Flag     `json:"rememberedSetOverflowed"`     // the remembered set is in overflow
	CausedRememberedSetOverflow Flag     `json:"causedRememberedSetOverflow"` // this scavenge overflowed it
	ScanCacheOverflow           Flag     `json:"scanCacheOverflow"`           // the scan caches ran out
	FailedFlipCount             uint64   `json:"failedFlipCount"`             // objects that did not fit in survivor space
	FailedFlipBytes             uint64   `json:"failedFlipBytes"`             // their size (bytes)
	FailedTenureCount           uint64   `json:"failedTenureCount"`           // objects that did not fit in tenure
	FailedTenureBytes           uint64   `json:"failedTenureBytes"`           // their size (bytes)
	Backout                     Flag     `json:"backout"`                     // the scavenge was undone
	FlipCount                   uint64   `json:"flipCount"`                   // objects copied to survivor space
	FlipBytes                   uint64   `json:"flipBytes"`                   // their size (bytes)
	TenureCount                 uint64   `json:"tenureCount"`                 // objects copied to tenure
	TenureBytes                 uint64   `json:"tenureBytes"`                 // their size (bytes)
	Tilted                      Flag     `json:"tilted"`                      // tilting is enabled
	NurseryFreeBytes            uint64   `json:"nurseryFreeBytes"`            // free nursery space, survivor space left out (bytes)
	NurseryTotalBytes           uint64   `json:"nurseryTotalBytes"`           // the nursery's size, survivor space included (bytes)
	TenureFreeBytes             uint64   `json:"tenureFreeBytes"`             // free tenure space, the large object area included (bytes)
	TenureTotalBytes            uint64   `json:"tenureTotalBytes"`            // the size of tenure, or of a heap with no nursery (bytes)
	LOAEnabled                  Flag     `json:"loaEnabled"`                  // tenure has a large object area
	TenureLOAFreeBytes          uint64   `json:"tenureLOAFreeBytes"`          // free space in the large object area (bytes)
	TenureLOATotalBytes         uint64   `json:"tenureLOATotalBytes"`         // the size of the large object area (bytes)
	TenureAge                   uint64   `json:"tenureAge"`                   // the adaptive tenure age
	TotalMemorySize             uint64   `json:"totalMemorySize"`             // the size of the whole heap (bytes)
	IncrementStartTime          int64    `json:"incrementStartTime"`          // the clock when copying began (ns)
	IncrementEndTime            int64    `json:"incrementEndTime"`            // the clock when it ended (ns)
}

// ID identifies the hook.
func (*LocalGCEnd) ID() ID { return IDLocalGCEnd }

// String gives the event on one line.
func (e *LocalGCEnd) String() string { return describe(e) }

func (e *LocalGCEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 4)
}

// OOMDueToSoftMx is J9HOOK_MM_OMR_OOM_DUE_TO_SOFTMX. It fires when softmx
// stands in the way of an expansion that an allocation needs; a listener may
// raise the limit.
type OOMDueToSoftMx struct {
	Stamp `json:"-"`

	CurrentThread   ThreadID `json:"currentThread"`   // the thread that fired the event
	Timestamp       int64    `json:"timestamp"`       // the high-resolution clock (ns)
	MaxHeapSize     uint64   `json:"maxHeapSize"`     // the hard limit (bytes)
	CurrentHeapSize uint64   `json:"currentHeapSize"` // the present size; in gencon, that of tenure (bytes)
	CurrentSoftMX   uint64   `json:"currentSoftMX"`   // the soft limit; in gencon, less the nursery (bytes)
	BytesRequired   uint64   `json:"bytesRequired"`   // the growth needed (bytes)
}

// ID identifies the hook.
func (*OOMDueToSoftMx) ID() ID { return IDOOMDueToSoftMx }

// String gives the event on one line.
func (e *OOMDueToSoftMx) String() string { return describe(e) }

func (e *OOMDueToSoftMx) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
}

// CompactEnd is J9HOOK_MM_OMR_COMPACT_END. It fires after a compaction, even
// one that was prevented.
type CompactEnd struct {
	Stamp `json:"-"`

	OMRVMThread  ThreadID     `json:"omrVMThread"`  // the thread that fired the event
	Timestamp    int64        `json:"timestamp"`    // the high-resolution clock (ns)
	EventID      uint64       `json:"eventid"`      // the event's number in its interface
	CompactStats CompactStats `json:"compactStats"` // what was moved, and why; an extension
}

// ID identifies the hook.
func (*CompactEnd) ID() ID { return IDCompactEnd }

// String gives the event on one line.
func (e *CompactEnd) String() string { return describe(e) }

func (e *CompactEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.OMRVMThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 6)
}

// GCCycleStart is J9HOOK_MM_OMR_GC_CYCLE_START. It fires once for each cycle;
// for a concurrent mark, when the write barrier is switched on.
type GCCycleStart struct {
	Stamp `json:"-"`

	OMRVMThread ThreadID   `json:"omrVMThread"` // the thread that fired the event
	Timestamp   int64      `json:"timestamp"`   // the high-resolution clock (ns)
	EventID     uint64     `json:"eventid"`     // the event's number in its interface
	CommonData  CommonData `json:"commonData"`  // the heap's occupancy
	CycleType   CycleType  `json:"cycleType"`   // the kind of cycle
}

// ID identifies the hook.
func (*GCCycleStart) ID() ID { return IDGCCycleStart }

// String gives the event on one line.
func (e *GCCycleStart) String() string { return describe(e) }

func (e *GCCycleStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.OMRVMThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 7)
}

// GCCycleContinue is J9HOOK_MM_OMR_GC_CYCLE_CONTINUE. It fires in place of
// GC_CYCLE_START, when a global collection takes over a global mark phase.
type GCCycleContinue struct {
	Stamp `json:"-"`

	OMRVMThread  ThreadID   `json:"omrVMThread"`  // the thread that fired the event
	Timestamp    int64      `json:"timestamp"`    // the high-resolution clock (ns)
	EventID      uint64     `json:"eventid"`      // the event's number in its interface
	CommonData   CommonData `json:"commonData"`   // the heap's occupancy
	OldCycleType CycleType  `json:"oldCycleType"` // what the cycle was
	NewCycleType CycleType  `json:"newCycleType"` // what it becomes
}

// ID identifies the hook.
func (*GCCycleContinue) ID() ID { return IDGCCycleContinue }

// String gives the event on one line.
func (e *GCCycleContinue) String() string { return describe(e) }

func (e *GCCycleContinue) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.OMRVMThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 8)
}

// GCCycleEnd is J9HOOK_MM_OMR_GC_CYCLE_END. It fires inside a cycle's last
// increment, before that increment's end events; an aborted concurrent cycle
// has none.
type GCCycleEnd struct {
	Stamp `json:"-"`

	OMRVMThread             ThreadID   `json:"omrVMThread"`             // the thread that fired the event
	Timestamp               int64      `json:"timestamp"`               // the high-resolution clock (ns)
	EventID                 uint64     `json:"eventid"`                 // the event's number in its interface
	CommonData              CommonData `json:"commonData"`              // the heap's occupancy
	CycleType               CycleType  `json:"cycleType"`               // the kind of cycle, with the top bit set for a scavenge that backed out
	CondYieldFromGCFunction uint64     `json:"condYieldFromGCFunction"` // the id of the function with which a listener could yield, always 1
}

// ID identifies the hook.
func (*GCCycleEnd) ID() ID { return IDGCCycleEnd }

// String gives the event on one line.
func (e *GCCycleEnd) String() string { return describe(e) }

func (e *GCCycleEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.OMRVMThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 9)
	fillIfZero(&e.CondYieldFromGCFunction, 1)
}

// Initialized is J9HOOK_MM_OMR_INITIALIZED. It fires once, when the collector
// is ready and before the application starts.
type Initialized struct {
	Stamp `json:"-"`

	CurrentThread              ThreadID `json:"currentThread"`              // the thread that fired the event
	Timestamp                  int64    `json:"timestamp"`                  // the high-resolution clock, which starts here (ns); always zero
	GCPolicy                   string   `json:"gcPolicy"`                   // the whole option, such as -Xgcpolicy:gencon
	Unused                     uint64   `json:"unused"`                     // nothing; always zero
	MaxHeapSize                uint64   `json:"maxHeapSize"`                // the most that the heap can grow to (bytes)
	InitialHeapSize            uint64   `json:"initialHeapSize"`            // the heap's size at the start (bytes)
	PhysicalMemory             uint64   `json:"physicalMemory"`             // the machine's memory (bytes)
	NumCPUs                    uint64   `json:"numCPUs"`                    // the machine's processors
	GCThreads                  uint64   `json:"gcThreads"`                  // parallel GC threads
	Architecture               string   `json:"architecture"`               // the processor family
	OS                         string   `json:"os"`                         // the operating system
	OSVersion                  string   `json:"osVersion"`                  // its version
	CompressedPointersShift    uint64   `json:"compressedPointersShift"`    // bits by which a compressed reference is shifted
	Beat                       int64    `json:"beat"`                       // metronome's longest normal quantum (µs)
	TimeWindow                 int64    `json:"timeWindow"`                 // the span over which metronome measures utilisation (µs)
	TargetUtilization          uint64   `json:"targetUtilization"`          // the application's share of that span (percent)
	GCTrigger                  uint64   `json:"gcTrigger"`                  // the use at which metronome first collects (bytes)
	HeadRoom                   uint64   `json:"headRoom"`                   // the growth that metronome allows between cycles (bytes)
	HeapPageSize               uint64   `json:"heapPageSize"`               // the page size (bytes)
	HeapPageType               string   `json:"heapPageType"`               // the page type
	HeapRequestedPageSize      uint64   `json:"heapRequestedPageSize"`      // the page size asked for (bytes)
	HeapRequestedPageType      string   `json:"heapRequestedPageType"`      // the page type asked for
	NUMANodes                  uint64   `json:"numaNodes"`                  // NUMA nodes, of which this machine has none; always zero
	RegionSize                 uint64   `json:"regionSize"`                 // the size of a region (bytes)
	RegionCount                uint64   `json:"regionCount"`                // regions in the largest heap
	ArrayletLeafSize           uint64   `json:"arrayletLeafSize"`           // the size of one piece of a split array (bytes)
	StartDate                  int64    `json:"startDate"`                  // the Unix time at virtual time 0 (ms); an extension
	ZoneOffset                 int64    `json:"zoneOffset"`                 // how far east of UTC the log's dates are (s); an extension
	VMArgs                     []string `json:"vmArgs"`                     // the JVM options; an extension
	SoftMx                     uint64   `json:"softMx"`                     // the soft limit on the heap's size, or 0 (bytes); an extension
	CompressedRefs             bool     `json:"compressedRefs"`             // references take four bytes, not eight; an extension
	ConcurrentScavenger        bool     `json:"concurrentScavenger"`        // scavenges run beside the application; an extension
	ConcurrentScavengerThreads uint64   `json:"concurrentScavengerThreads"` // background threads for that; an extension
	ConcurrentMark             bool     `json:"concurrentMark"`             // global marking runs beside the application; an extension
	ConcurrentMarkThreads      uint64   `json:"concurrentMarkThreads"`      // background threads for that; an extension
	VirtualLargeObjectHeapSize uint64   `json:"virtualLargeObjectHeapSize"` // balanced: the addresses kept for off-heap arrays, or 0 with arraylets (bytes); an extension
	ActiveCPUs                 uint64   `json:"activeCPUs"`                 // the processors that the VM believes it has, or 0 for all; an extension
	ContainerLimit             bool     `json:"containerLimit"`             // physicalMemory is a container's limit; an extension
}

// ID identifies the hook.
func (*Initialized) ID() ID { return IDInitialized }

// String gives the event on one line.
func (e *Initialized) String() string { return describe(e) }

func (e *Initialized) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// VerboseGCOutput is J9HOOK_MM_OMR_VERBOSE_GC_OUTPUT. It fires for each piece
// of text of a verbose log named hook, inside the event being logged.
type VerboseGCOutput struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	Timestamp     int64    `json:"timestamp"`     // the high-resolution clock (ns)
	Text          string   `json:"string"`        // the text
}

// ID identifies the hook.
func (*VerboseGCOutput) ID() ID { return IDVerboseGCOutput }

// String gives the event on one line.
func (e *VerboseGCOutput) String() string { return describe(e) }

func (e *VerboseGCOutput) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
}

// ExcessiveGCRaised is J9HOOK_MM_OMR_EXCESSIVEGC_RAISED. It fires when
// collecting takes an excessive share of the time, and a global collection
// reclaims too little.
type ExcessiveGCRaised struct {
	Stamp `json:"-"`

	CurrentThread    ThreadID       `json:"currentThread"`    // the thread that fired the event
	Timestamp        int64          `json:"timestamp"`        // the high-resolution clock (ns)
	EventID          uint64         `json:"eventid"`          // the event's number in its interface
	GCCount          uint64         `json:"gcCount"`          // global and scavenge cycles so far
	ReclaimedPercent float64        `json:"reclaimedPercent"` // the share of the heap that was reclaimed (percent)
	TriggerPercent   float64        `json:"triggerPercent"`   // the least that had to be reclaimed (percent)
	ExcessiveLevel   ExcessiveLevel `json:"excessiveLevel"`   // the new level
}

// ID identifies the hook.
func (*ExcessiveGCRaised) ID() ID { return IDExcessiveGCRaised }

// String gives the event on one line.
func (e *ExcessiveGCRaised) String() string { return describe(e) }

func (e *ExcessiveGCRaised) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 12)
}

// ObjectDelete is J9HOOK_MM_OMR_OBJECT_DELETE. It fires for each object that a
// global mark or a scavenge found dead, in address order; upstream fires it
// only in balanced.
type ObjectDelete struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	Object        Address  `json:"object"`        // the dead object
	Heap          SubSpace `json:"heap"`          // the space that held it
}

// ID identifies the hook.
func (*ObjectDelete) ID() ID { return IDObjectDelete }

// String gives the event on one line.
func (e *ObjectDelete) String() string { return describe(e) }

func (e *ObjectDelete) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// ObjectRename is J9HOOK_MM_OMR_OBJECT_RENAME. It fires for each survivor of a
// successful scavenge, in order of its old address.
// Upstream defines this hook and never fires it.
type ObjectRename struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	OldObject     Address  `json:"oldObject"`     // where it was
	NewObject     Address  `json:"newObject"`     // where it is
}

// ID identifies the hook.
func (*ObjectRename) ID() ID { return IDObjectRename }

// String gives the event on one line.
func (e *ObjectRename) String() string { return describe(e) }

func (e *ObjectRename) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// Reinitialized is J9HOOK_MM_OMR_REINITIALIZED. It fires after a restore from a
// checkpoint.
type Reinitialized struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	Timestamp     int64    `json:"timestamp"`     // the high-resolution clock (ns)
	GCThreads     uint64   `json:"gcThreads"`     // parallel GC threads; an extension
	SoftMx        uint64   `json:"softMx"`        // the soft limit on the heap's size, or 0 (bytes); an extension
}

// ID identifies the hook.
func (*Reinitialized) ID() ID { return IDReinitialized }

// String gives the event on one line.
func (e *Reinitialized) String() string { return describe(e) }

func (e *Reinitialized) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
}

// FlushCachesForGC is J9HOOK_MM_OMR_FLUSH_CACHES_FOR_GC. It fires before every
// thread gives up its allocation cache.
type FlushCachesForGC struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	Timestamp     int64    `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64   `json:"eventid"`       // the event's number in its interface
}

// ID identifies the hook.
func (*FlushCachesForGC) ID() ID { return IDFlushCachesForGC }

// String gives the event on one line.
func (e *FlushCachesForGC) String() string { return describe(e) }

func (e *FlushCachesForGC) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 16)
}

// GlobalGCIncrementStart is J9HOOK_MM_PRIVATE_GLOBAL_GC_INCREMENT_START. It
// fires as the last of a global pause's start events.
type GlobalGCIncrementStart struct {
	Stamp `json:"-"`

	CurrentThread  ThreadID `json:"currentThread"`  // the thread that fired the event
	Timestamp      int64    `json:"timestamp"`      // the high-resolution clock (ns)
	EventID        uint64   `json:"eventid"`        // the event's number in its interface
	GlobalGCCount  uint64   `json:"globalGCCount"`  // global cycles so far
	LocalGCCount   uint64   `json:"localGCCount"`   // scavenge pauses so far
	BytesRequested uint64   `json:"bytesRequested"` // the allocation that waits, if any (bytes)
}

// ID identifies the hook.
func (*GlobalGCIncrementStart) ID() ID { return IDGlobalGCIncrementStart }

// String gives the event on one line.
func (e *GlobalGCIncrementStart) String() string { return describe(e) }

func (e *GlobalGCIncrementStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 1)
}

// GCIncrementStart is J9HOOK_MM_PRIVATE_GC_INCREMENT_START. It fires as each
// stop-the-world increment of a cycle begins.
type GCIncrementStart struct {
	Stamp `json:"-"`

	CurrentThread ThreadID        `json:"currentThread"` // the thread that fired the event
	Timestamp     int64           `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64          `json:"eventid"`       // the event's number in its interface
	Stats         HeapStats       `json:"stats"`         // the heap beforehand
	CycleType     CycleType       `json:"cycleType"`     // the kind of cycle; an extension
	Allocation    AllocationStats `json:"allocation"`    // what was allocated since the last collection; an extension
	ProcessTime   int64           `json:"processTime"`   // CPU time that all threads have used since the run began (ns); an extension
}

// ID identifies the hook.
func (*GCIncrementStart) ID() ID { return IDGCIncrementStart }

// String gives the event on one line.
func (e *GCIncrementStart) String() string { return describe(e) }

func (e *GCIncrementStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 2)
}

// GlobalGCCollectComplete is J9HOOK_MM_PRIVATE_GLOBAL_GC_COLLECT_COMPLETE. It
// fires after a global sweep and compaction, before resizing; in balanced,
// after every compaction.
type GlobalGCCollectComplete struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	Timestamp     int64    `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64   `json:"eventid"`       // the event's number in its interface
}

// ID identifies the hook.
func (*GlobalGCCollectComplete) ID() ID { return IDGlobalGCCollectComplete }

// String gives the event on one line.
func (e *GlobalGCCollectComplete) String() string { return describe(e) }

func (e *GlobalGCCollectComplete) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 3)
}

// GlobalGCIncrementEnd is J9HOOK_MM_PRIVATE_GLOBAL_GC_INCREMENT_END. It fires
// directly after a global GC_CYCLE_END.
type GlobalGCIncrementEnd struct {
	Stamp `json:"-"`

	OMRVMThread ThreadID   `json:"omrVMThread"` // the thread that fired the event
	Timestamp   int64      `json:"timestamp"`   // the high-resolution clock (ns)
	EventID     uint64     `json:"eventid"`     // the event's number in its interface
	CommonData  CommonData `json:"commonData"`  // the heap's occupancy
}

// ID identifies the hook.
func (*GlobalGCIncrementEnd) ID() ID { return IDGlobalGCIncrementEnd }

// String gives the event on one line.
func (e *GlobalGCIncrementEnd) String() string { return describe(e) }

func (e *GlobalGCIncrementEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.OMRVMThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 4)
}

// GCIncrementEnd is J9HOOK_MM_PRIVATE_GC_INCREMENT_END. It fires as each
// stop-the-world increment of a cycle ends, after any resizing.
type GCIncrementEnd struct {
	Stamp `json:"-"`

	CurrentThread ThreadID  `json:"currentThread"` // the thread that fired the event
	Timestamp     int64     `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64    `json:"eventid"`       // the event's number in its interface
	Stats         HeapStats `json:"stats"`         // the heap afterwards
	CycleType     CycleType `json:"cycleType"`     // the kind of cycle; an extension
	UserTime      int64     `json:"userTime"`      // CPU time of the increment, over all GC threads (ns); an extension
	SystemTime    int64     `json:"systemTime"`    // time in the operating system, such as for resizing (ns); an extension
	StallTime     int64     `json:"stallTime"`     // time that GC threads waited for work (ns); an extension
	ActiveThreads uint64    `json:"activeThreads"` // GC threads that took part; an extension
}

// ID identifies the hook.
func (*GCIncrementEnd) ID() ID { return IDGCIncrementEnd }

// String gives the event on one line.
func (e *GCIncrementEnd) String() string { return describe(e) }

func (e *GCIncrementEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 5)
}

// TarokIncrementStart is J9HOOK_MM_PRIVATE_TAROK_INCREMENT_START. It fires at
// each taxation point, inside the pause.
type TarokIncrementStart struct {
	Stamp `json:"-"`

	CurrentThread     ThreadID  `json:"currentThread"`     // the thread that fired the event
	Timestamp         int64     `json:"timestamp"`         // the high-resolution clock (ns)
	EventID           uint64    `json:"eventid"`           // the event's number in its interface
	IncrementID       uint64    `json:"incrementid"`       // taxation points so far
	GCStartData       StartData `json:"gcStartData"`       // the heap, and what led to the pause
	TaxationThreshold uint64    `json:"taxationThreshold"` // the allocation budget just used up (bytes)
}

// ID identifies the hook.
func (*TarokIncrementStart) ID() ID { return IDTarokIncrementStart }

// String gives the event on one line.
func (e *TarokIncrementStart) String() string { return describe(e) }

func (e *TarokIncrementStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 6)
}

// TarokIncrementEnd is J9HOOK_MM_PRIVATE_TAROK_INCREMENT_END. It fires when the
// work of a taxation point is done and the next budget is set.
type TarokIncrementEnd struct {
	Stamp `json:"-"`

	CurrentThread       ThreadID `json:"currentThread"`       // the thread that fired the event
	Timestamp           int64    `json:"timestamp"`           // the high-resolution clock (ns)
	EventID             uint64   `json:"eventid"`             // the event's number in its interface
	ExclusiveAccessTime int64    `json:"exclusiveAccessTime"` // how long it took to stop the other threads (ns)
	GCEndData           EndData  `json:"gcEndData"`           // the heap afterwards
}

// ID identifies the hook.
func (*TarokIncrementEnd) ID() ID { return IDTarokIncrementEnd }

// String gives the event on one line.
func (e *TarokIncrementEnd) String() string { return describe(e) }

func (e *TarokIncrementEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 7)
}

// MarkStart is J9HOOK_MM_PRIVATE_MARK_START. It fires before a global mark, and
// before each increment of balanced's global mark phase that marks.
type MarkStart struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	Timestamp     int64    `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64   `json:"eventid"`       // the event's number in its interface
}

// ID identifies the hook.
func (*MarkStart) ID() ID { return IDMarkStart }

// String gives the event on one line.
func (e *MarkStart) String() string { return describe(e) }

func (e *MarkStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 8)
}

// ScavengeStart is J9HOOK_MM_PRIVATE_SCAVENGE_START. It fires before the
// copying of each scavenge pause.
type ScavengeStart struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	Timestamp     int64    `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64   `json:"eventid"`       // the event's number in its interface
}

// ID identifies the hook.
func (*ScavengeStart) ID() ID { return IDScavengeStart }

// String gives the event on one line.
func (e *ScavengeStart) String() string { return describe(e) }

func (e *ScavengeStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 9)
}

// ScavengeEnd is J9HOOK_MM_PRIVATE_SCAVENGE_END. It fires after the copying of
// each scavenge pause, before the semispaces swap or change size.
type ScavengeEnd struct {
	Stamp `json:"-"`

	CurrentThread ThreadID      `json:"currentThread"` // the thread that fired the event
	Timestamp     int64         `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64        `json:"eventid"`       // the event's number in its interface
	SubSpace      SubSpace      `json:"subSpace"`      // the space concerned
	CycleEnd      bool          `json:"cycleEnd"`      // false only in the first pause of a concurrent scavenge
	Stats         ScavengeStats `json:"stats"`         // what was copied; an extension
}

// ID identifies the hook.
func (*ScavengeEnd) ID() ID { return IDScavengeEnd }

// String gives the event on one line.
func (e *ScavengeEnd) String() string { return describe(e) }

func (e *ScavengeEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 10)
}

// WalkHeapStart is J9HOOK_MM_PRIVATE_WALK_HEAP_START. It fires before a check
// walks the heap.
type WalkHeapStart struct {
	Stamp `json:"-"`

	OMRVM uint64 `json:"omrVM"` // the id of the virtual machine, always 1
}

// ID identifies the hook.
func (*WalkHeapStart) ID() ID { return IDWalkHeapStart }

// String gives the event on one line.
func (e *WalkHeapStart) String() string { return describe(e) }

func (e *WalkHeapStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.OMRVM, 1)
}

// WalkHeapEnd is J9HOOK_MM_PRIVATE_WALK_HEAP_END. It fires after a check has
// walked the heap.
type WalkHeapEnd struct {
	Stamp `json:"-"`

	OMRVM uint64 `json:"omrVM"` // the id of the virtual machine, always 1
}

// ID identifies the hook.
func (*WalkHeapEnd) ID() ID { return IDWalkHeapEnd }

// String gives the event on one line.
func (e *WalkHeapEnd) String() string { return describe(e) }

func (e *WalkHeapEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.OMRVM, 1)
}

// SweepStart is J9HOOK_MM_PRIVATE_SWEEP_START. It fires before each sweep.
type SweepStart struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	Timestamp     int64    `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64   `json:"eventid"`       // the event's number in its interface
}

// ID identifies the hook.
func (*SweepStart) ID() ID { return IDSweepStart }

// String gives the event on one line.
func (e *SweepStart) String() string { return describe(e) }

func (e *SweepStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 13)
}

// SweepEnd is J9HOOK_MM_PRIVATE_SWEEP_END. It fires after each sweep.
type SweepEnd struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	Timestamp     int64    `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64   `json:"eventid"`       // the event's number in its interface
}

// ID identifies the hook.
func (*SweepEnd) ID() ID { return IDSweepEnd }

// String gives the event on one line.
func (e *SweepEnd) String() string { return describe(e) }

func (e *SweepEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 14)
}

// CompactStart is J9HOOK_MM_PRIVATE_COMPACT_START. It fires before a
// compaction, even one that will be prevented.
type CompactStart struct {
	Stamp `json:"-"`

	CurrentThread ThreadID  `json:"currentThread"` // the thread that fired the event
	Timestamp     int64     `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64    `json:"eventid"`       // the event's number in its interface
	GCCount       uint64    `json:"gcCount"`       // global cycles so far
	Stats         HeapStats `json:"stats"`         // the swept heap; filled when its fragmentation was measured; an extension
}

// ID identifies the hook.
func (*CompactStart) ID() ID { return IDCompactStart }

// String gives the event on one line.
func (e *CompactStart) String() string { return describe(e) }

func (e *CompactStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 15)
}

// ClassUnloadingStart is J9HOOK_MM_PRIVATE_CLASS_UNLOADING_START. It fires
// after marking, in a collection that may unload classes.
type ClassUnloadingStart struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	Timestamp     int64    `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64   `json:"eventid"`       // the event's number in its interface
}

// ID identifies the hook.
func (*ClassUnloadingStart) ID() ID { return IDClassUnloadingStart }

// String gives the event on one line.
func (e *ClassUnloadingStart) String() string { return describe(e) }

func (e *ClassUnloadingStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 16)
}

// ConcurrentKickoff is J9HOOK_MM_PRIVATE_CONCURRENT_KICKOFF. It fires when an
// allocating thread decides that concurrent marking must begin.
type ConcurrentKickoff struct {
	Stamp `json:"-"`

	CurrentThread    ThreadID       `json:"currentThread"`    // the thread that fired the event
	Timestamp        int64          `json:"timestamp"`        // the high-resolution clock (ns)
	EventID          uint64         `json:"eventid"`          // the event's number in its interface
	CommonData       CommonData     `json:"commonData"`       // the heap's occupancy
	TraceTarget      uint64         `json:"traceTarget"`      // what the cycle expected to trace (bytes)
	KickOffThreshold uint64         `json:"kickOffThreshold"` // the free space at which marking begins; in gencon, nursery allocation to come (bytes)
	RemainingFree    uint64         `json:"remainingFree"`    // the free space now, measured the same way (bytes)
	Reason           KickoffReason  `json:"reason"`           // why
	LanguageReason   LanguageReason `json:"languageReason"`   // why, when the language asked
}

// ID identifies the hook.
func (*ConcurrentKickoff) ID() ID { return IDConcurrentKickoff }

// String gives the event on one line.
func (e *ConcurrentKickoff) String() string { return describe(e) }

func (e *ConcurrentKickoff) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 17)
}

// ConcurrentAborted is J9HOOK_MM_PRIVATE_CONCURRENT_ABORTED. It fires when the
// work of a concurrent mark is thrown away.
type ConcurrentAborted struct {
	Stamp `json:"-"`

	CurrentThread ThreadID    `json:"currentThread"` // the thread that fired the event
	Timestamp     int64       `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64      `json:"eventid"`       // the event's number in its interface
	Reason        AbortReason `json:"reason"`        // why
}

// ID identifies the hook.
func (*ConcurrentAborted) ID() ID { return IDConcurrentAborted }

// String gives the event on one line.
func (e *ConcurrentAborted) String() string { return describe(e) }

func (e *ConcurrentAborted) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 18)
}

// ConcurrentHalted is J9HOOK_MM_PRIVATE_CONCURRENT_HALTED. It fires when a
// global pause cuts a concurrent mark short and keeps its work.
type ConcurrentHalted struct {
	Stamp `json:"-"`

	CurrentThread            ThreadID        `json:"currentThread"`            // the thread that fired the event
	Timestamp                int64           `json:"timestamp"`                // the high-resolution clock (ns)
	EventID                  uint64          `json:"eventid"`                  // the event's number in its interface
	ExecutionMode            ConcurrentState `json:"executionMode"`            // how far marking had come
	TraceTarget              uint64          `json:"traceTarget"`              // what the cycle expected to trace (bytes)
	TracedTotal              uint64          `json:"tracedTotal"`              // what it traced concurrently (bytes)
	TracedByMutators         uint64          `json:"tracedByMutators"`         // the part paid as allocation tax (bytes)
	TracedByHelpers          uint64          `json:"tracedByHelpers"`          // the part done by background threads (bytes)
	CardsCleaned             uint64          `json:"cardsCleaned"`             // cards cleaned concurrently
	CardCleaningThreshold    uint64          `json:"cardCleaningThreshold"`    // the free space at which card cleaning begins (bytes)
	WorkStackOverflowOccured Flag            `json:"workStackOverflowOccured"` // the marking work list overflowed
	WorkStackOverflowCount   uint64          `json:"workStackOverflowCount"`   // overflows of the marking work list so far
	IsCardCleaningComplete   Flag            `json:"isCardCleaningComplete"`   // card cleaning had finished
	ScanClassesMode          ScanClassesMode `json:"scanClassesMode"`          // how far class scanning had come
	IsTracingExhausted       Flag            `json:"isTracingExhausted"`       // tracing had finished
}

// ID identifies the hook.
func (*ConcurrentHalted) ID() ID { return IDConcurrentHalted }

// String gives the event on one line.
func (e *ConcurrentHalted) String() string { return describe(e) }

func (e *ConcurrentHalted) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 19)
}

// ConcurrentCollectionCardCleaningStart is
// J9HOOK_MM_PRIVATE_CONCURRENT_COLLECTION_CARD_CLEANING_START. It fires before
// a final or halted collection cleans the cards that are still dirty.
type ConcurrentCollectionCardCleaningStart struct {
	Stamp `json:"-"`

	CurrentThread          ThreadID `json:"currentThread"`          // the thread that fired the event
	Timestamp              int64    `json:"timestamp"`              // the high-resolution clock (ns)
	EventID                uint64   `json:"eventid"`                // the event's number in its interface
	WorkStackOverflowCount uint64   `json:"workStackOverflowCount"` // overflows of the marking work list so far
}

// ID identifies the hook.
func (*ConcurrentCollectionCardCleaningStart) ID() ID { return IDConcurrentCollectionCardCleaningStart }

// String gives the event on one line.
func (e *ConcurrentCollectionCardCleaningStart) String() string { return describe(e) }

func (e *ConcurrentCollectionCardCleaningStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 20)
}

// ConcurrentCollectionCardCleaningEnd is
// J9HOOK_MM_PRIVATE_CONCURRENT_COLLECTION_CARD_CLEANING_END. It fires after a
// final or halted collection has cleaned the dirty cards, before MARK_START.
type ConcurrentCollectionCardCleaningEnd struct {
	Stamp `json:"-"`

	CurrentThread             ThreadID `json:"currentThread"`             // the thread that fired the event
	Timestamp                 int64    `json:"timestamp"`                 // the high-resolution clock (ns)
	EventID                   uint64   `json:"eventid"`                   // the event's number in its interface
	Duration                  int64    `json:"duration"`                  // how long it took (ns)
	FinalcleanedCardsPhase1   uint64   `json:"finalcleanedCardsPhase1"`   // cards cleaned in the pause that concurrent cleaning had not reached
	FinalcleanedCardsPhase2   uint64   `json:"finalcleanedCardsPhase2"`   // the other cards cleaned in the pause
	FinalcleanedCards         uint64   `json:"finalcleanedCards"`         // all cards cleaned in the pause
	BytesTraced               uint64   `json:"bytesTraced"`               // what this step traced (bytes)
	ConcleanedCardsPhase1     uint64   `json:"concleanedCardsPhase1"`     // cards cleaned in the first concurrent phase
	ConcleanedCardsPhase2     uint64   `json:"concleanedCardsPhase2"`     // cards cleaned in the second
	ConcleanedCardsPhase3     uint64   `json:"concleanedCardsPhase3"`     // cards cleaned in the third
	ConcleanedCards           uint64   `json:"concleanedCards"`           // cards cleaned concurrently
	CardCleaningThreshold     uint64   `json:"cardCleaningThreshold"`     // the free space at which card cleaning begins (bytes)
	CardCleaningPhase1KickOff uint64   `json:"cardCleaningPhase1KickOff"` // free tenure space when the first phase began (bytes)
	CardCleaningPhase2KickOff uint64   `json:"cardCleaningPhase2KickOff"` // the same for the second (bytes)
	CardCleaningPhase3KickOff uint64   `json:"cardCleaningPhase3KickOff"` // the same for the third (bytes)
	WorkStackOverflowCount    uint64   `json:"workStackOverflowCount"`    // overflows of the marking work list so far
}

// ID identifies the hook.
func (*ConcurrentCollectionCardCleaningEnd) ID() ID { return IDConcurrentCollectionCardCleaningEnd }

// String gives the event on one line.
func (e *ConcurrentCollectionCardCleaningEnd) String() string { return describe(e) }

func (e *ConcurrentCollectionCardCleaningEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 21)
}

// ConcurrentCollectionStart is J9HOOK_MM_PRIVATE_CONCURRENT_COLLECTION_START.
// It fires at the final pause of a concurrent mark that finished by itself.
type ConcurrentCollectionStart struct {
	Stamp `json:"-"`

	CurrentThread               ThreadID           `json:"currentThread"`               // the thread that fired the event
	Timestamp                   int64              `json:"timestamp"`                   // the high-resolution clock (ns)
	EventID                     uint64             `json:"eventid"`                     // the event's number in its interface
	ContextID                   uint64             `json:"contextid"`                   // the number of the global cycle; upstream gives its id in the log
	GCStartData                 StartData          `json:"gcStartData"`                 // the heap, and what led to the pause
	TraceTarget                 uint64             `json:"traceTarget"`                 // what the cycle expected to trace (bytes)
	TracedTotal                 uint64             `json:"tracedTotal"`                 // what it traced concurrently (bytes)
	TracedByMutators            uint64             `json:"tracedByMutators"`            // the part paid as allocation tax (bytes)
	TracedByHelpers             uint64             `json:"tracedByHelpers"`             // the part done by background threads (bytes)
	CardsCleaned                uint64             `json:"cardsCleaned"`                // cards cleaned concurrently
	CardCleaningPhase1Threshold uint64             `json:"cardCleaningPhase1Threshold"` // the free space at which card cleaning begins (bytes)
	WorkStackOverflowOccured    Flag               `json:"workStackOverflowOccured"`    // the marking work list overflowed
	WorkStackOverflowCount      uint64             `json:"workStackOverflowCount"`      // overflows of the marking work list so far
	ThreadsToScanCount          uint64             `json:"threadsToScanCount"`          // threads whose stacks were to be scanned
	ThreadsScannedCount         uint64             `json:"threadsScannedCount"`         // those that were scanned concurrently
	CardCleaningReason          CardCleaningReason `json:"cardCleaningReason"`          // why card cleaning began
}

// ID identifies the hook.
func (*ConcurrentCollectionStart) ID() ID { return IDConcurrentCollectionStart }

// String gives the event on one line.
func (e *ConcurrentCollectionStart) String() string { return describe(e) }

func (e *ConcurrentCollectionStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 22)
}

// ConcurrentCollectionEnd is J9HOOK_MM_PRIVATE_CONCURRENT_COLLECTION_END. It
// fires after the global collection in the final pause of a concurrent mark.
type ConcurrentCollectionEnd struct {
	Stamp `json:"-"`

	CurrentThread       ThreadID `json:"currentThread"`       // the thread that fired the event
	Timestamp           int64    `json:"timestamp"`           // the high-resolution clock (ns)
	EventID             uint64   `json:"eventid"`             // the event's number in its interface
	Duration            int64    `json:"duration"`            // how long it took (ns)
	ExclusiveAccessTime int64    `json:"exclusiveAccessTime"` // how long it took to stop the other threads (ns)
	GCEndData           EndData  `json:"gcEndData"`           // the heap afterwards
}

// ID identifies the hook.
func (*ConcurrentCollectionEnd) ID() ID { return IDConcurrentCollectionEnd }

// String gives the event on one line.
func (e *ConcurrentCollectionEnd) String() string { return describe(e) }

func (e *ConcurrentCollectionEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 23)
}

// ConcurrentBackgroundThreadActivated is
// J9HOOK_MM_PRIVATE_CONCURRENT_BACKGROUND_THREAD_ACTIVATED. It fires each time
// a background thread wakes to mark.
type ConcurrentBackgroundThreadActivated struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
}

// ID identifies the hook.
func (*ConcurrentBackgroundThreadActivated) ID() ID { return IDConcurrentBackgroundThreadActivated }

// String gives the event on one line.
func (e *ConcurrentBackgroundThreadActivated) String() string { return describe(e) }

func (e *ConcurrentBackgroundThreadActivated) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// ConcurrentBackgroundThreadFinished is
// J9HOOK_MM_PRIVATE_CONCURRENT_BACKGROUND_THREAD_FINISHED. It fires when a
// background marking thread runs out of work or a pause is wanted.
type ConcurrentBackgroundThreadFinished struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	TraceTotal    uint64   `json:"traceTotal"`    // what it traced since it woke (bytes)
}

// ID identifies the hook.
func (*ConcurrentBackgroundThreadFinished) ID() ID { return IDConcurrentBackgroundThreadFinished }

// String gives the event on one line.
func (e *ConcurrentBackgroundThreadFinished) String() string { return describe(e) }

func (e *ConcurrentBackgroundThreadFinished) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// ConcurrentCompleteTracingStart is
// J9HOOK_MM_PRIVATE_CONCURRENT_COMPLETE_TRACING_START. It fires after
// CONCURRENT_HALTED, if tracing is unfinished.
type ConcurrentCompleteTracingStart struct {
	Stamp `json:"-"`

	CurrentThread          ThreadID `json:"currentThread"`          // the thread that fired the event
	Timestamp              int64    `json:"timestamp"`              // the high-resolution clock (ns)
	EventID                uint64   `json:"eventid"`                // the event's number in its interface
	WorkStackOverflowCount uint64   `json:"workStackOverflowCount"` // overflows of the marking work list so far
}

// ID identifies the hook.
func (*ConcurrentCompleteTracingStart) ID() ID { return IDConcurrentCompleteTracingStart }

// String gives the event on one line.
func (e *ConcurrentCompleteTracingStart) String() string { return describe(e) }

func (e *ConcurrentCompleteTracingStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 26)
}

// ConcurrentCompleteTracingEnd is
// J9HOOK_MM_PRIVATE_CONCURRENT_COMPLETE_TRACING_END. It fires when a pause has
// finished the tracing of a halted concurrent mark.
type ConcurrentCompleteTracingEnd struct {
	Stamp `json:"-"`

	CurrentThread          ThreadID `json:"currentThread"`          // the thread that fired the event
	Timestamp              int64    `json:"timestamp"`              // the high-resolution clock (ns)
	EventID                uint64   `json:"eventid"`                // the event's number in its interface
	Duration               int64    `json:"duration"`               // how long it took (ns)
	BytesTraced            uint64   `json:"bytesTraced"`            // what this step traced (bytes)
	WorkStackOverflowCount uint64   `json:"workStackOverflowCount"` // overflows of the marking work list so far
}

// ID identifies the hook.
func (*ConcurrentCompleteTracingEnd) ID() ID { return IDConcurrentCompleteTracingEnd }

// String gives the event on one line.
func (e *ConcurrentCompleteTracingEnd) String() string { return describe(e) }

func (e *ConcurrentCompleteTracingEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 27)
}

// ConcurrentRememberedSetScanStart is
// J9HOOK_MM_PRIVATE_CONCURRENT_REMEMBERED_SET_SCAN_START. It fires before a
// final or halted collection scans the remembered set.
type ConcurrentRememberedSetScanStart struct {
	Stamp `json:"-"`

	CurrentThread          ThreadID `json:"currentThread"`          // the thread that fired the event
	Timestamp              int64    `json:"timestamp"`              // the high-resolution clock (ns)
	EventID                uint64   `json:"eventid"`                // the event's number in its interface
	WorkStackOverflowCount uint64   `json:"workStackOverflowCount"` // overflows of the marking work list so far
}

// ID identifies the hook.
func (*ConcurrentRememberedSetScanStart) ID() ID { return IDConcurrentRememberedSetScanStart }

// String gives the event on one line.
func (e *ConcurrentRememberedSetScanStart) String() string { return describe(e) }

func (e *ConcurrentRememberedSetScanStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 28)
}

// ConcurrentRememberedSetScanEnd is
// J9HOOK_MM_PRIVATE_CONCURRENT_REMEMBERED_SET_SCAN_END. It fires after a final
// or halted collection has scanned the remembered set.
type ConcurrentRememberedSetScanEnd struct {
	Stamp `json:"-"`

	CurrentThread          ThreadID `json:"currentThread"`          // the thread that fired the event
	Timestamp              int64    `json:"timestamp"`              // the high-resolution clock (ns)
	EventID                uint64   `json:"eventid"`                // the event's number in its interface
	Duration               int64    `json:"duration"`               // how long it took (ns)
	ObjectsFound           uint64   `json:"objectsFound"`           // objects scanned
	BytesTraced            uint64   `json:"bytesTraced"`            // what this step traced (bytes)
	WorkStackOverflowCount uint64   `json:"workStackOverflowCount"` // overflows of the marking work list so far
}

// ID identifies the hook.
func (*ConcurrentRememberedSetScanEnd) ID() ID { return IDConcurrentRememberedSetScanEnd }

// String gives the event on one line.
func (e *ConcurrentRememberedSetScanEnd) String() string { return describe(e) }

func (e *ConcurrentRememberedSetScanEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 29)
}

// ObjectEnqueuedForFinalization is
// J9HOOK_MM_PRIVATE_OBJECT_ENQUEUED_FOR_FINALIZATION. It fires during a trace,
// for each job handed to the finalizer thread.
// Upstream defines this hook and never fires it.
type ObjectEnqueuedForFinalization struct {
	Stamp `json:"-"`

	OMRVM         uint64   `json:"OMR_VM"`        // the id of the virtual machine, always 1
	Timestamp     int64    `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64   `json:"eventid"`       // the event's number in its interface
	FinalizerJob  uint64   `json:"finalizerJob"`  // the id of the kind of job, always 1
	Job           Address  `json:"job"`           // the object concerned
	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
}

// ID identifies the hook.
func (*ObjectEnqueuedForFinalization) ID() ID { return IDObjectEnqueuedForFinalization }

// String gives the event on one line.
func (e *ObjectEnqueuedForFinalization) String() string { return describe(e) }

func (e *ObjectEnqueuedForFinalization) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.OMRVM, 1)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 30)
	fillIfZero(&e.FinalizerJob, 1)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// HeapNew is J9HOOK_MM_PRIVATE_HEAP_NEW. It fires once, when the heap has been
// reserved.
type HeapNew struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	Heap          Address  `json:"heap"`          // the heap's base address
}

// ID identifies the hook.
func (*HeapNew) ID() ID { return IDHeapNew }

// String gives the event on one line.
func (e *HeapNew) String() string { return describe(e) }

func (e *HeapNew) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// HeapDelete is J9HOOK_MM_PRIVATE_HEAP_DELETE. It fires once, as the last event
// of a run.
type HeapDelete struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event; always zero
	Heap          Address  `json:"heap"`          // the heap's base address
}

// ID identifies the hook.
func (*HeapDelete) ID() ID { return IDHeapDelete }

// String gives the event on one line.
func (e *HeapDelete) String() string { return describe(e) }

func (e *HeapDelete) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
}

// HeapResize is J9HOOK_MM_PRIVATE_HEAP_RESIZE. It fires after each attempt to
// resize a space, even one that achieved nothing.
type HeapResize struct {
	Stamp `json:"-"`

	CurrentThread ThreadID     `json:"currentThread"` // the thread that fired the event
	Timestamp     int64        `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64       `json:"eventid"`       // the event's number in its interface
	ResizeType    ResizeType   `json:"resizeType"`    // the kind of change
	SubSpaceType  SubSpace     `json:"subSpaceType"`  // the space concerned
	Ratio         uint64       `json:"ratio"`         // the collector's share of the time, when that caused the change (percent)
	Amount        uint64       `json:"amount"`        // the change achieved (bytes)
	NewHeapSize   uint64       `json:"newHeapSize"`   // the size of the space afterwards (bytes)
	TimeTaken     int64        `json:"timeTaken"`     // how long it took (µs)
	Reason        ResizeReason `json:"reason"`        // why; the list of reasons depends on resizeType
}

// ID identifies the hook.
func (*HeapResize) ID() ID { return IDHeapResize }

// String gives the event on one line.
func (e *HeapResize) String() string { return describe(e) }

func (e *HeapResize) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 33)
}

// PercolateCollect is J9HOOK_MM_PRIVATE_PERCOLATE_COLLECT. It fires when a
// global collection replaces or follows a scavenge.
type PercolateCollect struct {
	Stamp `json:"-"`

	CurrentThread ThreadID        `json:"currentThread"` // the thread that fired the event
	Timestamp     int64           `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64          `json:"eventid"`       // the event's number in its interface
	Reason        PercolateReason `json:"reason"`        // why
}

// ID identifies the hook.
func (*PercolateCollect) ID() ID { return IDPercolateCollect }

// String gives the event on one line.
func (e *PercolateCollect) String() string { return describe(e) }

func (e *PercolateCollect) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 34)
}

// AllocationFailureCycleStart is
// J9HOOK_MM_PRIVATE_ALLOCATION_FAILURE_CYCLE_START. It fires after an
// allocation failure, for each space that tries to make room.
type AllocationFailureCycleStart struct {
	Stamp `json:"-"`

	CurrentThread  ThreadID  `json:"currentThread"`  // the thread that fired the event
	Timestamp      int64     `json:"timestamp"`      // the high-resolution clock (ns)
	EventID        uint64    `json:"eventid"`        // the event's number in its interface
	RequestedBytes uint64    `json:"requestedBytes"` // the object's size, even when a TLH was wanted (bytes)
	GCStartData    StartData `json:"gcStartData"`    // the heap, and what led to the pause
	SubSpaceType   SubSpace  `json:"subSpaceType"`   // the space concerned
}

// ID identifies the hook.
func (*AllocationFailureCycleStart) ID() ID { return IDAllocationFailureCycleStart }

// String gives the event on one line.
func (e *AllocationFailureCycleStart) String() string { return describe(e) }

func (e *AllocationFailureCycleStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 35)
}

// AllocationFailureCycleEnd is J9HOOK_MM_PRIVATE_ALLOCATION_FAILURE_CYCLE_END.
// It fires after one space's collections and retries for a failed allocation.
type AllocationFailureCycleEnd struct {
	Stamp `json:"-"`

	CurrentThread       ThreadID `json:"currentThread"`       // the thread that fired the event
	Timestamp           int64    `json:"timestamp"`           // the high-resolution clock (ns)
	EventID             uint64   `json:"eventid"`             // the event's number in its interface
	ExclusiveAccessTime int64    `json:"exclusiveAccessTime"` // how long it took to stop the other threads (ns)
	SubSpaceType        SubSpace `json:"subSpaceType"`        // the space concerned
	GCEndData           EndData  `json:"gcEndData"`           // the heap afterwards
}

// ID identifies the hook.
func (*AllocationFailureCycleEnd) ID() ID { return IDAllocationFailureCycleEnd }

// String gives the event on one line.
func (e *AllocationFailureCycleEnd) String() string { return describe(e) }

func (e *AllocationFailureCycleEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 36)
}

// AllocationFailureStart is J9HOOK_MM_PRIVATE_ALLOCATION_FAILURE_START. It
// fires once for an allocation that needs a collection, inside the pause.
type AllocationFailureStart struct {
	Stamp `json:"-"`

	CurrentThread  ThreadID  `json:"currentThread"`  // the thread that fired the event
	Timestamp      int64     `json:"timestamp"`      // the high-resolution clock (ns)
	EventID        uint64    `json:"eventid"`        // the event's number in its interface
	RequestedBytes uint64    `json:"requestedBytes"` // the object's size, even when a TLH was wanted (bytes)
	GCStartData    StartData `json:"gcStartData"`    // the heap, and what led to the pause
	SubSpaceType   SubSpace  `json:"subSpaceType"`   // the space concerned
	Tenure         bool      `json:"tenure"`         // the request itself demanded tenure, as that for an interned string does
}

// ID identifies the hook.
func (*AllocationFailureStart) ID() ID { return IDAllocationFailureStart }

// String gives the event on one line.
func (e *AllocationFailureStart) String() string { return describe(e) }

func (e *AllocationFailureStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 37)
}

// AllocationFailureEnd is J9HOOK_MM_PRIVATE_ALLOCATION_FAILURE_END. It fires
// when an allocation that needed a collection has succeeded or failed for good,
// still inside the pause.
type AllocationFailureEnd struct {
	Stamp `json:"-"`

	CurrentThread       ThreadID         `json:"currentThread"`       // the thread that fired the event
	Timestamp           int64            `json:"timestamp"`           // the high-resolution clock (ns)
	EventID             uint64           `json:"eventid"`             // the event's number in its interface
	ExclusiveAccessTime int64            `json:"exclusiveAccessTime"` // how long it took to stop the other threads (ns)
	GCEndData           EndData          `json:"gcEndData"`           // the heap afterwards
	AllocDescription    AllocDescription `json:"allocDescription"`    // the request and its outcome
}

// ID identifies the hook.
func (*AllocationFailureEnd) ID() ID { return IDAllocationFailureEnd }

// String gives the event on one line.
func (e *AllocationFailureEnd) String() string { return describe(e) }

func (e *AllocationFailureEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 38)
}

// SystemGCStart is J9HOOK_MM_PRIVATE_SYSTEM_GC_START. It fires before a
// collection that was asked for, unless such requests are disabled.
type SystemGCStart struct {
	Stamp `json:"-"`

	CurrentThread ThreadID  `json:"currentThread"` // the thread that fired the event
	Timestamp     int64     `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64    `json:"eventid"`       // the event's number in its interface
	GCCode        GCCode    `json:"gcCode"`        // the kind of request
	GCStartData   StartData `json:"gcStartData"`   // the heap, and what led to the pause
}

// ID identifies the hook.
func (*SystemGCStart) ID() ID { return IDSystemGCStart }

// String gives the event on one line.
func (e *SystemGCStart) String() string { return describe(e) }

func (e *SystemGCStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 39)
}

// SystemGCEnd is J9HOOK_MM_PRIVATE_SYSTEM_GC_END. It fires after a collection
// that was asked for, still inside the pause.
type SystemGCEnd struct {
	Stamp `json:"-"`

	CurrentThread       ThreadID `json:"currentThread"`       // the thread that fired the event
	Timestamp           int64    `json:"timestamp"`           // the high-resolution clock (ns)
	EventID             uint64   `json:"eventid"`             // the event's number in its interface
	ExclusiveAccessTime int64    `json:"exclusiveAccessTime"` // how long it took to stop the other threads (ns)
	GCEndData           EndData  `json:"gcEndData"`           // the heap afterwards
}

// ID identifies the hook.
func (*SystemGCEnd) ID() ID { return IDSystemGCEnd }

// String gives the event on one line.
func (e *SystemGCEnd) String() string { return describe(e) }

func (e *SystemGCEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 40)
}

// RememberedSetOverflow is J9HOOK_MM_PRIVATE_REMEMBEREDSET_OVERFLOW. It fires
// each time the write barrier finds no room in the remembered set.
type RememberedSetOverflow struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
}

// ID identifies the hook.
func (*RememberedSetOverflow) ID() ID { return IDRememberedSetOverflow }

// String gives the event on one line.
func (e *RememberedSetOverflow) String() string { return describe(e) }

func (e *RememberedSetOverflow) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// ScavengerBackOut is J9HOOK_MM_PRIVATE_SCAVENGER_BACK_OUT. It fires when a
// survivor fits nowhere, and again when the next scavenge clears that state.
type ScavengerBackOut struct {
	Stamp `json:"-"`

	OMRVM uint64 `json:"omrVM"` // the id of the virtual machine, always 1
	Value Flag   `json:"value"` // the scavenge must back out
}

// ID identifies the hook.
func (*ScavengerBackOut) ID() ID { return IDScavengerBackOut }

// String gives the event on one line.
func (e *ScavengerBackOut) String() string { return describe(e) }

func (e *ScavengerBackOut) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.OMRVM, 1)
}

// ExclusiveAccess is J9HOOK_MM_PRIVATE_EXCLUSIVE_ACCESS. It fires when a thread
// has stopped all the others.
type ExclusiveAccess struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
}

// ID identifies the hook.
func (*ExclusiveAccess) ID() ID { return IDExclusiveAccess }

// String gives the event on one line.
func (e *ExclusiveAccess) String() string { return describe(e) }

func (e *ExclusiveAccess) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// ExclusiveAccessAcquire is J9HOOK_MM_PRIVATE_EXCLUSIVE_ACCESS_ACQUIRE. It
// fires directly after EXCLUSIVE_ACCESS, and begins a pause.
type ExclusiveAccessAcquire struct {
	Stamp `json:"-"`

	CurrentThread       ThreadID `json:"currentThread"`       // the thread that fired the event
	Timestamp           int64    `json:"timestamp"`           // the high-resolution clock (ns)
	EventID             uint64   `json:"eventid"`             // the event's number in its interface
	ExclusiveAccessTime int64    `json:"exclusiveAccessTime"` // how long it took to stop the other threads (ns)
	MeanIdleTime        int64    `json:"meanIdleTime"`        // how long a stopped thread waited for the rest, on average (ns)
	LastResponder       ThreadID `json:"lastResponder"`       // the last thread to stop
	HaltedThreads       uint64   `json:"haltedThreads"`       // threads that had to be stopped
	LastResponderName   string   `json:"lastResponderName"`   // the name of the last thread to stop; an extension
	WaitedForCritical   bool     `json:"waitedForCritical"`   // that thread was in a JNI critical region; an extension
}

// ID identifies the hook.
func (*ExclusiveAccessAcquire) ID() ID { return IDExclusiveAccessAcquire }

// String gives the event on one line.
func (e *ExclusiveAccessAcquire) String() string { return describe(e) }

func (e *ExclusiveAccessAcquire) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 44)
}

// ExclusiveAccessRelease is J9HOOK_MM_PRIVATE_EXCLUSIVE_ACCESS_RELEASE. It
// fires at the end of a pause, before the other threads go on.
type ExclusiveAccessRelease struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	Timestamp     int64    `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64   `json:"eventid"`       // the event's number in its interface
}

// ID identifies the hook.
func (*ExclusiveAccessRelease) ID() ID { return IDExclusiveAccessRelease }

// String gives the event on one line.
func (e *ExclusiveAccessRelease) String() string { return describe(e) }

func (e *ExclusiveAccessRelease) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 45)
}

// InvokeGCCheck is J9HOOK_MM_PRIVATE_INVOKE_GC_CHECK. It fires when a workload
// asks for a heap check.
// Upstream defines this hook and never fires it.
type InvokeGCCheck struct {
	Stamp `json:"-"`

	OMRVM            uint64 `json:"omrVM"`            // the id of the virtual machine, always 1
	PortLibrary      uint64 `json:"portLibrary"`      // the id of the port library, always 1
	Options          string `json:"options"`          // what to check
	InvocationNumber uint64 `json:"invocationNumber"` // the number that labels the check
}

// ID identifies the hook.
func (*InvokeGCCheck) ID() ID { return IDInvokeGCCheck }

// String gives the event on one line.
func (e *InvokeGCCheck) String() string { return describe(e) }

func (e *InvokeGCCheck) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.OMRVM, 1)
	fillIfZero(&e.PortLibrary, 1)
}

// ConcurrentlyCompletedSweepPhase is
// J9HOOK_MM_PRIVATE_CONCURRENTLY_COMPLETED_SWEEP_PHASE. It fires when the
// application finishes a concurrent sweep, just before a kickoff.
type ConcurrentlyCompletedSweepPhase struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	Timestamp     int64    `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64   `json:"eventid"`       // the event's number in its interface
	TimeElapsed   int64    `json:"timeElapsed"`   // how long the remainder took (µs)
	BytesSwept    uint64   `json:"bytesSwept"`    // the size of that remainder (bytes)
}

// ID identifies the hook.
func (*ConcurrentlyCompletedSweepPhase) ID() ID { return IDConcurrentlyCompletedSweepPhase }

// String gives the event on one line.
func (e *ConcurrentlyCompletedSweepPhase) String() string { return describe(e) }

func (e *ConcurrentlyCompletedSweepPhase) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 47)
}

// CompletedConcurrentSweep is J9HOOK_MM_PRIVATE_COMPLETED_CONCURRENT_SWEEP. It
// fires when a pause has to finish a concurrent sweep.
type CompletedConcurrentSweep struct {
	Stamp `json:"-"`

	CurrentThread      ThreadID              `json:"currentThread"`      // the thread that fired the event
	Timestamp          int64                 `json:"timestamp"`          // the high-resolution clock (ns)
	EventID            uint64                `json:"eventid"`            // the event's number in its interface
	TimeElapsedSweep   int64                 `json:"timeElapsedSweep"`   // time spent sweeping (µs)
	BytesSwept         uint64                `json:"bytesSwept"`         // what was left to sweep (bytes)
	TimeElapsedConnect int64                 `json:"timeElapsedConnect"` // time spent linking free entries (µs)
	BytesConnected     uint64                `json:"bytesConnected"`     // what was left to link (bytes)
	Reason             SweepCompletionReason `json:"reason"`             // why it could not wait
}

// ID identifies the hook.
func (*CompletedConcurrentSweep) ID() ID { return IDCompletedConcurrentSweep }

// String gives the event on one line.
func (e *CompletedConcurrentSweep) String() string { return describe(e) }

func (e *CompletedConcurrentSweep) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 48)
}

// ExcessiveGCCheckGCActivity is
// J9HOOK_MM_PRIVATE_EXCESSIVEGC_CHECK_GC_ACTIVITY. It fires after each
// outermost collection that nobody asked for.
type ExcessiveGCCheckGCActivity struct {
	Stamp `json:"-"`

	CurrentThread      ThreadID `json:"currentThread"`      // the thread that fired the event
	Timestamp          int64    `json:"timestamp"`          // the high-resolution clock (ns)
	EventID            uint64   `json:"eventid"`            // the event's number in its interface
	GCCount            uint64   `json:"gcCount"`            // global and scavenge cycles so far
	GCInTime           int64    `json:"gcInTime"`           // time spent collecting (µs)
	GCOutTime          int64    `json:"gcOutTime"`          // time spent otherwise (µs)
	NewGCPercent       float64  `json:"newGCPercent"`       // the collector's share of the latest interval (percent)
	AverageGCPercent   float64  `json:"averageGCPercent"`   // the running average of that share (percent)
	ExcessiveGCPercent float64  `json:"excessiveGCPercent"` // the share that counts as excessive (percent)
}

// ID identifies the hook.
func (*ExcessiveGCCheckGCActivity) ID() ID { return IDExcessiveGCCheckGCActivity }

// String gives the event on one line.
func (e *ExcessiveGCCheckGCActivity) String() string { return describe(e) }

func (e *ExcessiveGCCheckGCActivity) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 49)
}

// ExcessiveGCCheckFreeSpace is J9HOOK_MM_PRIVATE_EXCESSIVEGC_CHECK_FREE_SPACE.
// It fires after a global collection of a fully grown heap, when the
// collector's share of the time is excessive.
type ExcessiveGCCheckFreeSpace struct {
	Stamp `json:"-"`

	CurrentThread      ThreadID `json:"currentThread"`      // the thread that fired the event
	Timestamp          int64    `json:"timestamp"`          // the high-resolution clock (ns)
	EventID            uint64   `json:"eventid"`            // the event's number in its interface
	GCCount            uint64   `json:"gcCount"`            // global and scavenge cycles so far
	NewGCPercent       float64  `json:"newGCPercent"`       // the collector's share of the latest interval (percent)
	AverageGCPercent   float64  `json:"averageGCPercent"`   // the running average of that share (percent)
	ExcessiveGCPercent float64  `json:"excessiveGCPercent"` // the share that counts as excessive (percent)
	FreeMemoryDelta    uint64   `json:"freeMemoryDelta"`    // what the collection reclaimed (bytes)
	ReclaimedPercent   float64  `json:"reclaimedPercent"`   // the share of the heap that was reclaimed (percent)
	ActiveHeapSize     uint64   `json:"activeHeapSize"`     // the size of the spaces in use (bytes)
	CurrentHeapSize    uint64   `json:"currentHeapSize"`    // the heap's size (bytes)
	MaximumHeapSize    uint64   `json:"maximumHeapSize"`    // the most that it can grow to (bytes)
}

// ID identifies the hook.
func (*ExcessiveGCCheckFreeSpace) ID() ID { return IDExcessiveGCCheckFreeSpace }

// String gives the event on one line.
func (e *ExcessiveGCCheckFreeSpace) String() string { return describe(e) }

func (e *ExcessiveGCCheckFreeSpace) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 50)
}

// CacheCleared is J9HOOK_MM_PRIVATE_CACHE_CLEARED. It fires when a TLH or a
// collector's copy cache is retired; currentThread is its owner.
type CacheCleared struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	SubSpace      SubSpace `json:"subSpace"`      // the space concerned
	CacheBase     Address  `json:"cacheBase"`     // where the cache begins
	CacheAlloc    Address  `json:"cacheAlloc"`    // where its unused part begins
	CacheTop      Address  `json:"cacheTop"`      // where that part ends
}

// ID identifies the hook.
func (*CacheCleared) ID() ID { return IDCacheCleared }

// String gives the event on one line.
func (e *CacheCleared) String() string { return describe(e) }

func (e *CacheCleared) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// CacheRefreshed is J9HOOK_MM_PRIVATE_CACHE_REFRESHED. It fires when a thread
// gets a TLH.
type CacheRefreshed struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	SubSpace      SubSpace `json:"subSpace"`      // the space concerned
	CacheBase     Address  `json:"cacheBase"`     // where the cache begins
	CacheTop      Address  `json:"cacheTop"`      // where it ends
}

// ID identifies the hook.
func (*CacheRefreshed) ID() ID { return IDCacheRefreshed }

// String gives the event on one line.
func (e *CacheRefreshed) String() string { return describe(e) }

func (e *CacheRefreshed) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// NonTLHAllocation is J9HOOK_MM_PRIVATE_NON_TLH_ALLOCATION. It fires for each
// object that is not served from a thread's cache.
type NonTLHAllocation struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	ObjectPtr     Address  `json:"objectPtr"`     // the object
}

// ID identifies the hook.
func (*NonTLHAllocation) ID() ID { return IDNonTLHAllocation }

// String gives the event on one line.
func (e *NonTLHAllocation) String() string { return describe(e) }

func (e *NonTLHAllocation) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// RebuildFreeList is J9HOOK_MM_PRIVATE_REBUILD_FREE_LIST. It fires when an
// emptied semispace or region becomes one free entry.
type RebuildFreeList struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	RangeBase     Address  `json:"rangeBase"`     // where the range begins
	RangeTop      Address  `json:"rangeTop"`      // where it ends
}

// ID identifies the hook.
func (*RebuildFreeList) ID() ID { return IDRebuildFreeList }

// String gives the event on one line.
func (e *RebuildFreeList) String() string { return describe(e) }

func (e *RebuildFreeList) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// MoveObjects is J9HOOK_MM_PRIVATE_MOVE_OBJECTS. It fires during a compaction,
// for each run of adjacent live objects that moves.
// Upstream defines this hook and never fires it.
type MoveObjects struct {
	Stamp `json:"-"`

	CurrentThread   ThreadID `json:"currentThread"`   // the thread that fired the event
	SourceBase      Address  `json:"sourceBase"`      // where the run began
	DestinationBase Address  `json:"destinationBase"` // where it begins now
	Size            uint64   `json:"size"`            // its length (bytes)
}

// ID identifies the hook.
func (*MoveObjects) ID() ID { return IDMoveObjects }

// String gives the event on one line.
func (e *MoveObjects) String() string { return describe(e) }

func (e *MoveObjects) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// CardCleaningPass2Start is J9HOOK_MM_PRIVATE_CARD_CLEANING_PASS_2_START. It
// fires when concurrent card cleaning begins its second pass, at most once in a
// cycle.
type CardCleaningPass2Start struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	Timestamp     int64    `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64   `json:"eventid"`       // the event's number in its interface
}

// ID identifies the hook.
func (*CardCleaningPass2Start) ID() ID { return IDCardCleaningPass2Start }

// String gives the event on one line.
func (e *CardCleaningPass2Start) String() string { return describe(e) }

func (e *CardCleaningPass2Start) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 56)
}

// MetronomeIncrementStart is J9HOOK_MM_PRIVATE_METRONOME_INCREMENT_START. It
// fires as each quantum begins.
type MetronomeIncrementStart struct {
	Stamp `json:"-"`

	CurrentThread       ThreadID `json:"currentThread"`       // the thread that fired the event
	Timestamp           int64    `json:"timestamp"`           // the high-resolution clock (ns)
	EventID             uint64   `json:"eventid"`             // the event's number in its interface
	ExclusiveAccessTime int64    `json:"exclusiveAccessTime"` // how long it took to stop the application (µs)
	HeapFree            uint64   `json:"heapFree"`            // free space (bytes); an extension
}

// ID identifies the hook.
func (*MetronomeIncrementStart) ID() ID { return IDMetronomeIncrementStart }

// String gives the event on one line.
func (e *MetronomeIncrementStart) String() string { return describe(e) }

func (e *MetronomeIncrementStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 57)
}

// MetronomeIncrementEnd is J9HOOK_MM_PRIVATE_METRONOME_INCREMENT_END. It fires
// as each quantum ends.
type MetronomeIncrementEnd struct {
	Stamp `json:"-"`

	CurrentThread                    ThreadID     `json:"currentThread"`                    // the thread that fired the event
	Timestamp                        int64        `json:"timestamp"`                        // the high-resolution clock (ns)
	EventID                          uint64       `json:"eventid"`                          // the event's number in its interface
	HeapFree                         uint64       `json:"heapFree"`                         // free space (bytes); always zero
	ImmortalFree                     uint64       `json:"immortalFree"`                     // free immortal memory (bytes); always zero
	ClassLoadersUnloaded             uint64       `json:"classLoadersUnloaded"`             // class loaders unloaded; always zero
	ClassesUnloaded                  uint64       `json:"classesUnloaded"`                  // classes unloaded, anonymous ones included; always zero
	AnonymousClassesUnloaded         uint64       `json:"anonymousClassesUnloaded"`         // anonymous classes unloaded; always zero
	NonDeterministicSweepCount       uint64       `json:"nonDeterministicSweepCount"`       // regions that the application swept; always zero
	NonDeterministicSweepConsecutive uint64       `json:"nonDeterministicSweepConsecutive"` // the most that it swept in a row; always zero
	NonDeterministicSweepDelay       int64        `json:"nonDeterministicSweepDelay"`       // the longest that this delayed it (µs); always zero
	WeakReferenceClearCount          uint64       `json:"weakReferenceClearCount"`          // weak references cleared; always zero
	SoftReferenceClearCount          uint64       `json:"softReferenceClearCount"`          // soft references cleared; always zero
	SoftReferenceThreshold           uint64       `json:"softReferenceThreshold"`           // the greatest age of a soft reference; always zero
	DynamicSoftReferenceThreshold    uint64       `json:"dynamicSoftReferenceThreshold"`    // the age at which a soft reference now acts as weak; always zero
	PhantomReferenceClearCount       uint64       `json:"phantomReferenceClearCount"`       // phantom references cleared; always zero
	FinalizableCount                 uint64       `json:"finalizableCount"`                 // objects queued for finalization; always zero
	WorkPacketOverflowCount          uint64       `json:"workPacketOverflowCount"`          // work packets that overflowed; always zero
	ObjectOverflowCount              uint64       `json:"objectOverflowCount"`              // objects that overflowed one by one; always zero
	Stats                            QuantumStats `json:"stats"`                            // what this quantum did; an extension
}

// ID identifies the hook.
func (*MetronomeIncrementEnd) ID() ID { return IDMetronomeIncrementEnd }

// String gives the event on one line.
func (e *MetronomeIncrementEnd) String() string { return describe(e) }

func (e *MetronomeIncrementEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 58)
}

// MetronomeSynchronousGCStart is
// J9HOOK_MM_PRIVATE_METRONOME_SYNCHRONOUS_GC_START. It fires before a quantum
// that must run to the end of the cycle.
type MetronomeSynchronousGCStart struct {
	Stamp `json:"-"`

	CurrentThread            ThreadID        `json:"currentThread"`            // the thread that fired the event
	Timestamp                int64           `json:"timestamp"`                // the high-resolution clock (ns)
	EventID                  uint64          `json:"eventid"`                  // the event's number in its interface
	Reason                   MetronomeReason `json:"reason"`                   // why
	ReasonParameter          uint64          `json:"reasonParameter"`          // the allocation that waits, when memory ran out (bytes)
	HeapFree                 uint64          `json:"heapFree"`                 // free space (bytes)
	ImmortalFree             uint64          `json:"immortalFree"`             // free immortal memory (bytes); always zero
	ClassLoadersUnloaded     uint64          `json:"classLoadersUnloaded"`     // class loaders unloaded; always zero
	ClassesUnloaded          uint64          `json:"classesUnloaded"`          // classes unloaded, anonymous ones included; always zero
	AnonymousClassesUnloaded uint64          `json:"anonymousClassesUnloaded"` // anonymous classes unloaded; always zero
}

// ID identifies the hook.
func (*MetronomeSynchronousGCStart) ID() ID { return IDMetronomeSynchronousGCStart }

// String gives the event on one line.
func (e *MetronomeSynchronousGCStart) String() string { return describe(e) }

func (e *MetronomeSynchronousGCStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 59)
}

// MetronomeSynchronousGCEnd is J9HOOK_MM_PRIVATE_METRONOME_SYNCHRONOUS_GC_END.
// It fires at the end of a cycle that was finished synchronously, inside its
// last quantum.
type MetronomeSynchronousGCEnd struct {
	Stamp `json:"-"`

	CurrentThread                 ThreadID `json:"currentThread"`                 // the thread that fired the event
	Timestamp                     int64    `json:"timestamp"`                     // the high-resolution clock (ns)
	EventID                       uint64   `json:"eventid"`                       // the event's number in its interface
	HeapFree                      uint64   `json:"heapFree"`                      // free space (bytes)
	ImmortalFree                  uint64   `json:"immortalFree"`                  // free immortal memory (bytes); always zero
	ClassLoadersUnloaded          uint64   `json:"classLoadersUnloaded"`          // class loaders unloaded; always zero
	ClassesUnloaded               uint64   `json:"classesUnloaded"`               // classes unloaded, anonymous ones included; always zero
	AnonymousClassesUnloaded      uint64   `json:"anonymousClassesUnloaded"`      // anonymous classes unloaded; always zero
	WeakReferenceClearCount       uint64   `json:"weakReferenceClearCount"`       // weak references cleared
	SoftReferenceClearCount       uint64   `json:"softReferenceClearCount"`       // soft references cleared
	SoftReferenceThreshold        uint64   `json:"softReferenceThreshold"`        // the greatest age of a soft reference
	DynamicSoftReferenceThreshold uint64   `json:"dynamicSoftReferenceThreshold"` // the age at which a soft reference now acts as weak
	PhantomReferenceClearCount    uint64   `json:"phantomReferenceClearCount"`    // phantom references cleared
	FinalizableCount              uint64   `json:"finalizableCount"`              // objects queued for finalization; upstream puts the packet overflows here; always zero
	WorkPacketOverflowCount       uint64   `json:"workPacketOverflowCount"`       // work packets that overflowed
	ObjectOverflowCount           uint64   `json:"objectOverflowCount"`           // objects that overflowed one by one
	ThreadPriority                uint64   `json:"threadPriority"`                // the priority of the main GC thread; an extension
}

// ID identifies the hook.
func (*MetronomeSynchronousGCEnd) ID() ID { return IDMetronomeSynchronousGCEnd }

// String gives the event on one line.
func (e *MetronomeSynchronousGCEnd) String() string { return describe(e) }

func (e *MetronomeSynchronousGCEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 60)
}

// MetronomeTriggerStart is J9HOOK_MM_PRIVATE_METRONOME_TRIGGER_START. It fires
// when the collector is switched on and no trigger period is open.
type MetronomeTriggerStart struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	Timestamp     int64    `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64   `json:"eventid"`       // the event's number in its interface
}

// ID identifies the hook.
func (*MetronomeTriggerStart) ID() ID { return IDMetronomeTriggerStart }

// String gives the event on one line.
func (e *MetronomeTriggerStart) String() string { return describe(e) }

func (e *MetronomeTriggerStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 61)
}

// MetronomeTriggerEnd is J9HOOK_MM_PRIVATE_METRONOME_TRIGGER_END. It fires when
// a cycle leaves less in use than the initial trigger.
type MetronomeTriggerEnd struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	Timestamp     int64    `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64   `json:"eventid"`       // the event's number in its interface
}

// ID identifies the hook.
func (*MetronomeTriggerEnd) ID() ID { return IDMetronomeTriggerEnd }

// String gives the event on one line.
func (e *MetronomeTriggerEnd) String() string { return describe(e) }

func (e *MetronomeTriggerEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 62)
}

// OutOfMemory is J9HOOK_MM_PRIVATE_OUT_OF_MEMORY. It fires when an allocation
// has failed for good, after the pause.
type OutOfMemory struct {
	Stamp `json:"-"`

	CurrentThread     ThreadID `json:"currentThread"`     // the thread that fired the event
	Timestamp         int64    `json:"timestamp"`         // the high-resolution clock (ns)
	EventID           uint64   `json:"eventid"`           // the event's number in its interface
	MemorySpace       Address  `json:"memorySpace"`       // the heap's base address
	MemorySpaceString string   `json:"memorySpaceString"` // Flat, Generational or Metronome
}

// ID identifies the hook.
func (*OutOfMemory) ID() ID { return IDOutOfMemory }

// String gives the event on one line.
func (e *OutOfMemory) String() string { return describe(e) }

func (e *OutOfMemory) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 63)
}

// UtilizationTrackerOverflow is J9HOOK_MM_PRIVATE_UTILIZATION_TRACKER_OVERFLOW.
// It fires when the utilisation window holds too many time slices and is
// collapsed.
type UtilizationTrackerOverflow struct {
	Stamp `json:"-"`

	CurrentThread                 ThreadID `json:"currentThread"`                 // the thread that fired the event
	Timestamp                     int64    `json:"timestamp"`                     // the high-resolution clock (ns)
	EventID                       uint64   `json:"eventid"`                       // the event's number in its interface
	UtilizationTrackerAddress     Address  `json:"utilizationTrackerAddress"`     // stands for the tracker
	TimeSliceDurationArrayAddress Address  `json:"timeSliceDurationArrayAddress"` // stands for its list of slices
	TimeSliceCursor               uint64   `json:"timeSliceCursor"`               // slices in the list
}

// ID identifies the hook.
func (*UtilizationTrackerOverflow) ID() ID { return IDUtilizationTrackerOverflow }

// String gives the event on one line.
func (e *UtilizationTrackerOverflow) String() string { return describe(e) }

func (e *UtilizationTrackerOverflow) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 64)
}

// NonMonotonicTime is J9HOOK_MM_PRIVATE_NON_MONOTONIC_TIME. It fires when the
// utilisation tracker sees the clock step back.
// Upstream defines this hook and never fires it.
type NonMonotonicTime struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	Timestamp     int64    `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64   `json:"eventid"`       // the event's number in its interface
	TimerDesc     string   `json:"timerDesc"`     // the clock's name
}

// ID identifies the hook.
func (*NonMonotonicTime) ID() ID { return IDNonMonotonicTime }

// String gives the event on one line.
func (e *NonMonotonicTime) String() string { return describe(e) }

func (e *NonMonotonicTime) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 65)
}

// VLHGCGarbageCollectCompleted is
// J9HOOK_MM_PRIVATE_VLHGC_GARBAGE_COLLECT_COMPLETED. It fires after each
// partial or global collection, before resizing.
type VLHGCGarbageCollectCompleted struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	Timestamp     int64    `json:"timestamp"`     // the high-resolution clock (ns)
}

// ID identifies the hook.
func (*VLHGCGarbageCollectCompleted) ID() ID { return IDVLHGCGarbageCollectCompleted }

// String gives the event on one line.
func (e *VLHGCGarbageCollectCompleted) String() string { return describe(e) }

func (e *VLHGCGarbageCollectCompleted) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
}

// CopyForwardAbort is J9HOOK_MM_PRIVATE_COPY_FORWARD_ABORT. It fires the first
// time in a partial collection that a survivor cannot be copied.
type CopyForwardAbort struct {
	Stamp `json:"-"`

	CurrentThread ThreadID `json:"currentThread"` // the thread that fired the event
	Timestamp     int64    `json:"timestamp"`     // the high-resolution clock (ns)
	EventID       uint64   `json:"eventid"`       // the event's number in its interface
}

// ID identifies the hook.
func (*CopyForwardAbort) ID() ID { return IDCopyForwardAbort }

// String gives the event on one line.
func (e *CopyForwardAbort) String() string { return describe(e) }

func (e *CopyForwardAbort) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 67)
}

// CopyForwardStart is J9HOOK_MM_PRIVATE_COPY_FORWARD_START. It fires before the
// trace of every partial collection.
type CopyForwardStart struct {
	Stamp `json:"-"`

	CurrentThread    ThreadID         `json:"currentThread"`    // the thread that fired the event
	Timestamp        int64            `json:"timestamp"`        // the high-resolution clock (ns)
	EventID          uint64           `json:"eventid"`          // the event's number in its interface
	CopyForwardStats CopyForwardStats `json:"copyForwardStats"` // what was copied or marked; always zero
}

// ID identifies the hook.
func (*CopyForwardStart) ID() ID { return IDCopyForwardStart }

// String gives the event on one line.
func (e *CopyForwardStart) String() string { return describe(e) }

func (e *CopyForwardStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 68)
}

// CopyForwardEnd is J9HOOK_MM_PRIVATE_COPY_FORWARD_END. It fires after the
// trace of every partial collection, before classes are unloaded.
type CopyForwardEnd struct {
	Stamp `json:"-"`

	CurrentThread    ThreadID          `json:"currentThread"`    // the thread that fired the event
	Timestamp        int64             `json:"timestamp"`        // the high-resolution clock (ns)
	EventID          uint64            `json:"eventid"`          // the event's number in its interface
	CopyForwardStats CopyForwardStats  `json:"copyForwardStats"` // what was copied or marked
	WorkPacketStats  WorkPacketStats   `json:"workPacketStats"`  // the marking work list
	IRRSStats        CardClearingStats `json:"irrsStats"`        // stale cards taken off the remembered set
}

// ID identifies the hook.
func (*CopyForwardEnd) ID() ID { return IDCopyForwardEnd }

// String gives the event on one line.
func (e *CopyForwardEnd) String() string { return describe(e) }

func (e *CopyForwardEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 69)
}

// ConcurrentPhaseStart is J9HOOK_MM_PRIVATE_CONCURRENT_PHASE_START. It fires as
// a concurrent mark, a concurrent scavenge or a slice of a global mark phase
// begins.
type ConcurrentPhaseStart struct {
	Stamp `json:"-"`

	CurrentThread   ThreadID        `json:"currentThread"`   // the thread that fired the event
	Timestamp       int64           `json:"timestamp"`       // the high-resolution clock (ns)
	EventID         uint64          `json:"eventid"`         // the event's number in its interface
	ConcurrentStats ConcurrentStats `json:"concurrentStats"` // the phase
}

// ID identifies the hook.
func (*ConcurrentPhaseStart) ID() ID { return IDConcurrentPhaseStart }

// String gives the event on one line.
func (e *ConcurrentPhaseStart) String() string { return describe(e) }

func (e *ConcurrentPhaseStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 70)
}

// ConcurrentPhaseEnd is J9HOOK_MM_PRIVATE_CONCURRENT_PHASE_END. It fires when a
// concurrent mark, a concurrent scavenge or a slice of a global mark phase runs
// out of work or is stopped.
type ConcurrentPhaseEnd struct {
	Stamp `json:"-"`

	CurrentThread   ThreadID        `json:"currentThread"`   // the thread that fired the event
	Timestamp       int64           `json:"timestamp"`       // the high-resolution clock (ns)
	EventID         uint64          `json:"eventid"`         // the event's number in its interface
	ConcurrentStats ConcurrentStats `json:"concurrentStats"` // the phase
}

// ID identifies the hook.
func (*ConcurrentPhaseEnd) ID() ID { return IDConcurrentPhaseEnd }

// String gives the event on one line.
func (e *ConcurrentPhaseEnd) String() string { return describe(e) }

func (e *ConcurrentPhaseEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 71)
}

// MarkEnd is J9HOOK_MM_PRIVATE_MARK_END. It fires after marking and reference
// processing, before classes are unloaded.
type MarkEnd struct {
	Stamp `json:"-"`

	CurrentThread   ThreadID        `json:"currentThread"`   // the thread that fired the event
	Timestamp       int64           `json:"timestamp"`       // the high-resolution clock (ns)
	EventID         uint64          `json:"eventid"`         // the event's number in its interface
	MarkStats       MarkStats       `json:"markStats"`       // the marking done; an extension
	WorkPacketStats WorkPacketStats `json:"workPacketStats"` // the marking work list; an extension
	LiveBytes       uint64          `json:"liveBytes"`       // what the cycle found live, concurrent work included; 0 until its marking is complete (bytes); an extension
}

// ID identifies the hook.
func (*MarkEnd) ID() ID { return IDMarkEnd }

// String gives the event on one line.
func (e *MarkEnd) String() string { return describe(e) }

func (e *MarkEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 72)
}

// GMPMarkStart is J9HOOK_MM_PRIVATE_GMP_MARK_START. It fires directly after the
// MARK_START of a global mark phase increment.
type GMPMarkStart struct {
	Stamp `json:"-"`

	CurrentThread   ThreadID        `json:"currentThread"`   // the thread that fired the event
	MarkStats       MarkStats       `json:"markStats"`       // the marking done; always zero
	WorkPacketStats WorkPacketStats `json:"workPacketStats"` // the marking work list; always zero
}

// ID identifies the hook.
func (*GMPMarkStart) ID() ID { return IDGMPMarkStart }

// String gives the event on one line.
func (e *GMPMarkStart) String() string { return describe(e) }

func (e *GMPMarkStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// GMPMarkEnd is J9HOOK_MM_PRIVATE_GMP_MARK_END. It fires directly after the
// MARK_END of a global mark phase increment.
type GMPMarkEnd struct {
	Stamp `json:"-"`

	CurrentThread   ThreadID        `json:"currentThread"`   // the thread that fired the event
	MarkStats       MarkStats       `json:"markStats"`       // the marking done
	WorkPacketStats WorkPacketStats `json:"workPacketStats"` // the marking work list
}

// ID identifies the hook.
func (*GMPMarkEnd) ID() ID { return IDGMPMarkEnd }

// String gives the event on one line.
func (e *GMPMarkEnd) String() string { return describe(e) }

func (e *GMPMarkEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// VLHGCGlobalGCMarkStart is J9HOOK_MM_PRIVATE_VLHGC_GLOBAL_GC_MARK_START. It
// fires directly after the MARK_START of a global collection.
type VLHGCGlobalGCMarkStart struct {
	Stamp `json:"-"`

	CurrentThread   ThreadID        `json:"currentThread"`   // the thread that fired the event
	MarkStats       MarkStats       `json:"markStats"`       // the marking done; always zero
	WorkPacketStats WorkPacketStats `json:"workPacketStats"` // the marking work list; always zero
}

// ID identifies the hook.
func (*VLHGCGlobalGCMarkStart) ID() ID { return IDVLHGCGlobalGCMarkStart }

// String gives the event on one line.
func (e *VLHGCGlobalGCMarkStart) String() string { return describe(e) }

func (e *VLHGCGlobalGCMarkStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// VLHGCGlobalGCMarkEnd is J9HOOK_MM_PRIVATE_VLHGC_GLOBAL_GC_MARK_END. It fires
// directly after the MARK_END of a global collection.
type VLHGCGlobalGCMarkEnd struct {
	Stamp `json:"-"`

	CurrentThread   ThreadID        `json:"currentThread"`   // the thread that fired the event
	MarkStats       MarkStats       `json:"markStats"`       // the marking done
	WorkPacketStats WorkPacketStats `json:"workPacketStats"` // the marking work list
}

// ID identifies the hook.
func (*VLHGCGlobalGCMarkEnd) ID() ID { return IDVLHGCGlobalGCMarkEnd }

// String gives the event on one line.
func (e *VLHGCGlobalGCMarkEnd) String() string { return describe(e) }

func (e *VLHGCGlobalGCMarkEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// PGCMarkStart is J9HOOK_MM_PRIVATE_PGC_MARK_START. It fires before the trace
// of a partial collection that marks in place and copies nothing.
// Upstream defines this hook and never fires it.
type PGCMarkStart struct {
	Stamp `json:"-"`

	CurrentThread   ThreadID        `json:"currentThread"`   // the thread that fired the event
	MarkStats       MarkStats       `json:"markStats"`       // the marking done; always zero
	WorkPacketStats WorkPacketStats `json:"workPacketStats"` // the marking work list; always zero
}

// ID identifies the hook.
func (*PGCMarkStart) ID() ID { return IDPGCMarkStart }

// String gives the event on one line.
func (e *PGCMarkStart) String() string { return describe(e) }

func (e *PGCMarkStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// PGCMarkEnd is J9HOOK_MM_PRIVATE_PGC_MARK_END. It fires after the trace of a
// partial collection that marks in place and copies nothing.
// Upstream defines this hook and never fires it.
type PGCMarkEnd struct {
	Stamp `json:"-"`

	CurrentThread   ThreadID          `json:"currentThread"`   // the thread that fired the event
	MarkStats       MarkStats         `json:"markStats"`       // the marking done
	WorkPacketStats WorkPacketStats   `json:"workPacketStats"` // the marking work list
	IRRSStats       CardClearingStats `json:"irrsStats"`       // stale cards taken off the remembered set
	Reason          MarkCompactReason `json:"reason"`          // why the collection marks in place; an extension
}

// ID identifies the hook.
func (*PGCMarkEnd) ID() ID { return IDPGCMarkEnd }

// String gives the event on one line.
func (e *PGCMarkEnd) String() string { return describe(e) }

func (e *PGCMarkEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// ReclaimSweepStart is J9HOOK_MM_PRIVATE_RECLAIM_SWEEP_START. It fires directly
// after SWEEP_START.
type ReclaimSweepStart struct {
	Stamp `json:"-"`

	CurrentThread ThreadID   `json:"currentThread"` // the thread that fired the event
	SweepStats    SweepStats `json:"sweepStats"`    // what was swept; always zero
}

// ID identifies the hook.
func (*ReclaimSweepStart) ID() ID { return IDReclaimSweepStart }

// String gives the event on one line.
func (e *ReclaimSweepStart) String() string { return describe(e) }

func (e *ReclaimSweepStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// ReclaimSweepEnd is J9HOOK_MM_PRIVATE_RECLAIM_SWEEP_END. It fires directly
// after SWEEP_END.
type ReclaimSweepEnd struct {
	Stamp `json:"-"`

	CurrentThread ThreadID   `json:"currentThread"` // the thread that fired the event
	SweepStats    SweepStats `json:"sweepStats"`    // what was swept
}

// ID identifies the hook.
func (*ReclaimSweepEnd) ID() ID { return IDReclaimSweepEnd }

// String gives the event on one line.
func (e *ReclaimSweepEnd) String() string { return describe(e) }

func (e *ReclaimSweepEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// ReclaimCompactStart is J9HOOK_MM_PRIVATE_RECLAIM_COMPACT_START. It fires
// directly after COMPACT_START.
type ReclaimCompactStart struct {
	Stamp `json:"-"`

	CurrentThread ThreadID     `json:"currentThread"` // the thread that fired the event
	CompactStats  CompactStats `json:"compactStats"`  // what was moved, and why; always zero
}

// ID identifies the hook.
func (*ReclaimCompactStart) ID() ID { return IDReclaimCompactStart }

// String gives the event on one line.
func (e *ReclaimCompactStart) String() string { return describe(e) }

func (e *ReclaimCompactStart) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// ReclaimCompactEnd is J9HOOK_MM_PRIVATE_RECLAIM_COMPACT_END. It fires directly
// after COMPACT_END.
type ReclaimCompactEnd struct {
	Stamp `json:"-"`

	CurrentThread ThreadID          `json:"currentThread"` // the thread that fired the event
	CompactStats  CompactStats      `json:"compactStats"`  // what was moved, and why
	IRRSStats     CardClearingStats `json:"irrsStats"`     // stale cards taken off the remembered set
}

// ID identifies the hook.
func (*ReclaimCompactEnd) ID() ID { return IDReclaimCompactEnd }

// String gives the event on one line.
func (e *ReclaimCompactEnd) String() string { return describe(e) }

func (e *ReclaimCompactEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
}

// GCPostCycleEnd is J9HOOK_MM_PRIVATE_GC_POST_CYCLE_END. It fires as the last
// event of every cycle, aborted or not, with the timestamp of GC_CYCLE_END.
type GCPostCycleEnd struct {
	Stamp `json:"-"`

	CurrentThread            ThreadID      `json:"currentThread"`            // the thread that fired the event
	Timestamp                int64         `json:"timestamp"`                // the high-resolution clock (ns)
	EventID                  uint64        `json:"eventid"`                  // the event's number in its interface
	CommonData               CommonData    `json:"commonData"`               // the heap's occupancy
	CycleType                CycleType     `json:"cycleType"`                // the kind of cycle
	WorkStackOverflowOccured Flag          `json:"workStackOverflowOccured"` // the marking work list overflowed
	WorkStackOverflowCount   uint64        `json:"workStackOverflowCount"`   // overflows of the marking work list so far
	WorkpacketCount          uint64        `json:"workpacketCount"`          // work packets in use at the last overflow
	FixHeapForWalkReason     FixHeapReason `json:"fixHeapForWalkReason"`     // why dead objects were turned into holes
	FixHeapForWalkTime       int64         `json:"fixHeapForWalkTime"`       // how long that took (µs)
}

// ID identifies the hook.
func (*GCPostCycleEnd) ID() ID { return IDGCPostCycleEnd }

// String gives the event on one line.
func (e *GCPostCycleEnd) String() string { return describe(e) }

func (e *GCPostCycleEnd) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 83)
}

// AcquiredExclusiveToSatisfyAllocation is
// J9HOOK_MM_PRIVATE_ACQUIRED_EXCLUSIVE_TO_SATISFY_ALLOCATION. It fires when a
// thread that lost the race to collect stops the world, and then finds room
// without collecting.
type AcquiredExclusiveToSatisfyAllocation struct {
	Stamp `json:"-"`

	CurrentThread     ThreadID `json:"currentThread"`     // the thread that fired the event
	Timestamp         int64    `json:"timestamp"`         // the high-resolution clock (ns)
	EventID           uint64   `json:"eventid"`           // the event's number in its interface
	BytesRequested    uint64   `json:"bytesRequested"`    // the object's size (bytes)
	SubSpaceTypeFlags SubSpace `json:"subSpaceTypeFlags"` // the space that had room
}

// ID identifies the hook.
func (*AcquiredExclusiveToSatisfyAllocation) ID() ID { return IDAcquiredExclusiveToSatisfyAllocation }

// String gives the event on one line.
func (e *AcquiredExclusiveToSatisfyAllocation) String() string { return describe(e) }

func (e *AcquiredExclusiveToSatisfyAllocation) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 84)
}

// FailedAllocationCompleted is J9HOOK_MM_PRIVATE_FAILED_ALLOCATION_COMPLETED.
// It fires directly before ALLOCATION_FAILURE_END.
type FailedAllocationCompleted struct {
	Stamp `json:"-"`

	CurrentThread  ThreadID `json:"currentThread"`  // the thread that fired the event
	Timestamp      int64    `json:"timestamp"`      // the high-resolution clock (ns)
	EventID        uint64   `json:"eventid"`        // the event's number in its interface
	Succeeded      Flag     `json:"succeeded"`      // the object was placed
	BytesRequested uint64   `json:"bytesRequested"` // its size (bytes)
}

// ID identifies the hook.
func (*FailedAllocationCompleted) ID() ID { return IDFailedAllocationCompleted }

// String gives the event on one line.
func (e *FailedAllocationCompleted) String() string { return describe(e) }

func (e *FailedAllocationCompleted) fill(o Origin) {
	e.Stamp.fill(o.Stamp)
	fillIfZero(&e.CurrentThread, o.ThreadID)
	fillIfZero(&e.Timestamp, o.Clock)
	fillIfZero(&e.EventID, 85)
}
