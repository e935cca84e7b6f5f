package bench_test

import (
	"context"
	"encoding/csv"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/bench"
	"github.com/heapsim/heapsim/hooks"
)

// small has 12 runs, of which nogc's are out of memory.
func small(jobs int) *bench.Experiment {
	return &bench.Experiment{
		Config:     heapsim.Config{Workload: "lifetimes:model=exponential,mean=512k,size=1k,total=12m"},
		Collectors: []string{"gencon", "optthruput", "nogc"}, Heaps: []bench.Heap{{Bytes: 8 << 20}, {Multiple: 4}}, Seeds: 2, Jobs: jobs,
	}
}

// contents has every file of a folder but the notes of which shards ran there.
func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(name, "shards/") {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func TestASweepIsTheSameHoweverItIsRun(t *testing.T) {
	sweep := func(t *testing.T, e *bench.Experiment, dir string, shard bench.Shard) *bench.Results {
		results, err := e.Sweep(t.Context(), dir, shard)
		require.NoError(t, err)
		return results
	}
	whole := t.TempDir()
	rows := sweep(t, small(1), whole, bench.Shard{}).Rows
	require.Len(t, rows, 12)
	assert.Equal(t, heapsim.OutOfMemory, rows[11].Outcome)
	want := contents(t, whole)
	require.Contains(t, want, "frontier.png")
	assert.Equal(t, 2, strings.Count(want["frontier.svg"], ">4x<"), "each point has its heap")
	same := func(t *testing.T, dir string) {
		got := contents(t, dir)
		assert.Len(t, got, len(want))
		for name, data := range want {
			assert.Zero(t, strings.Compare(data, got[name]), "%s differs", name)
		}
	}

	t.Run("shards side by side in one folder, on many jobs", func(t *testing.T) {
		dir, done := t.TempDir(), make(chan error)
		for i := range 2 {
			go func() {
				_, err := small(3).Sweep(t.Context(), dir, bench.Shard{Index: i + 1, Count: 2})
				done <- err
			}()
		}
		assert.NoError(t, <-done)
		assert.NoError(t, <-done)
		same(t, dir)
	})

	t.Run("shards merged", func(t *testing.T) {
		var dirs []string
		for i := range 5 {
			dirs = append(dirs, t.TempDir())
			sweep(t, small(2), dirs[i], bench.Shard{Index: i + 1, Count: 5})
		}
		out := filepath.Join(t.TempDir(), "out")
		_, err := bench.Merge(t.Context(), out, dirs[4], dirs[2], dirs[0])
		assert.EqualError(t, err, "5 of 12 runs are missing, from shard 2/5, shard 4/5")
		assert.NoDirExists(t, out)
		_, err = bench.Merge(t.Context(), out, append(dirs, dirs[0])...)
		require.NoError(t, err)
		same(t, out)
	})

	t.Run("stopped, damaged and resumed", func(t *testing.T) {
		dir := t.TempDir()
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		e := small(1)
		e.Progress = func(stage string, done, _ int) {
			if stage == "runs" && done == 7 {
				stop()
			}
		}
		_, err := e.Sweep(ctx, dir, bench.Shard{})
		require.ErrorIs(t, err, context.Canceled)
		for name, data := range map[string]string{
			"runs/.000008.json.0-of-0.tmp": "{", // as a kill leaves it
			"runs/000002.json":             "",  // as a power cut may
			"runs/000003.json":             strings.Replace(want["runs/000003.json"], `"seed":0`, `"seed":9`, 1),
		} {
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(data), 0o666))
		}
		var runs atomic.Int64
		e = small(2)
		e.Config.Subscribe = func(h *hooks.Hooks) { h.Initialized.Subscribe(func(*hooks.Initialized) { runs.Add(1) }) }
		assert.Equal(t, 5, sweep(t, e, dir, bench.Shard{}).Resumed)
		assert.EqualValues(t, 7, runs.Load(), "neither a finished run nor the search for the minimum is repeated")
		same(t, dir)
	})

	t.Run("another experiment", func(t *testing.T) {
		for difference, change := range map[string]func(*bench.Experiment){
			"-seeds: 2, not 3": func(e *bench.Experiment) { e.Seeds = 3 },
			"-oracle":          func(e *bench.Experiment) { e.Oracle = true },
			"-heaps":           func(e *bench.Experiment) { e.Heaps = e.Heaps[:1] },
			"-gc-speed 2":      func(e *bench.Experiment) { e.Config.GCSpeed = 2 },
		} {
			e := small(1)
			change(e)
			_, err := e.Sweep(t.Context(), whole, bench.Shard{})
			assert.ErrorContains(t, err, difference)
		}
		same(t, whole)
	})
}

func TestTheWorkloadDoesNotShrinkWithTheHeap(t *testing.T) {
	e := bench.Experiment{
		Config: heapsim.Config{Workload: "demo:total=1m", StopAfter: 1000},
		Heaps:  []bench.Heap{{Bytes: 2 << 20}, {Bytes: 64 << 20}}, Axes: []bench.Axis{{"default", "total=2m -cpus=2"}},
	}
	results, err := e.Run(t.Context())
	require.NoError(t, err)
	var workloads []string
	for _, row := range results.Rows {
		workloads = append(workloads, row.Workload)
	}
	assert.Equal(t, []string{"demo:live=8m,total=1m", "demo:live=8m,total=1m", "demo:live=8m,total=2m", "demo:live=8m,total=2m"}, workloads)
	assert.EqualValues(t, 2, results.Rows[3].CPUs)
}

