package stats

import (
	"maps"
	"math"
	"math/bits"
	"slices"
	"time"
)

// keptBits is the precision of a bounded Distribution: its error is under 1 part in 1024.
const keptBits = 11

// Distribution collects durations and answers percentiles. The zero value is empty and exact.
type Distribution struct {
	// Bounded rounds each sample down by less than 0.1%, so that memory does not grow with the
	// number of samples. Count, Total, Mean and Max stay exact. Set it before the first Add.
	Bounded bool

	counts     map[time.Duration]uint64
	count      uint64
	total, max time.Duration
}

// Add records one sample. A negative one counts as 0.
func (d *Distribution) Add(sample time.Duration) {
	sample = max(sample, 0)
	d.count++
	d.total += sample
	d.max = max(d.max, sample)
	if d.counts == nil {
		d.counts = map[time.Duration]uint64{}
	}
	d.counts[d.round(sample)]++
}

func (d *Distribution) round(sample time.Duration) time.Duration {
	extra := bits.Len64(uint64(sample)) - keptBits
	if d.Bounded && extra > 0 {
		return sample >> extra << extra
	}
	return sample
}

// Count is the number of samples.
func (d *Distribution) Count() uint64 { return d.count }

// Total is the sum of the samples.
func (d *Distribution) Total() time.Duration { return d.total }

// Max is the largest sample, or 0 if there is none.
func (d *Distribution) Max() time.Duration { return d.max }

// Mean is the average sample, or 0 if there is none.
func (d *Distribution) Mean() time.Duration {
	return d.total / time.Duration(max(d.count, 1))
}

// Percentile returns the least sample that at least p percent of the samples do not exceed
// (the nearest-rank method), or 0 if there is none. p counts to four decimal places.
func (d *Distribution) Percentile(p float64) time.Duration {
	const stepsPerPercent = 10_000
	if p < 0 || math.IsNaN(p) {
		p = 0
	}
	// The rank is worked out in integers, since a float's rounding could move it by one.
	high, low := bits.Mul64(d.count, uint64(math.Round(min(p, 100)*stepsPerPercent)))
	rank, rest := bits.Div64(high, low, 100*stepsPerPercent)
	if rest > 0 || rank == 0 {
		rank++
	}
	if rank >= d.count {
		return d.max
	}
	var seen uint64
	for _, sample := range slices.Sorted(maps.Keys(d.counts)) {
		seen += d.counts[sample]
		if seen >= rank {
			return sample
		}
	}
	return d.max
}
