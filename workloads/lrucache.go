package workloads

import (
	"math/bits"

	"github.com/heapsim/heapsim/vm"
)

// The slots of a cache entry.
const (
	lruChain = iota
	lruNewer
	lruOlder
	lruValue
)

// lruCache is a chained hash table, and a ring of its entries in order of use.
// No method but the constructor reaches a safepoint, so they need no lock.
type lruCache struct {
	mirror
	capacity    int
	table, ring vm.Root
	heads       []int32 // the twins of the table's slots
}

// ringTwin is the twin of the ring's sentinel, which is the first node made.
const ringTwin = 1

func newLRUCache(t *vm.Thread, capacity int) *lruCache {
	c := &lruCache{mirror: newMirror(), capacity: capacity, heads: make([]int32, 1<<bits.Len(uint(capacity-1)))}
	const headBytes = 4
	t.CountHostMemory(func() uint64 { return c.hostBytes() + uint64(len(c.heads))*headBytes })
	c.table = t.Hold(t.New(t.Layout().Array(len(c.heads), 0)))
	sentinel := c.add(t.New(lruEntry(t)), 0)
	c.ring = t.Hold(sentinel.Ref)
	c.join(t, sentinel, sentinel)
	return c
}

// full allows for the sentinel, which has a twin too.
func (c *lruCache) full() bool { return c.len() > c.capacity }

func (c *lruCache) sentinel(t *vm.Thread) keyedRef { return keyedRef{t.Get(c.ring), ringTwin} }

// bucket is Fibonacci hashing: the multiplier is 2^64 divided by the golden ratio.
func (c *lruCache) bucket(key uint64) int {
	const goldenRatio = 0x9e3779b97f4a7c15
	i, _ := bits.Mul64(key*goldenRatio, uint64(len(c.heads)))
	return int(i)
}

func (c *lruCache) head(t *vm.Thread, bucket int) keyedRef {
	return keyedRef{t.Load(t.Get(c.table), bucket), c.heads[bucket]}
}

func (c *lruCache) setHead(t *vm.Thread, bucket int, entry keyedRef) {
	t.Store(t.Get(c.table), bucket, entry.Ref)
	c.heads[bucket] = entry.twin
}

func (c *lruCache) join(t *vm.Thread, newer, older keyedRef) {
	c.store(t, newer, lruOlder, older)
	c.store(t, older, lruNewer, newer)
}

func (c *lruCache) leaveRing(t *vm.Thread, entry keyedRef) {
	c.join(t, c.load(t, entry, lruNewer), c.load(t, entry, lruOlder))
}

func (c *lruCache) enterRing(t *vm.Thread, entry keyedRef) {
	sentinel := c.sentinel(t)
	c.join(t, entry, c.load(t, sentinel, lruOlder))
	c.join(t, sentinel, entry)
}

// find returns the entry for key and the one before it in its chain. Either may be null.
func (c *lruCache) find(t *vm.Thread, key uint64) (entry, before keyedRef) {
	entry = c.head(t, c.bucket(key))
	for !entry.IsNull() && c.key(entry) != key {
		before = entry
		entry = c.load(t, entry, lruChain)
	}
	return entry, before
}

// touch returns the entry for key, if there is one, and makes it the newest.
func (c *lruCache) touch(t *vm.Thread, key uint64) keyedRef {
	entry, _ := c.find(t, key)
	if !entry.IsNull() {
		c.leaveRing(t, entry)
		c.enterRing(t, entry)
	}
	return entry
}

func (c *lruCache) insert(t *vm.Thread, key uint64, object vm.Ref) {
	if c.full() {
		oldest := c.load(t, c.sentinel(t), lruNewer)
		c.evict(t, c.key(oldest))
	}
	entry := c.add(object, key)
	c.store(t, entry, lruChain, c.head(t, c.bucket(key)))
	c.setHead(t, c.bucket(key), entry)
	c.enterRing(t, entry)
}

func (c *lruCache) evict(t *vm.Thread, key uint64) {
	entry, before := c.find(t, key)
	after := c.load(t, entry, lruChain)
	if before.IsNull() {
		c.setHead(t, c.bucket(key), after)
	} else {
		c.store(t, before, lruChain, after)
	}
	c.leaveRing(t, entry)
	c.remove(entry)
}

// count walks the ring in the simulated heap.
func (c *lruCache) count(t *vm.Thread) (entries int64) {
	sentinel := t.Get(c.ring)
	for entry := t.Load(sentinel, lruOlder); entry != sentinel; entry = t.Load(entry, lruOlder) {
		entries++
	}
	return entries
}
