// Package findings tells what is wrong with a run, from the events that its log shows. A healthy run gets no finding.
package findings

//go:generate go test -run TestLeakRates -update

import "time"

// Finding is one kind of trouble, with the evidence for it.
type Finding struct {
	// Kind names the trouble for programs, such as "leak" or "explicit-gc".
	Kind string `json:"kind"`
	// Summary says what was seen, with its figures. Advice says what to try.
	Summary string `json:"summary"`
	Advice  string `json:"advice"`
	// Figures has the summary's numbers for programs. A name gives its unit, as in pausedNs, or else is a count.
	Figures map[string]int64 `json:"figures"`
	// Evidence lists a few of the places that show it.
	Evidence []Evidence `json:"evidence"`
}

// Evidence is one place in a run.
type Evidence struct {
	// Pause is the number of a pause, from 1 as in the text log, or 0 for a place outside any.
	Pause uint64        `json:"pause,omitempty"`
	Time  time.Duration `json:"timeNs"`
	// Timestamp is the log's own date there, by which to find the place in the file.
	Timestamp string `json:"timestamp,omitempty"`
	Text      string `json:"text"`
}
