package workloads

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/suggest"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/workloads/internal/keys"
	"github.com/heapsim/heapsim/workloads/internal/plan"
)

const (
	kib = units.KiB
	mib = units.MiB
	gib = units.GiB

	maxLive  = 256 * gib
	maxSlots = 1 << 26 // in one object
)

// builtin is one row of the registry. Its build function declares each key by reading it.
type builtin struct {
	name, summary string
	liveKey       string
	build         func(k *settings) (heap uint64, main mainFunc)
}

// builtins lists the built-in workloads. The first is the default.
var builtins = []builtin{
	{"demo", "Short-lived objects over slowly changing old data: scavenges, promotion and a global collection", "live", demo},
	{"gcbench", "Trees of many sizes built top-down and bottom-up beside a long-lived tree (Ellis, Kovac and Boehm)", "", gcbench},
	{"binary-trees", "Builds, counts and drops perfect binary trees (Computer Language Benchmarks Game)", "", binaryTrees},
	{"gcold", "Old data that dies oldest first and is rewired all the time (Detlefs and Clinger)", "live", gcold},
	{"splay", "A splay tree whose links change on every access, with middle-aged payloads (V8 and Octane)", "live", splay},
	{"hyperalloc", "Threads that allocate at a set rate, over mid-aged queues and a long-lived store (Amazon Corretto)", "live", hyperAlloc},
	{"lru", "An LRU cache server under open-loop load, which reports request latency", "live", lru},
	{"lifetimes", "Objects of one size whose lifetimes follow a textbook distribution", "mean", lifetimes},
	{"mixed", "A general program on many threads, with keys for every feature of the Java layer", "live", mixed},
	{"leak", "Keeps a share of all that it allocates, for ever", "live", leak},
	{"fragmenter", "Leaves survivors scattered between holes, and then asks for large objects", "live", fragmenter},
	{"class-churn", "Loads classes in short-lived loaders, and can leak them", "live", classChurn},
	{"soft-cache", "A cache of soft references that would outgrow the heap", "", softCache},
	{"finalizer-backlog", "Makes finalizable objects faster than the finalizer thread can run them", "live", finalizerBacklog},
	{"cycles", "Drops short lists, some of them closed into rings that reference counts cannot free", "", cycles},
	{"queue", "A linked queue, in which a dead node that was tenured keeps the younger ones alive", "", queue},
}

// Key describes one setting of a built-in workload.
type Key = keys.Key

// Definition describes a built-in workload.
type Definition struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	// Heap is the suggested heap size with every key at its default.
	Heap uint64 `json:"heapBytes"`
	Keys []Key  `json:"keys"`
	// LiveKey and RateKey name the keys, if any, that set the live bytes and the bytes allocated per second.
	LiveKey string `json:"liveKey,omitempty"`
	RateKey string `json:"rateKey,omitempty"`
}

// All describes the built-in workloads. The first is the default.
func All() []Definition {
	all := make([]Definition, len(builtins))
	for i, b := range builtins {
		var k settings
		heap, _ := b.build(&k)
		all[i] = Definition{Name: b.name, Summary: b.summary, Heap: heap, Keys: k.Declared(), LiveKey: b.liveKey}
		if slices.ContainsFunc(k.Declared(), func(key Key) bool { return key.Name == "rate" }) {
			all[i].RateKey = "rate"
		}
	}
	return all
}

