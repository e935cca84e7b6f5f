package lessons

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/engine"
	"github.com/heapsim/heapsim/cmd/internal/playground"
	"github.com/heapsim/heapsim/cmd/internal/report"
	"github.com/heapsim/heapsim/internal/suggest"
)

// Operations are what the lessons' pages ask.
func Operations() []engine.Operation {
	return []engine.Operation{{Name: "lesson", TimeLimit: time.Minute, Answer: answer}}
}

// outcome is what a page shows of an activity. Its shape is described for the scripts in lesson.d.ts.
type outcome struct {
	Reports []*report.Data `json:"reports"`
	// Cells has a row for each of [Activity.Rows], with a text for each run.
	Cells   [][]string `json:"cells"`
	Verdict *Verdict   `json:"verdict,omitempty"`

	runs []*Measured
}

// answer runs the lesson's experiment, an exercise of it, or the command that writes one of its reports.
func answer(ctx context.Context, r engine.Request) (any, error) {
	lesson, err := suggest.Find("lesson", r.Query.Get("lesson"), All(), func(l *Lesson) string { return l.Name })
	if err != nil {
		return nil, err
	}
	switch {
	case r.Query.Has("report"):
		args, err := lesson.reportArgs(r.Query.Get("report"))
		if err != nil {
			return nil, err
		}
		return reportOfCommand(ctx, args)
	case r.Query.Has("exercise"):
		return lesson.answerExercise(ctx, r)
	}
	settings, err := lesson.Experiment.read(r.Query)
	if err != nil {
		return nil, err
	}
	return lesson.Experiment.run(ctx, settings)
}

// reportOfCommand is as thorough as -report, so that it has the frames which the lesson's answer points at.
func reportOfCommand(ctx context.Context, args []string) (*outcome, error) {
	config, err := heapsim.Config{}.With(args...)
	if err != nil {
		return nil, err
	}
	data, err := playground.Report(ctx, config, report.Thorough)
	if err != nil {
		return nil, err
	}
	return &outcome{Reports: []*report.Data{data}}, nil
}

func (l *Lesson) answerExercise(ctx context.Context, r engine.Request) (*outcome, error) {
	number, err := strconv.Atoi(r.Query.Get("exercise"))
	if err != nil || number < 1 || number > len(l.Exercises) {
		return nil, fmt.Errorf("this lesson has the exercises 1 to %d", len(l.Exercises))
	}
	exercise := l.Exercises[number-1]
	settings, err := exercise.read(r.Query)
	if err != nil {
		return nil, err
	}
	o, err := exercise.run(ctx, settings)
	if err != nil {
		return nil, err
	}
	o.Verdict = new(exercise.judge(settings, o.runs))
	return o, nil
}

// Row heads a line in the table of an activity's figures.
type Row struct{ Label, Meaning string }

// Rows are how the runs ended, and then the figures.
func (a Activity) Rows() []Row {
	rows := []Row{{Label: "The program"}}
	for _, name := range a.Figures {
		rows = append(rows, Row{figures[name].label, figures[name].meaning})
	}
	return rows
}

func (a Activity) run(ctx context.Context, settings Settings) (*outcome, error) {
	o, err := run(ctx, a.Args(settings))
	if err != nil {
		return nil, err
	}
	for i, data := range o.Reports {
		data.Name = a.Runs[i].Label
		if !strings.HasSuffix(data.Title, data.Name) {
			data.Title = data.Name + ": " + data.Title
		}
	}
	o.addRow(func(m *Measured) string { return string(m.Ending) })
	for _, name := range a.Figures {
		o.addRow(figures[name].text)
	}
	return o, nil
}

func (o *outcome) addRow(text func(*Measured) string) {
	var row []string
	for _, m := range o.runs {
		row = append(row, text(m))
	}
	o.Cells = append(o.Cells, row)
}

func run(ctx context.Context, commands [][]string) (*outcome, error) {
	o := &outcome{}
	for _, args := range commands {
		config, measured, err := measure(args)
		if err != nil {
			return nil, err
		}
		data, err := playground.Report(ctx, config, report.Quick)
		if err != nil {
			return nil, err
		}
		if slices.Contains(data.Summary.Unknown, "outcome") { // only a failed check leaves a run without one
			measured.Ending = LosesObject
		}
		o.Reports = append(o.Reports, data)
		o.runs = append(o.runs, measured)
	}
	return o, nil
}
