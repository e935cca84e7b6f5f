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
	"golang.org/x/text/encoding/unicode/utf32"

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

func TestEveryEncodingReadsLikeThePlainFile(t *testing.T) {
	encodings := map[string]encoding.Encoding{
		"UTF-8":          unicode.UTF8,
		"UTF-8 BOM":      unicode.UTF8BOM,
		"UTF-16LE BOM":   unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE BOM":   unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16LE plain": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE plain": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"UTF-32LE BOM":   utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
		"UTF-32BE BOM":   utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	}
	for name, enc := range encodings {
		for _, lines := range []int{0, 1, 5000} {
			want := strings.Repeat("a line, é and 😀\n", lines)
			for _, end := range []string{"\n", "\r"} {
				saved, err := enc.NewEncoder().Bytes([]byte(strings.ReplaceAll(want, "\n", end)))
				require.NoError(t, err)
				for _, file := range [][]byte{saved, zipped(t, saved)} {
					got, err := readAll(iotest.HalfReader(bytes.NewReader(file)))
					require.NoError(t, err)
					assert.Equal(t, want, got, "%s, %d lines ending in %q", name, lines, end)
				}
			}
		}
	}
}

func TestCRLFIsLeftToTheParser(t *testing.T) {
	got, err := readAll(strings.NewReader("a\r\nb\r\n"))
	require.NoError(t, err)
	assert.Equal(t, "a\r\nb\r\n", got)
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
