package bench

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/heapsim/heapsim/internal/textfile"
)

// The format of a sweep's folder. Its version covers the manifest, the runs and the CSV files.
const (
	formatName    = "heapsim-experiment"
	formatVersion = 1
	manifestName  = "experiment.json"
	runsFolder    = "runs"
	shardsFolder  = "shards"
	shardName     = "%d-of-%d"
)

// manifest says which experiment a folder holds.
type manifest struct {
	Format   string            `json:"format"`
	Version  int               `json:"version"`
	Design   design            `json:"design"`
	MinHeaps map[string]uint64 `json:"minHeapBytes,omitempty"`
	Runs     int               `json:"runs"`
}

// design is all that decides an experiment's results. Seals cover its JSON and a Row's, so a field
// that is added to either must be left out when it is empty.
type design struct {
	Simulator  string   `json:"simulator"`
	Arguments  []string `json:"arguments,omitempty"`
	Inputs     []string `json:"inputSHA256,omitempty"`
	Workloads  []string `json:"workloads,omitempty"`
	Collectors []string `json:"collectors,omitempty"`
	Heaps      []Heap   `json:"heaps,omitempty"`
	Axes       []Axis   `json:"axes,omitempty"`
	Seeds      int      `json:"seeds"`
	Options
	CostError bool `json:"costError,omitempty"`
}

func (e *Experiment) design(inputs []string) (design, error) {
	d := design{
		Arguments: e.Config.Args(), Workloads: e.Workloads, Heaps: e.Heaps, Axes: e.Axes, Seeds: max(e.Seeds, 1),
		Options: e.Options, CostError: e.CostError,
	}
	for _, text := range slices.Concat(d.Arguments, d.Workloads, slices.Concat(e.Axes...)) {
		if !utf8.ValidString(text) {
			return d, usagef("%q is not UTF-8, so a sweep's files cannot hold it", text)
		}
	}
	d.Window = cmp.Or(d.Window, DefaultWindow)
	for _, name := range e.Collectors {
		d.Collectors = append(d.Collectors, strings.ToLower(name))
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		d.Simulator = build.Main.Version
	}
	for _, path := range inputs {
		file, err := os.Open(path)
		if err != nil {
			return d, err
		}
		sum := sha256.New()
		_, err = io.Copy(sum, file)
		if err = errors.Join(err, file.Close()); err != nil {
			return d, err
		}
		d.Inputs = append(d.Inputs, hex.EncodeToString(sum.Sum(nil)))
	}
	return d, nil
}

func (d design) runs() int {
	runs := max(len(d.Workloads), 1) * max(len(d.Collectors), 1) * max(len(d.Heaps), 1) * d.Seeds
	for _, axis := range d.Axes {
		runs *= len(axis)
	}
	return runs
}

// differsFrom names the first thing in which two designs differ, or is "".
func (d design) differsFrom(other design) string {
	for _, part := range []struct {
		name        string
		this, other any
	}{
		{"the workload and options", d.Arguments, other.Arguments}, {"the workloads", d.Workloads, other.Workloads},
		{"the input's checksum", d.Inputs, other.Inputs},
		{"-collectors", d.Collectors, other.Collectors}, {"-heaps", d.Heaps, other.Heaps}, {"the variants", d.Axes, other.Axes},
		{"-seeds", d.Seeds, other.Seeds}, {"-window", d.Window, other.Window}, {"-oracle", d.Oracle, other.Oracle},
		{"-warm-up", d.WarmUp, other.WarmUp}, {"-warm-up-allocated", d.WarmUpAllocated, other.WarmUpAllocated},
		{"-cost-error", d.CostError, other.CostError}, {"the simulator's version", d.Simulator, other.Simulator},
	} {
		if this, other := fmt.Sprint(part.this), fmt.Sprint(part.other); this != other {
			return fmt.Sprintf("%s: %s, not %s", part.name, this, other)
		}
	}
	return ""
}

// storedRun is the file of one finished run.
type storedRun struct {
	Version int        `json:"version"`
	Row     Row        `json:"row"`
	Curves  curves     `json:"curves"`
	Reruns  []*Metrics `json:"reruns,omitempty"`
	// Seal ties the run to its experiment, and shows that the file is whole.
	Seal string `json:"seal"`
}

func (s storedRun) wholeRow() Row {
	row := s.Row
	row.curves = s.Curves
	row.reruns = s.Reruns
	return row
}

