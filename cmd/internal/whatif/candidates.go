package whatif

import (
	"regexp"
	"slices"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/units"
)

// A candidate is one choice of the settings that the search varies.
type candidate struct {
	policy string
	heap   uint64
	// nursery is its part of the heap in sixteenths, or 0 for the VM's own choice. Under balanced it is eden's.
	nursery int
	// extra is one more option, or "".
	extra string
}

const concurrentScavenge = "-Xgc:concurrentScavenge"

// searchedSuboption matches the parts of -Xgc that a candidate replaces.
var searchedSuboption = regexp.MustCompile(`(?i)^((no)?concurrentScavenge$|(scv)?(tenureAge=|noAdaptiveTenure$)|scvTenureStrategy=)`)

// unsearched is what the search has no say in of an option, or "".
func unsearched(option string) string {
	if jvmopt.ChoosesPolicy(option) || jvmopt.SizesHeap(option) || jvmopt.SizesGeneration(option) {
		return ""
	}
	list, isList := strings.CutPrefix(option, "-Xgc:")
	if !isList {
		return option
	}
	kept := slices.DeleteFunc(strings.Split(list, ","), searchedSuboption.MatchString)
	if len(kept) == 0 {
		return ""
	}
	return "-Xgc:" + strings.Join(kept, ",")
}

// options is the whole line. It keeps the present options that the search has no say in.
func (c candidate) options(present []string) []string {
	size := units.OptionSize(c.heap)
	line := []string{jvmopt.PolicyPrefix + c.policy, "-Xms" + size, "-Xmx" + size}
	if c.nursery > 0 {
		line = append(line, "-Xmn"+units.OptionSize(c.nurseryBytes()))
	}
	if c.extra != "" {
		line = append(line, c.extra)
	}
	for _, option := range present {
		if kept := unsearched(option); kept != "" {
			line = append(line, kept)
		}
	}
	return line
}

// isOfKind reports whether two candidates differ only in their sizes.
func (c candidate) isOfKind(other candidate) bool {
	return other.policy == c.policy && other.extra == c.extra
}

func (c candidate) nurseryBytes() uint64 { return roundHeap(c.heap / 16 * uint64(c.nursery)) }

// roundHeap rounds down to a size that a person would write, by less than a sixteenth.
func roundHeap(bytes uint64) uint64 {
	unit := uint64(units.MiB)
	for bytes >= 32*unit {
		unit *= 2
	}
	return max(exact.RoundDown(bytes, unit), units.MiB)
}

// config is strict, so that only a line that starts the real VM runs.
func (c candidate) config(present []string) heapsim.Config {
	return heapsim.Config{Options: c.options(present), FreshOptions: true, StrictOptions: true}
}

// firstCandidates has each policy, and gencon with nurseries from small to large.
func firstCandidates(heap uint64) (all []candidate) {
	for _, sixteenths := range []int{1, 2, 4, 6, 8, 10} {
		all = append(all, candidate{policy: "gencon", heap: heap, nursery: sixteenths})
	}
	for _, policy := range []string{"optthruput", "optavgpause", "balanced", "metronome"} {
		all = append(all, candidate{policy: policy, heap: heap})
	}
	return append(all, candidate{policy: "gencon", heap: heap, nursery: 4, extra: concurrentScavenge})
}

// neighbours are the candidates that differ from c in one setting.
func (c candidate) neighbours() (all []candidate) {
	with := func(change func(*candidate)) {
		other := c
		change(&other)
		all = append(all, other)
	}
	switch c.policy {
	case "gencon":
		with(func(o *candidate) { o.nursery = max(o.nursery-1, 1) })
		with(func(o *candidate) { o.nursery = min(o.nursery+1, 12) })
		for _, extra := range []string{"", concurrentScavenge, "-Xgc:scvNoAdaptiveTenure,scvTenureAge=1", "-Xgc:scvNoAdaptiveTenure,scvTenureAge=4"} {
			with(func(o *candidate) { o.extra = extra })
		}
	case "balanced":
		for _, sixteenths := range []int{1, 2, 6} {
			with(func(o *candidate) { o.nursery = sixteenths })
		}
	}
	return all
}
