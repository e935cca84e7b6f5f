package vm

import "github.com/heapsim/heapsim/heap"

// weakList is objects that the vm keeps track of without keeping alive, oldest first, each with a
// value. The first settled of them are Old, so that a young collection need not look at them.
type weakList[V any] struct {
	objects []heap.Ref
	values  []V
	settled int
}

func (l *weakList[V]) add(o heap.Ref, value V) {
	l.objects = append(l.objects, o)
	l.values = append(l.values, value)
}

// start is where the entries begin that a collection must look at.
func (l *weakList[V]) start(young bool) int {
	if young {
		return l.settled
	}
	return 0
}

// filter replaces each object by what survivor returns for it, and drops it if that is Null.
func (l *weakList[V]) filter(h *heap.Heap, young bool, survivor func(heap.Ref) heap.Ref) {
	l.settled = l.start(young)
	kept := l.settled
	for i := kept; i < len(l.objects); i++ {
		if l.objects[i] == heap.Null {
			continue
		}
		if o := survivor(l.objects[i]); o != heap.Null {
			if l.settled == kept && h.Is(o, heap.Old) {
				l.settled++
			}
			l.objects[kept] = o
			l.values[kept] = l.values[i]
			kept++
		}
	}
	clear(l.values[kept:])
	l.objects = l.objects[:kept]
	l.values = l.values[:kept]
}

func (l *weakList[V]) rename(renamed Visitor) {
	renamed.all(l.objects)
	l.settled = 0
}
