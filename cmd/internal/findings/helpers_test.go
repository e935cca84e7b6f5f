package findings_test

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/findings"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

// logged is a run, with the findings from its log in each format.
type logged struct {
	heapsim.Summary
	current, old []findings.Finding
}

func simulate(t *testing.T, config heapsim.Config) logged {
	var current, old bytes.Buffer
	var logs []*verbose.Log
	config.Subscribe = func(h *hooks.Hooks) {
		logs = append(logs,
			verbose.Attach(h, &current, verbose.Options{Format: verbose.XML}),
			verbose.Attach(h, &old, verbose.Options{Format: verbose.Old}))
	}
	result, err := heapsim.Run(t.Context(), config)
	require.NoError(t, err)
	for _, log := range logs {
		require.NoError(t, log.Close())
	}
	return logged{result.Summary, read(t, &current), read(t, &old)}
}

// read returns the findings of a log's first run.
func read(t *testing.T, log io.Reader) []findings.Finding {
	reader, err := verbose.NewReader(verbose.Input{Name: "log", Reader: log})
	require.NoError(t, err)
	run, err := reader.Next()
	require.NoError(t, err)
	h := hooks.New()
	watcher := findings.Watch(h)
	run.OnHeartbeat = watcher.Heartbeat
	require.NoError(t, run.Replay(h))
	found := watcher.Findings()
	requireWellFormed(t, found)
	return found
}

func requireWellFormed(t *testing.T, found []findings.Finding) {
	require.NotNil(t, found)
	for _, f := range found {
		assert.NotEmpty(t, f.Summary, f.Kind)
		assert.NotEmpty(t, f.Advice, f.Kind)
		assert.NotEmpty(t, f.Evidence, f.Kind)
		assert.LessOrEqual(t, len(f.Evidence), 5, f.Kind)
		assert.NotRegexp(t, `NaN|Inf|%!`, f.Summary)
		for name, value := range f.Figures {
			assert.GreaterOrEqual(t, value, int64(0), "%s of %s", name, f.Kind)
		}
	}
}

// kinds lists the findings in their order, with spaces between.
func kinds(found []findings.Finding) string {
	var list []string
	for _, f := range found {
		list = append(list, f.Kind)
	}
	return strings.Join(list, " ")
}

// find returns the zero Finding if the kind is missing.
func find(found []findings.Finding, kind string) findings.Finding {
	for _, f := range found {
		if f.Kind == kind {
			return f
		}
	}
	return findings.Finding{}
}

// leakRatio is the rate found over the truth, which is what the run leaked over its length. It is 0 for no leak.
func (l logged) leakRatio(found []findings.Finding, steadyBytes uint64) float64 {
	truth := float64(l.LiveBytes-steadyBytes) / (float64(l.ElapsedNs) / 1e9)
	return float64(find(found, "leak").Figures["bytesPerSecond"]) / truth
}
