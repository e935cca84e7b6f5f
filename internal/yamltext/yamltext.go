// Package yamltext parses YAML as people save it, and finds the line of a syntax error.
package yamltext

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"
)

// SyntaxError is text that is not YAML.
type SyntaxError struct {
	Line    int // from 1
	Problem string
}

func (e *SyntaxError) Error() string { return e.Problem }

// Documents returns the documents of the text, without empty ones such as follow a closing ---.
// Any error is a [*SyntaxError].
func Documents(text []byte) ([]*yaml.Node, error) {
	// YAML refuses a NUL too, but does not say what to do about it.
	if before, _, found := bytes.Cut(text, []byte{0}); found {
		return nil, &SyntaxError{1 + bytes.Count(before, []byte{'\n'}), "the line holds a NUL byte: save the file as UTF-8 text"}
	}
	text = tidy(text)
	documents, err := decode(text)
	if err != nil {
		return nil, explain(err, text)
	}
	return documents, nil
}

var (
	trailingBlanks = regexp.MustCompile("(?m)[ \t\x1a]+\r?$") // \x1a is DOS's end-of-file mark
	// versionLine matches %YAML 1.2, and the comments and other directives before it.
	versionLine = regexp.MustCompile(`^((?:\s*[#%][^\r\n]*[\r\n])*\s*%YAML[ \t]+1\.)2\b`)
)

// tidy mends what the library refuses and nobody can see: the no-break spaces of text pasted from a
// page, and tabs at the ends of lines. The library also refuses the version 1.2, though it reads such files.
func tidy(text []byte) []byte {
	text = bytes.ReplaceAll(text, []byte("\u00a0"), []byte(" "))
	text = trailingBlanks.ReplaceAll(text, nil)
	return versionLine.ReplaceAll(text, []byte("${1}1"))
}

func decode(text []byte) (documents []*yaml.Node, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return documents, nil
		case err != nil:
			return nil, err
		case document.Content[0].Tag != "!!null":
			documents = append(documents, &document)
		}
	}
}

var errorPrefix = regexp.MustCompile(`^(yaml: )?(line \d+: )?`)

// explain rewords an error of the library. That names no line for some errors, and an earlier one for
// others. So the line at fault is taken to be the last of the shortest text that has the same error.
func explain(err error, text []byte) error {
	lines := slices.Collect(bytes.Lines(text))
	at := sort.Search(len(lines)-1, func(last int) bool {
		_, early := decode(bytes.Join(lines[:last+1], nil))
		return early != nil && early.Error() == err.Error()
	})
	line := bytes.TrimRight(lines[at], "\r\n")
	cause := errorPrefix.ReplaceAllString(err.Error(), "")
	switch {
	case strings.Contains(cause, "incompatible YAML document"):
		cause = "this program reads YAML 1.1 and 1.2"
	case !strings.Contains(cause, "cannot start any token"):
	case bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("\t")):
		cause = "indent with spaces, not tabs"
	default:
		cause = fmt.Sprintf("%.40q has a character that cannot start a key or value", line)
	}
	return &SyntaxError{at + 1, fmt.Sprintf("not valid YAML: %.200s", cause)}
}
