package workloads

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/workloads/internal/plan"
	"github.com/heapsim/heapsim/workloads/internal/yamlmap"
)

func TestSpellingsReadAlike(t *testing.T) {
	const clean = `version: 1
options: [-Xmx8m, -Xloa]
threads:
- count: 1000
  phases:
  - duration: 1500us
    rate: 1m
    release: true
    objects:
    - {type: finalizable, resurrect: 0.07, size: 32}
    - {type: finalizable, resurrect: 0.07, size: 64}
`
	const typed = "---\r\n# remark\r\nVersion: 1.0\t\r\n\t\r\noptions:\u00a0-Xmx8m  -Xloa\r\n" + `THREADS:
  count: "1_000"
  phases:
    Duration: 1.5 ms
    rate: 1 MB/s
    release: Yes
    objects:
    - &first {type: Finalizable, resurrect: 7 %, size: 32}
    - {size: 64, <<: *first}
---
`
	want, err := Read(strings.NewReader(clean), "clean")
	require.NoError(t, err)
	got, err := Read(strings.NewReader(typed), "typed")
	require.NoError(t, err)
	assert.Equal(t, want, got)
	assert.EqualValues(t, 64, got.Threads[0].Phases[0].Objects[1].Size)
}

func TestEveryKeyIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../docs/workload-files.md")
	require.NoError(t, err)
	var declared []Key
	for _, describe := range []func(*yamlmap.Mapping){
		new(Plan).bindSettings, new(Plan).bindProgram,
		new(ThreadGroup).bind, new(Phase).bind, new(Item).bind, new(Action).bind,
	} {
		// An empty mapping may be refused, but its keys are declared all the same.
		_, _ = yamlmap.Bind(nil, func(m *yamlmap.Mapping) {
			describe(m)
			declared = append(declared, m.Declared()...)
		})
	}
	require.Greater(t, len(declared), 40)
	for _, key := range declared {
		for _, name := range append([]string{key.Name}, key.Choices...) {
			assert.True(t, bytes.Contains(page, []byte("`"+name+"`")), name)
		}
	}
}

func FuzzRead(f *testing.F) {
	paths, err := filepath.Glob("examples/*.yaml")
	require.NoError(f, err)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		p, err := Read(bytes.NewReader(text), "fuzz")
		if err != nil {
			var refusal *InputError
			require.ErrorAs(t, err, &refusal)
			return
		}
		w, err := p.Workload("fuzz")
		require.NoError(t, err)
		assert.LessOrEqual(t, w.Heap, uint64(plan.MaxBytes))

		var written bytes.Buffer
		if err := p.Write(&written); err != nil {
			require.ErrorContains(t, err, "larger than the limit") // once its aliases are spelled out
			return
		}
		again, err := Read(&written, "written")
		require.NoError(t, err)
		assert.Equal(t, p, again)
	})
}
