package report

import "github.com/heapsim/heapsim/hooks"

// A frame is taken only if the time for so many more would be left. So where time is short, every
// pause gets one frame before any gets several, and the live bytes are known all through the run.
const (
	reserveAtEnd   = 0
	reserveAtStart = 3
	reserveAtPhase = 6
	reserveRunning = 10
)

// moments are the events at which the heap is photographed.
var moments = []struct {
	hook    hooks.ID
	reserve uint64
	caption string
}{
	{hooks.IDInitialized, reserveAtEnd, "The run begins"},
	{hooks.IDGCIncrementStart, reserveAtStart, "The collection begins"},
	{hooks.IDMetronomeIncrementStart, reserveAtStart, "The quantum begins"},
	{hooks.IDCopyForwardStart, reserveAtPhase, "The collection set is chosen"},
	{hooks.IDScavengeEnd, reserveAtPhase, "The survivors have been copied"},
	{hooks.IDCopyForwardEnd, reserveAtPhase, "The survivors have been copied"},
	{hooks.IDMarkEnd, reserveAtPhase, "Marking is done"},
	{hooks.IDSweepEnd, reserveAtPhase, "Sweeping is done"},
	{hooks.IDCompactEnd, reserveAtPhase, "Compaction is done"},
	{hooks.IDGCIncrementEnd, reserveAtEnd, "The collection ends"},
	{hooks.IDMetronomeIncrementEnd, reserveAtEnd, "The quantum ends"},
}

// caption follows the pause's course, and says what an event did where that was not the usual.
func (s *stretch) caption(event hooks.Event, usual string) string {
	switch e := event.(type) {
	case *hooks.GCIncrementStart:
		s.increments++
		s.backedOut = false
		if s.increments > 1 && e.CycleType == hooks.CycleGlobal {
			return "A global collection follows"
		}
		if s.increments > 1 {
			return "Another collection follows"
		}
	case *hooks.ScavengeEnd:
		s.backedOut = e.Stats.Backout
		if s.backedOut {
			return "The scavenge has given up, and backed out"
		}
		if !e.CycleEnd {
			return "What the roots point at has been copied"
		}
	case *hooks.GCIncrementEnd:
		if s.backedOut {
			return "The scavenge ends in a back-out"
		}
	case *hooks.CopyForwardEnd:
		if troubleIn(e) == abort {
			return "Room ran out, so some survivors stay where they were"
		}
	case *hooks.CompactEnd:
		if troubleIn(e) != compaction {
			return "Compaction was prevented"
		}
	}
	return usual
}
