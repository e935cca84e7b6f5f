package logpage

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/heapsim/heapsim/cmd/internal/engine"
	"github.com/heapsim/heapsim/cmd/internal/reading"
	"github.com/heapsim/heapsim/internal/params"
	"github.com/heapsim/heapsim/internal/textfile"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/verbose"
)

// A file is one that was dropped into the page. Its name is only ever shown, and never opened.
type file struct {
	name    string
	size    int64
	content []byte
}

type files []file

// receiveFiles takes a request whose body has the files one after another, and whose query has a name and a size for each.
// It holds them whole, since the reader looks at the head of each before it knows their order.
func receiveFiles(ctx context.Context, r engine.Request) (files, error) {
	dropped, err := listFiles(r.Query["name"], r.Query["size"])
	if err != nil {
		_, _ = io.CopyN(io.Discard, r.Body, MostBytes) // a browser hears no answer while it is still sending
		return nil, err
	}
	for i := range dropped {
		f := &dropped[i]
		f.content = make([]byte, f.size)
		if _, err := io.ReadFull(r.Body, f.content); err != nil {
			return nil, fmt.Errorf("%s did not arrive whole: %w", f.name, err)
		}
	}
	return dropped, dropped.checkUnpackedSize(ctx)
}

func listFiles(names, sizes []string) (dropped files, err error) {
	if len(names) == 0 || len(names) != len(sizes) {
		return nil, errors.New("there is no log: each file needs a name and a size")
	}
	var total int64
	for i, name := range names {
		size, err := strconv.ParseInt(sizes[i], 10, 64)
		if err != nil || size < 0 {
			return nil, fmt.Errorf("the size of %s is no number of bytes", name)
		}
		dropped = append(dropped, file{name: name, size: size})
		total += min(size, MostBytes+1)
	}
	switch {
	case len(dropped) > mostFiles:
		return nil, dropped.tooLarge(fmt.Sprintf("is in more than %d files", mostFiles))
	case total > MostBytes:
		return nil, dropped.tooLarge("is larger than " + units.FormatSize(MostBytes))
	}
	return dropped, nil
}

// checkUnpackedSize refuses a small file that unpacks to a lot. To unpack is much quicker than to read.
func (dropped files) checkUnpackedSize(ctx context.Context) error {
	room := int64(MostBytes)
	for _, f := range dropped {
		text, err := textfile.NewReader(bytes.NewReader(f.content))
		if err != nil {
			continue // the reader tells of damage, here and below
		}
		size, _ := io.CopyN(io.Discard, reading.UntilDone(ctx, text), room+1)
		if room -= size; room < 0 {
			return dropped.tooLarge("unpacks to more than " + units.FormatSize(MostBytes))
		}
	}
	return context.Cause(ctx)
}

// tooLarge says which limit the log has passed, and how to read it all the same.
func (dropped files) tooLarge(how string) error {
	return fmt.Errorf("the log %s, which is too much for this page. Read it in a terminal: sim read %s -log none -report gc.html",
		how, dropped.arguments())
}

// arguments names the files as a command line would.
func (dropped files) arguments() string {
	const mostNamed = 3
	if len(dropped) > mostNamed {
		return "FILE…"
	}
	var names []string
	for _, f := range dropped {
		names = append(names, f.name)
	}
	return params.Quote(names)
}

// open returns a reader that stops when ctx ends.
func (dropped files) open(ctx context.Context) (*verbose.Reader, error) {
	var inputs []verbose.Input
	for _, f := range dropped {
		inputs = append(inputs, verbose.Input{Name: f.name, Reader: reading.UntilDone(ctx, sips{bytes.NewReader(f.content)})})
	}
	return verbose.NewReader(inputs...)
}

// sips gives few bytes at a time. Packed ones can stand for a thousand times as many, all read before the next chance to stop.
type sips struct{ io.Reader }

func (s sips) Read(into []byte) (int, error) {
	const sip = 4 << 10
	return s.Reader.Read(into[:min(len(into), sip)])
}
