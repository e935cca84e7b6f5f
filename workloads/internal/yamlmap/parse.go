// Package yamlmap binds the mappings of a YAML file to the fields of Go structs.
//
// One function describes each kind of mapping, by calling [Field] and its kin for each key.
// It serves to read a file, to check a struct that was filled in Go, and to write that
// struct: values from either side go through the same text and the same checks.
package yamlmap

import (
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"

	"github.com/heapsim/heapsim/internal/yamltext"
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
	documents, err := yamltext.Documents(text)
	if syntax, bad := errors.AsType[*yamltext.SyntaxError](err); bad {
		return nil, problem(syntax.Line, "%s", syntax.Problem)
	}
	switch {
	case len(documents) == 0:
		return nil, problem(0, "the file is empty")
	case len(documents) > 1:
		return nil, problem(documents[1].Line, "a second document starts here, but a file holds one workload")
	}
	root := documents[0].Content[0]
	budget := maxValues
	return root, measure(root, 0, &budget)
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
