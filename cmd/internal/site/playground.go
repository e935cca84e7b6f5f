package site

import "github.com/heapsim/heapsim/cmd/internal/playground"

func addPlayground(m *maker) error {
	return m.addPage(page{
		File: "index.html", Tab: "index.html", Title: "Playground", Kind: "playground", Data: playground.Choices(m.collectors),
	})
}
