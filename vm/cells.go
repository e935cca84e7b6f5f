package vm

import "github.com/heapsim/heapsim/heap"

// cellCache is a thread's free cells of one size. It takes the place of a TLH under Traits.SizeClasses.
type cellCache struct {
	buffer *heap.Buffer
	flags  heap.Flags
	cell   uint64 // bytes
}

// cellCache is the thread's cache for the shape's size class, or nil if it has no class.
func (t *Thread) cellCache(s Shape) *cellCache {
	classes := t.vm.allocation.sizeClass
	if s.size/heap.Alignment >= uint64(len(classes)) {
		return nil
	}
	if t.cells == nil {
		t.cells = make([]cellCache, len(t.vm.traits.SizeClasses))
		t.cellClass = classes
	}
	return &t.cells[classes[s.size/heap.Alignment]]
}

func (v *VM) cellSize(s Shape) uint64 {
	return v.traits.SizeClasses[v.allocation.sizeClass[s.size/heap.Alignment]]
}

// takeCell makes the object in a cached cell, if there is one.
func (t *Thread) takeCell(s Shape) heap.Ref {
	cache := t.cellCache(s)
	if cache == nil || cache.buffer == nil || cache.buffer.Room() == 0 {
		return heap.Null
	}
	return cache.buffer.New(s.size, s.slots, cache.cell)
}

// refillCells gets more cells from the collector, and makes the object in one. It is Null if there are none.
func (t *Thread) refillCells(s Shape, r *Request) heap.Ref {
	r.Cell = t.vm.cellSize(s)
	granted := t.vm.obtain(r)
	if !granted {
		return heap.Null
	}
	cache := t.cellCache(s)
	if cache.buffer == nil {
		cache.buffer = t.heap.NewBuffer()
	}
	cache.flags = r.Flags
	cache.cell = r.Cell
	cache.buffer.Reset(r.Granted)
	cache.buffer.SetFlags(r.Flags | t.colour)
	return t.takeCell(s)
}
