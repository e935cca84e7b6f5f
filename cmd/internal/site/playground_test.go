package site

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/browsertest"
)

// playgroundTab is the playground in a browser.
type playgroundTab struct{ *browsertest.Page }

// openPlayground waits for the first run.
func openPlayground(page *browsertest.Page, url string) playgroundTab {
	page.PaintLittle()
	page.Load(url)
	p := playgroundTab{page}
	p.settle()
	return p
}

// settle waits for the answer. The page does the waiting, which costs less than asking it again and again.
func (p playgroundTab) settle() {
	p.Resolve(`new Promise((resolve) => {
		const stage = document.querySelector(".stage"), check = () => stage.ariaBusy === "false" && resolve();
		new MutationObserver(check).observe(stage, { attributeFilter: ["aria-busy"] });
		check();
	})`)
}

// leaveFor changes the address as Back and Forward do, which saves loading the page again.
func (p playgroundTab) leaveFor(search string) {
	p.Eval(fmt.Sprintf(`(history.pushState(null, "", %q), dispatchEvent(new PopStateEvent("popstate")))`, "?"+search))
}

func (p playgroundTab) goTo(search string) {
	p.leaveFor(search)
	p.settle()
}

// use presses keys on a control, and returns the address that results.
func (p playgroundTab) use(control, keys string) (search string) {
	p.Press(control, keys)
	p.settle()
	return p.Eval("location.search")
}

func (p playgroundTab) commands() string {
	return p.Eval(`[...document.querySelectorAll(".command")].map((command) => command.textContent).join("\n")`)
}

func (p playgroundTab) travel(steps int, search string) {
	p.Eval(fmt.Sprintf("history.go(%d)", steps))
	p.Await(fmt.Sprintf("location.search === %q", search))
	p.settle()
}

// smallRun keeps these tests quick.
const smallRun = "workload=mixed&live=512k&work=0.25"

func TestSlidersAndTheAddressBar(t *testing.T) {
	page, home := inBrowser(t)
	p := openPlayground(page, home+"?"+smallRun)
	checkASlider(t, p)
	checkAnyAddress(t, p)
	checkTwoSides(t, p)
	checkCancel(t, p)
}

func checkASlider(t *testing.T, p playgroundTab) {
	assert.Equal(t, "2 MiB (default)", p.Text(".nursery-value"))
	scavenges := p.Text(".nursery-effect")
	assert.Contains(t, scavenges, "scavenges")

	assert.Equal(t, "?"+smallRun+"&nursery=2560k", p.use(".nursery", kb.ArrowRight))
	assert.Equal(t, "sim -workload mixed:live=512k,total=4m -Xms8m -Xmx8m -Xmn2560k", p.commands())
	assert.NotEqual(t, scavenges, p.Text(".nursery-effect"))

	p.travel(-1, "?"+smallRun)
	assert.Equal(t, "2 MiB (default)", p.Text(".nursery-value"))
	assert.Equal(t, scavenges, p.Text(".nursery-effect"))
	p.travel(1, "?"+smallRun+"&nursery=2560k")
	assert.Contains(t, p.commands(), "-Xmn2560k")

	assert.Equal(t, "?"+smallRun+"&collector=optthruput", p.use(".collector", kb.ArrowDown))
	assert.Equal(t, "true", p.Eval(`document.querySelector(".nursery").disabled`))

	// One drag is one step of the history.
	p.Eval(`(() => {
		const heap = document.querySelector(".heap");
		for (const event of ["input", "input", "input", "change"]) {
			if (event === "input") heap.stepUp();
			heap.dispatchEvent(new Event(event));
		}
	})()`)
	assert.Contains(t, p.Eval("location.search"), "heap=14m")
	p.travel(-1, "?"+smallRun+"&collector=optthruput")
}

