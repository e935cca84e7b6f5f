package setup

import (
	"cmp"
	"fmt"

	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/internal/vmdefault"
)

// OpenJ9's least heap, and its defaults.
const (
	leastHeap          = units.MiB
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
	switch {
	case typed != "" && size < leastHeap:
		return 0, jvmopt.Refuse(jvmopt.BelowLeast, "%s: the heap must be from 1m to %s", typed, units.OptionSize(heap.MaxHeapSize))
	case size > heap.MaxHeapSize:
		return 0, fmt.Errorf("%s: the heap must be from 1m to %s", typed, units.OptionSize(heap.MaxHeapSize))
	}
	return size, nil
}

// containerOptions follow the sizes in the manual.
var containerOptions = option.NewGroup("Policy and heap size")

var containerOption = containerOptions.Switch("-XX:+UseContainerSupport", "With `-container`, let the heap take most of the limit").
	Default(true).UndoneBy("-XX:-UseContainerSupport")

// defaultMaxHeap is a quarter of the memory, or on a small machine up to half. A container has only
// the VM to hold, so there it is from half to three quarters.
//
// Upstream: MM_GCExtensions::computeDefaultMaxHeapForJava.
func defaultMaxHeap(s *collectors.Setup) uint64 {
	const besideTheHeap = 512 * units.MiB
	memory := s.PhysicalMemory
	size := max(memory/4, min(memory/2, usualMaxHeap))
	if s.Container && containerOption.Get(s.Options) {
		size = min(max(memory/2, exact.Excess(memory, besideTheHeap)), memory/4*3)
	}
	return min(size, largestDefaultHeap)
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
		maximum = max(roomForGenerations(o, cmp.Or(suggestion, defaultMaxHeap(s))), initial, soft, leastHeap)
	}
	switch {
	case s.InitialHeapGiven:
	case option.TunedFor(o, "throughput"):
		initial = min(maximum, cmp.Or(soft, maximum))
	default:
		initial = min(cmp.Or(suggestion, vmdefault.InitialHeap), maximum, cmp.Or(soft, maximum))
		s.InitialHeapSuggested = suggestion != 0
	}
	if maximum > heap.MaxHeapSize {
		return fmt.Errorf("these options need a heap of %s, and -Xmx can be at most %s",
			units.FormatSize(maximum), units.OptionSize(heap.MaxHeapSize))
	}

	s.MaxHeap = exact.RoundDown(maximum, s.Granule)
	s.SoftMx = exact.RoundDown(soft, s.Granule)
	s.InitialHeap = max(exact.RoundDown(initial, s.Granule), s.Granule)
	switch {
	case option.Xsoftmx.Given(o) && (s.SoftMx < max(s.InitialHeap, leastHeap) || s.SoftMx > s.MaxHeap):
		return fmt.Errorf("%s must be from %s to %s", option.Xsoftmx.Typed(o),
			units.OptionSize(max(s.InitialHeap, leastHeap)), units.OptionSize(s.MaxHeap))
	case s.InitialHeap > s.MaxHeap:
		return fmt.Errorf("%s is above the maximum heap of %s", initialTyped, units.FormatSize(maximum))
	}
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
	if s.InitialHeapSuggested {
		options = append(options, "-Xms"+units.OptionSize(s.InitialHeap))
	}
	if suggestion != 0 && !s.MaxHeapGiven {
		options = append(options, "-Xmx"+units.OptionSize(s.MaxHeap))
	}
	return options
}
