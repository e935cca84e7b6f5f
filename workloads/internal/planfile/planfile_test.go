package planfile

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/workloads/internal/keys"
	"github.com/heapsim/heapsim/workloads/internal/plan"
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
	want, err := Read(strings.NewReader(clean))
	require.NoError(t, err)
	got, err := Read(strings.NewReader(typed))
	require.NoError(t, err)
	assert.Equal(t, want, got)
	assert.EqualValues(t, 64, got.Plan.Groups[0].Phases[0].Objects[1].Size)
}

func TestEveryKeyIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../../docs/workload-files.md")
	require.NoError(t, err)
	s, file := &section{lists: map[string]bool{}}, new(File)
	file.readSettings(s)
	file.readProgram(s)
	readGroup(s)
	readPhase(s)
	readItem(s)
	readAction(s)
	for _, key := range s.Declared() {
		for _, name := range append([]string{key.Name}, key.Choices...) {
			assert.True(t, bytes.Contains(page, []byte("`"+name+"`")), name)
		}
	}
}

func FuzzRead(f *testing.F) {
	paths, err := filepath.Glob("../../examples/*.yaml")
	require.NoError(f, err)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		file, err := Read(bytes.NewReader(text))
		if err != nil {
			var refusal *keys.Error
			require.ErrorAs(t, err, &refusal)
			return
		}
		assert.LessOrEqual(t, file.Plan.Live(), uint64(plan.MaxBytes))
		assert.True(t, file.Builtin != "" || len(file.Plan.Groups) > 0)
	})
}
