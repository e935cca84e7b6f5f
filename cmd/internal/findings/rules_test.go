package findings_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/cmd/internal/findings"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

const (
	ms  = time.Millisecond
	mib = 1 << 20
)

// script makes up the events of troubles that no scenario has.
type script struct {
	*findings.Watcher
	hooks *hooks.Hooks
	now   time.Duration
}

// pause is a global collection in a heap of 1 GiB.
type pause struct {
	after, wait, length time.Duration
	user, system, stall time.Duration
	threads, used       uint64
	inside              hooks.Event
}

func healthyPause() pause {
	return pause{after: 10 * time.Second, wait: ms, length: 200 * ms, user: 700 * ms, system: 10 * ms, stall: 90 * ms, threads: 4, used: 300 * mib}
}

func newScript(machineMemory uint64) *script {
	h := hooks.New()
	s := &script{Watcher: findings.Watch(h), hooks: h}
	s.fire(&hooks.Initialized{GCPolicy: "-Xgcpolicy:optthruput", MaxHeapSize: 1024 * mib, PhysicalMemory: machineMemory, NumCPUs: 4})
	return s
}

func (s *script) fire(e hooks.Event) {
	e.At().Time = int64(s.now)
	s.hooks.Dispatch(e)
}

func (s *script) play(p pause) {
	heap := hooks.HeapStats{CommonData: hooks.CommonData{TenureTotalBytes: 1024 * mib}}
	s.now += p.after
	s.fire(&hooks.ExclusiveAccessAcquire{ExclusiveAccessTime: int64(p.wait), LastResponderName: "worker\n"})
	s.fire(&hooks.GCIncrementStart{CycleType: hooks.CycleGlobal, Stats: heap, Allocation: hooks.AllocationStats{TLHBytes: 500 * mib}})
	s.fire(&hooks.MarkEnd{MarkStats: hooks.MarkStats{BytesScanned: p.used}})
	if p.inside != nil {
		s.fire(p.inside)
	}
	s.now += p.length
	heap.CommonData.TenureFreeBytes = 1024*mib - p.used
	s.fire(&hooks.GCIncrementEnd{
		CycleType: hooks.CycleGlobal, Stats: heap,
		UserTime: int64(p.user), SystemTime: int64(p.system), StallTime: int64(p.stall), ActiveThreads: p.threads,
	})
	s.fire(&hooks.ExclusiveAccessRelease{})
}

func TestEachRuleOnEitherSideOfItsThreshold(t *testing.T) {
	unloading := func(d time.Duration) hooks.Event { return &hooks.ClassUnloadingEnd{Timestamp: int64(d)} } // it began at 0
	for _, c := range []struct {
		name string
		// The last times of 20 pauses are edited.
		times int
		edit  func(*pause)
		want  string
	}{
		{"healthy", 0, nil, ""},
		{"one long wait", 1, func(p *pause) { p.wait = 50 * ms }, "slow-safepoint"},
		{"one shorter wait", 1, func(p *pause) { p.wait = 49 * ms }, ""},
		{"many shorter waits", 20, func(p *pause) { p.wait = 21 * ms }, "slow-safepoint"},
		{"many waits that add little", 20, func(p *pause) { p.wait = 19 * ms }, ""},
		{"slow unloading", 1, func(p *pause) { p.inside = unloading(100 * ms) }, "class-unloading"},
		{"quicker unloading", 20, func(p *pause) { p.inside = unloading(99 * ms) }, ""},
		{"native memory", 1, func(p *pause) { p.inside = &hooks.SystemGCStart{GCCode: hooks.GCNativeOutOfMemory} }, "explicit-gc"},
		{"a dump", 1, func(p *pause) { p.inside = &hooks.SystemGCStart{GCCode: hooks.GCRASDump} }, ""},
		{"throttled throughout", 20, func(p *pause) { p.user = 190 * ms }, "cpu-shortage"},
		{"threads that wait for work", 20, func(p *pause) { p.user, p.stall = 190*ms, 600*ms }, ""},
		{"two starved collections", 2, func(p *pause) { p.user = 50 * ms }, "cpu-shortage"},
		{"one starved collection", 1, func(p *pause) { p.user = 50 * ms }, ""},
		{"more threads than CPUs", 20, func(p *pause) { p.threads = 8 }, "cpu-shortage"},
		{"no count of CPU time", 20, func(p *pause) { p.user, p.system = 0, 0 }, ""},
		{"paging", 3, func(p *pause) { p.user, p.system = 300*ms, 400*ms }, "memory-shortage"},
		{"a passing disturbance", 2, func(p *pause) { p.user, p.system = 300*ms, 400*ms }, ""},
		{"futile collections", 5, func(p *pause) { p.used, p.after = 1000*mib, 100*ms }, "excessive-gc"},
		{"too few futile collections", 4, func(p *pause) { p.used, p.after = 1000*mib, 100*ms }, ""},
		{"a full heap and a quiet program", 20, func(p *pause) { p.used = 1000 * mib }, ""},
		{"minutes in pauses", 20, func(p *pause) { p.length, p.after, p.user = 5*time.Second, 4*time.Second, 20*time.Second }, "excessive-gc"},
		{"a burst of pauses", 20, func(p *pause) { p.after = ms }, ""},
	} {
		s := newScript(4096 * mib)
		for i := range 20 {
			p := healthyPause()
			if i >= 20-c.times {
				c.edit(&p)
			}
			s.play(p)
		}
		requireWellFormed(t, s.Findings())
		assert.Equal(t, c.want, kinds(s.Findings()), c.name)
	}
}

