package verbose_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/reference"
	"github.com/heapsim/heapsim/verbose"
	"github.com/heapsim/heapsim/vm"
)

// loggedRun is a run's log in each format, its events, and how often each hook fired.
type loggedRun struct {
	logs   [3]string
	events []hooks.Event
	fired  map[hooks.ID]int
}

func logRun(config heapsim.Config) (loggedRun, error) {
	run := loggedRun{fired: map[hooks.ID]int{}}
	var outs [3]strings.Builder
	var logs []*verbose.Log
	config.Subscribe = func(h *hooks.Hooks) {
		for format := range outs {
			logs = append(logs, verbose.Attach(h, &outs[format], verbose.Options{Format: verbose.Format(format)}))
		}
		for _, info := range hooks.Catalogue() {
			if !info.Chatty {
				h.SubscribeIDs(func(e hooks.Event) {
					run.fired[e.ID()]++
					run.events = append(run.events, hooks.Clone(e))
				}, info.ID)
			}
		}
	}
	_, err := heapsim.Run(context.Background(), config)
	for format, log := range logs {
		err = errors.Join(err, log.Close())
		run.logs[format] = outs[format].String()
	}
	return run, err
}

var scenarioRuns = sync.OnceValues(func() (map[string]loggedRun, error) {
	runs := map[string]loggedRun{}
	for _, s := range heapsim.Scenarios() {
		run, err := logRun(s.Config())
		if err != nil {
			return nil, err
		}
		runs[s.Name] = run
	}
	return runs, nil
})

func everyScenario(t *testing.T) map[string]loggedRun {
	runs, err := scenarioRuns()
	require.NoError(t, err)
	require.NotEmpty(t, runs)
	return runs
}

func TestEachFormatAccountsForEveryPauseOfEveryScenario(t *testing.T) {
	for name, run := range everyScenario(t) {
		t.Run(name, func(t *testing.T) {
			fired := run.fired
			current, old := attributesOf(t, run.logs[verbose.XML]), attributesOf(t, run.logs[verbose.Old])
			assert.Equal(t, fired[hooks.IDExclusiveAccessRelease]+fired[hooks.IDMetronomeIncrementEnd],
				strings.Count(run.logs[verbose.Text], "\n")-1)
			assert.Len(t, current["exclusive-end"], fired[hooks.IDExclusiveAccessRelease])
			assert.Len(t, current["gc-end"], fired[hooks.IDGCIncrementEnd])
			assert.Len(t, old["af"], fired[hooks.IDAllocationFailureEnd])
			assert.Len(t, old["sys"], fired[hooks.IDSystemGCEnd])
			assert.Len(t, old["increment"], fired[hooks.IDTarokIncrementEnd])
			for _, element := range []string{"gc-start", "gc-op", "gc-end", "concurrent-start", "concurrent-end"} {
				for _, context := range current[element+"/contextid"] {
					assert.Contains(t, current["cycle-start/id"], context, element)
				}
			}
		})
	}
}

// schemaGaps are the places where upstream's writer, and so ours, disagrees with
// upstream's schema, each with a stand-in that the schema takes.
// Each pattern starts with plain text, which makes the search of a long log quick.
var schemaGaps = []struct{ pattern, standIn string }{
	{`<concurrent-start [^\n]*\n</concurrent-start>\n`, ""},
	{`(?s)<concurrent-end .*?</concurrent-end>\n`, ""},
	{`( type="scavenge" timems=[^\n]*\n)(  <[^s]|</)`,
		"$1  <scavenger-info tenureage=\"1\" tenuremask=\"00\" tiltratio=\"50\" />\n$2"},
	{`tenuremask="( \w{3}|   \w)"`, `tenuremask="00"`},
	{`(<warning details="slow exclusive[^"]*") threadname="[^"]*" timems="\d+"`, "$1"},
	{`(?s)<initialized id="(\d\d+|[2-9])" .*?</initialized>\n`, ""},
}

func TestLogsAreValidButForTheSchemasKnownGaps(t *testing.T) {
	schema := reference.Path(t, "reference/schema.xsd")
	if _, err := exec.LookPath("xmllint"); err != nil {
		reference.Missing(t, "xmllint")
	}
	logs := map[string]string{}
	for name, run := range everyScenario(t) {
		log := run.logs[verbose.XML]
		for _, gap := range schemaGaps {
			log = regexp.MustCompile(gap.pattern).ReplaceAllString(log, gap.standIn)
		}
		logs[name] = log
	}
	logs["control"] = strings.Replace(write(t, asXML, initialized("gencon")), "<system>", "<system><foreign/>", 1)

	dir := t.TempDir()
	args := []string{"--noout", "--nonet", "--schema", schema}
	for name, log := range logs {
		path := filepath.Join(dir, name+".xml")
		require.NoError(t, os.WriteFile(path, []byte(log), 0o644))
		args = append(args, path)
	}
	report, err := exec.Command("xmllint", args...).CombinedOutput()
	assert.Error(t, err, "the control is invalid")
	assert.Contains(t, string(report), "control.xml fails to validate")
	faults := slices.DeleteFunc(slices.Collect(strings.Lines(string(report))), func(line string) bool {
		return strings.HasSuffix(strings.TrimSpace(line), " validates") || strings.Contains(line, "control.xml")
	})
	assert.Empty(t, faults[:min(len(faults), 10)])
	assert.Equal(t, len(logs)-1, strings.Count(string(report), " validates"))
}

func TestAnAwkwardThreadNameSurvivesARealRun(t *testing.T) {
	name := "<a&\"b'\x07>" + strings.Repeat("名", 70)
	run, err := logRun(heapsim.Config{Options: []string{"-Xmx4m"}, Program: func(main *vm.Thread) error {
		main.Join(main.Spawn(name, func(worker *vm.Thread) error {
			for range 10_000 {
				worker.New(vm.Object(0, 1024))
			}
			return nil
		}))
		return nil
	}})
	require.NoError(t, err)
	const start = "<a&\"b'\uFFFD>"
	assert.Contains(t, attributesOf(t, run.logs[verbose.XML])["largest-consumer/threadName"],
		start+strings.Repeat("名", 30)+"...")
	assert.Contains(t, attributesOf(t, run.logs[verbose.Old])["time/lastthreadname"], start+strings.Repeat("名", 9))
}
