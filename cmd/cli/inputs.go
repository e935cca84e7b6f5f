package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/textfile"
)

// input is a file that the command reads.
type input struct {
	path string
	info fs.FileInfo
}

// describeInputs leaves out a file that is missing, which its reader reports.
func (a *app) describeInputs(paths []string) (inputs []input) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if path == standardStream {
			info, err = a.stdin.Stat()
		}
		if err == nil {
			inputs = append(inputs, input{path, info})
		}
	}
	return inputs
}

// checkStdout refuses standard output that the shell has sent into an input.
func (a *app) checkStdout(inputs []input) error {
	for _, in := range inputs {
		if canBeSpoiled(in.info) && isFile(a.stdout.file, in.info) {
			return usagef("standard output goes to the input %s", in.path)
		}
	}
	return nil
}

// checkInputs refuses two inputs that share a pipe, of which the second would find it empty,
// and an input that takes standard output.
func (a *app) checkInputs(paths []string) error {
	inputs := a.describeInputs(paths)
	for i, in := range inputs {
		for _, earlier := range inputs[:i] {
			bothStdin := in.path == standardStream && earlier.path == standardStream
			if bothStdin || !in.info.Mode().IsRegular() && meet(in.info, earlier.info) {
				return usagef("the inputs %s and %s are one stream, which can be read only once", earlier.path, in.path)
			}
		}
	}
	return a.checkStdout(inputs)
}

// readConfig returns the run that the flags describe, with care for inputs that are pipes.
func (a *app) readConfig(run *runFlags) (heapsim.Config, error) {
	config, err := unlessStalled(a.interrupt, run.config)
	if err != nil {
		return config, err
	}
	// Only now is it known which files of options were read.
	return config, a.checkInputs(slices.Compact(slices.Clone(run.files)))
}

// prepareOneRun is [heapsim.Prepare] for a command that makes a single run, whose inputs may therefore be pipes.
func (a *app) prepareOneRun(run *runFlags) (*heapsim.Simulation, error) {
	config, err := a.readConfig(run)
	if err != nil {
		return nil, err
	}
	if textfile.IsStream(config.Trace) {
		config.Stdin = textfile.Opened{Path: config.Trace, Reader: a.interruptible(config.Trace)}
	}
	return unlessStalled(a.interrupt, func() (*heapsim.Simulation, error) { return heapsim.Prepare(config) })
}

// withInput calls read on a file, or on standard input for "-". A file that cannot be opened is bad usage.
func (a *app) withInput(path string, read func(io.Reader) error) error {
	if path == standardStream || textfile.IsStream(path) {
		return read(a.interruptible(path))
	}
	info, err := os.Stat(path)
	if failed, missing := errors.AsType[*fs.PathError](err); missing {
		return usagef("%s: %w", path, failed.Err)
	}
	if info.IsDir() {
		return usagef("%s is a folder, not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return usagef("%w", err)
	}
	return errors.Join(read(file), file.Close())
}
