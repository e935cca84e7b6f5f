package whatif

import (
	"fmt"
	"strings"

	"github.com/heapsim/heapsim/internal/units"
)

// policyTraits says what each policy does about pauses.
var policyTraits = map[string]string{
	"gencon":      "gencon copies only the young objects that survive",
	"optthruput":  "optthruput copies nothing and needs no barrier, but stops the program for each whole collection",
	"optavgpause": "optavgpause marks while the program runs",
	"balanced":    "balanced collects a few regions at a time",
	"metronome":   "metronome cuts each collection into quanta of about 3 ms",
}

// explain says how a candidate's run differs from today's, by the main model.
func explain(goal Goal, c candidate, line, today tally) string {
	var reasons []string
	say := func(format string, args ...any) { reasons = append(reasons, fmt.Sprintf(format, args...)) }
	differ := func(a, b int64) bool { return 10*max(a, b) > 11*min(a, b) }
	if line.collector != today.collector {
		say("%s", policyTraits[line.collector])
	}
	if c.extra == concurrentScavenge {
		say("the copying goes on beside the program")
	} else if c.extra != "" {
		say("a fixed tenure age sets how often a survivor is copied")
	}
	if goal == Footprint && line.maxHeap < today.maxHeap {
		say("the live data fits in %s", units.FormatSize(line.maxHeap))
	}
	if differ(line.collections, today.collections) {
		say("it collects %s times in place of %s", units.FormatCount(uint64(line.collections)), units.FormatCount(uint64(today.collections)))
	}
	if line.moved > 0 && differ(line.moved, today.moved) {
		say("it copies %s in place of %s", units.FormatSize(uint64(line.moved)), units.FormatSize(uint64(today.moved)))
	}
	if line.moved > 0 && differ(line.globals, today.globals) {
		say("%d of its collections are global, against %d", line.globals, today.globals)
	}
	if len(reasons) == 0 {
		return "It does about what today's settings do."
	}
	text := strings.Join(reasons, "; ") + "."
	if line.collector != today.collector {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
