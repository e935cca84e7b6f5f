package site

import (
	"html/template"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// reportAddress matches a lesson's mention of a report that one of its commands writes.
var reportAddress = regexp.MustCompile("\\*\\*`([\\w-]+\\.html)(#[^`]*)?`\\*\\*")

// renderLessonText makes HTML of Markdown that was written for docs/lessons. Each report that it mentions becomes
// a link at which the lesson's page makes that run.
func renderLessonText(markdown, lessonPage string) (template.HTML, error) {
	source := []byte(reportAddress.ReplaceAllString(markdown, "[`$1`]("+lessonPage+"?report=$1$2)"))
	converter := goldmark.New(goldmark.WithExtensions(extension.Table))
	document := converter.Parser().Parse(text.NewReader(source))
	var docLinks []ast.Node
	err := ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if image, is := node.(*ast.Image); is && entering {
			image.Destination = append([]byte(picturesFolder), image.Destination...)
		}
		if link, is := node.(*ast.Link); is && entering && !strings.HasPrefix(string(link.Destination), lessonPage) {
			docLinks = append(docLinks, link)
		}
		return ast.WalkContinue, nil
	})
	if err != nil {
		return "", err
	}
	for _, link := range docLinks { // the site has none of the docs
		unwrap(link)
	}
	var html strings.Builder
	err = converter.Renderer().Render(&html, source, document)
	return template.HTML(html.String()), err
}

// unwrap puts a node's children in its place.
func unwrap(node ast.Node) {
	parent := node.Parent()
	for node.HasChildren() {
		parent.InsertBefore(parent, node, node.FirstChild())
	}
	parent.RemoveChild(parent, node)
}
