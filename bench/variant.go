package bench

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/workloads"
)

// Axis is one more dimension of an experiment. Each element is a variant: words, with spaces
// between, that are JVM options, workload keys as key=value, or a run's flags as in -cpus=2.
// The keys of a workload file are paths, as in threads.0.count=4. The word "default" changes nothing.
type Axis []string

const unchanged = "default"

// ParseAxis reads NAME=VALUE,VALUE…, as in -Xmn=4m,8m, -Xgc:scvTenureAge=1,4 or live=8m,16m.
func ParseAxis(text string) (Axis, error) {
	at := strings.LastIndex(text, "=")
	if at < 1 {
		return nil, fmt.Errorf("%q is not NAME=VALUE,VALUE… as in -Xmn=4m,8m or live=8m,16m", text)
	}
	prefix := strings.TrimSpace(text[:at])
	if glued := strings.HasPrefix(prefix, "-X") && !strings.Contains(strings.TrimSuffix(prefix, ":"), ":"); !glued {
		prefix += "="
	}
	var axis Axis
	for value := range strings.SplitSeq(text[at+1:], ",") {
		value = strings.TrimSpace(value)
		switch value {
		case "":
			return nil, fmt.Errorf("%q has an empty value", text)
		case unchanged:
			axis = append(axis, unchanged)
		default:
			axis = append(axis, prefix+value)
		}
	}
	return axis, nil
}

// Heap is a heap size: so many bytes, or else a multiple of the minimum heap.
type Heap struct {
	Bytes    uint64  `json:"bytes,omitempty"`
	Multiple float64 `json:"multiple,omitempty"`
}

// ParseHeap reads a size such as 32m, or a multiple such as 1.5x.
func ParseHeap(text string) (h Heap, err error) {
	const largestMultiple = 1000
	number, isMultiple := strings.CutSuffix(strings.ToLower(strings.TrimSpace(text)), "x")
	if isMultiple {
		h.Multiple, err = strconv.ParseFloat(number, 64)
		if err != nil || !(h.Multiple > 0 && h.Multiple <= largestMultiple) {
			return h, fmt.Errorf("%q is not a multiple above 0x and up to %dx", text, largestMultiple)
		}
		return h, nil
	}
	h.Bytes, err = units.ParseSize(text)
	if err != nil || h.Bytes == 0 {
		return h, fmt.Errorf("%q is neither a size such as 32m nor a multiple such as 2x", text)
	}
	return h, nil
}

// String is the form that [ParseHeap] reads.
func (h Heap) String() string {
	if h.Multiple != 0 {
		return strconv.FormatFloat(h.Multiple, 'f', -1, 64) + "x"
	}
	return units.OptionSize(h.Bytes)
}

func (h Heap) size(minimum uint64) uint64 {
	if h.Multiple != 0 {
		return max(exact.RoundUp(uint64(h.Multiple*float64(minimum)), heap.RegionSize), units.MiB)
	}
	return h.Bytes
}

// vary returns the Config with a variant's words applied, and its workload pinned.
func vary(config heapsim.Config, variant string) (heapsim.Config, error) {
	if err := checkRereadable(variantInputs(variant)...); err != nil {
		return config, err
	}
	var keys []string
	for word := range strings.FieldsSeq(variant) {
		switch {
		case choosesProgram(word):
			return config, usagef("%q chooses what is run, and a variant can only change how", word)
		case strings.HasPrefix(word, "-"):
			varied, err := config.With(word)
			if err != nil {
				return config, err
			}
			config = varied
		case strings.Contains(word, "="):
			keys = append(keys, word)
		default:
			return config, usagef("%q is neither a JVM option nor a workload's key=value", word)
		}
	}
	return pin(config, keys)
}

func choosesProgram(word string) bool {
	flag, _, _ := strings.Cut(word, "=")
	return slices.ContainsFunc(heapsim.Parameters(), func(p heapsim.Parameter) bool { return p.ChoosesProgram && "-"+p.Name == flag })
}

// pin sets keys of the workload, and spells out the defaults that would shrink with the heap.
func pin(config heapsim.Config, keys []string) (heapsim.Config, error) {
	sim, err := prepareOneOfMany(config)
	if err != nil {
		return config, err
	}
	hasSpec := config.Program == nil && config.Loaded == nil && config.Trace == ""
	if len(keys) == 0 && (!hasSpec || len(sim.Inputs) > 0) {
		return config, nil
	} else if !hasSpec {
		return config, usagef("only a built-in workload or a workload file has keys to vary, and %s is neither", sim.Workload)
	}
	config.Workload, err = workloads.WithKeys(sim.Workload, keys...)
	if err != nil {
		return config, &heapsim.UsageError{Err: err}
	}
	return config, nil
}

// withHeap fixes the heap's size, though an -Xms of the user's own stays.
func withHeap(config heapsim.Config, size uint64) heapsim.Config {
	sizes := []string{"-Xms" + units.OptionSize(size), "-Xmx" + units.OptionSize(size)}
	if slices.ContainsFunc(config.Options, jvmopt.SetsInitialHeap) {
		sizes = sizes[1:]
	}
	config.Options = slices.Concat(config.Options, sizes)
	return config
}

func withoutHeap(config heapsim.Config) heapsim.Config {
	config.Options = slices.DeleteFunc(slices.Clone(config.Options), func(option string) bool {
		return jvmopt.SetsMaxHeap(option) || jvmopt.SetsInitialHeap(option)
	})
	return config
}

func usagef(format string, args ...any) error {
	return &heapsim.UsageError{Err: fmt.Errorf(format, args...)}
}
