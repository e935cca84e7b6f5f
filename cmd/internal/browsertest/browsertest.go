// Package browsertest drives pages in headless Chromium, for tests.
package browsertest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// patience only keeps a broken test from hanging.
const patience = 3 * time.Minute

const windowHeight = 2400

// Page is a tab. The test fails if it logs an error, or asks for anything outside its home.
type Page struct {
	t   *testing.T
	ctx context.Context

	mu         sync.Mutex
	complaints []string
}

// Open starts a browser, or skips the test if there is none. Requests must begin with home.
func Open(t *testing.T, home string) *Page {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findBrowser(t)),
		chromedp.DisableGPU, chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.WSURLReadTimeout(patience), chromedp.WindowSize(1280, windowHeight), chromedp.Flag("hide-scrollbars", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, timeUp := context.WithTimeout(context.Background(), patience)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	p := &Page{t: t, ctx: ctx}
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		timeUp()
		p.mu.Lock()
		defer p.mu.Unlock()
		require.Empty(t, p.complaints)
	})
	p.listen(home)
	return p
}

func findBrowser(t *testing.T) string {
	t.Helper()
	for _, name := range []string{os.Getenv("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("no Chromium: put it on PATH, or name it in $CHROMIUM")
	return ""
}

func (p *Page) complain(complaint string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.complaints = append(p.complaints, complaint)
}

// listen notes each console message, and each request for something outside home.
func (p *Page) listen(home string) {
	messages, requests := chromedp.Console(p.ctx), chromedp.Events(p.ctx, network.RequestWillBeSent)
	go func() {
		for m, err := range messages {
			if err == nil && (m.IsException() || m.Type == "error") {
				p.complain(m.String())
			}
		}
	}()
	go func() {
		for e, err := range requests {
			if err == nil && !strings.HasPrefix(e.Request.URL, home) && !strings.HasPrefix(e.Request.URL, "data:") {
				p.complain("a request for " + e.Request.URL)
			}
		}
	}()
}

// run runs an action, which must succeed.
func run[T any](p *Page, action chromedp.Action[T]) T {
	p.t.Helper()
	result, err := chromedp.Run(p.ctx, action)
	require.NoError(p.t, err)
	return result
}

// Visit loads a page afresh, and waits until it shows a run.
func (p *Page) Visit(url string) {
	p.t.Helper()
	run(p, chromedp.Navigate("about:blank"))
	run(p, chromedp.Navigate(url))
	p.Await(`document.querySelector(".pause-title")?.textContent`)
}

// Await waits until a JavaScript expression is true.
func (p *Page) Await(expression string) {
	p.t.Helper()
	// Just after a navigation the question can reach the page that is going, hence no check of err.
	for {
		done, _ := chromedp.Run(p.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		if done {
			return
		}
		require.NoError(p.t, p.ctx.Err(), "waiting for %s", expression)
		time.Sleep(20 * time.Millisecond)
	}
}

// Eval is the value of a JavaScript expression, as text.
func (p *Page) Eval(expression string) string {
	p.t.Helper()
	return run(p, chromedp.Evaluate[string]("String("+expression+")"))
}

// Text is the text of the first element that a selector finds.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	return p.Eval(fmt.Sprintf("document.querySelector(%q).textContent", selector))
}

// Click clicks the middle of an element with the mouse.
func (p *Page) Click(selector string) {
	p.t.Helper()
	run(p, chromedp.Click(chromedp.CSS(selector)))
}

// Press gives an element the focus, and presses keys.
func (p *Page) Press(selector, keys string) {
	p.t.Helper()
	run(p, chromedp.Focus(chromedp.CSS(selector)))
	run(p, chromedp.KeyEvent(keys))
}

// Screenshot is a PNG of an element.
func (p *Page) Screenshot(selector string) []byte {
	p.t.Helper()
	return run(p, chromedp.Screenshot(chromedp.CSS(selector)))
}

// Resize sets the width of the window, and its colour scheme: "light" or "dark".
func (p *Page) Resize(width int64, scheme string) {
	p.t.Helper()
	run(p, chromedp.EmulateViewport(width, windowHeight))
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	require.NoError(p.t, err)
}
