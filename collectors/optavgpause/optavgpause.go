// Package optavgpause is optthruput with most of the pause moved out of it. Marking starts before
// the heap is full and runs beside the application, and sweeping is left to the threads that allocate.
//
// Pauses are much shorter. The price is throughput: a write barrier, a tax on allocation, objects
// scanned twice, and garbage that floats until the next cycle.
package optavgpause

import (
	"github.com/heapsim/heapsim/collectors/internal/global"
	"github.com/heapsim/heapsim/vm"
)

// Settings are optthruput's, in which ConcurrentMark and ConcurrentSweep matter too. Start from
// [DefaultSettings].
type Settings = global.Settings

// DefaultSettings are OpenJ9's defaults, for a heap that starts at its maximum size.
func DefaultSettings() Settings {
	s := global.DefaultSettings()
	s.ConcurrentMark.Level, s.ConcurrentSweep = global.DefaultLevel, true
	return s
}

// New returns a collector for one run.
func New(settings Settings) vm.Collector {
	return &global.Flat{Policy: name, Settings: settings}
}
