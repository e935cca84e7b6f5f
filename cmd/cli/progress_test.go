package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOutputWipesTheStatusLineFirst(t *testing.T) {
	screen, err := os.Create(filepath.Join(t.TempDir(), "screen"))
	require.NoError(t, err)
	out := &stream{file: screen, status: &statusLine{terminal: screen}}
	out.status.show("50%")
	for _, line := range []string{"one\n", "two\n"} {
		_, err = out.Write([]byte(line))
		require.NoError(t, err)
	}
	require.NoError(t, screen.Close())
	seen, err := os.ReadFile(screen.Name())
	require.NoError(t, err)
	assert.Equal(t, "\r  \r50%\r     \rone\ntwo\n", string(seen))
}
