// Package textfile reads text files as people save them. It undoes gzip, and decodes
// the text as its byte order mark says. Line ends are left to the parser.
package textfile

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrDamaged marks an error that lies in the file's bytes and not in the system
// that delivered them: a gzip stream that is corrupt or cut short.
var ErrDamaged = errors.New("damaged gzip data")

const (
	gzipMagic = "\x1f\x8b"
	// bufferBytes saves system calls, since the decoder asks for only 4 KiB at a time.
	bufferBytes = 64 << 10
)

// Open opens the named file for reading through [NewReader].
func Open(path string) (io.ReadCloser, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	text, err := NewReader(file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return struct {
		io.Reader
		io.Closer
	}{text, file}, nil
}

// NewReader returns the text in r. With a byte order mark, UTF-8 and UTF-16 both come as
// UTF-8 without the mark. With none, the bytes come as they are.
func NewReader(r io.Reader) (io.Reader, error) {
	plain, err := unzip(r)
	if err != nil {
		return nil, err
	}
	return transform.NewReader(plain, unicode.BOMOverride(transform.Nop)), nil
}

// unzip undoes gzip. It goes by content, since standard input has no name.
func unzip(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(r, bufferBytes)
	head, err := buffered.Peek(len(gzipMagic))
	switch {
	case errors.Is(err, io.EOF):
		// A terminal reports its end only once, so do not ask it again.
		return bytes.NewReader(head), nil
	case err != nil:
		return nil, err
	case string(head) != gzipMagic:
		return buffered, nil
	}
	unzipped, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, markDamage(err)
	}
	return gzipReader{unzipped}, nil
}

// gzipReader marks the errors of a damaged stream with ErrDamaged.
type gzipReader struct{ r io.Reader }

func (z gzipReader) Read(p []byte) (int, error) {
	n, err := z.r.Read(p)
	return n, markDamage(err)
}

func markDamage(err error) error {
	var corrupt flate.CorruptInputError
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%w: the file is cut short", ErrDamaged)
	case errors.Is(err, gzip.ErrHeader), errors.Is(err, gzip.ErrChecksum), errors.As(err, &corrupt):
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return err
}
