package fidelity

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/figures"
	"github.com/heapsim/heapsim/verbose"
	"github.com/heapsim/heapsim/vm"
)

// span is a pause, or a phase inside one, as an XML log gives it.
type span struct {
	kind string
	ms   float64
}

const wholePause = "whole pause"

// comparedPhases are the types of gc-op that have measured costs.
var comparedPhases = []string{"scavenge", "mark", "sweep", "compact", "card-cleaning", "rs-scan"}

func spans(t *testing.T, log string) (all []span) {
	t.Helper()
	decoder := xml.NewDecoder(strings.NewReader(log))
	for {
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

var (
	pauseLength = regexp.MustCompile(`<exclusive-end [^>]*durationms="([\d.]+)"`)
	// pauseInterval is from the start of one pause to the start of the next.
	pauseInterval = regexp.MustCompile(`<exclusive-start [^>]*intervalms="([\d.]+)"`)
)

// loggedTimes is how long the program of an XML log was paused, and how long it ran up to its last pause.
func loggedTimes(t *testing.T, log string) (pausedMs, runningMs float64) {
	t.Helper()
	sum := func(pattern *regexp.Regexp) (total float64) {
		for _, match := range pattern.FindAllStringSubmatch(log, -1) {
			ms, err := strconv.ParseFloat(match[1], 64)
			require.NoError(t, err)
			total += ms
		}
		return total
	}
	pausedMs = sum(pauseLength)
	runningMs = sum(pauseInterval) - pausedMs
	require.Positive(t, runningMs)
	return pausedMs, runningMs
}

// timedLog replays the recording with the costs that were fitted to the bare collector. Where the real program
// was slowed down, so is this one.
func (r recording) timedLog(t *testing.T) string {
	t.Helper()
	costs := vm.OMRCosts()
	if r.Extra.SlowMutator {
		costs.AllocateObject *= 1000
		costs.AllocateByte *= 1000
	}
	var text bytes.Buffer
	var log *verbose.Log
	config := r.config(t)
	config.Costs = &costs
	config.Subscribe = func(h *hooks.Hooks) { log = verbose.Attach(h, &text, verbose.Options{Format: verbose.XML}) }
	_, err := heapsim.Run(t.Context(), config)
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
	const resolution = 0.001 // of the log, in ms
	c.measured += measured
	c.simulated += simulated
	c.ratios = append(c.ratios, max(simulated, resolution)/max(measured, resolution))
}

func (c *timing) percentile(p int) float64 {
	return slices.Sorted(slices.Values(c.ratios))[(len(c.ratios)-1)*p/100]
}

func (c *timing) ratioOfTotals() float64 { return c.simulated / c.measured }

func ratio(value float64) string { return fmt.Sprintf("%.2f", value) }

func timingTable(subject string) *figures.Table {
	return figures.NewTable(1,
		subject, "Count", "Measured, ms", "Simulated, ms", "Ratio of totals", "Median ratio", "10th to 90th percentile")
}

func (c *timing) addRow(table *figures.Table, name string) {
	table.Add(name, len(c.ratios), fmt.Sprintf("%.1f", c.measured), fmt.Sprintf("%.1f", c.simulated),
		ratio(c.ratioOfTotals()), ratio(c.percentile(50)), ratio(c.percentile(10))+" to "+ratio(c.percentile(90)))
}

// TestPauseTimes pairs each pause and phase of the repeatable recordings with the simulator's.
// The ratios are findings, not goals: the test holds the docs to them.
func TestPauseTimes(t *testing.T) {
	byKind := map[string]*timing{}
	for _, r := range loadRecordings(t) {
		if !r.Repeatable {
			continue
		}
		measured := spans(t, read(t, r.Name+".xml"))
		simulated := spans(t, r.timedLog(t))
		require.Len(t, simulated, len(measured), r.Name)
		for i, m := range measured {
			require.Equal(t, m.kind, simulated[i].kind, "%s, span %d", r.Name, i)
			if byKind[m.kind] == nil {
				byKind[m.kind] = &timing{}
			}
			byKind[m.kind].add(m.ms, simulated[i].ms)
		}
	}
	require.Len(t, byKind, len(comparedPhases)+1)
	kindTable := timingTable("Span")
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		byKind[kind].addRow(kindTable, kind)
	}
	figures.Block(costPage, "pauses-by-span").Check(t, kindTable.String())
	assert.Less(t, byKind[wholePause].percentile(50), 1.0, "reword the conclusion in "+costPage)
}
