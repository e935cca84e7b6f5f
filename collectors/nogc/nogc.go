// Package nogc never frees anything. When the heap is full it grows, and when it cannot grow the
// program is out of memory. It is the baseline against which a collector's overhead is measured.
package nogc

import (
	"github.com/heapsim/heapsim/collectors/internal/global"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// Settings tune the heap's growth. Start from [DefaultSettings].
type Settings struct {
	// Initial and Maximum bound the heap's size, in bytes. A Maximum of 0 is the vm's maximum heap,
	// and an Initial of 0 is the Maximum.
	Initial, Maximum uint64
	// Sizing says how much the heap grows by, as for optthruput.
	Sizing global.Sizing
}

// DefaultSettings are OpenJ9's defaults, for a heap that starts at its maximum size.
func DefaultSettings() Settings { return Settings{Sizing: global.DefaultSettings().Sizing} }

type collector struct {
	global.Flat
	vm *vm.VM
}

// New returns a collector for one run.
func New(s Settings) vm.Collector {
	return &collector{Flat: global.Flat{
		Policy: name, Settings: global.Settings{Initial: s.Initial, Maximum: s.Maximum, Sizing: s.Sizing},
	}}
}

func (c *collector) Start(v *vm.VM) (vm.Traits, error) {
	c.vm = v
	traits, err := c.Flat.Start(v)
	traits.NoExplicitGC = true
	traits.NoExcessiveCheck = true
	explainGrowth := traits.ExplainShortage
	traits.ExplainShortage = func(r *vm.Request, s vm.Shortage) (cause, remedy string) {
		if s.UncommittedBytes >= r.Size {
			return explainGrowth(r, s)
		}
		return "This policy never frees anything.", "Raise -Xmx above all that the program allocates, or choose another collector."
	}
	return traits, err
}

// AllocationFailed grows the heap. As in the real VM, a cycle that fails has no closing event.
func (c *collector) AllocationFailed(r *vm.Request) (ok bool) {
	c.vm.StartAllocationCycle(r, hooks.SubSpaceOld)
	c.Global.FailureStarted()
	c.Global.GrowInstead(r.Size, func() { ok = c.Allocate(r) })
	if ok {
		c.Global.FailureEnded()
		c.vm.EndAllocationCycle(hooks.SubSpaceOld)
	}
	return ok
}
