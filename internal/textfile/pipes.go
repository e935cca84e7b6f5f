package textfile

import (
	"fmt"
	"io"
	"io/fs"
	"os"
)

// IsStream reports whether the path names a pipe, a socket or a terminal, whose text can be read only once.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && path != os.DevNull && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket|fs.ModeCharDevice) != 0
}

// CheckRereadable refuses standard input and any other stream, for a caller that makes several runs.
// It opens nothing, so it never waits for a pipe's writer. A missing file is left for its reader to report.
func CheckRereadable(paths ...string) error {
	for _, path := range paths {
		name := path
		if path == "-" {
			name = "standard input"
		}
		if path == "-" || IsStream(path) {
			return fmt.Errorf("%s can be read only once, and this takes several runs: save it to a file", name)
		}
	}
	return nil
}

// Opened is a stream that the caller reads in its own way, so that it can stop waiting for it.
type Opened struct {
	Path string
	io.Reader
}
