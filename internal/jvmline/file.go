package jvmline

import (
	"errors"
	"fmt"
	"html"
	"io"
	"regexp"
	"strings"

	"github.com/heapsim/heapsim/internal/textfile"
	"github.com/heapsim/heapsim/internal/units"
)

// The limits on all the files of one line together. A long class path takes some 100 KiB.
const (
	mostBytes = 1 * units.MiB
	mostFiles = 100
)

// fileReader holds the files of one line to the limits.
type fileReader struct {
	read  []string
	bytes int64
}

// text returns a file's text. Of a verbose log, which may be huge, it returns only the start.
func (r *fileReader) text(path string) (text string, isLog bool, err error) {
	if len(r.read) == mostFiles {
		return "", false, fmt.Errorf("a line may name at most %d files of options", mostFiles)
	}
	file, err := textfile.Open(path)
	if err != nil {
		return "", false, err
	}
	defer file.Close() //nolint:errcheck // only read
	room := mostBytes - r.bytes
	content, err := io.ReadAll(io.LimitReader(file, room+1))
	if err != nil {
		return "", false, err
	}
	r.read = append(r.read, path)
	text = string(content)
	switch {
	case vmargPattern.MatchString(text):
		return text, true, nil
	case strings.Contains(text, "<verbosegc"):
		return "", false, errors.New("this log does not list the VM's options")
	case int64(len(text)) > room:
		return "", false, fmt.Errorf("the files of options are larger than the limit of %s", units.FormatSize(mostBytes))
	case strings.ContainsRune(text, 0):
		return "", false, errors.New("this is no text file")
	}
	r.bytes += int64(len(text))
	return text, false, nil
}

var vmargPattern = regexp.MustCompile(`(?:^|[\r\n])\s*<vmarg\s+name="([^"]*)"`)

// vmargsIn returns the options that a log lists for its first run.
func vmargsIn(log string) (options []string) {
	firstRun, _, _ := strings.Cut(log, "</vmargs>")
	for _, match := range vmargPattern.FindAllStringSubmatch(firstRun, -1) {
		options = append(options, html.UnescapeString(match[1]))
	}
	return options
}
