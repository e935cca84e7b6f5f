package lessons

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/heapsim/heapsim"
)

// Exercise is an activity whose last run has to meet some goals.
type Exercise struct {
	Title    string
	Activity `yaml:",inline"`
	// Ending is how the run must end. It must finish unless this says otherwise.
	Ending Ending
	Goals  []Goal
	// Least or Most names a control that must be as low, or as high, as the goals allow.
	Least, Most string
	// Answer is the teacher's, and Why explains it. Any other settings that do as well pass too.
	Answer Settings
	Why    string
}

// Goal sets one limit on a figure. Below and Above take the limit from the first run.
type Goal struct {
	Figure       string
	AtMost       string `yaml:"at-most"`
	AtLeast      string `yaml:"at-least"`
	Below, Above bool
}

// Verdict tells a student how near the settings are to a solution.
type Verdict struct {
	Solved bool    `json:"solved"`
	Checks []Check `json:"checks"`
}

// Check is the state of one of an exercise's [Exercise.Demands].
type Check struct {
	Met    bool   `json:"met"`
	Remark string `json:"remark"`
}

func (e Exercise) ending() Ending { return cmp.Or(e.Ending, Finishes) }

// Demands says what a solution must do: the ending, each goal, and then the least or most.
func (e Exercise) Demands() []string {
	demands := []string{"The program " + string(e.ending())}
	for _, g := range e.Goals {
		demands = append(demands, figures[g.Figure].label+": "+e.describeLimit(g))
	}
	switch {
	case e.Least != "":
		demands = append(demands, e.Control(e.Least).Label+": the least that does it")
	case e.Most != "":
		demands = append(demands, e.Control(e.Most).Label+": the most that does it")
	}
	return demands
}

func (e Exercise) describeLimit(g Goal) string {
	switch limit := figures[g.Figure].unit.format(g.fixedLimit()); {
	case g.Below:
		return "less under " + e.Runs[1].Label + " than under " + e.Runs[0].Label
	case g.Above:
		return "more under " + e.Runs[1].Label + " than under " + e.Runs[0].Label
	case g.AtLeast != "":
		return "at least " + limit
	case g.fixedLimit() == 0:
		return "none"
	default:
		return "at most " + limit
	}
}

func (g Goal) fixedLimit() float64 {
	limit, _ := figures[g.Figure].unit.parse(cmp.Or(g.AtMost, g.AtLeast)) // a test reads every goal
	return limit
}

// Try makes the runs without their reports, and judges them.
func (e Exercise) Try(ctx context.Context, settings Settings) (Verdict, error) {
	var runs []*Measured
	for _, args := range e.Args(settings) {
		config, measured, err := measure(args)
		if err == nil {
			_, err = heapsim.Run(ctx, config)
		}
		if err := measured.end(err); err != nil {
			return Verdict{}, err
		}
		runs = append(runs, measured)
	}
	return e.judge(settings, runs), nil
}

func (e Exercise) judge(settings Settings, runs []*Measured) Verdict {
	ending := runs[len(runs)-1].Ending
	v := Verdict{Solved: true}
	if ending == e.ending() {
		v.add(Check{Met: true})
	} else {
		v.add(Check{Remark: "Now it " + string(ending) + "."})
	}
	for _, g := range e.Goals {
		if ending == e.ending() {
			v.add(g.check(runs))
		} else {
			v.add(Check{Remark: "This counts only if the program " + string(e.ending()) + "."})
		}
	}
	if name := cmp.Or(e.Least, e.Most); name != "" {
		v.add(e.checkExtreme(e.Control(name), settings, v.Solved))
	}
	return v
}

func (v *Verdict) add(c Check) {
	v.Checks = append(v.Checks, c)
	v.Solved = v.Solved && c.Met
}

func (g Goal) check(runs []*Measured) Check {
	f := figures[g.Figure]
	value, known := f.value(runs[len(runs)-1])
	limit := g.fixedLimit()
	if g.Below || g.Above {
		limit, _ = f.value(runs[0])
	}
	met := g.Below && value < limit || g.Above && value > limit || g.AtMost != "" && value <= limit || g.AtLeast != "" && value >= limit
	now, gap := f.unit.format(value), f.unit.format(math.Abs(value-limit))
	switch {
	case !known:
		return Check{Remark: "This run has too few collections to tell."}
	case met:
		return Check{true, "Now " + now + "."}
	case value == limit:
		return Check{Remark: "Now both have " + now + "."}
	case value > limit:
		return Check{Remark: fmt.Sprintf("Now %s, which is %s too high.", now, gap)}
	default:
		return Check{Remark: fmt.Sprintf("Now %s, which is %s too low.", now, gap)}
	}
}

// checkExtreme measures against the teacher's answer. The tests try all that lies beyond it.
func (e Exercise) checkExtreme(c Control, settings Settings, goalsMet bool) Check {
	if !goalsMet {
		return Check{Remark: "First meet the rest."}
	}
	notches, direction := c.Position(settings[c.Name])-c.Position(e.Answer[c.Name]), "lower"
	if e.Most != "" {
		notches, direction = -notches, "higher"
	}
	now := c.stop(settings).Label
	if notches <= 0 {
		return Check{true, fmt.Sprintf("No %s setting than %s works.", direction, now)}
	}
	distance := "one notch"
	if notches > 1 {
		distance = fmt.Sprintf("%d notches", notches)
	}
	return Check{Remark: fmt.Sprintf("%s works, but so does a setting %s %s.", now, distance, direction)}
}
