package workloads

import (
	"go.yaml.in/yaml/v3"

	"github.com/heapsim/heapsim/workloads/internal/yamlmap"
)

// LineOf returns the line on which the workload's file has a key of its top level, such as "heap".
// For a key with a list, index picks the element. It returns 0 if no file gave the key.
func (w *Workload) LineOf(key string, index int) uint64 {
	lines := w.lines[key]
	if len(lines) == 0 {
		return 0
	}
	return uint64(lines[min(max(index, 0), len(lines)-1)]) // a list of words may stand on one line
}

// topLevelLines returns the lines of each key's values, in a file that has been read without fault.
func topLevelLines(root *yaml.Node) (lines map[string][]int) {
	_, _ = yamlmap.Bind(root, func(m *yamlmap.Mapping) { lines = m.ElementLines() })
	return lines
}
