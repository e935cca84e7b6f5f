package repotest

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var writeSurface = flag.String("write-surface", "", "at a release, write what the command offers to this file")

// surface is all that a script can depend on in the command, as a set of lines such as "flag sweep -out".
type surface struct {
	*testing.T
	facts map[string]bool
	dir   string
}

func (s *surface) add(words ...string) { s.facts[strings.Join(words, " ")] = true }

// firstGroups returns what the pattern's group matches in each line.
func firstGroups(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile("(?m)"+pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func (s *surface) addEach(kind, pattern, text string) {
	for _, name := range firstGroups(pattern, text) {
		s.add(kind, name)
	}
}

// addJSON adds the path and the type of every field in some JSON documents.
func (s *surface) addJSON(output, text string) {
	documents := json.NewDecoder(strings.NewReader(text))
	for documents.More() {
		var value any
		require.NoError(s, documents.Decode(&value), output)
		s.addFields(output, "", value)
	}
}

func (s *surface) addFields(output, path string, value any) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for key, member := range value {
			if key == strings.ToUpper(key) {
				key = "*" // a hook's name, which is data here
			}
			s.addFields(output, path+"."+key, member)
		}
	case []any:
		for _, element := range value {
			s.addFields(output, path+"[]", element)
		}
	default:
		s.add("json", output, path, fmt.Sprintf("%T", value))
	}
}

func (s *surface) addColumns(output, path string) {
	header, _, _ := strings.Cut(readFile(s.T, path), "\n")
	for column := range strings.SplitSeq(strings.TrimSpace(header), ",") {
		s.add("column", output, column)
	}
}

func (s *surface) readCommands() {
	const flagLine = `^  (-[a-z][a-z-]*)`
	help, subcommands, _ := strings.Cut(sim(s.T, "-help"), "\nSubcommands")
	s.addEach("flag", flagLine, help)
	for _, name := range firstGroups(`^  ([a-z]+) `, subcommands) {
		s.add("subcommand", name)
		s.addEach("flag "+name, flagLine, sim(s.T, "help", name))
	}
}

func (s *surface) readNames() {
	for _, kind := range []string{"collector", "workload", "scenario", "hook"} {
		listing := sim(s.T, kind+"s", "-json")
		s.addJSON(kind+"s", listing)
		var items []struct {
			Name string
			Keys []struct{ Name string }
		}
		require.NoError(s, json.Unmarshal([]byte(listing), &items))
		for _, item := range items {
			s.add(kind, item.Name)
			for _, key := range item.Keys {
				s.add(kind, item.Name, key.Name)
			}
		}
	}
	s.addEach("option", `(?:^  |\s)(-(?:X|verbose)[\w:+=-]*\w)`, sim(s.T, "options"))
	s.addEach("cost", `^(\w+):`, sim(s.T, "costs"))
	s.addEach("damage", `^  ([a-z][a-z-]*)  `, sim(s.T, "help", "damage"))
}

// smallRun has requests, so that every metric applies to it.
var smallRun = []string{"-workload", "lru:live=2m,requests=2000,keys=20000"}

func (s *surface) readRunOutputs() {
	path := func(name string) string { return filepath.Join(s.dir, name) }
	s.addJSON("summary", sim(s.T, slices.Concat(smallRun, []string{
		"-Xmx8m", "-json", "-oracle", "-metrics", path("metrics"), "-events", path("events"), "-log", path("log"),
	})...))
	s.addJSON("metrics", readFile(s.T, path("metrics")))
	lines := slices.Collect(strings.Lines(readFile(s.T, path("events"))))
	s.addJSON("recording-header", lines[0])
	s.addJSON("recording-event", lines[1])
	s.addJSON("recording-trailer", lines[len(lines)-1])

	sim(s.T, "damage", "cut-line", path("log"), "-out", path("damaged"), "-expected", path("expected"))
	s.addJSON("damage", readFile(s.T, path("expected")))
	sim(s.T, "corpus", "-scenarios", "system-gc", "-out", path("corpus"))
	s.addJSON("corpus-manifest", readFile(s.T, path("corpus/manifest.json")))
	s.addJSON("corpus-answers", readFile(s.T, path("corpus/system-gc.expected.json")))
}

func (s *surface) readExperimentOutputs() {
	s.addJSON("minheap", sim(s.T, slices.Concat([]string{"minheap", "-json", "-step", "1m"}, smallRun)...))
	sweep := filepath.Join(s.dir, "sweep")
	sim(s.T, slices.Concat([]string{"sweep", "-out", sweep, "-collectors", "gencon", "-heaps", "8m", "-oracle"}, smallRun)...)
	s.addJSON("experiment", readFile(s.T, filepath.Join(sweep, "experiment.json")))
	s.addColumns("results.csv", filepath.Join(sweep, "results.csv"))
	s.addColumns("summary.csv", filepath.Join(sweep, "summary.csv"))
}

// readPayloads adds the fields of every event, from the recording's schema.
func (s *surface) readPayloads() {
	var schema any
	require.NoError(s, json.Unmarshal([]byte(sim(s.T, "validate", "-schema")), &schema))
	for name, definition := range schema.(map[string]any)["$defs"].(map[string]any) {
		fields, _ := definition.(map[string]any)["properties"].(map[string]any)
		for field := range fields {
			s.add("payload", name, field)
		}
	}
}

func (s *surface) readRoutes() {
	server := simCommand(s.T, "serve", "-port", "0")
	out, err := server.StdoutPipe()
	require.NoError(s, err)
	require.NoError(s, server.Start())
	defer func() {
		assert.NoError(s, server.Process.Kill())
		_ = server.Wait() // it was killed
	}()
	greeting, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(s, err)
	address := firstGroups(`(http://127\.0\.0\.1:\d+)`, greeting)[0]

	get := func(route string) string {
		response, err := http.Get(address + route)
		require.NoError(s, err)
		body, err := io.ReadAll(response.Body)
		require.NoError(s, err)
		require.NoError(s, response.Body.Close())
		require.Equal(s, http.StatusOK, response.StatusCode, "%s: %s", route, body)
		s.add("route", route)
		return string(body)
	}
	get("/")
	s.addJSON("playground", get("/run?workload=demo&collector=gencon&heap=8m&nursery=2m&live=1m&rate=500m&time=20ms"))
	// Only a longer run has notes about what its page left out.
	s.addJSON("playground", get("/run?workload=demo&collector=gencon&heap=8m&nursery=2m&live=1m&rate=500m&time=100ms"))
	// The payloads that one run happens to show are covered by the schema. How the page draws its charts is its own affair.
	maps.DeleteFunc(s.facts, func(fact string, _ bool) bool {
		return strings.Contains(fact, ".pauses[].detail.") || strings.Contains(fact, ".charts[].svg")
	})
}

func TestTheReleasedCommandStillOffersAllThatItDid(t *testing.T) {
	s := &surface{T: t, facts: map[string]bool{}, dir: t.TempDir()}
	s.readCommands()
	s.readNames()
	s.readRunOutputs()
	s.readExperimentOutputs()
	s.readPayloads()
	s.readRoutes()
	if *writeSurface != "" {
		lines := slices.Sorted(maps.Keys(s.facts))
		require.NoError(t, os.WriteFile(*writeSurface, []byte(strings.Join(lines, "\n")+"\n"), 0o644))
	}

	var lost []string
	for line := range strings.Lines(readFile(t, filepath.Join("testdata", release, "surface.txt"))) {
		if fact := strings.TrimSpace(line); !s.facts[fact] {
			lost = append(lost, fact)
		}
	}
	assert.Empty(t, lost, "release %s offered these", release)
}
