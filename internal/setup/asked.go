package setup

import (
	"math/bits"

	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/collectors/balanced"
	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/internal/vmdefault"
)

// size is a size as the real VM holds it.
type size struct {
	bytes uint64
	// typed is the option that gave it, or "". Asked is the bytes before they were rounded.
	typed string
	asked uint64
	// name stands for it in a message, if no option gave it.
	name string
}

func (s size) given() bool { return s.typed != "" }

func (s size) String() string {
	if s.given() {
		return s.typed
	}
	return s.name + " of " + units.FormatSize(s.bytes)
}

// askedSizes are what the options would ask of the real VM, which has no workload's suggestion to fall back on.
type askedSizes struct {
	// real says that the VM has the policy, and standard that its heap is not cut into regions.
	real, standard, generational, startsFull bool
	region                                   uint64

	maximum, initial, soft size
	young, mostYoung       size
	old, mostOld           size
	youngIsFixed           bool // by -Xmn
}

// askOfVM reads the sizes without counting them as used.
func askOfVM(s *collectors.Setup) (a askedSizes) {
	(*jvmopt.Set)(s.Options).Peek(func() { a = readAskedSizes(s) })
	return a
}

func readAskedSizes(s *collectors.Setup) askedSizes {
	o := s.Options
	policy := Collector(o)
	a := askedSizes{
		real: IsVMPolicy(policy), generational: hooks.FamilyOf(policy) == hooks.FamilyGenerational,
		startsFull: policy == "metronome", youngIsFixed: option.Xmn.Given(o),
		maximum: size{name: "the default maximum heap"}, initial: size{name: "the default initial heap"},
	}
	a.standard = a.real && policy != "balanced" && !a.startsFull
	a.maximum.asked, a.maximum.typed = heapOption(o, option.Xmx, option.MaxRAMPercentage, s.PhysicalMemory)
	a.initial.asked, a.initial.typed = heapOption(o, option.Xms, option.InitialRAMPercentage, s.PhysicalMemory)
	if !a.maximum.given() {
		a.maximum.asked = max(defaultMaxHeap(s), a.initial.asked)
	}

	a.region = heap.RegionSize
	if policy == "balanced" {
		a.region = balanced.DefaultSettings(0, a.maximum.asked).RegionSize
	}
	a.region = 1 << (bits.Len64(option.RegionSize.Or(o, a.region)) - 1)
	a.maximum.bytes = exact.RoundDown(a.maximum.asked, a.region)
	switch {
	case a.initial.given() && a.generational:
		a.initial.bytes = max(exact.RoundDown(a.initial.asked, a.region), 3*a.region)
	case a.initial.given():
		a.initial.bytes = max(exact.RoundDown(a.initial.asked, a.region), a.region)
	case a.startsFull || option.TunedFor(o, "throughput"):
		a.initial.bytes = a.maximum.bytes
	default:
		a.initial.bytes = min(vmdefault.InitialHeap, a.maximum.bytes)
	}

	first := func(granule uint64, options ...*option.Option[uint64]) size {
		for _, one := range options {
			if one.Given(o) {
				return size{bytes: exact.RoundDown(one.Get(o), granule), typed: one.Typed(o), asked: one.Get(o)}
			}
		}
		return size{}
	}
	a.soft = first(a.region, option.Xsoftmx)
	a.young = first(2*a.region, option.Xmn, option.Xmns).raisedTo(2 * a.region)
	a.mostYoung = first(2*a.region, option.Xmn, option.Xmnx)
	a.old = first(a.region, option.Xmo, option.Xmos).raisedTo(a.region)
	a.mostOld = first(a.region, option.Xmo, option.Xmox)
	return a
}

// raisedTo raises a size that was given.
func (s size) raisedTo(least uint64) size {
	if s.given() {
		s.bytes = max(s.bytes, least)
	}
	return s
}
