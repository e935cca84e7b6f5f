// Package jvmline turns a command line, as people start Java with it, into the plain list of
// options that the VM gets. It does what Java's launcher does, and reads files of options.
package jvmline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/heapsim/heapsim/internal/jvmopt"
)

// Line is a command line with nothing left to expand.
type Line struct {
	Options []string
	// Files are the files that were read.
	Files []string
	// Warnings names the files that were not.
	Warnings []string
}

// Expand reads the files that the arguments name, and makes options of what the launcher takes for
// itself. Every other argument stays as it is, so to expand a line again changes nothing.
func Expand(args []string) (Line, error) {
	e := expander{files: &fileReader{}}
	if err := e.addAll(args); err != nil {
		return Line{}, err
	}
	options, err := e.launcher.finish()
	line := Line{Options: options, Files: e.files.read}
	if len(e.missing) > 0 {
		line.Warnings = append(line.Warnings, jvmopt.Ignored(e.missing, "there is no such file here", "there are no such files here"))
	}
	if len(e.nested) > 0 {
		const why = "the real VM reads no options file from within another"
		line.Warnings = append(line.Warnings, jvmopt.Ignored(e.nested, why, why))
	}
	return line, err
}

// Pasted reports whether expanded options came from a real VM's line or log, or from a file. The
// paths in such options are some server's, and were not chosen for this run.
func Pasted(options []string) bool {
	// The launcher or the VM adds one of these to every line.
	marks := []string{jvmopt.LauncherMark, "-Xlockword:", "-Xjcl:"}
	return slices.ContainsFunc(options, func(option string) bool { return hasAnyPrefix(option, marks...) })
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

const (
	optionsFilePrefix  = "-Xoptionsfile="
	argumentFilePrefix = "@"
	// libertySuffix ends the name of Liberty's jvm.options, which needs no "@" before it.
	libertySuffix = ".options"
)

// expander feeds the launcher, with each file's words in the place of its name.
type expander struct {
	launcher launcher
	files    *fileReader
	// missing and nested are the -Xoptionsfile options that were passed over.
	missing, nested []string
	// open are the files that are being expanded, outermost first.
	open []fs.FileInfo
	// inOptionsFile says that one of them is an -Xoptionsfile.
	inOptionsFile bool
}

func (e *expander) addAll(args []string) error {
	for _, arg := range args {
		if err := e.add(arg); err != nil {
			return err
		}
	}
	return nil
}

// addPart adds the words of a file or of a quoted line. A program that they name ends with them, so
// that options can follow.
func (e *expander) addPart(words []string) error {
	begun := e.launcher.begun
	err := e.addAll(words)
	e.launcher.endProgram(begun)
	return err
}

func (e *expander) add(arg string) error {
	switch {
	case e.launcher.programNamed():
	case strings.HasPrefix(arg, argumentFilePrefix):
		return e.addFile(arg, arg[len(argumentFilePrefix):])
	case e.launcher.awaitsValue():
	case strings.HasPrefix(arg, optionsFilePrefix):
		return e.addOptionsFile(arg)
	case isLibertyFile(arg) && !e.launcher.begun:
		return e.addFile(arg, arg)
	case vmargPattern.MatchString(arg):
		e.addLogged(vmargsIn(arg))
		return nil
	case isWholeLine(arg):
		return e.addPart(wordsIn(arg))
	}
	e.launcher.add(arg)
	return nil
}

// addOptionsFile skips a file that is missing, as the VM does.
func (e *expander) addOptionsFile(arg string) error {
	path := arg[len(optionsFilePrefix):]
	e.launcher.pasted = true
	_, err := os.Stat(path)
	switch {
	case err != nil:
		e.missing = append(e.missing, arg)
		return nil
	case e.inOptionsFile:
		e.nested = append(e.nested, arg)
		// It is read all the same, so that a ring of files is refused whatever its length.
		aside := expander{files: e.files, open: e.open}
		return aside.addFile(arg, path)
	}
	e.inOptionsFile = true
	defer func() { e.inOptionsFile = false }()
	return e.addFile(arg, path)
}

// addLogged adds the options that a log lists. Those of an options file follow its name there.
func (e *expander) addLogged(options []string) {
	e.launcher.pasted = true
	for _, option := range options {
		if strings.HasPrefix(option, "-") && !strings.HasPrefix(option, optionsFilePrefix) {
			e.launcher.add(option)
		}
	}
}

var errRing = errors.New("the file includes itself")

func (e *expander) addFile(arg, path string) error {
	e.launcher.pasted = true
	if err := e.expandFile(path); err != nil {
		return fmt.Errorf("%s: %w", jvmopt.Clip(arg), err)
	}
	return nil
}

func (e *expander) expandFile(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(e.open, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }) {
		return errRing
	}
	text, isLog, err := e.files.text(path)
	if err != nil {
		return err
	}
	if isLog {
		e.addLogged(vmargsIn(text))
		return nil
	}
	e.open = append(e.open, info)
	defer func() { e.open = e.open[:len(e.open)-1] }()
	return e.addPart(wordsIn(text))
}
