package logpage_test

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// oneSpace undoes the alignment of a table.
func oneSpace(text string) string { return regexp.MustCompile(" +").ReplaceAllString(text, " ") }

func TestTheModelItsRunAndItsRangesAreTheCommands(t *testing.T) {
	t.Chdir(t.TempDir())
	sim(t, "-workload", "lifetimes:mean=1m,size=2048,total=16m,rate=50m", "-Xms8m", "-Xmx8m", "-Xmn1m", "-log", "gc.xml")
	// The files that a log names must be left alone.
	write(t, "options", []byte("-Xmx9m"))
	const named = `<vmarg name="@options" /> <vmarg name="-Xoptionsfile=options" /> <vmarg name="-Xverbosegclog:written.log" /> </vmargs>`
	write(t, "gc.xml", bytes.Replace(read(t, "gc.xml"), []byte("</vmargs>"), []byte(named), 1))
	require.Contains(t, string(read(t, "gc.xml")), named)
	printed := oneSpace(sim(t, "fit", "gc.xml", "-out", "app.yaml"))
	fitted := drop(t, "log-fit", "", "gc.xml")
	var model struct{ YAML string }
	require.NoError(t, json.Unmarshal(fitted.Model, &model))
	assert.Equal(t, string(read(t, "app.yaml")), model.YAML)
	assert.Equal(t, []uint64{8 << 20, 1 << 20}, []uint64{fitted.Own.Heap, fitted.Own.Nursery})
	require.NotEmpty(t, fitted.Table)
	for _, row := range fitted.Table {
		assert.Contains(t, printed, strings.Join([]string{row.Name, row.Real, row.Simulated, row.Difference}, " "))
	}
	assert.Len(t, fitted.Unknowns, strings.Count(printed, "Not known: "))

	for _, settings := range []string{"", "nursery=2m", "policy=optthruput&heap=5m"} {
		run := ask(t, "log-model", settings, fitted.Model)
		require.Empty(t, run.Refused)
		assert.Empty(t, run.Warnings, settings)
		assert.JSONEq(t, sim(t, append(strings.Fields(run.Command)[1:], "-json")...), string(run.Summary), settings)
	}
	predicted := ask(t, "log-ranges", "nursery=2m", fitted.Model)
	row := "-Xmn2m "
	for _, figure := range predicted.Figures {
		row += figure.Range + " "
	}
	assert.Contains(t, oneSpace(sim(t, "compare", "-workload", "app.yaml", "-vary", "-Xmn=2m,3m", "-cost-error=false")), row+"completes")

	const tooSmall = "policy=optthruput&heap=1m"
	assert.Contains(t, string(ask(t, "log-model", tooSmall, fitted.Model).Summary), `"outcome":"out-of-memory"`)
	assert.Contains(t, ask(t, "log-ranges", tooSmall, fitted.Model).Outcome, "out of memory")
	assert.NoFileExists(t, "written.log")
}

const program = "version: 1\nthreads: [{name: app, phases: [{allocate: 64k, objects: [{size: 1024}]}]}]\n"

// modelOf is a body as the page sends it, of a log whose nursery grew from 2 to 6 MiB.
func modelOf(t *testing.T, yaml string) []byte {
	body, err := json.Marshal(map[string]any{"yaml": yaml, "leastNursery": 2 << 20, "mostNursery": 6 << 20})
	require.NoError(t, err)
	return body
}

