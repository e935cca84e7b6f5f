// Package optthruput is the simplest production policy: the application allocates until the heap is
// full, and then stops while the whole heap is marked and swept, and compacted if it is fragmented.
//
// It has no barrier and does no work between pauses, so it gives the most throughput for a given
// live size. Its pauses grow with the live objects.
package optthruput

import (
	"github.com/heapsim/heapsim/collectors/internal/global"
	"github.com/heapsim/heapsim/vm"
)

// Settings tune the collector: the heap's Initial size, and its Sizing, LOA (large object area),
// Compaction and WorkPackets. Start from [DefaultSettings].
type Settings = global.Settings

// DefaultSettings are OpenJ9's defaults, for a heap that starts at its maximum size.
func DefaultSettings() Settings { return global.DefaultSettings() }

// New returns a collector for one run.
func New(settings Settings) vm.Collector {
	return &global.Flat{Policy: name, Settings: settings}
}
