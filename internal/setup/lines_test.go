package setup_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/reference"
	"github.com/heapsim/heapsim/vm"
)

// recordedMachine is the one on which the real VM's answers were recorded.
const recordedMachine = "-cpus 2 -memory 25273536512 "

func prepare(t *testing.T, line string) (*heapsim.Simulation, error) {
	t.Helper()
	config, err := heapsim.Config{Program: func(*vm.Thread) error { return nil }}.With(strings.Fields(line)...)
	require.NoError(t, err)
	return heapsim.Prepare(config)
}

func initialized(t *testing.T, line string) (e hooks.Initialized) {
	t.Helper()
	sim, err := prepare(t, line)
	require.NoError(t, err, line)
	sim.Hooks.Initialized.Subscribe(func(fired *hooks.Initialized) { e = *fired })
	_, err = sim.Run(t.Context())
	require.NoError(t, err, line)
	return e
}

func TestARefusalHasTheRealVMsMessageID(t *testing.T) {
	table, err := os.ReadFile(reference.Path(t, "reference/openj9/options.jsonl"))
	require.NoError(t, err)
	refused := 0
	for text := range strings.Lines(string(table)) {
		var line struct {
			Options []string
			Code    string
		}
		require.NoError(t, json.Unmarshal([]byte(text), &line))
		if line.Code == "" {
			continue
		}
		refused++
		options := recordedMachine + strings.Join(line.Options, " ")
		_, err := prepare(t, "-strict-options "+options)
		assert.ErrorContains(t, err, line.Code, options)
		if sim, err := prepare(t, options); err == nil {
			assert.Contains(t, strings.Join(sim.Warnings, "\n"), line.Code, options)
		}
	}
	assert.Greater(t, refused, 50)
}

func TestALineThatTheFirstReleaseRanOnlyWarns(t *testing.T) {
	for line, id := range map[string]string{
		"-Xgc:tlhMaximumSize=128k":                          "JVMJ9GC036E",
		"-Xgc:concurrentSlack=1m":                           "JVMJ9GC040E",
		"-Xloamaximum0.03":                                  "JVMJ9GC018E",
		"-Xminf.2":                                          "JVMJ9VM007E",
		"-Xgcpolicy:GENCON":                                 "JVMJ9VM007E",
		"-Xmx64m -Xsoftmx4m":                                "JVMJ9GC017E",
		"-Xmx64m -Xsoftmx16m -Xmn32m":                       "JVMJ9GC017E",
		"-Xmn1g":                                            "JVMJ9GC020E",
		"-Xgcpolicy:optthruput -Xmx64m -Xmn128m":            "JVMJ9GC019E",
		"-Xgcpolicy:balanced -XX:+EnableCRIUSupport":        "JVMJ9GC090E",
		"-Xgcpolicy:metronome -Xgcmaxthreads9":              "JVMJ9GC070E",
		"-Xgcpolicy:metronome -Xgcmaxthreads2 -Xgcthreads9": "JVMJ9GC070E",
		"-Xmx4m -Xgc:regionSize=8m":                         "JVMJ9GC017E",
		"-Xtune:bogus":                                      "JVMJ9VM007E",
		"-XX:IdleTuningMinIdleWaitTime=10s":                 "JVMJ9GC035E",
	} {
		sim, err := prepare(t, line)
		require.NoError(t, err, line)
		assert.Contains(t, strings.Join(sim.Warnings, "\n"), id, line)
		_, err = prepare(t, "-strict-options "+line)
		assert.ErrorContains(t, err, id, line)
	}
}

func TestOnlyStrictOptionsRefuseTheSimulatorsOwnCollectors(t *testing.T) {
	sim, err := prepare(t, "-collector SemiSpace")
	require.NoError(t, err)
	assert.Empty(t, sim.Warnings)
	_, err = prepare(t, "-collector semispace -strict-options")
	assert.ErrorContains(t, err, "only the simulator has -Xgcpolicy:semispace")
}

