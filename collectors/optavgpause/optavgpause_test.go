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
	for name, run := range map[string]func(heapsim.Config) (heapsim.Result, error){
		"optavgpause": func(c heapsim.Config) (heapsim.Result, error) {
			c.Options = append(c.Options, "-Xmx2m", "-Xnoloa", "-Xconcurrentslack1m")
			return collectortest.Try(t.Context(), c, collectortest.Program{Seed: 1, Plain: true, NoSystemGC: true})
		},
		"gencon": func(c heapsim.Config) (heapsim.Result, error) {
			c.Options, c.Verify = append(c.Options, "-Xmx4m", "-Xmn1m"), true
			c.Workload = "mixed:threads=1,live=1m,total=8m,size=128,old=0.3,mutation=1"
			return heapsim.Run(t.Context(), c)
		},
	} {
		config := heapsim.Config{Collector: name, Options: []string{"-Xconcurrentbackground0", "-Xconcurrentlevel1"}}
		_, err := run(config)
		require.NoError(t, err, name)

		config.BreakBarrier = vm.CardBarrier
		_, err = run(config)
		var lost *vm.LostObjectError
		assert.ErrorAs(t, err, &lost, name)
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

func TestALargeHeapKeepsWhatThePauseHasSweptAlready(t *testing.T) {
	result, err := heapsim.Run(t.Context(), heapsim.Config{
		Collector: "optavgpause", Workload: "mixed:threads=1,live=16m,size=64k,cluster=1,old=0.1,total=3g",
		Options: []string{"-Xmx1g", "-Xms1g"}, Verify: true,
	})
	require.NoError(t, err)
	assert.Positive(t, result.Globals)
}
