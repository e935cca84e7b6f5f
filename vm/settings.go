package vm

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/vmdefault"
)

// MaxCPUs is the largest simulated machine.
const MaxCPUs = 1024

// Settings are the choices that do not depend on the collector. Start from [DefaultSettings].
type Settings struct {
	// MaxHeap and SoftMx are -Xmx and -Xsoftmx in bytes. A SoftMx of 0 is no limit.
	MaxHeap, SoftMx uint64
	// CompressedRefs has references take 4 bytes in the [Layout]. A heap of 64 GiB or more cannot have them.
	CompressedRefs bool
	// CPUs and PhysicalMemory describe the simulated machine.
	CPUs           int
	PhysicalMemory uint64
	// ActiveCPUs, if not 0, is how many CPUs the VM believes that it has.
	ActiveCPUs int
	// Container says that PhysicalMemory is a container's limit.
	Container bool
	// GCThreads share each pause's work. Zero means MaxGCThreads, or else one for each active CPU up
	// to 64, of which a pause may use fewer. MaxGCThreads, if not 0, is a ceiling in either case.
	GCThreads, MaxGCThreads int
	Costs                   Costs
	// GCSpeed divides every collector cost.
	GCSpeed float64

	TLH       TLHSettings
	Excessive ExcessiveSettings
	Classes   ClassSettings
	// BootHeap has the main thread build what a JDK has before main, and then run the program.
	BootHeap bool
	// Scale, if above 1, is how many objects one record can stand for: see [Thread.NewMany]. The
	// collector has to count objects by [heap.Heap.Weight].
	Scale int
	// PlainObjects says that the program is not Java, as a trace is not. See [VM.RunsJava].
	PlainObjects bool
	// MaxSoftAge is how many global marks an unused soft referent survives in an empty heap.
	MaxSoftAge int
	// SamplingInterval is the bytes between a thread's allocation samples, or 0 for none.
	SamplingInterval uint64
	// DisableExplicitGC makes System.gc do nothing. GCOnIdle makes [Thread.Idle] collect.
	DisableExplicitGC, GCOnIdle bool
	// IdleAfter, if not 0, is -XX:IdleTuningMinIdleWaitTime. With GCOnIdle, the VM then notices by itself that the program is idle.
	IdleAfter time.Duration
	// CheckGC is -Xcheck:gc: a heap walk as each cycle starts and ends. Unlike Verify it fires
	// events and retires TLHs, as upstream's does.
	CheckGC bool

	// Policy, StartDate in its own time zone, and Arguments appear in INITIALIZED.
	Policy    string
	StartDate time.Time
	Arguments []string
	// StatedInitialHeap, if not 0, appears there too. The real VM states some sizes before it rounds them.
	StatedInitialHeap uint64

	// StopAt, if not 0, ends the workload at its first safepoint from this virtual time on.
	StopAt time.Duration
	// Verify checks the heap after every collection and pause. It changes no result.
	Verify bool
	// Broken switches a barrier off, and Verify on.
	Broken Barrier
	// ClockFaults step back the clock that payloads are stamped from.
	ClockFaults []ClockFault
	// HostMemory limits the real memory that the simulated objects and their tables may take, in bytes.
	HostMemory uint64
	Observer   Observer

	forcedGCThreads bool // the user gave GCThreads, so all are always used
}

// TLHSettings size the thread-local heaps, in bytes. Larger ones mean fewer slow allocations, and
// more space unused at a collection.
type TLHSettings struct{ Minimum, Initial, Increment, Maximum uint64 }

// ExcessiveSettings tune the check for a heap that is so full that collecting is all that happens.
type ExcessiveSettings struct {
	// Enabled, if not nil, overrides the policy's default.
	Enabled *bool
	// Ratio is the collector's share of the time, in percent, above which it is excessive.
	Ratio int
	// Weight is the share, in percent, that the old average keeps against each new sample.
	Weight int
	// FailAfter, if not 0, declares that collection fatal whatever the figures.
	FailAfter int
}

