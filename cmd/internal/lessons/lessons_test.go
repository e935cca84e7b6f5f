package lessons_test

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/cmd/cli"
	"github.com/heapsim/heapsim/cmd/internal/lessons"
	"github.com/heapsim/heapsim/internal/chart"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sim": func() { cli.Main() }})
}

// claims has a function for each page. It quotes the page's figures in order, and checks its claims.
var claims = map[string]func(*page){
	"reachability": reachability, "heap-size": heapSize, "fragmentation": fragmentation,
	"generations": generations, "nepotism": nepotism, "back-out": backOut, "barriers": barriers,
	"floating-garbage": floatingGarbage, "regions": regions, "utilisation": utilisation,
}

func TestLessons(t *testing.T) {
	require.Len(t, lessons.All(), len(claims))
	for _, lesson := range lessons.All() {
		t.Run(lesson.Name, func(t *testing.T) {
			require.Contains(t, claims, lesson.Name)
			p := openPage(t, lesson)
			claims[lesson.Name](p)
			p.checkFigures()
			p.checkPictures()
		})
	}
	t.Run("docs", checkDocs)
}

// Exit statuses.
const (
	done        = 0
	failedCheck = 1
	outOfMemory = 3
)

// Patterns for the summary. The last row of its table of pauses counts them all.
const (
	lastRow      = `(?s).*^  [a-z ]+?  +`
	pauses       = lastRow + `(#) +# +# +# +# +#$`
	paused       = lastRow + `# +(#) +# +# +# +#$`
	medianCell   = `# +# +(#) +# +# +#$`
	longestPause = lastRow + `# +# +# +# +# +(#)$`
	elapsed      = `completed in (#)`
	throughput   = `throughput +(#)`
	allocated    = `^  allocated +(#)`
	promoted     = `^  promoted +(#)`
	liveAtEnd    = `live at end +(#)`
	globals      = `^  collections .*?(#) global`
)

// Patterns for the text log, which find the first pause.
const (
	usedAfter   = `-> +(#)`
	pauseLength = `-> +# +# +(#)`
	foundLive   = `found (#) live`
)

func reachability(p *page) {
	p.exits(done, done, done, outOfMemory)
	const group = 3 * 64
	p.photograph(objects, "trace.html#pause=1&step=6")
	assert.EqualValues(p, group, p.runs[0].quote(usedAfter))
	assert.EqualValues(p, 2*group, p.runs[1].quote(usedAfter))
	p.photograph(timeline, "leak.html")
	assert.Zero(p, p.runs[3].quote(liveAtEnd))
}

func heapSize(p *page) {
	p.exits(done, done, done, done, done)
	smallest, largest := p.runs[0], p.runs[4]
	assert.InEpsilon(p, 2, smallest.quote(paused)/p.runs[1].quote(paused), 0.1)
	var curve []chart.Point
	for i, r := range p.runs {
		assert.EqualValues(p, 4<<20, r.value(liveAtEnd))
		assert.InEpsilon(p, smallest.value(globals), r.quote(globals)*float64(int(1)<<i), 0.1)
		curve = append(curve, chart.Point{X: r.value(`of at most (#)`) / (1 << 20), Y: 1000 * r.value(paused)})
	}
	assert.InEpsilon(p, smallest.median(lastRow), largest.median(lastRow), 0.15)
	p.plot(chart.Chart{
		X:      chart.Axis{Label: "heap in MiB, with 4 MiB alive", Include: []float64{4}},
		Y:      chart.Axis{Label: "time in pauses, ms", Include: []float64{0}},
		Series: []chart.Series{{Points: curve}},
	})
}

func fragmentation(p *page) {
	p.exits(outOfMemory, done)
	stuck, compacting := p.runs[0], p.runs[1]
	wanted := stuck.quote(`no room for (#)`)
	live := stuck.quote(liveAtEnd)
	heap := stuck.quote(`of at most (#)`)
	assert.Less(p, live, heap/4)
	assert.LessOrEqual(p, wanted, heap/16)
	pause := compacting.find(`^ +(\d+) .*compact to meet allocation`)
	p.photographMap("Sweeping is done", "compact.html#pause=%s&frame=2&colour=occupancy", pause)
	assert.Less(p, compacting.quote(`largest free entry is (#)`), wanted)
	p.photographMap("Compaction is done", "compact.html#pause=%s&frame=3&colour=occupancy", pause)
	assert.NotEqual(p, "1", pause)
	assert.Greater(p, compacting.quote(pauseLength+`.*compacted`), compacting.quote(pauseLength))
	assert.Less(p, compacting.quote(`(#) compaction`), compacting.quote(globals))
}

func generations(p *page) {
	p.exits(done, done, done, done)
	flatYoung, young, flatLater, later := p.runs[0], p.runs[1], p.runs[2], p.runs[3]
	assert.Greater(p, flatYoung.quote(paused), young.quote(paused))
	assert.Less(p, flatLater.quote(paused), later.quote(paused))
	p.photograph(timeline, "young.html")
	assert.Greater(p, young.value(pauses), flatYoung.value(pauses))
	assert.Less(p, young.median(lastRow), flatYoung.median(lastRow))
	assert.InEpsilon(p, 8<<20, young.quote(promoted), 0.05)
	assert.NotRegexp(p, globals, young.find(`^  collections.*`))
	p.photograph(timeline, "later.html")
	assert.InEpsilon(p, later.value(allocated), later.quote(promoted), 0.1)
	later.quote(globals)
}

