package table

var (
	failedSize = size("requestedBytes", "the object's size, even when a TLH was wanted")
	cacheBase  = address("cacheBase", "where the cache begins")
	cacheTop   = address("cacheTop", "where it ends")
)

var allocation = []Event{
	{Name: "PRIVATE_ALLOCATION_FAILURE_START", Number: 37, Policies: "TAGNB",
		When: "once for an allocation that needs a collection, inside the pause",
		Fields: stamped(failedSize, startData, subSpaceType,
			boolean("tenure", "the request itself demanded tenure, as that for an interned string does"),
		)},
	{Name: "PRIVATE_ALLOCATION_FAILURE_CYCLE_START", Number: 35, Policies: "TAGNB",
		When:   "after an allocation failure, for each space that tries to make room",
		Fields: stamped(failedSize, startData, subSpaceType)},
	{Name: "PRIVATE_ALLOCATION_FAILURE_CYCLE_END", Number: 36, Policies: "TAGNB",
		Closes: "PRIVATE_ALLOCATION_FAILURE_CYCLE_START",
		When:   "after one space's collections and retries for a failed allocation",
		Fields: stamped(exclusiveTime, subSpaceType, endData)},
	{Name: "PRIVATE_FAILED_ALLOCATION_COMPLETED", Number: 85, Policies: "TAGNB",
		When: "directly before ALLOCATION_FAILURE_END", Fields: stamped(
			flag("succeeded", "the object was placed"),
			size("bytesRequested", "its size"),
		)},
	{Name: "PRIVATE_ALLOCATION_FAILURE_END", Number: 38, Policies: "TAGNB", Closes: "PRIVATE_ALLOCATION_FAILURE_START",
		When:   "when an allocation that needed a collection has succeeded or failed for good, still inside the pause",
		Fields: stamped(exclusiveTime, endData, of("AllocDescription", "allocDescription", "the request and its outcome"))},
	{Name: "PRIVATE_ACQUIRED_EXCLUSIVE_TO_SATISFY_ALLOCATION", Number: 84, Policies: "TAGNB",
		When: "when a thread that lost the race to collect stops the world, and then finds room without collecting",
		Fields: stamped(
			size("bytesRequested", "the object's size"),
			of("SubSpace", "subSpaceTypeFlags", "the space that had room"),
		)},
	{Name: "PRIVATE_OUT_OF_MEMORY", Number: 63, Policies: "TAGNBM",
		When: "when an allocation has failed for good, after the pause", Fields: stamped(
			address("memorySpace", "the heap's base address"),
			text("memorySpaceString", "Flat, Generational or Metronome"),
		)},
	{Name: "PRIVATE_CACHE_REFRESHED", Number: 52, Policies: "TAGNB", Chatty: true,
		When: "when a thread gets a TLH", Fields: fields(thread, subSpace, cacheBase, cacheTop)},
	{Name: "PRIVATE_CACHE_CLEARED", Number: 51, Policies: "TAGNB", Chatty: true,
		When: "when a TLH or a collector's copy cache is retired; currentThread is its owner",
		Fields: fields(thread, subSpace, cacheBase,
			address("cacheAlloc", "where its unused part begins"),
			address("cacheTop", "where that part ends"),
		)},
	{Name: "PRIVATE_NON_TLH_ALLOCATION", Number: 53, Policies: "TAGNBM", Chatty: true,
		When:   "for each object that is not served from a thread's cache",
		Fields: fields(thread, address("objectPtr", "the object"))},
	{Name: "PRIVATE_REBUILD_FREE_LIST", Number: 54, Policies: "GB", Chatty: true,
		When: "when an emptied semispace or region becomes one free entry", Fields: fields(thread,
			address("rangeBase", "where the range begins"),
			address("rangeTop", "where it ends"),
		)},
}
