package verbose

import "time"

// Heartbeat is a log's sum of some metronome quanta. It does not tell when each ran, so they get no events.
type Heartbeat struct {
	// End is when the last quantum ended, on the clock of [hooks.Stamp.Time], and Date is as in [hooks.Stamp.Date].
	End  time.Duration
	Date int64
	// Phase is what the first quantum worked on, such as "mark". The old format does not tell.
	Phase string

	Quanta                  uint64
	Shortest, Mean, Longest time.Duration
	// LongestWait is the most time that a quantum took to stop the application.
	LongestWait time.Duration
	// LeastFree and MostFree are the heap's free bytes after a quantum. Both are 0 if the log does not tell.
	LeastFree, MostFree uint64
	// ClassLoadersUnloaded and ClassesUnloaded count what these quanta unloaded.
	ClassLoadersUnloaded, ClassesUnloaded uint64
}

// Total is the time in these quanta. The log rounds the mean down, so it is short by under a microsecond for each.
func (b *Heartbeat) Total() time.Duration { return b.Mean * time.Duration(b.Quanta) }
