package balanced

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

const (
	kib = 1 << 10
	mib = 1 << 20
	ms  = time.Millisecond
	// nanosPerMs is for the heuristics that take times as floats.
	nanosPerMs = float64(ms)
)

// defaults are the settings for a heap of 24 to 1024 regions of 1 MiB.
var defaults = DefaultSettings(24*mib, 1024*mib)

// idleCollector is a collector with the default settings and so many free regions. No program has
// run, so a test can fill in its history.
func idleCollector(t *testing.T, regions int) *collector {
	t.Helper()
	machine := vm.DefaultSettings()
	machine.MaxHeap = 1024 * mib
	c := &collector{settings: defaults}
	v, err := vm.New(machine, c, hooks.New())
	require.NoError(t, err)
	c.settings.resolve()
	c.assemble(v)
	c.regions.commit(regions)
	return c
}