func nepotism(p *page) {
	p.exits(done, done, done)
	moving, waiting, unlinked := p.runs[0], p.runs[1], p.runs[2]
	const everyNode = 48 << 20 / 4
	assert.Zero(p, moving.quote(promoted))
	assert.InEpsilon(p, everyNode, waiting.quote(promoted), 0.1)
	queue := waiting.quote(liveAtEnd)
	assert.Greater(p, waiting.quote(paused), moving.quote(paused))
	p.photograph(timeline, "queue.html")
	assert.InDelta(p, queue, unlinked.quote(promoted), 0)
}

func backOut(p *page) {
	p.exits(done, done)
	r := p.runs[0]
	p.photographMap("The collection begins", "back-out.html#pause=%s", r.find(`^ +(\d+) .*scavenge backed out; percolated`))
	r.quote(`gives up after copying (#)`)
	r.quote(`an object of (#) fits neither`)
	assert.Greater(p, r.quote(pauseLength+` +scavenge backed out`),
		r.quote(`scavenge .*`+pauseLength+`.*\n(?:  why.*\n)*.*scavenge backed out`))
	r.quote(`^ +(\d+) .*ms  percolated: failed tenure`)
	assert.NotContains(p, p.runs[1].output, "percolate")
}

func barriers(p *page) {
	p.exits(done, failedCheck, done, failedCheck)
	card, remembered := p.runs[1], p.runs[3]
	p.photographMap("The collection begins", "cards.html#pause=%s&colour=marks", p.runs[0].find(`^ +(\d+) .*concurrent final`))
	p.figures = append(p.figures,
		card.find(`lost object: slot \d+ of the object at (\w+)`), card.find(`points at (\w+): it is unmarked`))
	p.photograph(objects, "lost.html")
	assert.Contains(p, remembered.output, "lost object")
	assert.Equal(p, remembered.value(`(?s).*^ +(\d+) +[\d.]+s +scavenge`), remembered.quote(`^ +(\d+) .*tenured`),
		"the loss comes in the scavenge after the first that tenures")
}

func floatingGarbage(p *page) {
	p.exits(done, done, done)
	stopped := p.runs[0]
	var lastFound, lastCount float64
	for i, r := range p.runs {
		found := r.quote(foundLive)
		count := r.quote(globals)
		assert.Greater(p, found, lastFound)
		assert.Greater(p, count, lastCount)
		lastFound = found
		lastCount = count
		pause := r.median(`^  (?:global|concurrent final) +`)
		if i > 0 {
			assert.Less(p, pause, stopped.value(lastRow+medianCell))
			assert.Greater(p, r.value(`(#) of the CPU`), stopped.value(`(#) of the CPU`))
		}
	}
	p.photograph(timeline, "float.html")
	assert.InEpsilon(p, stopped.value(foundLive), stopped.quote(liveAtEnd), 0.02)
}

func regions(p *page) {
	p.exits(done, done, done, done, done)
	flat, small, start := p.runs[0], p.runs[2], p.runs[4]
	assert.Less(p, flat.median(lastRow)/p.runs[1].median(lastRow), 1.0/3)
	assert.Greater(p, small.median(lastRow)/p.runs[3].median(lastRow), 1/1.5)
	assert.Greater(p, small.quote(paused), flat.quote(paused))
	const defragmenting = `\d+ to defragment`
	beforeMark, _, _ := strings.Cut(start.output, "mark increment")
	assert.Contains(p, beforeMark, "young regions.")
	assert.NotRegexp(p, defragmenting, beforeMark)
	pause := start.find(`(?s)mark increment.*?` + defragmenting + `.*?^ +(\d+) `)
	p.photographMap("The collection set is chosen", "regions.html#pause=%s&frame=1", pause)
	start.quote(`takes (#) regions.*` + defragmenting)
	start.quote(`(\d+) to defragment`)
}

func utilisation(p *page) {
	p.exits(done, done, done)
	stop, quanta, greedy := p.runs[0], p.runs[1], p.runs[2]
	for _, r := range p.runs {
		r.quote(longestPause)
		r.quote(throughput)
		r.quote(elapsed)
	}
	curves := []chart.Series{
		stop.steadyMMU("optthruput", "-Xgcpolicy:optthruput"),
		quanta.steadyMMU("metronome", "-Xgcpolicy:metronome"),
		greedy.steadyMMU("metronome, promising more", "-Xgcpolicy:metronome", "-Xgc:targetUtilization=90"),
	}
	p.plot(chart.Chart{X: chart.TimeAxis("window"), Y: chart.PercentAxis("minimum mutator utilisation"), Series: curves})
	p.cite("stop.html")
	p.cite("quanta.html")
	assert.Less(p, quanta.value(longestPause), stop.value(longestPause)/2)
	assert.Less(p, quanta.value(throughput), stop.value(throughput))
	assert.Greater(p, quanta.quote(globals), stop.quote(globals))
	assert.Greater(p, greedy.value(longestPause), 0.8*stop.value(longestPause))
	assert.Regexp(p, `synchronous +(out of memory|allocation failure)`, greedy.output)
}
