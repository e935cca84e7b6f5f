package verbose_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/reference"
)

func realPaths(t *testing.T, globs ...string) (paths []string) {
	for _, glob := range globs {
		found, err := filepath.Glob(filepath.Join(reference.Path(t, "reference"), glob))
		require.NoError(t, err)
		require.NotEmpty(t, found)
		paths = append(paths, found...)
	}
	return paths
}

func TestTheEventsReadFromARealLogAreAmongThoseThatTheVMFired(t *testing.T) {
	for _, path := range realPaths(t, "openj9/runs/*.xml.gz") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			run := readOne(t, readLog(t, path))
			assert.NoError(t, run.order())
			fired := strings.Split(readLog(t, strings.Replace(path, ".xml", ".hooks", 1)), "\n")
			if strings.Contains(path, "bal-threads") {
				// Once in this run, a background thread's event reached the log before another thread's, and the recorder after.
				ends := slices.DeleteFunc(slices.Clone(run.events), func(e hooks.Event) bool { return !endsPhase(e) })
				requireAmong(t, ends, fired, differFromRecorded)
				run.events = slices.DeleteFunc(run.events, endsPhase)
			}
			requireAmong(t, run.events, fired, differFromRecorded)
		})
	}
}

func endsPhase(e hooks.Event) bool { return e.ID() == hooks.IDConcurrentPhaseEnd }

// differFromRecorded takes a line of the real VM's recording, which has the payload's own fields under their last names.
func differFromRecorded(read told, line string) (sameHook bool, differing []string) {
	name, rest, _ := strings.Cut(line, " ")
	if id, known := hooks.Lookup(name); !known || id != read.hook {
		return false, nil
	}
	recorded := map[string]string{}
	for word := range strings.FieldsSeq(rest) {
		key, value, _ := strings.Cut(word, "=")
		recorded[key] = value
	}
	for path, value := range read.fields {
		want, found := recorded[path[strings.LastIndex(path, ".")+1:]]
		value = strings.ReplaceAll(value, " ", "_")
		cutToMicroseconds := len(want) > 3 && value == want[:len(want)-3]+"000" || len(want) <= 3 && value == "0"
		isTime := strings.HasSuffix(path, "Time") || path == "duration" || path == "cleanUpClassLoaders"
		if found && value != want && (!isTime || !cutToMicroseconds) {
			differing = append(differing, fmt.Sprintf("%s: %s, not %s", path, value, want))
		}
	}
	return true, differing
}

func TestEveryRealLogGivesItsOwnPauses(t *testing.T) {
	for _, path := range realPaths(t, "logs/*.log", "logs/*.txt", "omr/*.xml", "openj9/*/*.xml.gz") {
		log := readLog(t, path)
		count, total := readOne(t, log).pauses()
		wantCount, wantTotal := ownPauses(t, log)
		assert.Equal(t, wantCount, count, path)
		assert.Equal(t, wantTotal, total, path)
	}
}
