package global

import (
	"math"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// The pacer's constants. Its sums are in single precision, as the real VM's are: a threshold that
// differed by a byte could start a cycle one TLH later.
const (
	// firstLive and firstScanned guess what share of tenure is live, and what share of that is traced.
	firstLive, firstScanned = 0.7, 0.4
	// The weights of history in the averages of tracing, of card cleaning and of the helpers' rate.
	traceWeight, cleanWeight, helperWeight = 0.8, 0.7, 0.6
	// initBoost is how much faster than the tracing rate the mark map and the cards are cleared.
	initBoost = 8
	// secondPassBoost multiplies the tracing rate in the second pass of card cleaning.
	secondPassBoost = 2
	// kickoffMargin starts a cycle that much earlier than its work needs. More wastes heap; less
	// lets more cycles be halted.
	kickoffMargin = 1.1
	// catchUp is how many times over a shortfall in the rate is added to it.
	catchUp = 2
	// The helpers' rate is measured each time this share of the free memory has been used.
	tuningShare = 0.05
	// Bounds on one payment of tax and on that interval, in bytes.
	leastTrace, mostTrace = 1000, 512 << 20
)

// curve is a factor that depends on the tracing rate, given at the rates 1, 8 and 10.
type curve [3]float32

func (c curve) at(level uint64) float32 {
	if level > 8 {
		level = min(level, 10) // the real VM goes on down the slope, to factors under zero
		return float32(float64(c[1]) + float64(float64(c[2]-c[1])/2*float64(level-8)))
	}
	return float32(float64(c[0]) + float64(float64(c[1]-c[0])/7*float64(level-1)))
}

// traced is the bytes that a concurrent cycle has scanned, by who did it and why.
type traced struct {
	mutatorTrace, mutatorClean uint64
	helperTrace, helperClean   uint64
	// In the closing pause.
	completing, finalTrace, finalClean uint64
	// trace and clean as the second pass of card cleaning began.
	secondPass                     bool
	firstPassTrace, firstPassClean uint64
}

func (w *traced) trace() uint64    { return w.mutatorTrace + w.helperTrace }
func (w *traced) clean() uint64    { return w.mutatorClean + w.helperClean }
func (w *traced) mutators() uint64 { return w.mutatorTrace + w.mutatorClean }
func (w *traced) helpers() uint64  { return w.helperTrace + w.helperClean }
func (w *traced) total() uint64    { return w.trace() + w.clean() }

// passes splits the tracing and the cleaning between the two passes.
func (w *traced) passes() (trace, clean [2]uint64) {
	if !w.secondPass {
		return [2]uint64{w.trace()}, [2]uint64{w.clean()}
	}
	return [2]uint64{w.firstPassTrace, w.trace() - w.firstPassTrace}, [2]uint64{w.firstPassClean, w.clean() - w.firstPassClean}
}

// pacer decides when a concurrent mark starts and how fast it goes, so that it ends just as the
// free memory does. It learns how much work a cycle is from the cycles before.
type pacer struct {
	ConcurrentMark
	live, scanned  float32    // shares, as firstLive and firstScanned
	firstPassShare float32    // of all tracing
	cleaning       [2]float32 // bytes cleaned in each pass, for each byte traced
	mostCleaning   [2]float32

	trace, clean [2]uint64 // the expected bytes in each pass
	targets      [2]uint64 // their sums, as the thresholds were set
	target       uint64    // the figure that events report
	// Bytes of free memory: at kickoff, when card cleaning starts at the latest, and to spare.
	kickoff, cardCleaning, reserve uint64

	helperRate           float32 // bytes that helpers scan for each byte allocated
	interval             uint64  // bytes between measurements of that
	lastFree, lastHelped uint64
}

func newPacer(s ConcurrentMark) pacer {
	p := pacer{ConcurrentMark: s, live: firstLive, scanned: firstScanned, firstPassShare: 1}
	p.cleaning[0], p.mostCleaning[0] = curve{0.5, 0.05, 0.05}.at(s.Level), curve{0.8, 0.2, 0.2}.at(s.Level)
	if s.CardPasses == 2 {
		p.cleaning[1], p.mostCleaning[1] = curve{0.1, 0.01, 0.01}.at(s.Level), curve{0.5, 0.1, 0.1}.at(s.Level)
	}
	return p
}

func scale(bytes uint64, factor float32) uint64 { return uint64(float32(bytes) * factor) }

func (p *pacer) expectTracing(bytes uint64) {
	p.trace[0] = scale(bytes, p.firstPassShare)
	p.trace[1] = exact.Excess(bytes, p.trace[0])
}

func (p *pacer) guess(size uint64) uint64 { return uint64(float32(float32(size)*p.live) * p.scanned) }

// estimate expects the work that the learned shares give for a tenure of that size.
func (p *pacer) estimate(size uint64) {
	bytes := p.guess(size)
	p.expectTracing(bytes)
	p.clean = [2]uint64{scale(bytes, p.cleaning[0]), scale(bytes, p.cleaning[1])}
}

// reestimate follows a resize in the middle of a cycle, which is too late to change the thresholds.
func (p *pacer) reestimate(size uint64) {
	p.expectTracing(p.guess(size))
	p.clean = [2]uint64{scale(p.trace[0], p.cleaning[0]), scale(p.trace[1], p.cleaning[1])}
	p.target = p.trace[0] + p.trace[1] + p.clean[0] + p.clean[1]
}

// learnShares updates the shares from a cycle that got as far as reached, and the heap that it left.
func (p *pacer) learnShares(reached hooks.ConcurrentState, w *traced, size, free uint64) {
	average := func(old *float32, part, whole uint64, most, weight float32) {
		if whole > 0 {
			*old = exact.Average32(*old, min(float32(part)/float32(whole), most), weight)
		}
	}
	const unlimited = math.MaxFloat32
	scanned := w.trace()
	if reached < hooks.ConcurrentExhausted {
		scanned += w.finalTrace
	}
	average(&p.live, size-free, size, unlimited, traceWeight)
	average(&p.scanned, scanned, size-free, unlimited, traceWeight)
	trace, clean := w.passes()
	for pass, most := range p.mostCleaning {
		if reached == hooks.ConcurrentTraceOnly {
			p.cleaning[pass] = exact.Average32(p.cleaning[pass], most, cleanWeight)
		} else if reached >= hooks.ConcurrentExhausted {
			average(&p.cleaning[pass], clean[pass], w.trace(), most, cleanWeight)
		}
	}
	if reached != hooks.ConcurrentCleanTrace {
		average(&p.firstPassShare, max(trace[0], 1), max(w.trace(), 1), unlimited, traceWeight)
	}
}

// learnWork updates the expected work from a cycle that got as far as reached.
func (p *pacer) learnWork(reached hooks.ConcurrentState, w *traced, size uint64) {
	switch {
	case reached >= hooks.ConcurrentExhausted:
		trace, clean := w.passes()
		for pass := range trace {
			p.trace[pass] = uint64(exact.Average32(float32(p.trace[pass]), float32(trace[pass]), traceWeight))
			p.clean[pass] = uint64(exact.Average32(float32(p.clean[pass]), float32(clean[pass]), cleanWeight))
		}
	case reached == hooks.ConcurrentCleanTrace:
		p.expectTracing(w.trace() + w.completing + w.finalTrace)
		cleaned, firstShare := w.clean()+w.finalClean, float32(1)
		if p.cleaning[1] > 0 {
			firstShare = p.cleaning[0] / (p.cleaning[0] + p.cleaning[1])
		}
		p.clean[0] = scale(cleaned, firstShare)
		p.clean[1] = exact.Excess(cleaned, p.clean[0])
	default:
		p.estimate(size)
	}
}

// plan sets the thresholds for the next cycle, which must first clear initBytes of tables.
func (p *pacer) plan(initBytes uint64) {
	p.targets = [2]uint64{p.trace[0] + p.clean[0], p.trace[1] + p.clean[1]}
	p.target = p.targets[0] + p.targets[1]
	needed := max(initBytes/(p.Level*initBoost)+p.targets[0]/p.Level+p.targets[1]/(p.Level*secondPassBoost), 1)
	cleaning := float32(uint64(float32(needed) / curve{4, 3, 1.5}.at(p.Level)))
	margin := float32(float32(needed)*kickoffMargin) - float32(needed)
	p.kickoff = uint64(float32(needed) + margin + float32(p.Slack))
	p.cardCleaning = uint64(cleaning + margin + float32(float32(p.Slack)*(cleaning/float32(needed))))
	p.reserve = exact.Excess(p.kickoff, needed)
	p.helperRate, p.lastHelped, p.lastFree = 0, 0, math.MaxUint64
}

// decideKickoff says why a cycle starts with that much left to allocate.
func (p *pacer) decideKickoff(reason hooks.KickoffReason, remaining uint64) vm.Decision {
	rule := "Marking about {work}, at {rate} bytes for each byte allocated, needs {threshold} of allocation to pay for it, and {remaining} is left."
	switch reason {
	case hooks.KickoffLanguage:
		rule = "So many classes have been loaded that marking starts early, to unload some, with {remaining} of allocation left."
	case hooks.KickoffNextScavengeWillPercolate:
		rule = "The next scavenge will become a global collection, so marking gets what it can from the {remaining} left in the nursery."
	}
	return vm.Decide("kickoff", "start marking", rule, vm.Bytes("work", p.target), vm.Count("rate", p.Level),
		vm.Bytes("threshold", p.kickoff), vm.Bytes("remaining", remaining))
}

// tax is the bytes to scan for an allocation, with remaining bytes left to allocate.
func (p *pacer) tax(allocated, remaining uint64, w *traced, forced bool) uint64 {
	level, target := float32(p.Level), p.targets[0]
	if w.secondPass {
		level, target = float32(level*secondPassBoost), target+p.targets[1]
	}
	slowest, fastest := level*(1/curve{1, 2, 2}.at(p.Level)), level*curve{4, 2, 1.8}.at(p.Level)
	remaining = exact.Excess(remaining, p.reserve)
	if remaining == 0 || w.total() >= target {
		return min(scale(allocated, fastest), mostTrace)
	}
	rate := float32(target-w.total()) / float32(remaining)
	if rate > level {
		rate += float32((rate - level) * catchUp)
	}
	rate = min(max(rate, slowest), fastest)
	if forced {
		rate = max(rate, float32(p.Level))
	}
	return min(scale(allocated, max(rate-p.helperRate, 0)), mostTrace)
}

// measure updates the helpers' rate if enough has been allocated since the last time, and says so.
func (p *pacer) measure(remaining uint64, w *traced) bool {
	switch used := exact.Excess(p.lastFree, remaining); {
	case p.lastFree == math.MaxUint64:
		p.interval = max(uint64(min(float32(remaining)*tuningShare, mostTrace)), leastTrace)
	case used > p.interval:
		p.helperRate = exact.Average32(p.helperRate, float32(w.helpers()-p.lastHelped)/float32(used), helperWeight)
		p.lastHelped = w.helpers()
	default:
		return false
	}
	p.lastFree = remaining
	return true
}

// nurseryAllocationLeft is how much can be allocated in the nursery before the scavenges have
// filled an SOA that has free bytes, and had freeAfterGlobal after the last global collection.
func (p *pacer) nurseryAllocationLeft(n NurseryStatus, free, freeAfterGlobal uint64) uint64 {
	if !n.Ready {
		return math.MaxUint64
	}
	tenured := uint64(1)
	if n.AverageTenured > 0 {
		tenured = uint64(float32(n.AverageTenured) + float32(2*float32(n.TenuredDeviation)))
	}
	scavenges := free / tenured
	if n.WillPercolate {
		scavenges = 0
	}
	headroom := float32(scale(freeAfterGlobal, float32(p.Headroom)/100)) / float32(tenured)
	scavenges = exact.Excess(scavenges, uint64(max(headroom, 1)))
	return n.Free + n.AverageFree*min(scavenges, math.MaxInt64/max(n.AverageFree, 1))
}
