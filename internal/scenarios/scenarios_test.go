package scenarios_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
)

// blank is a field of one hook's payload that has so far been zero.
type blank struct {
	name  string
	index []int
}

// blanks lists the fields that should not always be zero. A structure must be filled under each hook
// that has it, and each of its members under some hook, so a member is named after the structure.
func blanks(owner string, of reflect.Type, described []hooks.Field, index []int) []blank {
	fields := []blank{}
	for _, field := range described {
		if member, _ := of.FieldByName(field.GoName); !field.Zero {
			at := slices.Concat(index, member.Index)
			fields = append(fields, blank{owner + "." + field.Name, at})
			fields = append(fields, blanks(member.Type.Name(), member.Type, field.Fields, at)...)
		}
	}
	return fields
}

func TestScenarios(t *testing.T) {
	// A hook enters at its first event. One that never fires fails the next test.
	var unfilled [hooks.Count][]blank
	filled, ran := map[string]bool{}, 0
	for _, s := range heapsim.Scenarios() {
		t.Run(s.Name, func(t *testing.T) {
			var fired [hooks.Count]bool
			result, err := heapsim.Run(t.Context(), heapsim.Config{Scenario: s.Name, Verify: true, Subscribe: func(h *hooks.Hooks) {
				h.SubscribeAll(func(e hooks.Event) {
					fired[e.ID()] = true
					if unfilled[e.ID()] == nil {
						unfilled[e.ID()] = blanks(e.ID().Info().Short, reflect.TypeOf(e).Elem(), e.ID().Info().Fields, nil)
					}
					unfilled[e.ID()] = slices.DeleteFunc(unfilled[e.ID()], func(b blank) bool {
						if !filled[b.name] && !reflect.ValueOf(e).Elem().FieldByIndex(b.index).IsZero() {
							filled[b.name] = true
						}
						return filled[b.name]
					})
				})
			}})
			require.NoError(t, err)
			ran++
			assert.Equal(t, s.OutOfMemory, result.Outcome == heapsim.OutOfMemory, "out of memory")
			assert.Empty(t, result.Warnings)
			for _, info := range hooks.Catalogue() {
				if fired[info.ID] && slices.Contains(hooks.IDInitialized.Info().Policies, result.Collector) {
					assert.Contains(t, info.Policies, result.Collector, "the catalogue's policies for %s", info.Short)
				}
			}
			for _, name := range s.Hooks {
				id, known := hooks.Lookup(name)
				require.True(t, known, name)
				assert.Equal(t, id.Info().Short, name)
				assert.True(t, fired[id], "%s did not fire", name)
			}
		})
	}
	if ran < len(heapsim.Scenarios()) {
		return // -run chose some, or one failed
	}
	var alwaysZero []string
	for _, b := range slices.Concat(unfilled[:]...) {
		if !filled[b.name] && !slices.Contains(alwaysZero, b.name) {
			alwaysZero = append(alwaysZero, b.name)
		}
	}
	assert.Empty(t, alwaysZero, "these fields are zero in every event of every scenario")
}

func TestEveryHookHasAScenario(t *testing.T) {
	var lacking []string
	for _, info := range hooks.Catalogue() {
		if !slices.ContainsFunc(heapsim.Scenarios(), func(s heapsim.Scenario) bool { return slices.Contains(s.Hooks, info.Short) }) {
			lacking = append(lacking, info.Short)
		}
	}
	assert.Empty(t, lacking)
}

func TestScenariosHaveNamesOfTheirOwn(t *testing.T) {
	seen := map[string]bool{}
	for _, s := range heapsim.Scenarios() {
		assert.Regexp(t, `^[a-z0-9]+(-[a-z0-9]+)*$`, s.Name, "it must serve as a file name")
		assert.False(t, seen[s.Name], "%s is there twice", s.Name)
		assert.NotEmpty(t, s.Summary, s.Name)
		seen[s.Name] = true
	}
}
