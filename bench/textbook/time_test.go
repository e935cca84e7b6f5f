package textbook

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/internal/figures"
)

const ms = time.Millisecond

// static builds long-lived data that never changes, and then allocates garbage.
const static = "mixed:threads=1,old=0,mutation=0,lifetime=0,size=512,"

func TestTracingKeepsPaceWithAllocation(t *testing.T) {
	rows := resultsFor(t, "incremental-tracing")
	const liveBytes = 8 * mib
	for _, k := range []int{2, 4, 8} {
		var began, during, headroom uint64
		config := fixedHeap("optavgpause", 32*mib, "-Xnoloa", "-Xconcurrentbackground0",
			fmt.Sprint("-Xconcurrentlevel", k), "-Xgc:tlhMaximumSize=16k,noConcurrentSweep")
		config.Subscribe = func(h *hooks.Hooks) {
			h.ConcurrentKickoff.Subscribe(func(e *hooks.ConcurrentKickoff) {
				began = e.Allocated
				headroom = e.RemainingFree
			})
			h.ConcurrentCollectionStart.Subscribe(func(e *hooks.ConcurrentCollectionStart) {
				during = e.Allocated - began
			})
		}
		run(t, config, static+"live=%d,total=600m", liveBytes)
		expected := ratio(liveBytes, k*mib)
		near(rows, fmt.Sprintf("k = %d: MiB allocated during the last mark", k), expected, ratio(during, mib), 10)
		above(rows, fmt.Sprintf("k = %d: MiB free at its start", k), expected, ratio(headroom, mib))
	}
}

// timeline leaves out what a collector does after the workload has ended.
func timeline(r heapsim.Result) *stats.Timeline {
	return stats.NewTimeline(workloadPauses(r), r.WorkloadEnd)
}

func workloadPauses(r heapsim.Result) []stats.Pause {
	return slices.DeleteFunc(slices.Clone(r.Stats.Pauses), func(p stats.Pause) bool { return p.Start >= r.WorkloadEnd })
}

func TestMMUIsZeroUpToTheLongestPause(t *testing.T) {
	rows := resultsFor(t, "longest-pause")
	var within float64
	for _, collector := range tracing {
		r := run(t, fixedHeap(collector, 16*mib), static+"live=2m,total=64m,rate=200m")
		var longest time.Duration
		for _, p := range workloadPauses(r) {
			longest = max(longest, p.Length)
		}
		require.Positive(t, longest, collector)
		line := timeline(r)
		within = max(within, line.MMU(longest/2).Utilisation(), line.MMU(longest).Utilisation())
		assert.Positive(t, line.MMU(longest+1).Utilisation(), collector)
	}
	near(rows, "greatest MMU at the longest pause or half of it, over six collectors", 0, within, 0)
}

// alternatingMMU is the MMU when the program runs for q and the collector for c, in turn.
func alternatingMMU(q, c, window time.Duration) float64 {
	whole, rest := int64(window/(q+c)), window%(q+c)
	return ratio(time.Duration(whole)*q+max(0, rest-c), window)
}

func TestMMUOfAnAlternatingSchedule(t *testing.T) {
	rows := resultsFor(t, "alternating-schedule")
	aFixedScheduleAlternates(rows)
	metronomeAlternates(t, rows)
}

func aFixedScheduleAlternates(rows results) {
	var pauses []stats.Pause
	for start := 7 * ms; start < time.Second; start += 10 * ms {
		pauses = append(pauses, stats.Pause{Start: start, Length: 3 * ms})
	}
	line := stats.NewTimeline(pauses, time.Second)
	for _, window := range []time.Duration{3 * ms, 5 * ms, 10 * ms, 13 * ms} {
		near(rows, fmt.Sprintf("a made-up schedule, Q = 7 ms, C = 3 ms: MMU(%v)", window),
			alternatingMMU(7*ms, 3*ms, window), line.MMU(window).Utilisation(), 0)
	}
}

// slowMetronome has cycles that last many windows.
func slowMetronome(utilisation int) heapsim.Config {
	config := fixedHeap("metronome", 128*mib, "-XXgc:trigger=16m", "-Xgcthreads1",
		fmt.Sprint("-Xgc:targetUtilization=", utilisation))
	return idealised(config, 0.001)
}

