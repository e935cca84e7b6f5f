package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/browsertest"
	"github.com/heapsim/heapsim/vm"
)

func TestTheViewFollowsItsAddress(t *testing.T) {
	page := browsertest.Open(t, "file://")
	for _, check := range []func(*testing.T, *browsertest.Page){
		checkALostObject, checkABackOut, checkPanelsThatLackAPause, checkNoAnswerBreaksThePage, checkAStalePause, checkVerdicts,
	} {
		check(t, page)
	}
}

// goTo changes the part of the address after #, and waits until the view has heard of it.
func goTo(page *browsertest.Page, hash string) {
	page.Resolve(fmt.Sprintf(`new Promise((done) => { addEventListener("hashchange", done); location.hash = %q })`, hash))
}

func checkALostObject(t *testing.T, page *browsertest.Page) {
	data := reportWith(t, lostCard, Quick)
	view := data.Closeups[len(data.Closeups)-1]
	holder, lost := vm.Address(view.Addresses[view.Loss.Holder]).String(), vm.Address(view.Addresses[view.Loss.Lost]).String()
	url, _ := save(t, data)
	page.Visit(url)
	assert.Regexp(t, "^The heap failed a check.*Lost object", page.Text(".run > :first-child"))
	assert.Contains(t, page.Text(".figures"), "live at the endunknown")
	assert.Contains(t, page.Text(".pause-facts"), "until the check failed")
	assert.Regexp(t, holder+".* still points at "+lost, page.Text(".object-story"))

	page.Press(".object-link", kb.Enter)
	assert.Regexp(t, "^The lost object at "+lost+".* held by .*"+holder, page.Text(".object-story"))
	assert.Equal(t, "#pause=2&object="+lost, page.Eval("location.hash"))
	page.Press(".objects", kb.ArrowRight)
	assert.Contains(t, page.Text(".object-story"), "The object at "+vm.Address(view.Addresses[view.Loss.Lost+1]).String())
	page.Press(".object-address", vm.Address(view.Addresses[7]+4).String()+kb.Enter)
	assert.Contains(t, page.Text(".object-story"), "The object at "+vm.Address(view.Addresses[7]).String())
	page.Press(".object-address", "z"+kb.Enter)
	assert.Contains(t, page.Text(".object-story"), "Give an address")
	goTo(page, "object=0x900000000")
	assert.Equal(t, "There is no object at 0x900000000.", page.Text(".object-story"))

	page.Press(".map", kb.ArrowRight+kb.ArrowRight+kb.Enter)
	assert.Contains(t, page.Text(".map-scale"), "at 0x100002000: tenure")
	assert.Contains(t, page.Text(".object-story"), "The object at 0x100002")
}

func checkABackOut(t *testing.T, page *browsertest.Page) {
	visit(t, page, heapsim.Config{Scenario: "scavenger-back-out"})
	page.Press(".timeline", kb.Home)
	page.Click(".to-back-out")
	assert.Contains(t, page.Text(".pause-title"), "back-out, then global")
	page.Click(".map-player .forward")
	assert.Contains(t, page.Text(".frame-caption"), "backed out")
	page.Click(".chapters button")
	assert.Contains(t, page.Text(".object-story"), "is back in its old place")
	page.Eval(`Array.from({ length: 8 }, () => document.querySelector(".zoom-in").click())`)
	ticks := strings.Split(drawnLabels(page, ".zoom-in"), "|")
	assert.NotEqual(t, ticks[0], ticks[1])
	page.Press(".map-mode", kb.ArrowDown)

	// The address alone brings all of that back.
	const shown = `[".pause-title", ".frame-caption", ".object-story", ".map-legend"].map((part) => document.querySelector(part).textContent)`
	before, hash := page.Eval(shown), page.Eval("location.hash")
	assert.Regexp(t, `^#pause=\d+&frame=1&colour=occupancy&step=\d+&zoom=9$`, hash)
	goTo(page, "pause=1&colour=constructor&frame=x")
	assert.Equal(t, "Pause 1: scavenge", page.Text(".pause-title"))
	assert.Equal(t, "#pause=1", page.Eval("location.hash"))
	goTo(page, hash)
	assert.Equal(t, before, page.Eval(shown))
}

func checkPanelsThatLackAPause(t *testing.T, page *browsertest.Page) {
	data := reportOf(t, small("optthruput"))
	data.Map.Frames = slices.DeleteFunc(data.Map.Frames, func(f frame) bool { return f.Pause > 1 })
	data.Closeups = data.Closeups[:1]
	data.Pauses[1].Detail = nil
	url, _ := save(t, data)
	page.Visit(url)
	for _, panel := range []string{".heap-map", ".closeup", ".reasons", ".hooks"} {
		goTo(page, "pause=2")
		assert.Contains(t, page.Text(panel), "Pause 2 has no", panel)
		page.Press(panel+" .nearest", kb.Enter)
		assert.Contains(t, page.Text(".pause-title"), "Pause 1:", panel)
	}
}

