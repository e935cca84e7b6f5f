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

// files opens a command's outputs all together or not at all, so that a mistake costs no existing file.
// No two outputs may meet, nor an output and an input, under whatever names.
type files struct {
	app     *app
	outputs []*output
	// later are files that will be opened by name as the command goes on, such as rotating logs.
	later []*output
	// checked, if set, runs when every output has passed, and is the last step that can spare them.
	checked func() error
	// besideMessages is the output whose file also takes standard error, if there is one.
	besideMessages *output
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

// isOpenElsewhere reports whether the path names a pipe, or the file to which a standard stream is redirected.
func (s *files) isOpenElsewhere(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !canBeSpoiled(info) {
		return false
	}
	return !info.Mode().IsRegular() || isFile(s.app.stdout.file, info) || isFile(s.app.stderr.file, info)
}

// canBeSpoiled tells files and pipes from devices, such as a terminal or /dev/null, which writers can share.
func canBeSpoiled(info fs.FileInfo) bool {
	return info.Mode().IsRegular() || info.Mode()&fs.ModeNamedPipe != 0
}

func meet(one, other fs.FileInfo) bool {
	return one != nil && other != nil && canBeSpoiled(one) && os.SameFile(one, other)
}

// open opens every wanted output, and empties those that are not documents.
// It changes nothing if one cannot be opened, or is another, or is one of the inputs.
func (s *files) open(inputs ...string) error {
	err := s.claimAll(inputs)
	if err == nil && s.checked != nil {
		err = s.checked()
	}
	for _, o := range s.outputs {
		if err == nil && o.isOwnFile() && !o.isDocument {
			err = o.file.Truncate(0)
			o.isPlaceholder = false
		}
	}
	if err != nil {
		_ = s.close() // the error that led here is the one to report
	}
	return err
}

func (s *files) claimAll(inputPaths []string) error {
	inputs := s.app.describeInputs(inputPaths)
	if err := s.app.checkStdout(inputs); err != nil {
		return err
	}
	var claimed []*output
	for _, o := range s.outputs {
		if o.stream == s.app.stderr {
			o.info, _ = o.file.Stat() // a stream that is closed meets no other
			o.isBorrowed = true
			claimed = append(claimed, o)
		}
		if !o.wanted() {
			continue
		}
		if err := checkApart(o, inputs, claimed); err != nil {
			return err
		}
		if err := s.claim(o, claimed); err != nil {
			return err
		}
		claimed = append(claimed, o)
	}
	return cmp.Or(s.checkLater(inputs, claimed), s.checkMessages())
}

// checkApart refuses an output that is an input, or one of the others.
func checkApart(o *output, inputs []input, others []*output) error {
	info, err := os.Stat(o.path)
	if err != nil || o.path == standardStream {
		return nil //nolint:nilerr // a file that is not there meets none, and opening it reports any other fault
	}
	for _, in := range inputs {
		if meet(info, in.info) {
			return usagef("%s %s would overwrite the input", o.flag, o.path)
		}
	}
	for _, other := range others {
		if meet(info, other.info) {
			return usagef("%s and %s both write to %s", other.flag, o.flag, o.path)
		}
	}
	return nil
}

// checkLater runs when every other output exists, so that any name for one of those is seen through.
func (s *files) checkLater(inputs []input, claimed []*output) error {
	// Two names for one file have one time of change, which saves comparing each with each.
	byTime := map[int64][]*output{}
	for _, o := range s.later {
		info, err := os.Stat(o.path)
		if err != nil {
			continue
		}
		if s.isOpenElsewhere(o.path) {
			return usagef("%s cannot rotate through %s, which is a pipe or takes standard output or error", o.flag, o.path)
		}
		changed := info.ModTime().UnixNano()
		if err := cmp.Or(checkApart(o, inputs, claimed), checkApart(o, nil, byTime[changed])); err != nil {
			return err
		}
		o.info = info
		byTime[changed] = append(byTime[changed], o)
	}
	return nil
}

// checkMessages refuses an output in the file that takes standard error, if a message goes there too.
func (s *files) checkMessages() error {
	o := s.besideMessages
	if o != nil && (s.app.stderr.used() || s.app.prose == s.app.stderr) {
		return usagef("%s and the messages on standard error both write to %s", o.flag, o.path)
	}
	return nil
}

// claim opens the output without changing what it holds.
func (s *files) claim(o *output, claimed []*output) error {
	info, err := os.Stat(o.path)
	missing := errors.Is(err, fs.ErrNotExist)
	takesStderr := err == nil && o.path != standardStream && info.Mode().IsRegular() && isFile(s.app.stderr.file, info)
	// /dev/stdout is another name for "-", and whoever joins that with standard error wants the mixture.
	if takesStderr && o.path != "/dev/stdout" {
		s.besideMessages = o
	}
	switch {
	case s.isStdout(o.path):
		return s.claimStdout(o, claimed)
	case takesStderr:
		// Opened a second time, the file would have two writers that write over each other.
		o.stream = s.app.newStream(s.app.stderr.file)
		o.info = info
		o.isBorrowed = true
		return nil
	case strings.HasSuffix(o.path, string(filepath.Separator)):
		return usagef("%s %s names a directory, not a file", o.flag, o.path)
	}
	file, err := unlessStalled(s.app.interrupt, func() (*os.File, error) {
		return os.OpenFile(o.path, os.O_WRONLY|os.O_CREATE, 0o666) // a named pipe waits for its reader
	})
	if err != nil {
		return fmt.Errorf("%s: %w", o.flag, err)
	}
	o.stream = s.app.newStream(file)
	o.isPlaceholder = missing
	o.info, err = file.Stat()
	if err != nil {
		return fmt.Errorf("%s: %w", o.flag, err)
	}
	return nil
}

func (s *files) claimStdout(o *output, claimed []*output) error {
	for _, other := range claimed {
		if other.stream == s.app.stdout {
			return usagef("%s and %s both write to standard output", other.flag, o.flag)
		}
	}
	o.stream = s.app.stdout
	o.isBorrowed = true
	return nil
}

// close closes every output, and removes those that were made and never filled.
// It returns the first error that any of them met.
func (s *files) close() (first error) {
	for _, o := range s.outputs {
		if o.stream == nil || o.stream == s.app.stdout || o.stream == s.app.stderr {
			continue
		}
		err := o.failure()
		if !o.isBorrowed {
			err = cmp.Or(err, o.file.Close())
		}
		if err != nil && first == nil {
			first = fmt.Errorf("%s: %w", o.flag, err)
		}
		o.stream = nil
		if o.isPlaceholder {
			removeTarget(o.path)
		}
	}
	return cmp.Or(first, s.checkMessages())
}

// removeTarget removes a file, and leaves any link that led to it.
func removeTarget(path string) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		_ = os.Remove(target) // at worst an empty file stays
	}
}
