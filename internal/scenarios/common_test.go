package scenarios_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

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
