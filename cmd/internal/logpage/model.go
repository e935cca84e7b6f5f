package logpage

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/engine"
	"github.com/heapsim/heapsim/cmd/internal/report"
	"github.com/heapsim/heapsim/cmd/internal/whatif"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/verbose"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads"
)

// modelFile is the name under which the page offers a model, and by which its commands call it.
const modelFile = "app.yaml"

// A model is what the page keeps of a fit, and sends back as a request's body.
type model struct {
	YAML string `json:"yaml"`
	// LeastNursery and MostNursery are the sizes that the log showed, which its options need not name.
	LeastNursery uint64 `json:"leastNursery"`
	MostNursery  uint64 `json:"mostNursery"`
}

// A question is a model under the settings of the page's controls.
type question struct {
	program *whatif.Program
	title   string
	config  heapsim.Config
	// command is the same run in a terminal, where the page's limits do not apply.
	command string
}

func receiveQuestion(r engine.Request) (*question, error) {
	const mostModelBytes = 2 << 20
	var m model
	if err := json.NewDecoder(io.LimitReader(r.Body, mostModelBytes)).Decode(&m); err != nil {
		return nil, fmt.Errorf("the request has no model: %w", err)
	}
	plan, err := workloads.Read(strings.NewReader(m.YAML), modelFile)
	if err != nil {
		return nil, err
	}
	if err := checkNamesNoFile(plan); err != nil {
		return nil, err
	}
	program, err := whatif.NewProgram(modelFile, plan)
	if err != nil {
		return nil, err
	}
	own := m.asLogged(plan)
	wanted, sizeErr := own.changedBy(r.Query)
	chosen, policyErr := findPolicy(wanted.Policy, r.Collectors)
	if err := cmp.Or(sizeErr, policyErr); err != nil {
		return nil, err
	}
	config, err := own.configFor(wanted, chosen)
	if err != nil {
		return nil, err
	}
	q := &question{program: program, config: config, title: "The model under " + wanted.describe(chosen), command: config.CommandLine()}
	q.config.Collectors, q.config.HostMemoryLimit = r.Collectors, engine.MemoryLimit
	return q, nil
}

// A fit writes only options that are one word and begin with -X. Other words can be files of options, or whole command lines.
var (
	plainOption = regexp.MustCompile(`^-X\S+$`)
	fileOption  = regexp.MustCompile(`^-X(optionsfile|X:VMOptionsFile|verbosegclog|log)`)
)

// checkNamesNoFile keeps a request from reaching the files of the machine that runs sim serve.
func checkNamesNoFile(plan *workloads.Plan) error {
	for _, option := range plan.Options {
		if !plainOption.MatchString(option) || fileOption.MatchString(option) {
			return fmt.Errorf("a model here cannot have the option %.60q, which may name a file", option)
		}
	}
	for _, a := range plan.Alternatives {
		changed, err := plan.Alternative(a.Name) // it can set options too, and has no alternatives itself
		if err != nil {
			return err
		}
		if err := checkNamesNoFile(changed); err != nil {
			return err
		}
	}
	return nil
}

// runModel makes the report from events alone, as the log's is. That is also the quickest.
func runModel(ctx context.Context, r engine.Request) (any, error) {
	q, err := receiveQuestion(r)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var capture *report.Capture
	result, thrashed, err := q.program.Watch(ctx, q.config, func(h *hooks.Hooks) {
		capture = report.New(h, verbose.Options{})
		onTooManyPauses(h, func() { stop(errors.New("the model makes " + tooManyPauses + ", which is too much for this page")) })
	})
	if err != nil {
		return nil, q.explain(ctx, err)
	}
	var missedPaces []string
	result.Warnings, missedPaces = setPacesApart(result.Warnings)
	run := report.Simulated(q.config, result)
	run.Command = q.command
	if thrashed {
		run.Summary.Outcome = heapsim.OutOfMemory
		run.Summary.Unknown = []string{"liveObjects", "liveBytes"}
		run.Warnings = append(run.Warnings, "the model did little but collect, so it was stopped and counts as out of memory")
	}
	data := capture.Data(run)
	data.Title, data.Name = q.title, "the model"
	data.Notes = append(data.Notes, missedPaces...)
	return data, nil
}

// setPacesApart takes out the warnings that a phase misses its pace. Those come of how a model is made, so they are only notes.
func setPacesApart(warnings []string) (others, paces []string) {
	for _, warning := range warnings {
		if strings.Contains(warning, " its pace of ") {
			paces = append(paces, warning)
		} else {
			others = append(others, warning)
		}
	}
	return others, paces
}

// ranges are those that sim compare prints.
type ranges struct {
	Figures []whatif.Figure `json:"figures"`
	Outcome string          `json:"outcome"`
	// Models counts the main one and its alternatives, and OutOfMemory those of them that do not get to the end.
	Models      int `json:"models"`
	OutOfMemory int `json:"outOfMemory"`
}

func predictRanges(ctx context.Context, r engine.Request) (any, error) {
	q, err := receiveQuestion(r)
	if err != nil {
		return nil, err
	}
	const jobs = 1 // each may take all the memory that is allowed
	p, err := q.program.Predict(ctx, q.config, jobs)
	if err != nil {
		return nil, q.explain(ctx, err)
	}
	return ranges{p.Figures(), p.Outcome(), p.Models, p.OutOfMemory}, nil
}

// explain says how to make a run that has passed a limit of the page.
func (q *question) explain(ctx context.Context, err error) error {
	if _, full := errors.AsType[*vm.HostLimitError](err); full {
		err = fmt.Errorf("the model needs more than %s of real memory, which is too much for this page", units.FormatSize(engine.MemoryLimit))
	} else if ctx.Err() == nil {
		return err
	}
	return fmt.Errorf("%w. Download the model, and run it in a terminal: %s", withCause(ctx, err), q.command)
}

// withCause replaces the error of a run that was stopped by the reason why.
func withCause(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
