package site

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBuildingAgainReplacesTheSite(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new", "site")
	require.NoError(t, writeSite(folder, map[string][]byte{"index.html": []byte("old"), "site/web/gone.js": nil}))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "CNAME"), nil, 0o600))
	require.NoError(t, checkFolder(folder))
	require.NoError(t, writeSite(folder, map[string][]byte{"index.html": []byte("new")}))

	index, err := os.ReadFile(filepath.Join(folder, "index.html"))
	require.NoError(t, err)
	assert.Equal(t, "new", string(index))
	assert.NoFileExists(t, filepath.Join(folder, "site", "web", "gone.js"))
	assert.FileExists(t, filepath.Join(folder, "CNAME"))
}

func TestAFolderWithOtherFilesIsRefused(t *testing.T) {
	for _, name := range []string{"index.html", marker} {
		folder := t.TempDir()
		own := filepath.Join(folder, name)
		require.NoError(t, os.WriteFile(own, []byte("mine"), 0o600))
		assert.ErrorContains(t, Build(t.Context(), folder), "holds other files")
		assert.ErrorContains(t, Build(t.Context(), own), "not a directory")
		entries, err := os.ReadDir(folder)
		require.NoError(t, err)
		assert.Len(t, entries, 1)
	}
}
