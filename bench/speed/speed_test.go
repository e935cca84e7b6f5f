package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/figures"
	"github.com/heapsim/heapsim/internal/tracegen"
)

// turnsVariable makes the test binary stand in for sim. It adds the name that it was run by to the
// file that the variable names, and the one named "large" takes more memory and reports more pauses.
const turnsVariable = "HEAPSIM_SPEED_TEST_TURNS"

func TestMain(m *testing.M) {
	turns := os.Getenv(turnsVariable)
	if turns == "" {
		os.Exit(m.Run())
	}
	name := filepath.Base(os.Args[0])
	before, _ := os.ReadFile(turns) // the first turn makes the file
	exitOn(os.WriteFile(turns, fmt.Append(before, name+" "), 0o600), exitFailed)
	if name == "large" {
		fmt.Printf(`{"pauses":%d}`, len(strings.Repeat("x", 512*mib)))
	} else {
		fmt.Print(`{"pauses":1}`)
	}
}

// standIns returns a bench whose two builds are stand-ins of these names, and the file of their turns.
func standIns(t *testing.T, sim, otherSim string) (b *bench, out *strings.Builder, turns string) {
	self, err := os.Executable()
	require.NoError(t, err)
	dir := t.TempDir()
	out = &strings.Builder{}
	b = &bench{out: out, repeats: 2, sim: filepath.Join(dir, sim), otherSim: filepath.Join(dir, otherSim), shared: dir}
	if err := errors.Join(os.Symlink(self, b.sim), os.Symlink(self, b.otherSim)); err != nil {
		t.Skip(err)
	}
	turns = filepath.Join(dir, "turns")
	t.Setenv(turnsVariable, turns)
	return b, out, turns
}

func (b *bench) planAndRun(t *testing.T, names ...string) error {
	chosen, err := b.plan(names)
	require.NoError(t, err)
	return b.runAll(chosen)
}

func TestTwoBuildsTakeTurns(t *testing.T) {
	b, out, turns := standIns(t, "small", "large")
	require.NoError(t, b.planAndRun(t, "threads"))
	taken, err := os.ReadFile(turns)
	require.NoError(t, err)
	assert.Equal(t, "small large small large ", string(taken))
	assert.Regexp(t, `threads, CPU time +0\.\d\d .* least of 2\n`, out.String())
	assert.Regexp(t, `threads, peak memory +(0\.\d\d .* MiB / 5\d\d MiB|skipped)`, out.String())
	assert.Contains(t, out.String(), "the summaries differ")
}

func TestEveryComparisonRuns(t *testing.T) {
	b, out, _ := standIns(t, "one", "other")
	b.repeats = 1
	require.NoError(t, b.planAndRun(t))
	assert.Equal(t, len(heapsim.Collectors())+2, strings.Count(out.String(), ", CPU time"))
	assert.Regexp(t, `replay +skipped`, out.String(), "there is no generator of traces")
	assert.NotContains(t, out.String(), "the summaries differ")
}

func TestAPeakIsJudgedInGiB(t *testing.T) {
	b, out, _ := standIns(t, "large", "other")
	b.table = newTable()
	require.NoError(t, b.judgePeak(t.Context(), "half", b.simulation(), 0.25))
	assert.Regexp(t, `half +(0\.5\d .* MISSED +0 global collections|skipped)`, out.String())
}

// A log that this program held would count into the peak memory of every later child.
func TestALogIsCheckedWithoutBeingHeld(t *testing.T) {
	const pause, pauses = "<exclusive-end id=\"1\" />\n", 200_000
	path := filepath.Join(t.TempDir(), "gc.xml")
	require.NoError(t, os.WriteFile(path, []byte(strings.Repeat(pause, pauses)), 0o600))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	size, err := checkAllRead(path, cost{output: fmt.Appendf(nil, `{"pauses":%d}`, pauses)})
	runtime.ReadMemStats(&after)
	require.NoError(t, err)
	assert.Equal(t, len(pause)*pauses, size)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(size/4))

	_, err = checkAllRead(path, cost{output: []byte(`{"pauses":1}`)})
	assert.ErrorContains(t, err, "found 1 of 200000 pauses")
}

// inCopyOfThePage moves the test to a module that holds only the page, as if measured on that machine.
func inCopyOfThePage(t *testing.T, machine string) {
	path, err := figures.Path(page)
	require.NoError(t, err)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("go.mod", nil, 0o600))
	require.NoError(t, os.Mkdir(filepath.Dir(page), 0o700))
	require.NoError(t, os.WriteFile(page, text, 0o600))
	require.NoError(t, machineBlock.Write(machine))
}

func published(t *testing.T, place figures.Place) string {
	t.Helper()
	text, err := place.Read()
	require.NoError(t, err)
	return text[0]
}

func TestUpdateRewritesTheChosenTables(t *testing.T) {
	b, _, _ := standIns(t, "one", "other")
	b.otherSim = ""
	b.update = true
	inCopyOfThePage(t, describeMachine())
	trees := published(t, figures.Block(page, "trees"))
	require.NoError(t, b.planAndRun(t, "sweep", "replay"))
	assert.Regexp(t, `2 jobs / 1 \| .* least of 2 \|`, published(t, figures.Block(page, "sweep")))
	replay := published(t, figures.Block(page, "replay"))
	assert.Contains(t, replay, "not measured")
	assert.NotContains(t, replay, b.shared)
	assert.Equal(t, trees, published(t, figures.Block(page, "trees")))
}

