package balanced_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
)

func TestAScaledMarkCountsTheObjectsOnCardsAndNotTheirRecords(t *testing.T) {
	var objects, bytes uint64
	run(t, heapsim.Config{
		Workload: "mixed:threads=1,size=64,live=8m,total=64m", Scale: 32,
		Options: []string{"-Xms64m", "-Xmx64m", "-Xmn8m", "-XXgc:tarokGMPIntermission=0"},
		Subscribe: func(h *hooks.Hooks) {
			h.GMPMarkEnd.Subscribe(func(e *hooks.GMPMarkEnd) {
				objects += e.MarkStats.ObjectsCardCleaned
				bytes += e.MarkStats.BytesCardCleaned
			})
		},
	})
	require.NotZero(t, objects)
	assert.InEpsilon(t, 64, bytes/objects, 0.1, "the mean size")
}
