package cli

import (
	"context"
	"io/fs"
	"os"
	"sync"

	"golang.org/x/term"
)

// stream writes to an open file, keeps its first error, and stops the command when there is one.
// It is safe for concurrent use, and has no buffer.
type stream struct {
	file *os.File
	stop context.CancelCauseFunc
	// status, if set, is a line on the same terminal that must make way for what is written.
	status *statusLine

	mu  sync.Mutex
	err error
}

func newStream(file *os.File, stop context.CancelCauseFunc) *stream {
	return &stream{file: file, stop: stop}
}

func (s *stream) Write(p []byte) (n int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.status.clear()
		n, s.err = s.file.Write(p)
		if s.err != nil {
			s.stop(s.err)
		}
	}
	return n, s.err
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
