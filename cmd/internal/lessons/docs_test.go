package lessons_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"text/template"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/cmd/internal/lessons"
)

func sourceOf(l *lessons.Lesson) string { return fmt.Sprintf("source/%02d-%s.yaml", l.Number, l.Name) }

// checkDocs compares docs/lessons with what the sources give, or rewrites it.
func checkDocs(t *testing.T) {
	var all []*lessons.Lesson
	for _, embedded := range lessons.All() {
		text, err := os.ReadFile(sourceOf(embedded)) // -update may have changed it since it was embedded
		require.NoError(t, err)
		lesson, err := lessons.Read(sourceOf(embedded), text)
		require.NoError(t, err)
		all = append(all, lesson)
	}
	templates := template.Must(template.New("").Funcs(template.FuncMap{
		"commands": commands, "spell": spell, "spellOthers": spellOthers,
		"anchor": func(title string) string {
			return strings.NewReplacer(" ", "-", ",", "").Replace(strings.ToLower(title))
		},
		"next": func(l *lessons.Lesson) *lessons.Lesson { return append(all, nil)[l.Number] },
	}).ParseGlob("testdata/*.tmpl"))

	index, err := os.ReadFile(filepath.Join(folder, "README.md"))
	require.NoError(t, err)
	checkDoc(t, "answers.md", templates.Lookup("answers.md.tmpl"), all)
	for _, l := range all {
		checkDoc(t, l.Name+".md", templates.Lookup("lesson.md.tmpl"), l)
		assert.Contains(t, string(index), fmt.Sprintf("| %d | [%s](%s.md) | %s |", l.Number, l.Title, l.Name, l.Question))
	}
}

func checkDoc(t *testing.T, name string, form *template.Template, content any) {
	var fresh strings.Builder
	require.NoError(t, form.Execute(&fresh, content))
	path := filepath.Join(folder, name)
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(fresh.String()), 0o600))
	}
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, fresh.String(), string(text), "%s is stale; run: go test ./cmd/internal/lessons -update", path)
}

func commands(a lessons.Activity, settings lessons.Settings) (lines string) {
	for _, args := range a.Args(settings) {
		lines += prompt + strings.Join(args, " ") + "\n"
	}
	return lines
}

// spell gives a stop as a command does.
func spell(c lessons.Control, value string) string {
	stop := c.Stops()[c.Position(value)]
	if stop.Args == "" {
		return "no option"
	}
	return "`" + stop.Args + "`"
}

func spellOthers(c lessons.Control) string {
	var others []string
	for _, stop := range c.Stops() {
		if stop.Value != c.Start {
			others = append(others, spell(c, stop.Value))
		}
	}
	return strings.Join(others, ", ")
}
