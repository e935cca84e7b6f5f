package lessons_test

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/engine"
	"github.com/heapsim/heapsim/cmd/internal/lessons"
)

// everySetting lists all the positions that an activity's controls can have together.
func everySetting(a lessons.Activity) []lessons.Settings {
	all := []lessons.Settings{{}}
	for _, control := range a.Controls {
		var longer []lessons.Settings
		for _, settings := range all {
			for _, stop := range control.Stops() {
				settings[control.Name] = stop.Value
				longer = append(longer, maps.Clone(settings))
			}
		}
		all = longer
	}
	return all
}

func TestEveryExerciseStartsUnsolvedAndItsAnswerIsTheBest(t *testing.T) {
	for _, lesson := range lessons.All() {
		assert.Contains(t, []int{2, 3}, len(lesson.Exercises), lesson.Name)
		for _, exercise := range lesson.Exercises {
			t.Run(lesson.Name+"/"+exercise.Title, func(t *testing.T) { checkExercise(t, exercise) })
		}
	}
}

func checkExercise(t *testing.T, e lessons.Exercise) {
	try := func(e lessons.Exercise, settings lessons.Settings) lessons.Verdict {
		verdict, err := e.Try(t.Context(), settings)
		require.NoError(t, err)
		require.Len(t, verdict.Checks, len(e.Demands()))
		return verdict
	}
	goalsAlone := e
	goalsAlone.Least, goalsAlone.Most = "", ""
	assert.False(t, try(goalsAlone, e.Start()).Solved, "the start meets the goals")
	verdict := try(e, e.Answer)
	assert.True(t, verdict.Solved, "the answer gets %v", verdict)

	name := cmp.Or(e.Least, e.Most)
	if name == "" {
		return
	}
	control, beyond := e.Control(name), 0
	for _, settings := range everySetting(e.Activity) {
		notches := control.Position(settings[name]) - control.Position(e.Answer[name])
		if e.Least != "" && notches < 0 || e.Most != "" && notches > 0 {
			beyond++
			assert.False(t, try(goalsAlone, settings).Solved, "%v beats the answer", settings)
		}
	}
	assert.Positive(t, beyond, "the answer is at the end of its slider")
}

func TestEveryStopMakesARunWithoutAWarning(t *testing.T) {
	for _, lesson := range lessons.All() {
		activities := []lessons.Activity{lesson.Experiment}
		for _, exercise := range lesson.Exercises {
			activities = append(activities, exercise.Activity)
		}
		for _, activity := range activities {
			for _, settings := range everySetting(activity) {
				for _, args := range activity.Args(settings) {
					config, err := heapsim.Config{}.With(args...)
					require.NoError(t, err)
					sim, err := heapsim.Prepare(config)
					require.NoError(t, err, args)
					assert.Empty(t, sim.Warnings, args)
				}
			}
		}
	}
}

type reply struct {
	Refused string
	Reports []struct {
		Map struct {
			Frames []struct {
				Pause   int
				Caption string
			}
		}
	}
	Cells   [][]string
	Verdict lessons.Verdict
}

func ask(t *testing.T, search string) (r reply) {
	query, err := url.ParseQuery(search)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(lessons.Operations()[0].Reply(t.Context(), engine.Request{Query: query}), &r))
	return r
}

func TestFeedbackSaysHowNearTheStudentIs(t *testing.T) {
	for search, want := range map[string][]string{
		"lesson=heap-size&exercise=1&heap=6m":  {"^$", `Now 7\.\d+ ms, which is 1\.\d+ ms too high`, "First meet the rest."},
		"lesson=heap-size&exercise=1&heap=10m": {"^$", `Now 2\.\d+ ms\.`, "10 MiB works, but so does a setting 2 notches lower."},
		"lesson=heap-size&exercise=2&live=3m":  {"^$", "Now 4.", "3 MiB works, but so does a setting one notch higher."},
		"lesson=back-out&exercise=1":           {"^$", "Now 0, which is 1 too low.", "First meet the rest."},
		"lesson=reachability&exercise=1":       {"^$", "Now both have 192 B.", "First meet the rest."},
		"lesson=fragmentation&exercise=1":      {"Now it runs out of memory.", "First meet the rest."},
		"lesson=barriers&exercise=2":           {"Now it loses an object.", "First meet the rest."},
		"lesson=nepotism&exercise=1&age=6":     {"^$", "Now 0 B.", "No lower setting than 6 works."},
	} {
		checks := ask(t, search).Verdict.Checks
		require.Len(t, checks, len(want), search)
		for i, check := range checks {
			assert.Regexp(t, want[i], check.Remark, search)
		}
	}
}

func TestOnlyWhatALessonOffersIsRun(t *testing.T) {
	for search, want := range map[string]string{
		"lesson=region":                         `unknown lesson "region"`,
		"lesson=heap-size&heap=9m":              `the address has heap="9m", and here it can be 5m, 6m, `,
		"lesson=heap-size&heap=6m+-verify":      `the address has heap="6m -verify"`,
		"lesson=heap-size&exercise=0":           "this lesson has the exercises 1 to 2",
		"lesson=heap-size&exercise=3":           "this lesson has the exercises 1 to 2",
		"lesson=reachability&report=other.html": `no command of this lesson writes the report "other.html"`,
	} {
		assert.Contains(t, ask(t, search).Refused, want)
	}
}

func TestOnePauseHasNoMedian(t *testing.T) {
	assert.Equal(t, [][]string{{"1"}, {"too few to tell"}}, ask(t, "lesson=heap-size&exercise=1&heap=16m").Cells[2:])
}
