package planfile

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

func problem(line int, format string, args ...any) error {
	return &keys.Error{Line: line, Problem: fmt.Sprintf(format, args...)}
}

// readDocument returns the one YAML document in r, once it is known to be of modest size.
func readDocument(r io.Reader) (*yaml.Node, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxBytes {
		return nil, problem(0, "the file is larger than the limit of %d bytes", maxBytes)
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(tidy(text))); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, problem(0, "the file is empty")
		case errors.Is(err, io.EOF):
			budget := maxValues
			return root, measure(root, 0, &budget)
		case err != nil:
			return nil, syntaxProblem(err, text)
		case document.Content[0].Tag == "!!null":
		case root != nil:
			return nil, problem(document.Line, "a second document starts here, but a file holds one workload")
		default:
			root = document.Content[0]
		}
	}
}

var trailingBlanks = regexp.MustCompile("(?m)[ \t\x1a]+\r?$")

// tidy mends what YAML refuses and nobody can see: the no-break spaces of text
// pasted from a page, and tabs at the ends of lines.
func tidy(text []byte) []byte {
	return trailingBlanks.ReplaceAll(bytes.ReplaceAll(text, []byte("\u00a0"), []byte(" ")), nil)
}

var yamlError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

func syntaxProblem(err error, text []byte) error {
	match := yamlError.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(match[1]) // 0 when the message names none, as on the first line
	cause, lines := match[2], bytes.Split(text, []byte("\n"))
	if strings.Contains(cause, "cannot start any token") && line <= len(lines) {
		line = max(line, 1)
		cause = fmt.Sprintf("%.40q has a character that cannot start a key or value", lines[line-1])
		if bytes.HasPrefix(bytes.TrimLeft(lines[line-1], " "), []byte("\t")) {
			cause = "indent with spaces, not tabs"
		}
	}
	return problem(line, "not valid YAML: %.200s", cause)
}

func measure(node *yaml.Node, depth int, budget *int) error {
	if *budget--; *budget < 0 {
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

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// section is one mapping of the file.
type section struct {
	keys.Set
	nodes map[string]*yaml.Node
	lists map[string]bool // the keys that were read as lists
}

// readSection gives the mapping to read, and returns the first problem in it.
func readSection(node *yaml.Node, read func(*section)) error {
	s := &section{nodes: map[string]*yaml.Node{}, lists: map[string]bool{}}
	s.Line = node.Line
	if err := s.add(node, false); err != nil {
		return err
	}
	read(s)
	for _, key := range s.Declared() {
		if value := s.nodes[key.Name]; value != nil && value.Kind != yaml.ScalarNode && !s.lists[key.Name] {
			return problem(value.Line, "%s: want a single value, not a list or a mapping", key.Name)
		}
	}
	return s.Err()
}

// add gives the section the keys of a mapping. Those merged in with << yield to the rest.
func (s *section) add(node *yaml.Node, merged bool) error {
	mapping := resolve(node)
	if mapping.Kind != yaml.MappingNode {
		return problem(node.Line, "want lines of the form key: value")
	}
	var merges []*yaml.Node
	for i := 0; i < len(mapping.Content); i += 2 {
		key, value := resolve(mapping.Content[i]), resolve(mapping.Content[i+1])
		switch {
		case key.Tag == "!!merge":
			merges = append(merges, elements(value)...)
		case !merged || !s.Has(keys.Normal(key.Value)):
			s.Give(key.Value, value.Value, key.Line)
			s.nodes[keys.Normal(key.Value)] = value
		}
	}
	for _, merge := range merges {
		if err := s.add(merge, true); err != nil {
			return err
		}
	}
	return nil
}

// elements takes a single value for a list of one.
func elements(node *yaml.Node) []*yaml.Node {
	switch {
	case node == nil || node.Tag == "!!null":
		return nil
	case node.Kind == yaml.SequenceNode:
		return node.Content
	}
	return []*yaml.Node{node}
}

// list declares a key whose value is a list, and returns the elements.
func (s *section) list(name, help string) []*yaml.Node {
	s.Declare(keys.Key{Name: name, Kind: "list", Help: help})
	s.lists[name] = true
	return elements(s.nodes[name])
}

// readList reads each mapping of a list.
func readList[T any](s *section, name, help string, read func(*section) T) []T {
	var all []T
	for _, node := range s.list(name, help) {
		s.Keep(readSection(node, func(element *section) { all = append(all, read(element)) }))
	}
	return all
}

// onlyFor refuses the named keys unless they apply.
func (s *section) onlyFor(applies bool, what string, names ...string) {
	for _, name := range names {
		if !applies && s.Has(name) {
			s.Refuse(name, "applies only to %s", what)
		}
	}
}
