// Package textfile reads text files as people save them. It undoes gzip and bzip2, and decodes
// the text as its byte order mark says. Line ends are left to the parser.
package textfile

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrDamaged marks an error that lies in the file's bytes and not in the system
// that delivered them: a packed stream that is corrupt or cut short.
var ErrDamaged = errors.New("damaged")

const (
	gzipMagic  = "\x1f\x8b"
	bzip2Magic = "BZh"
	// bufferBytes saves system calls, since the decoder asks for only 4 KiB at a time.
	bufferBytes = 64 << 10
)

// Open opens the named file, which may be a lesson's, for reading through [NewReader].
func Open(path string) (io.ReadCloser, error) {
	file, err := openBytes(path)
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

// unzip undoes gzip and bzip2. It goes by content, since standard input has no name.
func unzip(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(r, bufferBytes)
	head, err := buffered.Peek(len(bzip2Magic))
	switch {
	case errors.Is(err, io.EOF) && string(head) != gzipMagic:
		// A terminal reports its end only once, so do not ask it again.
		return bytes.NewReader(head), nil
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case string(head) == bzip2Magic:
		return unpacked{bzip2.NewReader(buffered), "bzip2"}, nil
	case !bytes.HasPrefix(head, []byte(gzipMagic)):
		return buffered, nil
	}
	unzipped, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, markDamage(err, "gzip")
	}
	return unpacked{unzipped, "gzip"}, nil
}

// unpacked marks the errors of a damaged stream with ErrDamaged.
type unpacked struct {
	r      io.Reader
	format string
}

func (z unpacked) Read(p []byte) (int, error) {
	n, err := z.r.Read(p)
	return n, markDamage(err, z.format)
}

func markDamage(err error, format string) error {
	var corrupt flate.CorruptInputError
	var malformed bzip2.StructuralError
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%w %s data: the file is cut short", ErrDamaged, format)
	case errors.Is(err, gzip.ErrHeader), errors.Is(err, gzip.ErrChecksum), errors.As(err, &corrupt), errors.As(err, &malformed):
		return fmt.Errorf("%w %s data: %w", ErrDamaged, format, err)
	}
	return err
}
