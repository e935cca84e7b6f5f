package heap

import "fmt"

// HostLimitError says that the records and the tables beside them need more host memory than the
// heap was allowed.
type HostLimitError struct{ Limit uint64 }

func (e *HostLimitError) Error() string {
	return fmt.Sprintf("the simulated objects need more than %d MiB of host memory", e.Limit>>20)
}

// What the index takes, in bytes of host memory.
const (
	pageBytes = pageRegions * 32
	// runRoomBytes is for room for a run in a region's list. It is doubled for the lists that were outgrown.
	runRoomBytes = 2 * 16
	// gapBytes is for the gap that may follow a run, in a sweep's lists and then in a free list.
	gapBytes = 96
)

// hostBudget adds up the host memory that a heap has needed. Memory once touched stays counted.
type hostBudget struct {
	limit  uint64
	blocks int // up to the highest ever used
	pages  int // of the index
	// runRoom is the capacity of the index's lists, runs their length, and mostRuns its peak.
	runRoom, runs, mostRuns int
	tables                  uint64 // the peak of what CountTables was told
}

// counted is the part of the limit that can be counted in advance. The rest is left for what a
// collection or a check needs only while it lasts.
func (b *hostBudget) counted() uint64 { return b.limit / 4 * 3 }

func (b *hostBudget) check() {
	index := uint64(b.pages)*pageBytes + uint64(b.runRoom)*runRoomBytes + uint64(b.mostRuns)*gapBytes
	if uint64(b.blocks)*blockWords*wordBytes+index+b.tables > b.counted() {
		panic(&HostLimitError{Limit: b.limit})
	}
}

// addRun counts one more run, for which a list has grown by that much room. It makes no check, since
// a mere look at the heap can index new records, even after the run has ended.
func (b *hostBudget) addRun(room int) {
	b.runs++
	b.runRoom += room
	b.mostRuns = max(b.mostRuns, b.runs)
}

// CountTables says how many bytes of host memory the tables outside the heap now take, such as the
// roots. They count towards the heap's limit.
func (h *Heap) CountTables(bytes uint64) {
	h.budget.tables = max(h.budget.tables, bytes)
	h.budget.check()
}