func TestFaultsOfEveryStageComeAtOnce(t *testing.T) {
	_, err := prepare(t, "-Xbogus -Xmx64m -Xmn128m")
	assert.ErrorContains(t, err, "unknown option -Xbogus")
	assert.ErrorContains(t, err, "-Xmn128m is above -Xmx64m")
	_, err = prepare(t, "-Xbogus -Xgcpolicy:g1")
	assert.ErrorContains(t, err, "2 faults")
}

func TestAContainerGivesTheHeapMostOfItsLimit(t *testing.T) {
	for line, wantMiB := range map[string]uint64{
		"-memory 512m": 256, "-memory 1536m": 1024, "-memory 2g": 1536, "-memory 8g": 6144, "-memory 64g": 25 << 10,
		"-memory 8g -XX:-UseContainerSupport": 2048, "-memory 8g -XX:MaxRAMPercentage=50": 4096, "-memory 8g -Xmx1g": 1024,
	} {
		config, err := heapsim.Config{}.With(strings.Fields("-container " + line)...)
		require.NoError(t, err)
		sim, err := heapsim.Prepare(config)
		require.NoError(t, err, line)
		assert.Equal(t, wantMiB, sim.MaxHeap>>20, line)
	}
}

func TestVerboseSizesAreTheRealVMs(t *testing.T) {
	recorded, err := os.ReadFile(reference.Path(t, "reference/openj9/verbose-sizes.txt"))
	require.NoError(t, err)
	parts := strings.Split(string(recorded), "== ")[1:]
	require.Len(t, parts, 6)
	for _, part := range parts {
		policy, printed, _ := strings.Cut(part, "\n")
		aboutHeap := slices.DeleteFunc(slices.Collect(strings.Lines(printed)), func(line string) bool {
			return !strings.Contains(line, " space size") && !strings.Contains(line, " memory ")
		})
		sim, err := prepare(t, recordedMachine+"-verbose:sizes -Xgcpolicy:"+policy)
		require.NoError(t, err)
		assert.Equal(t, strings.Join(aboutHeap, ""), strings.TrimSuffix(sim.Logging.Sizes, "  -Xmr4K          remembered set size\n"), policy)
	}
}

func TestThreadsAndTuning(t *testing.T) {
	for line, want := range map[string]uint64{
		"-cpus 16 -XX:ActiveProcessorCount=2": 2, "-cpus 16 -XX:ActiveProcessorCount=0": 16,
		"-cpus 16 -Xgcmaxthreads2 -Xgcthreads8": 8, "-cpus 2 -Xgcthreads2 -Xgcmaxthreads8": 8,
	} {
		assert.Equal(t, want, initialized(t, line).GCThreads, line)
	}
	assert.EqualValues(t, 64<<20, initialized(t, "-Xmx64m -Xtune:throughput").InitialHeapSize)
	assert.EqualValues(t, 8<<20, initialized(t, "-Xmx64m -Xtune:throughput -Xtune:footprint").InitialHeapSize)
}

// An option that stands for others gives the same run as they do, and another than the defaults give.
func TestWhatAnOptionStandsFor(t *testing.T) {
	run := func(options string) heapsim.Summary { return summaryOf(t, "-Xms4m -Xmx64m -gc-speed 3 "+options) }
	usual := run("")
	for option, others := range map[string]string{
		"-Xtune:footprint":       "-Xgc:dnssExpectedTimeRatioMinimum=4,dnssExpectedTimeRatioMaximum=20",
		"-XX:+EnableCRIUSupport": "-Xgc:dnssExpectedTimeRatioMinimum=2,dnssExpectedTimeRatioMaximum=10",
		"-Xtune:virtualized":     "-Xminf0.2",
	} {
		assert.Equal(t, run(others), run(option), option)
		assert.NotEqual(t, usual, run(option), option)
	}
}

