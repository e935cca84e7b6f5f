package hooktest

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/heapsim/heapsim/hooks"
)

// diffLines is the most of a difference that a failure shows.
const diffLines = 30

// The flag has a prefix because many test packages already declare -update, and a second
// declaration panics.
var update = flag.Bool("hooktest.update", false, "write the files of hooktest.Golden instead of comparing them")

func updating() bool {
	own := flag.Lookup("update")
	return *update || own != nil && own.Value.String() == "true"
}

// Golden asserts that text is what the file holds, apart from CR LF line ends. Under
// "go test -hooktest.update", or the test package's own -update flag, it writes the file.
func Golden(t testing.TB, path, text string) bool {
	t.Helper()
	if updating() {
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, []byte(text), 0o666))
		return true
	}
	want, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		t.Errorf("hooktest: %s does not exist; go test -hooktest.update writes it", path)
		return false
	}
	must(t, err)
	plain := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
	lines := slices.Collect(strings.Lines(string(diff.Diff(path, plain(want), "got", plain([]byte(text))))))
	if len(lines) == 0 {
		return true
	}
	if more := len(lines) - diffLines; more > 0 {
		lines = append(lines[:diffLines], fmt.Sprintf("… and %d more lines\n", more))
	}
	t.Errorf("hooktest: %s differs; go test -hooktest.update rewrites it\n%s", path, strings.Join(lines[1:], ""))
	return false
}

// Transcript gives the events as text for [Golden], one to a line with its non-zero fields.
// Names or globs narrow it to some hooks.
func Transcript(t testing.TB, events []hooks.Event, onlyHooks ...string) string {
	t.Helper()
	ids, err := hooks.Match(onlyHooks...)
	must(t, err)
	var text strings.Builder
	for _, e := range events {
		if len(ids) == 0 || slices.Contains(ids, e.ID()) {
			fmt.Fprintln(&text, e)
		}
	}
	return text.String()
}
