package costfile

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/vm"
)

func TestWhatIsWrittenReadsBack(t *testing.T) {
	want := vm.DefaultCosts()
	want.MarkObject, want.SweepFixed = 1234, 0
	var text strings.Builder
	require.NoError(t, Write(&text, want))
	var got vm.Costs
	require.NoError(t, Read(&got, "f", strings.NewReader(text.String())))
	assert.Equal(t, want, got)
	assert.Equal(t, []string{"markObject=1234ps", "sweepFixed=0ps"}, Changes(got))
}

func TestAFileAsPeopleSaveIt(t *testing.T) {
	costs := vm.DefaultCosts()
	const saved = "\ufeffVersion: 2\r\n\r\nMARKOBJECT: 1.001 NS\r\nmarkFixed:\u00a02µs\r\n"
	require.NoError(t, Read(&costs, "f", strings.NewReader(saved)))
	assert.Equal(t, []string{"markFixed=2us", "markObject=1001ps"}, Changes(costs))
}

func TestTheFirstVersionsWholeTableIsTheOMRPreset(t *testing.T) {
	released, err := os.ReadFile("../repotest/testdata/3f427e9/costs.yaml")
	require.NoError(t, err)
	costs := vm.DefaultCosts()
	require.NoError(t, Read(&costs, "f", bytes.NewReader(released)))
	want := vm.OMRCosts()
	want.MarkObject, want.MetronomeMarkObject = 11*vm.Nanosecond, 11*vm.Nanosecond // the file changes this one
	assert.Equal(t, want, costs)
}

func TestAFirstVersionsConstantStillReachesTheCollectorsThatBorrowedIt(t *testing.T) {
	costs := vm.DefaultCosts()
	require.NoError(t, Read(&costs, "f", strings.NewReader("version: 1\nscavengeObject: 7ns")))
	assert.Equal(t, []string{"scavengeObject=7ns", "copyForwardObject=7ns"}, Changes(costs))
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "f:1: want one list",
		"version: 1\n---\nmarkByte: 1ns":      "f:2: want one list",
		"version: 2\n\nmarkByte: [1ns\n":      "f:3: not valid YAML",
		"version: 2: 3":                       "f:1: not valid YAML",
		"%YAML 1.2\n---\nmarkByte: 1s":        "f:3: markByte must be from 0 to",
		"version: 2\nx: 1s":                   `f:2: unknown cost "x" ("sim costs" lists them)`,
		"markByte: 1ns":                       `"version: 2" is missing`,
		"version: 3":                          "f:1: version",
		"version: 1\nmarkObjet: 1ns":          "f:2: unknown cost \"markObjet\"; did you mean markObject?",
		"version: 1\nmarkByte: 5":             "f:2: markByte: \"5\" is not a time",
		"version: 1\nmarkByte: [1ns]":         "f:2: markByte:",
		"version: 1\nmarkByte: 0.5ps":         "whole number of picoseconds",
		"version: 1\nmarkByte: 1ms":           "must be from 0 to",
		"version: 1\nm\x00a\x00":              "f:2: the line holds a NUL byte",
		"# a remark\rversion: 1\rmarkByte: 5": "f:3: markByte:",
		"version: 1\nversion: 1":              "f:2: version is given twice",
		strings.Repeat("#", longestFile+1):    "cannot be over",
	} {
		assert.ErrorContains(t, Read(new(vm.Costs), "f", strings.NewReader(text)), want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("version: 1\nmarkObject: 1.5ns # quick\n")
	f.Add("version: 1\npauseFixed: 1s\n") // beyond the limit of quantumFixed, which borrows it
	f.Fuzz(func(t *testing.T, text string) {
		costs := vm.DefaultCosts()
		if Read(&costs, "f", strings.NewReader(text)) == nil {
			assert.NoError(t, Check(costs))
		}
	})
}
