package browsertest

import (
	"encoding/json"
	"fmt"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// middle is the middle of an element, in the window.
func (p *Page) middle(selector string) (point input.TouchPoint) {
	p.t.Helper()
	const find = `(r => JSON.stringify({x: r.x + r.width / 2, y: r.y + r.height / 2}))(document.querySelector(%q).getBoundingClientRect())`
	require.NoError(p.t, json.Unmarshal([]byte(p.Eval(fmt.Sprintf(find, selector))), &point))
	return point
}

// Drag drags the mouse from one element to another.
func (p *Page) Drag(from, to string) {
	p.t.Helper()
	start, end := p.middle(from), p.middle(to)
	for _, event := range []input.DispatchMouseEventParams{
		{Type: input.DispatchMouseEventTypeMousePressed, X: start.X, Y: start.Y, Buttons: 1, ClickCount: 1},
		{Type: input.DispatchMouseEventTypeMouseMoved, X: end.X, Y: end.Y, Buttons: 1},
		{Type: input.DispatchMouseEventTypeMouseReleased, X: end.X, Y: end.Y, ClickCount: 1},
	} {
		event.Button = input.MouseButtonLeft
		_, err := chromedp.Call(p.ctx, input.DispatchMouseEvent, event)
		require.NoError(p.t, err)
	}
}

// Swipe puts a finger on the first element, moves it over the others, and lifts it.
func (p *Page) Swipe(selectors ...string) {
	p.t.Helper()
	send := func(kind input.DispatchTouchEventType, points []*input.TouchPoint) {
		_, err := chromedp.Call(p.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points})
		require.NoError(p.t, err)
	}
	kind := input.DispatchTouchEventTypeTouchStart
	for _, selector := range selectors {
		send(kind, []*input.TouchPoint{new(p.middle(selector))})
		kind = input.DispatchTouchEventTypeTouchMove
	}
	send(input.DispatchTouchEventTypeTouchEnd, []*input.TouchPoint{})
}

// Tap taps an element. The browser makes no click of a touch that stops a fling, or that a busy machine
// has stretched to a long press, so it then tries again.
func (p *Page) Tap(selector string) {
	p.t.Helper()
	const tries = 5
	p.Eval(`window.tapped = new Promise((resolve) => addEventListener("click", () => resolve(true), { once: true }))`)
	for range tries {
		p.Swipe(selector)
		if p.Resolve(`Promise.race([tapped, new Promise((resolve) => setTimeout(resolve, 5000, false))])`) == "true" {
			return
		}
	}
	require.Fail(p.t, "a tap makes no click", selector)
}
