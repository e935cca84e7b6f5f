package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// standardStream names standard output, or input, where a flag takes a file.
const standardStream = "-"

// output is a file that a flag names. Once [files.open] has passed, it can be written to.
// The command closes it, and fails if a write did.
type output struct {
	*stream
	flag string // as the user knows it, such as "-events"
	path string // empty when the output is not wanted

	info    fs.FileInfo
	created bool
}

// wanted reports whether the flag was given.
func (o *output) wanted() bool { return o.path != "" }

// output declares a flag that names a file to write, or "-" for standard output.
func (f *flags) output(name, help string) *output {
	o := f.files.add("-"+name, "")
	f.Func(name, help, func(path string) error {
		if path == "" || path != standardStream && strings.HasPrefix(path, "-") {
			return fmt.Errorf("%q is not a file name", path)
		}
		o.path = path
		return nil
	})
	return o
}

// files opens a command's outputs all together or not at all, so that a mistake costs no existing file.
type files struct {
	app     *app
	outputs []*output
	// later are files that will be opened by name as the command goes on, such as rotating logs.
	later []*output
	// checked, if set, runs when every output has passed, and is the last step that can spare them.
	checked func() error
}

func (s *files) add(flag, path string) *output {
	o := &output{flag: flag, path: path}
	s.outputs = append(s.outputs, o)
	return o
}

// reserve keeps the other outputs, and the inputs, from being a file that the flag will write later.
func (s *files) reserve(flag, path string) {
	s.later = append(s.later, &output{flag: flag, path: path})
}

// onStdout returns the flag that writes to standard output, or "".
func (s *files) onStdout() string {
	for _, o := range s.outputs {
		if s.isStdout(o.path) {
			return o.flag
		}
	}
	return ""
}

// isStdout sees through names such as /dev/stdout, or the file to which the shell has redirected.
func (s *files) isStdout(path string) bool {
	info, err := os.Stat(path)
	return path == standardStream || err == nil && path != os.DevNull && isFile(s.app.stdout.file, info)
}

// open opens and empties every wanted output, unless one cannot be opened, or is another, or is one of the inputs.
func (s *files) open(inputs ...string) error {
	err := s.claimAll(inputs)
	if err == nil && s.checked != nil {
		err = s.checked()
	}
	for _, o := range s.outputs {
		if err == nil && o.info != nil && o.info.Mode().IsRegular() {
			err = o.file.Truncate(0)
		}
	}
	if err != nil {
		s.abandon()
	}
	return err
}

func (s *files) claimAll(inputs []string) error {
	var claimed []*output
	for _, o := range s.outputs {
		if !o.wanted() {
			continue
		}
		if err := cmp.Or(s.checkInputs(o, inputs), s.claim(o, claimed)); err != nil {
			return err
		}
		claimed = append(claimed, o)
	}
	for _, o := range s.later {
		if err := s.checkInputs(o, inputs); err != nil {
			return err
		}
		if info, err := os.Stat(o.path); err == nil {
			if err := checkDistinct(o, info, claimed); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *files) checkInputs(o *output, inputs []string) error {
	info, err := os.Stat(o.path)
	if err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // a file that is not there is no input, and opening it reports any other fault
	}
	for _, input := range inputs {
		other, err := os.Stat(input)
		if input == standardStream && isFile(s.app.stdin, info) || err == nil && os.SameFile(info, other) {
			return usagef("%s %s would overwrite the input", o.flag, o.path)
		}
	}
	return nil
}

// claim opens the output without changing what it holds.
func (s *files) claim(o *output, claimed []*output) error {
	if s.isStdout(o.path) {
		for _, other := range claimed {
			if other.stream == s.app.stdout {
				return usagef("%s and %s both write to standard output", other.flag, o.flag)
			}
		}
		o.stream = s.app.stdout
		return nil
	}
	if strings.HasSuffix(o.path, string(filepath.Separator)) {
		return usagef("%s %s names a directory, not a file", o.flag, o.path)
	}
	_, err := os.Lstat(o.path)
	missing := errors.Is(err, fs.ErrNotExist)
	file, err := os.OpenFile(o.path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return fmt.Errorf("%s: %w", o.flag, err)
	}
	o.stream = newStream(file, s.app.cancel)
	o.created = missing
	o.info, err = file.Stat()
	if err != nil {
		return fmt.Errorf("%s: %w", o.flag, err)
	}
	return checkDistinct(o, o.info, claimed)
}

func checkDistinct(o *output, info fs.FileInfo, claimed []*output) error {
	for _, other := range claimed {
		if other.info != nil && info.Mode().IsRegular() && os.SameFile(info, other.info) {
			return usagef("%s and %s both write to %s", other.flag, o.flag, o.path)
		}
	}
	return nil
}

// abandon closes the outputs, and removes those that were made only to be checked.
func (s *files) abandon() {
	_ = s.close() // the error that led here is the one to report
	for _, o := range s.outputs {
		if o.created {
			_ = os.Remove(o.path)
		}
	}
}

// close closes every output, and returns the first error that any of them met.
func (s *files) close() (first error) {
	for _, o := range s.outputs {
		if o.stream == nil || o.stream == s.app.stdout || o.stream == s.app.stderr {
			continue
		}
		if err := cmp.Or(o.failure(), o.file.Close()); err != nil && first == nil {
			first = fmt.Errorf("%s: %w", o.flag, err)
		}
		o.stream = nil
	}
	return first
}
