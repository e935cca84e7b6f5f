package textfile_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/heapsim/heapsim/internal/textfile"
)

func zipped(t *testing.T, plain []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write(plain)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return out.Bytes()
}

func readAll(r io.Reader) (string, error) {
	text, err := textfile.NewReader(r)
	if err != nil {
		return "", err
	}
	all, err := io.ReadAll(text)
	return string(all), err
}

func TestEveryMarkedEncodingReadsLikeThePlainFile(t *testing.T) {
	encodings := map[string]encoding.Encoding{
		"UTF-8":        unicode.UTF8,
		"UTF-8 BOM":    unicode.UTF8BOM,
		"UTF-16LE BOM": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE BOM": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
	for name, enc := range encodings {
		for _, lines := range []int{0, 1, 5000} {
			want := strings.Repeat("a line, é and 😀\n", lines)
			saved, err := enc.NewEncoder().Bytes([]byte(want))
			require.NoError(t, err)
			for _, file := range [][]byte{saved, zipped(t, saved)} {
				got, err := readAll(iotest.HalfReader(bytes.NewReader(file)))
				require.NoError(t, err)
				assert.Equal(t, want, got, "%s, %d lines", name, lines)
			}
		}
	}
}

func TestWithNoMarkTheBytesAreLeftToTheParser(t *testing.T) {
	for _, want := range []string{"a\r\nb\r\n", "a\rb\r", "caf\xe9\n", "a\x00\n\x00", "\x1f", "\xff"} {
		got, err := readAll(strings.NewReader(want))
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

// terminal reports its end once. A real one would then wait for more typing.
type terminal struct {
	typed io.Reader
	ended bool
}

func (term *terminal) Read(p []byte) (int, error) {
	if term.ended {
		return 0, errors.New("read after the end")
	}
	n, err := term.typed.Read(p)
	term.ended = err != nil
	return n, err
}

func TestATerminalIsNotReadPastItsEnd(t *testing.T) {
	for _, want := range []string{"", "\n", "a\n", "a line\n"} {
		got, err := readAll(&terminal{typed: iotest.OneByteReader(strings.NewReader(want))})
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestDamagedGzipIsToldFromAFailedRead(t *testing.T) {
	whole := zipped(t, []byte(strings.Repeat("some text\n", 9000)))
	for cut := 2; cut < len(whole); cut += 7 {
		_, err := readAll(bytes.NewReader(whole[:cut]))
		require.ErrorIs(t, err, textfile.ErrDamaged, "cut at %d", cut)
	}
	broken := errors.New("disk on fire")
	_, err := readAll(io.MultiReader(bytes.NewReader(whole[:40]), iotest.ErrReader(broken)))
	require.ErrorIs(t, err, broken)
	assert.NotErrorIs(t, err, textfile.ErrDamaged)
}

func TestOpen(t *testing.T) {
	path := filepath.Join(t.TempDir(), "no-telling-name")
	_, err := textfile.Open(path)
	require.ErrorIs(t, err, fs.ErrNotExist)

	require.NoError(t, os.WriteFile(path, zipped(t, []byte("text")), 0o600))
	file, err := textfile.Open(path)
	require.NoError(t, err)
	require.NoError(t, iotest.TestReader(file, []byte("text")))
	require.NoError(t, file.Close())
}
