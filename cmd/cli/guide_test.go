package cli_test

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/cmd/internal/corpus"
)

const modulePath = "github.com/heapsim/heapsim"

var fromGit = flag.Bool("from-git", false, "fetch heapsim for the guide's Go example from this checkout's last commit, as a user would")

// shell runs a script in a folder, with sim on its path, and returns all that it printed.
func shell(t *testing.T, dir, script string, env ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", "-ec", script)
	command.Dir, command.Env = dir, append(os.Environ(), env...)
	out, err := command.CombinedOutput()
	require.NoError(t, err, "%s\n%s", script, out)
	return string(out)
}

// followGuide does what a page's code blocks say: it saves each that begins with a file's name,
// runs each shell block, and finds each text block in what the last one printed.
func followGuide(t *testing.T, page string) (dir string) {
	t.Helper()
	for _, program := range []string{"sh", "python3"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("the examples need %s", program)
		}
	}
	text, err := os.ReadFile(filepath.Join("../../docs", page))
	require.NoError(t, err)
	dir = t.TempDir()
	var printed string
	for _, block := range regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```").FindAllStringSubmatch(string(text), -1) {
		switch language, code := block[1], block[2]; language {
		case "sh":
			printed = shell(t, dir, code)
		case "text":
			assert.Regexp(t, strings.NewReplacer(" … ", " .*", "…", ".*").Replace(regexp.QuoteMeta(code)), printed)
		case "go", "python":
			if !strings.HasPrefix(code, "// ") && !strings.HasPrefix(code, "# ") {
				continue // an excerpt
			}
			require.NoError(t, os.WriteFile(filepath.Join(dir, strings.Fields(code)[1]), []byte(code), 0o600))
		}
	}
	return dir
}

func TestTheRecordingsPage(t *testing.T) { followGuide(t, "recordings.md") }

func TestTheReadingPage(t *testing.T) { followGuide(t, "reading-logs.md") }

func TestTheConsumersGuide(t *testing.T) {
	dir := followGuide(t, "testing-consumers.md")
	t.Run("manifest commands", func(t *testing.T) { checkManifestCommands(t, filepath.Join(dir, "corpus")) })
	t.Run("another module", func(t *testing.T) {
		root, err := filepath.Abs("../..")
		require.NoError(t, err)
		get := `go work init . "$ROOT"` // which shares the compiled packages with this build
		env := []string{"ROOT=" + root, "MODULE=" + modulePath, "GOSUMDB=off"}
		if *fromGit {
			get = `go mod tidy && go install "$MODULE/cmd/sim@latest" && "$GOBIN/sim" -scenario no-collection`
			env = append(env, gitEnvironment(t, root)...)
		}
		shell(t, dir, "go mod init example.com/counter && "+get, env...)
		shell(t, dir, "go test -c -o counter.test && ./counter.test -test.run BackOut -hooktest.update", env...)
		// A few of the scenarios are enough to show that the subtests work.
		assert.Contains(t, shell(t, dir, "./counter.test -test.v -test.run /back-out"), "--- PASS: TestEveryScenario/scavenger-back-out")
	})
}

// gitEnvironment has the go command clone the module from the checkout, into a cache of its
// own, and take the dependencies from the usual cache.
func gitEnvironment(t *testing.T, root string) []string {
	t.Helper()
	usual := strings.TrimSpace(shell(t, root, "go mod download && go env GOMODCACHE"))
	return []string{
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + root + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + modulePath,
		"GOPRIVATE=" + modulePath, "GOPROXY=file://" + usual + "/cache/download", "GOFLAGS=-modcacherw -trimpath",
		"GOMODCACHE=" + t.TempDir(), "GOBIN=" + t.TempDir(),
	}
}

// checkManifestCommands makes files again in an empty folder: every damaged log, and the cases
// that damage starts from or whose commands differ from the rest.
func checkManifestCommands(t *testing.T, dir string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, corpus.ManifestName))
	require.NoError(t, err)
	var manifest corpus.Manifest
	require.NoError(t, json.Unmarshal(text, &manifest))
	again := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(again, "damaged"), 0o700))
	remake := func(command string, paths ...string) {
		shell(t, again, command+" || test $? = 3")
		for _, path := range paths {
			shell(t, again, `cmp "$FILE" "$CORPUS/$FILE"`, "FILE="+path, "CORPUS="+dir)
		}
	}
	for _, c := range manifest.Cases {
		if c.Name == manifest.Damaged[0].Case || c.Hooks["VERBOSE_GC_OUTPUT"]+c.Hooks["OBJECT_ALLOCATION_SAMPLING"] > 0 {
			for _, file := range []corpus.File{c.Log.File, c.OldLog.File, c.Recording} {
				remake(file.Command, file.Path)
			}
		}
	}
	for _, d := range manifest.Damaged {
		remake(d.Command, d.Files...)
	}
}
