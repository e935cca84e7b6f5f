package workloads

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/heapsim/heapsim/internal/suggest"
	"github.com/heapsim/heapsim/workloads/internal/keys"
)

// This file sets values of a workload file from its spec, as in app.yaml:threads.http.count=8. It changes
// the YAML before that is bound, so every key can be set, and a value meets the checks that the file's do.

// everyEntry is the step of a path that picks all the entries of a list.
const everyEntry = "*"

var fileWithKeys = regexp.MustCompile(`(?is)^(.*?\.ya?ml(?:\.gz)?):(.*)$`)

// splitFileSpec takes FILE.yaml[:path=value,…] apart. Any other spec comes back whole.
func splitFileSpec(spec string) (path string, pairs []string) {
	match := fileWithKeys.FindStringSubmatch(spec)
	if match == nil || isFileName(spec) && !strings.Contains(match[2], "=") {
		return spec, nil
	}
	isBlank := func(pair string) bool { return strings.TrimSpace(pair) == "" }
	return match[1], slices.DeleteFunc(strings.Split(match[2], ","), isBlank)
}

// NamesFile reports whether a spec, as [Parse] takes it, names a workload file.
func NamesFile(spec string) bool {
	path, _ := splitFileSpec(spec)
	return isFileName(path)
}

// withFileKeys is [WithKeys] for a file.
func withFileKeys(spec string, pairs []string) (string, error) {
	if len(pairs) == 0 {
		return spec, nil
	}
	path, old := splitFileSpec(spec)
	varied := path + ":" + strings.Join(overPairs(old, pairs), ",")
	if _, err := load(varied, 0); err != nil {
		return "", err
	}
	return varied, nil
}

// setFileKeys returns the plan and the YAML of a sound file, once the pairs are set.
func setFileKeys(root *yaml.Node, path string, pairs []string) (*Plan, *yaml.Node, error) {
	refuse := func(what string, err error) error {
		return &InputError{Source: path, Err: fmt.Errorf("%.200s: %w", what, err)}
	}
	root = unshared(root)
	for i, pair := range pairs {
		if slices.ContainsFunc(pairs[:i], func(earlier string) bool { return keyOf(earlier) == keyOf(pair) }) {
			return nil, nil, refuse(pair, errors.New("the path is given twice"))
		}
		if err := setPair(root, pair); err != nil {
			return nil, nil, refuse(pair, err)
		}
	}
	var p Plan
	if _, err := p.bind(root); err != nil {
		return nil, nil, refuse(strings.Join(pairs, ","), err)
	}
	return &p, root, nil
}

// unshared copies YAML with its aliases and merges spelt out, so that a path changes one place only.
func unshared(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return unshared(node.Alias)
	}
	own := *node
	own.Content = nil
	for _, child := range node.Content {
		own.Content = append(own.Content, unshared(child))
	}
	if own.Kind == yaml.MappingNode {
		spellOutMerges(&own)
	}
	return &own
}

func spellOutMerges(mapping *yaml.Node) {
	var own, merged []*yaml.Node
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Tag != "!!merge" {
			own = append(own, pair...)
			continue
		}
		for _, other := range entriesOf(pair[1]) {
			merged = append(merged, other.Content...)
		}
	}
	mapping.Content = own
	for pair := range slices.Chunk(merged, 2) {
		if valueIn(mapping, pair[0].Value) == nil {
			mapping.Content = append(mapping.Content, pair...)
		}
	}
}

// entriesOf takes a single value for a list of one, as a file may.
func entriesOf(node *yaml.Node) []*yaml.Node {
	if node.Kind == yaml.SequenceNode {
		return node.Content
	}
	return []*yaml.Node{node}
}

func valueIn(mapping *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if keys.Normal(pair[0].Value) == keys.Normal(key) {
			return pair[1]
		}
	}
	return nil
}

func setPair(root *yaml.Node, pair string) error {
	path, value, _ := strings.Cut(pair, "=")
	// Errors spell a place as threads[0], so a path may too.
	steps := strings.Split(strings.NewReplacer("[", ".", "]", "").Replace(keys.Normal(path)), ".")
	value = strings.TrimSpace(value)
	if value == "" || slices.Contains(steps, "") {
		return errors.New("want PATH=VALUE, as in threads.0.count=4")
	}
	builtin := valueIn(root, "workload")
	if len(steps) != 2 || steps[0] != "workload" || builtin == nil {
		return setAt(root, steps, value)
	}
	spec, err := WithKeys(builtin.Value, steps[1]+"="+value)
	builtin.Value = spec
	return err
}

func setAt(node *yaml.Node, steps []string, value string) error {
	if len(steps) == 0 {
		*node = yaml.Node{Kind: yaml.ScalarNode, Value: value, Line: node.Line}
		return nil
	}
	places, err := follow(node, steps[0], len(steps) == 1)
	if err != nil {
		return err
	}
	// Of all the entries of a list, those that the rest of the path does not fit are passed over.
	var failures []error
	for _, place := range places {
		if err := setAt(place, steps[1:], value); err != nil {
			failures = append(failures, err)
		}
	}
	if len(failures) == 0 || steps[0] == everyEntry && len(failures) < len(places) {
		return nil
	}
	return failures[0]
}

// follow takes one step of a path. The last step may add a key, which binding then judges.
func follow(node *yaml.Node, step string, isLast bool) ([]*yaml.Node, error) {
	switch {
	case node.Kind == yaml.ScalarNode:
		return nil, fmt.Errorf("%.40q is a single value, with no %.40q in it", node.Value, step)
	case node.Kind == yaml.SequenceNode:
		return pickEntries(node.Content, step)
	case valueIn(node, step) != nil:
		return []*yaml.Node{valueIn(node, step)}, nil
	case isLast:
		key := &yaml.Node{Kind: yaml.ScalarNode, Value: step, Line: node.Line}
		value := &yaml.Node{Line: node.Line}
		node.Content = append(node.Content, key, value)
		return []*yaml.Node{value}, nil
	}
	if only, err := pickEntries(entriesOf(node), step); err == nil {
		return only, nil
	}
	var known []string
	for pair := range slices.Chunk(node.Content, 2) {
		known = append(known, pair[0].Value)
	}
	return nil, suggest.Unknown("key", step, known)
}

// pickEntries finds entries of a list by their number, from 0, or else by their name.
func pickEntries(entries []*yaml.Node, step string) (picked []*yaml.Node, err error) {
	if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(entries) {
		return entries[index : index+1], nil
	}
	var names, numbers []string
	for i, entry := range entries {
		numbers = append(numbers, strconv.Itoa(i))
		name := valueIn(entry, "name")
		if name != nil {
			names = append(names, name.Value)
		}
		if step == everyEntry || name != nil && keys.Normal(name.Value) == step {
			picked = append(picked, entry)
		}
	}
	if picked == nil {
		return nil, suggest.Unknown("entry", step, slices.Concat(names, numbers))
	}
	return picked, nil
}
