package heapsim_test

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/collectors/semispace"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/setup"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads"
)

// small is a run of a few milliseconds that still collects.
func small() heapsim.Config {
	return heapsim.Config{Workload: "mixed:live=512k,total=6m,threads=2", Options: []string{"-Xmx4m"}, Seed: 7}
}

func run(t *testing.T, c heapsim.Config) heapsim.Result {
	t.Helper()
	result, err := heapsim.Run(t.Context(), c)
	require.NoError(t, err)
	return result
}

// withLine returns c with the arguments of a command line applied.
func withLine(t *testing.T, c heapsim.Config, line string) heapsim.Config {
	t.Helper()
	c, err := c.With(strings.Fields(line)...)
	require.NoError(t, err)
	return c
}

func runLine(t *testing.T, line string) heapsim.Result {
	t.Helper()
	return run(t, withLine(t, heapsim.Config{}, line))
}

// workloadFile writes w.yaml, with the line of its version before the text, and returns its path.
func workloadFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "w.yaml")
	require.NoError(t, os.WriteFile(path, []byte("version: 1\n"+text), 0o600))
	return path
}

func TestTheSummaryHasTheFieldsThatScriptsRead(t *testing.T) {
	text, err := json.Marshal(run(t, small()).Summary)
	require.NoError(t, err)
	var fields map[string]any
	require.NoError(t, json.Unmarshal(text, &fields))
	for _, name := range strings.Fields(`version seed maxHeapBytes elapsedNs pausedNs maxPauseNs pauses allocatedObjects
		allocatedBytes liveObjects liveBytes scavenges partials globals compactions percolates copiedBytes tenuredBytes markedBytes`) {
		assert.IsType(t, 0.0, fields[name], name)
		delete(fields, name)
	}
	assert.Equal(t, map[string]any{"collector": "gencon", "workload": "mixed:live=512k,total=6m,threads=2", "outcome": "completed"}, fields)
}

func TestListeningAndCheckingChangeNoResult(t *testing.T) {
	for _, collector := range heapsim.Collectors() {
		c := small()
		c.Collector = collector.Name
		plain := run(t, c)
		c.Subscribe = func(h *hooks.Hooks) { h.SubscribeAll(func(hooks.Event) {}) }
		c.Observer = vm.Observer{Decision: func(vm.Decision) {}, Slice: func(*vm.Thread, time.Duration, time.Duration) {}}
		c.Verify, c.KeepPauses = true, true
		assert.Equal(t, plain.Summary, run(t, c).Summary)
	}
}

func TestRunsSideBySideAgree(t *testing.T) {
	want := run(t, small())
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			got, err := heapsim.Run(t.Context(), small())
			assert.NoError(t, err)
			assert.Equal(t, want.Summary, got.Summary)
		})
	}
	group.Wait()
}

func TestAListenersPanicReachesTheCaller(t *testing.T) {
	c := small()
	c.Subscribe = func(h *hooks.Hooks) { h.ScavengeEnd.Subscribe(func(*hooks.ScavengeEnd) { panic("my fault") }) }
	assert.PanicsWithValue(t, "my fault", func() { _, _ = heapsim.Run(t.Context(), c) })
}

func TestACancelledRunReturnsWhatRan(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	c := small()
	c.Subscribe = func(h *hooks.Hooks) { h.ScavengeEnd.Subscribe(func(*hooks.ScavengeEnd) { cancel() }) }
	result, err := heapsim.Run(ctx, c)
	require.ErrorIs(t, err, context.Canceled)
	assert.EqualValues(t, 1, result.Pauses)
}

func TestEveryObserverIsServed(t *testing.T) {
	var calls [2][3]int
	observer := func(n *[3]int) vm.Observer {
		return vm.Observer{
			Start: func(*vm.VM) { n[0]++ }, Decision: func(vm.Decision) { n[1]++ },
			Slice: func(*vm.Thread, time.Duration, time.Duration) { n[2]++ },
		}
	}
	c := small()
	c.Observer = observer(&calls[0])
	sim, err := heapsim.Prepare(c)
	require.NoError(t, err)
	sim.Observe(observer(&calls[1]))
	_, err = sim.Run(t.Context())
	require.NoError(t, err)
	assert.NotContains(t, calls[0], 0)
	assert.Equal(t, calls[0], calls[1])

	_, err = sim.Run(t.Context())
	assert.ErrorContains(t, err, "only once")
}

func TestAConfigOverridesAFileWhichOverridesAScenario(t *testing.T) {
	path := workloadFile(t, "collector: optthruput\noptions: [-Xmx8m]\nseed: 5\nworkload: gcbench\n")
	prepare := func(c heapsim.Config) []any {
		c.Workload = path
		sim, err := heapsim.Prepare(c)
		require.NoError(t, err)
		return []any{sim.Collector, int(sim.MaxHeap >> 20), int(sim.Seed)}
	}
	assert.Equal(t, []any{"optthruput", 8, 5}, prepare(heapsim.Config{}))
	assert.Equal(t, []any{"optthruput", 8, 5}, prepare(heapsim.Config{Scenario: "no-collection"}), "over gencon with -Xmx64m")
	assert.Equal(t, []any{"nogc", 16, 0}, prepare(heapsim.Config{Collector: "NoGC", Options: []string{"-Xmx16m"}, ForceSeed: true}))
	assert.Equal(t, []any{"nogc", 8, 9}, prepare(heapsim.Config{Collector: "gencon", Options: []string{"-Xgcpolicy:nogc"}, Seed: 9}))
}

