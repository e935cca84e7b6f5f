package repotest

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// notInAnAnchor matches what GitHub leaves out when it makes an anchor of a heading.
var notInAnAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

// readPage returns the targets of a page's links and pictures, and the anchors of its headings.
func readPage(t *testing.T, source []byte) (links, anchors []string) {
	page := goldmark.DefaultParser().Parse(text.NewReader(source))
	require.NoError(t, ast.Walk(page, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			links = append(links, string(node.Destination))
		case *ast.Image:
			links = append(links, string(node.Destination))
		case *ast.Heading:
			title := strings.ToLower(string(node.Lines().Value(source)))
			anchors = append(anchors, strings.ReplaceAll(notInAnAnchor.ReplaceAllString(title, ""), " ", "-"))
		}
		return ast.WalkContinue, nil
	}))
	return links, anchors
}

func TestEveryLinkInTheDocsLeadsSomewhere(t *testing.T) {
	files := os.DirFS(root)
	links, anchors := map[string][]string{}, map[string][]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		pages, err := fs.Glob(files, pattern)
		require.NoError(t, err)
		require.NotEmpty(t, pages)
		for _, page := range pages {
			source, err := fs.ReadFile(files, page)
			require.NoError(t, err)
			links[page], anchors[page] = readPage(t, source)
		}
	}
	for page, targets := range links {
		for _, target := range targets {
			link, err := url.Parse(target)
			require.NoError(t, err, page)
			if link.IsAbs() {
				continue
			}
			file := page
			if link.Path != "" {
				file = path.Join(path.Dir(page), link.Path)
			}
			_, err = fs.Stat(files, file)
			assert.NoError(t, err, "%s links to %s", page, target)
			if link.Fragment != "" {
				assert.Contains(t, anchors[file], link.Fragment, "%s links to %s", page, target)
			}
		}
	}
}
