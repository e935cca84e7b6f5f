package cli

import (
	"context"
	"io"
	"os"
	"time"
)

// This file keeps a pipe whose other end has stalled from holding the command up after Ctrl-C.

// patience is how long a call may still take after Ctrl-C. A reader that is only slow gets its footer in that time.
const patience = time.Second

// unlessStalled returns what the call does, or context.Canceled once it has outlasted the end of ctx
// by [patience]. The call is then left behind, so it must share nothing with the caller.
func unlessStalled[T any](ctx context.Context, call func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := call()
		done <- outcome{value, err}
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-ctx.Done():
	}
	select {
	case o := <-done:
		return o.value, o.err
	case <-time.After(patience):
		var none T
		return none, context.Canceled
	}
}

// interruptible returns a reader of a stream, or of standard input for "-", that Ctrl-C frees from waiting.
// Opening a named pipe waits too, so a failure to open comes from the first read.
func (a *app) interruptible(path string) io.Reader {
	in, out := io.Pipe()
	context.AfterFunc(a.ctx, func() { out.CloseWithError(context.Canceled) })
	go func() { out.CloseWithError(a.copyStream(out, path)) }()
	return in
}

func (a *app) copyStream(to io.Writer, path string) error {
	if path == standardStream {
		_, err := io.Copy(to, a.stdin)
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return usagef("%w", err)
	}
	defer file.Close() //nolint:errcheck // only read
	_, err = io.Copy(to, file)
	return err
}
