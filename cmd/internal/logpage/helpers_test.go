package logpage_test

import (
	"bytes"
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/cmd/cli"
	"github.com/heapsim/heapsim/cmd/internal/engine"
	"github.com/heapsim/heapsim/cmd/internal/logpage"
)

// TestMain puts the real command on PATH, for the page's answers to be compared with.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sim": func() { cli.Main() }})
}

func sim(t *testing.T, args ...string) string {
	t.Helper()
	var complaints bytes.Buffer
	command := exec.CommandContext(t.Context(), "sim", args...)
	command.Stderr = &complaints
	out, err := command.Output()
	require.NoError(t, err, complaints.String())
	return string(out)
}

// answer has the fields of every operation's reply.
type answer struct {
	Refused string

	Runs    []json.RawMessage
	Reports []struct {
		Summary, Findings json.RawMessage
	}

	Unfit string
	Model json.RawMessage
	Own   struct {
		Policy        string
		Heap, Nursery uint64
	}
	Table    []struct{ Name, Real, Simulated, Difference string }
	Unknowns []struct{ What string }

	Name, Text, Command string
	Summary             json.RawMessage
	Warnings, Notes     []string

	Figures []struct{ Name, Range string }
	Outcome string
}

func ask(t *testing.T, name, search string, body []byte) (a answer) {
	t.Helper()
	query, err := url.ParseQuery(search)
	require.NoError(t, err)
	operations := logpage.Operations()
	operation := operations[slices.IndexFunc(operations, func(o engine.Operation) bool { return o.Name == name })]
	reply := operation.Reply(t.Context(), engine.Request{Query: query, Body: bytes.NewReader(body)})
	require.NoError(t, json.Unmarshal(reply, &a))
	return a
}

// drop sends files as the page does.
func drop(t *testing.T, operation, search string, paths ...string) answer {
	t.Helper()
	query := url.Values{}
	var body []byte
	for _, path := range paths {
		content := read(t, path)
		query.Add("name", path)
		query.Add("size", strconv.Itoa(len(content)))
		body = append(body, content...)
	}
	return ask(t, operation, search+"&"+query.Encode(), body)
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return content
}

func write(t *testing.T, path string, content []byte) {
	t.Helper()
	require.NoError(t, os.WriteFile(path, content, 0o600))
}
