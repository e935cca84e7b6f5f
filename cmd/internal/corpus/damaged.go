package corpus

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/heapsim/heapsim/cmd/internal/damage"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/verbose"
	"github.com/heapsim/heapsim/vm"
)

const (
	damagedDir = "damaged/"
	// filesKept is how many files a rotated log goes round.
	filesKept = 3
	// leastPauses is enough for the files of a rotated log to wrap round.
	leastPauses = 10
)

// Damaged is a damaged log.
type Damaged struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	// Case names the scenario, and Format is "xml" or "old".
	Case   string `json:"case"`
	Format string `json:"format"`
	// Files are in the order of their content. Only a rotated log has more than one.
	Files    []string `json:"files"`
	Command  string   `json:"command"`
	Expected string   `json:"expected"`
}

// Survivors is what a tolerant reader should still find in a damaged log.
type Survivors struct {
	// WellFormed reports whether a strict XML parser accepts each file.
	WellFormed bool `json:"wellFormed"`
	damage.Found
	// ClockWarnings counts the warnings that the clock stepped back.
	ClockWarnings int `json:"clockWarnings"`
	// PauseList has the pauses whose closing stanza is whole.
	PauseList []stats.Pause `json:"pauseList"`
}

// pausesIn returns the pauses that a log of this format gives the length of. The old format has
// no stanza for a pause that does not collect.
func (r *run) pausesIn(l *log) []stats.Pause {
	return slices.DeleteFunc(slices.Clone(r.answers.PauseList), func(p stats.Pause) bool {
		return l.Format == verbose.Old && (p.Kind == stats.KindConcurrentStart || p.Kind == stats.KindOther)
	})
}

// suitsDamage reports whether the run has enough pauses, each with one closing stanza in both
// formats, so that the stanzas left in a damaged log tell which pauses are left.
func (r *run) suitsDamage() bool {
	if r.counts[hooks.IDAllocationFailureEnd.Info().Short] < leastPauses {
		return false
	}
	return !slices.ContainsFunc(r.logs, func(l *log) bool {
		return l.parsed.Found().Pauses != len(r.pausesIn(l)) || clockWarnings(l.text.Bytes()) > 0
	})
}

func clockWarnings(text []byte) int { return strings.Count(string(text), "clock error detected") }

// A damager gathers the damaged logs of one run.
type damager struct {
	base  *run
	cases []Damaged
	files []file
}

func (d *damager) all(ctx context.Context) error {
	for _, l := range d.base.logs {
		for _, kind := range damage.Kinds() {
			if err := d.spoil(l, kind); err != nil {
				return fmt.Errorf("%s: %w", kind.Name, err)
			}
		}
	}
	return errors.Join(d.stepClock(ctx), d.rotate(ctx))
}

func (d *damager) add(name, summary, command string, l *log, left Survivors, files ...file) {
	expected := damagedDir + name + strings.TrimSuffix(l.suffix, ".xml") + ".expected.json"
	c := Damaged{
		Name: name, Summary: summary, Case: d.base.config.Scenario, Format: l.Format.String(),
		Command: command, Expected: expected,
	}
	for _, f := range files {
		c.Files = append(c.Files, f.path)
		left.ClockWarnings += clockWarnings(f.text)
	}
	d.cases = append(d.cases, c)
	d.files = append(append(d.files, files...), jsonFile(expected, left))
}

func (d *damager) spoil(l *log, kind damage.Kind) error {
	result, err := kind.Apply(l.parsed, damage.Options{})
	if err != nil {
		return err
	}
	// Damage keeps the first pauses, or in a file of two runs, all of them twice.
	pauses := slices.Repeat(d.base.pausesIn(l), 2)[:result.Pauses]
	path := damagedDir + kind.Name + l.suffix
	command := fmt.Sprintf("sim damage %s %s -out %s", kind.Name, d.base.config.Scenario+l.suffix, path)
	left := Survivors{WellFormed: result.WellFormed, Found: result.Found, PauseList: pauses}
	d.add(kind.Name, kind.Summary, command, l, left, file{path, result.Text})
	return nil
}

func (d *damager) stepClock(ctx context.Context) error {
	const name = "clock-step"
	const summary = "The clock steps back inside the second allocation failure, so its length reads 0.000 with a warning."
	config := d.base.config
	step := time.Duration(d.base.answers.MaxPauseNs).Truncate(time.Millisecond) + time.Millisecond
	config.ClockFaults = []vm.ClockFault{{By: step, Hook: hooks.IDAllocationFailureEnd, Nth: 2}}
	r, err := makeRun(ctx, config, nil, d.base.logVersion)
	if err != nil {
		return err
	}
	for _, l := range r.logs {
		path := damagedDir + name + l.suffix
		left := Survivors{WellFormed: true, Found: l.parsed.Found(), PauseList: r.pausesIn(l)}
		d.add(name, summary, r.logCommand(l, path), l, left, file{path, l.text.Bytes()})
	}
	return nil
}

func (d *damager) rotate(ctx context.Context) error {
	const name = "rotated"
	const summary = "The log went round its files, so the first pauses are gone and the file numbered" +
		" 001 is not the oldest."
	for i, l := range d.base.logs {
		path := damagedDir + name + l.suffix
		left := Survivors{WellFormed: true}
		var option string
		var texts [][]byte
		// Files grow smaller until the newest has replaced an older one, and is not the last by number.
		for perFile := len(d.base.answers.PauseList) / filesKept; perFile > 0; perFile-- {
			option = fmt.Sprintf("-Xverbosegclog:%s,%d,%d", path, filesKept, perFile)
			var err error
			texts, err = d.fillFiles(ctx, option, i, perFile)
			if err != nil {
				return err
			}
			if len(texts) > filesKept && len(texts)%filesKept != 0 {
				break
			}
		}
		var files []file
		for n := max(0, len(texts)-filesKept); n < len(texts); n++ {
			parsed, err := damage.Parse(texts[n])
			if err != nil {
				return err
			}
			left.Add(parsed.Found())
			files = append(files, file{fmt.Sprintf("%s.%03d", path, n%filesKept+1), texts[n]})
		}
		pauses := d.base.pausesIn(l)
		left.PauseList = pauses[len(pauses)-left.Pauses:]
		d.add(name, summary, d.base.command(option, "-log-format", l.Format.String()), l, left, files...)
	}
	return nil
}

// fillFiles returns every file that a rotating log fills, oldest first, as if it never wrapped
// round. The run has the real option, since the log lists the VM's arguments.
func (d *damager) fillFiles(ctx context.Context, option string, format, perFile int) (texts [][]byte, err error) {
	dir, err := os.MkdirTemp("", "heapsim")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	const plenty = 100 // files, more than the run can fill
	spec := fmt.Sprintf("%s,%d,%d", filepath.Join(dir, "log"), plenty, perFile)
	target, err := verbose.ParseTarget(spec, verbose.Tokens{})
	if err != nil {
		return nil, err
	}
	config := d.base.config
	config.Options = []string{option}
	sim, logs, err := prepare(config, d.base.logVersion)
	if err != nil {
		return nil, err
	}
	writer, err := verbose.AttachFiles(sim.Hooks, target, logs[format].Options)
	if err != nil {
		return nil, err
	}
	_, err = sim.Run(ctx)
	if err := errors.Join(err, writer.Close()); err != nil {
		return nil, err
	}
	for _, path := range target.Paths() {
		text, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			break
		} else if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, nil
}
