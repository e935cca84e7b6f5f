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
	p.pictures = append(p.pictures, func() []byte {
		home := "file://" + filepath.ToSlash(p.dir) + "/"
		tab := browsertest.Open(p.T, home)
		tab.Resize(windowWidth, "light")
		tab.Visit(home + address)
		return tab.Screenshot(part)
	})
}

// photographMap photographs the heap map, at a frame that must have the caption on the lesson's page too.
func (p *page) photographMap(caption, format string, args ...any) {
	p.photograph(heapMap, format, args...)
	file, fragment, _ := strings.Cut(fmt.Sprintf(format, args...), "#")
	view, err := url.ParseQuery(fragment)
	require.NoError(p, err)
	var captions []string
	for _, frame := range ask(p.T, "lesson="+p.name+"&report="+file).Reports[0].Map.Frames {
		if strconv.Itoa(frame.Pause) == view.Get("pause") {
			captions = append(captions, frame.Caption)
		}
	}
	wanted, _ := strconv.Atoi(view.Get("frame")) // the first, if none is named
	require.Greater(p, len(captions), wanted, fragment)
	assert.Equal(p, caption, captions[wanted], fragment)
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
