package lessons

import (
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
)

// Ending is how a run ended, as the rest of a sentence about the program.
type Ending string

// The endings.
const (
	Finishes    Ending = "finishes"
	OutOfMemory Ending = "runs out of memory"
	LosesObject Ending = "loses an object"
)

// Measured is what the lessons need to know of a run. It comes from the events.
type Measured struct {
	Ending Ending

	stats    *stats.Stats
	summary  func() heapsim.Summary
	backOuts int
	marks    int
}

// measure listens to the run that the arguments describe, which the caller then makes.
func measure(args []string) (heapsim.Config, *Measured, error) {
	m := &Measured{Ending: Finishes}
	config, err := heapsim.Config{Subscribe: m.listen}.With(args...)
	return config, m, err
}

func (m *Measured) listen(h *hooks.Hooks) {
	m.stats = stats.New(h, stats.Options{})
	m.summary = heapsim.Summarise(h)
	h.MarkEnd.Subscribe(func(*hooks.MarkEnd) { m.marks++ })
	h.OutOfMemory.Subscribe(func(*hooks.OutOfMemory) { m.Ending = OutOfMemory })
	h.ScavengerBackOut.Subscribe(func(e *hooks.ScavengerBackOut) {
		if e.Value {
			m.backOuts++
		}
	})
}

// end takes the run's error. A lost object is an ending that a lesson asks for, and so is not passed on.
func (m *Measured) end(err error) error {
	if _, lost := errors.AsType[*vm.LostObjectError](err); lost {
		m.Ending = LosesObject
		return nil
	}
	return err
}

// workload leaves out a collection that metronome finishes after the program has ended.
func (m *Measured) workload() stats.Workload {
	return m.stats.Workload(time.Duration(m.summary().ElapsedNs))
}

// figure is one number about a run.
type figure struct {
	label, meaning string
	unit           unit
	// value returns false if the run has no such figure.
	value func(*Measured) (float64, bool)
}

// unit formats a figure, and reads the limit that a goal sets on it.
type unit struct {
	format func(float64) string
	parse  func(string) (float64, error)
}

var (
	bytesUnit = unit{formatSize, func(text string) (float64, error) {
		bytes, err := units.ParseSize(text)
		return float64(bytes), err
	}}
	timeUnit = unit{formatTime, func(text string) (float64, error) {
		ns, err := units.ParseDuration(text)
		return float64(ns), err
	}}
	countUnit = unit{func(n float64) string { return units.FormatCount(uint64(n)) }, parseNumber}
	shareUnit = unit{formatShare, parseNumber}
)

// fewestForMedian is how many pauses a median needs to say more than the longest does.
const fewestForMedian = 3

// frame is the window of the figure "utilisation".
const frame = 20 * time.Millisecond

var figures = map[string]figure{
	"paused": {"Time in pauses", "all the pauses together", timeUnit,
		func(m *Measured) (float64, bool) { return float64(m.workload().Paused), true }},
	"longest": {"Longest pause", "while the program ran", timeUnit,
		func(m *Measured) (float64, bool) { return float64(m.workload().MaxPause), true }},
	"median": {"Median pause", "half of the pauses are no longer", timeUnit,
		func(m *Measured) (float64, bool) {
			return float64(m.stats.Lengths().Percentile(50)), m.stats.PauseCount >= fewestForMedian
		}},
	"elapsed": {"Running time", "virtual time, with the pauses", timeUnit,
		func(m *Measured) (float64, bool) { return float64(m.workload().Elapsed), true }},
	"utilisation": {"Utilisation", "the program's share of its worst " + formatTime(float64(frame)), shareUnit,
		func(m *Measured) (float64, bool) { return m.workload().Timeline().MMU(frame).Utilisation(), true }},
	"globals": {"Global collections", "of the whole heap", countUnit,
		func(m *Measured) (float64, bool) { return float64(m.stats.Globals), true }},
	"scavenges": {"Scavenges", "collections of the nursery alone", countUnit,
		func(m *Measured) (float64, bool) { return float64(m.stats.Scavenges), true }},
	"compactions": {"Compactions", "collections that slid the survivors together", countUnit,
		func(m *Measured) (float64, bool) { return float64(m.stats.Compactions), true }},
	"back-outs": {"Back-outs", "scavenges that were begun and undone", countUnit,
		func(m *Measured) (float64, bool) { return float64(m.backOuts), true }},
	"percolates": {"Percolates", "global collections in place of a scavenge", countUnit,
		func(m *Measured) (float64, bool) { return float64(m.stats.Percolates), true }},
	"promoted": {"Promoted", "copied from the nursery to tenure", bytesUnit,
		func(m *Measured) (float64, bool) { return float64(m.stats.TenuredBytes), true }},
	"marked": {"Found live", "by a mark, on average", bytesUnit,
		func(m *Measured) (float64, bool) {
			return float64(m.stats.MarkedBytes) / float64(max(m.marks, 1)), m.marks > 0
		}},
	"kept": {"Kept", "in use after the last collection", bytesUnit,
		func(m *Measured) (float64, bool) {
			if len(m.stats.Pauses) == 0 {
				return 0, false
			}
			return float64(m.stats.Pauses[len(m.stats.Pauses)-1].After.Used), true
		}},
}

// text is the figure as the page shows it.
func (f figure) text(m *Measured) string {
	value, known := f.value(m)
	if !known {
		return "too few to tell"
	}
	return f.unit.format(value)
}

var idleZeros = regexp.MustCompile(`\.0+ |(\.\d*[1-9])0+ `)

func formatSize(bytes float64) string {
	return idleZeros.ReplaceAllString(units.FormatSize(uint64(bytes)), "$1 ")
}

func formatTime(ns float64) string {
	return idleZeros.ReplaceAllString(units.FormatDuration(int64(ns)), "$1 ")
}

func formatShare(share float64) string { return fmt.Sprintf("%.3g%%", 100*share) }

func parseNumber(text string) (number float64, err error) {
	_, err = fmt.Sscan(text, &number)
	return number, err
}
