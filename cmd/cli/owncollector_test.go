package cli_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The collector and the sweep are those of the tutorial's last step.
func TestACollectorInAnotherModuleIsSweptOverItsOwnOption(t *testing.T) {
	page, err := os.ReadFile("../../docs/own-collector.md")
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```go\n(// main.go\n.*?)```\n.*?```sh\ngo run . (.*?)```").FindStringSubmatch(string(page))
	require.NotNil(t, blocks)
	program, sweep := blocks[1], blocks[2]

	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "main.go"), []byte(program), 0o600))
	shell(t, dir, `go mod init example.com/eager && go work init . "$ROOT" && go build -o ownsim`, "ROOT="+root, "GOSUMDB=off")

	assert.NotContains(t, shell(t, dir, "./ownsim "+sweep), "warning")
	pauses := column(t, filepath.Join(dir, "eager", "results.csv"), "pauses")
	require.Len(t, pauses, 3)
	assert.IsDecreasing(t, pauses, "a larger budget means fewer collections")

	const run = "./ownsim -collector eager -workload binary-trees:depth=10 -Xmx16m "
	assert.Contains(t, shell(t, dir, run+"-json -Xmn256k"), `"pauses":`+strconv.Itoa(pauses[0])+",", "it reads the standard option")
	assert.Contains(t, shell(t, dir, run+"-Xgc:collectEvery=1k || true"), "-Xgc:collectEvery=1k: the value must be from 64k")
	assert.Contains(t, shell(t, dir, run+"-Xgc:colectEvery=1m || true"), "did you mean -Xgc:collectEvery=1m?")
	assert.Contains(t, shell(t, dir, run+"-collector nogc -Xgc:collectEvery=1m"), "-Xgc:collectEvery=1m is ignored")
	assert.Contains(t, shell(t, dir, "./ownsim options eager"), "-Xgc:collectEvery=<size>")

	shell(t, dir, run+"-Xgc:collectEvery=1m -events eager.jsonl")
	assert.Contains(t, shell(t, dir, "sim replay eager.jsonl"), "global", "a sim that lacks the collector reads its recordings")
}

func column(t *testing.T, path, name string) (values []int) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	require.NoError(t, err)
	for _, row := range rows[1:] {
		value, err := strconv.Atoi(row[slices.Index(rows[0], name)])
		require.NoError(t, err)
		values = append(values, value)
	}
	return values
}
