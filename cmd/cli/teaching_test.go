package cli_test

import (
	"compress/gzip"
	"encoding/base64"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheReportOfAFailedCheckSaysSo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lost.html")
	said, err := exec.CommandContext(t.Context(), "sim", "-scenario", "concurrent-mark", "-break-barrier", "card", "-report", path).CombinedOutput()
	require.EqualError(t, err, "exit status 1", string(said))

	page, err := os.ReadFile(path)
	require.NoError(t, err)
	_, packed, _ := strings.Cut(string(page), `<div class="packed" hidden>`)
	packed, _, _ = strings.Cut(packed, "<")
	unzip, err := gzip.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(packed)))
	require.NoError(t, err)
	data, err := io.ReadAll(unzip)
	require.NoError(t, err)
	assert.Contains(t, string(data), `"failure":{"kind":"check","story":["lost object: `)
}
