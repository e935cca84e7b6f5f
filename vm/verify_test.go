package vm_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/collectors/semispace"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// leafLoser is a collector that has given up every object without slots.
type leafLoser struct{ vm.Collector }

func (l leafLoser) Start(v *vm.VM) (vm.Traits, error) {
	traits, err := l.Collector.Start(v)
	traits.Check = func(o heap.Ref) error {
		if v.Heap.NumSlots(o) == 0 {
			return errors.New("given up")
		}
		return nil
	}
	return traits, err
}

// loseALeaf holds a leaf, in slot 1 of another object or else in a root, and checks the heap.
func loseALeaf(t *testing.T, inSlot bool) (lost *vm.LostObjectError, holder, leaf hooks.Address) {
	t.Helper()
	v, err := vm.New(newMachine().Settings, leafLoser{semispace.New()}, hooks.New())
	require.NoError(t, err)
	_, err = v.Run(t.Context(), func(t *vm.Thread) error {
		held := t.New(vm.Object(0, 0))
		leaf = t.Address(held)
		if inSlot {
			held = t.New(cell, vm.Ref{}, held)
			holder = t.Address(held)
		}
		t.Hold(held)
		t.CheckHeap("")
		return nil
	})
	require.ErrorAs(t, err, &lost)
	return lost, holder, leaf
}

func TestALostObjectErrorHasTheAddressesThatItNames(t *testing.T) {
	lost, holder, leaf := loseALeaf(t, true)
	assert.Equal(t, []hooks.Address{holder, leaf}, []hooks.Address{lost.Holder, lost.Lost})
	assert.Equal(t, fmt.Sprintf("lost object: slot 1 of the object at %v points at %v: given up", holder, leaf), lost.Problem)

	lost, _, leaf = loseALeaf(t, false)
	assert.Equal(t, []hooks.Address{0, leaf}, []hooks.Address{lost.Holder, lost.Lost})
	assert.Equal(t, fmt.Sprintf("lost object: a root points at %v: given up", leaf), lost.Problem)
}
