package lessons

import "github.com/heapsim/heapsim/cmd/internal/engine"

// Operations are what the lessons' pages ask.
func Operations() []engine.Operation { return nil }
