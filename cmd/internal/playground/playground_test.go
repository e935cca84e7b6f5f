package playground

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/engine"
	"github.com/heapsim/heapsim/cmd/internal/report"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads"
)

func parse(t *testing.T, search string) url.Values {
	t.Helper()
	query, err := url.ParseQuery(search)
	require.NoError(t, err)
	return query
}

func configured(t *testing.T, search string) heapsim.Config {
	t.Helper()
	config, _, err := configure(parse(t, search))
	require.NoError(t, err)
	return config
}

func answered(t *testing.T, search string) answer {
	t.Helper()
	got, err := run(t.Context(), engine.Request{Query: parse(t, search)})
	require.NoError(t, err)
	return got.(answer)
}

func TestEveryWorkloadStartsWithCollectionsToShow(t *testing.T) {
	assert.Len(t, starts, len(workloads.All()))
	for _, p := range programs() {
		result, err := heapsim.Run(t.Context(), configured(t, "workload="+p.Name))
		require.NoError(t, err, p.Name)
		assert.Equal(t, heapsim.Completed, result.Outcome, p.Name)
		assert.Empty(t, result.Warnings, p.Name)
		assert.GreaterOrEqual(t, result.Scavenges, uint64(10), p.Name)
		if p.Name == "demo" { // its summary promises one
			assert.Positive(t, result.Globals)
		}
		if p.Name == "fragmenter" {
			assert.Positive(t, result.Compactions)
		}
	}
}

func TestASettingChangesOnlyWhatItNames(t *testing.T) {
	const usual = "sim -workload demo:live=1m,total=24m -Xms6m -Xmx6m"
	for search, change := range map[string][2]string{
		"":             {},
		"heap=1m":      {"6m", "1m"},
		"heap=10m":     {"6m", "10m"},
		"live=12m":     {"live=1m", "live=12m"},
		"rate=0":       {"live=1m", "live=1m,rate=0"},
		"work=0.5":     {"24m", "12m"},
		"nursery=1.5m": {"-Xmx6m", "-Xmx6m -Xmn1536k"},
		"time=300ms":   {"24m", "24m -stop-after 300ms"},
	} {
		assert.Equal(t, strings.ReplaceAll(usual, change[0], change[1]), configured(t, search).CommandLine())
	}
}

func TestNoProgramShrinksToFitAndNoHeapGrows(t *testing.T) {
	for _, p := range programs() {
		roomy, err := heapsim.Prepare(configured(t, "workload="+p.Name))
		require.NoError(t, err)
		tight, err := heapsim.Prepare(configured(t, "heap=1m&workload="+p.Name))
		require.NoError(t, err)
		assert.Equal(t, roomy.Workload, tight.Workload)
		assert.Empty(t, tight.Warnings)

		crowded, err := heapsim.Prepare(configured(t, "live=20m&nursery=3m&workload="+p.Name))
		require.NoError(t, err)
		assert.Equal(t, roomy.MaxHeap, crowded.MaxHeap, p.Name)
	}
	assert.Equal(t, heapsim.OutOfMemory, answered(t, "workload=demo&heap=1m").Summary.Outcome)
}

func TestTheDefaultNurseryIsTheRealOne(t *testing.T) {
	const short = "live=256k&work=0.1&heap=10m&collector="
	for collector, want := range map[string]uint64{"gencon": 2560 << 10, "balanced": 2 << 20} {
		got := answered(t, short+collector)
		assert.Equal(t, want, got.DefaultNursery, collector)
		assert.Equal(t, want, answered(t, short+collector+"&nursery=1m").DefaultNursery, collector)
	}
	assert.Equal(t, answered(t, short+"gencon").Summary, answered(t, short+"gencon&nursery=2560k").Summary)
}

func TestNothingInAQueryIsIgnoredInSilence(t *testing.T) {
	for search, want := range map[string]string{
		"hep=8m&time=1ms":                          `unknown key "hep"; did you mean heap?`,
		"workload=gcbench&live=1m&time=1ms":        "live is ignored: gcbench has no such setting",
		"scenario=no-collection&heap=1m":           "heap is ignored: a scenario has settings of its own",
		"heap=8m&heap=4m&time=1ms":                 "gives heap more than once",
		"collector=optthruput&nursery=1m&time=1ms": "-Xmn1m is ignored",
	} {
		assert.Contains(t, answered(t, search).Warnings[0], want)
	}
	for search, want := range map[string]string{
		"workload=dmeo":    "did you mean demo?",
		"collector=gencom": "did you mean gencon?",
		"scenario=scavnge": "did you mean scavenge?",
		"heap=lots":        `heap must be a size of up to 1.00 GiB, such as 512k or 16m, and not "lots"`,
		"work=NaN":         "work must be a number",
		"work=1e9":         "work must be a number",
		"time=-1s":         "time must be a duration",
	} {
		_, err := run(t.Context(), engine.Request{Query: parse(t, search)})
		assert.ErrorContains(t, err, want)
	}
}

func TestARunThatLosesAnObjectHasAReport(t *testing.T) {
	config := heapsim.Config{Scenario: "concurrent-mark", BreakBarrier: vm.CardBarrier}
	_, err := heapsim.Run(t.Context(), config)
	require.Error(t, err)
	data, err := Report(t.Context(), config, report.Quick)
	require.NoError(t, err)
	assert.Contains(t, data.Summary.Unknown, "liveBytes")
}

func TestAPanicIsARefusal(t *testing.T) {
	broken := heapsim.Collector{Name: "broken", New: func(*heapsim.Setup) (vm.Collector, error) { panic("oops") }}
	request := engine.Request{Query: parse(t, "collector=broken"), Collectors: []heapsim.Collector{broken}}
	assert.Regexp(t, `^{"refused":"heapsim has a bug.*oops"}$`, string(Operations()[0].Reply(t.Context(), request)))
}
