package pattern_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/pattern"
)

func sample() []hooks.Event {
	events := []hooks.Event{
		&hooks.PercolateCollect{Reason: 2},
		&hooks.CompactStart{},
		&hooks.ConcurrentKickoff{CommonData: hooks.CommonData{TenureFreeBytes: 2048}},
		&hooks.PercolateCollect{Reason: 8, Stamp: hooks.Stamp{Thread: "worker 1"}},
		&hooks.GCPostCycleEnd{CycleType: hooks.CycleGlobal},
		&hooks.HeapResize{TimeTaken: 1500},
		&hooks.ScavengerBackOut{Value: true},
		&hooks.PercolateCollect{Reason: 2},
		&hooks.CompactStart{},
	}
	for i, e := range events {
		e.At().Time = int64(i)
	}
	return events
}

// Each pattern's answer is the places of the events that match; a failed one matches a prefix.
func matches() map[string][]int64 {
	return map[string][]int64{
		"percolate_collect then COMPACT_START":                                    {0, 1},
		"PERCOLATE_COLLECT during concurrent-mark then COMPACT_START":             {3, 8},
		"PERCOLATE_COLLECT(reason=2) during concurrent-mark":                      nil,
		"PERCOLATE_COLLECT during HEAP_RESIZE..COMPACT_START":                     {7},
		"GC_POST_CYCLE_END during concurrent-mark":                                {4},
		"PERCOLATE_COLLECT times 3":                                               {0, 3, 7},
		"PERCOLATE_COLLECT times 2 without COMPACT_START":                         {3, 7},
		"CONCURRENT_KICKOFF then COMPACT_START without SCAVENGER_BACK_OUT":        {2},
		`PERCOLATE_COLLECT(reason="previous scavenge aborted")`:                   {3},
		"PERCOLATE_COLLECT(thread='worker 1', reason != 2)":                       {3},
		"CONCURRENT_KICKOFF(tenureFreeBytes>=2k)":                                 {2},
		"CONCURRENT_KICKOFF(commonData.tenureFreeBytes>2k)":                       nil,
		"HEAP_RESIZE(timeTaken=1.5ms)":                                            {5},
		"HEAP_RESIZE(timeTaken<1500) | SCAVENGER_BACK_OUT(value=true)":            {6},
		"GC_*CYCLE_END(cycleType=global) then *(time>6) then COMPACT_*(time=8ns)": {4, 7, 8},
	}
}

func TestMatching(t *testing.T) {
	for text, want := range matches() {
		p, err := pattern.Parse(text)
		if !assert.NoError(t, err, text) {
			continue
		}
		m := p.NewMatcher()
		for _, e := range sample() {
			m.Add(e)
		}
		var got []int64
		for _, e := range m.Matched() {
			got = append(got, e.At().Time)
		}
		assert.Equal(t, want, got, text)
		assert.Equal(t, len(want) == len(p), m.Done(), text)
	}
}

func TestAPatternKnowsItsHooksAndText(t *testing.T) {
	p, err := pattern.Parse("MARK_START then MARK_END( time > 1 ,time<=9 ) during system-gc without SWEEP_END")
	require.NoError(t, err)
	assert.ElementsMatch(t, []hooks.ID{hooks.IDMarkStart, hooks.IDMarkEnd, hooks.IDSystemGCStart, hooks.IDSystemGCEnd,
		hooks.IDSweepEnd}, p.Hooks())
	assert.Equal(t, "MARK_END(time>1,time<=9) during system-gc without SWEEP_END", p[1].Text)
	for _, span := range pattern.Spans() {
		_, err := pattern.Parse("MARK_START during " + span.Name)
		assert.NoError(t, err, span.Name)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "the pattern ends where a hook should come",
		"PERCOLATE":                          "did you mean PERCOLATE_COLLECT?",
		"MARK_START MARK_END":                `found "MARK_END" where "then"`,
		"MARK_START during concurent-mark":   "did you mean concurrent-mark?",
		"MARK_START during SWEEP_START":      `".." and the hook that ends the span`,
		"MARK_START without MARK_END":        `"without" needs a step before it`,
		"MARK_START times 0":                 "a number from 1 to 1000",
		"PERCOLATE_COLLECT(reasn=1)":         "did you mean reason?",
		"PERCOLATE_COLLECT(reason)":          "one of = != < <= > >=",
		"PERCOLATE_COLLECT(reason=)":         "a value",
		"PERCOLATE_COLLECT(reason=1":         `"," or ")"`,
		"GC_CYCLE_START(cycleType=scavange)": "did you mean scavenge?",
		"SCAVENGE_END(bytes>0)":              "could be stats.flipped.bytes or stats.tenured.bytes",
		"SCAVENGE_END(cycleEnd=maybe)":       `"maybe" is not a truth value`,
		"INITIALIZED(vmArgs=x)":              "a list cannot be compared",
	} {
		_, err := pattern.Parse(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func FuzzParse(f *testing.F) {
	for text := range matches() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := pattern.Parse(text)
		if err != nil {
			return
		}
		m := p.NewMatcher()
		for _, e := range sample() {
			m.Add(e)
		}
		for i, e := range m.Matched() {
			assert.True(t, p[i].Match(e))
		}
	})
}

func TestLengthsAndStanzas(t *testing.T) {
	at := func(ns int64) hooks.Stamp { return hooks.Stamp{Time: ns} }
	events := []hooks.Event{
		&hooks.ExclusiveAccessAcquire{Stamp: at(100)}, &hooks.ExclusiveAccessRelease{Stamp: at(110)},
		&hooks.ExclusiveAccessAcquire{Stamp: at(500)},
		&hooks.VerboseGCOutput{Stamp: at(520), Text: `<gc-op id="3" type="compact">`},
		&hooks.ExclusiveAccessRelease{Stamp: at(550)},
		&hooks.MetronomeIncrementStart{Stamp: at(600)}, &hooks.MetronomeIncrementEnd{Stamp: at(620)},
	}
	for text, want := range map[string][]int64{
		"pause times 2":                               {110, 550},
		"pause(length>=50ns)":                         {550},
		"pause(length>50ns)":                          nil,
		"pause(length>10ns, length<50ns)":             {620},
		`log('type="comp') during pause then pause`:   {520, 550},
		`log("scavenge") | METRONOME_INCREMENT_START`: {600},
		`pause then pause without log('gc-op')`:       {550, 620},
	} {
		p, err := pattern.Parse(text)
		require.NoError(t, err, text)
		m := p.NewMatcher()
		for _, e := range events {
			m.Add(e)
		}
		var times []int64
		for _, e := range m.Matched() {
			times = append(times, e.At().Time)
		}
		assert.Equal(t, want, times, text)
	}
	for text, want := range map[string]string{
		"pause(size>1)": "only the field length", "pause(length>5)": "not a time",
		"log(gc-op)": "in quotes", "log('(')": "missing closing", "log('a'": "ends where",
	} {
		_, err := pattern.Parse(text)
		assert.ErrorContains(t, err, want, text)
	}
}
