package heapsim

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/costfile"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
)

// Limits on a Config, far beyond real use, that keep virtual time from overflowing.
const (
	slowestGC, fastestGC = 1e-3, 1e9
	mostClockFaults      = 1000
	largestMemory        = 64 * units.TiB
	firstYear, lastYear  = 1970, 2200
)

// check refuses settings that are out of range, or that contradict each other.
func (c *Config) check() error {
	switch year := c.StartDate.UTC().Year(); {
	case c.Trace != "" && (c.Workload != "" || c.Program != nil):
		return usagef("-trace and -workload cannot be given together")
	case c.Trace == "" && len(c.SystemGCBefore) > 0:
		return usagef("-system-gc-before counts the lines of a trace, so it needs -trace")
	case c.CPUs < 0 || c.CPUs > vm.MaxCPUs:
		return usagef("-cpus must be from 1 to %d", vm.MaxCPUs)
	case c.Memory != 0 && (c.Memory < units.MiB || c.Memory > largestMemory):
		return usagef("-memory must be from 1m to %s", units.OptionSize(largestMemory))
	case c.GCSpeed != 0 && !(c.GCSpeed >= slowestGC && c.GCSpeed <= fastestGC):
		return usagef("-gc-speed must be from %g to %.0f", slowestGC, fastestGC)
	case c.StopAfter < 0:
		return usagef("-stop-after cannot be negative")
	case c.HostMemoryLimit != 0 && c.HostMemoryLimit < units.MiB:
		return usagef("-host-memory must be at least 1m")
	case !c.StartDate.IsZero() && (year < firstYear || year > lastYear):
		return usagef("-start-date must be in the years %d to %d", firstYear, lastYear)
	}
	if c.Costs != nil {
		if err := costfile.Check(*c.Costs); err != nil {
			return usagef("-costs: %w", err)
		}
	}
	return cmp.Or(checkClockFaults(c.ClockFaults), checkBarrier(c.BreakBarrier))
}

func checkClockFaults(faults []vm.ClockFault) error {
	if len(faults) > mostClockFaults {
		return usagef("-clock-fault can be given at most %d times", mostClockFaults)
	}
	for _, fault := range faults {
		if fault.By <= 0 || fault.At < 0 || fault.Nth < 0 || fault.Hook < 0 || fault.Hook >= hooks.Count {
			return usagef("-clock-fault needs a step above zero, and a time or a hook")
		}
	}
	return nil
}

func checkBarrier(b vm.Barrier) error {
	if b != "" && !slices.Contains(Barriers(), b) {
		return usagef("-break-barrier: %q is not one of %v", b, Barriers())
	}
	return nil
}

// Barriers lists what Config.BreakBarrier can leave out.
func Barriers() []vm.Barrier {
	return []vm.Barrier{vm.RememberedSetBarrier, vm.CardBarrier, vm.ReadBarrier, vm.SnapshotBarrier, vm.CardListBarrier}
}

// machine returns the settings that come from the Config's own fields.
func (c *Config) machine() vm.Settings {
	s := vm.DefaultSettings()
	s.CPUs = cmp.Or(c.CPUs, s.CPUs)
	s.PhysicalMemory = cmp.Or(c.Memory, s.PhysicalMemory)
	s.GCSpeed = cmp.Or(c.GCSpeed, s.GCSpeed)
	s.HostMemory = cmp.Or(c.HostMemoryLimit, s.HostMemory)
	s.StopAt, s.ClockFaults = c.StopAfter, c.ClockFaults
	s.Verify, s.Broken = c.Verify, c.BreakBarrier
	if c.Costs != nil {
		s.Costs = *c.Costs
	}
	if !c.StartDate.IsZero() {
		s.StartDate = c.StartDate.Truncate(time.Millisecond)
	}
	return s
}

// readCommonOptions applies the options that mean the same under every collector.
func (s *Setup) readCommonOptions() {
	o := s.options
	s.GCThreads = o.Int("-Xgcthreads", 0)
	if ceiling := o.Int("-Xgcmaxthreads", math.MaxInt); cmp.Or(s.GCThreads, s.CPUs) > ceiling {
		s.GCThreads = ceiling
	}
	s.TLH = vm.TLHSettings{
		Minimum: o.Size("-Xgc:tlhMinimumSize", s.TLH.Minimum), Maximum: o.Size("-Xgc:tlhMaximumSize", s.TLH.Maximum),
		Initial: o.Size("-Xgc:tlhInitialSize", s.TLH.Initial), Increment: o.Size("-Xgc:tlhIncrementSize", s.TLH.Increment),
	}

	if o.Has("-Xenableexcessivegc") {
		s.Excessive.Enabled = new(o.Switch("-Xenableexcessivegc", true))
	}
	s.Excessive.Ratio = o.Int("-Xgc:excessiveGCratio", s.Excessive.Ratio)
	s.Excessive.Weight = o.Int("-Xgc:excessiveGCnewRatioWeight", s.Excessive.Weight)
	s.Excessive.FailAfter = o.Int("-Xgc:fvtest=forceExcessiveAllocFailureAfter", 0)

	unloading := o.Last("-Xclassgc", "-Xnoclassgc", "-Xalwaysclassgc")
	s.Classes.Never, s.Classes.Always = unloading == "-Xnoclassgc", unloading == "-Xalwaysclassgc"
	if o.Has("-Xgc:classUnloadingThreshold") {
		s.Classes.Threshold = new(uint64(o.Int("-Xgc:classUnloadingThreshold", 0)))
	}
	s.Classes.KickoffThreshold = uint64(o.Int("-Xgc:classUnloadingKickoffThreshold", int(s.Classes.KickoffThreshold)))

	s.MaxSoftAge = o.Int("-Xsoftrefthreshold", s.MaxSoftAge)
	s.DisableExplicitGC = !o.Switch("-Xenableexplicitgc", true)
	s.GCOnIdle = o.Switch("-XX:+IdleTuningGcOnIdle", false)
	s.CheckGC = o.Has("-Xcheck:gc")
}

