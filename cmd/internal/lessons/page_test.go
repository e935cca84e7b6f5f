package lessons_test

import (
	"cmp"
	"errors"
	"flag"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/cmd/internal/lessons"
)

const (
	folder = "../../../docs/lessons"
	prompt = "sim "
)

var update = flag.Bool("update", false, "rewrite the figures in the lessons, and docs/lessons")

var (
	shellBlock = regexp.MustCompile("(?ms)^```sh\n(.*?)^```")
	bold       = regexp.MustCompile(`\*\*[^*]+\*\*`)
	notProse   = regexp.MustCompile("(?ms)^```.*?^```|\\*\\*[^*]+\\*\\*|`[^`]+`|\\]\\([^)]+\\)")
	image      = regexp.MustCompile(`!\[[^]]+\]\(([^)]+)\)`)
	quantity   = regexp.MustCompile(`^([\d,.]+)( ?)(\D*)$`)
)

// scales turn the units that sim prints into bytes and seconds.
var scales = map[string]float64{
	"": 1, "%": 1, "B": 1, "K": 1 << 10, "KiB": 1 << 10, "M": 1 << 20, "MiB": 1 << 20, "µs": 1e-6, "ms": 1e-3, "s": 1,
}

// spelt gives the text log's units as the summary writes them.
var spelt = map[string]string{"B": " B", "K": " KiB", "M": " MiB"}

// page is a lesson whose commands have been run. All that is bold on it comes from those runs.
type page struct {
	*testing.T
	name, path, text string
	dir              string // where the commands ran
	runs             []run
	figures          []string // in the order of the page
	pictures         []picture
}

// run is what one command printed, and its exit status.
type run struct {
	page   *page
	output string
	status int
}

// openPage runs a lesson's commands in an empty folder.
func openPage(t *testing.T, l *lessons.Lesson) *page {
	p := &page{T: t, name: l.Name, path: sourceOf(l), dir: t.TempDir()}
	texts := slices.Concat([]string{l.Introduction, l.Prediction.Text, l.Experiment.Task, l.Commands, l.Answer}, l.Prediction.Choices)
	for _, exercise := range l.Exercises {
		texts = append(texts, exercise.Task, exercise.Why)
	}
	p.text = strings.Join(texts, "\n")
	for _, block := range shellBlock.FindAllStringSubmatch(p.text, -1) {
		for line := range strings.Lines(block[1]) {
			p.runs = append(p.runs, p.execute(line))
		}
	}
	return p
}

func (p *page) execute(line string) run {
	args, ok := strings.CutPrefix(line, prompt)
	require.True(p, ok, "not a command of sim: %s", line)
	command := exec.CommandContext(p.Context(), "sim", strings.Fields(args)...)
	command.Dir = p.dir
	output, err := command.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		require.NoError(p, err)
	}
	r := run{p, string(output), command.ProcessState.ExitCode()}
	assert.NotContains(p, r.output, "warning", line)
	return r
}

// exits checks the status of each command.
func (p *page) exits(statuses ...int) {
	p.Helper()
	require.Len(p, p.runs, len(statuses))
	for i, r := range p.runs {
		require.Equal(p, statuses[i], r.status, "the status of command %d, which printed\n%s", i+1, r.output)
	}
}

// find returns the first match of a pattern's group. In the pattern, # stands for a quantity.
func (r run) find(pattern string) string {
	r.page.Helper()
	pattern = strings.ReplaceAll(pattern, "#", `\d[\d,.]*(?:[%BKM]| (?:B|KiB|MiB|µs|ms|s)\b)?`)
	match := regexp.MustCompile("(?m)" + pattern).FindStringSubmatch(r.output)
	require.NotNil(r.page, match, "nothing matches %s in\n%s", pattern, r.output)
	return match[len(match)-1]
}

// measure returns a quantity in bytes, seconds or percent, and as a page gives it: with its
// decimals rounded to two significant digits.
func (r run) measure(pattern string) (value float64, figure string) {
	r.page.Helper()
	parts := quantity.FindStringSubmatch(r.find(pattern))
	number, space, unit := parts[1], parts[2], parts[3]
	value, err := strconv.ParseFloat(strings.ReplaceAll(number, ",", ""), 64)
	require.NoError(r.page, err)
	if whole, _, ok := strings.Cut(number, "."); ok {
		decimals := max(2-len(strings.TrimLeft(whole, "0")), 0)
		number = strings.TrimSuffix(strconv.FormatFloat(value, 'f', decimals, 64), ".0")
	}
	return value * scales[unit], number + cmp.Or(spelt[space+unit], space+unit)
}

// value returns a quantity that the page does not give.
func (r run) value(pattern string) float64 {
	r.page.Helper()
	value, _ := r.measure(pattern)
	return value
}

// quote returns a quantity, which is the page's next figure.
func (r run) quote(pattern string) float64 {
	r.page.Helper()
	value, figure := r.measure(pattern)
	r.page.figures = append(r.page.figures, figure)
	return value
}

// median quotes the median in a row of the table of pauses, which must count enough of them to have one.
func (r run) median(row string) float64 {
	r.page.Helper()
	assert.GreaterOrEqual(r.page, r.value(row+`(#) +# +# +# +# +#$`), 4.0, "too few pauses to quote their median")
	return r.quote(row + medianCell)
}

// checkFigures compares the page's bold text with the figures quoted, or rewrites it.
func (p *page) checkFigures() {
	assert.Empty(p, regexp.MustCompile(`.*\d.*`).FindAllString(notProse.ReplaceAllString(p.text, ""), -1),
		"a number in the text must be a bold figure, so that it is checked")
	require.Len(p, bold.FindAllString(p.text, -1), len(p.figures), "the runs give the figures %q", p.figures)
	source, err := os.ReadFile(p.path)
	require.NoError(p, err)
	next := 0
	fresh := bold.ReplaceAllStringFunc(string(source), func(string) string {
		next++
		return "**" + p.figures[next-1] + "**"
	})
	if *update {
		require.NoError(p, os.WriteFile(p.path, []byte(fresh), 0o600))
		return
	}
	assert.Equal(p, bold.FindAllString(fresh, -1), bold.FindAllString(p.text, -1),
		"%s is stale; run: go test ./cmd/internal/lessons -update -pictures", p.path)
}
