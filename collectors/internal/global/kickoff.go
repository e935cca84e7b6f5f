package global

import (
	"math"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// kickoff is how a concurrent mark started, or is going to.
type kickoff struct {
	forced    bool // it is wanted whatever the free memory
	reason    hooks.KickoffReason
	remaining uint64   // the bytes that were left to allocate
	uncleared []uint64 // the bytes in each piece of the tables that is left to clear
}

// noteReason keeps the first reason that it is given in a cycle.
func (k *kickoff) noteReason(reason hooks.KickoffReason) {
	if k.reason == hooks.KickoffNone {
		k.reason = reason
	}
}

// ForceKickoff has the next allocation start a concurrent mark, to unload classes. It reports false
// if there is no concurrent mark.
//
// Upstream: MM_ConcurrentGC::forceKickoff.
func (c *Collector) ForceKickoff() bool {
	if c.concurrent == nil {
		return false
	}
	c.concurrent.kickoff.forced = true
	c.concurrent.kickoff.noteReason(hooks.KickoffLanguage)
	return true
}

// allocationLeft is how many more bytes can be allocated before tenure needs a collection. If a
// percolation is coming, it also notes that as the reason for a kickoff.
func (m *concurrent) allocationLeft() uint64 {
	c := m.global
	if c.young == nil {
		return c.Free()
	}
	nursery := c.young.Status()
	if nursery.HasAverages && nursery.WillPercolate {
		m.kickoff.noteReason(hooks.KickoffNextScavengeWillPercolate)
	}
	soaFreeAfterGlobal := c.usageAtEnd.TenureFreeBytes - c.usageAtEnd.TenureLOAFreeBytes
	settings := c.settings.ConcurrentMark
	fragmented := c.fragmentation.bytes * settings.FragmentationWeight / 100
	return nurseryAllocationLeft(nursery, exact.Excess(c.pool.Small.Free(), fragmented), soaFreeAfterGlobal, settings)
}

// unknownAllocation is what counts as left to allocate until the scavenges have averages. It is the
// real VM's figure, and only a forced kickoff starts with it.
const unknownAllocation = math.MaxUint64

// nurseryAllocationLeft is how much can be allocated in the nursery before the scavenges have filled
// the SOA. It keeps back the headroom's share of what the last global collection left free there, and at
// least one scavenge's worth.
//
// Upstream: MM_ConcurrentGC::potentialFreeSpace.
func nurseryAllocationLeft(n NurseryStatus, soaFree, soaFreeAfterGlobal uint64, s ConcurrentMark) uint64 {
	if !n.HasAverages {
		return unknownAllocation
	}
	perScavenge := uint64(1)
	if n.AverageTenured > 0 {
		deviations := float32(s.TenuringDeviations) / 10
		perScavenge = uint64(float32(n.AverageTenured) + float32(deviations*float32(n.TenuredDeviation)))
	}
	scavenges := soaFree / perScavenge
	if n.WillPercolate {
		scavenges = 0
	}
	headroom := scale(soaFreeAfterGlobal, float32(s.Headroom)/100)
	keptBack := max(float32(headroom)/float32(perScavenge), 1)
	scavenges = exact.Excess(scavenges, uint64(keptBack))
	scavenges = min(scavenges, math.MaxInt64/max(n.AverageFree, 1)) // so that the product fits
	return n.Free + n.AverageFree*scavenges
}

// kickOffIfDue starts a cycle if it is time to.
//
// Upstream: MM_ConcurrentGC::timeToKickoffConcurrent.
func (m *concurrent) kickOffIfDue() {
	remaining := m.allocationLeft()
	due := remaining < m.pacer.kickoffThreshold || m.kickoff.forced
	if !due || remaining == 0 {
		return
	}
	m.global.sweep.catchUp()
	m.state = hooks.ConcurrentInitRunning
	m.kickoff.noteReason(hooks.KickoffThresholdReached)
	m.kickoff.remaining = remaining
	m.listTables()
	language := hooks.LanguageNone
	if m.kickoff.reason == hooks.KickoffLanguage {
		language = hooks.LanguageUnloadingClasses
	}
	m.vm.Explain(m.explainKickoff())
	m.vm.Hooks.ConcurrentKickoff.Fire(hooks.ConcurrentKickoff{
		CommonData: m.global.heapUsage(), TraceTarget: m.pacer.target, KickOffThreshold: m.pacer.kickoffThreshold,
		RemainingFree: remaining, Reason: m.kickoff.reason, LanguageReason: language,
	})
}

func (m *concurrent) explainKickoff() vm.Decision {
	const toUnload = "So many classes have been loaded that marking starts early, to unload some"
	if m.kickoff.remaining == unknownAllocation {
		return vm.Decide("kickoff", "start marking", toUnload+".")
	}
	var rule string
	switch m.kickoff.reason {
	case hooks.KickoffLanguage:
		rule = toUnload + ", with {remaining} of allocation left."
	case hooks.KickoffNextScavengeWillPercolate:
		rule = "The next scavenge will become a global collection, " +
			"so marking gets what it can from the {remaining} left in the nursery."
	default:
		rule = "A concurrent mark starts, since the {remaining} of allocation that is left is under the threshold of {threshold}. " +
			"It expects to mark {work}, at {rate} {rate?byte|bytes} for each byte allocated."
	}
	return vm.Decide("kickoff", "start marking", rule,
		vm.Bytes("work", m.pacer.target), vm.Count("rate", m.pacer.level),
		vm.Bytes("threshold", m.pacer.kickoffThreshold), vm.Bytes("remaining", m.kickoff.remaining))
}

// After a kickoff the real VM clears two tables, the mark map and the cards, a piece at a time. Our
// marks are clear already, but the time that this takes decides when tracing starts.
const (
	// heapPerMarkByte is the bytes of heap that one byte of the mark map covers, at a bit for every 8.
	heapPerMarkByte = 64
	// tablePiece is the bytes of table in one piece (INIT_CHUNK_SIZE).
	tablePiece = 8 << 10
	// The last piece of a table takes all that is left, up to this many bytes (getInitRange).
	lastTablePiece = tablePiece * 3 / 2
)

// listTables cuts the tables of each space into pieces.
//
// Upstream: MM_ConcurrentGC::determineInitWork.
// Upstream: MM_ConcurrentGC::getInitRange.
func (m *concurrent) listTables() {
	tenure := m.global.Size()
	survivor := m.global.nursery().SurvivorBytes
	allocate := m.global.nurseryExtent().Size() - survivor
	tables := [...]uint64{
		tenure / heapPerMarkByte, allocate / heapPerMarkByte, survivor / heapPerMarkByte, tenure / heap.CardSize,
	}
	pieces := m.kickoff.uncleared[:0]
	for _, left := range tables {
		for ; left > lastTablePiece; left -= tablePiece {
			pieces = append(pieces, tablePiece)
		}
		if left > 0 {
			pieces = append(pieces, left)
		}
	}
	m.kickoff.uncleared = pieces
}

// clearTables clears about budget bytes of the tables, and returns how many.
//
// Upstream: MM_ConcurrentGC::doConcurrentInitialization.
func (m *concurrent) clearTables(budget uint64) (cleared uint64) {
	if !m.progress.cardsReset {
		m.progress.cardsReset = true
		m.cards.resetCleaning()
	}
	k := &m.kickoff
	for cleared < budget && len(k.uncleared) > 0 {
		cleared += k.uncleared[0]
		k.uncleared = k.uncleared[1:]
	}
	m.vm.Work(m.vm.Costs.MarkHeapMiB.PerMiB(cleared * heapPerMarkByte))
	if cleared < budget {
		m.cards.Clear(heap.Everything())
		m.state = hooks.ConcurrentInitComplete
	}
	return cleared
}
