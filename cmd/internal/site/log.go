package site

import "github.com/heapsim/heapsim/cmd/internal/logpage"

func addLog(m *maker) error {
	return m.addPage(page{
		File: "log.html", Tab: "log.html", Title: "Read a log", Kind: "log", Content: logpage.Limits(), Data: logpage.MostBytes,
	})
}
