package workloads

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/heapsim/heapsim/internal/suggest"
	"github.com/heapsim/heapsim/workloads/internal/keys"
)

// builtin is one row of the registry. Its build function declares each key by reading it.
type builtin struct {
	name    string
	build   func(k *settings) (heap uint64, main mainFunc)
	liveKey string // the key that sets the live bytes, if any
	summary string
}

// builtins lists the built-in workloads. The first is the default.
var builtins = []builtin{
	{"demo", demo, "live",
		"Short-lived objects over slowly changing old data: scavenges, promotion and a global collection"},
	{"gcbench", gcbench, "",
		"Trees of many sizes built top-down and bottom-up beside a long-lived tree (Ellis, Kovac and Boehm)"},
	{"binary-trees", binaryTrees, "",
		"Builds, counts and drops perfect binary trees (Computer Language Benchmarks Game)"},
	{"gcold", gcold, "live",
		"Old data that dies oldest first and is rewired all the time (Detlefs and Clinger)"},
	{"splay", splay, "live",
		"A splay tree whose links change on every access, with middle-aged payloads (V8 and Octane)"},
	{"hyperalloc", hyperAlloc, "live",
		"Threads that allocate at a set rate, over mid-aged queues and a long-lived store (Amazon Corretto)"},
	{"lru", lru, "live",
		"An LRU cache server under open-loop load, which reports request latency"},
	{"lifetimes", lifetimes, "mean",
		"Objects of one size whose lifetimes follow a textbook distribution"},
	{"mixed", mixed, "live",
		"A general program on many threads, with keys for every feature of the Java layer"},
	{"leak", leak, "live",
		"Keeps a share of all that it allocates, for ever"},
	{"fragmenter", fragmenter, "live",
		"Leaves survivors scattered between holes, and then asks for large objects"},
	{"class-churn", classChurn, "live",
		"Loads classes in short-lived loaders, and can leak them"},
	{"soft-cache", softCache, "",
		"A cache of soft references that would outgrow the heap"},
	{"finalizer-backlog", finalizerBacklog, "live",
		"Makes finalizable objects faster than the finalizer thread can run them"},
	{"cycles", cycles, "",
		"Drops short lists, some of them closed into rings that reference counts cannot free"},
	{"queue", queue, "",
		"A linked queue, in which a dead node that was tenured keeps the younger ones alive"},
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
		key, value, isPair := strings.Cut(pair, "=")
		if isPair {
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
	w := &Workload{
		Name: spell(k.shrunk), Pinned: spell(k.pinned), Heap: heap, Notes: k.notes,
		softMax: k.softMax, main: main, scalable: k.scalable,
	}
	w.shrink = func(limit uint64) (*Workload, error) {
		if maxHeap > 0 {
			limit = min(limit, maxHeap) // nothing grows back
		}
		return ParseBuiltin(spec, limit)
	}
	return w.fitHeap(maxHeap)
}

// WithKeys sets key=value pairs on the spec of a workload, over those that it has, and returns the
// [Workload.Pinned] spec of the result. The keys of a file are paths, as for [Parse].
// A fault in the spec, the keys or the file is an [InputError].
func WithKeys(spec string, keys ...string) (string, error) {
	if NamesFile(spec) {
		return withFileKeys(spec, keys)
	}
	base, err := ParseBuiltin(spec, 0)
	if err != nil {
		return "", err
	}
	name, list, _ := strings.Cut(base.Name, ":")
	varied, err := ParseBuiltin(name+":"+strings.Join(overPairs(strings.Split(list, ","), keys), ","), 0)
	if err != nil {
		return "", err
	}
	return varied.Pinned, nil
}

// overPairs returns the old key=value pairs that no new one replaces, and then the new ones.
func overPairs(old, pairs []string) []string {
	kept := slices.DeleteFunc(old, func(earlier string) bool {
		return slices.ContainsFunc(pairs, func(pair string) bool { return keyOf(pair) == keyOf(earlier) })
	})
	return slices.Concat(kept, pairs)
}

// keyOf returns the key of a key=value pair, in the spelling under which it is declared.
func keyOf(pair string) string {
	key, _, _ := strings.Cut(pair, "=")
	return keys.Normal(key)
}
