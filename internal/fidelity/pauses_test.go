package fidelity

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
	"github.com/heapsim/heapsim/vm"
)

// span is a pause, or a phase inside one, as an XML log gives it.
type span struct {
	kind string
	ms   float64
}

const wholePause = "whole pause"

// publishedMedian is the median of simulated over measured pause length. It is a finding, not a goal.
const publishedMedian = 0.40

// comparedPhases are the types of gc-op that have measured costs.
var comparedPhases = []string{"scavenge", "mark", "sweep", "compact", "card-cleaning", "rs-scan"}

func spans(t *testing.T, log string) (all []span) {
	t.Helper()
	for decoder := xml.NewDecoder(strings.NewReader(log)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return all
		}
		require.NoError(t, err)
		element, _ := token.(xml.StartElement)
		attributes := map[string]string{}
		for _, a := range element.Attr {
			attributes[a.Name.Local] = a.Value
		}
		kind, length := attributes["type"], attributes["timems"]
		if element.Name.Local == "exclusive-end" {
			kind, length = wholePause, attributes["durationms"]
		} else if element.Name.Local != "gc-op" || !slices.Contains(comparedPhases, kind) {
			continue
		}
		ms, err := strconv.ParseFloat(length, 64)
		require.NoError(t, err)
		all = append(all, span{kind, ms})
	}
}

// timedLog replays the recording with the collector at its normal speed. Where the real program
// was slowed down, so is this one.
func (r recording) timedLog(t *testing.T) string {
	t.Helper()
	costs := vm.DefaultCosts()
	if r.Extra.SlowMutator {
		costs.AllocateObject *= 1000
		costs.AllocateByte *= 1000
	}
	var text bytes.Buffer
	var log *verbose.Log
	_, err := heapsim.Run(t.Context(), heapsim.Config{
		Trace: r.traceFile(t), Options: r.Options, SystemGCBefore: r.Extra.SystemGCBefore, Costs: &costs,
		Subscribe: func(h *hooks.Hooks) { log = verbose.Attach(h, &text, verbose.Options{Format: verbose.XML}) },
	})
	require.NoError(t, err)
	require.NoError(t, log.Close())
	return text.String()
}

// timing compares the lengths of spans that did the same work.
type timing struct {
	measured, simulated float64   // totals, in ms
	ratios              []float64 // simulated / measured
}

func (c *timing) add(measured, simulated float64) {
	const resolution = 0.001 // of the log
	c.measured, c.simulated = c.measured+measured, c.simulated+simulated
	c.ratios = append(c.ratios, max(simulated, resolution)/max(measured, resolution))
}

func (c *timing) percentile(p int) float64 {
	return slices.Sorted(slices.Values(c.ratios))[(len(c.ratios)-1)*p/100]
}

func (c *timing) row(name string) string {
	return fmt.Sprintf("| %s | %d | %.1f | %.1f | %.2f | %.2f | %.2f to %.2f |\n",
		name, len(c.ratios), c.measured, c.simulated, c.simulated/c.measured, c.percentile(50), c.percentile(10), c.percentile(90))
}

const timingColumns = " | Count | Measured, ms | Simulated, ms | Ratio of totals | Median ratio | 10th to 90th percentile |\n|---|--:|--:|--:|--:|--:|--:|\n"

// TestPauseTimes pairs each pause and phase of the repeatable recordings with the simulator's.
// With -table it prints the tables in docs/cost-model.md.
func TestPauseTimes(t *testing.T) {
	if _, err := os.Stat(filepath.Join(*shared, "reference", "omr")); err != nil {
		t.Skipf("no recordings of the real collector: %v", err)
	}
	var recordings []recording
	require.NoError(t, json.Unmarshal([]byte(read(t, "reference", "omr", "scenarios.json")), &recordings))
	byRecording, byKind := "| Recording"+timingColumns, map[string]*timing{}
	for _, r := range slices.DeleteFunc(recordings, func(r recording) bool { return !r.Repeatable }) {
		measured, simulated := spans(t, read(t, "reference", "omr", r.Name+".xml")), spans(t, r.timedLog(t))
		require.Len(t, simulated, len(measured), r.Name)
		var pauses timing
		for i, m := range measured {
			require.Equal(t, m.kind, simulated[i].kind, "%s, span %d", r.Name, i)
			if byKind[m.kind] == nil {
				byKind[m.kind] = &timing{}
			}
			byKind[m.kind].add(m.ms, simulated[i].ms)
			if m.kind == wholePause {
				pauses.add(m.ms, simulated[i].ms)
			}
		}
		byRecording += pauses.row("`" + r.Name + "`")
	}
	require.Contains(t, byKind, wholePause)
	assert.InDelta(t, publishedMedian, byKind[wholePause].percentile(50), 0.03, "docs/cost-model.md is out of date")
	if *printTable {
		fmt.Print(byRecording, "\n| Span", timingColumns)
		for _, kind := range slices.Sorted(maps.Keys(byKind)) {
			fmt.Print(byKind[kind].row(kind))
		}
	}
}
