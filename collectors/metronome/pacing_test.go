package metronome

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAnInstalmentIsASmallPartOfABeat(t *testing.T) {
	assert.Equal(t, 60*time.Microsecond, pacing{beat: 3 * ms}.instalment())
	assert.Equal(t, 100*time.Microsecond, pacing{beat: time.Second}.instalment())
}

func TestAQuantumGoesOnOnlyWithTwoBeatsOfBudgetLeft(t *testing.T) {
	p := pacing{beat: 3 * ms, window: 60 * ms, targetPercent: 30} // a budget of 42 ms
	withTwo, _ := p.doubleBeat(1, 36*ms)
	withLess, _ := p.doubleBeat(1, 36*ms+1)
	assert.True(t, withTwo)
	assert.False(t, withLess)
}