func (m *manifest) seal(row Row) string {
	sealed := []any{m, row, row.curves}
	if len(row.reruns) > 0 {
		sealed = append(sealed, row.reruns)
	}
	text, _ := json.Marshal(sealed) // they hold nothing that JSON cannot
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

// folder is where a sweep keeps its results. Each file appears whole or not at all, so a sweep
// can be killed at any point, and shards can share a folder.
type folder struct {
	dir   string
	shard Shard
	// manifest is nil until the folder holds an experiment.
	manifest *manifest
}

func openFolder(dir string) (*folder, error) {
	f := &folder{dir: dir}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, usagef("%s is a file, not a folder", dir)
	}
	// Another shard may be starting here. It writes the manifest first, so that is read last.
	taken := slices.DeleteFunc(ownNames(), func(name string) bool {
		_, err := os.Lstat(f.path(name))
		return err != nil
	})
	var m manifest
	switch err := readJSON(f.path(manifestName), &m); {
	case errors.Is(err, fs.ErrNotExist) && len(taken) > 0:
		return nil, usagef("%s holds %s but no %s, so it is not a sweep's folder", dir, taken[0], manifestName)
	case errors.Is(err, fs.ErrNotExist):
		return f, nil
	case err != nil:
		return nil, err
	case m.Format != formatName || m.Runs < 1 || m.Runs > mostRuns:
		return nil, usagef("%s does not describe a sweep", f.path(manifestName))
	case m.Version != formatVersion:
		return nil, usagef("%s has format version %d, and this sim reads version %d", f.path(manifestName), m.Version, formatVersion)
	}
	f.manifest = &m
	if m.Runs != m.Design.runs() || f.runsBelongToAnother() {
		return nil, usagef("%s has been changed since the sweep wrote it: put it back, or use another folder", f.path(manifestName))
	}
	return f, nil
}

// runsBelongToAnother reports whether the folder has runs that look whole, and none with the manifest's seal.
func (f *folder) runsBelongToAnother() bool {
	entries, _ := os.ReadDir(f.path(runsFolder)) // there is no such folder before the first run ends
	strangers := false
	for _, entry := range entries {
		var stored storedRun
		err := readJSON(f.path(filepath.Join(runsFolder, entry.Name())), &stored)
		if err != nil || stored.Seal == "" {
			continue
		}
		if stored.Seal == f.manifest.seal(stored.wholeRow()) {
			return false
		}
		strangers = true
	}
	return strangers
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, name) }

// admits refuses any experiment but the one that the folder holds.
func (f *folder) admits(m *manifest) error {
	if f.manifest == nil {
		return nil
	}
	if difference := f.manifest.Design.differsFrom(m.Design); difference != "" {
		return usagef("%s holds another experiment (%s)", f.dir, difference)
	}
	if m.MinHeaps != nil && !maps.Equal(m.MinHeaps, f.manifest.MinHeaps) {
		return usagef("%s holds another experiment (the minimum heap: %v, not %v)", f.dir, f.manifest.MinHeaps, m.MinHeaps)
	}
	return nil
}

// claim makes the folder this experiment's.
func (f *folder) claim(m *manifest) error {
	if f.manifest != nil {
		return nil
	}
	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	f.manifest = m
	return f.write(manifestName, append(text, '\n'))
}

// shards lists those that have been started here.
func (f *folder) shards() (shards []Shard) {
	entries, _ := os.ReadDir(f.path(shardsFolder)) // a sweep without shards has no such folder
	for _, entry := range entries {
		var s Shard
		if _, err := fmt.Sscanf(entry.Name(), shardName, &s.Index, &s.Count); err == nil && s.valid() {
			shards = append(shards, s)
		}
	}
	return shards
}

func runName(run int) string { return filepath.Join(runsFolder, fmt.Sprintf("%06d.json", run)) }

func (f *folder) save(row Row) error {
	text, err := json.Marshal(storedRun{formatVersion, row, row.curves, row.reruns, f.manifest.seal(row)})
	if err != nil {
		return err
	}
	return f.write(runName(row.Run), append(text, '\n'))
}

// load adds the folder's runs to those found. A damaged file counts as a run that is still to do.
func (f *folder) load(found map[int]Row) error {
	for run := 1; run <= f.manifest.Runs; run++ {
		if _, have := found[run]; have {
			continue
		}
		var stored storedRun
		err := readJSON(f.path(runName(run)), &stored)
		if _, failed := errors.AsType[*fs.PathError](err); failed && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		row := stored.wholeRow()
		if err == nil && row.Run == run && stored.Seal == f.manifest.seal(row) {
			found[run] = row
		}
	}
	return nil
}

// write replaces a file in one step. The draft's name is the same on every try, so a kill leaves no litter for good.
// The shard's lock keeps any other sweep from using that name.
func (f *folder) write(name string, data []byte) error {
	path := f.path(name)
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	draft := filepath.Join(filepath.Dir(path), fmt.Sprintf(".%s."+shardName+".tmp", filepath.Base(path), f.shard.Index, f.shard.Count))
	file, err := os.Create(draft)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if name == manifestName { // any other file can be made again after a power cut
		err = cmp.Or(err, file.Sync())
	}
	if err = cmp.Or(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return os.Rename(draft, path)
}

func readJSON(path string, into any) error {
	file, err := textfile.Open(path)
	var text []byte
	if err == nil {
		text, err = io.ReadAll(file)
		err = cmp.Or(err, file.Close())
	}
	if err != nil && !errors.Is(err, textfile.ErrDamaged) {
		return err
	}
	if err = cmp.Or(err, json.Unmarshal(text, into)); err != nil {
		return usagef("%s is damaged: %w", path, err)
	}
	return nil
}
