package hooktest_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/hooktest"
)

// A consumer's own flag must not clash with the package's.
var update = flag.Bool("update", false, "unused but by TestGolden")

// spy takes the failures that are meant for a test.
type spy struct {
	testing.TB
	said strings.Builder
}

func (s *spy) Errorf(format string, args ...any) { fmt.Fprintf(&s.said, format, args...) }

func (s *spy) Fatalf(format string, args ...any) {
	s.Errorf("fatal: "+format, args...)
	runtime.Goexit()
}

// failure returns what a check reports, having made sure that it also returns false.
func failure(t *testing.T, check func(testing.TB) bool) string {
	t.Helper()
	s, done, passed := &spy{TB: t}, make(chan struct{}), false
	go func() {
		defer close(done)
		passed = check(s)
	}()
	<-done
	assert.False(t, passed)
	return s.said.String()
}

func sample() []hooks.Event {
	return []hooks.Event{&hooks.MarkStart{}, &hooks.PercolateCollect{Reason: 2}, &hooks.CompactStart{}}
}

func TestRecordKeepsChattyHooksOnRequest(t *testing.T) {
	heard := 0
	config := heapsim.Config{Workload: "mixed:live=256k,total=2m", Options: []string{"-Xmx4m"},
		Subscribe: func(h *hooks.Hooks) {
			h.CacheRefreshed.Subscribe(func(*hooks.CacheRefreshed) { heard++ })
		}}
	run := hooktest.Record(t, config)
	require.Positive(t, heard)
	require.Positive(t, run.Scavenges)
	assert.Len(t, hooktest.All[hooks.ScavengeEnd](run.Events), int(run.Scavenges))
	assert.Len(t, run.Stats.Pauses, int(run.Pauses))
	assert.Empty(t, hooktest.All[hooks.CacheRefreshed](run.Events))

	want := heard
	assert.Len(t, hooktest.All[hooks.CacheRefreshed](hooktest.Record(t, config, "cache_*").Events), want)
	said := failure(t, func(t testing.TB) bool { return hooktest.Record(t, heapsim.Config{Collector: "gencom"}) != nil })
	assert.Contains(t, said, "fatal: hooktest: unknown collector")
}

func TestOrderAssertions(t *testing.T) {
	reason := func(want hooks.PercolateReason) hooktest.Step {
		return hooktest.Where(func(e *hooks.PercolateCollect) bool { return e.Reason == want })
	}
	mark, compact := hooktest.Any[hooks.MarkStart](), hooktest.Any[hooks.CompactStart]()
	assert.True(t, hooktest.InOrder(t, sample(), mark, reason(2), compact))
	assert.True(t, hooktest.Match(t, sample(), "MARK_START then COMPACT_START"))
	assert.True(t, hooktest.NoMatch(t, sample(), "MARK_START then COMPACT_START without PERCOLATE_COLLECT"))

	assert.Equal(t, `hooktest: no event matches step 2 of 3: PERCOLATE_COLLECT where the condition holds
  after: 0s "" MARK_START
  not matching: 0s "" PERCOLATE_COLLECT reason="insufficient remaining tenure space"`,
		failure(t, func(t testing.TB) bool { return hooktest.InOrder(t, sample(), mark, reason(8), compact) }))
	for pattern, want := range map[string]string{
		"COMPACT_START then MARK_START": "that hook fired only earlier",
		"CACHE_CLEARED":                 "Record keeps it only on request",
		"MARK_STAR":                     "did you mean MARK_START?",
	} {
		assert.Contains(t, failure(t, func(t testing.TB) bool { return hooktest.Match(t, sample(), pattern) }), want)
	}
	assert.Contains(t, failure(t, func(t testing.TB) bool { return hooktest.NoMatch(t, sample(), "COMPACT_START") }),
		"found: ")
}

func TestHandBuiltSequences(t *testing.T) {
	acquire, release := &hooks.ExclusiveAccessAcquire{}, &hooks.ExclusiveAccessRelease{}
	start, end := &hooks.ScavengeStart{}, &hooks.ScavengeEnd{}
	assert.True(t, hooktest.Valid(t, "gencon", &hooks.ExclusiveAccess{}, acquire, release))
	assert.True(t, hooktest.ValidSubset(t, "gencon", acquire, start, end, release))
	for name, check := range map[string]func(testing.TB) bool{
		"hooks left out": func(t testing.TB) bool { return hooktest.Valid(t, "gencon", acquire, start, end, release) },
		"half a pair":    func(t testing.TB) bool { return hooktest.ValidSubset(t, "gencon", acquire, end, release) },
		"outside the pause": func(t testing.TB) bool {
			return hooktest.ValidSubset(t, "gencon", acquire, release, start, end)
		},
		"another policy's": func(t testing.TB) bool {
			return hooktest.ValidSubset(t, "optthruput", acquire, start, end, release)
		},
	} {
		assert.Contains(t, failure(t, check), "next could be", name)
	}
	assert.Contains(t, failure(t, func(t testing.TB) bool { return hooktest.Valid(t, "gencom") }), "did you mean gencon?")
}

func TestReplayHandsOutCopies(t *testing.T) {
	events := sample()
	hooktest.Replay(events,
		func(h *hooks.Hooks) { h.PercolateCollect.Subscribe(func(e *hooks.PercolateCollect) { e.Reason = 9 }) })
	assert.Equal(t, sample(), events)
}

func TestGolden(t *testing.T) {
	if flag.Lookup("hooktest.update").Value.String() == "true" {
		t.Skip("nothing can differ while files are being updated")
	}
	path := filepath.Join(t.TempDir(), "testdata", "golden.txt")
	text := hooktest.Transcript(t, sample(), "MARK_*", "COMPACT_START")
	require.Equal(t, "0s \"\" MARK_START\n0s \"\" COMPACT_START\n", text)
	golden := func(text string) func(testing.TB) bool {
		return func(t testing.TB) bool { return hooktest.Golden(t, path, text) }
	}
	assert.Contains(t, failure(t, golden(text)), "does not exist; go test -hooktest.update writes it")

	*update = true
	golden(text)(t)
	*update = false
	assert.True(t, golden(text)(t))
	assert.Contains(t, failure(t, golden(strings.Replace(text, "COMPACT", "SWEEP", 1))),
		"-0s \"\" COMPACT_START\n+0s \"\" SWEEP_START\n")
	assert.Less(t, strings.Count(failure(t, golden(strings.Repeat("x\n", 1000))), "\n"), 40)

	require.NoError(t, os.WriteFile(path, []byte(strings.ReplaceAll(text, "\n", "\r\n")), 0o600))
	assert.True(t, golden(text)(t))
}
