package browsertest

import (
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// ChooseFiles gives files to a file input, as its dialog would.
func (p *Page) ChooseFiles(selector string, paths ...string) {
	p.t.Helper()
	run(p, chromedp.SetUploadFiles(chromedp.CSS(selector), paths))
}

// DropFiles drags files in from outside the browser, and lets go of them near the top of the page.
func (p *Page) DropFiles(paths ...string) {
	p.t.Helper()
	const copyOperation = 1
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: copyOperation}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		_, err := chromedp.Call(p.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: 100, Y: 100, Data: data})
		require.NoError(p.t, err)
	}
}
