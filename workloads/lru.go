package workloads

import (
	"fmt"
	"time"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads/internal/plan"
)

// Sizes in bytes.
const (
	lruEntrySize                = 32 // in the usual layout
	lruLeastValue, lruMostValue = 64, 1024
	lruMeanEntry                = lruEntrySize + (lruLeastValue+lruMostValue)/2
)

const lruMostEntries = 1 << 24

var lruTemporary = vm.Object(1, 64)

// lruEntry is the shape of an entry: four references, and a long for its key.
func lruEntry(t *vm.Thread) vm.Shape { return t.Layout().Object(4, 8) }

// lruLoad is what the server is asked to do.
type lruLoad struct {
	capacity, requests, temporaries int
	popularity                      zipf
	puts                            float64 // share of requests
	meanGap                         float64 // ns between arrivals
	service                         time.Duration
}

func lru(k *settings) (uint64, mainFunc) {
	var load lruLoad
	const liveHelp = "bytes in the full cache"
	live := uint64(0)
	if k.Has("capacity") {
		k.Size("live", 0, lruMeanEntry, maxLive, liveHelp) // declared, but with no default to shrink
	} else {
		live = k.shrinkableSize("live", 100000*lruMeanEntry, lruMeanEntry, liveHelp)
	}
	load.capacity = k.Count("capacity", int(live/lruMeanEntry), 1, lruMostEntries, "entries in the full cache, in place of live")
	k.refuseBoth("live", "capacity")
	if live/lruMeanEntry > lruMostEntries {
		k.notes = append(k.notes, fmt.Sprintf("the cache holds %s, not %s, since it can have at most %s entries",
			units.FormatSize(lruMostEntries*lruMeanEntry), units.FormatSize(live), units.FormatCount(lruMostEntries)))
	}
	keys := k.Count("keys", 10*load.capacity, 2*load.capacity, 1<<30, "distinct keys")
	load.popularity = newZipf(keys, k.skew(0.99))
	load.puts = k.Share("puts", 0.05, "share of requests that replace the value")
	load.temporaries = k.Count("temporaries", 16, 0, 1e6, "objects of 64 bytes that each request allocates")
	arrivals := k.Number("arrivals", 20000, 1, 1e9, "requests that arrive per second, at random")
	load.meanGap = float64(time.Second) / arrivals
	load.service = k.Time("service", 100*time.Microsecond, 0, time.Second, "time computed for each request")
	load.requests = k.Count("requests", 200000, 1, maxSamples, "requests measured, once the cache is full")
	threads := k.threads(4)
	return heapFor(uint64(load.capacity) * lruMeanEntry), func(t *vm.Thread, r *exact.Rand, out *Results) error {
		server := &lruServer{lruLoad: load, rand: r, out: out, cache: newLRUCache(t, load.capacity)}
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
	rand  *exact.Rand
	out   *Results
	cache *lruCache

	arrival      float64 // ns, of the latest request taken
	measured     int
	warmUp, hits int64
}

func (s *lruServer) serve(t *vm.Thread) {
	for s.measured < s.requests {
		// All of a request is drawn as it is taken, so every collector meets the same requests.
		s.arrival += float64(s.meanGap * -exact.Log(s.rand.Float()))
		arrival := time.Duration(s.arrival)
		key := s.popularity.draw(s.rand)
		put := s.rand.Chance(s.puts)
		value := vm.Array(0, lruLeastValue+s.rand.Below(lruMostValue-lruLeastValue+1))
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
	found := s.cache.touch(t, key)
	hit = !found.IsNull()
	if !hit {
		entry := t.New(lruEntry(t), vm.Ref{}, vm.Ref{}, vm.Ref{}, t.New(value))
		found = s.cache.touch(t, key)
		if found.IsNull() {
			s.cache.insert(t, key, entry)
		}
	}
	if put {
		fresh := t.New(value)
		found = s.cache.touch(t, key)
		if !found.IsNull() {
			t.Store(found.Ref, lruValue, fresh)
		}
	}
	t.Compute(s.service)
	t.Pop()
	return hit
}
