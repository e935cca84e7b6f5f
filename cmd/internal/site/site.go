// Package site puts the playground, the lessons, the drawing page and the log reader together.
// [Build] writes them as a static site, and [Handler] serves the same pages for sim serve.
//
// Every page lies at the top and links relatively, so the site works under any path.
package site

import (
	"bytes"
	"embed"
	"html/template"
	"io/fs"
	"path"
	"slices"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/engine"
	"github.com/heapsim/heapsim/cmd/internal/lessons"
	"github.com/heapsim/heapsim/cmd/internal/logpage"
	"github.com/heapsim/heapsim/cmd/internal/playground"
	"github.com/heapsim/heapsim/cmd/internal/report"
	"github.com/heapsim/heapsim/cmd/internal/sketch"
)

//go:embed web
var web embed.FS

// contentPolicy keeps a page from asking anything of another host.
const contentPolicy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; " +
	"style-src 'self' 'unsafe-inline'; connect-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'"

// program is a WebAssembly program in cmd/site, with the operations that it offers.
type program struct {
	name       string
	operations []engine.Operation
}

func programs() []program {
	return []program{
		{"simulator", slices.Concat(playground.Operations(), lessons.Operations(), sketch.Operations())},
		{"reader", logpage.Operations()},
	}
}

// file has an ending that no web server knows, so that none unpacks it on the way or packs it again.
func (p program) file() string { return p.name + ".wasmz" }

// page is one HTML file of the site.
type page struct {
	File, Title string
	// Tab is the file of the entry in the menu under which the page belongs.
	Tab string
	// Kind names web/KIND.html, which defines "main", and the script and the style sheet beside it.
	Kind string
	// Content is for the template, and Data for the script.
	Content, Data any
}

// route tells a page's script how to ask for an operation.
type route struct {
	// Program is the file that a worker runs, or "" if a server answers.
	Program string  `json:"program"`
	Seconds float64 `json:"seconds"`
}

// maker gathers the files of a site.
type maker struct {
	files      map[string][]byte
	collectors []heapsim.Collector
	routes     map[string]route
	// Served is true under sim serve, and false in a static site.
	Served bool
}

// makeFiles returns all of a site but its WebAssembly, by path.
func makeFiles(served bool, collectors []heapsim.Collector) (map[string][]byte, error) {
	m := &maker{files: map[string][]byte{}, collectors: collectors, routes: map[string]route{}, Served: served}
	for _, p := range programs() {
		file := p.file()
		if served {
			file = ""
		}
		for _, operation := range p.operations {
			m.routes[operation.Name] = route{file, operation.TimeLimit.Seconds()}
		}
	}
	for _, add := range []func(*maker) error{addScripts, addPlayground, addLessons, addSketch, addLog} {
		if err := add(m); err != nil {
			return nil, err
		}
	}
	return m.files, nil
}

// addScripts lays the scripts and style sheets out as in the source, so that their imports hold.
func addScripts(m *maker) error {
	for folder, source := range map[string]fs.FS{"site": web, "report": report.Web} {
		entries, err := fs.ReadDir(source, "web")
		if err != nil {
			return err
		}
		for _, entry := range entries {
			name := path.Join("web", entry.Name())
			if !slices.Contains([]string{".js", ".css"}, path.Ext(name)) {
				continue
			}
			if m.files[path.Join(folder, name)], err = fs.ReadFile(source, name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *maker) addPage(p page) error {
	layout, err := template.ParseFS(web, "web/layout.html", "web/"+p.Kind+".html")
	if err != nil {
		return err
	}
	if _, err := layout.ParseFS(report.Web, "web/view.html"); err != nil {
		return err
	}
	var text bytes.Buffer
	err = layout.Execute(&text, map[string]any{
		"Page": p, "Content": p.Content, "Served": m.Served, "Routes": m.routes, "Policy": contentPolicy,
		"Script": m.existing("site/web/" + p.Kind + ".js"), "Style": m.existing("site/web/" + p.Kind + ".css"),
	})
	m.files[p.File] = text.Bytes()
	return err
}

// existing returns the path if the site has such a file, and else "".
func (m *maker) existing(file string) string {
	if m.files[file] == nil {
		return ""
	}
	return file
}