func TestFreshPagesAreNoPaging(t *testing.T) {
	s := newScript(4096 * mib)
	p := healthyPause()
	p.user, p.system = 300*ms, 400*ms
	for range 3 {
		s.play(p)
	}
	assert.Empty(t, s.Findings())
}

func TestAHeapThatFillsTheMachine(t *testing.T) {
	for memory, want := range map[uint64]string{1100 * mib: "memory-shortage", 1200 * mib: "", 0: ""} {
		s := newScript(memory)
		s.play(healthyPause())
		assert.Equal(t, want, kinds(s.Findings()), memory)
	}
}

func TestEvidenceHasTheWorstPlacesInOrder(t *testing.T) {
	s := newScript(0)
	for _, wait := range []int{60, 90, 55, 80, 1, 70, 50, 100} {
		p := healthyPause()
		p.wait = time.Duration(wait) * ms
		s.play(p)
	}
	f := find(s.Findings(), "slow-safepoint")
	var pauses []uint64
	for _, e := range f.Evidence {
		pauses = append(pauses, e.Pause)
	}
	assert.Equal(t, []uint64{1, 2, 4, 6, 8}, pauses)
	assert.Equal(t, findings.Evidence{Pause: 1, Time: 10 * time.Second, Text: `waited 60.0 ms for the thread "worker\n"`}, f.Evidence[0])
	assert.Equal(t, map[string]int64{"pauses": 7, "waitedNs": int64(505 * ms), "longestNs": int64(100 * ms)}, f.Figures)
}

func TestAHeartbeatShowsASlowSafepoint(t *testing.T) {
	s := newScript(0)
	s.Heartbeat(verbose.Heartbeat{End: time.Second, Date: 86_400_001, Quanta: 3, Mean: 3 * ms, LongestWait: 70 * ms})
	want := []findings.Evidence{{Time: time.Second, Timestamp: "1970-01-02T00:00:00.001", Text: "waited 70.0 ms"}}
	assert.Equal(t, want, find(s.Findings(), "slow-safepoint").Evidence)
}

func TestShapesOfLiveDataOverALongRun(t *testing.T) {
	const pauses = 2000
	seconds := pauses * (healthyPause().after + healthyPause().length).Seconds()
	for _, c := range []struct {
		name string
		// liveMiB is a function of the share of the run that has passed. leakedMiB is the leak's rate for a whole run.
		liveMiB   func(float64) float64
		leakedMiB float64
	}{
		{"steady", func(float64) float64 { return 300 }, 0},
		{"a start-up of most of the run", func(x float64) float64 { return 500 * min(x, 0.8) }, 0},
		{"a cache that fills ever slower", func(x float64) float64 { return 500 * x / (x + 0.3) }, 0},
		{"one step", func(x float64) float64 { return 200 + 200*float64(int(x+0.3)) }, 0},
		{"growth that is dropped", func(x float64) float64 { return 100 + 400*(x-0.9*float64(int(x/0.9))) }, 0},
		{"a slow leak", func(x float64) float64 { return 500 + 30*x }, 30},
		{"a leak after a start-up", func(x float64) float64 { return 3000*min(x, 0.1) + 200*x }, 200},
		{"a late leak", func(x float64) float64 { return 200 + 1000*max(x-0.8, 0) }, 1000},
	} {
		s := newScript(0)
		for i := range pauses {
			p := healthyPause()
			// Requests under way add up to 20 MiB.
			p.used = uint64(c.liveMiB(float64(i+1)/pauses)*mib) + uint64(i*7919%21)*mib
			s.play(p)
		}
		got := float64(find(s.Findings(), "leak").Figures["bytesPerSecond"]) * seconds / mib
		assert.InDelta(t, c.leakedMiB, got, c.leakedMiB/10, c.name)
	}
}

func TestMemoryDoesNotGrowWithTheRun(t *testing.T) {
	s := newScript(0)
	heapAfter := func(pauses int) int64 {
		for i := range pauses {
			p := healthyPause()
			p.wait = 60 * ms
			p.used += uint64(s.now / time.Second)
			p.inside = &hooks.PercolateCollect{Reason: hooks.PercolateReason(i)}
			s.play(p)
		}
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return int64(memory.HeapAlloc)
	}
	early := heapAfter(1000)
	assert.Less(t, heapAfter(15_000)-early, int64(100<<10))
	assert.Equal(t, "percolation slow-safepoint", kinds(s.Findings()))
}
