package bench_test

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/bench"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/record"
	"github.com/heapsim/heapsim/vm"
)

const kib = 1 << 10

// scripted is a program that can ask for the next scavenge.
type scripted struct {
	*vm.Thread
	scavenges *int
}

func (s scripted) scavenge() {
	for before := *s.scavenges; *s.scavenges == before; {
		s.New(vm.Object(0, 16))
	}
}

func (s scripted) hold(size uint64) vm.Root { return s.Hold(s.New(vm.Object(1, size))) }

func measureScript(t *testing.T, collector string, program func(scripted)) bench.Metrics {
	var scavenges int
	m, err := bench.Measure(t.Context(), heapsim.Config{
		Collector: collector,
		Options: []string{
			"-Xms4m", "-Xmx4m", "-Xmn1m", "-Xgc:scvTenureAge=1", "-Xgc:scvNoAdaptiveTenure", "-Xnoloa", "-Xnocompactgc",
		},
		// A run that is stopped has no twin under the free collector, where no scavenge would come.
		StopAfter: time.Hour,
		Subscribe: func(h *hooks.Hooks) { h.ScavengeEnd.Subscribe(func(*hooks.ScavengeEnd) { scavenges++ }) },
		Program: func(t *vm.Thread) error {
			program(scripted{t, &scavenges})
			return nil
		},
	}, bench.Options{Oracle: true})
	require.NoError(t, err)
	return m
}

func TestDeadParentsKeepTheirChildren(t *testing.T) {
	for _, parentDies := range []bool{true, false} {
		m := measureScript(t, "gencon", func(s scripted) {
			parent := s.hold(4 * kib)
			for range 3 {
				s.scavenge()
			}
			child := s.New(vm.Object(0, 10*kib))
			s.Store(s.Get(parent), 0, child)
			if parentDies {
				s.Drop(parent)
			}
			s.scavenge()
		})
		want := bench.Truth{PeakLiveBytes: 14 * kib, MeanLiveBytes: 26 * kib / 4, PromotedBytes: 4 * kib}
		if parentDies {
			want = bench.Truth{
				PeakLiveBytes: 4 * kib, MeanLiveBytes: 3 * kib, PromotedBytes: 4 * kib,
				NepotismBytes: 10 * kib, PeakFloatingBytes: 14 * kib, MeanFloatingBytes: 14 * kib / 4,
			}
		}
		assert.Equal(t, want, *m.Truth)
	}
}

func TestPromotionIsPrematureIfTheObjectDiesBeforeTheNextScavenge(t *testing.T) {
	m := measureScript(t, "gencon", func(s scripted) {
		early := s.hold(2 * kib)
		compacted := s.hold(3 * kib)
		late := s.hold(8 * kib)
		s.scavenge()
		s.scavenge()
		s.Drop(compacted)
		s.SystemGC()
		s.Drop(early)
		s.scavenge()
		s.Drop(late)
		s.scavenge()
	})
	assert.EqualValues(t, 13*kib, m.PromotedBytes)
	assert.Equal(t, m.TenuredBytes, m.PromotedBytes)
	assert.EqualValues(t, 5*kib, m.PrematureBytes)
	assert.Zero(t, m.NepotismBytes)
}

func TestFragmentationOfEveryOtherBlock(t *testing.T) {
	m := measureScript(t, "optthruput", func(s scripted) {
		var blocks []vm.Root
		for range 6 {
			blocks = append(blocks, s.hold(512*kib))
		}
		s.Drop(blocks[1])
		s.Drop(blocks[3])
		s.SystemGC()
	})
	require.NotNil(t, m.Fragmentation)
	assert.InDelta(t, 0.5, *m.Fragmentation, 0.01, "the largest gap is the last 1 MiB, of 2 MiB free")
	assert.InDelta(t, 2*4.0/6, m.MarkCons, 0.001, "System.gc() marks twice")
	assert.Zero(t, m.PeakFloatingBytes)
}

func churn(collector string) heapsim.Config {
	return heapsim.Config{
		Collector: collector, Workload: "lifetimes:model=exponential,mean=1m,size=256,total=24m",
		Options: []string{"-Xms8m", "-Xmx8m"},
	}
}

func TestMeasuringChangesNothing(t *testing.T) {
	for _, collector := range []string{"gencon", "optthruput", "optavgpause", "balanced", "metronome", "semispace"} {
		recorded := func(run func(heapsim.Config)) string {
			var events bytes.Buffer
			w := record.NewWriter(&events, record.Header{})
			config := churn(collector)
			config.Subscribe = w.Subscribe
			run(config)
			require.NoError(t, w.Close(record.Trailer{}))
			return events.String()
		}
		var result heapsim.Result
		var m bench.Metrics
		var runErr, measureErr error
		plain := recorded(func(c heapsim.Config) { result, runErr = heapsim.Run(t.Context(), c) })
		watched := recorded(func(c heapsim.Config) {
			m, measureErr = bench.Measure(t.Context(), c, bench.Options{Oracle: true})
		})
		require.NoError(t, runErr)
		require.NoError(t, measureErr)
		assert.Equal(t, result.Summary, m.Summary, collector)
		assert.Contains(t, plain, "GC_CYCLE_END", collector)
		assert.Zero(t, bytes.Compare([]byte(plain), []byte(watched)), "the events of %s differ", collector)
		assert.InEpsilon(t, 1<<20, m.MeanLiveBytes, 0.15, collector)
		assert.LessOrEqual(t, m.BMU, m.MMU, collector)
		lbo := float64(m.CPUNs) / float64(m.DistilledCPUNs)
		assert.GreaterOrEqual(t, *m.TrueCPUOverhead, lbo, "%s: LBO is a lower bound", collector)
		if collector == "optavgpause" {
			assert.Less(t, m.MeanFloatingBytes, uint64(2<<20), "what the lazy sweep goes on to free does not float")
			assert.Nil(t, m.Fragmentation)
		}
	}
}

