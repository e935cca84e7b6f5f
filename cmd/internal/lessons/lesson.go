package lessons

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/heapsim/heapsim/internal/textfile"
)

//go:embed source/*.yaml
var sources embed.FS

// Lesson is a file in source, whose name gives its Number and Name. Its longer texts are Markdown.
type Lesson struct {
	Number int    `yaml:"-"`
	Name   string `yaml:"-"`

	Title, Question, Introduction string
	Prediction                    Prediction
	// Experiment is what the page runs to test the prediction, and Commands do that in a terminal.
	Experiment Activity
	Commands   string
	// Drawing names an example of the drawing page that shows the same on a few objects.
	Drawing string
	// Answer quotes the Commands' figures, and the addresses of their reports, in bold.
	Answer    string
	Exercises []Exercise
}

// Prediction is what a student commits to before anything runs.
type Prediction struct {
	Text    string
	Choices []string
	// Right is the letter of the right choice.
	Right string
}

// Letter names the choice at an index.
func (Prediction) Letter(index int) string { return string(rune('a' + index)) }

// RightChoice is the text of the right choice.
func (p Prediction) RightChoice() string { return p.Choices[p.Right[0]-'a'] }

// All returns the lessons in their order. They are shared, and must not be changed.
var All = sync.OnceValue(func() []*Lesson {
	paths, _ := fs.Glob(sources, "source/*") // only a bad pattern fails
	var all []*Lesson
	for _, file := range paths {
		text, _ := sources.ReadFile(file) // it was just listed
		lesson, err := Read(file, text)
		if err != nil {
			panic(err) // the sources are constants, and the tests read them all
		}
		all = append(all, lesson)
	}
	return all
})

// Read parses the source of a lesson, whose file has a name such as 02-heap-size.yaml.
func Read(file string, text []byte) (*Lesson, error) {
	l := &Lesson{}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(l); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if _, err := fmt.Sscanf(strings.TrimSuffix(path.Base(file), ".yaml"), "%d-%s", &l.Number, &l.Name); err != nil {
		return nil, fmt.Errorf("%s is not named NUMBER-NAME.yaml: %w", file, err)
	}
	return l, nil
}

var (
	commandLine = regexp.MustCompile(`(?m)^sim (.*)$`)
	// outputFlag matches the flags of the lessons' commands that only choose what is written.
	outputFlag = regexp.MustCompile(` (?:-explain\S*|-log \S+|-report \S+)`)
	lessonFile = regexp.MustCompile(textfile.LessonPrefix + `([\w.-]+)`)
)

// Files lists the workload files and traces that the lesson's commands read.
func (l *Lesson) Files() []string {
	var names []string
	for _, match := range lessonFile.FindAllStringSubmatch(l.Commands, -1) {
		if !slices.Contains(names, match[1]) {
			names = append(names, match[1])
		}
	}
	return names
}

// reportArgs describes the run of the command that writes the named report.
func (l *Lesson) reportArgs(name string) ([]string, error) {
	for _, match := range commandLine.FindAllStringSubmatch(l.Commands, -1) {
		if strings.HasSuffix(match[1], " -report "+name) {
			return strings.Fields(outputFlag.ReplaceAllString(match[1], "")), nil
		}
	}
	return nil, fmt.Errorf("no command of this lesson writes the report %q", name)
}