// heapOption returns the size that an option gives, in bytes or as a share of the machine's memory.
func heapOption(o *jvmopt.Set, name, percentage string, memory uint64) (size uint64, typed string, given bool) {
	switch {
	case o.Has(name):
		return o.Size(name, 0), o.Typed(name), true
	case o.Has(percentage):
		return uint64(float64(memory) * o.Float(percentage, 0) / 100), o.Typed(percentage), true
	default:
		return 0, "", false
	}
}

// givenMaxHeap returns the largest heap that the options ask for, or 0 if they leave it open.
func givenMaxHeap(o *jvmopt.Set, memory uint64) (uint64, error) {
	size, typed, given := heapOption(o, "-Xmx", "-XX:MaxRAMPercentage", memory)
	if given && (size < leastHeap || size > heap.MaxHeapSize) {
		return 0, usagef("%s: the heap must be from 1m to %s", typed, units.OptionSize(heap.MaxHeapSize))
	}
	return size, nil
}

// OpenJ9's least heap, and its defaults.
const (
	leastHeap          = units.MiB
	defaultInitialHeap = 8 * units.MiB
	usualMaxHeap       = 512 * units.MiB
	largestDefaultHeap = 25 * units.GiB
)

// sizeHeap settles -Xms, -Xmx and -Xsoftmx. The workload's suggestion, if not 0, is the default
// for the first two. A default gives way to the options, so that only they can conflict.
func (s *Setup) sizeHeap(suggestion uint64) (err error) {
	o := s.options
	initial, initialTyped, initialGiven := heapOption(o, "-Xms", "-XX:InitialRAMPercentage", s.PhysicalMemory)
	soft := o.Size("-Xsoftmx", 0)
	if s.MaxHeap, err = givenMaxHeap(o, s.PhysicalMemory); err != nil {
		return err
	}
	s.MaxHeapGiven, s.InitialHeapGiven = s.MaxHeap != 0, initialGiven
	if !s.MaxHeapGiven {
		jvmDefault := min(max(s.PhysicalMemory/4, min(s.PhysicalMemory/2, usualMaxHeap)), largestDefaultHeap)
		s.MaxHeap = max(roomForSpaces(o, cmp.Or(suggestion, jvmDefault)), initial, soft, leastHeap)
	}
	if !initialGiven {
		initial = min(cmp.Or(suggestion, defaultInitialHeap), s.MaxHeap, cmp.Or(soft, s.MaxHeap))
	}
	switch {
	case s.MaxHeap > heap.MaxHeapSize:
		return usagef("these options need a heap of %s, and -Xmx can be at most %s",
			units.FormatSize(s.MaxHeap), units.OptionSize(heap.MaxHeapSize))
	case o.Has("-Xsoftmx") && (soft < max(initial, leastHeap) || soft > s.MaxHeap):
		return usagef("%s must be from %s to %s", o.Typed("-Xsoftmx"),
			units.OptionSize(max(initial, leastHeap)), units.OptionSize(s.MaxHeap))
	case initialGiven && initial > s.MaxHeap:
		return usagef("%s is above the maximum heap of %s", initialTyped, units.FormatSize(s.MaxHeap))
	}
	s.MaxHeap -= s.MaxHeap % heap.RegionSize
	s.SoftMx = soft - soft%heap.RegionSize
	s.InitialHeap = max(initial-initial%heap.RegionSize, heap.RegionSize)
	return nil
}

// roomForSpaces raises a default heap that the nursery and tenure options would not fit in.
func roomForSpaces(o *jvmopt.Set, size uint64) uint64 {
	young := max(o.Glance("-Xmn"), o.Glance("-Xmns"), o.Glance("-Xmnx"))
	old := max(o.Glance("-Xmo"), o.Glance("-Xmos"), o.Glance("-Xmox"))
	switch {
	case young > 0 && old > 0:
		return max(size, young+old)
	case young+old >= size:
		return size + young + old
	default:
		return size
	}
}
