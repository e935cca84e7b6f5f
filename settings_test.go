package heapsim

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
)

func setUp(t *testing.T, options string, suggestion uint64) *Setup {
	t.Helper()
	setup, _, err := Config{Options: strings.Fields(options)}.setUp(suggestion)
	require.NoError(t, err, options)
	return setup
}

func TestHeapSizes(t *testing.T) {
	for _, c := range []struct {
		options    string
		suggestion uint64
		want       string
	}{
		{"", 0, "8m 512m"},
		{"", 32, "32m 32m"},
		{"-Xmx4m", 0, "4m 4m"},
		{"-Xmx16m", 32, "16m 16m"},
		{"-Xmx64m", 32, "32m 64m"},
		{"-Xms4m", 32, "4m 32m"},
		{"-Xms1g", 0, "1g 1g"},
		{"-Xsoftmx16m", 32, "16m 32m"},
		{"-Xsoftmx64m", 32, "32m 64m"},
		{"-Xmn8m", 32, "32m 32m"},
		{"-Xmn64m", 32, "32m 96m"},
		{"-Xmn16m -Xmo48m", 32, "32m 64m"},
		{"-XX:MaxRAMPercentage=12.5 -XX:InitialRAMPercentage=6.25", 0, "128m 256m"},
		{"-Xmx64m -XX:MaxRAMPercentage=50", 0, "8m 64m"},
		{"-Xmx1048577", 0, "1m 1m"},
	} {
		s := setUp(t, c.options, c.suggestion*units.MiB)
		assert.Equal(t, c.want, units.OptionSize(s.InitialHeap)+" "+units.OptionSize(s.MaxHeap), "%+v", c)
	}
}

func TestCommonOptionsReachTheMachine(t *testing.T) {
	s := setUp(t, `-Xgcthreads8 -Xgcmaxthreads3 -Xdisableexcessivegc -Xgc:excessiveGCratio=10,tlhMaximumSize=64k
		-Xalwaysclassgc -Xnoclassgc -Xgc:classUnloadingThreshold=0 -XX:+DisableExplicitGC -Xsoftrefthreshold2 -Xcheck:gc`, 0)
	assert.Equal(t, 3, s.GCThreads)
	assert.Equal(t, new(false), s.Excessive.Enabled)
	assert.Equal(t, 10, s.Excessive.Ratio)
	assert.EqualValues(t, 64*units.KiB, s.TLH.Maximum)
	assert.Equal(t, vm.ClassSettings{Never: true, Threshold: new(uint64(0)), KickoffThreshold: 80000}, s.Classes)
	assert.Equal(t, 2, s.MaxSoftAge)
	assert.True(t, s.DisableExplicitGC && s.CheckGC)
}

func TestMistakesAreUsageErrorsThatNameTheSetting(t *testing.T) {
	options := func(line string) Config { return Config{Options: strings.Fields(line)} }
	for want, c := range map[string]Config{
		"did you mean gencon?":         {Collector: "gecon"},
		"unknown scenario":             {Scenario: "nothing"},
		"unknown workload":             {Workload: "nothing"},
		"-trace and -workload":         {Trace: "a", Workload: "gcbench"},
		"missing.trace":                {Trace: "missing.trace"},
		"needs -trace":                 {SystemGCBefore: []uint64{1}},
		"-cpus":                        {CPUs: -1},
		"-gc-speed":                    {GCSpeed: math.NaN()},
		"-memory":                      {Memory: 1},
		"-stop-after":                  {StopAfter: -1},
		"-host-memory":                 {HostMemoryLimit: 1},
		"-start-date":                  {StartDate: time.Unix(-1, 0)},
		"-clock-fault":                 {ClockFaults: []vm.ClockFault{{}}},
		"-break-barrier":               {BreakBarrier: "sound"},
		"-costs: allocateByte":         {Costs: &vm.Costs{AllocateByte: -1}},
		"-Xmx2t: the heap must be":     options("-Xmx2t"),
		"-XX:MaxRAMPercentage=0: the":  options("-XX:MaxRAMPercentage=0"),
		"need a heap of 2.00 TiB":      options("-Xms2t"),
		"-Xsoftmx1k must be from":      options("-Xsoftmx1k"),
		"InitialRAMPercentage=50 is a": options("-Xmx8m -XX:InitialRAMPercentage=50"),
		"-Xverbosegclog:a,0,1":         options("-Xverbosegclog:a,0,1"),
	} {
		_, err := Prepare(c)
		assert.ErrorAs(t, err, new(*UsageError), want)
		assert.ErrorContains(t, err, want)
	}
}
