package verbose_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/internal/reference"
	"github.com/heapsim/heapsim/verbose"
)

// realLogs reads the logs of real VMs that match a glob.
func realLogs(t *testing.T, glob string) string {
	paths, err := filepath.Glob(filepath.Join(reference.Path(t, "reference"), glob))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	var all strings.Builder
	for _, path := range paths {
		all.WriteString(strings.ReplaceAll(readLog(t, path), "\r", "") + "\n")
	}
	return all.String()
}

func readLog(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	if filepath.Ext(path) == ".gz" {
		unzipped, err := gzip.NewReader(bytes.NewReader(text))
		require.NoError(t, err)
		text, err = io.ReadAll(unzipped)
		require.NoError(t, err)
	}
	return string(text)
}

// everythingWritable drives a writer down all its branches with random events.
func everythingWritable(t *testing.T, format verbose.Format) string {
	r := rand.New(rand.NewPCG(3, 4))
	var all strings.Builder
	for _, policy := range policyFamilies {
		vm := initialized(policy)
		vm.VMArgs = []string{"-Xmx8m"}
		for i := range 20 {
			opts := verbose.Options{Format: format, Extensions: i%2 == 0}
			if policy == "balanced" {
				vm.VirtualLargeObjectHeapSize = uint64(i % 2)
			}
			all.WriteString(write(t, opts, randomEvents(r, vm, 400)...))
		}
	}
	return all.String()
}

var (
	openingTag = regexp.MustCompile(`<([a-z][\w-]*)((?:\s+[\w-]+="[^"]*")*)\s*/?>`)
	attribute  = regexp.MustCompile(`([\w-]+)="[^"]*"`)
)

// vocabulary finds each "element" and "element/attribute". Real logs can be cut short, so it is no parser.
func vocabulary(log string) map[string]bool {
	words := map[string]bool{}
	for _, tag := range openingTag.FindAllStringSubmatch(log, -1) {
		words[tag[1]] = true
		for _, a := range attribute.FindAllStringSubmatch(tag[2], -1) {
			words[tag[1]+"/"+a[1]] = true
		}
	}
	return words
}

// documentedGaps reads the names in the rows of docs/logs.md that begin with the given label.
func documentedGaps(t *testing.T, label string) (names []string) {
	page, err := os.ReadFile("../docs/logs.md")
	require.NoError(t, err)
	_, section, _ := strings.Cut(string(page), "### What real logs have and these lack")
	section, _, _ = strings.Cut(section, "\n#")
	for _, row := range regexp.MustCompile(`(?m)^\| `+label+` \|([^|]*)\|`).FindAllStringSubmatch(section, -1) {
		names = append(names, strings.Fields(strings.NewReplacer("`", "", ",", "").Replace(row[1]))...)
	}
	return names
}

func TestWhatRealLogsHoldIsWrittenOrListedInTheDocs(t *testing.T) {
	for _, c := range []struct {
		label, glob string
		format      verbose.Format
	}{{"current", "logs/cur-*", verbose.XML}, {"old", "logs/old-*", verbose.Old}} {
		theirs, ours := vocabulary(realLogs(t, c.glob)), vocabulary(everythingWritable(t, c.format))
		var gaps []string
		for _, word := range slices.Sorted(maps.Keys(theirs)) {
			element, _, isAttribute := strings.Cut(word, "/")
			if !ours[word] && (!isAttribute || ours[element]) {
				gaps = append(gaps, word)
			}
		}
		assert.ElementsMatch(t, documentedGaps(t, c.label), gaps, "the %s format", c.label)
	}
}

// shapes gives the lines of a log without their values: indent, attribute order and tag endings remain.
func shapes(log string) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(attribute.ReplaceAllString(log, `$1=""`)) {
		lines[line] = true
	}
	return lines
}

func TestEveryLineOfTheRealCollectorHasAShapeThatWeWrite(t *testing.T) {
	theirs, ours := shapes(realLogs(t, "omr/*.xml")), shapes(everythingWritable(t, verbose.XML))
	assert.Greater(t, len(theirs), 50)
	for line := range theirs {
		assert.True(t, ours[line], "%q", line)
	}
}

func TestEveryLineOfTheRealVMHasAShapeThatWeWrite(t *testing.T) {
	// The old writer's indent depends on the events before, which are random here.
	unindented := func(line string) string { return strings.TrimLeft(line, " ") }
	current, old := shapes(everythingWritable(t, verbose.XML)), map[string]bool{}
	for line := range shapes(everythingWritable(t, verbose.Old)) {
		old[unindented(line)] = true
	}
	paths, err := filepath.Glob(filepath.Join(reference.Path(t, "reference/openj9/runs"), "*.xml.gz"))
	require.NoError(t, err)
	assert.Greater(t, len(paths), 50)
	for _, path := range paths {
		isOld := strings.Contains(filepath.Base(path), ".old")
		for line := range shapes(readLog(t, path)) {
			assert.True(t, !isOld && current[line] || isOld && old[unindented(line)], "%s: %q", filepath.Base(path), line)
		}
	}
}
