package logpage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/workloads"
)

// This file turns the controls' settings into JVM options, so that each changes only what it names.

// isOfASlider reports whether one of the sliders stands for an option.
func isOfASlider(option string) bool {
	return jvmopt.SetsMaxHeap(option) || jvmopt.SetsInitialHeap(option) || jvmopt.SizesGeneration(option)
}

// logged is how the log's VM was set up.
type logged struct {
	settings
	// leastHeap and leastNursery are the sizes from which those grow.
	leastHeap, leastNursery uint64
	// others are the options that no control stands for.
	others []string
}

func (m *model) asLogged(plan *workloads.Plan) logged {
	named := func(prefix string) (size uint64) {
		for _, option := range plan.Options {
			text, found := strings.CutPrefix(option, prefix)
			if parsed, err := units.ParseSize(text); found && err == nil { // -Xmns4m is no -Xmn
				size = parsed
			}
		}
		return size
	}
	own := logged{others: slices.DeleteFunc(slices.Clone(plan.Options), isOfASlider)}
	own.Policy = cmp.Or(plan.Collector, heapsim.DefaultCollector)
	own.Heap = cmp.Or(named("-Xmx"), plan.Heap)
	own.leastHeap = min(cmp.Or(named("-Xms"), own.Heap), own.Heap)
	// A log without a nursery gets gencon's default, a quarter of the heap.
	own.Nursery = cmp.Or(named("-Xmn"), m.MostNursery, own.Heap/4)
	own.leastNursery = min(cmp.Or(named("-Xmn"), named("-Xmns"), m.LeastNursery, own.leastHeap/4), own.Nursery)
	return own
}

// configFor spells out the whole line of options, unless the settings are the log's own.
func (own *logged) configFor(s settings, chosen policy) (heapsim.Config, error) {
	if s == own.settings {
		return heapsim.Config{Workload: modelFile}, nil
	}
	// A heap of one size stays so. One that grows still starts where it did, but metronome's cannot grow.
	leastHeap := min(own.leastHeap, s.Heap)
	if own.leastHeap == own.Heap || hooks.FamilyOf(s.Policy) == hooks.FamilyMetronome {
		leastHeap = s.Heap
	}
	var nursery []string
	if chosen.HasNursery {
		if s.Nursery >= s.Heap {
			return heapsim.Config{}, fmt.Errorf("a nursery of %s does not fit in a heap of %s: make the nursery smaller, or the heap larger",
				units.FormatSize(s.Nursery), units.FormatSize(s.Heap))
		}
		var least uint64
		least, nursery = own.nurseryOptions(s.Nursery)
		if least >= leastHeap { // the VM needs room for tenure from the start
			leastHeap = min(leastHeap+least, s.Heap)
		}
	}
	heap := []string{"-Xms" + units.OptionSize(leastHeap), "-Xmx" + units.OptionSize(s.Heap)}
	// A soft limit would hold the heap to its old size.
	others := slices.DeleteFunc(slices.Clone(own.others), func(option string) bool {
		return s.Heap != own.Heap && strings.HasPrefix(option, "-Xsoftmx")
	})
	return heapsim.Config{Workload: modelFile, Collector: s.Policy, FreshOptions: true, Options: slices.Concat(heap, nursery, others)}, nil
}

// nurseryOptions spells out even the log's own nursery, since the VM's default would follow the heap and the policy.
func (own *logged) nurseryOptions(size uint64) (least uint64, options []string) {
	if size != own.Nursery || own.leastNursery == size {
		return size, []string{"-Xmn" + units.OptionSize(size)}
	}
	return own.leastNursery, []string{"-Xmns" + units.OptionSize(own.leastNursery), "-Xmnx" + units.OptionSize(size)}
}
