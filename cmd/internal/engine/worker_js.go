package engine

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"runtime/debug"
	"syscall/js"
)

// Go's own collector has no other thread to run on here. So it runs seldom, until memory gets scarce.
const (
	gcPercent       = 400
	softMemoryLimit = 2 * MemoryLimit
)

// Work offers the operations to the script of the worker that runs this program, and never returns.
func Work(operations []Operation) {
	debug.SetGCPercent(gcPercent)
	debug.SetMemoryLimit(softMemoryLimit)
	js.Global().Set("heapsimAnswer", js.FuncOf(func(_ js.Value, args []js.Value) any {
		return string(reply(operations, args[0].String(), args[1].String(), args[2]))
	}))
	select {}
}

func reply(operations []Operation, name, search string, body js.Value) []byte {
	query, err := url.ParseQuery(search)
	if err != nil {
		return Refusal(err)
	}
	for _, operation := range operations {
		if operation.Name == name {
			return operation.Reply(context.Background(), Request{Query: query, Body: &blobReader{blob: body}})
		}
	}
	return Refusal(fmt.Errorf("this program has no operation %q", name))
}

// blobChunk is how much of a file is asked of the browser at once. Each request is slow, whatever its size.
const blobChunk = 4 << 20

// blobReader reads a Blob piece by piece, so a large log never lies whole in memory.
type blobReader struct {
	blob    js.Value
	offset  int
	pending []byte
}

func (r *blobReader) Read(into []byte) (int, error) {
	if len(r.pending) == 0 {
		if r.offset >= r.blob.Get("size").Int() {
			return 0, io.EOF
		}
		r.fetch()
	}
	n := copy(into, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

func (r *blobReader) fetch() {
	piece := r.blob.Call("slice", r.offset, r.offset+blobChunk)
	buffer := js.Global().Get("FileReaderSync").New().Call("readAsArrayBuffer", piece)
	bytes := js.Global().Get("Uint8Array").New(buffer)
	r.pending = make([]byte, bytes.Length())
	r.offset += js.CopyBytesToGo(r.pending, bytes)
}
