package workloads_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
)

func TestLargeArraysDoNotWearAwayTheLongLivedData(t *testing.T) {
	result, err := heapsim.Run(t.Context(), heapsim.Config{
		Workload: "mixed:threads=1,live=1m,old=0.2,lifetime=0,total=60m,large=1%,large-size=32k", Options: []string{"-Xmx16m"},
	})
	require.NoError(t, err)
	assert.InEpsilon(t, 1<<20, result.LiveBytes, 0.15)
}
