package site

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/cmd/internal/browsertest"
)

// drawingPage is the page at draw.html.
type drawingPage struct {
	*browsertest.Page
	home string
}

// spot selects a root, a slot, an object or an empty cell.
func spot(key string) string { return fmt.Sprintf(`[data-spot=%q]`, key) }

func (p drawingPage) open(address string) {
	p.Load(p.home + "draw.html?" + address)
	p.settle()
}

func (p drawingPage) settle() { p.Await(`document.querySelector(".sketch").ariaBusy === "false"`) }

// click clicks each element in turn, and waits for what each does.
func (p drawingPage) click(selectors ...string) {
	for _, selector := range selectors {
		p.Click(selector)
		p.settle()
	}
}

// press presses each key on whatever has the focus.
func (p drawingPage) press(keys ...string) {
	for _, key := range keys {
		p.Press(":focus", key)
		p.settle()
	}
}

func (p drawingPage) awaitAddress(part string) {
	p.Await(fmt.Sprintf(`location.search.includes(%q)`, part))
	p.settle()
}

func (p drawingPage) label(key string) string {
	return p.Eval(fmt.Sprintf(`document.querySelector(%q).ariaLabel`, spot(key)))
}

func (p drawingPage) count(selector string) string {
	return p.Eval(fmt.Sprintf(`document.querySelectorAll(%q).length`, selector))
}

func (p drawingPage) goToEnd() {
	p.Press(".scrub", kb.End)
	p.settle()
}

func TestTheDrawingPage(t *testing.T) {
	browser, home := inBrowser(t)
	page := drawingPage{browser, home}
	drawByKeyboard(t, page)
	drawByMouseAndTouch(t, page)
	loseAnObjectAndSaveIt(t, page)
	offerOnlyWhatTheProgramCanDo(t, page)
	refuseABadAddress(t, page)
}

func drawByKeyboard(t *testing.T, page drawingPage) {
	page.open("example=empty")
	page.Press(spot("0"), kb.Enter)
	page.settle()
	page.press(kb.ArrowRight, kb.Enter, kb.ArrowRight, kb.Enter)         // B and C
	page.press(kb.Tab, "c", kb.Tab, "a", kb.Delete)                      // C.1 = C, and C.2 = A undone
	page.Press(spot("root1"), kb.Enter)                                  // root1 = A
	page.press(kb.ArrowDown, kb.Enter, kb.Tab, kb.Enter, kb.Tab, kb.Tab) // A.1 = B
	page.press(kb.Enter)
	assert.Contains(t, page.Eval("location.search"), "roots=A,-,-,-&objects=A@0:B-,B@1:--,C@2:C-&")
	assert.Equal(t, "3", page.count(".arrow"))
	page.goToEnd()
	assert.Equal(t, "Collection 1 is over. It freed C.", page.Text(".sentence"))
}

func drawByMouseAndTouch(t *testing.T, page drawingPage) {
	page.open("example=empty")
	page.click(spot("5"), spot("root2"), spot("A"))
	page.Drag(spot("A.2"), spot("10"))
	page.awaitAddress("roots=-,A,-,-&objects=A@5:-B,B@10:--&")
	page.Drag(spot("B"), spot("11"))
	page.awaitAddress("B@11")
	page.Tap(spot("A"))
	page.Await(`!document.querySelector(".remove-object").hidden`)
	page.Tap(".remove-object")
	page.awaitAddress("roots=-,-,-,-&objects=B@11:--&")

	page.Eval("history.back()")
	page.awaitAddress("A@5")
	page.Await(`document.querySelectorAll(".object").length === 2`)
	page.Swipe(spot("B.1"), spot("A"))
	page.awaitAddress("B@11:A-")
	assert.Equal(t, "B.1 points at A", page.label("B.1"))
}

func loseAnObjectAndSaveIt(t *testing.T, page drawingPage) {
	page.open("example=lost-object")
	assert.Contains(t, page.Text(".task"), "until A is black and B is grey")
	page.click(".next", ".next", ".next", ".next")
	assert.Equal(t, []string{"Object A, black", "Object B, grey", "Object C, white"}, []string{page.label("A"), page.label("B"), page.label("C")})
	page.click(spot("A.2"), spot("C"), spot("B.2"), ".set-null")
	page.goToEnd()
	page.click(".back", ".back", ".back", ".play")
	page.Await(`document.querySelector(".play").textContent === "Play"`)
	assert.Contains(t, page.Text(".sentence"), "C is lost", "playing stops at a loss")
	assert.Contains(t, page.Text(".sentence"), "never heard of the store A.2 = C")

	page.open(strings.TrimPrefix(page.Eval("location.search"), "?"))
	assert.Equal(t, "Object C, LOST", page.label("C"), "the address holds it all")
	assert.Equal(t, "A.2 points at C, and dangles", page.label("A.2"))
	assert.Equal(t, "1", page.count(".arrow.dangling"))

	page.click(".barrier")
	assert.Contains(t, page.Text(".sentence"), "The barrier dirties A's card")
	assert.Equal(t, "Object A, black, dirty card", page.label("A"))
	page.click(".add-usual")
	page.goToEnd()
	assert.Equal(t, "Collection 2 is over. It freed nothing.", page.Text(".sentence"))
	assert.Equal(t, "Object C", page.label("C"))
}

func offerOnlyWhatTheProgramCanDo(t *testing.T, page drawingPage) {
	page.open("example=first&step=1")
	page.click(spot("B.1"), spot("F"))
	assert.Equal(t, "The program has no way to reach F.", page.Text(".problem"))
	page.click(".next", spot("B.1"))
	assert.Contains(t, page.Text(".problem"), "cannot store now")
	assert.Contains(t, page.Eval("location.search"), "&stores=&")

	page.open("example=first&stores=1.0:B.1:H@1,1.0:H.1:I@2,1.0:B.2:J@6,1.0:J.1:K@8,1.0:J.2:L@9")
	page.click(spot("15"))
	assert.Equal(t, "There can be at most 12 objects.", page.Text(".problem"))
	page.click(".stores .remove")
	assert.Contains(t, page.Eval("location.search"), "stores=1.0:B.2:J@6,", "the store into H goes with H")
	page.click(".reset")
	assert.Equal(t, "5", page.count(".stores .item"), "as in the link that opened the page")
}

func refuseABadAddress(t *testing.T, page drawingPage) {
	page.open("objects=<b>")
	assert.Equal(t, `The address is wrong at objects=: "<b>" is not written like A@0:B-`, page.Text(".refusal"))
	page.Press(".example", kb.ArrowDown)
	page.awaitAddress("example=first")
	assert.Equal(t, "7", page.count(".object"))
	assert.Equal(t, "0", page.count(".refusal:not([hidden])"))
}