func checkAnyAddress(t *testing.T, p playgroundTab) {
	p.goTo(smallRun + "&heap=9m&time=3ms")
	assert.Contains(t, p.commands(), "-stop-after 3ms -Xms9m -Xmx9m")
	assert.Equal(t, "9 MiB", p.Text(".heap-value"))
	assert.Equal(t, "3 ms", p.Text(".time-value"))

	p.goTo("workload=demo&collector=balanced&heap=1m&live=256k")
	assert.Contains(t, p.Text(".result"), "the whole heap is one region")
	assert.Equal(t, "ran out of memory", p.Text(".heap-effect"))

	p.goTo("workload=<i>mixed")
	assert.Contains(t, p.Text(".refusal"), `unknown workload "<i>mixed"`)
	assert.Equal(t, "unknown", p.Eval(`document.querySelector(".workload").selectedOptions[0].text`))
	p.goTo(smallRun + "&heap=lots")
	assert.Contains(t, p.Text(".refusal"), "heap must be a size")
	assert.Equal(t, "not understood", p.Text(".heap-value"))
	p.goTo(smallRun + "&hep=9m")
	assert.Contains(t, p.Text(".result"), "did you mean heap?")
}

func checkTwoSides(t *testing.T, p playgroundTab) {
	p.goTo(smallRun + "&heap=4m")
	assert.Equal(t, "?"+smallRun+"&heap=4m&b.collector=optthruput&b.heap=4m", p.use(".compare", " "))
	p.use(".live", kb.ArrowRight)
	p.use(".side-1 .heap", kb.ArrowLeft)
	both := "sim -workload mixed:live=768k,total=4m -Xms4m -Xmx4m\n" +
		"sim -collector optthruput -workload mixed:live=768k,total=4m -Xms3584k -Xmx3584k"
	assert.Equal(t, both, p.commands())
	assert.Contains(t, p.Text(".run-verdict"), "finishes the same work sooner")

	assert.Contains(t, p.use(".same-program", " "), "b.workload=mixed&b.live=768k")
	assert.Equal(t, both, p.commands())
	p.use(".side-1 .live", kb.ArrowRight)
	assert.Regexp(t, "live=768k.*\n.*live=1m", p.commands())
	assert.NotContains(t, p.use(".compare", " "), "b.")

	// As the released playground wrote it.
	p.goTo("workload=queue&collector=gencon&heap=6m&time=10ms&b.workload=cycles&b.collector=balanced&b.nursery=512k&b.time=20ms")
	assert.Regexp(t, "gencon -workload queue.* 10ms -Xms6m -Xmx6m\n.*balanced -workload cycles.* 20ms .* -Xmn512k", p.commands())
	// Metronome ends its cycle after the program, which neither the table nor the sliders count.
	p.goTo("work=0.25&b.collector=metronome")
	paused, _, _ := strings.Cut(p.Text(".side-1 .heap-effect"), " paused")
	assert.Contains(t, p.Text(".comparison"), paused)
	assert.Contains(t, p.Text(".result"), "to shut down")

	p.goTo(smallRun + "&b.heap=2m&b.nursery=8m")
	assert.Regexp(t, "^Side B cannot run: .*-Xmn", p.Text(".refusal"))
}

func checkCancel(t *testing.T, p playgroundTab) {
	p.leaveFor("work=1000")
	p.Resolve(`new Promise((resolve) => setTimeout(resolve, 300))`) // the run has begun, and the page still answers
	p.Click(".cancel")
	assert.Equal(t, "Cancelled.", p.Text(".refusal"))
	p.Click(".run-again")
	assert.Equal(t, "true", p.Eval(`document.querySelector(".stage").ariaBusy`))
	p.use(".reset", kb.Enter)
	assert.Equal(t, "sim -workload demo:live=1m,total=24m -Xms6m -Xmx6m", p.commands())
}

func TestTheNurserySliderFollowsTheCollectorsProperty(t *testing.T) {
	own := heapsim.Collectors()[0]
	own.Name = "mine"
	require.True(t, own.Generational)
	site := httptest.NewServer(handler(t, own))
	t.Cleanup(site.Close)
	p := openPlayground(browsertest.Open(t, site.URL), site.URL+"/?"+smallRun+"&collector=mine")
	assert.Equal(t, "2 MiB (default)", p.Text(".nursery-value"))
	assert.Contains(t, p.use(".nursery", kb.ArrowLeft), "nursery=1792k")
	assert.Contains(t, p.commands(), "-collector mine")
}
