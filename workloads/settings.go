package workloads

import (
	"fmt"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads/internal/keys"
	"github.com/heapsim/heapsim/workloads/internal/plan"
)

const (
	kib = units.KiB
	mib = units.MiB
	gib = units.GiB

	maxLive  = 256 * gib // bytes, and also the largest heap that a workload suggests
	maxSlots = 1 << 26   // in one object
)

// usual is the layout in which keys count bytes, so that a key gives the same objects in every run.
var usual = vm.DefaultLayout()

// settings are the keys of a built-in workload, and the heap that its defaults must fit.
type settings struct {
	keys.Set
	maxHeap  uint64 // 0 for no limit
	softMax  uint64 // the highest soft limit that the program sets on the heap
	scalable bool   // the program is a plan
	// usualRate is the default of the key rate.
	usualRate uint64

	pinned []string // key=value for each default that could shrink
	shrunk []string // those of them that did
	notes  []string // for the user, as for each that did
}

// shrinkableSize reads a size whose default shrinks to a quarter of the heap, which every collector can hold.
func (k *settings) shrinkableSize(name string, def, least uint64, help string) uint64 {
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

func (k *settings) objectSize(name string, def uint64, help string) uint64 {
	return k.Size(name, def, plan.MinObjectSize, plan.MaxObjectSize, help)
}

func (k *settings) total(def uint64) uint64 {
	return k.Size("total", def, 1, plan.MaxBytes, "bytes to allocate")
}

func (k *settings) rate() uint64 {
	return k.Rate("rate", k.usualRate, 0, plan.MaxRate, "bytes allocated per second of computing; 0 for no computing")
}

func (k *settings) threads(def int) int {
	return k.Count("threads", def, 1, plan.MaxThreads, "application threads")
}

// refuseBoth refuses two keys that say the same thing in different ways.
func (k *settings) refuseBoth(one, other string) {
	if k.Has(one) && k.Has(other) {
		k.Refuse(other, "give either this or %s", one)
	}
}

// heapFor suggests a heap in which every collector is at ease with that much live data.
func heapFor(live uint64) uint64 { return min(exact.RoundUp(max(4*live, 1), 16*mib), maxLive) }
