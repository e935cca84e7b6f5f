package workloads

import "github.com/heapsim/heapsim/workloads/internal/plan"

// oldLifetime is the mean lifetime that keeps the long-lived data at its size. Lifetimes count bytes and
// shares count items, so the more of the bytes go to large extras, the longer the old items must live.
func (s *steady) oldLifetime() float64 {
	size := func(it *plan.Item) float64 { return float64(float64(it.Size+it.MaxSize) * float64(it.Cluster)) }
	meanItem := 1.0 // in ordinary items
	for i := range s.extras {
		extra := &s.extras[i]
		meanItem += float64(extra.Weight * (size(extra)/size(&s.item) - 1))
	}
	return float64(float64(s.live) / s.oldShare * max(meanItem, s.oldShare))
}