func TestAControlChangesOnlyWhatItNames(t *testing.T) {
	const fixed, growing = "[-Xms64m, -Xmx64m, -Xmn16m]", "[-Xms8m, -Xmx64m]"
	const more = "[-Xms64m, -Xmx64m, -Xmn16m, -Xmo48m, -Xmaxf0.7, -Xsoftmx64m]"
	assert.Equal(t, "sim -workload app.yaml", ask(t, "log-model", "heap=64m&nursery=6m", modelOf(t, program+"options: "+growing)).Command)
	for _, c := range []struct{ options, settings, want string }{
		{fixed, "heap=128m", "gencon -Xms128m -Xmx128m -Xmn16m"},
		{fixed, "nursery=20m", "gencon -Xms64m -Xmx64m -Xmn20m"},
		{fixed, "policy=balanced", "balanced -Xms64m -Xmx64m -Xmn16m"},
		{fixed, "policy=optthruput&heap=12m", "optthruput -Xms12m -Xmx12m"},
		{growing, "heap=128m", "gencon -Xms8m -Xmx128m -Xmns2m -Xmnx6m"},
		{growing, "heap=7m", "gencon -Xms7m -Xmx7m -Xmns2m -Xmnx6m"},
		{growing, "policy=metronome", "metronome -Xms64m -Xmx64m"},
		{growing, "nursery=7m", "gencon -Xms8m -Xmx64m -Xmn7m"},
		{growing, "nursery=16m", "gencon -Xms24m -Xmx64m -Xmn16m"},
		{more, "nursery=8m", "gencon -Xms64m -Xmx64m -Xmn8m -Xmaxf0.7 -Xsoftmx64m"},
		{more, "heap=96m", "gencon -Xms96m -Xmx96m -Xmn16m -Xmaxf0.7"},
	} {
		got := ask(t, "log-model", c.settings, modelOf(t, program+"options: "+c.options))
		require.Empty(t, got.Refused, c)
		assert.ElementsMatch(t, strings.Fields("sim -workload app.yaml -fresh-options -collector "+c.want), strings.Fields(got.Command), c)
		assert.Empty(t, got.Warnings, c)
	}
	for settings, why := range map[string]string{
		"heap=16m":             "a nursery of 16.0 MiB does not fit in a heap of 16.0 MiB",
		"heap=@options":        "the heap must be a size",
		"nursery=0":            "the nursery must be a size",
		"policy=-Xoptionsfile": "unknown policy",
	} {
		assert.Contains(t, ask(t, "log-model", settings, modelOf(t, program+"options: "+fixed)).Refused, why)
	}
}

func TestAMissedPaceIsOnlyANote(t *testing.T) {
	got := ask(t, "log-model", "", modelOf(t, strings.Replace(program, "allocate:", "pace: 1t, allocate:", 1)))
	assert.Empty(t, got.Warnings)
	assert.Contains(t, strings.Join(got.Notes, " "), "cannot reach its pace")
}

func TestAModelCanNameNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"options", "jvm.options"} {
		write(t, name, []byte("-Xmx9m"))
	}
	for _, option := range []string{
		"@options", "jvm.options", "-Xoptionsfile=options", "java @options", "-XX:VMOptionsFile=options",
		"-Xverbosegclog:gc.log", "-Xloggc:gc.log", "-Xlog:gc:gc.log",
	} {
		for _, operation := range []string{"log-model", "log-ranges"} {
			got := ask(t, operation, "", modelOf(t, program+"options: ['"+option+"']"))
			assert.Contains(t, got.Refused, "may name a file", option)
		}
	}
	inAlternative := program + "options: [-Xmx8m]\nalternatives: [{name: other, set: ['options=-Xoptionsfile=options']}]"
	assert.Contains(t, ask(t, "log-ranges", "", modelOf(t, inAlternative)).Refused, "may name a file")
	write(t, "other.yaml", []byte(program))
	assert.NotEmpty(t, ask(t, "log-model", "", modelOf(t, "version: 1\nworkload: other.yaml")).Refused)
	assert.Contains(t, ask(t, "log-model", "", []byte("junk")).Refused, "no model")
}

func TestAModelIsHeldToThePagesMemory(t *testing.T) {
	const hoarder = "version: 1\noptions: [-Xms8g, -Xmx8g]\ncollector: optthruput\n" +
		"threads: [{phases: [{allocate: 6g, objects: [{size: 512k, slots: 65000, model: forever}]}]}]"
	refused := ask(t, "log-model", "", modelOf(t, hoarder)).Refused
	assert.Contains(t, refused, "more than 512 MiB of real memory")
	assert.Contains(t, refused, "in a terminal: sim -workload app.yaml")
}
