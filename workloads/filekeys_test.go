package workloads

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const fileWithAliases = `version: 1
threads:
  - name: http
    phases:
      - &serve {name: serve, allocate: 1m, objects: [{size: 32}, {size: 48}]}
      - *serve
      - {<<: *serve, name: rest, allocate: 2m}
  - name: batch
    phases: {allocate: 3m, objects: {size: 64}}
`

func TestAPathChangesOnlyItsOwnPlace(t *testing.T) {
	for pair, change := range map[string]func(*Plan){
		"heap=8m":                                   func(p *Plan) { p.Heap = 8 << 20 },
		"Threads.HTTP.count=3":                      func(p *Plan) { p.Threads[0].Count = 3 },
		"threads[0].phases[0].allocate=5m":          func(p *Plan) { p.Threads[0].Phases[0].Allocate = 5 << 20 },
		"threads.0.phases.1.objects.1.size=80":      func(p *Plan) { p.Threads[0].Phases[1].Objects[1].Size = 80 },
		"threads.0.phases.rest.objects.0.size=80":   func(p *Plan) { p.Threads[0].Phases[2].Objects[0].Size = 80 },
		"threads.batch.phases.0.objects.0.size=128": func(p *Plan) { p.Threads[1].Phases[0].Objects[0].Size = 128 },
		"threads.*.rounds=2":                        func(p *Plan) { p.Threads[0].Rounds, p.Threads[1].Rounds = 2, 2 },
	} {
		want, root, err := readText(strings.NewReader(fileWithAliases), "app.yaml")
		require.NoError(t, err)
		change(want)
		got, _, err := setFileKeys(root, "app.yaml", []string{pair})
		require.NoError(t, err, pair)
		assert.Equal(t, want, got, pair)
	}
}

func TestAPathReachesTheKeysOfAFilesBuiltInWorkload(t *testing.T) {
	_, root, err := readText(strings.NewReader("version: 1\nworkload: splay:keys=10,runs=5"), "app.yaml")
	require.NoError(t, err)
	got, _, err := setFileKeys(root, "app.yaml", []string{"workload.keys=20"})
	require.NoError(t, err)
	assert.Equal(t, "splay:keys=20,runs=5", got.Builtin)
}

func TestAWrongPathOrValueIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "app.yaml")
	require.NoError(t, os.WriteFile(path, []byte(fileWithAliases), 0o666))
	for pairs, problem := range map[string]string{
		"thraeds.0.count=2":    `unknown key "thraeds"; did you mean threads?`,
		"threads.htpp.count=2": `unknown entry "htpp"; did you mean http? (known: http, batch, 0, 1)`,
		"threads.2.count=2":    `unknown entry "2"`,
		"threads.0.cuont=2":    `unknown key "cuont"; did you mean count?`,
		"threads.0.count=0":    "count: 0 is outside the range",
		"version.major=2":      `"1" is a single value`,
		"threads..count=2":     "want PATH=VALUE",
		"heap":                 "want PATH=VALUE",
	} {
		_, err := Parse(path+":"+pairs, 0)
		var input *InputError
		assert.ErrorAs(t, err, &input, pairs)
		assert.ErrorContains(t, err, "app.yaml: "+pairs+": "+problem)
	}
	_, err := Parse(path+":heap=8m,heap=9m", 0)
	assert.ErrorContains(t, err, "heap=9m: the path is given twice")

	w, err := Parse(path+":heap=8m", 0)
	require.NoError(t, err)
	assert.Equal(t, path+":heap=8m", w.Name)
	assert.Equal(t, []string{path}, w.Inputs)
}
