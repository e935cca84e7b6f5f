package workloads

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/vm"
)

const fittedFile = `version: 1
memory: 2g
container: true
costs: [markObject=60ns]
threads:
  phases:
    - {allocate: 1m, objects: [{name: brief}, {name: old, lifetime: 1m}]}
    - {duration: 1ms}
    - {allocate: 1m, objects: [{name: old, lifetime: 2m}]}
alternatives:
  - {name: stays, set: [threads.0.phases.*.objects.old.lifetime=1g]}
  - {name: astray, set: [threads.0.phases.*.objects.young.lifetime=1g]}
`

func TestAnAlternativeChangesEveryPhaseThatHasTheItem(t *testing.T) {
	plan, _, err := readText(strings.NewReader(fittedFile), "app.yaml")
	require.NoError(t, err)
	changed, err := plan.Alternative("stays")
	require.NoError(t, err)
	phases := changed.Threads[0].Phases
	assert.Equal(t, []uint64{0, 1 << 30, 1 << 30}, []uint64{phases[0].Objects[0].Lifetime, phases[0].Objects[1].Lifetime, phases[2].Objects[0].Lifetime})
	assert.Empty(t, changed.Alternatives)
	assert.EqualValues(t, 1<<20, plan.Threads[0].Phases[0].Objects[1].Lifetime)

	_, err = plan.Alternative("astray")
	require.ErrorContains(t, err, `the alternative "astray"`)
	_, err = plan.Alternative("stay")
	require.ErrorContains(t, err, "stays")
}

func TestAlternativesNeedDifferentNames(t *testing.T) {
	for _, rename := range []*strings.Replacer{
		strings.NewReplacer("astray", "Stays"), strings.NewReplacer("name: stays, ", "", "name: astray, ", ""),
	} {
		_, err := Read(strings.NewReader(rename.Replace(fittedFile)), "app.yaml")
		assert.ErrorContains(t, err, "app.yaml: line 10: alternatives: two have the name")
	}
}

func TestAFileDescribesItsMachine(t *testing.T) {
	plan, _, err := readText(strings.NewReader(fittedFile), "app.yaml")
	require.NoError(t, err)
	workload, err := plan.Workload("app.yaml")
	require.NoError(t, err)
	want := vm.DefaultCosts()
	want.MarkObject = 60 * vm.Nanosecond
	assert.Equal(t, &want, workload.Costs)
	assert.EqualValues(t, 2<<30, workload.Memory)
	assert.True(t, workload.Container)

	_, _, err = readText(strings.NewReader(strings.Replace(fittedFile, "markObject", "markThing", 1)), "app.yaml")
	require.ErrorContains(t, err, "app.yaml: line 4: costs")
}
