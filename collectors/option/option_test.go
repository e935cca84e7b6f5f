package option_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/setup"
)

var (
	own     = option.NewGroup("Own")
	reserve = own.Size("-Xgc:reserve=", "Bytes kept free").Default(1 << 20).NotAbove(option.Xmx)
	weight  = own.Decimal("-Xgc:weight=", "A weight").Default(0.5)
	lazy    = own.Switch("-Xlazy", "Sweep lazily").Default(true).UndoneBy("-Xnolazy")
	order   = own.Word("-Xgc:order=", "Scan order", "depth", "breadth").Shorthand("-Xdeep", "depth")
	age     = own.Count("-Xgc:scvTenureAge=", "The same name as gencon's")
	minTime = option.Xmint.DefaultFor("own", own, 7)
)

func parse(t *testing.T, line string) *option.Set {
	set, err := setup.Parse(strings.Fields(line), own)
	require.NoError(t, err)
	return set
}

func TestAnOptionGivesItsValueOrItsDefault(t *testing.T) {
	for _, none := range []*option.Set{nil, parse(t, "")} {
		assert.EqualValues(t, 1<<20, reserve.Get(none))
		assert.EqualValues(t, 3, reserve.Or(none, 3))
		assert.Equal(t, 0.5, weight.Get(none))
		assert.True(t, lazy.Get(none))
		assert.False(t, lazy.Given(none))
		assert.Equal(t, 7, minTime.Get(none))
		assert.Equal(t, "-Xgc:reserve", reserve.Typed(none))
	}
	set := parse(t, "-Xgc:RESERVE=2k,weight=1.25 -Xnolazy -Xdeep -Xmint0.2")
	assert.EqualValues(t, 2048, reserve.Get(set))
	assert.Equal(t, 1.25, weight.Get(set))
	assert.False(t, lazy.Get(set))
	assert.True(t, lazy.Given(set))
	assert.Equal(t, "depth", order.Get(set))
	assert.Equal(t, "breadth", order.Get(parse(t, "-Xgc:order=Breadth -Xdeep")), "-Xgc: is read last")
	assert.Equal(t, 20, minTime.Get(set))
	assert.Equal(t, "-Xgc:RESERVE=2k", reserve.Typed(set))
}

func TestOnlyAnOptionThatIsReadEscapesAWarning(t *testing.T) {
	set := parse(t, "-Xlazy -Xgc:reserve=2k")
	assert.Equal(t, []string{"-Xlazy, -Xgc:reserve=2k are ignored: they have no effect in this run of own"}, setup.Warnings(set, "own"))
	lazy.Get(set)
	reserve.Get(set)
	assert.Empty(t, setup.Warnings(set, "own"))
	lazy.Disregard(set)
	assert.Equal(t, []string{"-Xlazy is ignored: it has no effect in this run of own"}, setup.Warnings(set, "own"))
}

func TestTwoCollectorsCanDeclareOneName(t *testing.T) {
	set := parse(t, "-Xgc:scvTenureAge=3")
	assert.Len(t, setup.Warnings(set, "own"), 1)
	assert.Equal(t, 3, age.Get(set))
	assert.Empty(t, setup.Warnings(set, "own"))
}

func TestARuleRefusesACombination(t *testing.T) {
	_, err := setup.Parse([]string{"-Xmx1m", "-Xgc:reserve=2m"}, own)
	assert.EqualError(t, err, "-Xgc:reserve=2m is above -Xmx1m")
}

func TestTheManualShowsEachCollectorsDefault(t *testing.T) {
	defaults := func(table jvmopt.Table) map[string]string {
		all := map[string]string{}
		for _, chapter := range table.Manual() {
			for _, entry := range chapter.Options {
				all[entry.Usage] = entry.Default
			}
		}
		return all
	}
	assert.Equal(t, "1m", defaults(setup.Table(own))["-Xgc:reserve=<size>"])
	assert.Equal(t, defaults(setup.Table())["-Xmint<0..1>"]+"; own 0.07", defaults(setup.Table(own))["-Xmint<0..1>"])
}

func TestANameMustLookLikeAnOption(t *testing.T) {
	assert.Panics(t, func() { option.NewGroup("Wrong").Switch("-seed", "It would hide a flag") })
}
