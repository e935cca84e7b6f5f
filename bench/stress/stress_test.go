package main

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/workloads"
)

func TestVerdicts(t *testing.T) {
	const base, limit = 100 * time.Millisecond, 3 * time.Second
	for _, c := range []struct {
		run          ending
		checksExcess bool
		want         verdict
	}{
		{ending{cpu: limit}, true, passed},
		{ending{cpu: limit + 1}, true, tooSlow},
		{ending{cpu: limit + 1}, false, excused},
		{ending{cpu: time.Hour, status: statusOutOfMemory}, true, outOfMemory},
		{ending{cpu: time.Hour, status: -1, killed: true}, true, cutOff},
		{ending{status: 1}, false, failed},
		{ending{status: 2}, true, failed},
	} {
		assert.Equal(t, c.want, judge(c.run, base, c.checksExcess).verdict, "%+v", c)
	}
}

func TestEveryWorkloadIsDrawn(t *testing.T) {
	specs := append(dice{exact.NewRand(1)}.others(""), "mixed:")
	for _, w := range workloads.All() {
		assert.True(t, slices.ContainsFunc(specs, func(spec string) bool { return strings.HasPrefix(spec, w.Name+":") }), w.Name)
	}
}

func TestATrialAndItsBaseRunTheSameProgram(t *testing.T) {
	options := optionSpellings()
	t.Chdir(t.TempDir())
	for number := range uint64(40) {
		each := drawTrial(1, number, options)
		require.Equal(t, each, drawTrial(1, number, options))
		require.NoError(t, os.WriteFile(workloadFile, []byte(each.file), 0o600))
		run, err := heapsim.Prepare(each.config)
		require.NoError(t, err, each)
		base, err := heapsim.Prepare(each.base())
		require.NoError(t, err, each)
		assert.Equal(t, run.Workload, base.Workload)
	}
}
