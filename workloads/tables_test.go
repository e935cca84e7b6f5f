package workloads_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/hooks"
)

func TestItemsFillTheWeakTables(t *testing.T) {
	var last hooks.ReferenceStats
	m := machine{verify: true, subscribe: func(h *hooks.Hooks) {
		h.MarkEnd.Subscribe(func(e *hooks.MarkEnd) { last = e.MarkStats.References })
	}}
	o := m.run(t, writeFile(t, "w.yaml", `
version: 1
threads:
  phases:
    - {allocate: 64k, objects: {type: interned-string, texts: 7, model: forever}}
    - {allocate: 640, objects: {type: monitor, model: forever}}
actions: {do: system-gc, at-allocated: 66176}
`))
	assert.EqualValues(t, 1024, o.values["calls of intern"])
	assert.Equal(t, hooks.TableCounts{Candidates: 7}, last.Strings)
	assert.Equal(t, hooks.TableCounts{Candidates: 10}, last.Monitors)

	o = m.run(t, "mixed:threads=2,live=0,old=0,total=2m,interned=10%,monitors=10%,texts=50,system-gc=1m")
	assert.InEpsilon(t, o.values["monitors"], o.values["calls of intern"], 0.15)
	assert.EqualValues(t, 50, last.Strings.Candidates)
}
