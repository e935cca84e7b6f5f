// Package tracegen gets the generated traces that tests and benchmarks replay.
package tracegen

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// ErrUnavailable means that this machine lacks the generator, or Python to run it.
var ErrUnavailable = errors.New("the trace cannot be generated")

// File returns the path of the trace that tools/gentrace.py, in the folder shared, writes for the
// arguments. Traces are kept in ~/.cache/heapsim-traces, where conform.py keeps them too.
func File(ctx context.Context, shared string, args ...string) (string, error) {
	script := filepath.Join(shared, "tools", "gentrace.py")
	source, err := os.ReadFile(script)
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	key := sha256.Sum256(append(source, strings.Join(args, " ")...))
	path := filepath.Join(home, ".cache", "heapsim-traces", fmt.Sprintf("%x.trace", key[:8]))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	python, err := exec.LookPath("python3")
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return path, save(exec.CommandContext(ctx, python, append([]string{script}, args...)...), path)
}

// save writes a command's output to path, whole or not at all.
func save(generate *exec.Cmd, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), "partial")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(partial.Name()) }()
	generate.Stdout = partial
	runErr := generate.Run()
	if err := errors.Join(runErr, partial.Close()); err != nil {
		return fmt.Errorf("%v: %w", generate, err)
	}
	return os.Rename(partial.Name(), path)
}
