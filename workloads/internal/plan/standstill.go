package plan

import (
	"fmt"
	"time"
)

// standstillError says that a phase of the group can never reach the end of its duration.
func standstillError(g *Group) error {
	return fmt.Errorf("virtual time stands still for the threads %.40q, since allocating costs nothing and only "+
		"a duration ends their phase: give it a rate, a pace or an allocate, or set the cost allocateObject above 0", g.Name)
}

// Time stands still if making standstillObjects takes less than standstillTime. They take four times
// as long at the least cost there is, a picosecond each.
const (
	standstillObjects = 1 << 22
	standstillTime    = time.Microsecond
)

// standstill watches for time that does not pass.
type standstill struct {
	since   time.Duration
	objects int // made since then
}

// reached notes that a thread has made more objects by now, and reports whether time stands still.
func (s *standstill) reached(now time.Duration, objects int) bool {
	if now >= s.since+standstillTime {
		*s = standstill{since: now}
	}
	s.objects += objects
	return s.objects > standstillObjects
}
