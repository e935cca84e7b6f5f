package table

var (
	nurseryFree   = size("nurseryFreeBytes", "free nursery space, survivor space left out")
	nurseryTotal  = size("nurseryTotalBytes", "the nursery's size, survivor space included")
	tenureFree    = size("tenureFreeBytes", "free tenure space, the large object area included")
	tenureTotal   = size("tenureTotalBytes", "the size of tenure, or of a heap with no nursery")
	loaEnabled    = flag("loaEnabled", "tenure has a large object area")
	loaFree       = size("tenureLOAFreeBytes", "free space in the large object area")
	loaTotal      = size("tenureLOATotalBytes", "the size of the large object area")
	immortalFree  = zero(size("immortalFreeBytes", "free immortal memory"))
	immortalTotal = zero(size("immortalTotalBytes", "the size of immortal memory"))

	commonData = of("CommonData", "commonData", "the heap's occupancy")
	startData  = of("StartData", "gcStartData", "the heap, and what led to the pause")
	endData    = of("EndData", "gcEndData", "the heap afterwards")
)

var heapStructs = []Struct{
	{Name: "CommonData", Doc: "is the occupancy of the heap. A heap with no nursery reports as tenure.", Fields: fields(
		nurseryFree, nurseryTotal, tenureFree, tenureTotal, loaEnabled, loaFree, loaTotal, immortalFree, immortalTotal,
		count("rememberedSetCount", "entries in the remembered set"),
	)},
	{Name: "StartData", Doc: "describes the heap and the threads as a pause begins.", Fields: fields(
		commonData,
		nanos("exclusiveAccessTime", "from the request to stop until the last thread stopped"),
		nanos("meanExclusiveAccessIdleTime", "how long a stopped thread waited for the rest, on average"),
		of("ThreadID", "lastResponder", "the last thread to stop"),
		ext(text("lastResponderName", "that thread's name")),
		count("haltedThreads", "threads that had to be stopped"),
		flag("beatenByOtherThread", "another thread collected while this one waited"),
		count("tlhAllocCount", "TLHs handed out since the last collection"),
		size("tlhAllocBytes", "their total size"),
		size("tlhRequestedBytes", "the sizes that were asked for"),
		count("nonTlhAllocCount", "objects allocated outside a TLH since the last collection"),
		size("nonTlhAllocBytes", "their total size"),
	)},
	{Name: "EndData", Doc: "describes the heap as a pause ends.", Fields: fields(commonData)},
	{Name: "HeapStats", Doc: "is the occupancy of the heap in the detail that the log prints.", Fields: fields(
		commonData,
		size("survivorTotalBytes", "gencon: the size of survivor space"),
		boolean("scavenging", "gencon: a concurrent scavenge is under way"),
		boolean("microFragmentation", "microFragmentedBytes was measured"),
		size("microFragmentedBytes", "tenure space lost in gaps too small to use"),
		boolean("macroFragmentation", "macroFragmentedBytes was measured"),
		size("macroFragmentedBytes", "free tenure space that the usual object sizes would not fit"),
		size("edenFreeBytes", "balanced: free eden space"),
		size("edenTotalBytes", "balanced: the size of eden"),
		of("ArrayletStats", "referenceArraylets", "balanced: split arrays of references"),
		of("ArrayletStats", "primitiveArraylets", "balanced: split arrays of primitives"),
		of("CardListStats", "cardLists", "balanced: the remembered set"),
		of("PendingFinalizers", "pendingFinalizers", "jobs that wait for the finalizer thread"),
		of("ArrayletStats", "unknownArraylets", "balanced: split arrays that are dead and not yet freed; largest is 0"),
		of("Volume", "offHeap", "balanced: arrays whose data is off the heap, and the size of that data"),
	)},
	{Name: "ArrayletStats", Doc: "counts arrays that are split into leaves.", Fields: fields(
		count("objects", "arrays"),
		count("leaves", "their leaves"),
		count("largest", "leaves of the largest array"),
	)},
	{Name: "CardListStats", Doc: "describes the remembered set of the balanced policy.", Fields: fields(
		count("count", "cards on all lists"),
		size("freeBytes", "free space in the pool of list buffers"),
		size("totalBytes", "the size of that pool"),
		count("regionsOverflowed", "regions whose list overflowed"),
		count("regionsStable", "old, full regions that dropped their list"),
		count("regionsRebuilding", "regions whose list is being rebuilt"),
	)},
	{Name: "PendingFinalizers", Doc: "counts the finalizer thread's backlog.", Fields: fields(
		count("system", "objects of the system class loader"),
		count("default", "objects of other loaders"),
		count("reference", "references to enqueue"),
		zero(count("classLoader", "class loaders with native libraries to free; not modelled")),
	)},
	{Name: "AllocationStats", Doc: "sums what the application allocated since the last collection.", Fields: fields(
		size("tlhBytes", "bytes used in TLHs"),
		size("nonTlhBytes", "bytes allocated outside them"),
		size("arrayletLeafBytes", "bytes in arraylet leaves, or off the heap"),
		size("discardedBytes", "TLH remainders thrown away"),
		of("ThreadID", "largestConsumer", "the thread that allocated most"),
		text("largestConsumerName", "its name"),
		size("largestConsumerBytes", "what it allocated"),
	)},
	{Name: "AllocDescription", Doc: "describes an allocation that failed at first.", Fields: fields(
		size("bytesRequested", "the object's size"),
		boolean("succeeded", "it was placed in the end"),
		of("Placement", "placement", "where it was placed"),
	)},
}
