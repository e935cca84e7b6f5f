// Package figures keeps the measured figures in the docs equal to what the code measures.
//
// The test that measures a figure names its [Place] in a page and calls [Place.Check]. An ordinary
// test run fails if the page is stale, and a run with -update rewrites it. Each package with such
// a test has a go:generate line for that run, so one command rewrites them all:
//
//	go generate ./...
package figures

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
)

// Update is the -update flag of every program that imports this package.
var Update = flag.Bool("update", false, "rewrite the measured figures in the docs")

// Place is a part of a Markdown page, with one or more gaps for figures.
type Place struct {
	page    string // from the root of the module, with slashes
	what    string // for messages
	pattern *regexp.Regexp
}

// Block is the lines of a page between "<!-- figures: NAME -->" and "<!-- end -->". They are one gap.
func Block(page, name string) Place {
	start := "<!-- figures: " + name + " -->"
	// No line inside starts with "<", so a block that has lost its end cannot swallow the next.
	pattern := `(?m)^` + regexp.QuoteMeta(start) + `\n((?:(?:[^<\n].*)?\n)*)<!-- end -->`
	return Place{page, fmt.Sprintf("block from %q to %q", start, "<!-- end -->"), regexp.MustCompile(pattern)}
}

// Phrase is some words of a page, with "…" for each gap, as in "the minimum heap is … MiB".
// A gap is one word. A phrase needs no marks in the page, and lines may break anywhere in it.
func Phrase(page, words string) Place {
	pattern := strings.NewReplacer(" ", `\s+`, "…", `(\S+)`).Replace(regexp.QuoteMeta(words))
	return Place{page, fmt.Sprintf("phrase %q", words), regexp.MustCompile(pattern)}
}

// Read returns what stands in the gaps.
func (p Place) Read() ([]string, error) {
	_, text, err := p.load()
	if err != nil {
		return nil, err
	}
	return p.pattern.FindStringSubmatch(text)[1:], nil
}

// Write puts a figure in each gap, and leaves the rest of the page as it is.
func (p Place) Write(figures ...string) error {
	path, text, err := p.load()
	if err != nil {
		return err
	}
	if gaps := p.pattern.NumSubexp(); len(figures) != gaps {
		return fmt.Errorf("%s: %d figures for the %d gaps of the %s", p.page, len(figures), gaps, p.what)
	}
	bounds := p.pattern.FindStringSubmatchIndex(text)[2:]
	fresh := text
	for i, figure := range slices.Backward(figures) {
		fresh = fresh[:bounds[2*i]] + figure + fresh[bounds[2*i+1]:]
	}
	if fresh == text {
		return nil
	}
	return os.WriteFile(path, []byte(fresh), 0o666)
}

// Check fails the test unless these figures stand in the gaps. Under -update it writes them there.
func (p Place) Check(t testing.TB, figures ...string) {
	t.Helper()
	if *Update {
		if err := p.Write(figures...); err != nil {
			t.Error(err)
		}
		return
	}
	published, err := p.Read()
	if err != nil {
		t.Error(err)
		return
	}
	if !slices.Equal(published, figures) {
		t.Errorf("%s: the %s is stale; go generate ./... rewrites it\n%s",
			p.page, p.what, diff.Diff("published", asLines(published), "measured", asLines(figures)))
	}
}

func asLines(figures []string) []byte {
	return []byte(strings.TrimSuffix(strings.Join(figures, "\n"), "\n") + "\n")
}

// load reads the page, which must hold the place exactly once.
func (p Place) load() (path, text string, err error) {
	path, err = Path(p.page)
	if err != nil {
		return "", "", err
	}
	saved, err := os.ReadFile(path)
	if err != nil {
		return "", "", err
	}
	text = strings.ReplaceAll(string(saved), "\r\n", "\n")
	if count := len(p.pattern.FindAllStringIndex(text, -1)); count != 1 {
		return "", "", fmt.Errorf("%s must have the %s once, and has it %d times", p.page, p.what, count)
	}
	return path, text, nil
}

// Path finds a file that is named from the root of the module, wherever in it the program runs.
func Path(name string) (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(dir, filepath.FromSlash(name)), nil
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", errors.New(name + " cannot be found from outside the repository")
		}
		dir = parent
	}
}
