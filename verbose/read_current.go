package verbose

import (
	"strings"
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/stanza"
)

// currentReader reads the format that OpenJ9 writes today, and that J9 has written since Java 6.
type currentReader struct {
	*builder
	timing
	lastID uint64

	// pause is the start of the open pause, or nil, and pauseTag its stanza.
	pause    *hooks.ExclusiveAccessAcquire
	pauseTag *stanza.Element
	// slowWarning waits for the exclusive-start that it is about.
	slowWarning *stanza.Element
	// increment is the start of the open increment, or nil, and incrementEnd the end of the latest.
	increment    *hooks.GCIncrementStart
	incrementEnd *hooks.GCIncrementEnd
	scavenged    *hooks.ScavengeEnd
	// phases holds the start of each open concurrent phase.
	phases map[hooks.CycleType]*hooks.ConcurrentPhaseStart
	// resizedSince says that the heap was resized after the latest gc-end.
	resizedSince bool
	cycleEnded   bool // metronome's, by a synchronous collection

	// The log has no stanza for the end of a taxation point or of a concurrent cycle's last pause.
	// Such an end is owed, and falls due once its collection is over.
	owed    hooks.ID
	owedDue bool
}

const nothingOwed hooks.ID = -1

func newCurrentReader(b *builder) *currentReader {
	return &currentReader{
		builder: b, owed: nothingOwed, phases: map[hooks.CycleType]*hooks.ConcurrentPhaseStart{},
		timing: timing{starts: map[start]int64{}, whole: b.run.head.atStart},
	}
}

var currentStanzas = map[string]func(*currentReader, *stanza.Element){
	"initialized":            (*currentReader).initialized,
	"warning":                (*currentReader).warning,
	"event":                  (*currentReader).event,
	"exclusive-start":        (*currentReader).exclusiveStart,
	"exclusive-end":          (*currentReader).exclusiveEnd,
	"sys-start":              (*currentReader).systemStart,
	"sys-end":                (*currentReader).systemEnd,
	"af-start":               (*currentReader).failureStart,
	"af-end":                 (*currentReader).failureEnd,
	"allocation-satisfied":   (*currentReader).failureCompleted,
	"allocation-unsatisfied": (*currentReader).failureCompleted,
	"allocation-taxation":    (*currentReader).taxation,

	"cycle-start":       (*currentReader).cycleStart,
	"cycle-continue":    (*currentReader).cycleContinue,
	"cycle-end":         (*currentReader).cycleEnd,
	"heap-fixup":        (*currentReader).heapFixup,
	"gc-start":          (*currentReader).gcStart,
	"gc-end":            (*currentReader).gcEnd,
	"allocation-stats":  (*currentReader).allocationStats,
	"mem-info":          (*currentReader).heapBeforeCompaction,
	"gc-op":             (*currentReader).operation,
	"heap-resize":       (*currentReader).heapResize,
	"percolate-collect": (*currentReader).percolate,

	"concurrent-kickoff":          (*currentReader).kickoff,
	"concurrent-start":            (*currentReader).phaseStart,
	"concurrent-end":              (*currentReader).phaseEnd,
	"concurrent-halted":           (*currentReader).halted,
	"concurrent-aborted":          (*currentReader).aborted,
	"concurrent-global-final":     (*currentReader).finalCollection,
	"concurrent-collection-start": (*currentReader).finalCollection,
	"concurrent-collection-end":   func(c *currentReader, _ *stanza.Element) { c.payOwed() },

	"trigger-start":                func(c *currentReader, _ *stanza.Element) { c.triggerStart() },
	"trigger-end":                  func(c *currentReader, _ *stanza.Element) { c.triggerEnd() },
	"out-of-memory":                (*currentReader).outOfMemory,
	"utilization-tracker-overflow": func(c *currentReader, e *stanza.Element) { c.trackerOverflow(e) },
	"non-monotonic-time":           func(c *currentReader, e *stanza.Element) { c.nonMonotonicTime(e, "timerDescription") },
}

func (c *currentReader) read(s *stanza.Stanza) {
	c.followIDs(s.Element)
	read := currentStanzas[s.Name]
	if read == nil {
		return
	}
	if c.owedDue && !endsCollection(s.Element) {
		c.payOwed()
	}
	c.before = c.now
	c.dated = s.Element != c.run.head.initialized && c.seeDate(s.Element)
	if c.dated {
		c.advance(c.timeOf(c.date) - int64(time.Millisecond))
	}
	s.Read = true
	read(c, s.Element)
	if s.Name != "warning" {
		c.clockError = false
	}
}

