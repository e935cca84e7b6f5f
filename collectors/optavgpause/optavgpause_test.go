package optavgpause_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/collectors/collectortest"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

func TestRandomPrograms(t *testing.T) {
	for seed, options := range []string{
		"-Xmx4m",
		"-Xmx3m -Xnoloa -Xconcurrentbackground0 -Xconcurrentlevel1 -Xconcurrentslack1m",
		"-Xms1m -Xmx6m -Xconcurrentbackground3 -Xconcurrentslack512k -Xgcworkpackets1 -Xgc:cardCleaningPasses=1",
		"-Xmx3m -Xnoloa -Xgc:noConcurrentSweep -Xconcurrentslack2m -Xgc:cardCleaningPasses=0",
	} {
		t.Run(options, func(t *testing.T) {
			collectortest.Check(t, heapsim.Config{Collector: "optavgpause", Options: strings.Fields(options), Seed: uint64(seed)})
		})
	}
}

func TestWithoutTheCardBarrierAnObjectIsLost(t *testing.T) {
	for collector, options := range map[string]string{"optavgpause": "-Xmx2m", "gencon": "-Xmx2m -Xmn512k -Xgc:scvTenureAge=1 -Xgc:scvNoAdaptiveTenure"} {
		config := heapsim.Config{
			Collector: collector,
			Options:   strings.Fields(options + " -Xnoloa -Xconcurrentbackground0 -Xconcurrentlevel1 -Xconcurrentslack1m"),
		}
		program := collectortest.Program{Seed: 1, Plain: true, NoSystemGC: true}
		_, err := collectortest.Try(t.Context(), config, program)
		require.NoError(t, err, collector)

		config.BreakBarrier = vm.CardBarrier
		_, err = collectortest.Try(t.Context(), config, program)
		var lost *vm.LostObjectError
		assert.ErrorAs(t, err, &lost, collector)
	}
}

func TestShorterPausesCostThroughput(t *testing.T) {
	run := func(collector string) heapsim.Result {
		result, err := heapsim.Run(t.Context(), heapsim.Config{
			Collector: collector, Workload: "mixed:threads=1,live=4m,total=64m,size=256,old=0.002", CPUs: 1,
			Options: []string{"-Xmx16m", "-Xnoloa", "-Xconcurrentslack2m"},
		})
		require.NoError(t, err)
		return result
	}
	concurrent, stopped := run("optavgpause"), run("optthruput")
	t.Logf("longest pause %d ns against %d; elapsed %d ns against %d", concurrent.MaxPauseNs, stopped.MaxPauseNs, concurrent.ElapsedNs, stopped.ElapsedNs)
	require.Equal(t, stopped.AllocatedBytes, concurrent.AllocatedBytes)
	assert.Less(t, concurrent.MaxPauseNs, stopped.MaxPauseNs/2)
	assert.Greater(t, concurrent.ElapsedNs, stopped.ElapsedNs, "the same work takes longer")
}

func TestObjectsThatDieDuringAMarkFloat(t *testing.T) {
	floating := func(collector string) (bytes uint64) {
		var machine *vm.VM
		_, err := heapsim.Run(t.Context(), heapsim.Config{
			Collector: collector, Workload: "mixed:threads=1,live=512k,total=8m,size=128,old=0.2",
			Options:  []string{"-Xmx3m", "-Xnoloa", "-Xconcurrentslack512k"},
			Observer: vm.Observer{Start: func(v *vm.VM) { machine = v }},
			Subscribe: func(h *hooks.Hooks) {
				h.MarkEnd.Subscribe(func(e *hooks.MarkEnd) { bytes += e.LiveBytes - machine.Live(nil).Bytes })
			},
		})
		require.NoError(t, err)
		return bytes
	}
	assert.Zero(t, floating("optthruput"))
	assert.Greater(t, floating("optavgpause"), uint64(64<<10))
}
