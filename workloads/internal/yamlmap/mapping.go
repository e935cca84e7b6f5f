package yamlmap

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/heapsim/heapsim/workloads/internal/keys"
)

// Mapping is one mapping while it is being bound. Its values come from a
// file if there is one, and otherwise from the fields that are not zero.
type Mapping struct {
	keys.Set
	values map[string]*yaml.Node // from the file
	lists  map[string]bool       // the keys that were bound as lists
	tidy   *yaml.Node            // the keys bound so far, in their canonical spelling
}

// Bind lets describe bind the keys of a mapping: that of a file, or none for a nil node.
// It returns the mapping in a form for [Encode], or its first problem as a *keys.Error.
func Bind(node *yaml.Node, describe func(*Mapping)) (*yaml.Node, error) {
	m := &Mapping{values: map[string]*yaml.Node{}, lists: map[string]bool{}, tidy: &yaml.Node{Kind: yaml.MappingNode}}
	if node != nil {
		m.Line = node.Line
		if err := m.add(node, false); err != nil {
			return nil, err
		}
	}
	describe(m)
	for _, key := range m.Declared() {
		if value := m.values[key.Name]; value != nil && value.Kind != yaml.ScalarNode && !m.lists[key.Name] {
			return nil, problem(value.Line, "%s: want a single value, not a list or a mapping", key.Name)
		}
	}
	return m.tidy, m.Err()
}

// add takes the keys of a file's mapping. Those merged in with << yield to the rest.
func (m *Mapping) add(node *yaml.Node, merged bool) error {
	mapping := resolve(node)
	if mapping.Kind != yaml.MappingNode {
		return problem(node.Line, "want lines of the form key: value")
	}
	var merges []*yaml.Node
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, value := resolve(pair[0]), resolve(pair[1])
		switch {
		case key.Tag == "!!merge":
			merges = append(merges, elements(value)...)
		case !merged || !m.Has(keys.Normal(key.Value)):
			m.Give(key.Value, value.Value, key.Line)
			m.values[keys.Normal(key.Value)] = value
		}
	}
	for _, merge := range merges {
		if err := m.add(merge, true); err != nil {
			return err
		}
	}
	return nil
}

// elements takes a single value for a list of one.
func elements(node *yaml.Node) []*yaml.Node {
	switch {
	case node == nil || node.Tag == nullTag:
		return nil
	case node.Kind == yaml.SequenceNode:
		return node.Content
	}
	return []*yaml.Node{node}
}

// ValueLine returns the line on which the key's value starts, or 0 if no file gave it.
func (m *Mapping) ValueLine(name string) int {
	if value := m.values[name]; value != nil {
		return value.Line
	}
	return 0
}

// ElementLines returns, for each key that the file has, the line of each element of its value.
func (m *Mapping) ElementLines() map[string][]int {
	lines := map[string][]int{}
	for name, value := range m.values {
		for _, element := range elements(value) {
			lines[name] = append(lines[name], element.Line)
		}
	}
	return lines
}

// OnlyFor refuses the named keys unless they apply.
func (m *Mapping) OnlyFor(applies bool, what string, names ...string) {
	for _, name := range names {
		if !applies && m.Has(name) {
			m.Refuse(name, "applies only to %s", what)
		}
	}
}

// Field binds a key to a field whose zero value means that the key is left out.
func Field[T comparable](m *Mapping, name string, field *T, format keys.Format[T]) {
	var zero T
	if *field != zero {
		m.Give(name, format.Spell(*field), 0)
	}
	*field, _ = read(m, name, format)
}

// Optional binds a key to a field that is nil when the key is left out. It does not write through the old pointer.
func Optional[T any](m *Mapping, name string, field **T, format keys.Format[T]) {
	if *field != nil {
		m.Give(name, format.Spell(**field), 0)
	}
	if value, given := read(m, name, format); given {
		*field = &value
	}
}

// read declares a key, and returns its value, or the zero value if it was not given.
func read[T any](m *Mapping, name string, format keys.Format[T]) (value T, given bool) {
	var zero T
	if _, isText := any(zero).(string); !isText {
		m.inDecimal(name)
	}
	value = keys.Read(&m.Set, name, zero, format, "")
	if !m.Has(name) {
		return zero, false
	}
	if text, isText := any(value).(string); isText {
		m.put(name, m.text(name, text))
	} else {
		m.put(name, plainNode(format.Spell(value)))
	}
	return value, true
}

// inDecimal respells a whole number that the file gives in another base, such as 0x10. It leaves
// 010 alone, which the library would take for octal, as YAML 1.2 does not.
func (m *Mapping) inDecimal(name string) {
	node := m.values[name]
	if node == nil || node.Tag != "!!int" || !strings.ContainsAny(node.Value, "xob") {
		return
	}
	var number uint64
	if err := node.Decode(&number); err == nil {
		m.Respell(name, strconv.FormatUint(number, 10))
	}
}

// text returns the node for a string. Only Go can supply one that is not UTF-8.
func (m *Mapping) text(name, text string) *yaml.Node {
	if !utf8.ValidString(text) {
		m.Refuse(name, "%.40q is not UTF-8", text)
	}
	return textNode(text)
}

func (m *Mapping) put(name string, value *yaml.Node) {
	m.tidy.Content = append(m.tidy.Content, plainNode(name), value)
}

// list declares a key whose value is a list, and returns the elements that the file has.
func (m *Mapping) list(name string, lengthInGo int) []*yaml.Node {
	m.Declare(keys.Key{Name: name, Kind: "list"})
	m.lists[name] = true
	if lengthInGo > 0 {
		m.Give(name, "", 0)
	}
	return elements(m.values[name])
}

// Words binds a key to a list of words, which a file may also put on one line. What says
// what they are, for an error. The field gets a new slice.
func Words(m *Mapping, name string, field *[]string, what string) {
	words := slices.Clone(*field)
	for _, node := range m.list(name, len(words)) {
		switch word := resolve(node); {
		case word.Kind != yaml.ScalarNode:
			m.Keep(problem(node.Line, "%s: want %s, with no space after a colon", name, what))
		case word == m.values[name]:
			words = strings.Fields(word.Value)
		default:
			words = append(words, word.Value)
		}
	}
	*field = nil
	var nodes []*yaml.Node
	for _, word := range words {
		word = strings.TrimSpace(word)
		*field = append(*field, word)
		nodes = append(nodes, m.text(name, word))
	}
	if len(nodes) > 0 {
		m.put(name, wordsNode(nodes))
	}
}

// List binds a key to a list of mappings, each of which describe binds. The field gets a new slice.
func List[T any](m *Mapping, name string, field *[]T, describe func(*T, *Mapping)) {
	list := slices.Clone(*field)
	nodes := m.list(name, len(list))
	if len(nodes) > 0 {
		list = make([]T, len(nodes))
	} else {
		nodes = make([]*yaml.Node, len(list))
	}
	var bound []*yaml.Node
	for i, node := range nodes {
		tidy, err := Bind(node, func(element *Mapping) { describe(&list[i], element) })
		if refusal, refused := errors.AsType[*keys.Error](err); refused {
			refusal.Path = strings.TrimSuffix(fmt.Sprintf("%s[%d].%s", name, i, refusal.Path), ".")
			m.Keep(refusal)
			continue
		}
		bound = append(bound, tidy)
	}
	*field = list
	if len(bound) > 0 {
		m.put(name, mappingsNode(bound))
	}
}
