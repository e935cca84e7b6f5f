package workloads

import (
	"math/bits"
	"time"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads/internal/plan"
)

// The slots of a cache entry.
const (
	lruChain = iota
	lruNewer
	lruOlder
	lruValue
)

const (
	lruLeastValue, lruMostValue = 64, 1024
	lruMeanEntry                = 48 + (lruLeastValue+lruMostValue)/2
)

var (
	lruEntry     = vm.Object(4, 48)
	lruTemporary = vm.Object(1, 64)
)

// lruLoad is what the server is asked to do.
type lruLoad struct {
	capacity, requests, temporaries int
	popularity                      zipf
	puts, meanGap                   float64
	service                         time.Duration
}

func lru(k *settings) (uint64, mainFunc) {
	var load lruLoad
	const liveHelp = "bytes in the full cache"
	live := uint64(0)
	if k.Has("capacity") {
		k.Size("live", 0, lruMeanEntry, maxLive, liveHelp)
	} else {
		live = k.fitted("live", 100000*lruMeanEntry, lruMeanEntry, liveHelp)
	}
	load.capacity = k.Count("capacity", int(live/lruMeanEntry), 1, 1<<24, "entries in the full cache, in place of live")
	k.either("live", "capacity")
	load.popularity = newZipf(k.Count("keys", 10*load.capacity, 2*load.capacity, 1<<30, "distinct keys"), k.skew(0.99))
	load.puts = k.Share("puts", 0.05, "share of requests that replace the value")
	load.temporaries = k.Count("temporaries", 16, 0, 1e6, "objects of 64 bytes that each request allocates")
	load.meanGap = float64(time.Second) / k.Number("arrivals", 20000, 1, 1e9, "requests that arrive per second, at random")
	load.service = k.Time("service", 100*time.Microsecond, 0, time.Second, "time computed for each request")
	load.requests = k.Count("requests", 200000, 1, maxSamples, "requests measured, once the cache is full")
	threads := k.threads(4)
	return roomFor(uint64(load.capacity) * lruMeanEntry), func(t *vm.Thread, r *exact.Rand, out *Results) error {
		server := &lruServer{lruLoad: load, r: r, out: out, cache: newLRUCache(t, load.capacity)}
		server.arrival = float64(t.Now())
		plan.Fork(t, "server", threads, server.serve)
		out.add("warm-up requests", server.warmUp)
		out.add("hits", server.hits)
		out.add("misses", int64(load.requests)-server.hits)
		out.add("entries", server.cache.count(t))
		return nil
	}
}

// lruServer takes requests in order of arrival. They arrive on schedule whatever the
// server does, so those that wait out a pause count that wait in their latency.
type lruServer struct {
	lruLoad
	r     *exact.Rand
	out   *Results
	cache *lruCache

	arrival      float64 // ns, of the latest request taken
	measured     int
	warmUp, hits int64
}

func (s *lruServer) serve(t *vm.Thread) {
	for s.measured < s.requests {
		// All of a request is drawn as it is taken, so every collector meets the same requests.
		s.arrival += float64(s.meanGap * -exact.Log(s.r.Float()))
		arrival, key, put := time.Duration(s.arrival), s.popularity.draw(s.r), s.r.Chance(s.puts)
		value := vm.Array(0, lruLeastValue+s.r.Below(lruMostValue-lruLeastValue+1))
		measure := s.cache.full()
		if measure {
			s.measured++
		} else {
			s.warmUp++
		}
		if wait := arrival - t.Now(); wait > 0 {
			t.Sleep(wait)
		}
		start := t.Now()
		hit := s.handle(t, key, put, value)
		if measure {
			s.out.Latencies = append(s.out.Latencies, int64(t.Now()-arrival))
			s.out.ServiceTimes = append(s.out.ServiceTimes, int64(t.Now()-start))
			if hit {
				s.hits++
			}
		}
	}
}

func (s *lruServer) handle(t *vm.Thread, key uint64, put bool, value vm.Shape) (hit bool) {
	var temporaries vm.Ref
	for range s.temporaries {
		temporaries = t.New(lruTemporary, temporaries)
	}
	t.Push(temporaries)
	// Another thread can change the cache at any allocation, so look again after each.
	if hit = !s.cache.touch(t, key).IsNull(); !hit {
		entry := t.New(lruEntry, vm.Ref{}, vm.Ref{}, vm.Ref{}, t.New(value))
		if s.cache.touch(t, key).IsNull() {
			s.cache.insert(t, key, entry)
		}
	}
	if put {
		fresh := t.New(value)
		if entry := s.cache.touch(t, key); !entry.IsNull() {
			t.Store(entry.Ref, lruValue, fresh)
		}
	}
	t.Compute(s.service)
	t.Pop()
	return hit
}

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
	c.table = t.Hold(t.New(vm.Array(len(c.heads), 0)))
	sentinel := c.add(t.New(lruEntry), 0)
	c.ring = t.Hold(sentinel.Ref)
	c.join(t, sentinel, sentinel)
	return c
}

func (c *lruCache) full() bool { return c.len() > c.capacity }

func (c *lruCache) sentinel(t *vm.Thread) keyed { return keyed{t.Get(c.ring), ringTwin} }

func (c *lruCache) bucket(key uint64) int {
	const goldenRatio = 0x9e3779b97f4a7c15
	i, _ := bits.Mul64(key*goldenRatio, uint64(len(c.heads)))
	return int(i)
}

func (c *lruCache) head(t *vm.Thread, bucket int) keyed {
	return keyed{t.Load(t.Get(c.table), bucket), c.heads[bucket]}
}

func (c *lruCache) setHead(t *vm.Thread, bucket int, entry keyed) {
	t.Store(t.Get(c.table), bucket, entry.Ref)
	c.heads[bucket] = entry.twin
}

func (c *lruCache) join(t *vm.Thread, newer, older keyed) {
	c.store(t, newer, lruOlder, older)
	c.store(t, older, lruNewer, newer)
}

func (c *lruCache) leaveRing(t *vm.Thread, entry keyed) {
	c.join(t, c.load(t, entry, lruNewer), c.load(t, entry, lruOlder))
}

func (c *lruCache) enterRing(t *vm.Thread, entry keyed) {
	sentinel := c.sentinel(t)
	c.join(t, entry, c.load(t, sentinel, lruOlder))
	c.join(t, sentinel, entry)
}

// find returns the entry for key and the one before it in its chain. Either may be null.
func (c *lruCache) find(t *vm.Thread, key uint64) (entry, before keyed) {
	for entry = c.head(t, c.bucket(key)); !entry.IsNull() && c.key(entry) != key; {
		before, entry = entry, c.load(t, entry, lruChain)
	}
	return entry, before
}

// touch returns the entry for key, if there is one, and makes it the newest.
func (c *lruCache) touch(t *vm.Thread, key uint64) keyed {
	entry, _ := c.find(t, key)
	if !entry.IsNull() {
		c.leaveRing(t, entry)
		c.enterRing(t, entry)
	}
	return entry
}

func (c *lruCache) insert(t *vm.Thread, key uint64, object vm.Ref) {
	if c.full() {
		c.evict(t, c.key(c.load(t, c.sentinel(t), lruNewer)))
	}
	entry := c.add(object, key)
	c.store(t, entry, lruChain, c.head(t, c.bucket(key)))
	c.setHead(t, c.bucket(key), entry)
	c.enterRing(t, entry)
}

func (c *lruCache) evict(t *vm.Thread, key uint64) {
	entry, before := c.find(t, key)
	if after := c.load(t, entry, lruChain); before.IsNull() {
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
