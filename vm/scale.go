package vm

import "github.com/heapsim/heapsim/heap"

// Scale is Settings.Scale, or 1 for a run that is not scaled.
func (t *Thread) Scale() uint64 { return t.heap.Scale() }

// NewMany is New for one record that stands for count objects of the shape, which live and die
// together. The count is the Scale, or that halved some times, rounding down. Following is how many
// records the thread is about to make that belong beside this one.
func (t *Thread) NewMany(count uint64, following int, s Shape, fields ...Ref) Ref {
	if count == 1 {
		return t.New(s, fields...)
	}
	if following < 0 {
		t.misuse("NewMany", "%d records cannot follow", following)
	}
	s = t.shapeOfMany("NewMany", count, s)
	if s.size < heap.LargeObjectSize {
		s.size = t.fitToTLH(s.size, count*heap.MinObjectSize, uint64(following))
	}
	return t.weigh(t.New(s, fields...), count)
}

// NewTenured is NewMany for a record that skips the nursery, if the collector has one.
func (t *Thread) NewTenured(count uint64, s Shape, fields ...Ref) Ref {
	if count == 1 {
		return t.newSlow("NewTenured", s.inTenure(), fields)
	}
	s = t.shapeOfMany("NewTenured", count, s)
	return t.weigh(t.newSlow("NewTenured", s.inTenure(), fields), count)
}

func (t *Thread) shapeOfMany(call string, count uint64, s Shape) Shape {
	if !t.heap.IsWeight(count) || s.size > heap.MaxObjectSize/count {
		t.misuse(call, "%d objects of %d bytes cannot be one at a scale of %d", count, s.size, t.Scale())
	}
	s.size *= count
	return s
}

func (t *Thread) weigh(o Ref, count uint64) Ref {
	t.heap.SetWeight(o.at, count)
	t.fresh += count - 1
	return o
}

// mostKeptTogether is the most records that are cut to fit one TLH. More would be cut too short.
const mostKeptTogether = 8

// fitToTLH cuts the last records of a TLH to fill it, and has later ones make up the difference. A TLH holds
// thousands of objects but few records, so its end would waste far too much, and part too many neighbours.
func (t *Thread) fitToTLH(size, least, following uint64) uint64 {
	wanted := size + t.bytesOwed
	fitted := min(wanted, heap.LargeObjectSize-t.vm.layout.Alignment)
	if following >= mostKeptTogether {
		following = 0
	}
	if share := t.tlh.Room() / (1 + following) &^ (t.vm.layout.Alignment - 1); share >= least && !t.stretch.endsGap {
		fitted = min(fitted, share)
	}
	t.bytesOwed = wanted - fitted
	return fitted
}

// leastSlice grows with the scale, to some hundreds of records, so that a thread's records are neighbours
// as its objects would be in a TLH.
func (t *Thread) leastSlice() uint64 {
	const slicesPerScale = 4
	return leastSlice * (1 + slicesPerScale*(t.Scale()-1))
}

// scaledSafepoint lets other threads run only when the slice is over. A pause need not wait for so long a slice.
func (t *Thread) scaledSafepoint() {
	t.task.pollsUntil = t.Now()
	if a := &t.vm.allocation; a.total.Bytes-a.beforeSlice >= t.leastSlice() {
		t.safepoint()
	}
}

// atScale returns the costs with those multiplied whose unit stands for many: a barrier, and a card.
// Objects need no such help, since they are counted by their weights.
func (c Costs) atScale(scale uint64) Costs {
	for _, cost := range []*Cost{&c.StoreCheck, &c.LoadCheck, &c.WriteBarrier, &c.ReadBarrier, &c.CardDirty} {
		*cost = cost.Times(scale)
	}
	return c
}
