package setup

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
)

func setUp(t *testing.T, options string, suggestion uint64) *collectors.Setup {
	t.Helper()
	setup, err := New(vm.DefaultSettings(), parse(t, options), suggestion)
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
	s := setUp(t, `-Xgcmaxthreads8 -Xgcthreads3 -Xdisableexcessivegc -Xgc:excessiveGCratio=10,tlhMaximumSize=64k
		-Xalwaysclassgc -Xnoclassgc -Xgc:classUnloadingThreshold=0 -XX:+DisableExplicitGC -Xsoftrefthreshold2 -Xcheck:gc`, 0)
	assert.Equal(t, 3, s.GCThreads)
	assert.Equal(t, new(false), s.Excessive.Enabled)
	assert.Equal(t, 10, s.Excessive.Ratio)
	assert.EqualValues(t, 64*units.KiB, s.TLH.Maximum)
	assert.Equal(t, vm.ClassSettings{Never: true, Threshold: new(uint64(0)), KickoffThreshold: 80000}, s.Classes)
	assert.Equal(t, 2, s.MaxSoftAge)
	assert.True(t, s.DisableExplicitGC && s.CheckGC)
}

func TestAPolicyHasItsOwnLimitsInAnyCase(t *testing.T) {
	assert.False(t, setUp(t, "-Xgcpolicy:Metronome -Xmx40g", 0).CompressedRefs)
	_, err := Parse([]string{"-Xgcpolicy:GENCON", "-Xmns8m", "-Xmnx4m"})
	assert.ErrorContains(t, err, "JVMJ9GC017E")
}
