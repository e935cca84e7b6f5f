package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	for _, name := range outputs {
		want, err := render(name)
		require.NoError(t, err)
		got, err := os.ReadFile(filepath.Join("..", "..", name))
		require.NoError(t, err)
		current := strings.ReplaceAll(string(got), "\r\n", "\n") == string(want)
		assert.True(t, current, "%s is stale: run go generate ./hooks", name)
	}
}
