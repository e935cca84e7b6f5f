package setup

import (
	"cmp"
	"fmt"

	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/units"
)

// OpenJ9's least heap, and its defaults.
const (
	leastHeap          = units.MiB
	defaultInitialHeap = 8 * units.MiB
	usualMaxHeap       = 512 * units.MiB
	largestDefaultHeap = 25 * units.GiB
)

// heapOption returns the size that an option gives, in bytes or as a share of the machine's memory,
// and that option as it was typed. That is "" if neither was given.
func heapOption(o *option.Set, bytes *option.Option[uint64], percent *option.Option[float64], memory uint64) (uint64, string) {
	switch {
	case bytes.Given(o):
		return bytes.Get(o), bytes.Typed(o)
	case percent.Given(o):
		return uint64(float64(memory) * percent.Get(o) / 100), percent.Typed(o)
	default:
		return 0, ""
	}
}

// GivenMaxHeap returns the largest heap that the options ask for, or 0 if they leave it open.
func GivenMaxHeap(o *option.Set, memory uint64) (uint64, error) {
	size, typed := heapOption(o, option.Xmx, option.MaxRAMPercentage, memory)
	if typed != "" && (size < leastHeap || size > heap.MaxHeapSize) {
		return 0, fmt.Errorf("%s: the heap must be from 1m to %s", typed, units.OptionSize(heap.MaxHeapSize))
	}
	return size, nil
}

// defaultMaxHeap is a quarter of the memory, or on a small machine up to half.
// Upstream: MM_GCExtensions::computeDefaultMaxHeapForJava.
func defaultMaxHeap(memory uint64) uint64 {
	return min(max(memory/4, min(memory/2, usualMaxHeap)), largestDefaultHeap)
}

// sizeHeap settles -Xms, -Xmx and -Xsoftmx. The workload's suggestion, if not 0, is the default
// for the first two. A default gives way to the options, so that only they can conflict.
func sizeHeap(s *collectors.Setup, suggestion uint64) error {
	o := s.Options
	maximum, err := GivenMaxHeap(o, s.PhysicalMemory)
	if err != nil {
		return err
	}
	initial, initialTyped := heapOption(o, option.Xms, option.InitialRAMPercentage, s.PhysicalMemory)
	soft := option.Xsoftmx.Get(o)
	s.MaxHeapGiven = maximum != 0
	s.InitialHeapGiven = initialTyped != ""
	if !s.MaxHeapGiven {
		maximum = max(roomForGenerations(o, cmp.Or(suggestion, defaultMaxHeap(s.PhysicalMemory))), initial, soft, leastHeap)
	}
	if !s.InitialHeapGiven {
		initial = min(cmp.Or(suggestion, defaultInitialHeap), maximum, cmp.Or(soft, maximum))
	}
	switch {
	case maximum > heap.MaxHeapSize:
		return fmt.Errorf("these options need a heap of %s, and -Xmx can be at most %s",
			units.FormatSize(maximum), units.OptionSize(heap.MaxHeapSize))
	case option.Xsoftmx.Given(o) && (soft < max(initial, leastHeap) || soft > maximum):
		return fmt.Errorf("%s must be from %s to %s", option.Xsoftmx.Typed(o),
			units.OptionSize(max(initial, leastHeap)), units.OptionSize(maximum))
	case initial > maximum:
		return fmt.Errorf("%s is above the maximum heap of %s", initialTyped, units.FormatSize(maximum))
	}
	s.MaxHeap = exact.RoundDown(maximum, heap.RegionSize)
	s.SoftMx = exact.RoundDown(soft, heap.RegionSize)
	s.InitialHeap = max(exact.RoundDown(initial, heap.RegionSize), heap.RegionSize)
	return nil
}

// roomForGenerations raises a default heap that the nursery and tenure options would not fit in.
func roomForGenerations(o *option.Set, size uint64) uint64 {
	largest := func(sizes ...*option.Option[uint64]) (most uint64) {
		for _, one := range sizes {
			most = max(most, one.Get(o))
			one.Disregard(o) // whether it has an effect is for the collector to say
		}
		return most
	}
	young := largest(option.Xmn, option.Xmns, option.Xmnx)
	old := largest(option.Xmo, option.Xmos, option.Xmox)
	switch {
	case young > 0 && old > 0:
		return max(size, young+old)
	case young+old >= size:
		return size + young + old
	default:
		return size
	}
}

// SuggestedOptions spells out the sizes that the workload's suggestion set, for the log's list of arguments.
func SuggestedOptions(s *collectors.Setup, suggestion uint64) (options []string) {
	if suggestion != 0 && !s.InitialHeapGiven {
		options = append(options, "-Xms"+units.OptionSize(s.InitialHeap))
	}
	if suggestion != 0 && !s.MaxHeapGiven {
		options = append(options, "-Xmx"+units.OptionSize(s.MaxHeap))
	}
	return options
}
