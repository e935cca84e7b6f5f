package jvmopt

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the reference page")

const (
	pagePath = "../../docs/options.md"
	marker   = "<!-- The rest is generated from internal/jvmopt/table.go by `go generate ./internal/jvmopt`. -->\n"
)

func TestReferencePage(t *testing.T) {
	page, err := os.ReadFile(pagePath)
	require.NoError(t, err)
	introduction, _, _ := strings.Cut(string(page), marker)
	want := introduction + marker + reference()
	if *update {
		require.NoError(t, os.WriteFile(pagePath, []byte(want), 0o644))
		return
	}
	assert.Equal(t, want, string(page), "run go generate ./internal/jvmopt")
}

func reference() string {
	var page strings.Builder
	for _, section := range table {
		fmt.Fprintf(&page, "\n## %s\n\n| Option | Default | Meaning |\n|---|---|---|\n", section.title)
		for _, o := range section.options {
			names := "`" + o.name + placeholder(o) + "`"
			if len(o.opposites) > 0 {
				names += ", off with " + code(o.opposites)
			}
			doc := o.doc
			if len(o.aliases) > 0 {
				doc += ". Also " + code(o.aliases)
			}
			fmt.Fprintf(&page, "| %s | %s | %s |\n", names, o.standard, doc)
		}
	}
	page.WriteString("\n## HotSpot's options\n\nThese are refused, and the error names the nearest OpenJ9 option.\n\n| HotSpot | OpenJ9 |\n|---|---|\n")
	for _, h := range hotSpot {
		fmt.Fprintf(&page, "| `%s` | %s |\n", h.prefix, "`"+strings.ReplaceAll(h.instead, " or ", "` or `")+"`")
	}
	return page.String()
}

func placeholder(o option) string {
	switch {
	case o.kind == toggleKind:
		return ""
	case o.kind == suffixKind:
		return "[:…]"
	case o.kind == textKind:
		return "<name>"
	case o.kind == wordKind:
		return "<" + strings.Join(o.words, `\|`) + ">"
	case o.kind == wordsKind:
		return "<" + strings.Join(o.words, "+") + ">"
	case o.max == largestSize:
		return "<size>"
	case o.max == largestCount:
		return "<n>"
	default:
		return "<" + o.format(o.min) + ".." + o.format(o.max) + ">"
	}
}

func code(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }
