package yamlmap

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// wordsOnOneLine is the most bytes of words that are written as [a, b], and not one to a line.
const wordsOnOneLine = 80

// Encode returns the text of a mapping from [Bind]. It refuses one that [Parse] would find too large.
func Encode(root *yaml.Node) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(root); err != nil {
		return nil, err
	}
	if err := encoder.Close(); err != nil {
		return nil, err
	}
	// Parse takes a bare no-break space for a space. The encoder leaves it bare, though textNode has put it in quotes.
	text := bytes.ReplaceAll(out.Bytes(), []byte(noBreakSpace), []byte(`\u00a0`))
	if _, err := Parse(bytes.NewReader(text)); err != nil {
		return nil, err
	}
	return text, nil
}

// plainNode is a key or a number, which needs no quotes.
func plainNode(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

// textNode is a string, on one line. The encoder adds the quotes that YAML needs.
func textNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

func wordsNode(words []*yaml.Node) *yaml.Node {
	node := &yaml.Node{Kind: yaml.SequenceNode, Content: words}
	length := 0
	for _, word := range words {
		length += len(word.Value) + len(", ")
	}
	if length <= wordsOnOneLine {
		node.Style = yaml.FlowStyle
	}
	return node
}

// mappingsNode is a list of mappings. If none has a list of its own, each takes one line, like the rows of a table.
func mappingsNode(mappings []*yaml.Node) *yaml.Node {
	if !slices.ContainsFunc(mappings, holdsList) {
		for _, mapping := range mappings {
			mapping.Style = yaml.FlowStyle
		}
	}
	return &yaml.Node{Kind: yaml.SequenceNode, Content: mappings}
}

func holdsList(mapping *yaml.Node) bool {
	return slices.ContainsFunc(mapping.Content, func(node *yaml.Node) bool { return node.Kind == yaml.SequenceNode })
}
