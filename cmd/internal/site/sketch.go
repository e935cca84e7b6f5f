package site

import "github.com/heapsim/heapsim/cmd/internal/sketch"

func addSketch(m *maker) error {
	return m.addPage(page{File: "draw.html", Tab: "draw.html", Title: "Draw a heap", Kind: "sketch", Data: sketch.Choices()})
}
