// Command gen writes the generated files of package hooks from its table.
// It runs in that package's directory, through go generate.
package main

import (
	"bytes"
	"embed"
	"fmt"
	"go/format"
	"log"
	"os"
	"slices"
	"strings"
	"text/template"

	"github.com/heapsim/heapsim/hooks/internal/table"
)

//go:embed *.tmpl
var templates embed.FS

// outputs are each made from the template of the same name.
var outputs = []string{"events_gen.go", "structs_gen.go", "hooks_gen.go", "catalogue_gen.go"}

func main() {
	for _, name := range outputs {
		source, err := render(name)
		if err == nil {
			err = os.WriteFile(name, source, 0o644)
		}
		if err != nil {
			log.Fatalf("generating %s: %v", name, err)
		}
	}
}

func render(name string) ([]byte, error) {
	set, err := template.New("").Funcs(template.FuncMap{
		"events": table.Events, "structs": table.Structs, "policies": table.Policies,
		"typeName": typeName, "fieldName": fieldName, "shortName": shortName,
		"policyNames": policyNames, "comment": comment, "isStruct": isStruct, "fill": fill,
	}).ParseFS(templates, "*.tmpl")
	if err != nil {
		return nil, err
	}
	out := bytes.NewBufferString("// Code generated from internal/table by go generate. DO NOT EDIT.\n\npackage hooks\n")
	if err := set.ExecuteTemplate(out, name+".tmpl", nil); err != nil {
		return nil, err
	}
	return format.Source(out.Bytes())
}

// policyNames spells out the letters of the policies that fire an event.
func policyNames(e table.Event) []string {
	known := table.Policies()
	var names []string
	for _, letter := range e.Policies {
		i := slices.IndexFunc(known, func(p table.Policy) bool { return p.Letter == letter })
		names = append(names, known[i].Name)
	}
	return names
}

func isStruct(typ string) bool {
	return slices.ContainsFunc(table.Structs(), func(s table.Struct) bool { return s.Name == typ })
}

// fill is the expression that Fire stores in a field left at zero, if any.
func fill(e table.Event, f table.Field) string {
	switch {
	case f.Zero:
		return ""
	case f.Fill == "number":
		return fmt.Sprint(e.Number)
	}
	return f.Fill
}

// comment wraps text as a Go comment.
func comment(text string) string {
	const width = 80
	var lines []string
	line := "//"
	for _, word := range strings.Fields(text) {
		if len(line)+1+len(word) > width {
			lines = append(lines, line)
			line = "//"
		}
		line += " " + word
	}
	return strings.Join(append(lines, line), "\n")
}
