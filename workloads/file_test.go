package workloads_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/workloads"
)

func TestExamplesRun(t *testing.T) {
	paths, err := filepath.Glob("examples/*.yaml")
	require.NoError(t, err)
	page, err := os.ReadFile("../docs/workload-files.md")
	require.NoError(t, err)
	for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		paths = append(paths, writeFile(t, "docs.yaml", block[1]))
	}
	require.Greater(t, len(paths), 3)
	for _, path := range paths {
		o := machine{}.run(t, path)
		assert.False(t, o.OutOfMemory, path)
		assert.Positive(t, o.Live.Bytes, path)
	}
}

func TestAFileCarriesItsSettings(t *testing.T) {
	w, err := workloads.Parse("examples/builtin.yaml", 0)
	require.NoError(t, err)
	assert.Equal(t, "optavgpause", w.Collector)
	assert.Equal(t, []string{"-Xmx24m", "-Xgcthreads2"}, w.Options)
	assert.Equal(t, 2, w.CPUs)
	assert.Equal(t, new(uint64(7)), w.Seed)
}

func TestAFileMayGiveNumbersInOtherBases(t *testing.T) {
	const text = "version: 0x1\ndescription: 0x10\ncpus: 0x4\nseed: 010\nheap: 0o100\nworkload: demo"
	p, err := workloads.Read(strings.NewReader(text), "w.yaml")
	require.NoError(t, err)
	assert.Equal(t, &workloads.Plan{Description: "0x10", CPUs: 4, Seed: new(uint64(10)), Heap: 64, Builtin: "demo"}, p)
}

func TestPhasesAndActionsKeepTime(t *testing.T) {
	var at []time.Duration
	var by []string
	o := machine{verify: true, subscribe: func(h *hooks.Hooks) {
		h.SystemGCStart.Subscribe(func(e *hooks.SystemGCStart) {
			at = append(at, time.Duration(e.Time).Truncate(time.Millisecond))
			by = append(by, e.Thread)
		})
	}}.run(t, writeFile(t, "w.yaml", `
version: 1
threads:
  name: night shift
  start: 10ms
  rounds: 2
  phases:
    - {duration: 20ms, rate: 10m, release: true, objects: {size: 1k, model: forever}}
    - {duration: 5ms}
    - {allocate: 10k, objects: {size: 1k, cluster: 5, model: forever}}
actions:
  - {do: system-gc, at: 3ms, every: 30ms}
  - {do: system-gc, at-allocated: 105k}
`))
	const ms = time.Millisecond
	assert.Equal(t, []time.Duration{3 * ms, 3 * ms, 20 * ms, 20 * ms, 33 * ms, 33 * ms}, at, "each is two collections")
	assert.Equal(t, "night shift", by[0])
	assert.InDelta(t, 60*ms, o.Elapsed, float64(ms))
	assert.EqualValues(t, 10+2, o.Live.Objects) // the last phase's, and the table's two arrays
}

func TestBadFilesNameTheLine(t *testing.T) {
	const item = "version: 1\nthreads:\n- phases:\n  - allocate: 1m\n    objects:\n    - "
	const action = item + "size: 64\nactions:\n- "
	bomb := "version: 1\na0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	for text, want := range map[string]string{
		"":                                "the file is empty",
		"- 1":                             "line 1: want lines of the form key: value",
		"workload: demo":                  "line 1: version: missing",
		"version: 2\nnovelty: 1":          "line 1: the file is of version 2",
		"version: 1":                      "line 1: threads: missing",
		"version: 1\nthread: []":          `line 2: unknown key "thread"; did you mean threads?`,
		"version: 1\n\nworkload: gcbenc":  "line 3: unknown workload",
		"version: 1\nseed: 1\nSeed: 2":    `line 3: "seed" is given twice`,
		"version: 1\nseed: [1]":           "line 2: seed: want a single value",
		"version: 1\n\tseed: 1":           "line 2: not valid YAML",
		"version: 1\ns\x00e\x00":          "line 2: the line holds a NUL byte",
		"# a remark\rversion: 1\rcpus: x": "line 3: cpus: ",
		"version: x\nworkload: demo":      `line 1: version: "x" is not a number`,
		"threads:\n\t- name: x":           "line 2: not valid YAML: indent with spaces",
		"```yaml\nversion: 1":             "line 1: not valid YAML: \"```yaml\" has a character",
		"%YAML 1.2\n---\nversion: x":      "line 3: version: ",
		item + "texts: 3":                 "line 6: texts: applies only to type interned-string",
		"version: 1\n---\nversion: 1":     "line 2: a second document",
		"version: 1\nthreads: {count: 2}": "line 2: phases: missing",
		"version: 1\noptions: [-Xgc: x]":  "line 2: options: want JVM options",
		item + "lifetme: 1m":              `line 6: unknown key "lifetme"; did you mean lifetime?`,
		item + "size: 8":                  "line 6: size: 8 is outside the range 16 to 1g",
		item + "size:":                    `line 6: size: "" is not a size`,
		item + "classes: 3":               "line 6: classes: applies only to type class-loader",
		item + "model: fixed":             "line 6: model: needs a lifetime",
		item + "{slots: 0, cluster: 2}":   "line 6: cluster: objects need slots",
		action + "at: 1ms":                "line 8: do: missing",
		action + "do: systemgc":           "did you mean system-gc?",
		action + "do: softmx":             "line 8: size: missing",
		action + "{do: idle, at: 1s, every-allocated: 1m}": "line 8: at: applies only to",
		bomb:          "expands to more than",
		"&a {<<: *a}": "nesting is deeper",
		strings.Repeat("[", 99) + strings.Repeat("]", 99): "nesting is deeper",
		strings.Repeat("[", 500000):                       "not valid YAML",
		strings.Repeat("#", 2*mib):                        "larger than the limit",
	} {
		_, err := workloads.Parse(writeFile(t, "w.yaml", text), 0)
		var input *workloads.InputError
		assert.ErrorAs(t, err, &input, want)
		assert.ErrorContains(t, err, "w.yaml: ")
		assert.ErrorContains(t, err, want)
	}
}