// scheduled is the utilisation that a target gives over a long cycle. A quantum is taken only while
// more than a beat of the budget is unspent, so one beat of each window's twenty goes unused.
func scheduled(targetPercent int) float64 { return ratio(targetPercent+5, 100) }

const pacedWorkload = static + "live=8m,total=64m,rate=8m"

func metronomeAlternates(t *testing.T, rows results) {
	line := timeline(run(t, slowMetronome(70), pacedWorkload))
	// Until a window's budget is spent, quanta of one beat alternate with gaps of one beat.
	for _, window := range []time.Duration{6 * ms, 9 * ms, 15 * ms, 24 * ms} {
		near(rows, fmt.Sprintf("metronome, Q = C = 3 ms: MMU(%v)", window),
			alternatingMMU(3*ms, 3*ms, window), line.MMU(window).Utilisation(), 5)
	}
	near(rows, "metronome, target 70%, u = 0.75: MMU(600ms)", scheduled(70), line.MMU(600*ms).Utilisation(), 2)
}

func TestUtilisationCostsSpace(t *testing.T) {
	rows := resultsFor(t, "utilisation")
	var shortfalls []float64 // of the formula with the target in place of u, in percent
	for _, percent := range []int{60, 70, 80} {
		var start, end []hooks.Stamp
		config := slowMetronome(percent)
		config.Subscribe = func(h *hooks.Hooks) {
			h.GCCycleStart.Subscribe(func(e *hooks.GCCycleStart) { start = append(start, e.Stamp) })
			h.GCCycleEnd.Subscribe(func(e *hooks.GCCycleEnd) { end = append(end, e.Stamp) })
		}
		r := run(t, config, pacedWorkload)
		require.NotEmpty(t, end)
		var work time.Duration // the collector's time in the first cycle
		for _, p := range r.Stats.Pauses {
			if int64(p.Start) <= end[0].Time {
				work += p.Length
			}
		}
		rate := ratio(r.AllocatedBytes, r.CPU.Application)
		formula := func(u float64) float64 { return rate * float64(work) * u / (1 - u) / mib }
		during := ratio(end[0].Allocated-start[0].Allocated, mib)
		u := scheduled(percent)
		near(rows, fmt.Sprintf("target %d%%, u = %.2f: MiB allocated during a cycle", percent, u),
			formula(u), during, 10)
		shortfalls = append(shortfalls, 100*(1-formula(ratio(percent, 100))/during))
	}
	figures.Phrase(page, "the formula is …% to …% too low").
		Check(t, fmt.Sprintf("%.0f", slices.Min(shortfalls)), fmt.Sprintf("%.0f", slices.Max(shortfalls)))
}

func TestAPauseDelaysMoreThanItsOwnArrivals(t *testing.T) {
	rows := resultsFor(t, "queue")
	const service = 100 * time.Microsecond
	for _, load := range []float64{0.25, 0.5, 0.75} {
		config := idealised(fixedHeap("optthruput", 8*mib, "-Xgcthreads1"), 0.002)
		rate := load / service.Seconds()
		r := run(t, config, "lru:threads=1,capacity=1000,requests=60000,service=%v,arrivals=%.0f", service, rate)
		var paused, backlog time.Duration
		var delayed int
		latency, served := r.Reported.Latencies, r.Reported.ServiceTimes
		for i := range served {
			pause := time.Duration(served[i]) - service
			if pause < 10*ms {
				continue
			}
			// The queue lasts until a request finds the server idle.
			queued := 0
			for i+1+queued < len(served) && latency[i+1+queued] > served[i+1+queued] {
				queued++
			}
			if i+1+queued == len(served) {
				break
			}
			paused += pause
			delayed += queued
			for _, each := range served[i+1 : i+1+queued] {
				backlog += time.Duration(each)
			}
		}
		require.Positive(t, paused)
		near(rows, fmt.Sprintf("q = %g: requests delayed, over r D", load),
			1/(1-load), float64(delayed)/(rate*paused.Seconds()), 15)
		near(rows, fmt.Sprintf("q = %g: length of the backlog, over D", load),
			load/(1-load), ratio(backlog, paused), 15)
	}
}
