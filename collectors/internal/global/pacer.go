package global

import (
	"math"

	"github.com/heapsim/heapsim/internal/exact"
)

// A rate is the bytes scanned for each byte allocated. The level is the usual rate.
const (
	// clearingBoost multiplies the level while the mark map and the cards are cleared
	// (CONCURRENT_INIT_BOOST_FACTOR).
	clearingBoost = 8
	// secondPassBoost multiplies it in the second pass of card cleaning (cardCleanPass2Boost).
	secondPassBoost = 2
	// kickoffMargin multiplies the allocation that a cycle needs, to start it early. More wastes heap,
	// and less lets more cycles be halted (CONCURRENT_KICKOFF_THRESHOLD_BOOST).
	kickoffMargin = 1.1
	// A cycle that needs more than the level adds this multiple of the difference to its rate, to
	// catch up sooner (OVER_TRACING_BOOST_FACTOR).
	catchUpBoost = 2
	// The helpers' rate is measured each time this share of the free memory has been used
	// (TUNING_HEAP_SIZE_FACTOR).
	tuningShare = 0.05
	// helperWeight is what the old value keeps in that rate's average (CONCURRENT_HELPER_HISTORY_WEIGHT).
	helperWeight = 0.6
	// The bounds on that interval, in bytes. The second also bounds one payment of tax
	// (MM_ConcurrentGC::_minTraceSize and _maxTraceSize).
	leastTraceBytes, mostTraceBytes = 1000, 512 << 20
)

var (
	// The rate may fall to the level divided by this (MIN_ALLOC_2_TRACE_RATE_1 and its like).
	slowestDivisor = byLevel{1, 2, 2}
	// It may rise to the level times this (MAX_ALLOC_2_TRACE_RATE_1 and its like).
	fastestFactor = byLevel{4, 2, 1.8}
	// Card cleaning gets the allocation that the cycle needs, divided by this
	// (CARD_CLEANING_THRESHOLD_FACTOR_1 and its like).
	cleaningDivisor = byLevel{4, 3, 1.5}
)

// byLevel is a factor that depends on the level. It is given at three levels, and is linear between.
type byLevel struct{ at1, at8, at10 float32 }

// at is the factor for a level.
//
// Upstream: MM_ConcurrentGC::interpolateInRange.
func (f byLevel) at(level uint64) float32 {
	if level > 8 {
		level = min(level, 10) // the real VM goes on down the slope, to factors under zero
		return float32(float64(f.at8) + float64(float64(f.at10-f.at8)/(10-8)*float64(level-8)))
	}
	return float32(float64(f.at1) + float64(float64(f.at8-f.at1)/(8-1)*float64(level-1)))
}

func scale(bytes uint64, factor float32) uint64 { return uint64(float32(bytes) * factor) }

// pacer decides when a concurrent mark starts and how fast it goes, so that it ends just as the
// free memory does.
//
// Its sums, and the forecast's, are in single precision, as the real VM's are: a threshold that
// differed by a byte could start a cycle one TLH later.
type pacer struct {
	level    uint64
	slack    uint64 // bytes that a cycle aims to leave free
	forecast forecast

	// The bytes to scan in each pass, as the cycle was planned.
	passTargets perPass
	// target is the total that events report. Unlike passTargets it follows a resize during the cycle.
	target uint64

	// The cycle starts, and then its card cleaning, when fewer bytes than these are left to allocate.
	kickoffThreshold, cleaningThreshold uint64
	// reserve is the part of the kickoff threshold that the cycle does not mean to use.
	reserve uint64

	helperRate float32
	tuning     tuning
}

// tuning is the state of the periodic measurement of the helpers' rate.
type tuning struct {
	interval      uint64 // bytes of allocation between measurements
	lastRemaining uint64 // bytes that were left to allocate at the last one, or notTuned
	lastHelped    uint64 // bytes that the helpers had scanned by then
}

const notTuned = math.MaxUint64

func newPacer(s ConcurrentMark) pacer {
	return pacer{level: s.Level, slack: s.Slack, forecast: newForecast(s)}
}

