package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/record"
	"github.com/heapsim/heapsim/vm"
)

// countedFrom lists the hooks without which each figure of the summary would be wrong.
var countedFrom = []struct {
	figures []string
	hooks   []hooks.ID
}{
	{[]string{"maxHeapBytes"}, []hooks.ID{hooks.IDInitialized}},
	{[]string{"elapsedNs", "allocatedBytes"}, []hooks.ID{hooks.IDHeapDelete}},
	{[]string{"pauses", "pausedNs", "maxPauseNs"}, []hooks.ID{
		hooks.IDExclusiveAccessAcquire, hooks.IDExclusiveAccessRelease,
		hooks.IDMetronomeIncrementStart, hooks.IDMetronomeIncrementEnd,
	}},
	{[]string{"scavenges", "partials"}, []hooks.ID{hooks.IDGCCycleStart}},
	{[]string{"globals"}, []hooks.ID{hooks.IDGCCycleEnd}},
	{[]string{"compactions"}, []hooks.ID{hooks.IDCompactEnd}},
	{[]string{"percolates"}, []hooks.ID{hooks.IDPercolateCollect}},
	{[]string{"copiedBytes"}, []hooks.ID{hooks.IDScavengeEnd, hooks.IDConcurrentPhaseEnd, hooks.IDCopyForwardEnd}},
	{[]string{"tenuredBytes"}, []hooks.ID{hooks.IDScavengeEnd, hooks.IDConcurrentPhaseEnd}},
	{[]string{"markedBytes"}, []hooks.ID{hooks.IDMarkEnd}},
}

// Recorded describes the run in a recording, given what [heapsim.Summarise] counted from its events.
// The trailer is the zero value if the recording was not read to its end. It gives only the figures
// that no event tells, and the error is a fault in those.
func Recorded(header *record.Header, counted heapsim.Summary, trailer record.Trailer) (Run, error) {
	run := Run{Summary: Summary{Summary: counted}, WorkloadEnd: time.Duration(counted.ElapsedNs)}
	if header.Reconstructed && trailer.Summary != nil {
		return run, run.Summary.readLogged(trailer.Summary)
	}
	run.readHeader(header)
	run.checkHooks(header)
	run.readOutcome(trailer)
	err := run.Summary.readUntold(trailer.Summary)
	return run, err
}

// WarnOfLackingHooks adds a warning if the recording lacks a hook that the page would show.
func (r *Run) WarnOfLackingHooks(header *record.Header) {
	lacking := lackingHooks(header)
	if len(lacking) > 0 && !header.Reconstructed {
		r.warn("the recording lacks %d of the hooks that the report is made from, such as %s, so the report is incomplete",
			len(lacking), lacking[0].Info().Short)
	}
}

// lackingHooks returns the hooks, of those recorded by default, that the recording's collector
// fires and its header does not list. A header with no list lacks none.
func lackingHooks(header *record.Header) []hooks.ID {
	if header.Hooks == nil {
		return nil
	}
	return slices.DeleteFunc(header.Omitted(), func(id hooks.ID) bool {
		return id.Info().Chatty || !mayFire(header.Collector, id)
	})
}

// mayFire knows only upstream's policies. Any other collector may fire any hook.
func mayFire(collector string, id hooks.ID) bool {
	return hooks.FamilyOf(collector) == hooks.FamilyOther ||
		slices.ContainsFunc(id.Info().Policies, func(policy string) bool {
			return hooks.FamilyOf(policy) == hooks.FamilyOf(collector)
		})
}

func (r *Run) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

// Tells reports whether the source tells the figure that JSON has under this name.
func (s Summary) Tells(figure string) bool { return !slices.Contains(s.Unknown, figure) }

// readLogged takes the whole summary of a log's recording, since the log told more than its events do.
func (s *Summary) readLogged(text json.RawMessage) error {
	var stored map[string]any
	if err := cmp.Or(json.Unmarshal(text, &stored), json.Unmarshal(text, &s.Summary)); err != nil {
		return fmt.Errorf("summary cannot be %.40s: %w", text, err)
	}
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		s.unknownIf(stored[name] == nil, name)
	}
	return nil
}

