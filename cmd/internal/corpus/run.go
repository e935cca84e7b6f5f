package corpus

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/damage"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/record"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/verbose"
)

// A run is one simulation and all that it wrote.
type run struct {
	config     heapsim.Config
	logVersion string
	answers    Answers
	logs       []*log // in the current format and the old one
	recording  bytes.Buffer
	recorded   []hooks.ID
	counts     map[string]int
}

type log struct {
	verbose.Options
	suffix string
	text   bytes.Buffer
	parsed *damage.Log
}

// prepare sets a run up, with a log of each XML format that is not yet attached.
func prepare(config heapsim.Config, logVersion string) (*heapsim.Simulation, []*log, error) {
	config.KeepPauses = true
	sim, err := heapsim.Prepare(config)
	if err != nil {
		return nil, nil, err
	}
	newLog := func(format verbose.Format, suffix string) *log {
		l := &log{Options: sim.Logging.Options, suffix: suffix}
		l.Format = format
		l.Version = logVersion
		return l
	}
	logs := []*log{newLog(verbose.XML, ".xml"), newLog(verbose.Old, ".old.xml")}
	return sim, logs, nil
}

// makeRun runs a simulation. Its recording has the default hooks and the named ones.
func makeRun(ctx context.Context, config heapsim.Config, alsoHooks []string, logVersion string) (*run, error) {
	extra, err := hooks.Match(alsoHooks...)
	if err != nil {
		return nil, err
	}
	sim, logs, err := prepare(config, logVersion)
	if err != nil {
		return nil, err
	}
	r := &run{config: config, logVersion: logVersion, logs: logs, counts: map[string]int{}}
	r.recorded = slices.Compact(slices.Sorted(slices.Values(append(record.DefaultHooks(), extra...))))
	recorder := record.NewWriter(&r.recording, sim.Header(logVersion), r.recorded...)
	recorder.Subscribe(sim.Hooks)
	sim.Hooks.SubscribeIDs(func(e hooks.Event) { r.counts[e.ID().Info().Short]++ }, r.recorded...)
	collections := stats.CountCollections(sim.Hooks)
	var writers []*verbose.Log
	for _, l := range logs {
		writers = append(writers, verbose.Attach(sim.Hooks, &l.text, l.Options))
	}

	result, err := sim.Run(ctx)
	if err != nil {
		return nil, err
	}
	r.answers = Answers{result.Summary, collections.Count, int64(collections.Total), orEmpty(result.Stats.Pauses)}
	err = recorder.Close(result.Trailer())
	for i, l := range logs {
		var parseErr error
		err = errors.Join(err, writers[i].Close())
		l.parsed, parseErr = damage.Parse(l.text.Bytes())
		err = errors.Join(err, parseErr)
	}
	return r, err
}

// orEmpty keeps a list from being null in JSON.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

// command returns the command line of the run with more flags.
func (r *run) command(flags ...string) string {
	if r.logVersion != "" {
		flags = append(flags, "-log-version", r.logVersion)
	}
	config := r.config
	config.Options = slices.Concat(config.Options, flags) // options come last on the line, as they are
	return config.CommandLine()
}

func (r *run) logCommand(l *log, path string) string {
	return r.command("-log", path, "-log-format", l.Format.String())
}

func (r *run) recordingCommand(path string) string {
	flags := []string{"-events", path, "-log", "none"}
	if len(r.recorded) > len(record.DefaultHooks()) {
		names := []string{"default"}
		for _, id := range r.recorded {
			if info := id.Info(); info.Chatty {
				names = append(names, info.Short)
			}
		}
		flags = append(flags, "-hooks", strings.Join(names, ","))
	}
	return r.command(flags...)
}

func (r *run) asCase(scenario heapsim.Scenario) (Case, []file) {
	name := scenario.Name
	c := Case{
		Name: name, Summary: scenario.Summary, Collector: r.answers.Collector, Hooks: r.counts,
		Recording: File{name + ".jsonl", r.recordingCommand(name + ".jsonl")}, Expected: name + ".expected.json",
	}
	files := []file{{c.Recording.Path, r.recording.Bytes()}, jsonFile(c.Expected, r.answers)}
	for i, entry := range []*Log{&c.Log, &c.OldLog} {
		l := r.logs[i]
		*entry = Log{File{name + l.suffix, r.logCommand(l, name+l.suffix)}, l.parsed.Found()}
		files = append(files, file{entry.Path, l.text.Bytes()})
	}
	return c, files
}
