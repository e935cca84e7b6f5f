package cli

import (
	"bytes"
	"io/fs"
	"os"
	"sync"

	"golang.org/x/term"
)

// stream writes to an open file, keeps its first error, and stops the command when there is one.
// It is safe for concurrent use, and has no buffer.
type stream struct {
	file *os.File
	app  *app
	// canStall says that a write may wait for a reader, as on a pipe.
	canStall bool
	// status, if set, is a line on the same terminal that must make way for what is written.
	status *statusLine

	mu      sync.Mutex
	err     error
	written bool
}

func (a *app) newStream(file *os.File) *stream {
	info, err := file.Stat()
	return &stream{file: file, app: a, canStall: err == nil && !info.Mode().IsRegular()}
}

func (s *stream) Write(p []byte) (n int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.status.clear()
		s.written = s.written || len(p) > 0
		n, s.err = s.send(p)
		if s.err != nil {
			s.app.cancel(s.err)
		}
	}
	return n, s.err
}

func (s *stream) send(p []byte) (int, error) {
	if !s.canStall {
		return s.file.Write(p)
	}
	own := bytes.Clone(p)
	return unlessStalled(s.app.interrupt, func() (int, error) { return s.file.Write(own) })
}

// used reports whether anything has been written.
func (s *stream) used() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.written
}

func (s *stream) failure() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

// isTerminal reports whether a person is watching.
func (s *stream) isTerminal() bool {
	return term.IsTerminal(int(s.file.Fd())) && os.Getenv("TERM") != "dumb"
}

// isFile reports whether the open file is the one that info describes.
func isFile(file *os.File, info fs.FileInfo) bool {
	own, err := file.Stat()
	return err == nil && os.SameFile(own, info)
}
