package engine

import (
	"context"
	"fmt"
	"time"
)

// withTimeLimit ends a context after a time, unless that is 0. Its cause is a sentence for the user.
func withTimeLimit(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit == 0 {
		return context.WithCancel(ctx)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("the run takes over %v here", limit))
	return watchful{ctx}, cancel
}

// watchful looks at the clock when it is asked for its error. WebAssembly has one thread, on which
// no timer fires while a simulation keeps it busy.
type watchful struct{ context.Context }

func (w watchful) Err() error {
	if deadline, _ := w.Deadline(); time.Until(deadline) < 0 {
		<-w.Done() // the timer is due, and fires once this goroutine waits
	}
	return w.Context.Err()
}