// ClassSettings say when classes are unloaded.
type ClassSettings struct {
	// Never and Always are -Xnoclassgc and -Xalwaysclassgc.
	Never, Always bool
	// Threshold, if not nil, is how many new loaders make a collection unload.
	Threshold *uint64
	// KickoffThreshold is how many new loaders call for a global collection; 0 means never.
	KickoffThreshold uint64
}

// DefaultSettings are OpenJ9's defaults on a machine with 4 CPUs and 2 GiB.
func DefaultSettings() Settings {
	return Settings{
		MaxHeap: 512 << 20, CompressedRefs: true, CPUs: 4, PhysicalMemory: 2 << 30,
		Costs: DefaultCosts(), GCSpeed: 1,
		TLH:        TLHSettings{Minimum: 768, Initial: 2048, Increment: 4096, Maximum: 1 << 20},
		Excessive:  ExcessiveSettings{Ratio: 95, Weight: 95},
		Classes:    ClassSettings{KickoffThreshold: 80000},
		MaxSoftAge: 32,
		StartDate:  time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC),
		HostMemory: 8 << 30,
	}
}

// leastHostMemory is enough for the heap's first blocks, in bytes.
const leastHostMemory = 1 << 20

func (s *Settings) check() error {
	switch {
	case s.MaxHeap == 0 || s.MaxHeap > heap.MaxHeapSize:
		return errors.New("the maximum heap must be above 0 and at most 1 TiB")
	case s.CPUs < 1 || s.CPUs > MaxCPUs:
		return fmt.Errorf("the CPUs must number 1 to %d", MaxCPUs)
	case s.GCThreads < 0 || s.MaxGCThreads < 0 || s.ActiveCPUs < 0:
		return errors.New("the number of GC threads or of active CPUs is negative")
	case !(s.GCSpeed > 0):
		return errors.New("the GC speed must be above 0")
	case s.Scale < 0 || s.Scale > heap.MaxScale:
		return fmt.Errorf("the scale must be 1 to %d", heap.MaxScale)
	case s.TLH.Minimum < heap.MinObjectSize || s.TLH.Increment == 0 || s.TLH.Initial == 0:
		return errors.New("a TLH size is too small")
	case s.MaxSoftAge < 0 || s.MaxSoftAge > softAgeMask:
		return fmt.Errorf("the soft reference threshold must be 0 to %d", softAgeMask)
	case s.HostMemory < leastHostMemory:
		return errors.New("the host memory limit must be at least 1 MiB")
	}
	return nil
}

// resolve fills in the values that follow from others.
//
// Upstream: gcInitializeVerification, for the rounding of the TLH sizes.
func (s *Settings) resolve() {
	s.forcedGCThreads = s.GCThreads != 0
	s.Scale = max(s.Scale, 1)
	s.ActiveCPUs = cmp.Or(s.ActiveCPUs, s.CPUs)
	s.GCThreads = vmdefault.GCThreads(s.GCThreads, s.MaxGCThreads, s.ActiveCPUs)
	if s.MaxGCThreads != 0 {
		s.GCThreads = min(s.GCThreads, s.MaxGCThreads)
	}
	if s.StopAt <= 0 {
		s.StopAt = never
	}
	s.CompressedRefs = s.CompressedRefs && s.MaxHeap < compressedReach
	s.Verify = s.Verify || s.Broken != ""
	s.TLH.Minimum = exact.RoundUp(s.TLH.Minimum, heap.Alignment)
	s.TLH.Increment = exact.RoundUp(s.TLH.Increment, heap.Alignment)
	s.TLH.Initial = exact.RoundUp(s.TLH.Initial, s.TLH.Increment)
	s.TLH.Maximum = exact.RoundUp(s.TLH.Maximum, s.TLH.Increment)
}

// ClockFault steps the clock back once, for good. Virtual time itself goes on.
type ClockFault struct {
	// By is the size of the step.
	By time.Duration
	// Hook and Nth choose the moment as just before a hook fires for the Nth time, counted from 1.
	Hook hooks.ID
	Nth  int
	// At chooses the moment by virtual time instead, if Nth is 0.
	At time.Duration
}
