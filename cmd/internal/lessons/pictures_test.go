package lessons_test

import (
	"bytes"
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/browsertest"
	"github.com/heapsim/heapsim/internal/chart"
	"github.com/heapsim/heapsim/internal/chart/curve"
)

var remake = flag.Bool("pictures", false, "make the lessons' pictures again")

// The parts of a report.
const (
	timeline = "section:has(.timeline)"
	heapMap  = ".heap-map"
	objects  = ".closeup"
)

// windowWidth is narrow enough for the heap map to have a row to itself.
const windowWidth = 860

// picture makes a PNG.
type picture func() []byte

// cite makes the page's next figure the address of a report.
func (p *page) cite(address string) {
	file, _, _ := strings.Cut(address, "#")
	assert.FileExists(p, filepath.Join(p.dir, file))
	p.figures = append(p.figures, "`"+address+"`")
}

// photograph makes the page's next picture a part of a report, and its next figure the report's address.
func (p *page) photograph(part, format string, args ...any) {
	address := fmt.Sprintf(format, args...)
	p.cite(address)
	if part == heapMap {
		p.checkFrameIsKept(address)
	}
	p.pictures = append(p.pictures, func() []byte {
		home := "file://" + filepath.ToSlash(p.dir) + "/"
		tab := browsertest.Open(p.T, home)
		tab.Resize(windowWidth, "light")
		tab.Visit(home + address)
		return tab.Screenshot(part)
	})
}

// checkFrameIsKept makes sure that thinning has left the frame that an address names.
func (p *page) checkFrameIsKept(address string) {
	file, fragment, _ := strings.Cut(address, "#")
	view, err := url.ParseQuery(fragment)
	require.NoError(p, err)
	frames := 0
	for _, frame := range ask(p.T, "lesson="+p.name+"&report="+file).Reports[0].Map.Frames {
		if strconv.Itoa(frame.Pause) == view.Get("pause") {
			frames++
		}
	}
	wanted, _ := strconv.Atoi(view.Get("frame")) // the first, if none is named
	assert.Greater(p, frames, wanted, address)
}

// plot makes the page's next picture a chart.
func (p *page) plot(c chart.Chart) {
	p.pictures = append(p.pictures, func() []byte {
		var png bytes.Buffer
		require.NoError(p, c.Write(&png, "png", 480, 260))
		return png.Bytes()
	})
}

// steadyMMU repeats a run of steady.yaml through the library, which gives the pauses that a curve needs.
func (r run) steadyMMU(name string, options ...string) chart.Series {
	config := heapsim.Config{Workload: "lesson:steady.yaml", Options: options, KeepPauses: true}
	result, err := heapsim.Run(r.page.Context(), config)
	require.NoError(r.page, err)
	require.InEpsilon(r.page, r.value(elapsed), time.Duration(result.ElapsedNs).Seconds(), 0.01, "not the page's run")
	workload := result.Stats.Workload(result.WorkloadEnd)
	return chart.Series{Name: name, Points: curve.MMU(workload.Timeline(), time.Millisecond, workload.Elapsed)}
}

// checkPictures finds each of the page's pictures, or makes it again.
func (p *page) checkPictures() {
	shown := image.FindAllStringSubmatch(p.text, -1)
	require.NotEmpty(p, shown)
	require.Len(p, shown, len(p.pictures))
	for i, match := range shown {
		path := filepath.Join(folder, match[1])
		if *remake {
			require.NoError(p, os.WriteFile(path, p.pictures[i](), 0o600))
		}
		assert.FileExists(p, path)
	}
}
