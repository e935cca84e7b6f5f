package cli

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"
)

// standardStream names standard output, or input, where a flag takes a file.
const standardStream = "-"

// output is a file that a flag names. Once [files.open] has passed, it can be written to.
// The command closes it, and fails if a write did.
type output struct {
	*stream
	flag string // as the user knows it, such as "-events"
	path string // empty when the output is not wanted
	// isDocument says that it is written at one go, by [output.save], and not as the command goes on.
	isDocument bool

	// info describes the file as it was found. It is nil for standard output.
	info fs.FileInfo
	// isPlaceholder says that the command made the file, and has not begun to fill it.
	isPlaceholder bool
	// isBorrowed says that the file is one of the command's standard streams, which stay open.
	isBorrowed bool
}

// wanted reports whether the flag was given.
func (o *output) wanted() bool { return o.path != "" }

// output declares a flag that names a file to write as the command goes on, or "-" for standard output.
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

// document is like [flags.output] for a file that is of use only when it is whole.
// What the file holds stays until [output.save] has all that replaces it.
func (f *flags) document(name, help string) *output {
	o := f.output(name, help)
	o.isDocument = true
	return o
}

// save gives a document the content that write makes, if the document is wanted.
func (o *output) save(write func(io.Writer) error) error {
	if !o.wanted() {
		return nil
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	return o.replace(content.Bytes())
}

// saveJSON gives a document a value, on one line.
func (o *output) saveJSON(value any) error {
	return o.save(func(w io.Writer) error { return printJSON(w, value) })
}

func (o *output) replace(content []byte) error {
	if err := o.write(content); err != nil {
		return fmt.Errorf("%s: %w", o.flag, err)
	}
	o.isPlaceholder = false
	return nil
}

func (o *output) write(content []byte) error {
	if !o.isOwnFile() || o.info.Size() == 0 { // there is nothing to lose
		_, err := o.Write(content)
		return err
	}
	target, err := filepath.EvalSymlinks(o.path) // a link stays a link
	if err != nil {
		return err
	}
	return maybe.WriteFile(target, content, o.info.Mode().Perm())
}

// isOwnFile reports whether the output is a regular file that the command opened itself.
func (o *output) isOwnFile() bool { return o.info != nil && !o.isBorrowed && o.info.Mode().IsRegular() }
