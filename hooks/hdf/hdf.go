// Package hdf compares the hook catalogue with upstream's definition files.
package hdf

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/textfile"
)

// maxFileSize is over a hundred times the size of upstream's largest file.
const maxFileSize = 8 << 20

// Report is the outcome of one comparison.
type Report struct {
	Interface   string   // the interface that the file defines, or "" for one we lack
	Events      int      // events in the file
	Differences []string // a sentence for each; none if the two agree
}

type definitions struct {
	XMLName xml.Name `xml:"interface"`
	Events  []event  `xml:"event"`
}

type event struct {
	Name   string  `xml:"name"`
	Fields []field `xml:"data"`
}

type field struct {
	Name   string `xml:"name,attr"`
	Type   string `xml:"type,attr"`
	Return string `xml:"return,attr"`
}

// Check compares a definition file with the catalogue: the events, their
// numbers, and the names, order, kinds and return marks of their fields. The
// file's name serves only in errors.
func Check(name string, r io.Reader) (Report, error) {
	file, err := parse(r)
	if err != nil {
		return Report{}, fmt.Errorf("%s: %w", name, err)
	}
	report := Report{Interface: interfaceOf(file), Events: len(file.Events)}
	missing := slices.DeleteFunc(hooks.Catalogue(), func(info hooks.Info) bool {
		return info.Interface != report.Interface
	})
	for i, e := range file.Events {
		at := slices.IndexFunc(missing, func(info hooks.Info) bool { return info.Name == e.Name })
		if at < 0 {
			report.differ(e.Name, "is in the file, but not in the catalogue")
			continue
		}
		report.compare(missing[at], e, i+1)
		missing = slices.Delete(missing, at, at+1)
	}
	for _, info := range missing {
		report.differ(info.Name, "is in the catalogue, but not in the file")
	}
	return report, nil
}

func parse(r io.Reader) (file definitions, err error) {
	r, err = textfile.NewReader(r)
	if err != nil {
		return file, err
	}
	decoder := xml.NewDecoder(io.LimitReader(r, maxFileSize))
	// The text is UTF-8 by now, whatever it declares; names and types are ASCII.
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	err = decoder.Decode(&file)
	switch {
	case errors.Is(err, io.EOF):
		return file, errors.New("not a hook definition file: it has no <interface>")
	case err != nil:
		return file, fmt.Errorf("not a hook definition file: %w", err)
	case len(file.Events) == 0:
		return file, errors.New("it defines no event")
	}
	for i := range file.Events {
		file.Events[i].Name = strings.TrimSpace(file.Events[i].Name)
	}
	return file, nil
}

// interfaceOf goes by the events, since a copy of a file may have any name.
func interfaceOf(file definitions) string {
	votes := map[string]int{}
	var best string
	for _, e := range file.Events {
		if id, ok := hooks.Lookup(e.Name); ok {
			name := id.Info().Interface
			votes[name]++
			if votes[name] > votes[best] {
				best = name
			}
		}
	}
	return best
}

func (r *Report) differ(hook, format string, args ...any) {
	r.Differences = append(r.Differences, hook+" "+fmt.Sprintf(format, args...))
}

func (r *Report) compare(info hooks.Info, e event, number int) {
	if number != info.Number {
		r.differ(e.Name, "is event %d in the file, but %d in the catalogue", number, info.Number)
	}
	ours := slices.DeleteFunc(slices.Clone(info.Fields), func(f hooks.Field) bool { return f.Extension })
	ordered := true
	for _, theirs := range e.Fields {
		at := slices.IndexFunc(ours, func(f hooks.Field) bool { return f.Name == theirs.Name })
		if at < 0 {
			r.differ(e.Name, "has the field %s in the file, but not in the catalogue", theirs.Name)
			continue
		}
		r.compareField(e.Name, ours[at], theirs)
		ordered = ordered && at == 0
		ours = slices.Delete(ours, at, at+1)
	}
	for _, f := range ours {
		r.differ(e.Name, "has the field %s in the catalogue, but not in the file", f.Name)
	}
	if !ordered && len(ours) == 0 {
		r.differ(e.Name, "has its fields in another order in the file")
	}
}

func (r *Report) compareField(hook string, ours hooks.Field, theirs field) {
	if !canHold(ours, theirs.Type) {
		r.differ(hook, "has the field %s as %s in the file, but as %s in the catalogue",
			ours.Name, strings.TrimSpace(theirs.Type), ours.Type)
	}
	if returned := theirs.Return == "true"; returned != ours.Return {
		r.differ(hook, "has the field %s with return=%t in the file, but %t in the catalogue",
			ours.Name, returned, ours.Return)
	}
}

// canHold reports whether our field is a fair stand-in for one of a C type.
func canHold(ours hooks.Field, cType string) bool {
	cType = strings.ReplaceAll(cType, " ", "")
	isPointer := strings.HasSuffix(cType, "*") || strings.HasSuffix(cType, "Ptr") || strings.Contains(cType, "object")
	switch {
	case strings.HasSuffix(cType, "char*"):
		return ours.Type == "string"
	case cType == "float" || cType == "double":
		return ours.Type == "float64"
	case ours.Type == "string" || ours.Type == "float64":
		return false
	case ours.Fields != nil || ours.Type == "Address" || ours.Type == "ThreadID":
		return isPointer
	}
	return !isPointer || ours.Unit == "" // a pointer may become an id, but not a measure
}
