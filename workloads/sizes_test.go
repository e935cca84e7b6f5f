package workloads_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
)

func TestWorkloadsHaveTheSizesOfTheirJavaPrograms(t *testing.T) {
	const (
		gcbench   = "gcbench:stretch=0,long-lived=0,min-depth=1,array=10"                   // two nodes and the array, and no other trees
		softCache = "soft-cache:entries=1,requests=1"                                       // the table, garbage, a value and its reference
		mixed     = "mixed:threads=1,live=0,old=0,total=1,size=40,slots=8,cluster=1,leak=1" // one object, and the table's two arrays
	)
	for _, c := range []struct {
		workload, options string
		want              uint64
	}{
		{"binary-trees:depth=0", "", 4 * 24},
		{"binary-trees:depth=0", "-Xnocompressedrefs", 4 * 40},
		{gcbench, "", 2*32 + 88},
		{gcbench, "-Xgcpolicy:balanced -Xnocompressedrefs", 2*48 + 104},
		{softCache, "", 16 + 248 + 8184 + 32},
		{softCache, "-Xgcpolicy:balanced", 24 + 256 + 8192 + 32},
		{mixed, "", 40 + 2*520},
		{mixed, "-Xnocompressedrefs", 72 + 2*1040},
	} {
		result, err := heapsim.Run(t.Context(), heapsim.Config{Workload: c.workload, Options: strings.Fields(c.options)})
		require.NoError(t, err)
		assert.Equal(t, c.want, result.AllocatedBytes, "%s %s", c.workload, c.options)
	}
}
