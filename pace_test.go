package heapsim_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
)

// runPhase runs threads through one phase on two CPUs.
func runPhase(t *testing.T, threads int, phase string, args ...string) heapsim.Result {
	t.Helper()
	path := workloadFile(t, fmt.Sprintf("cpus: 2\nthreads: {count: %d, phases: {%s}}", threads, phase))
	config, err := heapsim.Config{Workload: path}.With(args...)
	require.NoError(t, err)
	return run(t, config)
}

func mibPerSecond(r heapsim.Result) float64 {
	return float64(r.AllocatedBytes) / (1 << 20) / time.Duration(r.ElapsedNs).Seconds()
}

func TestFiftyMostlyIdleThreadsKeepTheirPaceOnTwoCPUs(t *testing.T) {
	for _, limit := range []string{"duration: 1s", "allocate: 5m", "allocate: 5m, duration: 1h", "allocate: 1g, duration: 1s"} {
		r := runPhase(t, 50, limit+", pace: 5m, objects: {size: 64}", "-Xmn1m")
		assert.InEpsilon(t, time.Second, r.ElapsedNs, 0.005, limit)
		assert.InEpsilon(t, 5, mibPerSecond(r), 0.005, limit)
		assert.Less(t, r.CPU.Application, 10*time.Millisecond, limit)
		assert.Empty(t, r.Warnings, limit)
	}
}

func TestAPaceIsEvenAndMakesUpForPauses(t *testing.T) {
	const phase = "duration: 1h, pace: 10m, rate: 100m, objects: {size: 64}"
	r := runPhase(t, 4, phase, "-Xmn1m", "-cost=pauseFixed=20ms", "-stop-after=550ms")
	assert.Greater(t, time.Duration(r.PausedNs), 100*time.Millisecond)
	assert.InEpsilon(t, 10, mibPerSecond(r), 0.04)
	assert.InEpsilon(t, 4*55*time.Millisecond, r.CPU.Application, 0.05, "the rate sets the computing")
}

func TestItemsLargerThanAPhaseKeepThePace(t *testing.T) {
	path := workloadFile(t, "threads: {rounds: 1000, phases: {duration: 1ms, pace: 1m, objects: {size: 16k}}}")
	r := run(t, heapsim.Config{Workload: path})
	assert.InEpsilon(t, 1, mibPerSecond(r), 0.03)
}

func TestARateOrPaceOutOfReachGetsAWarning(t *testing.T) {
	for _, c := range []struct {
		threads    int
		keys, args string
		want       string
	}{
		{2, "rate: 5m", "", `^$`},
		{50, "rate: 5m", "", `^phase 1 of the threads "worker" cannot reach its rate of 5.* get 205 KiB/s .* give a pace$`},
		{50, "rate: 5m, pace: 100k", "", `^$`},
		{50, "rate: 5m, pace: 1m", "", `cannot reach its pace of 1.* allow 205 KiB/s`},
		{1, "pace: 3g", "-Xmx1g", `cannot reach its pace of 3.* allow 2\.2\d GiB/s`},
		{1, "pace: 100m", "-Xmn1m -cost=pauseFixed=20ms", `^phase 1 of the threads "worker" reached \d\d\.\d MiB/s of its pace of 100`},
	} {
		r := runPhase(t, c.threads, "duration: 20ms, objects: {size: 64}, "+c.keys, strings.Fields(c.args)...)
		assert.Regexp(t, c.want, strings.Join(r.Warnings, "\n"), c.keys)
	}
}
