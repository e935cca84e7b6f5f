package jvmline_test

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/jvmline"
	"github.com/heapsim/heapsim/internal/reference"
	"github.com/heapsim/heapsim/internal/textfile"
)

func listsOptions(t *testing.T, path string) bool {
	file, err := textfile.Open(path)
	require.NoError(t, err)
	start, err := io.ReadAll(io.LimitReader(file, 16<<10))
	require.NoError(t, errors.Join(err, file.Close()))
	return strings.Contains(string(start), "<vmarg ")
}

func TestTheOptionsOfEveryRealLogRun(t *testing.T) {
	logs := 0
	require.NoError(t, filepath.WalkDir(reference.Path(t, "reference"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !listsOptions(t, path) {
			return err
		}
		logs++
		line, err := jvmline.Expand([]string{"@" + path})
		require.NoError(t, err)
		// What stands for a number that was redacted cannot be read.
		options := slices.DeleteFunc(line.Options, func(o string) bool { return o == "-XXgc:redacted" || o == "-Xconcurrentslackredacted" })
		sim, err := heapsim.Prepare(heapsim.Config{Options: options, StrictOptions: true})
		require.NoError(t, err, path)
		// The command may add one line for a missing options file, and one for the log that it does not write.
		assert.LessOrEqual(t, len(sim.Warnings), 3, "%s: %q", path, sim.Warnings)
		return nil
	}))
	assert.Greater(t, logs, 100)
}
