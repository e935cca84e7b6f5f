package repotest

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks/record"
)

// The files in testdata are as the release wrote them. Never write them again: add a folder for a new format version.
func stored(names ...string) string {
	return filepath.Join("testdata", release, filepath.Join(names...))
}

func decode(t *testing.T, text string) (value map[string]any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&value))
	return value
}

// assertKeeps checks that an object has every field of an older one. It may have more.
func assertKeeps(t *testing.T, old, now map[string]any, where string) {
	for key, value := range old {
		if inner, nested := value.(map[string]any); nested {
			innerNow, _ := now[key].(map[string]any)
			assertKeeps(t, inner, innerNow, where+"."+key)
		} else {
			assert.Equal(t, value, now[key], where+"."+key)
		}
	}
}

// rewrite reads a recording into events, and writes those out again.
func rewrite(t *testing.T, recording string) string {
	reader, err := record.NewReader(strings.NewReader(recording))
	require.NoError(t, err)
	var out bytes.Buffer
	writer := record.NewWriter(&out, reader.Header)
	for {
		event, err := reader.Next()
		if errors.Is(err, io.EOF) {
			require.NoError(t, writer.Close(reader.Trailer))
			return out.String()
		}
		require.NoError(t, err)
		writer.Write(event)
	}
}

func TestReleasedRecordingsOpenWhole(t *testing.T) {
	for _, policy := range strings.Fields("gencon optthruput optavgpause nogc balanced metronome semispace refcount") {
		t.Run(policy, func(t *testing.T) {
			path := stored("recordings", policy+".jsonl")
			old := slices.Collect(strings.Lines(readFile(t, path)))
			now := slices.Collect(strings.Lines(rewrite(t, readFile(t, path))))
			require.Len(t, now, len(old))
			for i := 1; i < len(old); i++ {
				assertKeeps(t, decode(t, old[i]), decode(t, now[i]), old[i][:40])
			}

			sim(t, "validate", path)
			var trailer struct{ Summary heapsim.Summary }
			require.NoError(t, json.Unmarshal([]byte(old[len(old)-1]), &trailer))
			pauseLines := firstGroups(`^ *(\d+) `, sim(t, "replay", path))
			assert.Len(t, pauseLines, int(trailer.Summary.Pauses))

			var header record.Header
			require.NoError(t, json.Unmarshal([]byte(old[0]), &header))
			assert.Equal(t, policy, decode(t, sim(t, append(header.Args, "-json")...))["collector"], "its arguments run again")
		})
	}
}

func TestReleasedWorkloadFilesOpenWhole(t *testing.T) {
	// The time and the bytes follow the cost model and the objects' layout, which may be corrected.
	for name, want := range map[string]struct {
		collector string
		seed      uint64
		options   []string
		leastMiB  uint64
	}{
		"server.yaml":     {"gencon", 1, []string{"-Xms64m", "-Xmx64m", "-Xmn16m"}, 100},
		"java-layer.yaml": {"gencon", 0, []string{"-Xms16m", "-Xmx16m", "-XX:+IdleTuningGcOnIdle"}, 24},
		"builtin.yaml":    {"optavgpause", 7, []string{"-Xmx24m", "-Xgcthreads2"}, 10},
	} {
		run, err := heapsim.Prepare(heapsim.Config{Workload: stored("workloads", name)})
		require.NoError(t, err, name)
		assert.Equal(t, want.collector, run.Collector, name)
		assert.Equal(t, want.seed, run.Seed, name)
		assert.Equal(t, want.options, run.Options, name)
		result, err := run.Run(t.Context())
		require.NoError(t, err, name)
		assert.Equal(t, heapsim.Completed, result.Outcome, name)
		assert.GreaterOrEqual(t, result.AllocatedBytes, want.leastMiB<<20, name)
	}
}

func TestReleasedCostFileOpensWhole(t *testing.T) {
	const setting = `^(\w+: \d+\w+)`
	old := firstGroups(setting, readFile(t, stored("costs.yaml")))
	require.NotEmpty(t, old)
	assert.Subset(t, firstGroups(setting, sim(t, "costs", "-costs", stored("costs.yaml"))), old)
}

func readRows(t *testing.T, path string) (rows []map[string]any) {
	table, err := csv.NewReader(strings.NewReader(readFile(t, path))).ReadAll()
	require.NoError(t, err)
	for _, cells := range table[1:] {
		row := map[string]any{}
		for i, column := range table[0] {
			row[column] = cells[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestReleasedShardsMergeWhole(t *testing.T) {
	merged := filepath.Join(t.TempDir(), "merged")
	sim(t, "merge", "-out", merged, stored("sweep", "shard-1"), stored("sweep", "shard-2"))
	old, now := readRows(t, stored("sweep", "merged-results.csv")), readRows(t, filepath.Join(merged, "results.csv"))
	require.Len(t, now, len(old))
	for i := range old {
		assertKeeps(t, old[i], now[i], "results.csv")
	}
}