// followIDs notices stanzas that are missing, since all share one count.
func (c *currentReader) followIDs(e *stanza.Element) {
	id := idOf(e)
	if c.lastID != 0 && id > c.lastID+1 {
		c.remarkGap(e)
		c.forgetStarts()
	}
	c.lastID = max(c.lastID, id)
	for inner := range e.Children() {
		c.lastID = max(c.lastID, idOf(inner))
	}
}

func (c *currentReader) continuedBy(next *head) bool {
	if next.serial != c.lastID+1 || next.atStart {
		return false
	}
	// Two VMs with the same options count their ids alike. But their clocks and heaps differ.
	if pause := next.findNamed("exclusive-start"); pause != nil && !c.fitsLastPause(pause) {
		return false
	}
	heap := next.findNamed("mem-info")
	if heap == nil {
		return next.date == 0 || (time.Duration(next.date-c.date)*time.Millisecond).Abs() < time.Minute
	}
	if c.incrementEnd == nil {
		return true
	}
	total, _ := parseCount(heap.Value("total"))
	last := &c.incrementEnd.Stats.CommonData
	return c.resizedSince || total == last.NurseryTotalBytes+last.TenureTotalBytes
}

func (c *currentReader) finish() {
	if c.pause != nil {
		c.remarkUnendedPause()
	}
}

func (c *currentReader) remarkUnendedPause() {
	c.remark(c.pauseTag, "this pause has no end, so it is not counted as one")
}

// endsCollection reports whether a stanza after a collection's gc-end still belongs to what asked for it.
func endsCollection(e *stanza.Element) bool {
	switch e.Name {
	case "cycle-end", "heap-fixup", "warning":
		return true
	case "concurrent-start":
		return e.Value("type") == phaseName(hooks.CycleGlobalMarkPhase)
	case "event":
		return warningIn(e, excessivePrefix) != nil
	}
	return false
}

func (c *currentReader) payOwed() {
	switch c.owed {
	case hooks.IDTarokIncrementEnd:
		e := add[hooks.TarokIncrementEnd](c.builder)
		set(e, &e.Timestamp, c.clock())
		c.carryWait(e, &e.ExclusiveAccessTime)
	case hooks.IDConcurrentCollectionEnd:
		e := add[hooks.ConcurrentCollectionEnd](c.builder)
		set(e, &e.Timestamp, c.clock())
		c.carryWait(e, &e.ExclusiveAccessTime)
	default:
	}
	c.owed = nothingOwed
	c.owedDue = false
}

func (c *currentReader) initialized(s *stanza.Element) {
	markInitialized(s)
	if isRestore(s) && s != c.run.head.initialized {
		c.origin = c.reinitialize(s).Timestamp
	}
}

func (c *currentReader) warning(s *stanza.Element) {
	switch details := s.Value("details"); {
	case details == clockWarning:
		c.remarkClockError(s)
		c.clockError = true
	case strings.HasPrefix(details, "slow exclusive request"):
		c.slowWarning = s
	default:
		s.Read = false
	}
}

const excessivePrefix = "excessive gc activity detected"

func (c *currentReader) event(s *stanza.Element) {
	if warning := warningIn(s, excessivePrefix); warning != nil {
		c.excessive(warning)
	}
	if warningIn(s, "exclusive access acquired to satisfy allocation") != nil {
		e := add[hooks.AcquiredExclusiveToSatisfyAllocation](c.builder)
		set(e, &e.Timestamp, c.clock())
	}
}

func (b *builder) excessive(warning *stanza.Element) {
	e := add[hooks.ExcessiveGCRaised](b)
	set(e, &e.Timestamp, b.clock())
	level := hooks.ExcessiveFatal
	if strings.HasSuffix(warning.Value("details"), "aggressive gc") {
		level = hooks.ExcessiveAggressive
	}
	set(e, &e.ExcessiveLevel, level)
}

func (c *currentReader) exclusiveStart(s *stanza.Element) {
	if c.pause != nil {
		c.remarkUnendedPause()
		c.owed = nothingOwed
	}
	clock := c.lead(start{hook: hooks.IDExclusiveAccessAcquire}, s)
	add[hooks.ExclusiveAccess](c.builder)
	e := add[hooks.ExclusiveAccessAcquire](c.builder)
	set(e, &e.Timestamp, clock)
	responseForm.readIn(c.builder, e, e, s)
	if c.slowWarning != nil {
		set(e, &e.WaitedForCritical, strings.HasSuffix(c.slowWarning.Value("details"), "JNICritical"))
	}
	c.slowWarning = nil
	c.pause = e
	c.pauseTag = s
}

