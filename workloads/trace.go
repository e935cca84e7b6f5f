package workloads

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/textfile"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads/internal/garcosim"
)

// TraceOptions says how to replay a trace.
type TraceOptions struct {
	// Stdin is read when the path is "-". Such a workload can run only once.
	Stdin io.Reader
	// SystemGCBefore lists the lines, counted from 1, before which the program calls
	// System.gc(). One more than the number of lines means after the last.
	SystemGCBefore []uint64
}

// checkedLines is how much of a trace file is parsed before the run begins.
const checkedLines = 100000

// Trace returns the workload that replays a trace in the GarCoSim format, which it
// streams. Threads take their names from the .td file beside it, if there is one.
// A file's first lines are parsed at once, so that a wrong file is refused early.
func Trace(path string, options TraceOptions) (*Workload, error) {
	source := traceSource{path: path, name: path, gcLines: slices.Sorted(slices.Values(options.SystemGCBefore))}
	w := &Workload{Name: path, Pinned: path, main: source.replay}
	if slices.Contains(source.gcLines, 0) {
		return nil, &InputError{Err: errors.New("-system-gc-before: lines are counted from 1")}
	}
	if path == "-" {
		source.name = "standard input"
		source.stdin = options.Stdin
		if source.stdin == nil {
			return nil, &InputError{Source: source.name, Err: errors.New("there is none to read the trace from")}
		}
		return w, nil
	}
	if opened, given := options.Stdin.(textfile.Opened); given && opened.Path == path {
		source.stdin = opened
	}
	empty, err := source.check()
	if err != nil {
		return nil, err
	}
	if empty {
		w.Notes = []string{path + " holds no operations"}
	}
	w.Inputs = []string{path}
	base := strings.TrimSuffix(path, ".gz")
	namesPath := strings.TrimSuffix(base, filepath.Ext(base)) + ".td"
	source.threadNames, err = readThreadNames(namesPath)
	switch {
	case err == nil:
		w.Inputs = append(w.Inputs, namesPath)
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	}
	return w, nil
}

// traceSource is where a trace comes from, and how it is to be replayed.
type traceSource struct {
	path, name  string
	stdin       io.Reader
	gcLines     []uint64
	threadNames map[uint32]string
}

// read gives use a reader at the start of the trace.
func (s *traceSource) read(use func(*garcosim.Reader) error) error {
	if s.stdin != nil {
		text, err := textfile.NewReader(s.stdin)
		if err == nil {
			err = use(garcosim.NewReader(text))
		}
		return asInputError(s.name, err)
	}
	text, err := textfile.Open(s.path)
	if err != nil {
		return unreadable(s.path, err)
	}
	defer text.Close() //nolint:errcheck // only read
	return asInputError(s.name, use(garcosim.NewReader(text)))
}

// check parses the first lines of a file, and reports whether the file holds no operations.
func (s *traceSource) check() (empty bool, err error) {
	if textfile.IsStream(s.path) {
		return false, nil // it can be read only once
	}
	err = s.read(func(lines *garcosim.Reader) error {
		operations := 0
		for lines.Lines() < checkedLines {
			ops, err := lines.Next()
			operations += len(ops)
			if errors.Is(err, io.EOF) {
				empty = operations == 0
				return s.checkLength(lines.Lines())
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return empty, err
}

// checkLength refuses a collection that is set beyond the end of the trace.
func (s *traceSource) checkLength(lines uint64) error {
	if len(s.gcLines) == 0 {
		return nil
	}
	if last := s.gcLines[len(s.gcLines)-1]; last > lines+1 {
		err := fmt.Errorf("-system-gc-before names line %d, but the trace has %d lines", last, lines)
		return &InputError{Source: s.name, Err: err}
	}
	return nil
}

func (s *traceSource) replay(t *vm.Thread, _ *exact.Rand, out *Results) error {
	r := newReplayer(t, s)
	// Deferred, so that a run which ends out of memory tells at which line.
	defer func() { out.add("trace line reached", int64(r.line)) }()
	return s.read(func(lines *garcosim.Reader) error {
		for {
			ops, readErr := lines.Next()
			if err := r.apply(ops); err != nil {
				return &InputError{s.name, r.line, err}
			}
			if errors.Is(readErr, io.EOF) {
				r.finish(lines.Lines())
				return s.checkLength(lines.Lines())
			}
			if readErr != nil {
				return readErr
			}
		}
	})
}

func readThreadNames(path string) (map[uint32]string, error) {
	text, err := textfile.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer text.Close() //nolint:errcheck // only read
	names, err := garcosim.ReadThreadNames(text)
	return names, asInputError(path, err)
}
