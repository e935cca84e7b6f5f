package vm

// This file holds the simulator's own tables to Settings.HostMemory. It changes no result.

// tableSlack is how much more than its entries a growing Go slice or map takes at its peak: the
// spare room, the copy being made, and the outgrown ones that Go's collector has yet to free.
const tableSlack = 4

// The host bytes of one entry in each of the vm's tables.
const (
	refBytes       = 4
	rootBytes      = 16
	weakBytes      = refBytes + 1
	finalizerBytes = refBytes + 24         // with its closure
	stringBytes    = 24 + 32 + 16          // in the list, in the map, and a short text
	numberedBytes  = refBytes + 8          // in a Directory
	threadBytes    = 16 << 10 / tableSlack // with its coroutine's stack, which needs no slack
)

// The tables are added up after so many new objects or safepoints, whichever comes first.
const (
	objectsPerCount    = 4096
	safepointsPerCount = 64
)

// hostTables is what reports the size of the tables outside the vm, and when they are next due to.
type hostTables struct {
	sizes      []func() uint64
	objects    uint64 // allocated at the latest count
	safepoints int    // since then
}

// CountHostMemory has a table of the caller's count towards Settings.HostMemory. Size returns the bytes
// of its entries, to which the vm adds room for growth. It is called often, so it must be quick.
func (v *VM) CountHostMemory(size func() uint64) { v.tables.sizes = append(v.tables.sizes, size) }

// CountHostMemory is [VM.CountHostMemory] for a workload.
func (t *Thread) CountHostMemory(size func() uint64) { t.vm.CountHostMemory(size) }

// countTablesIfDue ends the run if the tables and the heap have outgrown the limit.
func (v *VM) countTablesIfDue() {
	tables, objects := &v.tables, v.allocation.total.Objects
	tables.safepoints++
	if tables.safepoints < safepointsPerCount && objects-tables.objects < objectsPerCount {
		return
	}
	tables.safepoints = 0
	tables.objects = objects
	bytes := v.language.hostBytes() + uint64(len(v.roots.cells))*rootBytes +
		uint64(len(v.threads.mutators))*threadBytes + uint64(len(v.current.stack))*refBytes
	for _, size := range tables.sizes {
		bytes += size()
	}
	bytes *= tableSlack
	if cards := v.traits.Cards; cards != nil {
		bytes += 2 * cards.HostBytes() // Go lets as much garbage pile up as it has live memory
	}
	v.Heap.CountTables(bytes)
}

func (l *language) hostBytes() uint64 {
	f := &l.finalization
	weak := len(l.references.uncleared.objects) + len(l.classes.loaded.objects) + len(l.monitors.objects)
	finalizers := len(f.unfinalized.objects) + len(f.ofUserLoaders.objects) + len(f.ofSystemLoader.objects)
	bytes := uint64(weak)*weakBytes + uint64(finalizers)*finalizerBytes +
		uint64(len(f.cleared)+len(f.queue))*refBytes + uint64(len(l.strings.entries))*stringBytes
	for _, d := range l.directories {
		bytes += uint64(len(d.fresh))*refBytes + uint64(len(d.rising.objects)+len(d.others))*numberedBytes
	}
	return bytes
}
