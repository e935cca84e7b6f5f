package sketch

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/heapsim/heapsim/internal/suggest"
)

// maxValueLength is well above what the limits allow, and keeps a message that quotes a value short.
const maxValueLength = 1000

// field is one key of the address.
type field struct {
	key, fallback string
	read          func(s *Sketch, value string) error
}

var fields = []field{
	{"example", "", func(s *Sketch, value string) error { s.Example = value; return nil }},
	{"collector", collectors[0].Name, (*Sketch).readCollector},
	{"barrier", "on", (*Sketch).readBarrier},
	{"objects", "", (*Sketch).readObjects},
	{"roots", "", (*Sketch).readRoots},
	{"collections", string(Usual), (*Sketch).readCollections},
	{"stores", "", (*Sketch).readStores},
	{"step", "0", (*Sketch).readStep},
}

// Parse reads a sketch from an address. What that leaves out comes from its example, if it names one.
// An empty address is the first example.
func Parse(query url.Values) (*Sketch, error) {
	if len(query) == 0 {
		query = url.Values{"example": {examples[0].Name}}
	}
	if err := checkKeys(query); err != nil {
		return nil, err
	}
	values, err := exampleValues(query.Get("example"))
	if err != nil {
		return nil, err
	}
	maps.Copy(values, query)
	s := &Sketch{Objects: []Drawn{}, Stores: []Store{}}
	for _, f := range fields {
		if err := f.read(s, cmp.Or(values.Get(f.key), f.fallback)); err != nil {
			return nil, fmt.Errorf("the address is wrong at %s=: %w", f.key, err)
		}
	}
	if err := s.check(); err != nil {
		return nil, fmt.Errorf("the address is wrong: %w", err)
	}
	return s, nil
}

func checkKeys(query url.Values) error {
	for _, key := range slices.Sorted(maps.Keys(query)) {
		if len(key) > maxValueLength || len(query.Get(key)) > maxValueLength {
			return fmt.Errorf("the address has a part of over %d characters", maxValueLength)
		}
		if !slices.ContainsFunc(fields, func(f field) bool { return f.key == key }) {
			return fmt.Errorf("the address has %q, which this page does not know", key)
		}
		if len(query[key]) > 1 {
			return fmt.Errorf("the address gives %s= twice", key)
		}
	}
	return nil
}

func (s *Sketch) readCollector(value string) (err error) {
	s.collector, err = suggest.Find("collector", value, collectors, func(c *collector) string { return c.Name })
	if err == nil {
		s.Collector = s.collector.Name
	}
	return err
}

func (s *Sketch) readBarrier(value string) error {
	if value != "on" && value != "off" {
		return fmt.Errorf("%q is neither on nor off", value)
	}
	s.Barrier = value == "on"
	return nil
}

func (s *Sketch) readStep(value string) (err error) {
	s.Step, err = strconv.Atoi(value)
	if err != nil || s.Step < 0 {
		return fmt.Errorf("%q is not the number of a step", value)
	}
	return nil
}

// list is the syntax of a value that has commas between its items.
type list struct {
	items   string
	most    int
	pattern *regexp.Regexp
	sample  string
}

// In these, "-" is null.
var (
	objectList     = list{"objects", maxObjects, regexp.MustCompile(`^([A-Z])@(\d\d?):([A-Z-])([A-Z-])$`), "A@0:B-"}
	rootList       = list{"roots", rootCount, regexp.MustCompile(`^[A-Z-]$`), "A"}
	collectionList = list{"collections", maxCollections, regexp.MustCompile(`^(?:usual|full)$`), "usual or full"}
	storeList      = list{"stores", maxStores,
		regexp.MustCompile(`^(\d)\.(\d{1,3}):(?:root([1-4])|([A-Z])\.([12])):(?:([A-Z-])|([A-Z])@(\d\d?))$`), "1.3:A.2:C"}
)

