package scenarios_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/record"
	"github.com/heapsim/heapsim/internal/scenarios"
	"github.com/heapsim/heapsim/verbose"
)

var update = flag.Bool("update", false, "rewrite the digests and the text logs in testdata")

const (
	digestsPath = "testdata/digests.txt"
	howToUpdate = "if that is meant, run: go test ./internal/scenarios -update, and say why in the commit"
)

// readableLogs are the scenarios whose text logs are kept whole, so that a reviewer can see a change.
var readableLogs = []string{
	"scavenge", "scavenger-back-out", "tenure-grows-in-scavenge", "mark-sweep", "concurrent-mark",
	"partial-gc", "cycle-continue", "metronome-shutdown", "semispace-flip",
}

// outputs is all that a run of a scenario writes.
type outputs struct {
	recording, xml, old, text, summary bytes.Buffer
}

func writeOutputs(t *testing.T, scenario string) *outputs {
	sim, err := heapsim.Prepare(heapsim.Config{Scenario: scenario})
	require.NoError(t, err)
	out := &outputs{}

	everyHook, err := hooks.Match("all")
	require.NoError(t, err)
	recorder := record.NewWriter(&out.recording, record.Header{}, everyHook...)
	recorder.Subscribe(sim.Hooks)
	attach := func(format verbose.Format, to io.Writer) *verbose.Log {
		options := sim.Logging.Options
		options.Format = format
		return verbose.Attach(sim.Hooks, to, options)
	}
	logs := []*verbose.Log{attach(verbose.XML, &out.xml), attach(verbose.Old, &out.old), attach(verbose.Text, &out.text)}

	result, err := sim.Run(t.Context())
	require.NoError(t, err)
	for _, log := range logs {
		require.NoError(t, log.Close())
	}
	require.NoError(t, recorder.Close(record.Trailer{}))
	require.NoError(t, json.NewEncoder(&out.summary).Encode(result.Summary))
	return out
}

// digests returns a short hash of each output, with its name.
func (o *outputs) digests() string {
	// The header only describes the run, and may gain fields.
	_, events, _ := bytes.Cut(o.recording.Bytes(), []byte("\n"))
	return fmt.Sprintf("events=%.6x xml=%.6x old=%.6x text=%.6x summary=%.6x",
		sha256.Sum256(events), sha256.Sum256(o.xml.Bytes()), sha256.Sum256(o.old.Bytes()),
		sha256.Sum256(o.text.Bytes()), sha256.Sum256(o.summary.Bytes()))
}

func TestScenariosWriteWhatIsPinnedAndWhatTheySay(t *testing.T) {
	var now []string
	for _, s := range scenarios.All() {
		out := writeOutputs(t, s.Name)
		now = append(now, s.Name+" "+out.digests())
		// assert.Regexp would print the whole log.
		shown := regexp.MustCompile(s.Log).Match(out.xml.Bytes())
		assert.True(t, shown, "the XML log of %s does not match %s, so it may no longer show this: %s", s.Name, s.Log, s.Summary)
	}
	assertPinned(t, digestsPath, strings.Join(now, "\n")+"\n")
}

func TestTextLogsReadAsPinned(t *testing.T) {
	for _, name := range readableLogs {
		assertPinned(t, filepath.Join("testdata", name+".log"), writeOutputs(t, name).text.String())
	}
}

func assertPinned(t *testing.T, path, now string) {
	t.Helper()
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(now), 0o644))
		return
	}
	pinned, err := os.ReadFile(path)
	require.NoError(t, err)
	if string(pinned) == now {
		return
	}
	// Only the diff is wanted, and assert.Equal would print both texts whole before it.
	assert.Fail(t, path+" no longer holds; "+howToUpdate, changedLines(string(pinned), now))
}

// changedLines lists the lines that only one of the texts has, as a diff marks them.
func changedLines(before, after string) string {
	var changes strings.Builder
	list := func(mark, text, other string) {
		for line := range strings.Lines(text) {
			if !strings.Contains("\n"+other, "\n"+line) {
				changes.WriteString(mark + line)
			}
		}
	}
	list("- ", before, after)
	list("+ ", after, before)
	return changes.String()
}
