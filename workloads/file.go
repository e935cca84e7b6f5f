package workloads

import (
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"

	"github.com/heapsim/heapsim/internal/textfile"
	"github.com/heapsim/heapsim/workloads/internal/keys"
	"github.com/heapsim/heapsim/workloads/internal/yamlmap"
)

// Read reads a workload file, which may be gzipped or have a byte order mark. A key that the file
// leaves out stays zero in the plan. A fault in the file is an [InputError] with name as its Source.
func Read(r io.Reader, name string) (*Plan, error) {
	text, err := textfile.NewReader(r)
	if err != nil {
		return nil, asInputError(name, err)
	}
	p, _, err := readText(text, name)
	return p, err
}

// readText returns the plan, and the YAML that it was read from.
func readText(text io.Reader, name string) (*Plan, *yaml.Node, error) {
	root, err := yamlmap.Parse(text)
	if err != nil {
		return nil, nil, asInputError(name, err)
	}
	var p Plan
	if _, err := p.bind(root); err != nil {
		return nil, nil, asInputError(name, err)
	}
	return &p, root, nil
}

// load reads the workload file that spec names, and sets the values that follow its name.
func load(spec string, maxHeap uint64) (*Workload, error) {
	path, pairs := splitFileSpec(spec)
	text, err := textfile.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer text.Close() //nolint:errcheck // only read
	p, root, err := readText(text, path)
	if err == nil && len(pairs) > 0 {
		p, root, err = setFileKeys(root, path, pairs)
	}
	if err != nil {
		return nil, err
	}
	w, err := p.compile(spec)
	if err != nil {
		return nil, err
	}
	w.Inputs = []string{path}
	w.lines = topLevelLines(root)
	return w.fitHeap(maxHeap)
}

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

// Write writes the plan as a workload file of version 1, which [Read] turns back into the same plan.
// Fields that are left to their defaults are left out. A plan that a file could not
// hold is an [InputError], as for [Plan.Workload], and then nothing is written.
func (p *Plan) Write(w io.Writer) error {
	_, tidy, err := p.check("")
	if err != nil {
		return err
	}
	text, err := yamlmap.Encode(tidy)
	if err != nil {
		return &InputError{Err: err}
	}
	_, err = w.Write(text)
	return err
}

// Workload returns the plan's program under the given name. Later changes to the plan do not affect it.
//
// The plan is checked as a file is. A fault is an [InputError] that gives the place in the words of
// a file, counting from 0: "threads[0].phases[1].objects[2]: size: 8 is outside the range 16 to 1g".
func (p *Plan) Workload(name string) (*Workload, error) {
	checked, _, err := p.check(name)
	if err != nil {
		return nil, err
	}
	w, err := checked.compile(name)
	if err != nil {
		return nil, err
	}
	return w.fitHeap(0)
}

// check returns a deep copy of a plan from Go, in canonical spelling, and its YAML.
func (p *Plan) check(name string) (*Plan, *yaml.Node, error) {
	checked := *p
	tidy, err := checked.bind(nil)
	if refusal, refused := errors.AsType[*keys.Error](err); refused && refusal.Path != "" {
		err = fmt.Errorf("%s: %w", refusal.Path, err)
	}
	if err != nil {
		return nil, nil, &InputError{Source: name, Err: err}
	}
	return &checked, tidy, nil
}