// read gives add what the pattern matches in each item.
func (l list) read(value string, add func(match []string)) error {
	if value == "" {
		return nil
	}
	items := strings.Split(value, ",")
	if len(items) > l.most {
		return fmt.Errorf("there can be at most %d %s", l.most, l.items)
	}
	for _, item := range items {
		match := l.pattern.FindStringSubmatch(item)
		if match == nil {
			return fmt.Errorf("%q is not written like %s", item, l.sample)
		}
		add(match)
	}
	return nil
}

// number reads what a pattern has matched as digits. It is 0 for a group that matched nothing.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func pointer(text string) string { return strings.TrimPrefix(text, "-") }

func (s *Sketch) readObjects(value string) error {
	return objectList.read(value, func(m []string) {
		s.Objects = append(s.Objects, Drawn{Name: m[1], Cell: number(m[2]), Slots: [...]string{pointer(m[3]), pointer(m[4])}})
	})
}

func (s *Sketch) readRoots(value string) error {
	var roots []string
	err := rootList.read(value, func(m []string) { roots = append(roots, pointer(m[0])) })
	copy(s.Roots[:], roots)
	return err
}

func (s *Sketch) readCollections(value string) error {
	return collectionList.read(value, func(m []string) { s.Collections = append(s.Collections, Extent(m[0])) })
}

func (s *Sketch) readStores(value string) error {
	return storeList.read(value, func(m []string) {
		root, holder, slot, existing, made, cell := m[3], m[4], m[5], m[6], m[7], m[8]
		s.Stores = append(s.Stores, Store{
			Turn:   Turn{Collection: number(m[1]), Gap: number(m[2])},
			Place:  Place{Holder: holder, Index: number(cmp.Or(root, slot)) - 1},
			Target: cmp.Or(made, pointer(existing)), New: made != "", Cell: number(cell),
		})
	})
}

// allObjects returns the objects of the drawing, and then those that the program is to make.
func (s *Sketch) allObjects() []Drawn {
	all := slices.Clone(s.Objects)
	for _, store := range s.Stores {
		if store.New {
			all = append(all, Drawn{Name: store.Target, Cell: store.Cell})
		}
	}
	return all
}

// check finds the faults that lie between the fields.
func (s *Sketch) check() error {
	all := s.allObjects()
	if err := checkObjects(all); err != nil {
		return err
	}
	if err := checkNames(s.Objects, s.Roots[:]...); err != nil {
		return err
	}
	for _, o := range s.Objects {
		if err := checkNames(s.Objects, o.Slots[:]...); err != nil {
			return err
		}
	}
	lastTurn := Turn{Collection: len(s.Collections) + 1}
	for _, store := range s.Stores {
		if store.Turn.Collection == 0 || store.Turn.after(lastTurn) {
			return fmt.Errorf("the store %v is in collection %d, which is not run", store, store.Turn.Collection)
		}
		if err := checkNames(all, store.Place.Holder, store.Target); err != nil {
			return err
		}
	}
	return nil
}

func checkObjects(all []Drawn) error {
	if len(all) > maxObjects {
		return fmt.Errorf("there can be at most %d objects, with those that the program makes", maxObjects)
	}
	for i, o := range all {
		switch {
		case o.Cell >= cells:
			return fmt.Errorf("%s is in cell %d, and the last is %d", o.Name, o.Cell, cells-1)
		case slices.ContainsFunc(all[:i], func(other Drawn) bool { return other.Name == o.Name }):
			return errors.New("two objects are named " + o.Name)
		case slices.ContainsFunc(all[:i], func(other Drawn) bool { return other.Cell == o.Cell }):
			return fmt.Errorf("two objects are in cell %d", o.Cell)
		}
	}
	return nil
}

func checkNames(known []Drawn, names ...string) error {
	for _, name := range names {
		if name != "" && !slices.ContainsFunc(known, func(o Drawn) bool { return o.Name == name }) {
			return errors.New("the drawing has no object " + name)
		}
	}
	return nil
}
