package collectortest

import (
	"errors"
	"fmt"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/vm"
)

// node is an object of the plain Go graph.
type node struct {
	id       uint64
	kind     kind
	size     uint64
	slots    []*node
	referent *node

	finalized, revived bool
	replaced           bool // by another interned string with the same text
}

type kind uint8

const (
	plain kind = iota
	finalizable
	class
	soft
	weak
	phantom
)

func (k kind) isReference() bool { return k >= soft }

// comparison walks the heap and the twin in step.
type comparison struct {
	t       *vm.Thread
	refs    map[*node]vm.Ref
	twins   map[vm.Ref]*node
	reached []pair
	live    heap.Tally
}

// compare checks that the global roots and this thread's stack reach the same graph in the heap and
// in the twin, and returns its size. Looking at referents and ids would keep objects alive, and so
// could hide a missing barrier: that is left for the last time.
func (m *mutator) compare(last bool) (heap.Tally, error) {
	if m.fault != nil {
		return heap.Tally{}, m.fault
	}
	c := comparison{t: m.t, refs: map[*node]vm.Ref{}, twins: map[vm.Ref]*node{}}
	var roots []pair
	for _, page := range m.pages {
		roots = append(roots, pair{m.t.Get(page.root), page.twin})
	}
	for i, twin := range m.stack {
		roots = append(roots, pair{m.t.Peek(len(m.stack) - 1 - i), twin})
	}
	for _, root := range roots {
		if err := c.match(root); err != nil {
			return c.live, fmt.Errorf("a root %w", err)
		}
	}
	for i := 0; i < len(c.reached); i++ { //nolint:intrange // the list grows meanwhile
		if err := c.scan(c.reached[i]); err != nil {
			return c.live, err
		}
	}
	if last {
		return c.live, c.checkWeakPaths(m.directory)
	}
	return c.live, nil
}

// match checks that an object and a twin belong together.
func (c *comparison) match(p pair) error {
	if p.twin == nil || p.ref.IsNull() {
		if p.twin != nil || !p.ref.IsNull() {
			return errors.New("is null in only one of the heap and the twin")
		}
		return nil
	}
	if known, seen := c.refs[p.twin]; seen || c.twins[p.ref] != nil {
		if known != p.ref {
			return fmt.Errorf("should be object %d, but is another, or a second copy of it", p.twin.id)
		}
		return nil
	}
	if size, slots := c.t.Size(p.ref), c.t.Slots(p.ref); size != p.twin.size || slots != len(p.twin.slots) {
		return fmt.Errorf("should be object %d, of %d bytes and %d slots, but has %d and %d",
			p.twin.id, p.twin.size, len(p.twin.slots), size, slots)
	}
	if p.twin.finalized && !p.twin.revived {
		return fmt.Errorf("reaches object %d, which was finalized", p.twin.id)
	}
	if p.twin.replaced {
		return fmt.Errorf("reaches string %d, which the string table has lost", p.twin.id)
	}
	c.refs[p.twin] = p.ref
	c.twins[p.ref] = p.twin
	c.reached = append(c.reached, p)
	c.live.Add(p.twin.size)
	return nil
}

func (c *comparison) scan(p pair) error {
	for slot, twin := range p.twin.slots {
		if slot == 0 && p.twin.kind.isReference() {
			continue
		}
		if err := c.match(pair{c.t.Load(p.ref, slot), twin}); err != nil {
			return fmt.Errorf("slot %d of object %d %w", slot, p.twin.id, err)
		}
	}
	return nil
}

// checkWeakPaths checks that whatever is strongly reachable can still be found by its id, and
// through each reference object that was made for it.
func (c *comparison) checkWeakPaths(directory *vm.Directory) error {
	for _, p := range c.reached {
		if directory.Get(c.t, p.twin.id) != p.ref {
			return fmt.Errorf("the directory has lost object %d", p.twin.id)
		}
		if p.twin.kind != soft && p.twin.kind != weak {
			continue
		}
		want, strong := c.refs[p.twin.referent]
		if strong && !p.twin.referent.revived && c.t.Referent(p.ref) != want {
			return fmt.Errorf("reference %d has lost object %d, which is strongly reachable",
				p.twin.id, p.twin.referent.id)
		}
	}
	return nil
}
