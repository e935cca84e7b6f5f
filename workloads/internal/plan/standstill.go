package plan

import (
	"fmt"
	"time"
)

// standstillError says that a phase of the group can never reach the end of its duration.
func standstillError(g *Group) error {
	return fmt.Errorf("virtual time stands still for the threads %.40q, since allocating costs nothing and only "+
		"a duration ends their phase: give it a rate or an allocate, or set the cost allocateObject above 0", g.Name)
}

// standstillObjects is how many objects may be made while no time passes. At the least cost there
// is, a picosecond, a thousand of them move the clock.
const standstillObjects = 1 << 22

// standstill watches for time that does not pass.
type standstill struct {
	latest  time.Duration
	objects int // made since the time was last another
}

// reached notes that a thread has made more objects by now, and reports whether time stands still.
func (s *standstill) reached(now time.Duration, objects int) bool {
	if now != s.latest {
		*s = standstill{latest: now}
	}
	s.objects += objects
	return s.objects > standstillObjects
}
