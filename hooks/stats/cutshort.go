package stats

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
)

// EndPause counts the pause, if any, that the end of the run cuts off, as a failed check does.
// Its After is the heap as last seen.
func (s *Stats) EndPause(end time.Duration) { s.endPause(hooks.Stamp{Time: int64(end)}) }
