package site

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/cmd/internal/browsertest"
	"github.com/heapsim/heapsim/cmd/internal/lessons"
)

// student works through a lesson's page.
type student struct {
	*browsertest.Page
	t *testing.T
}

const openPanel = ".panel:not([hidden]) "

func (s student) open(address string) {
	s.Load(address)
	s.Await(`document.querySelector(".panel:not([hidden])")`)
}

func (s student) awaitRun() {
	s.Await(`document.querySelector(".stage").ariaBusy === "false" && document.querySelector(".stage .result > *")`)
}

func (s student) step() string { return s.Text(".steps [aria-current]") }

func (s student) sees(words string) bool {
	return strings.Contains(s.Eval("document.body.innerText"), words)
}

func (s student) figures() string { return s.Text(openPanel + ".key-figures tbody") }

// move works a control with the arrow keys.
func (s student) move(c lessons.Control, notches int) {
	up, down := kb.ArrowRight, kb.ArrowLeft
	if c.Options != nil {
		up, down = kb.ArrowDown, kb.ArrowUp
	}
	s.Press(openPanel+".control-"+c.Name, strings.Repeat(up, max(notches, 0))+strings.Repeat(down, max(-notches, 0)))
	s.awaitRun()
}

func (s student) doLesson(l *lessons.Lesson, guess string) {
	t := s.t
	answer := "The answer is (" + l.Prediction.Right + ")"
	require.Equal(t, "Predict", s.step())
	assert.Equal(t, "1", s.Eval(`document.querySelectorAll(".steps :enabled").length`), "nothing opens before a prediction")
	s.Click(fmt.Sprintf(".choices [value=%q]", guess))
	s.Click(".commit")
	s.awaitRun()
	assert.NotEmpty(t, s.Text(".stage .command"))
	assert.Equal(t, "true", s.Eval(`document.querySelector(".choices").disabled && document.querySelector(".reveal").disabled`))
	assert.False(t, s.sees(answer))

	before, control := s.Eval(`document.querySelector(".stage").innerText`), l.Experiment.Controls[0]
	if control.Position(control.Start) == 0 {
		s.move(control, 1)
	} else {
		s.move(control, -1)
	}
	assert.NotEqual(t, before, s.Eval(`document.querySelector(".stage").innerText`))
	assert.False(t, s.sees(answer))
	s.Click(".reveal")
	assert.True(t, s.sees(answer), l.Name)
	assert.Equal(t, guess == l.Prediction.Right, s.sees("You were right."))
	s.Await(`[...document.images].every((image) => image.naturalWidth > 0)`)
}

func (s student) solve(number int, e lessons.Exercise) {
	s.Click(fmt.Sprintf(`.steps [data-step="%d"]`, number))
	s.awaitRun()
	assert.Contains(s.t, s.Text(openPanel+".verdict"), "Not yet")
	assert.False(s.t, s.sees(e.Why))
	for _, c := range e.Controls {
		s.move(c, c.Position(e.Answer[c.Name])-c.Position(c.Start))
	}
	assert.Equal(s.t, "Solved.", s.Text(openPanel+".verdict"), e.Title)
	assert.True(s.t, s.sees(e.Why))
}

// quickLessons have short runs. The others are done only with -whole.
var quickLessons = []string{"fragmentation", "barriers"}

func TestAStudentDoesTheLessons(t *testing.T) {
	page, home := inBrowser(t)
	s := student{page, t}
	page.Load(home + "lessons.html")
	for _, l := range lessons.All() {
		if !*whole && !slices.Contains(quickLessons, l.Name) {
			continue
		}
		page.Click(fmt.Sprintf(".lesson-list li:nth-child(%d) a", l.Number))
		page.Await(fmt.Sprintf(`document.title.startsWith(%q) && document.querySelector(".panel:not([hidden])")`, l.Title))
		s.doLesson(l, "b")
		if l.Name == "fragmentation" {
			s.solve(2, l.Exercises[1])
			s.checkAddressIsState()
		}
		page.Click(".menu [aria-current]")
		page.Await(`document.querySelector(".lesson-list") && document.readyState === "complete"`)
	}
	s.checkLostObject(home)
	s.checkBadAddresses(home)
	s.checkTeachersPage(home)
}

// checkAddressIsState begins at an exercise that was just solved by its second control.
func (s student) checkAddressIsState() {
	solved := s.figures()
	s.Eval("history.back()")
	s.Await(`document.querySelector(".panel:not([hidden]) .verdict").textContent.startsWith("Not yet")`)
	assert.NotEqual(s.t, solved, s.figures())
	s.Eval("history.forward()")
	s.Await(`document.querySelector(".panel:not([hidden]) .verdict").textContent === "Solved."`)
	s.Eval(`window.stale = true, location.reload()`)
	s.Await(`!window.stale`)
	s.awaitRun()
	assert.Equal(s.t, solved, s.figures())
	assert.Equal(s.t, "1.5 MiB", s.Text(openPanel+".control-heap-value"))
	assert.True(s.t, s.sees("Exercise 2 ✓"))

	s.Click(`.steps [data-step="answer"]`)
	s.Click(openPanel + `a[href*="report="]`)
	s.awaitRun()
	assert.Contains(s.t, s.Text(".pause-title"), "Pause 7")
}

func (s student) checkLostObject(home string) {
	s.open(home + "lesson-barriers.html?guess=a")
	s.awaitRun()
	assert.Contains(s.t, s.figures(), "loses an object")
	assert.Regexp(s.t, `(?i)lost object.*0x`, s.Eval(`document.querySelector(".stage .result").innerText`))
	assert.Equal(s.t, home+"draw.html?example=lost-object", s.Eval(`document.querySelector(".drawing").href`))
}

func (s student) checkBadAddresses(home string) {
	s.open(home + "lesson-reachability.html")
	for search, want := range map[string]struct{ step, words string }{
		"step=answer":         {"Predict", "First commit to a prediction."},
		"step=answer&guess=a": {"Run", "The answer opens once you have changed a setting."},
		"guess=<b>z":          {"Predict", `the prediction "<b>z", which is not a choice`},
		"step=7&guess=a":      {"Run", `no step "7"`},
		"lines=4":             {"Predict", `"lines", which means nothing`},
		"guess=a&line=5":      {"Run", "here it can be 4, 6, "},
	} {
		s.Eval(fmt.Sprintf(`history.pushState(null, "", %q), dispatchEvent(new PopStateEvent("popstate"))`, "?"+search))
		s.Await(`document.querySelector(".stage").ariaBusy === "false"`)
		assert.Equal(s.t, want.step, s.step(), search)
		assert.True(s.t, s.sees(want.words), search)
	}
}

func (s student) checkTeachersPage(home string) {
	s.Load(home + "answers.html")
	for _, l := range lessons.All() {
		assert.Contains(s.t, s.Text("#"+l.Name), l.Prediction.RightChoice())
	}
	s.Click("#back-out .solution")
	s.Await(`document.querySelector(".panel:not([hidden]) .verdict")?.textContent === "Solved."`)
}
