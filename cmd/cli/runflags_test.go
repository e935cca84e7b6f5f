package cli

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

func parseRunFlags(t *testing.T, args ...string) heapsim.Config {
	t.Helper()
	f := newFlags(&app{})
	run := declareRunFlags(&app{}, f)
	rest, err := f.parse(args)
	require.NoError(t, err)
	require.Empty(t, rest)
	config, err := run.config()
	require.NoError(t, err)
	return config
}

func TestStartDates(t *testing.T) {
	for want, args := range map[string][]string{
		"2031-07-04T00:00:00Z":         {"-start-date", "2031-07-04"},
		"2031-07-04T12:30:00+02:00":    {"-start-date", "2031-07-04 12:30", "-time-zone", "Europe/Paris"},
		"2031-07-04T12:00:00.25-03:30": {"-start-date", "2031-07-04t12:00:00.250-0330"},
		"2031-07-04T04:00:00-08:00":    {"-start-date", "2031-07-04T12:00:00Z", "-time-zone", "utc-8"},
		"2025-01-01T05:45:00+05:45":    {"-time-zone", "+05:45"},
	} {
		assert.Equal(t, want, parseRunFlags(t, args...).StartDate.Format(time.RFC3339Nano))
	}
}

func TestAConfigsArgumentsGiveItBack(t *testing.T) {
	costs := vm.DefaultCosts()
	costs.MarkByte++
	want := heapsim.Config{
		Scenario: "a", Collector: "b", Workload: "c:d=1", Trace: "e f", SystemGCBefore: []uint64{3, 9},
		Options: []string{"-Xmx4m", "-Dx=it's"}, ForceSeed: true, CPUs: 3, Memory: 3<<30 + 1, Costs: &costs, GCSpeed: 1.0 / 3,
		StartDate: time.Date(2031, 7, 4, 1, 2, 3, 4e6, time.UTC), StopAfter: 1500 * time.Nanosecond,
		ClockFaults:  []vm.ClockFault{{By: time.Hour + 1}, {By: 5, Hook: hooks.IDMarkEnd, Nth: 2}},
		BreakBarrier: vm.CardBarrier, UpstreamOnly: true,
	}
	assert.Equal(t, want, parseRunFlags(t, want.Args()...))
	assert.Equal(t, `sim -trace 'e f' '-Dx=it'\''s'`, heapsim.Config{Trace: want.Trace, Options: want.Options[1:]}.CommandLine())
}
