package damage_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/cmd/internal/damage"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/internal/reference"
	"github.com/heapsim/heapsim/verbose"
)

const (
	header = "<?xml version=\"1.0\" ?>\n\n<verbosegc version=\"1\">\n\n"
	start  = "<exclusive-start id=\"1\">\n  <response-info lastname=\"main\" />\n</exclusive-start>\n"
	end    = "<exclusive-end id=\"2\" />\n"
	footer = "</verbosegc>\n"
	clean  = header + start + end + start + end + footer
)

func apply(t *testing.T, name string, at int) (damage.Result, error) {
	t.Helper()
	log, err := damage.Parse([]byte(clean))
	require.NoError(t, err)
	kind, err := damage.Named(name)
	require.NoError(t, err)
	return kind.Apply(log, damage.Options{At: at})
}

func TestEachKindLeavesWhatItSays(t *testing.T) {
	for _, c := range []struct {
		kind         string
		at           int
		text         string
		starts, ends int
	}{
		{"no-footer", 0, header + start + end + start + end, 2, 2},
		{"cut-stanza", 0, header + start + end + start, 2, 1},
		{"cut-stanza", 2, header + start + end, 1, 1},
		{"cut-line", 0, header + start + end + "<exclusive-start id=\"1\">\n", 1, 1},
		{"cut-line", 7, header + start, 1, 0},
		{"cut-byte", 0, header + start + end + "<exclusive-star", 1, 1},
		{"cut-byte", len(header+start) - 2, header + start[:len(start)-2], 0, 0},
		{"two-runs", 0, clean + clean, 4, 4},
		{"crlf", 0, strings.ReplaceAll(clean, "\n", "\r\n"), 2, 2},
		{"control-character", 0, strings.Replace(clean, "main", "&#x1;main", 1), 2, 2},
	} {
		got, err := apply(t, c.kind, c.at)
		require.NoError(t, err, c.kind)
		assert.Equal(t, c.text, string(got.Text), c.kind)
		assert.Equal(t, c.starts, got.Stanzas["exclusive-start"], c.kind)
		assert.Equal(t, c.ends, got.Pauses, c.kind)
	}
}

func TestALogWithCRAloneIsDamagedInTheSamePlaces(t *testing.T) {
	withCR := func(text string) string { return strings.ReplaceAll(text, "\n", "\r") }
	log, err := damage.Parse([]byte(withCR(clean)))
	require.NoError(t, err)
	for _, kind := range damage.Kinds() {
		want, err := apply(t, kind.Name, 0)
		require.NoError(t, err)
		got, err := kind.Apply(log, damage.Options{})
		require.NoError(t, err)
		assert.Equal(t, withCR(string(want.Text)), withCR(string(got.Text)), kind.Name)
	}
}

func TestOnlyOtherLineEndsLeaveALogWellFormed(t *testing.T) {
	for _, kind := range damage.Kinds() {
		got, err := apply(t, kind.Name, 0)
		require.NoError(t, err)
		assert.NotEqual(t, clean, string(got.Text), kind.Name)
		assert.Equal(t, kind.Name == "crlf", got.WellFormed, kind.Name)
	}
}

func TestEveryKindTakesEveryRealLog(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(reference.Path(t, "reference/logs"), "*-*"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		log, err := damage.Parse(text)
		require.NoError(t, err, path)
		for _, kind := range damage.Kinds() {
			got, err := kind.Apply(log, damage.Options{})
			require.NoError(t, err, "%s of %s", kind.Name, path)
			assert.Equal(t, got.Pauses, pausesRead(t, got.Text), "%s of %s", kind.Name, path)
		}
	}
}

func pausesRead(t *testing.T, text []byte) int {
	reader, err := verbose.NewReader(verbose.Input{Reader: bytes.NewReader(text)})
	require.NoError(t, err)
	h := hooks.New()
	counted := stats.New(h, stats.Options{Bounded: true})
	for run, err := reader.Next(); err == nil; run, err = reader.Next() {
		require.NoError(t, run.Replay(h))
	}
	return int(counted.PauseCount)
}

func TestBadRequests(t *testing.T) {
	_, err := apply(t, "cut-stanza", 5)
	require.EqualError(t, err, "cannot cut after 5 stanzas: this log allows 1 to 4")
	_, err = apply(t, "crlf", 5)
	require.EqualError(t, err, "crlf takes no position")
	_, err = damage.Named("cut-lines")
	require.ErrorContains(t, err, "did you mean cut-line?")
	_, err = damage.Parse([]byte("pause 1: scavenge\n"))
	require.ErrorContains(t, err, "not a verbose GC log")
}

func FuzzDamage(f *testing.F) {
	f.Add([]byte(clean), 0)
	f.Add([]byte("<verbosegc><con event=\"collection\"/></verbosegc>"), 1)
	f.Fuzz(func(t *testing.T, text []byte, at int) {
		log, err := damage.Parse(text)
		if err != nil {
			return
		}
		for _, kind := range damage.Kinds() {
			if got, err := kind.Apply(log, damage.Options{At: at}); err == nil && kind.Unit != "" {
				assert.Equal(t, text[:len(got.Text)], got.Text)
				assert.LessOrEqual(t, got.Pauses, log.Found().Pauses)
			}
		}
	})
}
