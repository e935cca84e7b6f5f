package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/units"
)

// DefaultStep is the step of the search for a minimum heap.
const DefaultStep = units.MiB

const (
	largestMinimum = 256 * units.GiB // where the search gives up, unless -Xmx says otherwise
	neighbours     = 3               // sizes tried on each side, as success need not be monotonic
)

// ErrNoHeap says that a run does not fit in the largest heap that was tried.
var ErrNoHeap = errors.New("the workload runs out of memory")

// Minimum is the least heap in which a run completes.
type Minimum struct {
	Collector string `json:"collector"`
	Workload  string `json:"workload"`
	Seed      uint64 `json:"seed"`
	Bytes     uint64 `json:"minHeapBytes"`
	StepBytes uint64 `json:"stepBytes"`
	// FailsAt lists larger sizes at which the run was seen to fail all the same.
	FailsAt []uint64 `json:"failsAtBytes,omitempty"`
	// FailsBecause says why it failed at the largest of those.
	FailsBecause string `json:"failsBecause,omitempty"`
	// Runs counts the sizes that were tried.
	Runs int `json:"runs"`
}

// MinHeap finds the least multiple of step at which the run completes with -Xms equal to -Xmx.
// An -Xmx in the Config bounds the search. The workload does not shrink with the heap.
func MinHeap(ctx context.Context, config heapsim.Config, step uint64) (Minimum, error) {
	step = cmp.Or(step, DefaultStep)
	limited, err := prepareOneOfMany(config)
	if err != nil {
		return Minimum{}, err
	}
	limit := uint64(largestMinimum)
	if slices.ContainsFunc(config.Options, jvmopt.SetsMaxHeap) {
		limit = limited.MaxHeap
	}
	if step > limit {
		return Minimum{}, usagef("-step is above the largest heap to try, %s", units.FormatSize(limit))
	}
	return minHeapUpTo(ctx, config, step, limit)
}

func minHeapUpTo(ctx context.Context, config heapsim.Config, step, limit uint64) (Minimum, error) {
	config, err := pin(withoutHeap(config), nil)
	if err != nil {
		return Minimum{}, err
	}
	sim, err := heapsim.Prepare(config)
	if err != nil {
		return Minimum{}, err
	}
	reasons := map[uint64]string{}
	try := func(size uint64) (fits bool, err error) {
		fits, reasons[size], err = tryHeap(ctx, config, size)
		return fits, err
	}
	s := search{step: step, limit: exact.RoundDown(limit, step), try: try}
	found, err := s.run(exact.RoundUp(sim.MaxHeap, step))
	found.Collector = sim.Collector
	found.Workload = sim.Workload
	found.Seed = sim.Seed
	if errors.Is(err, ErrNoHeap) {
		err = fmt.Errorf("%w under %s even in %s. %s", err, sim.Collector, units.FormatSize(s.limit), reasons[s.limit])
	}
	if len(found.FailsAt) > 0 {
		found.FailsBecause = reasons[slices.Max(found.FailsAt)]
	}
	return found, err
}

// leastOfAll is the least heap in which any of the runs completes. Runs near their minimum are slow,
// so it begins with the collector that usually needs least, and only asks whether the others can beat that.
func leastOfAll(ctx context.Context, configs []heapsim.Config) (least uint64, err error) {
	if i := slices.IndexFunc(configs, func(c heapsim.Config) bool { return c.Collector == "optthruput" }); i > 0 {
		configs[0], configs[i] = configs[i], configs[0]
	}
	limit := uint64(largestMinimum)
	for _, config := range configs {
		var found Minimum
		found, err = minHeapUpTo(ctx, config, DefaultStep, limit)
		if err == nil {
			least = found.Bytes
			limit = max(found.Bytes-DefaultStep, DefaultStep)
		} else if !errors.Is(err, ErrNoHeap) {
			return 0, err
		}
	}
	if least == 0 {
		return 0, err
	}
	return least, nil
}

// tryHeap reports whether the run completes in a heap of that size, and if not, why.
func tryHeap(ctx context.Context, config heapsim.Config, size uint64) (fits bool, reason string, err error) {
	sim, err := heapsim.Prepare(withHeap(config, size))
	if err != nil {
		return false, "It cannot start: " + err.Error(), nil //nolint:nilerr // only the size is new, so it is too small for the options
	}
	result, err := sim.Run(ctx)
	return result.Outcome == heapsim.Completed, result.Shortage.String(), err
}

// search bisects over sizes. After an error every size fails, and err keeps it.
type search struct {
	step, limit uint64
	try         func(size uint64) (bool, error)
	tried       map[uint64]bool
	err         error
}

func (s *search) passes(size uint64) bool {
	if _, known := s.tried[size]; !known && s.err == nil {
		s.tried[size], s.err = s.try(size)
	}
	return s.err == nil && s.tried[size]
}

func (s *search) run(guess uint64) (Minimum, error) {
	s.tried = map[uint64]bool{}
	low, high := uint64(0), min(guess, s.limit)
	for !s.passes(high) {
		if high == s.limit {
			return Minimum{}, cmp.Or(s.err, ErrNoHeap)
		}
		low, high = high, min(2*high, s.limit)
	}
	for high-low > s.step {
		if middle := exact.RoundDown((low+high)/2, s.step); s.passes(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	passed := high
	for size := high - s.step; size > 0 && size+neighbours*s.step >= high; size -= s.step {
		if s.passes(size) {
			high = size
		}
	}
	found := Minimum{Bytes: high, StepBytes: s.step}
	for size := high + s.step; size <= min(passed+neighbours*s.step, s.limit); size += s.step {
		if !s.passes(size) {
			found.FailsAt = append(found.FailsAt, size)
		}
	}
	found.Runs = len(s.tried)
	return found, s.err
}

// MinHeaps finds the minimum heap of the Config under each of the experiment's collectors, side by side.
func (e *Experiment) MinHeaps(ctx context.Context, step uint64) ([]Minimum, error) {
	configs, err := e.underEachCollector()
	if err != nil {
		return nil, err
	}
	var warnings []string
	for _, config := range configs {
		if sim, err := prepareOneOfMany(withoutHeap(config)); err == nil { // the search reports any error
			warnings = append(warnings, warningsOf(sim)...)
		}
	}
	e.warn(warnings...)
	found := make([]Minimum, len(configs))
	return found, e.each(ctx, "minimum heaps", 0, len(configs), func(ctx context.Context, i int) (err error) {
		found[i], err = MinHeap(ctx, configs[i], step)
		return err
	})
}
