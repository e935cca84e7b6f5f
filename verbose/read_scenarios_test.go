package verbose_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

func TestWritingAScenarioAgainFromItsLogGivesTheSameBytes(t *testing.T) {
	for name, live := range everyScenario(t) {
		log := live.logs[verbose.XML]
		if run := readOne(t, log); run.Policy != "metronome" {
			assert.Equal(t, log, write(t, verbose.Options{Format: verbose.XML}, run.events...), name)
			assert.Equal(t, strings.Count(log, "<gc-op "), strings.Count(run.text.String(), "<gc-op "), name)
		}
	}
}

func TestTheEventsReadFromAScenarioAreAmongThoseThatItFired(t *testing.T) {
	for name, live := range everyScenario(t) {
		fired := make([]told, len(live.events))
		for i, e := range live.events {
			fired[i] = toldBy(e)
		}
		for _, format := range []verbose.Format{verbose.XML, verbose.Old} {
			t.Run(name+"."+format.String(), func(t *testing.T) {
				run := readOne(t, live.logs[format])
				assert.Equal(t, format, run.Format)
				assert.NoError(t, run.order())
				for _, remark := range run.remarks() {
					assert.True(t, strings.Contains(remark, "clock") || run.Policy == "metronome" && strings.Contains(remark, "skipped"), remark)
				}
				// The logs of the textbook collectors have the form of a standard policy's, and so imply hooks that they lack.
				if hooks.FamilyOf(run.Policy) != hooks.FamilyOther {
					// The test listens before the large object area does, and a real VM's listeners after.
					events := slices.DeleteFunc(run.events, func(e hooks.Event) bool { return e.ID() == hooks.IDGlobalGCIncrementStart })
					requireAmong(t, events, fired, differFromLive)
				}
			})
		}
	}
}

func differFromLive(read, live told) (sameHook bool, differing []string) {
	if read.hook != live.hook {
		return false, nil
	}
	for path, value := range read.fields {
		// A log cuts names short, and gives local dates.
		rewritten := strings.HasSuffix(path, "Name") || path == "startDate"
		if value != live.fields[path] && !rewritten {
			differing = append(differing, fmt.Sprintf("%s: %s, not %s", path, value, live.fields[path]))
		}
	}
	return true, differing
}