// plan sets the thresholds for the next cycle, which must first clear tableBytes of tables.
//
// Upstream: MM_ConcurrentGCIncrementalUpdate::tuneToHeap.
func (p *pacer) plan(tableBytes uint64) {
	f := &p.forecast
	p.passTargets = perPass{f.traced[0] + f.cleaned[0], f.traced[1] + f.cleaned[1]}
	p.target = p.passTargets.sum()

	// All of these are bytes of allocation.
	forTables := tableBytes / (p.level * clearingBoost)
	forFirstPass := p.passTargets[0] / p.level
	forSecondPass := p.passTargets[1] / (p.level * secondPassBoost)
	needed := max(forTables+forFirstPass+forSecondPass, 1)
	forCleaning := float32(uint64(float32(needed) / cleaningDivisor.at(p.level)))
	margin := float32(float32(needed)*kickoffMargin) - float32(needed)
	cleaningSlack := float32(float32(p.slack) * (forCleaning / float32(needed)))
	p.kickoffThreshold = uint64(float32(needed) + margin + float32(p.slack))
	p.cleaningThreshold = uint64(forCleaning + margin + cleaningSlack)
	p.reserve = exact.Excess(p.kickoffThreshold, needed)

	p.helperRate = 0
	p.tuning = tuning{lastRemaining: notTuned}
}

// resizedInCycle follows a resize in the middle of a cycle, which is too late to change the thresholds.
func (p *pacer) resizedInCycle(size uint64) {
	p.forecast.estimateInCycle(size)
	p.target = p.forecast.traced.sum() + p.forecast.cleaned.sum()
}

// clearingTax is the bytes of the tables to clear for an allocation.
//
// Upstream: MM_ConcurrentGC::calculateInitSize.
func (p *pacer) clearingTax(allocated uint64) uint64 { return allocated * p.level * clearingBoost }

// tax is the bytes to scan for an allocation, with remaining bytes left to allocate. It spreads the
// work that is left over the allocation that is left, less what the helpers do.
//
// Upstream: MM_ConcurrentGC::calculateTraceSize.
func (p *pacer) tax(allocated, remaining uint64, done *scannedBytes, forced bool) uint64 {
	usual := float32(p.level)
	target := p.passTargets[0]
	if done.inSecondPass {
		usual = float32(usual * secondPassBoost)
		target = p.passTargets.sum()
	}
	slowest := usual * (1 / slowestDivisor.at(p.level))
	fastest := usual * fastestFactor.at(p.level)
	remaining = exact.Excess(remaining, p.reserve)
	if remaining == 0 || done.total() >= target {
		return min(scale(allocated, fastest), mostTraceBytes)
	}
	rate := float32(target-done.total()) / float32(remaining)
	if rate > usual {
		rate += float32((rate - usual) * catchUpBoost)
	}
	rate = min(max(rate, slowest), fastest)
	if forced { // it started with plenty of memory, and should not dawdle
		rate = max(rate, float32(p.level))
	}
	return min(scale(allocated, max(rate-p.helperRate, 0)), mostTraceBytes)
}

// tuningDue reports whether it is time to call tune.
//
// Upstream: MM_ConcurrentGC::periodicalTuningNeeded.
func (p *pacer) tuningDue(remaining uint64) bool {
	t := &p.tuning
	return t.lastRemaining == notTuned || exact.Excess(t.lastRemaining, remaining) > t.interval
}

// tune updates the helpers' rate. The first call in a cycle only sets the interval.
//
// Upstream: MM_ConcurrentGC::periodicalTuning.
func (p *pacer) tune(remaining uint64, done *scannedBytes) {
	t := &p.tuning
	if t.lastRemaining == notTuned {
		t.interval = max(uint64(min(float32(remaining)*tuningShare, mostTraceBytes)), leastTraceBytes)
	} else {
		helped := done.byHelpers() - t.lastHelped
		allocated := t.lastRemaining - remaining
		p.helperRate = exact.Average32(p.helperRate, float32(helped)/float32(allocated), helperWeight)
		t.lastHelped = done.byHelpers()
	}
	t.lastRemaining = remaining
}
