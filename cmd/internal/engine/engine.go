// Package engine is the contract between the site's pages and the Go code that answers them.
//
// An [Operation] is a function from a request to JSON. The static site runs it as WebAssembly in a
// worker, and sim serve runs it behind HTTP, so a page cannot tell which of the two it has.
package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"time"

	"github.com/heapsim/heapsim"
)

// MemoryLimit bounds the real memory of a simulation, in bytes.
const MemoryLimit = 512 << 20

// Request is what a page asks.
type Request struct {
	Query url.Values
	// Body is a file or a drawing. It is never nil.
	Body io.Reader
	// Collectors are the caller's own, beside the built-in ones.
	Collectors []heapsim.Collector
}

// Operation is one kind of question that a page can ask.
type Operation struct {
	// Name is also its route under sim serve.
	Name string
	// TimeLimit bounds its real time. Then ctx ends, and soon afterwards the page ends the worker.
	TimeLimit time.Duration
	// Answer returns a value for JSON. The page shows an error's text to the user.
	Answer func(ctx context.Context, r Request) (any, error)
}

// Reply is the JSON of the answer, or of {"refused": why}. A refusal is an ordinary answer: a
// student who drags a slider too far has made no error.
func (o Operation) Reply(ctx context.Context, r Request) (reply []byte) {
	// A worker that died of a panic would look like one that ran out of memory.
	defer func() {
		if fault := recover(); fault != nil {
			reply = Refusal(fmt.Errorf("heapsim has a bug, which this page's address may help to find: %v", fault))
		}
	}()
	ctx, cancel := withTimeLimit(ctx, o.TimeLimit)
	defer cancel()
	answer, err := o.Answer(ctx, r)
	if err != nil {
		return Refusal(err)
	}
	reply, err = json.Marshal(answer)
	if err != nil {
		return Refusal(err)
	}
	return reply
}

// Refusal is the reply that gives the reason why there is no answer.
func Refusal(reason error) []byte {
	reply, _ := json.Marshal(map[string]string{"refused": reason.Error()}) // strings always encode
	return reply
}
