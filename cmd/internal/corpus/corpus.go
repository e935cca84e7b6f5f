// Package corpus writes every scenario as files that a parser in any language can be tested
// against: both logs, a recording, the right answers, and damaged copies of a log.
package corpus

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/damage"
	"github.com/heapsim/heapsim/hooks/stats"
)

const (
	// ManifestName is the file that lists a corpus.
	ManifestName = "manifest.json"
	format       = "heapsim-corpus"
	version      = 1
)

// Manifest lists the cases. All paths in it are relative to its folder, with forward slashes.
type Manifest struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// Complete is false until every file has been written.
	Complete bool      `json:"complete"`
	Cases    []Case    `json:"cases"`
	Damaged  []Damaged `json:"damaged"`
}

// Case is one scenario's files.
type Case struct {
	Name      string `json:"name"`
	Summary   string `json:"summary"`
	Collector string `json:"collector"`
	Log       Log    `json:"log"`
	OldLog    Log    `json:"oldLog"`
	Recording File   `json:"recording"`
	Expected  string `json:"expected"`
	// Hooks counts the events in the recording by their short names.
	Hooks map[string]int `json:"hooks"`
}

// File is a file and the command that makes it again, in the corpus's folder.
type File struct {
	Path    string `json:"path"`
	Command string `json:"command"`
}

// Log is a clean log and the stanzas in it.
type Log struct {
	File
	damage.Found
}

// Answers are what a reader should conclude about a run. They come from its events, and not from a log.
type Answers struct {
	heapsim.Summary
	// Collections counts the log's gc-end stanzas, and CollectedNs sums their durations. Some readers take these for the pauses.
	Collections uint64        `json:"collections"`
	CollectedNs int64         `json:"collectedNs"`
	PauseList   []stats.Pause `json:"pauseList"`
}

// Options narrow a corpus.
type Options struct {
	Scenarios []heapsim.Scenario
	// LogVersion goes on the root element of every log.
	LogVersion string
}

// A file is one that is ready to be written.
type file struct {
	path string
	text []byte
}

// Write makes a corpus in dir. It replaces an earlier corpus's files, and no others.
func Write(ctx context.Context, dir string, options Options) (Manifest, error) {
	manifest := Manifest{Format: format, Version: version, Cases: []Case{}, Damaged: []Damaged{}}
	unfinished := jsonFile(ManifestName, manifest)
	var files []file
	var base *run
	for _, scenario := range options.Scenarios {
		r, err := makeRun(ctx, heapsim.Config{Scenario: scenario.Name}, scenario.Hooks, options.LogVersion)
		if err != nil {
			return manifest, fmt.Errorf("scenario %s: %w", scenario.Name, err)
		}
		entry, made := r.asCase(scenario)
		manifest.Cases = append(manifest.Cases, entry)
		files = append(files, made...)
		if base == nil && r.suitsDamage() {
			base = r
		}
	}
	if base != nil {
		d := damager{base: base}
		if err := d.all(ctx); err != nil {
			return manifest, fmt.Errorf("damaging scenario %s: %w", base.config.Scenario, err)
		}
		manifest.Damaged = d.cases
		files = append(files, d.files...)
	}
	manifest.Complete = true
	files = append(files, jsonFile(ManifestName, manifest))
	if err := checkOverwrites(dir, files); err != nil {
		return manifest, err
	}
	return manifest, writeAll(dir, append([]file{unfinished}, files...))
}

func jsonFile(path string, value any) file {
	var text bytes.Buffer
	out := json.NewEncoder(&text)
	out.SetEscapeHTML(false)
	out.SetIndent("", "  ")
	if err := out.Encode(value); err != nil {
		panic(err) // these types hold only integers, strings and truth values
	}
	return file{path, text.Bytes()}
}

func holdsCorpus(dir string) bool {
	text, err := os.ReadFile(filepath.Join(dir, ManifestName))
	if err != nil {
		return false
	}
	var earlier struct{ Format string }
	err = json.Unmarshal(text, &earlier)
	return err == nil && earlier.Format == format
}

func checkOverwrites(dir string, files []file) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return &heapsim.UsageError{Err: fmt.Errorf("-out %s is a file, not a folder", dir)}
	}
	if holdsCorpus(dir) {
		return nil
	}
	for _, f := range files {
		path := filepath.Join(dir, f.path)
		if _, err := os.Lstat(path); err == nil {
			return &heapsim.UsageError{Err: fmt.Errorf("-out %s is not a corpus, and %s would be overwritten", dir, path)}
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func writeAll(dir string, files []file) error {
	for _, f := range files {
		path := filepath.Join(dir, f.path)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		// Replacing a file in one step waits for the disk, which only an old file is worth.
		write := os.WriteFile
		if _, err := os.Lstat(path); err == nil {
			write = maybe.WriteFile
		}
		if err := write(path, f.text, 0o666); err != nil {
			return err
		}
	}
	return nil
}
