// Package simbuild builds the sim command for the checks that run it as a process.
package simbuild

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
)

// Into builds sim in a folder, and returns the executable's path.
func Into(ctx context.Context, folder string) (string, error) {
	sim := filepath.Join(folder, "sim.exe") // Windows needs the suffix, and others ignore it
	build := exec.CommandContext(ctx, "go", "build", "-o", sim, "github.com/heapsim/heapsim/cmd/sim")
	if said, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building sim: %w\n%s", err, said)
	}
	return sim, nil
}
