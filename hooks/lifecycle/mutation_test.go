package lifecycle_test

import (
	"cmp"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/hooktest"
	"github.com/heapsim/heapsim/hooks/lifecycle"
	"github.com/heapsim/heapsim/hooks/record"
)

// A tally counts the changes of one kind, and names those that were accepted.
type tally struct {
	change   string
	tried    int
	accepted map[string]int
}

func newTally(change string) *tally { return &tally{change: change, accepted: map[string]int{}} }

func (c *tally) add(name string, accepted bool) {
	c.tried++
	if accepted {
		c.accepted[name]++
	}
}

// Every event of every scenario's recording is dropped, doubled, and swapped with the next.
// With -v the test lists the changes that are legal.
func TestRefusesSingleChangesToTheScenarios(t *testing.T) {
	drops := newTally("Drop")
	doubles := newTally("Double")
	swaps := newTally("Swap")
	omitted := slices.DeleteFunc(new(record.Header).Omitted(), func(id hooks.ID) bool { return !id.Info().Chatty })
	for _, scenario := range heapsim.Scenarios() {
		events := hooktest.Record(t, scenario.Config()).Events
		for _, e := range events {
			*e.At() = hooks.Stamp{} // so that only the order can be wrong
		}
		generic := lifecycle.Options{Collector: lifecycle.Generic, Omitted: omitted}
		require.NoError(t, lifecycle.Check(generic, events...), scenario.Name)
		v := lifecycle.New(lifecycle.Options{Collector: scenario.Collector, Omitted: omitted})
		for i, e := range events {
			name := e.ID().Info().Short
			drops.add(name, v.WouldAccept(events[i+1:]))
			doubles.add(name, v.WouldAccept(events[i:i+1], events[i:]))
			if i+1 < len(events) && events[i+1].ID() != e.ID() {
				next := events[i+1]
				swaps.add(name+" "+next.ID().Info().Short, v.WouldAccept([]hooks.Event{next, e}, events[i+2:]))
			}
			require.NoError(t, v.Add(e), scenario.Name)
		}
	}
	drops.judge(t)
	doubles.judge(t)
	swaps.judge(t)
}

// judge holds the share of the changes that were refused to its floor.
func (c *tally) judge(t *testing.T) {
	const leastPercent = 95
	refused := c.tried
	commonestFirst := func(a, b string) int { return cmp.Compare(c.accepted[b], c.accepted[a]) }
	for _, name := range slices.SortedFunc(maps.Keys(c.accepted), commonestFirst) {
		t.Logf("%s: %5d legal: %s", c.change, c.accepted[name], name)
		refused -= c.accepted[name]
	}
	t.Logf("%s: %d of %d refused, %.1f%%", c.change, refused, c.tried, 100*float64(refused)/float64(c.tried))
	percent := 100 * refused / c.tried
	assert.GreaterOrEqual(t, percent, leastPercent, c.change)
}