// showing is a page whose window.show calls showRuns with some of the runs, as the site's pages do.
func showing(t *testing.T, page *browsertest.Page, runs ...*Data) {
	const call = `showRuns(part(document, "runs", HTMLElement), runs, new AbortController().signal);`
	const offer = `let shown; window.runs = runs; window.show = (...which) => {
		shown?.abort();
		shown = new AbortController();
		showRuns(part(document, "runs", HTMLElement), which.map((i) => runs[i]), shown.signal);
	}; window.leave = () => shown.abort(); show(0);`
	url, _ := savePage(t, func(w io.Writer) error {
		var text strings.Builder
		if err := writeReport(&text, "runs", runs...); err != nil {
			return err
		}
		_, err := io.WriteString(w, strings.Replace(text.String(), call, offer, 1))
		return err
	})
	page.Visit(url)
}

func checkNoAnswerBreaksThePage(t *testing.T, page *browsertest.Page) {
	idle := reportOf(t, heapsim.Config{Workload: "idle", Program: func(*vm.Thread) error { return nil }})
	atOnce := reportOf(t, heapsim.Config{Collector: "nogc", Options: []string{"-Xmx1m"}, Workload: "huge", Program: func(t *vm.Thread) error {
		t.New(vm.Object(0, 2<<20))
		return nil
	}})
	showing(t, page, idle, atOnce, &Data{Trends: &trends{}}, &Data{Trends: &trends{}, Map: &heapMap{}, Failure: &failure{}})
	for _, which := range []string{"0", "1", "2", "3", "0, 1", "2, 3", "0, 2"} {
		page.Eval("show(" + which + ")")
		goTo(page, "pause=9&frame=-9&step=9&zoom=99&b.pause=-1")
		page.Eval(`document.querySelectorAll("button:not(.play)").forEach((button) => button.click())`)
		assert.NotRegexp(t, `NaN|undefined|Infinity|null`, page.Eval(visibleText), which)
	}
}

func checkAStalePause(t *testing.T, page *browsertest.Page) {
	failed := reportWith(t, lostCard, Quick)
	showing(t, page, reportWith(t, heapsim.Config{Scenario: "semispace-flip"}, Quick), failed)
	goTo(page, "pause=1&colour=age")
	page.Eval("show(1)")
	assert.Equal(t, "#colour=age", page.Eval("location.hash"))
	assert.Contains(t, page.Text(".pause-title"), "Pause 2:")

	page.Eval("show(0, 1)")
	page.Press(".side-1 .timeline", kb.Home)
	assert.Equal(t, "#colour=age&b.pause=1", page.Eval("location.hash"))
	page.Eval("leave()")
	goTo(page, "b.pause=2")
	assert.Contains(t, page.Text(".side-1 .pause-title"), "Pause 1:", "a view that is gone hears nothing")
}

// timed is a run that allocated so many MB in so many milliseconds, with one pause.
func timed(collector string, megabytes uint64, endMillis, pausedMillis int) *Data {
	end, paused := time.Duration(endMillis)*time.Millisecond, time.Duration(pausedMillis)*time.Millisecond
	return &Data{
		Summary: Summary{Summary: heapsim.Summary{
			Collector: collector, Workload: "w", ElapsedNs: int64(end), AllocatedBytes: megabytes << 20, AllocatedObjects: megabytes,
		}},
		Workload: workloadFigures{End: end, MaxPause: paused, Throughput: 1 - float64(paused)/float64(end)},
		Trends:   &trends{Allocated: line{points: []point{{0, 0}, {uint64(end), megabytes << 20}}}},
	}
}

func checkVerdicts(t *testing.T, page *browsertest.Page) {
	runs := []*Data{
		timed("x", 10, 100, 10), timed("y", 10, 125, 3), timed("y", 10, 104, 15), timed("y", 20, 100, 10),
		timed("y", 10, 50, 1), timed("y", 10, 50, 1), timed("x", 10, 100, 10), timed("x", 10, 100, 15),
	}
	runs[1].Workload.Shutdown = time.Second
	runs[1].Summary.MaxPauseNs = int64(time.Second)
	runs[3].Workload.Stopped = true
	runs[4].Failure = &failure{Kind: outOfMemory}
	runs[5].Summary.Workload = "w:live=1m"
	runs[5].Name = "the small one"
	for _, logged := range runs[6:] {
		logged.Log = &logData{Remarks: []string{}, Machine: machine{Options: []string{}}}
	}
	showing(t, page, runs...)
	for which, verdict := range map[string]string{
		"0, 1": "A (x) finishes the same work sooner (100 ms against 125 ms), and B (y) has the shorter pauses (up to 3 ms against 10 ms).",
		"0, 2": "A (x) finishes the same work sooner (100 ms against 104 ms), and has the shorter pauses (up to 10 ms against 15 ms); " +
			"both gaps are within the cost model's error.",
		"0, 3": "B (y) finishes the work that both got through sooner (50 ms against 100 ms), and both pause for up to about 10 ms.",
		"0, 4": "B (y) ran out of memory after 50 ms and A (x) did not, so their figures are not those of the same work.",
		"0, 5": "The programs differ, so their times do not compare, and B (the small one) has the shorter pauses (up to 1 ms against 10 ms).",
		"6, 7": "A is paused for less of its time (10% against 15%), and has the shorter pauses (up to 10 ms against 15 ms).",
		"7, 0": "B (the simulated run) is paused for less of its time (10% against 15%), and has the shorter pauses " +
			"(up to 10 ms against 15 ms); both gaps are within the cost model's error.",
	} {
		page.Eval("show(" + which + ")")
		assert.Equal(t, verdict, page.Text(".run-verdict"))
	}
}
