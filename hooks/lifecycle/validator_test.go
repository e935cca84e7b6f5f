package lifecycle_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/lifecycle"
)

// event makes an event whose cycle type, space, flag or thread is the given number.
func event(t *testing.T, name string, variant int) hooks.Event {
	t.Helper()
	id, ok := hooks.Lookup(name)
	require.True(t, ok, name)
	made := id.New()
	switch e := made.(type) {
	case *hooks.GCCycleStart:
		e.CycleType = hooks.CycleType(variant)
	case *hooks.GCCycleEnd:
		e.CycleType = hooks.CycleType(variant)
	case *hooks.GCPostCycleEnd:
		e.CycleType = hooks.CycleType(variant)
	case *hooks.ConcurrentPhaseStart:
		e.ConcurrentStats.CycleType = hooks.CycleType(variant)
	case *hooks.ConcurrentPhaseEnd:
		e.ConcurrentStats.CycleType = hooks.CycleType(variant)
	case *hooks.AllocationFailureCycleStart:
		e.SubSpaceType = hooks.SubSpace(variant)
	case *hooks.ScavengerBackOut:
		e.Value = variant != 0
	case *hooks.ConcurrentBackgroundThreadActivated:
		e.CurrentThread = hooks.ThreadID(variant)
	case *hooks.ConcurrentBackgroundThreadFinished:
		e.CurrentThread = hooks.ThreadID(variant)
	}
	return made
}

// stream reads words of the form HOOK or HOOK:variant.
func stream(t *testing.T, text string) []hooks.Event {
	t.Helper()
	var events []hooks.Event
	for word := range strings.FieldsSeq(text) {
		name, variant, _ := strings.Cut(word, ":")
		number, _ := strconv.Atoi(variant)
		events = append(events, event(t, name, number))
	}
	return events
}

const (
	acquire = " EXCLUSIVE_ACCESS EXCLUSIVE_ACCESS_ACQUIRE "
	release = " EXCLUSIVE_ACCESS_RELEASE "
	opening = " FLUSH_CACHES_FOR_GC GC_CYCLE_START:1 GLOBAL_GC_START GC_INCREMENT_START GLOBAL_GC_INCREMENT_START "
	closing = " GC_CYCLE_END:1 GLOBAL_GC_INCREMENT_END GC_INCREMENT_END GLOBAL_GC_END GC_POST_CYCLE_END:1 "
	global  = opening + "MARK_START MARK_END SWEEP_START SWEEP_END GLOBAL_GC_COLLECT_COMPLETE" + closing
	system  = acquire + "SYSTEM_GC_START" + global + "SYSTEM_GC_END" + release
	marking = " CONCURRENT_KICKOFF" + acquire + "GC_CYCLE_START:1 CONCURRENT_PHASE_START:1" + release
	wakes   = " CONCURRENT_BACKGROUND_THREAD_ACTIVATED"
	sleeps  = " CONCURRENT_BACKGROUND_THREAD_FINISHED"
)

func TestAViolationSaysWhereWhyAndWhatNext(t *testing.T) {
	events := stream(t, acquire+"SYSTEM_GC_START"+opening+"MARK_START MARK_END SWEEP_END")
	err := lifecycle.Check(lifecycle.Options{Collector: "gencon", Fragment: true}, events...)
	require.EqualError(t, err, `seq 11: SWEEP_END is out of order
  rule "body": a global collection marks, may unload classes, sweeps, may compact, and then resizes
  after: GC_CYCLE_START(global) GLOBAL_GC_START GC_INCREMENT_START GLOBAL_GC_INCREMENT_START MARK_START MARK_END
  next could be: SWEEP_START, CLASS_UNLOADING_START`)
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct{ name, collector, events, rule string }{
		{"two system GCs", "optthruput", system + system, ""},
		{"a run cut in mid-cycle", "gencon", marking + wakes + ":1", ""},
		{
			"two background threads", "optavgpause",
			marking + wakes + ":1" + wakes + ":2" + sleeps + ":1" + sleeps + ":2", "",
		},
		{"a background thread woken twice", "optavgpause", marking + wakes + ":1" + wakes + ":1", "background thread"},
		{"a background thread with no cycle", "optavgpause", wakes, "background marking"},
		{"a run cut in mid-pause", "gencon", acquire + "SYSTEM_GC_START", "system"},
		{"a second global cycle", "gencon", marking + system, "concurrent mark"},
		{"another policy's hook", "optthruput", "LOCAL_GC_START", "policy"},
		{"a move outside a compaction", "optthruput", "MOVE_OBJECTS", "moves"},
		{"an allocation inside a pause", "nogc", acquire + "NON_TLH_ALLOCATION", "stopped world"},
		{"a cycle with no trigger", "metronome", "GC_CYCLE_START:1", "trigger"},
		{"a slice with no mark phase", "balanced", "CONCURRENT_PHASE_START:4", "global mark phase"},
		{
			"a textbook collector", "semispace",
			acquire + "GC_CYCLE_START:1 MARK_START MARK_END GC_CYCLE_END:1" + release, "",
		},
		{"a textbook collector's stray end", "semispace", acquire + "MARK_END", "pairs"},
		{"a textbook collector's open pause", "semispace", acquire, "pauses"},
	} {
		err := lifecycle.Check(lifecycle.Options{Collector: c.collector, Fragment: true}, stream(t, c.events)...)
		assert.Equal(t, c.rule, ruleOf(t, err), "%s: %v", c.name, err)
	}
}

