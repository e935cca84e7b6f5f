// Package logpage answers the page into which a real log is dropped.
package logpage

import "github.com/heapsim/heapsim/cmd/internal/engine"

// Operations are what the page asks.
func Operations() []engine.Operation { return nil }
