//go:build js

// Simulator is the WebAssembly program behind the playground, the lessons and the drawing page.
package main

import (
	"slices"

	"github.com/heapsim/heapsim/cmd/internal/engine"
	"github.com/heapsim/heapsim/cmd/internal/lessons"
	"github.com/heapsim/heapsim/cmd/internal/playground"
	"github.com/heapsim/heapsim/cmd/internal/sketch"
)

func main() {
	engine.Work(slices.Concat(playground.Operations(), lessons.Operations(), sketch.Operations()))
}
