//go:build js

// Reader is the WebAssembly program that reads and fits a log. It is apart from the simulator's,
// so that only those who have a log download it.
package main

import (
	"github.com/heapsim/heapsim/cmd/internal/engine"
	"github.com/heapsim/heapsim/cmd/internal/logpage"
)

func main() { engine.Work(logpage.Operations()) }
