package workloads_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/collectors/semispace"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads"
)

const mib = 1 << 20

// outcome is all that a run shows.
type outcome struct {
	vm.Result
	workloads.Results
	values map[string]int64
}

// machine runs workloads under the semispace collector, which moves every object each time.
type machine struct {
	heap      uint64
	seed      uint64
	verify    bool
	costs     *vm.Costs
	subscribe func(*hooks.Hooks)
}

func (m machine) try(t *testing.T, w *workloads.Workload) (outcome, error) {
	t.Helper()
	h := hooks.New()
	settings := vm.DefaultSettings()
	settings.MaxHeap = max(m.heap, mib)
	settings.Verify = m.verify
	if m.costs != nil {
		settings.Costs = *m.costs
	}
	if m.heap == 0 {
		settings.MaxHeap = max(w.Heap, mib)
	}
	if m.subscribe != nil {
		m.subscribe(h)
	}
	v, err := vm.New(settings, semispace.New(), h)
	require.NoError(t, err)
	o := outcome{values: map[string]int64{}}
	o.Result, err = v.Run(t.Context(), func(t *vm.Thread) error { return w.Run(t, m.seed, &o.Results) })
	for _, value := range o.Values {
		o.values[value.Name] = value.Value
	}
	return o, err
}

func (m machine) run(t *testing.T, spec string) outcome {
	t.Helper()
	w, err := workloads.Parse(spec, 0)
	require.NoError(t, err)
	return m.mustRun(t, w)
}

func (m machine) mustRun(t *testing.T, w *workloads.Workload) outcome {
	t.Helper()
	o, err := m.try(t, w)
	require.NoError(t, err)
	return o
}

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}
