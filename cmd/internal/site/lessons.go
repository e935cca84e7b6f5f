package site

import (
	"html/template"
	"io/fs"
	"net/url"
	"strconv"
	"strings"

	"github.com/heapsim/heapsim/cmd/internal/lessons"
	lessonfiles "github.com/heapsim/heapsim/docs/lessons"
)

const (
	lessonsIndex   = "lessons.html"
	picturesFolder = "lessons/"
)

// lessonView is a lesson as the templates need it.
type lessonView struct {
	*lessons.Lesson
	Next *lessonView
}

// activityView is the experiment, or an exercise with its Number from 1.
type activityView struct {
	lessons.Activity
	Number   int
	Exercise *lessons.Exercise
}

func addLessons(m *maker) error {
	if err := addLessonPictures(m); err != nil {
		return err
	}
	views := make([]lessonView, len(lessons.All()))
	for i, lesson := range lessons.All() {
		views[i].Lesson = lesson
		if i+1 < len(views) {
			views[i].Next = &views[i+1]
		}
	}
	pages := []page{
		{File: lessonsIndex, Title: "Lessons", Kind: "lessons", Content: views},
		{File: "answers.html", Title: "Answers for the teacher", Kind: "answers", Content: views},
	}
	for _, view := range views {
		pages = append(pages, page{File: view.File(), Title: view.Title, Kind: "lesson", Content: view, Data: view.data()})
	}
	for _, p := range pages {
		p.Tab = lessonsIndex
		if err := m.addPage(p); err != nil {
			return err
		}
	}
	return nil
}

func addLessonPictures(m *maker) error {
	pictures, err := fs.ReadDir(lessonfiles.Pictures, ".")
	if err != nil {
		return err
	}
	for _, picture := range pictures {
		if m.files[picturesFolder+picture.Name()], err = lessonfiles.Pictures.ReadFile(picture.Name()); err != nil {
			return err
		}
	}
	return nil
}

// File is the lesson's page.
func (v lessonView) File() string { return "lesson-" + v.Name + ".html" }

// Render turns a text of the lesson into HTML.
func (v lessonView) Render(markdown string) (template.HTML, error) {
	return renderLessonText(markdown, v.File())
}

// Activities are the experiment and then the exercises.
func (v lessonView) Activities() []activityView {
	all := []activityView{{Activity: v.Experiment}}
	for i := range v.Exercises {
		all = append(all, activityView{v.Exercises[i].Activity, i + 1, &v.Exercises[i]})
	}
	return all
}

// SolutionAddress opens an exercise at the teacher's answer.
func (v lessonView) SolutionAddress(a activityView) string {
	step := strconv.Itoa(a.Number)
	query := url.Values{"guess": {v.Prediction.Right}, "step": {step}}
	for name, value := range a.Exercise.Answer {
		query.Set(step+"."+name, value)
	}
	return v.File() + "?" + query.Encode()
}

// IsTrace reports whether a file is a trace, whose line numbers the sliders speak of.
func (lessonView) IsTrace(name string) bool { return strings.HasSuffix(name, ".trace") }

// Lines are those of one of the lesson's files.
func (lessonView) Lines(name string) ([]string, error) {
	text, err := lessonfiles.Programs.ReadFile(name)
	return strings.Split(strings.TrimSpace(string(text)), "\n"), err
}

// data is described for the scripts in lesson.d.ts.
func (v lessonView) data() any {
	var controls [][]map[string]any
	for _, activity := range v.Activities() {
		var own []map[string]any
		for _, c := range activity.Controls {
			own = append(own, map[string]any{
				"name": c.Name, "label": c.Label, "start": c.Start, "stops": c.Stops(), "isList": c.Options != nil,
			})
		}
		controls = append(controls, own)
	}
	return map[string]any{"name": v.Name, "right": v.Prediction.Right, "controls": controls}
}
