package hooks_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/hooks"
)

func TestFamilyOf(t *testing.T) {
	for policy, want := range map[string]hooks.Family{
		"optthruput":           hooks.FamilyFlat,
		"OptAvgPause":          hooks.FamilyFlat,
		"-Xgcpolicy:gencon":    hooks.FamilyGenerational,
		"nogc":                 hooks.FamilyNoGC,
		"-XGCPOLICY:BALANCED":  hooks.FamilyBalanced,
		"-xgcpolicy:metronome": hooks.FamilyMetronome,
		"-Xgcpolicy:semispace": hooks.FamilyOther,
		"-Xgcpolicy:":          hooks.FamilyOther,
		"":                     hooks.FamilyOther,
	} {
		assert.Equal(t, want, hooks.FamilyOf(policy), "%q", policy)
	}
}
