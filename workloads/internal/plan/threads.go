package plan

import (
	"fmt"
	"time"

	"github.com/heapsim/heapsim/vm"
)

// Fork runs body on n new threads, named name-1 and so on, and waits for them all.
func Fork(t *vm.Thread, name string, n int, body func(*vm.Thread)) {
	run := func(t *vm.Thread, _ int) error {
		body(t)
		return nil
	}
	for _, child := range spawn(t, name, n, run) {
		t.Join(child)
	}
}

func spawn(t *vm.Thread, name string, n int, body func(t *vm.Thread, i int) error) []*vm.Thread {
	children := make([]*vm.Thread, n)
	for i := range children {
		numbered := name
		if n > 1 {
			numbered = fmt.Sprintf("%s-%d", name, i+1)
		}
		children[i] = t.Spawn(numbered, func(t *vm.Thread) error { return body(t, i) })
	}
	return children
}

// computeStep is the least time that a Pacer computes at once. A shorter one spreads
// the allocations more evenly, and costs the host more switches between threads.
const computeStep = 50 * time.Microsecond

// longestComputation, in ns, fits a Duration. It is past the limit of virtual time, so the run is
// refused and the computation never cut short.
const longestComputation = 1 << 62

// Pacer makes a thread compute in proportion to what it allocates.
type Pacer struct {
	nsPerByte float64
	owed      float64 // ns still to compute
}

// NewPacer returns the pacer for one of several threads that together allocate rate
// bytes per second of computing. With a rate of 0 it does nothing.
func NewPacer(rate uint64, threads int) Pacer {
	if rate == 0 {
		return Pacer{}
	}
	return Pacer{nsPerByte: float64(time.Second) * float64(threads) / float64(rate)}
}

// Allocated computes for the time that goes with those bytes. It may be a safepoint.
func (p *Pacer) Allocated(t *vm.Thread, bytes uint64) {
	p.owed += float64(float64(bytes) * p.nsPerByte)
	if p.owed >= float64(computeStep) {
		t.Compute(time.Duration(min(p.owed, longestComputation)))
		p.owed = 0
	}
}
