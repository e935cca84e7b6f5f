package main

import (
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
)

// element is one element of a verbose GC log in the current format.
type element struct {
	name       string
	attributes map[string]string
	children   []*element
}

// all lists the elements of that name at any depth, in the order of the log.
func (e *element) all(name string) []*element {
	var found []*element
	for _, child := range e.children {
		if child.name == name {
			found = append(found, child)
		}
		found = append(found, child.all(name)...)
	}
	return found
}

// first is the first element of that name whose attribute has the value, or an empty element.
func (e *element) first(name, attribute, value string) *element {
	for _, found := range e.all(name) {
		if found.attributes[attribute] == value {
			return found
		}
	}
	return &element{}
}

func (e *element) has(name string) bool { return len(e.all(name)) > 0 }

// number is an attribute's value, or 0 if it is absent.
func (e *element) number(attribute string) float64 {
	value, _ := strconv.ParseFloat(e.attributes[attribute], 64)
	return value
}

func (e *element) count(attribute string) uint64 { return uint64(e.number(attribute)) }

// sum adds up an attribute over the elements of that name.
func (e *element) sum(name, attribute string) (total float64) {
	for _, found := range e.all(name) {
		total += found.number(attribute)
	}
	return total
}

func (e *element) total(name, attribute string) uint64 { return uint64(e.sum(name, attribute)) }

// setting is a number in the log's header, in decimal or hex, or 0 if it is absent.
func (e *element) setting(name string) uint64 {
	value, _ := strconv.ParseUint(e.first("attribute", "name", name).attributes["value"], 0, 64)
	return value
}

// readLog reads a log, which may be gzipped, and returns its root element.
func readLog(path string) (*element, error) {
	saved, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var text io.Reader = bytes.NewReader(saved)
	if strings.HasSuffix(path, ".gz") {
		text, err = gzip.NewReader(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	log, err := parseLog(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return log, nil
}

// parseLog takes raw tokens, because a server's log often has no footer.
func parseLog(text io.Reader) (*element, error) {
	decoder := xml.NewDecoder(text)
	root := &element{}
	open := []*element{root}
	for {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			return root, nil
		}
		if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if token.Name.Local != "verbosegc" {
				child, parent := newElement(token), open[len(open)-1]
				parent.children = append(parent.children, child)
				open = append(open, child)
			}
		case xml.EndElement:
			open = open[:max(1, len(open)-1)]
		}
	}
}

func newElement(start xml.StartElement) *element {
	e := &element{name: start.Name.Local, attributes: map[string]string{}}
	for _, a := range start.Attr {
		e.attributes[a.Name.Local] = a.Value
	}
	return e
}

// spans groups the log's outermost elements from each one named first to the next one named last.
func (e *element) spans(first, last string) []*element {
	var found []*element
	start := -1
	for i, child := range e.children {
		switch {
		case child.name == first:
			start = i
		case child.name == last && start >= 0:
			found = append(found, &element{children: e.children[start : i+1]})
			start = -1
		}
	}
	return found
}