func TestMistakesAreUsageErrorsThatNameTheSetting(t *testing.T) {
	options := func(line string) heapsim.Config { return heapsim.Config{Options: strings.Fields(line)} }
	for want, c := range map[string]heapsim.Config{
		"did you mean gencon?":                 {Collector: "gecon"},
		"unknown scenario":                     {Scenario: "nothing"},
		"unknown workload":                     {Workload: "nothing"},
		"-trace and -workload":                 {Trace: "a", Workload: "gcbench"},
		"missing.trace":                        {Trace: "missing.trace"},
		"needs -trace":                         {SystemGCBefore: []uint64{1}},
		"-cpus":                                {CPUs: -1},
		"-gc-speed":                            {GCSpeed: math.NaN()},
		"-memory":                              {Memory: 1},
		"-stop-after":                          {StopAfter: -1},
		"-host-memory":                         {HostMemoryLimit: 1},
		"-start-date":                          {StartDate: time.Unix(-1, 0)},
		"-clock-fault":                         {ClockFaults: []vm.ClockFault{{}}},
		"-break-barrier":                       {BreakBarrier: "sound"},
		"-costs: allocateByte":                 {Costs: &vm.Costs{AllocateByte: -1}},
		"-Xmx2t: the heap must be":             options("-Xmx2t"),
		"-XX:MaxRAMPercentage=0: the":          options("-XX:MaxRAMPercentage=0"),
		"need a heap of 2.00 TiB":              options("-Xms2t"),
		"-Xsoftmx1k is below the initial heap": options("-Xsoftmx1k"),
		"InitialRAMPercentage=50 is a":         options("-Xmx8m -XX:InitialRAMPercentage=50"),
		"-Xverbosegclog:a,0,1":                 options("-Xverbosegclog:a,0,1"),
	} {
		_, err := heapsim.Prepare(c)
		assert.ErrorAs(t, err, new(*heapsim.UsageError), want)
		assert.ErrorContains(t, err, want)
	}
}

func TestACollectorNeedNotRepeatItsName(t *testing.T) {
	var logged string
	run(t, heapsim.Config{
		Collector: "mine", Program: func(*vm.Thread) error { return nil },
		Collectors: []heapsim.Collector{{Name: "mine", New: func(*heapsim.Setup) (vm.Collector, error) {
			return nameless{semispace.New()}, nil
		}}},
		Subscribe: func(h *hooks.Hooks) { h.Initialized.Subscribe(func(e *hooks.Initialized) { logged = e.GCPolicy }) },
	})
	assert.Equal(t, "-Xgcpolicy:mine", logged)
}

type nameless struct{ vm.Collector }

func (c nameless) Start(v *vm.VM) (vm.Traits, error) {
	_, err := c.Collector.Start(v)
	return vm.Traits{}, err
}

// A field that no flag sets would be missing from recordings' headers and from sweeps' commands.
func TestEveryPlainFieldOfAConfigHasAFlag(t *testing.T) {
	args := strings.Fields(`-scenario a -collector b -workload c -trace d -system-gc-before 3,9 -boot-heap -fresh-options -scale 2 -seed 1 -cpus 3
		-memory 3g -container -gc-speed 0.5 -cost markObject=1ns -start-date 2031-07-04T01:02:03Z -stop-after 1.5us -clock-fault 5ms@MARK_END:2
		-break-barrier card -upstream-only -Xmx4m`)
	c, err := heapsim.Config{}.With(append(args, "-verify", "-strict-options", "-host-memory=1g")...)
	require.NoError(t, err)
	assert.Equal(t, args, c.Args())

	onlyFromGo := []string{"Loaded", "Program", "Stdin", "KeepPauses", "Collectors", "Subscribe", "Observer"}
	for field, value := range reflect.ValueOf(c).Fields() {
		assert.Equal(t, slices.Contains(onlyFromGo, field.Name), value.IsZero(), field.Name)
	}
}

func TestWithLeavesTheOriginalAlone(t *testing.T) {
	base, err := heapsim.Config{}.With("-cost=markObject=1ns", "-Xgcpolicy:nogc", "-system-gc-before=1", "-clock-fault=1ms@1s")
	require.NoError(t, err)
	before := base.CommandLine()
	changed, err := base.With("-cost=markByte=1ns", "-collector=balanced", "-system-gc-before=2", "-clock-fault=2ms@2s")
	require.NoError(t, err)
	assert.Equal(t, before, base.CommandLine())
	assert.Equal(t, "sim -collector balanced -system-gc-before 1,2 -cost markObject=1ns,markByte=1ns "+
		"-clock-fault 1ms@1s -clock-fault 2ms@2s", changed.CommandLine())

	_, err = base.With("-cpus")
	assert.ErrorAs(t, err, new(*heapsim.UsageError))
}

func TestALoadedWorkloadRunsAsItsNameDoes(t *testing.T) {
	named := small()
	loaded, err := workloads.Parse(named.Workload, 0)
	require.NoError(t, err)
	ready := heapsim.Config{Loaded: loaded, Options: named.Options, Seed: named.Seed}
	assert.Equal(t, run(t, named).Summary, run(t, ready).Summary)
}

func TestACollectorShowsAllOfItsPolicy(t *testing.T) {
	assert.Equal(t, heapsim.DefaultCollector, heapsim.Collectors()[0].Name)
	for i, policy := range setup.Policies() {
		collector := reflect.ValueOf(heapsim.Collectors()[i])
		require.Equal(t, reflect.TypeOf(policy).NumField(), collector.NumField())
		for field, value := range reflect.ValueOf(policy).Fields() {
			if field.Name != "New" {
				assert.Equal(t, value.Interface(), collector.FieldByName(field.Name).Interface(), "%s of %s", field.Name, policy.Name)
			}
		}
	}
}
