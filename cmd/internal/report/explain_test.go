package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
)

// explained is what -explain and -explain=all print for one run. In all, a blank line follows each global collection.
type explained struct {
	news, all string
	leftOut   uint64
	result    heapsim.Result
}

func explainScenario(t *testing.T, scenario string) explained {
	t.Helper()
	sim, err := heapsim.Prepare(heapsim.Config{Scenario: scenario})
	require.NoError(t, err)
	var news, all strings.Builder
	explainer := ExplainNews(sim, &news)
	Explain(sim, &all)
	sim.Hooks.GlobalGCCollectComplete.Subscribe(func(*hooks.GlobalGCCollectComplete) { all.WriteString("\n") })
	result, err := sim.Run(t.Context())
	require.NoError(t, err)
	assert.NotRegexp(t, `[{}]| 1 (more )?(regions|objects|are|collections)\b|by (only )?0 B`, all.String(), scenario)
	return explained{news.String(), all.String(), explainer.LeftOut, result}
}

func TestOnlyNewsIsExplainedUnlessAllIsAskedFor(t *testing.T) {
	e := explainScenario(t, "scavenger-back-out")
	assert.Contains(t, e.all, "A scavenge should do")
	assert.NotContains(t, e.news, "A scavenge should do")
	assert.NotContains(t, e.news, "stays at")
	const backOut = "The scavenge gives up"
	assert.Greater(t, strings.Count(e.news, backOut), 1)
	assert.Equal(t, strings.Count(e.all, backOut), strings.Count(e.news, backOut))
	assert.EqualValues(t, strings.Count(e.all, "  why ")-strings.Count(e.news, "  why "), e.leftOut)

	e = explainScenario(t, "metronome-continuous")
	assert.Greater(t, strings.Count(e.all, "so it takes a quantum"), 1)
	assert.Equal(t, 1, strings.Count(e.news, "so it takes a quantum"))
}

func TestEachCollectionSaysOnceWhetherItCompacts(t *testing.T) {
	for _, scenario := range []string{"heap-contraction", "compact-prevented", "out-of-memory", "scavenger-back-out"} {
		e := explainScenario(t, scenario)
		assert.EqualValues(t, e.result.Globals, strings.Count(e.all, "compact: "), scenario)
		assert.EqualValues(t, e.result.Globals, strings.Count(e.all, "compact: The collection "), scenario)
		assert.EqualValues(t, e.result.Compactions, strings.Count(e.all, "The collection compacts. "), scenario)
	}
}

func TestAReasonCitesNoHistoryThatThereIsNot(t *testing.T) {
	first := strings.Split(explainScenario(t, "scavenger-back-out").all, "\n")[1]
	assert.Contains(t, first, "because the adaptive age stands there")
	assert.NotContains(t, explainScenario(t, "balanced-softmx").all, "took 0 ns")
}

func TestBesideANurseryTheFiguresAreCalledTenures(t *testing.T) {
	generational := explainScenario(t, "scavenger-back-out").all
	assert.Contains(t, generational, "of tenure's 2.00 MiB free")
	assert.Contains(t, generational, "of allocate space")
	assert.NotRegexp(t, "[Tt]he heap", generational)
	assert.NotContains(t, explainScenario(t, "concurrent-mark").all, "tenure")
}

func TestAMarkThatHasRunOutOfWorkIsNotCalledUnfinished(t *testing.T) {
	_, after, found := strings.Cut(explainScenario(t, "kickoff-in-concurrent-scavenge").all, "has no work left")
	require.True(t, found)
	collection, _, _ := strings.Cut(after, "\n\n")
	assert.Contains(t, collection, "This collection takes over")
	assert.NotContains(t, collection, "does the rest")
}
