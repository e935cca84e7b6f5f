package verbose

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/heapsim/heapsim/hooks"
)

// destination is where a log's text goes.
type destination interface {
	io.Writer
	// count notes one more of the units by which a format measures its files,
	// and reports whether the present file is now full.
	count() bool
	rotate() error
	close() error
}

// stream is a destination that is never full.
type stream struct{ io.Writer }

func (stream) count() bool   { return false }
func (stream) rotate() error { return nil }
func (stream) close() error  { return nil }

type hookWriter struct{ hooks *hooks.Hooks }

func (w hookWriter) Write(text []byte) (int, error) {
	if w.hooks.VerboseGCOutput.Hooked() {
		w.hooks.VerboseGCOutput.Fire(hooks.VerboseGCOutput{Text: string(text)})
	}
	return len(text), nil
}

// files is a destination that goes round a target's files.
type files struct {
	*os.File
	paths   []string
	current int
	perFile int // 0 for a single file without limit
	units   int
}

func openFiles(t Target) (*files, error) {
	if len(t.paths) == 0 {
		return nil, errors.New("the log's target names no file")
	}
	f := &files{paths: t.paths, perFile: t.perFile, current: firstToWrite(t.paths)}
	return f, f.open()
}

// firstToWrite spares the logs of earlier runs for as long as it can: it picks
// the first file that is missing, or else the one that was changed longest ago.
// Upstream: MM_VerboseWriterFileLogging::findInitialFile.
func firstToWrite(paths []string) int {
	var oldest int
	var oldestTime time.Time
	for i, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return i
		}
		if i == 0 || info.ModTime().Before(oldestTime) {
			oldest, oldestTime = i, info.ModTime()
		}
	}
	return oldest
}

func (f *files) open() (err error) {
	path := f.paths[f.current]
	f.File, err = os.Create(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		f.File, err = os.Create(path)
	}
	return err
}

func (f *files) count() bool {
	f.units++
	return f.units == f.perFile
}

func (f *files) rotate() error {
	if err := f.close(); err != nil {
		return err
	}
	f.current = (f.current + 1) % len(f.paths)
	f.units = 0
	return f.open()
}

func (f *files) close() error {
	file := f.File
	if file == nil {
		return nil
	}
	f.File = nil
	return file.Close()
}