func ruleOf(t *testing.T, err error) string {
	t.Helper()
	if err == nil {
		return ""
	}
	var violation *lifecycle.OrderError
	require.ErrorAs(t, err, &violation)
	assert.NotEmpty(t, violation.Expected, "%v", err)
	return violation.Rule
}

func TestAWholeRunNamesItsPolicy(t *testing.T) {
	run := func(policy, rest string) error {
		events := stream(t, "HEAP_NEW INITIALIZED"+rest)
		events[1] = &hooks.Initialized{GCPolicy: "-Xgcpolicy:" + policy}
		return lifecycle.Check(lifecycle.Options{}, events...)
	}
	require.NoError(t, run("gencon", system+"HEAP_DELETE"))
	assert.Equal(t, "run", ruleOf(t, run("gencon", system)))
	assert.Equal(t, "policy", ruleOf(t, run("nogc", system+"HEAP_DELETE")))
}

func TestOmittedHooksMayBeMissing(t *testing.T) {
	omitted, err := hooks.Match("MARK_*", "GC_CYCLE_*")
	require.NoError(t, err)
	options := lifecycle.Options{Collector: "gencon", Fragment: true, Omitted: omitted}
	thinned := strings.NewReplacer(" MARK_START MARK_END", "", "GC_CYCLE_START:1", "", "GC_CYCLE_END:1", "").
		Replace(system)
	require.NoError(t, lifecycle.Check(options, stream(t, thinned)...))
	require.Error(t, lifecycle.Check(options, stream(t, strings.Replace(thinned, "SWEEP_START", "", 1))...))
}

func TestTimeAndAllocationNeverFall(t *testing.T) {
	for rule, first := range map[string]hooks.Stamp{"time": {Time: 1}, "allocation": {Allocated: 1}} {
		events := stream(t, system)
		*events[0].At() = first
		assert.Equal(t, rule, ruleOf(t, lifecycle.Check(lifecycle.Options{Collector: "gencon", Fragment: true}, events...)))
	}
}

func TestSubscribeLeavesOmittedHooksUnhooked(t *testing.T) {
	h := hooks.New()
	v := lifecycle.New(lifecycle.Options{Collector: "gencon", Fragment: true, Omitted: []hooks.ID{hooks.IDObjectRename}})
	v.Subscribe(h)
	assert.False(t, h.ObjectRename.Hooked())
	h.MarkEnd.Fire(hooks.MarkEnd{})
	assert.Equal(t, "pauses", ruleOf(t, v.Err()))
}

// Whatever the catalogue says that a policy fires, its grammar must have a place for.
func TestGrammarsCoverTheCatalogue(t *testing.T) {
	for _, policy := range hooks.IDInitialized.Info().Policies {
		v := lifecycle.New(lifecycle.Options{Collector: policy})
		require.Equal(t, policy, v.Rules())
		for _, info := range hooks.Catalogue() {
			assert.True(t, v.HasPlaceFor(info.ID) || !slices.Contains(info.Policies, policy), "%s under %s",
				info.Short, policy)
		}
	}
}
