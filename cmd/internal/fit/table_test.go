package fit

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheTableLeavesOutLiveDataThatOneSideDoesNotKnow(t *testing.T) {
	rows := Table(Figures{Collections: 1000, Globals: 6, Live: 1 << 20}, Figures{Collections: 999})
	assert.Equal(t, []Row{{"collections", "1,000", "999", "0%"}, {"global ones", "6", "0", "-100%"}}, rows)
}

func TestAModelWithFarTooFewGlobalsIsFlawed(t *testing.T) {
	flaw := func(logged, simulated uint64) string {
		return (&Result{Completed: true, Real: []Figures{{Globals: logged}}, Simulated: []Figures{{Globals: simulated}}}).Flaw()
	}
	assert.Contains(t, flaw(28, 3), "far fewer")
	assert.Empty(t, flaw(9, 6))
	assert.Empty(t, flaw(2, 0))
}
