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
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// patience is for each step. It only keeps a broken test from hanging.
const patience = 2 * time.Minute

const windowHeight, lowHeight = 2400, 400

// Page is a tab. The test fails if it logs an error, or if it or its workers ask for anything outside its home.
type Page struct {
	t   testing.TB
	ctx context.Context

	mu         sync.Mutex
	complaints []string
}

// Open starts a browser, or skips the test if there is none. Requests must begin with home.
func Open(t testing.TB, home string) *Page {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findBrowser(t)),
		chromedp.DisableGPU, chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.WSURLReadTimeout(patience), chromedp.WindowSize(1280, windowHeight), chromedp.Flag("hide-scrollbars", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	p := &Page{t: t, ctx: ctx}
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		require.Empty(t, p.TakeComplaints())
	})
	p.listen(home)
	return p
}

func findBrowser(t testing.TB) string {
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

// TakeComplaints returns the errors and outside requests so far, which then no longer fail the test.
func (p *Page) TakeComplaints() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	taken := p.complaints
	p.complaints = nil
	return taken
}

// AwaitComplaint waits for a complaint that holds a text. Complaints come a little after what caused them.
func (p *Page) AwaitComplaint(text string) {
	p.t.Helper()
	require.Eventually(p.t, func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		return strings.Contains(strings.Join(p.complaints, "\n"), text)
	}, patience, 20*time.Millisecond, "waiting for a complaint of %q", text)
}

// listen notes each error in the console, and holds up each request to see where it goes.
func (p *Page) listen(home string) {
	messages, requests := chromedp.Console(p.ctx), chromedp.Events(p.ctx, fetch.RequestPaused)
	go func() {
		for m, err := range messages {
			if err == nil && (m.IsException() || m.Type == "error") {
				p.complain(m.String())
			}
		}
	}()
	go func() {
		for request, err := range requests {
			if err == nil {
				go p.judge(request, home)
			}
		}
	}()
	// Unlike the events of the Network domain, these include the requests of the page's workers.
	_, err := chromedp.Call(p.ctx, fetch.Enable, fetch.EnableParams{})
	require.NoError(p.t, err)
}

// judge lets a request go on only if it stays at home. The page may have dropped it by now, hence no check of errors.
func (p *Page) judge(e fetch.EventRequestPaused, home string) {
	if strings.HasPrefix(e.Request.URL, home) {
		_, _ = chromedp.Call(p.ctx, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
		return
	}
	p.complain("a request for " + e.Request.URL)
	_, _ = chromedp.Call(p.ctx, fetch.FailRequest, fetch.FailRequestParams{
		RequestID: e.RequestID, ErrorReason: network.ErrorReasonBlockedByClient,
	})
}

// run runs an action, which must succeed.
func run[T any](p *Page, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	require.NoError(p.t, err)
	return result
}

// Visit loads a page afresh, and waits until it shows a run.
func (p *Page) Visit(url string) {
	p.t.Helper()
	p.Load(url)
	p.Await(`document.querySelector(".pause-title")?.textContent`)
}

// Load loads a page afresh, whatever it shows.
func (p *Page) Load(url string) {
	p.t.Helper()
	run(p, chromedp.Navigate("about:blank"))
	run(p, chromedp.Navigate(url))
}

// Await waits until a JavaScript expression is true.
func (p *Page) Await(expression string) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	// Just after a navigation the question can reach the page that is going, hence no check of err.
	for {
		done, _ := chromedp.Run(ctx, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		if done {
			return
		}
		require.NoError(p.t, ctx.Err(), "waiting for %s", expression)
		time.Sleep(20 * time.Millisecond)
	}
}

// Eval is the value of a JavaScript expression, as text.
func (p *Page) Eval(expression string) string {
	p.t.Helper()
	return run(p, chromedp.Evaluate[string]("String("+expression+")"))
}

// Resolve is the value of a JavaScript promise, as text.
func (p *Page) Resolve(promise string) string {
	p.t.Helper()
	return run(p, chromedp.Evaluate[string]("("+promise+").then(String)", chromedp.EvalAwaitPromise))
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

// PaintLittle makes the window low and stills its fades, since painting is much of what a test costs.
// The whole page is still laid out, and its canvases drawn. Resize undoes it.
func (p *Page) PaintLittle() {
	p.t.Helper()
	run(p, chromedp.EmulateViewport(1280, lowHeight))
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}},
	})
	require.NoError(p.t, err)
}
