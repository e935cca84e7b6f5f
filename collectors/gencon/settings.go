package gencon

import (
	"github.com/heapsim/heapsim/collectors/internal/global"
	"github.com/heapsim/heapsim/collectors/internal/scavenge"
)

// Settings tune the two generations. Start from [DefaultSettings].
type Settings struct {
	Nursery NurserySettings
	// Tenure takes what the nursery leaves of the heap, unless its sizes are set.
	Tenure TenureSettings
}

type (
	// NurserySettings tune the nursery and the scavenger.
	NurserySettings = scavenge.Settings
	// TenureSettings tune tenure and the global collector.
	TenureSettings = global.Settings
	// Strategy is a set of rules for choosing the ages to tenure.
	Strategy = scavenge.Strategy
)

// The tenuring strategies, which can be combined with |.
const (
	Fixed    = scavenge.Fixed
	Adaptive = scavenge.Adaptive
	Lookback = scavenge.Lookback
	History  = scavenge.History
)

const (
	// MinGeneration is the least size of the nursery and of tenure, in bytes.
	MinGeneration = 2 * scavenge.MinSemispace
	// NurseryGranule is the step of the nursery's size, in bytes.
	NurseryGranule = scavenge.Granule
)

// DefaultSettings are OpenJ9's defaults, for a heap that starts at its maximum size.
func DefaultSettings() Settings {
	s := Settings{Nursery: scavenge.DefaultSettings(), Tenure: global.DefaultSettings()}
	s.Tenure.ConcurrentMark.Level = global.DefaultLevel
	return s
}