func TestTrueOverheadIsAgainstTheProgramAlone(t *testing.T) {
	m, err := bench.Measure(t.Context(), heapsim.Config{Collector: "optthruput", Program: func(t *vm.Thread) error {
		for range 50 {
			t.Compute(100 * time.Microsecond)
			t.SystemGC()
		}
		return nil
	}}, bench.Options{Oracle: true})
	require.NoError(t, err)
	assert.Greater(t, *m.TrueOverhead, 1.2)
	assert.InEpsilon(t, float64(m.ElapsedNs)/float64(5*time.Millisecond), *m.TrueOverhead, 0.001)
}

// endsInACycle is a run that ends as metronome's first cycle begins, so that the shutdown has nearly all of it to do.
func endsInACycle() heapsim.Config {
	inCycle := false
	return heapsim.Config{
		Collector: "metronome", Options: []string{"-Xmx16m"}, Costs: new(vm.OMRCosts()), GCSpeed: 0.01,
		Subscribe: func(h *hooks.Hooks) { h.GCCycleStart.Subscribe(func(*hooks.GCCycleStart) { inCycle = true }) },
		Program: func(t *vm.Thread) error {
			for !inCycle {
				t.Hold(t.New(vm.Object(0, kib)))
				t.Compute(10 * time.Microsecond)
			}
			return nil
		},
	}
}

func TestTheShutdownIsAPauseThatTheWorkloadDoesNotMeet(t *testing.T) {
	m, err := bench.Measure(t.Context(), endsInACycle(), bench.Options{Window: 8 * time.Millisecond})
	require.NoError(t, err)
	assert.Equal(t, m.MaxPauseNs, m.PauseP100Ns)
	assert.Equal(t, m.MaxPauseNs, m.PauseP99Ns)
	assert.Equal(t, m.MaxPauseNs, *m.ShutdownNs)
	assert.Greater(t, *m.ShutdownNs, m.WindowNs)
	assert.Less(t, *m.MaxWorkloadPauseNs, m.WindowNs/2)

	assert.Less(t, m.WorkloadNs, m.ElapsedNs)
	assert.Equal(t, m.PausedNs-*m.ShutdownNs, m.WorkloadNs-m.DistilledNs)
	assert.InEpsilon(t, float64(m.DistilledNs)/float64(m.WorkloadNs), m.Throughput, 1e-12)
	assert.Greater(t, m.BMU, 0.5)
	assert.Less(t, m.GCCPUNs, m.PausedNs)
}

func written(t *testing.T, write func(io.Writer) error) string {
	var out strings.Builder
	require.NoError(t, write(&out))
	return out.String()
}

func TestTablesSayWhenTheLongestPauseIsTheShutdown(t *testing.T) {
	resultsOf := func(config heapsim.Config) *bench.Results {
		m, err := bench.Measure(t.Context(), config, bench.Options{})
		require.NoError(t, err)
		return &bench.Results{Rows: []bench.Row{{Metrics: m}}}
	}
	assert.NotContains(t, written(t, resultsOf(churn("gencon")).WriteTable), "shutdown")

	results := resultsOf(endsInACycle())
	for _, text := range []string{written(t, results.WriteTable), written(t, results.WriteHTML)} {
		assert.Contains(t, text, "In runs of metronome, the max pause is the shutdown")
		assert.NotContains(t, text, "An earlier sim")
	}
	assert.Regexp(t, `max pause .*\nmax before shutdown +\d.*\nshutdown +\d`, written(t, results.WriteTable))

	// A run that was saved without the two figures has its longest pause before the shutdown as P100.
	csv := written(t, results.WriteCSV)
	saved := &results.Rows[0]
	saved.PauseP100Ns = *saved.MaxWorkloadPauseNs
	saved.MaxWorkloadPauseNs = nil
	saved.ShutdownNs = nil
	assert.Equal(t, csv, written(t, results.WriteCSV))
	assert.Contains(t, written(t, results.WriteTable), "An earlier sim")
}

func TestAMultipleOfNoMinimumIsAnError(t *testing.T) {
	e := bench.Experiment{
		Config: heapsim.Config{Workload: "demo", Options: []string{"-Xmn300g"}}, // more than the search ever tries
		Heaps:  []bench.Heap{{Multiple: 2}},
	}
	_, err := e.Run(t.Context())
	require.ErrorIs(t, err, bench.ErrNoHeap)
	assert.ErrorContains(t, err, "It cannot start: ")
}
