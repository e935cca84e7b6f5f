package find

import (
	"context"
	"regexp"
	"slices"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/units"
)

// shrinkRuns bounds the runs spent on shrinking. Each ends no later than the hit did.
const shrinkRuns = 150

// shrink makes a hit come sooner, and then says it in fewer words, until neither helps.
func (s *search) shrink(ctx context.Context, hit trial) (trial, error) {
	limit, first := s.runs+shrinkRuns, hit.allocated
	for improved := true; improved && s.runs < limit; {
		improved = false
		for _, way := range []struct {
			variants func(heapsim.Config) []heapsim.Config
			bytes    uint64 // the most that a variant may allocate
		}{{smaller, hit.allocated - hit.allocated/8}, {simpler, min(first, hit.allocated+hit.allocated/4)}} {
			better, err := s.firstHit(ctx, way.variants(hit.candidate), way.bytes)
			if err != nil {
				return hit, err
			}
			if better != nil {
				hit, improved = *better, true
				break
			}
		}
	}
	return hit, nil
}

func (s *search) firstHit(ctx context.Context, candidates []heapsim.Config, bytes uint64) (*trial, error) {
	for batch := range slices.Chunk(candidates, batchSize) {
		trials, err := s.tryAll(ctx, batch, bytes)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(trials, func(t trial) bool { return t.found && t.allocated <= bytes }); i >= 0 {
			return &trials[i], nil
		}
	}
	return nil, nil
}

// stopAtHit ends the run as soon after its hit as leaves the hit in place.
func (s *search) stopAtHit(ctx context.Context, hit trial) (heapsim.Config, trial) {
	const grain = 10 * time.Microsecond
	config := s.space.Complete(hit.candidate)
	stopped := config
	stopped.StopAfter = time.Duration(hit.events[len(hit.events)-1].At().Time).Truncate(grain) + grain
	if again, err := s.try(ctx, stopped, s.Bytes); err == nil && again.found {
		return stopped, again
	}
	return config, hit
}

// simpler returns the candidates that lack one setting.
func simpler(c heapsim.Config) (variants []heapsim.Config) {
	drop := func(set bool, unset func(*heapsim.Config)) {
		if variant := c; set {
			unset(&variant)
			variants = append(variants, variant)
		}
	}
	name, keys := splitWorkload(c.Workload)
	for i, option := range slices.Backward(c.Options) {
		// Without its heap size a run would only grow.
		drop(nameOf(option) != "-Xmx", func(v *heapsim.Config) { v.Options = slices.Delete(slices.Clone(c.Options), i, i+1) })
	}
	for i, key := range slices.Backward(keys) {
		// Without its live size a workload would warn that its default had to shrink.
		drop(nameOf(key) != "live" && nameOf(key) != "mean", func(v *heapsim.Config) { v.Workload = joinWorkload(name, slices.Delete(slices.Clone(keys), i, i+1)) })
	}
	drop(c.Seed != 0, func(v *heapsim.Config) { v.Seed = 0 })
	drop(c.CPUs != 0, func(v *heapsim.Config) { v.CPUs = 0 })
	drop(c.GCSpeed != 0, func(v *heapsim.Config) { v.GCSpeed = 0 })
	drop(c.ClockFaults != nil, func(v *heapsim.Config) { v.ClockFaults = nil })
	return variants
}

// smaller returns the candidate with all its sizes halved, and those with one size halved.
func smaller(c heapsim.Config) []heapsim.Config {
	name, keys := splitWorkload(c.Workload)
	settings := slices.Concat(c.Options, keys)
	made := func(settings []string) heapsim.Config {
		variant := c
		variant.Options = slices.Clip(settings[:len(c.Options)])
		variant.Workload = joinWorkload(name, settings[len(c.Options):])
		return variant
	}
	all := slices.Clone(settings)
	var variants []heapsim.Config
	for i, setting := range settings {
		all[i] = halved(setting)
		if all[i] != setting {
			one := slices.Clone(settings)
			one[i] = all[i]
			variants = append(variants, made(one))
		}
	}
	if len(variants) > 1 {
		variants = slices.Insert(variants, 0, made(all))
	}
	return variants
}

var trailingSize = regexp.MustCompile(`\d+[kmg]$`)

// halved leaves small sizes alone: they are of objects and buffers, and not of the heap.
func halved(setting string) string {
	return trailingSize.ReplaceAllStringFunc(setting, func(text string) string {
		size, err := units.ParseSize(text)
		if err != nil || size < 128*units.KiB {
			return text
		}
		return units.OptionSize(size / 2 / units.KiB * units.KiB)
	})
}