func TestAHeapOptionIsKnownInEverySpellingAndInNoOther(t *testing.T) {
	for option, want := range map[string]string{
		"-Xmso256k":              "-Xmso256k -Xms8m -Xmx8m",
		"-Xmxcl100":              "-Xmxcl100 -Xms8m -Xmx8m",
		"-Xms4m":                 "-Xms4m -Xmx8m",
		"-XX:InitialHeapSize=4m": "-XX:InitialHeapSize=4m -Xmx8m",
	} {
		e := bench.Experiment{Config: heapsim.Config{Program: allocateALittle, Options: []string{option}}, Heaps: []bench.Heap{{Bytes: 8 << 20}}}
		results, err := e.Run(t.Context())
		require.NoError(t, err, option)
		assert.Equal(t, strings.Fields(want), results.Rows[0].Config().Options)
	}

	bounded := heapsim.Config{Collector: "nogc", Program: allocateALittle, Options: []string{"-XX:MaxHeapSize=2m"}}
	_, err := bench.MinHeap(t.Context(), bounded, 0)
	assert.ErrorIs(t, err, bench.ErrNoHeap)
}

func TestUsersTextStaysText(t *testing.T) {
	const name = `=<script>"a",b</script>`
	own := heapsim.Collectors()[0]
	own.Name = name
	e := bench.Experiment{Config: churn(name), Axes: []bench.Axis{{"-Xmn1m"}}}
	e.Config.Collectors = []heapsim.Collector{own}
	results, err := e.Run(t.Context())
	require.NoError(t, err)
	var table, page strings.Builder
	require.NoError(t, results.WriteCSV(&table))
	require.NoError(t, results.WriteHTML(&page))
	lines, err := csv.NewReader(strings.NewReader(table.String())).ReadAll()
	require.NoError(t, err)
	assert.Subset(t, lines[1], []string{"'" + name, "'-Xmn1m"})
	assert.Contains(t, page.String(), "&lt;script&gt;")
	assert.NotContains(t, page.String(), "<script")
}

func TestMinHeapIsTheEdge(t *testing.T) {
	config := heapsim.Config{Collector: "semispace", Workload: "lifetimes:model=fixed,mean=2200k,size=1k,total=8m"}
	found, err := bench.MinHeap(t.Context(), config, 0)
	require.NoError(t, err)
	assert.EqualValues(t, 5<<20, found.Bytes, "twice what is live, rounded up")

	config.Options = []string{"-Xmx4m"}
	_, err = bench.MinHeap(t.Context(), config, 0)
	assert.ErrorIs(t, err, bench.ErrNoHeap)

	config.Collector, config.Options = "", nil
	e := bench.Experiment{Config: config, Collectors: []string{"semispace", "refcount"}, Heaps: []bench.Heap{{Multiple: 2}}}
	results, err := e.Run(t.Context())
	require.NoError(t, err)
	for _, row := range results.Rows {
		assert.EqualValues(t, 6<<20, row.MaxHeapBytes, "twice refcount's minimum")
	}
}

func TestParseShard(t *testing.T) {
	slurm := func(id, first, last, count string) map[string]string {
		return map[string]string{"SLURM_ARRAY_TASK_ID": id, "SLURM_ARRAY_TASK_MIN": first, "SLURM_ARRAY_TASK_MAX": last, "SLURM_ARRAY_TASK_COUNT": count}
	}
	for _, c := range []struct {
		text string
		env  map[string]string
		want string
	}{
		{"2/3", nil, "2/3"},
		{"0/3", nil, "0/3 is not I/N"}, {"4/3", nil, "4/3 is not I/N"}, {"2", nil, "2 is not I/N"}, {"auto/x", nil, "auto/x is not I/N"},
		{"auto", nil, "auto needs"},
		{"auto", slurm("0", "0", "3", "4"), "1/4"}, {"auto", slurm("4", "1", "4", "4"), "4/4"},
		{"auto", slurm("5", "2", "5", "2"), "the Slurm array has gaps"}, {"auto/8", slurm("5", "2", "5", "2"), "5/8"},
		{"auto/4", map[string]string{"JOB_COMPLETION_INDEX": "0"}, "1/4"},
		{"auto", map[string]string{"JOB_COMPLETION_INDEX": "3", "JOB_COMPLETIONS": "4"}, "4/4"},
		{"auto", map[string]string{"JOB_COMPLETION_INDEX": "3"}, "JOB_COMPLETIONS is"},
	} {
		shard, err := bench.ParseShard(c.text, func(name string) string { return c.env[name] })
		if len(c.want) == len("I/N") {
			assert.NoError(t, err)
			assert.Equal(t, c.want, shard.String())
		} else {
			assert.ErrorContains(t, err, c.want)
		}
	}
}

func TestParseAxis(t *testing.T) {
	for text, want := range map[string]bench.Axis{
		"-Xmn=4m, default":      {"-Xmn4m", "default"},
		"-Xgc:scvTenureAge=1,4": {"-Xgc:scvTenureAge=1", "-Xgc:scvTenureAge=4"},
		"-Xgcpolicy:=nogc":      {"-Xgcpolicy:nogc"},
		"-gc-speed=0.5":         {"-gc-speed=0.5"},
		"live=8m":               {"live=8m"},
		"live":                  nil,
		"live=8m,":              nil,
	} {
		got, err := bench.ParseAxis(text)
		assert.Equal(t, want, got)
		assert.Equal(t, want == nil, err != nil, text)
	}
}
