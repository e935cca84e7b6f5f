package repotest

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

func TestNoCollectorSubscribes(t *testing.T) {
	files := 0
	err := filepath.WalkDir(filepath.Join(root, "collectors"), func(path string, _ fs.DirEntry, err error) error {
		isTest := strings.HasSuffix(path, "_test.go") || strings.Contains(path, "collectortest")
		if err != nil || isTest || filepath.Ext(path) != ".go" {
			return err
		}
		files++
		source, err := os.ReadFile(path)
		assert.NotContains(t, string(source), ".Subscribe", "%s subscribes to a hook: give vm.Traits a function instead", path)
		return err
	})
	require.NoError(t, err)
	require.NotZero(t, files)
}

// outcome is a run's summary, and a hash of every object in its heap at the end.
type outcome struct {
	summary heapsim.Summary
	heap    string
}

// runWithout disables the hooks before a run, and returns how many agreed to that.
func runWithout(t *testing.T, config heapsim.Config, ids ...hooks.ID) (_ outcome, disabled int) {
	var machine *vm.VM
	config.Observer.Start = func(v *vm.VM) { machine = v }
	config.Subscribe = func(h *hooks.Hooks) {
		for _, id := range ids {
			hook := reflect.ValueOf(h).Elem().FieldByName(id.Info().GoName).Addr().Interface().(interface {
				Unreserve()
				Disable() error
			})
			hook.Unreserve()
			if hook.Disable() == nil {
				disabled++
			}
		}
	}
	result, err := heapsim.Run(t.Context(), config)
	require.NoError(t, err, "without %v", ids)

	objects := sha256.New()
	for o := range machine.Heap.Objects(heap.Everything()) {
		fmt.Fprintln(objects, machine.Heap.Address(o), machine.Heap.Size(o))
	}
	return outcome{result.Summary, fmt.Sprintf("%x", objects.Sum(nil))}, disabled
}

func TestDisablingHooksChangesNeitherTheHeapNorTheSummary(t *testing.T) {
	everyHook, err := hooks.Match("all")
	require.NoError(t, err)
	var configs []heapsim.Config
	for _, collector := range heapsim.Collectors() {
		configs = append(configs, heapsim.Config{Collector: collector.Name})
	}
	configs = append(configs,
		heapsim.Config{Options: []string{"-Xgc:concurrentScavenge"}},
		heapsim.Config{Options: []string{"-Xcheck:gc"}},
		heapsim.Config{ClockFaults: []vm.ClockFault{{By: time.Millisecond, Hook: hooks.IDScavengeStart, Nth: 2}}},
	)
	for _, config := range configs {
		t.Run(config.CommandLine(), func(t *testing.T) {
			t.Parallel()
			config.Workload = "mixed:live=1m,total=12m,old=0.2,size=1k,weak=0.01,loaders=0.001,system-gc=9m"
			config.Options = append(config.Options, "-Xmx6m")
			config.Verify = true
			want, _ := runWithout(t, config)
			require.NotZero(t, want.summary.Pauses)

			got, disabled := runWithout(t, config, everyHook...)
			assert.Equal(t, want, got, "without any hook")
			assert.Greater(t, disabled, hooks.Count/2, "the run should hold only the hooks that it needs")
			// Verifying takes most of a run's time, and a lost object shows in the hash too.
			config.Verify = false
			for _, id := range everyHook {
				got, _ = runWithout(t, config, id)
				assert.Equal(t, want, got, "without %v", id)
			}
		})
	}
}
