package bench_test

import (
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/bench"
	"github.com/heapsim/heapsim/vm"
)

func tiny(seeds int) *bench.Experiment {
	return &bench.Experiment{Config: heapsim.Config{Workload: "binary-trees:depth=4"}, Heaps: []bench.Heap{{Multiple: 2}}, Seeds: seeds}
}

// firstHalf is a shard, since one that is not whole draws no plots.
var firstHalf = bench.Shard{Index: 1, Count: 2}

// sideBySide starts the sweeps together in one folder, and returns how many runs each made.
func sideBySide(t *testing.T, shard bench.Shard, experiments ...*bench.Experiment) (made []int, err error) {
	type outcome struct {
		results *bench.Results
		err     error
	}
	dir, done := t.TempDir(), make(chan outcome)
	for _, e := range experiments {
		go func() {
			results, err := e.Sweep(t.Context(), dir, shard)
			done <- outcome{results, err}
		}()
	}
	for range experiments {
		o := <-done
		err = errors.Join(err, o.err)
		if o.err == nil {
			made = append(made, len(o.results.Rows)-o.results.Resumed)
		}
	}
	return made, err
}

func TestEqualSweepsSideBySideTakeTurns(t *testing.T) {
	for shard, runs := range map[bench.Shard]int{{}: 8, firstHalf: 4} {
		made, err := sideBySide(t, shard, tiny(8), tiny(8))
		require.NoError(t, err)
		assert.ElementsMatch(t, []int{runs, 0}, made)
	}
}

func TestOfDifferentSweepsSideBySideOneIsRefused(t *testing.T) {
	made, err := sideBySide(t, firstHalf, tiny(4), tiny(6))
	assert.ErrorContains(t, err, "holds another experiment (-seeds")
	assert.Len(t, made, 1)
}

func TestAnEditedManifestIsRefused(t *testing.T) {
	dir := t.TempDir()
	_, err := tiny(4).Sweep(t.Context(), dir, firstHalf)
	require.NoError(t, err)
	want := contents(t, dir)
	for pattern, edit := range map[string]string{
		`"runs": 4`:          `"runs": 2`,
		`"(runs|seeds)": 4`:  `"$1": 2`,
		`(depth=4": )\d{7,}`: `${1}9437184`,
	} {
		edited := regexp.MustCompile(pattern).ReplaceAllString(want["experiment.json"], edit)
		require.NoError(t, os.WriteFile(filepath.Join(dir, "experiment.json"), []byte(edited), 0o666))
		_, err = tiny(4).Sweep(t.Context(), dir, firstHalf)
		assert.ErrorContains(t, err, "experiment.json has been changed", pattern)
		_, err = bench.Merge(t.Context(), dir, dir)
		assert.ErrorContains(t, err, "experiment.json has been changed", pattern)
		assert.Equal(t, want["results.csv"], contents(t, dir)["results.csv"])
	}
}

func TestControlCharactersReachNoFile(t *testing.T) {
	const nasty = "a\x1b[2J\x01<b>"
	e := tiny(1)
	e.Config = heapsim.Config{Workload: nasty + "\n", Program: allocateALittle}
	e.Heaps = []bench.Heap{{Bytes: 1 << 20}}
	e.Axes = []bench.Axis{{"default", "-Xverbosegclog:" + nasty}}
	dir := t.TempDir()
	_, err := e.Sweep(t.Context(), dir, bench.Shard{})
	require.NoError(t, err)
	for name, text := range contents(t, dir) {
		switch filepath.Ext(name) {
		case ".svg":
			assertWellFormed(t, name, text)
			fallthrough
		case ".csv", ".txt", ".html":
			assert.NotRegexp(t, "[\x1b\x01]", text, name)
			assert.Contains(t, text, `a\x1b[2J\x01`, name)
		}
	}

	e.Config.Workload = "caf\xe9"
	_, err = e.Sweep(t.Context(), t.TempDir(), bench.Shard{})
	assert.ErrorContains(t, err, "is not UTF-8")
}

func allocateALittle(t *vm.Thread) error {
	for range 3000 {
		t.New(vm.Object(0, 1024))
	}
	return nil
}

func assertWellFormed(t *testing.T, name, text string) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	var err error
	for err == nil {
		_, err = decoder.Token()
	}
	assert.ErrorIs(t, err, io.EOF, name)
}