func TestNoOptionWithoutEffectPassesInSilence(t *testing.T) {
	for collector, options := range map[string]string{
		"balanced":   "-Xnoclassgc -Xalwaysclassgc -Xgc:classUnloadingThreshold=3 -Xgc:classUnloadingKickoffThreshold=3",
		"metronome":  "-Xgc:tlhMaximumSize=4096 -Xgc:excessiveGCratio=50 -Xgc:classUnloadingKickoffThreshold=3",
		"nogc":       "-Xgcthreads3 -Xgcmaxthreads3 -Xdisableexplicitgc",
		"semispace":  "-Xgcthreads3 -Xgcmaxthreads3 -Xnoclassgc",
		"refcount":   "-Xgcthreads3 -Xalwaysclassgc",
		"optthruput": "-Xgc:classUnloadingKickoffThreshold=3 -Xgc:verbosegcCycleTime=10 -XX:+IdleTuningCompactOnIdle -Xtune:footprint",
		"gencon": `-XX:+IdleTuningCompactOnIdle -XX:IdleTuningMinIdleWaitTime=10 -Xgc:verbosegcCycleTime=10 -Xgc:noClassGC
			-XX:NewSize=4m -XX:MaxNewSize=4m -XX:+UseContainerSupport -Xtune:quickstart`,
	} {
		for option := range strings.FieldsSeq(options) {
			sim, err := prepare(t, "-collector "+collector+" "+option)
			require.NoError(t, err)
			assert.Regexp(t, `^\Q`+option+`\E .*is ignored`, strings.Join(sim.Warnings, "\n"), collector)
		}
	}
}

func TestTheTuningOfExcessiveGCCountsOnlyWhileThatIsOn(t *testing.T) {
	for line, warnings := range map[string]int{
		"-collector gencon": 0, "-collector gencon -Xdisableexcessivegc": 1,
		"-collector metronome": 1, "-collector metronome -Xenableexcessivegc": 0,
	} {
		sim, err := prepare(t, line+" -Xgc:excessiveGCratio=50")
		require.NoError(t, err)
		assert.Len(t, sim.Warnings, warnings, line)
	}
}

func TestFinerTuningChangesARunOnlyAwayFromItsDefault(t *testing.T) {
	const large = "-workload mixed:live=3m,total=40m,threads=1,old=0.5,large=0.2,large-size=140k,large-lifetime=4m,lifetime=2m -Xmx16m -Xmn2m"
	for _, c := range []struct{ run, usual, other string }{
		{"-Xms4m -Xmx64m", "-Xgc:dnssMaximumExpansion=100", "-Xgc:dnssMaximumExpansion=2"},
		{"-Xms4m -Xmx64m", "-Xgc:dnssMinimumExpansion=0", "-Xgc:dnssMinimumExpansion=90"},
		{"-Xmx32m -Xmn8m", "-Xgc:scvtl=10,scvth=30", "-Xgc:scvtl=0,scvth=1"},
		{"-Xmx32m -Xmn8m -Xgc:concurrentScavenge -workload lifetimes:mean=4k,total=60m", "-Xgc:concurrentScavengeSlack=0", "-Xgc:concurrentScavengeSlack=4000000"},
		{large, "-Xgc:tenureBytesDeviationBoost=20", "-Xgc:tenureBytesDeviationBoost=500"},
		{large, "-Xgc:concurrentSlackFragmentationAdjustmentWeight=0", "-Xgc:concurrentSlack=macrofrag"},
		{large, "-XXgc:darkMatterCompactThreshold=15", "-XXgc:darkMatterCompactThreshold=0"},
	} {
		plain := summaryOf(t, c.run)
		assert.Equal(t, plain, summaryOf(t, c.run+" "+c.usual), c.usual)
		assert.NotEqual(t, plain, summaryOf(t, c.run+" "+c.other), c.other)
	}
}

func summaryOf(t *testing.T, line string) heapsim.Summary {
	t.Helper()
	config, err := heapsim.Config{Workload: "demo:live=4m,total=24m"}.With(strings.Fields(line)...)
	require.NoError(t, err)
	result, err := heapsim.Run(t.Context(), config)
	require.NoError(t, err)
	return result.Summary
}
