package record_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/hooktest"
	"github.com/heapsim/heapsim/hooks/record"
)

func TestThePublishedSchemaIsCurrent(t *testing.T) {
	hooktest.Golden(t, "../../docs/recording.schema.json", string(record.Schema()))
}

// checker returns the function that checks one line against the schema.
func checker(t *testing.T) func(line string) error {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(record.Schema()))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("urn:recording", document))
	schema, err := compiler.Compile("urn:recording")
	require.NoError(t, err)
	return func(line string) error {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(line))
		require.NoError(t, err)
		return schema.Validate(value)
	}
}

// Each hook is checked once, in the first scenario that promises it.
func TestRealRecordingsSatisfyTheSchema(t *testing.T) {
	check := checker(t)
	var checked [hooks.Count]bool
	for _, scenario := range heapsim.Scenarios() {
		promised, err := hooks.Match(scenario.Hooks...)
		require.NoError(t, err)
		if !slices.ContainsFunc(promised, func(id hooks.ID) bool { return !checked[id] }) {
			continue
		}
		sim, err := heapsim.Prepare(heapsim.Config{Scenario: scenario.Name})
		require.NoError(t, err)
		var out strings.Builder
		w := record.NewWriter(&out, sim.Header("1"))
		sim.Hooks.SubscribeIDs(func(e hooks.Event) {
			if !checked[e.ID()] {
				checked[e.ID()] = true
				w.Write(e)
			}
		}, append(record.DefaultHooks(), promised...)...)
		result, err := sim.Run(t.Context())
		require.NoError(t, err)
		require.NoError(t, w.Close(result.Trailer()))
		for line := range strings.Lines(out.String()) {
			assert.NoError(t, check(line), line)
		}
	}
	assert.NotContains(t, checked, false)
}

func TestTheSchemaRefusesWrongLines(t *testing.T) {
	check := checker(t)
	require.NoError(t, check(strings.Replace(percolate, `"reason"`, `"later":1,"reason"`, 1)))
	for _, line := range []string{
		strings.Replace(percolate, `,"reason":3`, "", 1),
		strings.Replace(percolate, `"reason":3`, `"reason":"3"`, 1),
		strings.Replace(percolate, "PERCOLATE", "PERCOLATOR", 1),
		strings.Replace(header, `"version":1`, `"version":2`, 1),
		`{"end":false}`,
	} {
		assert.Error(t, check(line), line)
	}
}
