package scenarios_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/internal/scenarios"
)

func TestLogsShowWhatTheirScenariosSay(t *testing.T) {
	for _, s := range scenarios.All() {
		if s.Log == "" {
			continue
		}
		t.Run(s.Name, func(t *testing.T) {
			// assert.Regexp would print the whole log.
			shown := regexp.MustCompile(s.Log).Match(writeOutputs(t, s.Name).xml.Bytes())
			assert.True(t, shown, "the XML log does not match %s, so it may no longer show this: %s", s.Log, s.Summary)
		})
	}
}

// These scenarios depend on how long pauses take, so a change of costs could take their point away.

func TestTheClockStepsBackInEachKindOfOperation(t *testing.T) {
	out := writeOutputs(t, "clock-steps-back")
	var warned []string
	for _, match := range regexp.MustCompile(`clock error.*\n<gc-op id="\d+" type="(\w+)"`).FindAllStringSubmatch(out.xml.String(), -1) {
		warned = append(warned, match[1])
	}
	assert.Equal(t, []string{"scavenge", "mark", "classunload"}, warned)
	assert.Contains(t, out.old.String(), "clock error detected in timems mark")
}

func TestTheStoppedRunLeavesACycleOpen(t *testing.T) {
	log := writeOutputs(t, "stop-in-mid-cycle").xml.String()
	assert.Equal(t, strings.Count(log, "<cycle-end")+1, strings.Count(log, "<cycle-start"))
}