func (c *currentReader) exclusiveEnd(s *stanza.Element) {
	c.payOwed()
	if c.pause == nil {
		c.beginHeadlessPause(s)
	}
	length := c.span(s, "durationms")
	c.pin(c.pause.Time + length)
	e := add[hooks.ExclusiveAccessRelease](c.builder)
	set(e, &e.Timestamp, c.after(c.pause.Timestamp, length))
	c.pause = nil
	c.increment = nil
	c.flush()
}

// beginHeadlessPause makes the start of a pause whose first lines are missing, since its end tells its length.
func (c *currentReader) beginHeadlessPause(end *stanza.Element) {
	c.remark(end, "the start of this pause is missing")
	first := c.lastIndex(hooks.IDInitialized) + 1
	insert[hooks.ExclusiveAccess](c.builder, first)
	c.pause = insert[hooks.ExclusiveAccessAcquire](c.builder, first+1)
	c.pause.Time = max(c.pause.Time, c.floor)
	c.floor = c.pause.Time
	c.pinned = min(c.pinned, first)
	set(c.pause, &c.pause.Timestamp, c.pause.Time+c.skew)
}

// startData gives a request what its pause's start told.
func (c *currentReader) startData(e hooks.Event, data *hooks.StartData) {
	if p := c.pause; p != nil {
		carry(e, &data.ExclusiveAccessTime, p, &p.ExclusiveAccessTime)
		carry(e, &data.MeanExclusiveAccessIdleTime, p, &p.MeanIdleTime)
		carry(e, &data.HaltedThreads, p, &p.HaltedThreads)
		carry(e, &data.LastResponder, p, &p.LastResponder)
		carry(e, &data.LastResponderName, p, &p.LastResponderName)
	}
}

func (c *currentReader) carryWait(e hooks.Event, wait *int64) {
	if c.pause != nil {
		carry(e, wait, c.pause, &c.pause.ExclusiveAccessTime)
	}
}

func (c *currentReader) systemStart(s *stanza.Element) {
	clock := c.follow(start{hook: hooks.IDSystemGCStart}, s)
	e := add[hooks.SystemGCStart](c.builder)
	set(e, &e.Timestamp, clock)
	getWord(c.builder, e, &e.GCCode, s, "reason")
	c.startData(e, &e.GCStartData)
}

func (c *currentReader) systemEnd(*stanza.Element) {
	e := add[hooks.SystemGCEnd](c.builder)
	set(e, &e.Timestamp, c.clock())
	c.carryWait(e, &e.ExclusiveAccessTime)
}

func (c *currentReader) failureStart(s *stanza.Element) {
	clock := c.follow(start{hook: hooks.IDAllocationFailureStart}, s)
	e := add[hooks.AllocationFailureStart](c.builder)
	set(e, &e.Timestamp, clock)
	c.get(e, (*omrThreadID)(&e.CurrentThread), s, "threadId")
	c.get(e, &e.RequestedBytes, s, "totalBytesRequested")
	if space, told := s.Attribute("type"); told {
		set(e, &e.Tenure, space == "tenure")
	}
	c.startData(e, &e.GCStartData)
}

func (c *currentReader) failureCompleted(s *stanza.Element) {
	e := add[hooks.FailedAllocationCompleted](c.builder)
	set(e, &e.Timestamp, c.clock())
	set(e, &e.Succeeded, s.Name == "allocation-satisfied")
	c.get(e, &e.CurrentThread, s, "threadId")
	c.get(e, &e.BytesRequested, s, "bytesRequested")
}

func (c *currentReader) failureEnd(s *stanza.Element) {
	outcome := latest[hooks.FailedAllocationCompleted](c.builder)
	e := add[hooks.AllocationFailureEnd](c.builder)
	set(e, &e.Timestamp, c.clock())
	c.get(e, (*omrThreadID)(&e.CurrentThread), s, "threadId")
	c.carryWait(e, &e.ExclusiveAccessTime)
	request := &e.AllocDescription
	if outcome != nil {
		carry(e, &request.BytesRequested, outcome, &outcome.BytesRequested)
		set(e, &request.Succeeded, bool(outcome.Succeeded))
	}
	c.get(e, &request.Succeeded, s, "success")
	getWord(c.builder, e, &request.Placement, s, "from")
}

func (c *currentReader) taxation(s *stanza.Element) {
	clock := c.follow(start{hook: hooks.IDTarokIncrementStart}, s)
	e := add[hooks.TarokIncrementStart](c.builder)
	set(e, &e.Timestamp, clock)
	c.get(e, &e.TaxationThreshold, s, "taxation-threshold")
	c.startData(e, &e.GCStartData)
	c.owed = hooks.IDTarokIncrementEnd
}