func TestThePageNeverMixesMachines(t *testing.T) {
	inCopyOfThePage(t, "Measured on another.\n")
	b := &bench{repeats: 1, update: true}
	_, err := b.plan([]string{"trees"})
	assert.ErrorContains(t, err, "every check")
	_, err = b.plan(nil)
	require.NoError(t, err)
	require.NoError(t, publish(nil, describeMachine()))
	_, err = b.plan([]string{"trees"})
	assert.NoError(t, err)
}

// The README gives two limits as facts, so the page must show them kept.
func TestTheReadmeAgreesWithThePage(t *testing.T) {
	var percent, ratio float64
	_, err := fmt.Sscanf(published(t, figures.Phrase("README.md", "under … of the CPU time")), "%g%%", &percent)
	require.NoError(t, err)
	_, row, _ := strings.Cut(published(t, figures.Block(page, "trees")), "least of ")
	_, err = fmt.Sscanf(row, "%d | %g", new(int), &ratio)
	require.NoError(t, err)
	assert.Less(t, 100*ratio, percent)

	assert.Equal(t, fmt.Sprint(hugeGiB), published(t, figures.Phrase("README.md", "in under … GiB")))
	table := published(t, figures.Block(page, "huge"))
	assert.Contains(t, table, fmt.Sprintf("at most %v: met", hugeGiB))
	assert.NotContains(t, table, missed, "README.md says that this goal is met")
}

func TestTheGoProgramMakesTheSameNodes(t *testing.T) {
	for _, depth := range []int{4, 7, 10} {
		result, err := runLogged(t.Context(), heapsim.Config{Workload: treesWorkload(depth)})
		require.NoError(t, err)
		assert.Equal(t, result.AllocatedObjects, goTrees(depth), "depth %d", depth)
	}
}

func TestNoCollectorAllocatesForEachObject(t *testing.T) {
	for _, c := range heapsim.Collectors() {
		allocations, objects, err := countAllocations(c.Name, 14)
		require.NoError(t, err)
		assert.Less(t, 1000*allocations, mostAllocations*objects, c.Name)
	}
}

func TestAFigureAboveItsGoalIsMissed(t *testing.T) {
	var out strings.Builder
	b := &bench{out: &out, repeats: 3, table: newTable()}
	b.compareTime("even", time.Second, 2*time.Second, 0.5)
	b.compareTime("free", time.Hour, time.Second, noGoal)
	b.judgeMiB("no peak", 0, 1, "")
	b.compareMemory("unknown", 0, 0, 1)
	assert.Zero(t, b.goalsMissed)
	b.compareMemory("over", 3*mib, 2*mib, sameMemory)
	assert.Equal(t, 1, b.goalsMissed)
	assert.Regexp(t, `even +0.50 .* met .*\n.*\n +no peak +skipped.*\n +unknown +skipped.*\n +over +1.50 .* MISSED +3 MiB / 2 MiB`,
		out.String())
	assert.Contains(t, b.table.String(), "| over | 3 MiB / 2 MiB, least of 3 | 1.50 | at most 1.1: MISSED |\n")
}

func TestChoosingChecks(t *testing.T) {
	chosen, err := choose("check", []string{"Replay"}, goalChecks)
	require.NoError(t, err)
	require.Len(t, chosen, 1)
	assert.Equal(t, "replay", chosen[0].name)
	_, err = choose("check", []string{"tress"}, goalChecks)
	assert.ErrorContains(t, err, "did you mean trees")
}

func TestBadFlagsAreRefusedBeforeAnyRun(t *testing.T) {
	absent := filepath.Join(t.TempDir(), "sim")
	for want, b := range map[string]*bench{
		"-repeats":        {},
		"-sim: ":          {repeats: 1, sim: absent},
		"-against: ":      {repeats: 1, otherSim: absent},
		"-update cannot ": {repeats: 1, otherSim: os.Args[0], update: true},
	} {
		_, err := b.plan(nil)
		assert.ErrorContains(t, err, want)
	}
}

func benchmark(b *testing.B, config heapsim.Config) {
	b.ReportAllocs()
	var objects uint64
	for b.Loop() {
		result, err := runLogged(b.Context(), config)
		require.NoError(b, err)
		objects += result.AllocatedObjects
	}
	b.ReportMetric(float64(b.Elapsed())/float64(objects), "ns/object")
}

func BenchmarkTrees(b *testing.B) {
	for _, c := range heapsim.Collectors() {
		b.Run(c.Name, func(b *testing.B) {
			workload := treesWorkload(treeDepth)
			benchmark(b, heapsim.Config{Collector: c.Name, Workload: workload, Options: treesHeap(c.Name)})
		})
	}
}

func BenchmarkGoTrees(b *testing.B) {
	var nodes uint64
	for b.Loop() {
		nodes += goTrees(treeDepth)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(nodes), "ns/object")
}

func BenchmarkWorkloads(b *testing.B) {
	for _, name := range []string{"demo", "gcbench", "splay", "lru", "lifetimes", "mixed", "fragmenter"} {
		b.Run(name, func(b *testing.B) { benchmark(b, heapsim.Config{Workload: name}) })
	}
}

func BenchmarkReplay(b *testing.B) {
	trace, err := tracegen.File(b.Context(), "../../../shared", replayTrace...)
	if errors.Is(err, tracegen.ErrUnavailable) {
		b.Skip(err)
	}
	require.NoError(b, err)
	benchmark(b, heapsim.Config{Trace: trace, Options: replayOptions})
}
