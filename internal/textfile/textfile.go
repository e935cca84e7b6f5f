// Package textfile reads text files as people really save them. It undoes gzip,
// a byte order mark, UTF-16, UTF-32 and line ends of a lone carriage return as
// the file streams by, so that a parser sees UTF-8 with LF or CRLF line ends.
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

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// ErrDamaged marks an error that lies in the file's bytes and not in the system
// that delivered them: a gzip stream that is corrupt or cut short.
var ErrDamaged = errors.New("damaged gzip data")

// sniffBytes is how far into a file its first line end is looked for.
const sniffBytes = 32 << 10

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

// NewReader returns the text in r as UTF-8. It goes by content, never by name.
// Large reads of a file that needs no change go straight to r.
func NewReader(r io.Reader) (io.Reader, error) {
	for _, undo := range []func(head []byte, r *bufio.Reader) (io.Reader, error){unzip, decode, mendLineEnds} {
		buffered := bufio.NewReaderSize(r, sniffBytes)
		head, err := buffered.Peek(sniffBytes)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if err != nil {
			// A terminal reports its end only once, so do not ask it again.
			buffered = bufio.NewReaderSize(bytes.NewReader(head), sniffBytes)
		}
		if r, err = undo(head, buffered); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func unzip(head []byte, r *bufio.Reader) (io.Reader, error) {
	if !bytes.HasPrefix(head, []byte("\x1f\x8b")) {
		return r, nil
	}
	unzipped, err := gzip.NewReader(r)
	if err != nil {
		return nil, markDamage(err)
	}
	return gzipReader{unzipped}, nil
}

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

func decode(head []byte, r *bufio.Reader) (io.Reader, error) {
	if wide := wideEncoding(head); wide != nil {
		return wide.NewDecoder().Reader(r), nil
	}
	const mark = "\ufeff"
	if bytes.HasPrefix(head, []byte(mark)) {
		_, err := r.Discard(len(mark))
		return r, err
	}
	return r, nil
}

// wideEncoding recognises UTF-16 and UTF-32 by their byte order mark, and UTF-16
// without one by the zero halves of two leading ASCII characters.
func wideEncoding(head []byte) encoding.Encoding {
	starts := func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) }
	zeroHalves := func(half int) bool {
		return len(head) >= 4 && head[half] == 0 && head[half+2] == 0 && head[1-half] != 0 && head[3-half] != 0
	}
	switch {
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case starts("\xff\xfe"), zeroHalves(1):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case starts("\xfe\xff"), zeroHalves(0):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

func mendLineEnds(head []byte, r *bufio.Reader) (io.Reader, error) {
	// A carriage return in the last place may yet be followed by a line feed.
	if end := bytes.IndexByte(head, '\r'); end < 0 || end == sniffBytes-1 || bytes.IndexByte(head, '\n') >= 0 {
		return r, nil
	}
	return carriageReturns{r}, nil
}

// carriageReturns turns each carriage return into a line feed.
type carriageReturns struct{ r io.Reader }

func (c carriageReturns) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	for i, b := range p[:n] {
		if b == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}