// ParseBuiltin returns the built-in workload NAME[:key=value,...], or the default for "".
// It reads no file. Unless maxHeap is 0, the suggested heap shrinks to fit it, and so does
// the default live size of the workloads that are not published benchmarks.
func ParseBuiltin(spec string, maxHeap uint64) (*Workload, error) {
	name, list, _ := strings.Cut(spec, ":")
	name = cmp.Or(keys.Normal(name), builtins[0].name)
	found, err := suggest.Find("workload", name, builtins, func(b builtin) string { return b.name })
	if err != nil {
		return nil, &InputError{Err: fmt.Errorf("%w; a workload file ends in .yaml", err)}
	}
	k := settings{maxHeap: maxHeap}
	for pair := range strings.SplitSeq(list, ",") {
		if key, value, ok := strings.Cut(pair, "="); ok {
			k.Give(key, value, 0)
		} else if strings.TrimSpace(pair) != "" {
			return nil, &InputError{Source: name, Err: fmt.Errorf("%.40q is not of the form key=value", pair)}
		}
	}
	heap, main := found.build(&k)
	if err := k.Err(); err != nil {
		return nil, &InputError{Source: name, Err: err}
	}
	spell := func(more []string) string {
		return strings.TrimSuffix(name+":"+strings.Join(slices.Concat(k.Settled(), more), ","), ":")
	}
	w := &Workload{Name: spell(k.shrunk), Pinned: spell(k.pinned), Heap: heap, Notes: k.notes, softMax: k.softMax, main: main}
	w.shrink = func(limit uint64) (*Workload, error) { return ParseBuiltin(spec, min(limit, cmp.Or(maxHeap, limit))) }
	return w.fitHeap(maxHeap)
}

// WithKeys sets key=value pairs on the spec of a built-in workload, over those that it has, and
// returns the [Workload.Pinned] spec of the result. The name of a workload file takes no keys,
// and comes back as it is. Every error is an [InputError].
func WithKeys(spec string, keys ...string) (string, error) {
	base, err := ParseBuiltin(spec, 0)
	switch {
	case err != nil && !isFileName(spec):
		return "", err
	case err != nil && len(keys) > 0:
		return "", &InputError{Err: fmt.Errorf("only a built-in workload has keys to vary, and %s is not one", spec)}
	case err != nil:
		return spec, nil
	}
	name, list, _ := strings.Cut(base.Name, ":")
	kept := slices.DeleteFunc(strings.Split(list, ","), func(old string) bool {
		return slices.ContainsFunc(keys, func(pair string) bool { return keyOf(pair) == keyOf(old) })
	})
	varied, err := ParseBuiltin(name+":"+strings.Join(slices.Concat(kept, keys), ","), 0)
	if err != nil {
		return "", err
	}
	return varied.Pinned, nil
}

// keyOf returns the key of a key=value pair, in the spelling under which it is declared.
func keyOf(pair string) string {
	key, _, _ := strings.Cut(pair, "=")
	return keys.Normal(key)
}

// settings are the keys of a built-in workload, and the heap that its defaults must fit.
type settings struct {
	keys.Set
	maxHeap, softMax      uint64
	pinned, shrunk, notes []string
}

// fitted reads a size whose default shrinks to a quarter of the heap, which every collector can hold.
func (k *settings) fitted(name string, def, least uint64, help string) uint64 {
	fit := def
	if k.maxHeap > 0 {
		fit = min(def, exact.RoundDown(k.maxHeap/4, 16*kib))
	}
	value := k.Size(name, fit, least, maxLive, help)
	if !k.Has(name) {
		pair := name + "=" + units.OptionSize(value)
		k.pinned = append(k.pinned, pair)
		if value < def {
			k.shrunk = append(k.shrunk, pair)
			k.notes = append(k.notes, fmt.Sprintf("the workload runs with %s, not its default of %s, to fit a heap of %s",
				pair, units.FormatSize(def), units.FormatSize(k.maxHeap)))
		}
	}
	return value
}

func (k *settings) total(def uint64) uint64 {
	return k.Size("total", def, 1, plan.MaxBytes, "bytes to allocate")
}

func (k *settings) rate() uint64 {
	return k.Rate("rate", 0, 0, plan.MaxRate, "bytes allocated per second of computing; 0 for no computing")
}

func (k *settings) threads(def int) int {
	return k.Count("threads", def, 1, plan.MaxThreads, "application threads")
}

// either refuses two keys that say the same thing in different ways.
func (k *settings) either(one, other string) {
	if k.Has(one) && k.Has(other) {
		k.Refuse(other, "give either this or %s", one)
	}
}

// roomFor suggests a heap in which every collector is at ease with that much live data.
func roomFor(live uint64) uint64 { return min(exact.RoundUp(max(4*live, 1), 16*mib), maxLive) }
