package report

import (
	"bytes"
	"compress/gzip"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io"
	"io/fs"
	"regexp"
	"slices"
)

// Web holds the scripts, the style and the templates of the view, which the site also uses.
//
//go:embed web/*.html web/*.css web/*.js
var Web embed.FS

// views are the scripts that every page has, each after those that it imports.
var views = []string{
	"format.js", "canvas.js", "clock.js", "plot.js", "course.js", "timeline.js", "trends.js", "scales.js", "pauses.js",
	"colouring.js", "ages.js", "heapmap.js", "steps.js", "objectrows.js", "objectwords.js", "objects.js",
	"details.js", "figures.js", "failure.js", "charts.js", "findings.js", "log.js", "view.js",
	"address.js", "verdict.js", "comparison.js", "runs.js",
}

// importLine matches what ties the scripts together for the type checker. A page has them all in
// one module, since a file that is opened from disk cannot import another.
var importLine = regexp.MustCompile(`(?m)^import .*\n|^export `)

// writePage writes the page NAME.html, with NAME.js after the views.
func writePage(w io.Writer, name string, content any) error {
	var script []byte
	for _, file := range slices.Concat(views, []string{name + ".js"}) {
		source, err := fs.ReadFile(Web, "web/"+file)
		if err != nil {
			return err
		}
		script = append(script, importLine.ReplaceAll(source, nil)...)
	}
	style, err := fs.ReadFile(Web, "web/style.css")
	if err != nil {
		return err
	}
	page, err := template.ParseFS(Web, "web/"+name+".html", "web/view.html")
	if err != nil {
		return err
	}
	return page.Execute(w, map[string]any{
		"Script": template.JS(script), "Style": template.CSS(style), "Content": content,
	})
}

// WriteHTML writes the report as one page that needs nothing else.
func (d *Data) WriteHTML(w io.Writer) error { return writeReport(w, d.Title, d) }

// WriteComparison writes one page that has two reports side by side, on the same scales.
func WriteComparison(w io.Writer, a, b *Data) error {
	return writeReport(w, "Two runs side by side", a, b)
}

func writeReport(w io.Writer, title string, runs ...*Data) error {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	if err := json.NewEncoder(zip).Encode(runs); err != nil {
		return err
	}
	if err := zip.Close(); err != nil {
		return err
	}
	return writePage(w, "report", map[string]any{
		"Title": title,
		// The URL alphabet has nothing that HTML would escape.
		"Packed": base64.RawURLEncoding.EncodeToString(packed.Bytes()),
	})
}
