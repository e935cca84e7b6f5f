// Package sketch runs a real collector on a heap that a student has drawn.
package sketch

import "github.com/heapsim/heapsim/cmd/internal/engine"

// Operations are what the drawing page asks.
func Operations() []engine.Operation { return nil }
