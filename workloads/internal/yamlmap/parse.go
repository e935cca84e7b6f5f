// Package yamlmap binds the mappings of a YAML file to the fields of Go structs.
//
// One function describes each kind of mapping, by calling [Field] and its kin for each key.
// It serves to read a file, to check a struct that was filled in Go, and to write that
// struct: values from either side go through the same text and the same checks.
package yamlmap

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/heapsim/heapsim/workloads/internal/keys"
)

// Limits that keep a hostile file from costing more than a moment.
const (
	maxBytes  = 1 << 20
	maxValues = 100000 // with each alias counted as all that it stands for
	maxDepth  = 32
)

const (
	nullTag      = "!!null"
	noBreakSpace = "\u00a0"
)

func problem(line int, format string, args ...any) error {
	return &keys.Error{Line: line, Problem: fmt.Sprintf(format, args...)}
}

// Parse returns the one YAML document in r, once it is known to be of modest size.
// A fault in the text is a *keys.Error.
func Parse(r io.Reader) (*yaml.Node, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxBytes {
		return nil, problem(0, "the file is larger than the limit of %d bytes", maxBytes)
	}
	// YAML refuses a NUL too, but does not say where it is.
	if before, _, found := bytes.Cut(text, []byte{0}); found {
		line := 1 + bytes.Count(before, []byte{'\n'})
		return nil, problem(line, "the line holds a NUL byte: save the file as UTF-8 text")
	}
	root, err := onlyDocument(text)
	if err != nil {
		return nil, err
	}
	budget := maxValues
	return root, measure(root, 0, &budget)
}

func onlyDocument(text []byte) (*yaml.Node, error) {
	var root *yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(tidy(text)))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, problem(0, "the file is empty")
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxProblem(err, text)
		case document.Content[0].Tag == nullTag: // an empty document, as after a closing ---
		case root != nil:
			return nil, problem(document.Line, "a second document starts here, but a file holds one workload")
		default:
			root = document.Content[0]
		}
	}
}

var trailingBlanks = regexp.MustCompile("(?m)[ \t\x1a]+\r?$") // \x1a is DOS's end-of-file mark

// tidy mends what YAML refuses and nobody can see: the no-break spaces of text
// pasted from a page, and tabs at the ends of lines.
func tidy(text []byte) []byte {
	return trailingBlanks.ReplaceAll(bytes.ReplaceAll(text, []byte(noBreakSpace), []byte(" ")), nil)
}

var yamlError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

// syntaxProblem rewords an error of the YAML library.
func syntaxProblem(err error, text []byte) error {
	match := yamlError.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(match[1]) // 0 when the message names none, as on the first line
	cause := match[2]
	lines := bytes.Split(text, []byte("\n"))
	if strings.Contains(cause, "cannot start any token") && line <= len(lines) {
		line = max(line, 1)
		cause = fmt.Sprintf("%.40q has a character that cannot start a key or value", lines[line-1])
		if bytes.HasPrefix(bytes.TrimLeft(lines[line-1], " "), []byte("\t")) {
			cause = "indent with spaces, not tabs"
		}
	}
	if strings.Contains(cause, "incompatible YAML document") {
		return problem(max(line, 1), "leave out the %%YAML line, which this program does not need and reads only as 1.1")
	}
	return problem(line, "not valid YAML: %.200s", cause)
}

// measure refuses a tree that is too deep, or that uses up the budget of values.
func measure(node *yaml.Node, depth int, budget *int) error {
	*budget--
	if *budget < 0 {
		return problem(node.Line, "the file expands to more than %d values", maxValues)
	}
	if depth > maxDepth {
		return problem(node.Line, "nesting is deeper than %d levels", maxDepth)
	}
	for _, child := range resolve(node).Content {
		if err := measure(child, depth+1, budget); err != nil {
			return err
		}
	}
	return nil
}

// resolve follows an alias.
func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}