func (s *Summary) unknownIf(unknown bool, figures ...string) {
	if unknown {
		s.Unknown = append(s.Unknown, figures...)
	}
}

func (r *Run) readHeader(header *record.Header) {
	s := &r.Summary
	s.Collector = cmp.Or(header.Collector, s.Collector)
	s.Workload = header.Workload
	s.Seed = header.Seed
	s.unknownIf(s.Collector == "", "collector")
	s.unknownIf(s.Workload == "", "workload")
	s.unknownIf(s.Workload == "" && s.Seed == 0, "seed") // 0 is a seed only in a header that describes its run
	s.unknownIf(s.MaxHeapBytes == 0, "maxHeapBytes")
	if header.Workload != "" && header.Hooks != nil {
		// Options go on the command line as they are, so this only quotes the arguments.
		r.Command = heapsim.Config{Options: header.Args}.CommandLine()
	}
}

// checkHooks makes unknown each figure whose events were not all recorded.
func (r *Run) checkHooks(header *record.Header) {
	if header.Hooks == nil {
		r.warn("the recording does not list its hooks, so the figures count only the events and fields that it has")
		return
	}
	lacking := lackingHooks(header)
	var figures, needed []string
	for _, source := range countedFrom {
		for _, id := range source.hooks {
			if slices.Contains(lacking, id) {
				figures = appendNew(figures, source.figures...)
				needed = appendNew(needed, id.Info().Short)
			}
		}
	}
	if len(figures) > 0 {
		r.Summary.Unknown = append(r.Summary.Unknown, figures...)
		r.warn("the recording was made without %s, so it cannot tell %s",
			strings.Join(needed, ", "), strings.Join(figures, ", "))
	}
}

// appendNew appends the words that the list does not have yet.
func appendNew[Word ~string](list []Word, words ...Word) []Word {
	for _, word := range words {
		if !slices.Contains(list, word) {
			list = append(list, word)
		}
	}
	return list
}

// readOutcome needs the trailer, since the events of an interrupted run end as a completed one's do.
func (r *Run) readOutcome(trailer record.Trailer) {
	s := &r.Summary
	if s.Outcome != heapsim.OutOfMemory {
		s.Outcome = heapsim.Outcome(trailer.Outcome)
	}
	s.unknownIf(s.Outcome == "", "outcome")
	switch {
	case !trailer.End:
		r.warn("the recording was not read to its end, so the figures cover only its first part")
	case s.Outcome != "" && s.Outcome != heapsim.Completed && s.Outcome != heapsim.OutOfMemory:
		r.warn("the recorded run ended as %.40q, so the figures cover only the part that ran", s.Outcome)
	}
}

// readUntold takes the figures that no event tells from the summary in a trailer.
func (s *Summary) readUntold(text json.RawMessage) error {
	var stored map[string]json.RawMessage
	var fault error
	if len(text) > 0 {
		if err := json.Unmarshal(text, &stored); err != nil {
			fault = fmt.Errorf("summary cannot be %.40s: it must be an object", text)
		}
	}
	for _, figure := range []struct {
		name  string
		value *uint64
	}{{"allocatedObjects", &s.AllocatedObjects}, {"liveObjects", &s.LiveObjects}, {"liveBytes", &s.LiveBytes}} {
		value := stored[figure.name]
		if value == nil || string(value) == "null" {
			s.Unknown = append(s.Unknown, figure.name)
		} else if err := json.Unmarshal(value, figure.value); err != nil {
			s.Unknown = append(s.Unknown, figure.name)
			fault = cmp.Or(fault, fmt.Errorf("summary.%s cannot be %.40s: it must be a count", figure.name, value))
		}
	}
	return cmp.Or(fault, s.readShortage(stored["outOfMemory"]))
}

// readShortage takes the reason for running out of memory, which older recordings lack.
func (s *Summary) readShortage(text json.RawMessage) error {
	if text == nil {
		return nil
	}
	var shortage vm.Shortage
	if err := json.Unmarshal(text, &shortage); err != nil {
		return fmt.Errorf("summary.outOfMemory cannot be %.40s: it must be an object of sizes and sentences", text)
	}
	s.Shortage = shortage
	return nil
}
