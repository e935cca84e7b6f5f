package fit

import (
	"fmt"
	"math"
	"slices"

	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/workloads"
)

// Row is one figure of a log beside the model's, in words.
type Row struct {
	Name      string `json:"name"`
	Real      string `json:"real"`
	Simulated string `json:"simulated"`
	// Difference is a percentage of the real figure, or "" if that is 0.
	Difference string `json:"difference"`
}

// Table sets a log's figures against the model's. It leaves out a figure that is 0 in both.
func Table(logged, simulated Figures) (rows []Row) {
	add := func(name string, want, got uint64, format func(uint64) string) {
		if want > 0 || got > 0 {
			rows = append(rows, Row{name, format(want), format(got), percentOff(want, got)})
		}
	}
	asTime := func(ns uint64) string { return units.FormatDuration(int64(ns)) }
	add("collections", logged.Collections, simulated.Collections, units.FormatCount)
	add("global ones", logged.Globals, simulated.Globals, units.FormatCount)
	add("bytes moved", logged.Moved(), simulated.Moved(), units.FormatSize)
	if logged.Live > 0 && simulated.Live > 0 { // only a global collection tells it
		add("live data", logged.Live, simulated.Live, units.FormatSize)
	}
	add("total pause", uint64(logged.Paused), uint64(simulated.Paused), asTime)
	add("longest pause", uint64(logged.Longest), uint64(simulated.Longest), asTime)
	return rows
}

func percentOff(want, got uint64) string {
	if want == 0 {
		return ""
	}
	percent := math.Round(100 * (float64(got)/float64(want) - 1))
	if percent == 0 {
		return "0%"
	}
	return fmt.Sprintf("%+.0f%%", percent)
}

// Flaw says why the model deserves less trust than usual, or is "".
func (r *Result) Flaw() string {
	logged, simulated := r.Real[0].Globals, r.Simulated[0].Globals
	switch {
	case !r.Completed:
		return "under the log's own settings the model runs out of memory, or thrashes"
	case logged > 2*simulated+2:
		return "the model has far fewer global collections than the log, so it is too hopeful about a smaller heap"
	}
	return ""
}

// Unknown is something that the logs left open, and the real run that would settle it, if there is one.
type Unknown struct {
	What   string `json:"what"`
	Settle string `json:"settle"`
}

// Unknowns lists what makes the ranges wide, each thing once.
func Unknowns(alternatives []workloads.Alternative) []Unknown {
	unknowns := []Unknown{}
	for _, a := range alternatives {
		if a.Unknown != "" && !slices.ContainsFunc(unknowns, func(told Unknown) bool { return told.What == a.Unknown }) {
			unknowns = append(unknowns, Unknown{a.Unknown, a.Settle})
		}
	}
	return unknowns
}
