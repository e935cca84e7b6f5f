package workloads

import (
	"cmp"

	"github.com/heapsim/heapsim/internal/textfile"
	"github.com/heapsim/heapsim/workloads/internal/planfile"
)

// load reads a workload file.
func load(path string, maxHeap uint64) (*Workload, error) {
	text, err := textfile.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer text.Close() //nolint:errcheck // only read
	file, err := planfile.Read(text)
	if err != nil {
		return nil, blame(path, err)
	}
	w := &Workload{Heap: roomFor(file.Plan.Live()), softMax: file.Plan.SoftMax(), main: runPlan(&file.Plan)}
	if file.Builtin != "" {
		// A file is to give the same program every time, so its defaults do not shrink.
		if w, err = ParseBuiltin(file.Builtin, 0); err != nil {
			return nil, &InputError{path, uint64(file.BuiltinLine), err}
		}
		w.shrink = nil
	}
	w.Name, w.Pinned, w.Inputs = path, path, []string{path}
	w.Heap = cmp.Or(file.Heap, w.Heap)
	w.Collector, w.Options, w.Seed, w.CPUs = file.Collector, file.Options, file.Seed, file.CPUs
	return w.fitHeap(maxHeap)
}
