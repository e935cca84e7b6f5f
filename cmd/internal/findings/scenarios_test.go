package findings_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
)

// verdicts has the findings that a scenario should get, and why. It and plainlyHealthy are model-labelled.
var verdicts = map[string]struct{ kinds, why string }{
	"survivor-overflow":                  {"early-tenuring", "survivors outgrow survivor space in nearly half of the scavenges"},
	"tenure-grows-in-scavenge":           {"percolation", "two scavenges give way while tenure grows"},
	"scavenger-back-out":                 {"back-out percolation compaction", "an array fits nowhere, and the global collection compacts for it"},
	"forced-back-out":                    {"back-out percolation", "every third scavenge is undone, and then percolates"},
	"gencon-out-of-memory":               {"out-of-memory leak excessive-gc percolation compaction", "a leak fills tenure and the nursery"},
	"percolate-insufficient-tenure":      {"percolation early-tenuring", "tenure is full, and the objects outlive the nursery"},
	"percolate-failed-tenure":            {"percolation", "tenure is full"},
	"percolate-expand-failed":            {"percolation compaction early-tenuring", "the live data nearly fills the heap, and outlives the nursery"},
	"percolate-prevent-expansion":        {"percolation", "tenure would have to grow"},
	"percolate-projected-free":           {"percolation", "tenure has grown too far"},
	"percolate-max-scavenges":            {"percolation", "an option asks for it"},
	"percolate-unsafe-walk":              {"percolation explicit-gc compaction", "the remembered set overflows after a System.gc()"},
	"percolate-class-unloading":          {"percolation class-unloading", "class loaders come so fast that they force global collections"},
	"percolate-critical-region":          {"percolation", "JNI pins an object"},
	"percolate-mark-exhausted":           {"percolation", "over a quarter of the nursery's collections meet a finished mark"},
	"kickoff-before-percolate":           {"percolation", "an option asks for it"},
	"kickoff-class-unloading":            {"class-unloading", "class loaders come so fast that they start marks"},
	"concurrent-scavenge-interrupted":    {"explicit-gc compaction", "it calls System.gc(), whose second collection compacts"},
	"kickoff-in-concurrent-scavenge":     {"early-tenuring", "survivor space overflows in 6 of 22 scavenges"},
	"concurrent-scavenge-back-out":       {"back-out percolation compaction early-tenuring", "both survivor space and tenure overflow"},
	"system-gc":                          {"explicit-gc compaction", "it calls System.gc(), whose second collection compacts"},
	"out-of-memory":                      {"out-of-memory leak excessive-gc compaction", "a leak fills the heap"},
	"excessive-gc":                       {"out-of-memory leak excessive-gc compaction", "a leak fills the heap until the VM refuses an allocation"},
	"nogc-out-of-memory":                 {"out-of-memory", "nothing is collected, so nothing shows a leak"},
	"compact-always":                     {"compaction", "an option asks for it"},
	"compact-to-allocate":                {"compaction", "no gap holds a large object"},
	"compact-micro-fragmentation":        {"compaction", "the gaps are too small"},
	"compact-small-tlhs":                 {"compaction", "the gaps are too small"},
	"compact-when-idle":                  {"compaction", "the idle VM compacts"},
	"compact-prevented":                  {"compaction", "JNI prevents the compactions that are wanted"},
	"heap-contraction":                   {"compaction", "it compacts to shrink"},
	"softmx":                             {"compaction", "it compacts to shrink"},
	"softmx-out-of-memory":               {"out-of-memory leak excessive-gc compaction", "a leak fills the heap to its soft limit"},
	"forced-tenure-resize":               {"compaction", "an option asks for it"},
	"concurrent-aborted":                 {"explicit-gc compaction", "it calls System.gc(), whose second collection compacts"},
	"concurrent-overflow-with-nursery":   {"compaction", "both global collections compact a fragmented tenure"},
	"copy-forward-abort":                 {"back-out", "survivors outgrow the free regions"},
	"partial-class-unloading":            {"class-unloading", "it churns classes"},
	"cycle-continue":                     {"explicit-gc", "it calls System.gc()"},
	"balanced-packet-overflow":           {"explicit-gc", "it calls System.gc()"},
	"balanced-softmx":                    {"out-of-memory leak excessive-gc back-out", "a leak fills the heap to its soft limit"},
	"balanced-out-of-memory":             {"out-of-memory leak back-out", "a leak fills the heap, though each collection but the last few frees a region"},
	"metronome-synchronous-gc":           {"excessive-gc", "the program outruns the quanta"},
	"metronome-late-trigger":             {"excessive-gc class-unloading", "the heap fills in mid-cycle, and it churns classes"},
	"metronome-system-gc":                {"explicit-gc", "it calls System.gc(); the log hides what synchronous cycles unload"},
	"metronome-out-of-memory":            {"out-of-memory leak excessive-gc", "a leak fills the heap"},
	"metronome-no-synchronous-gc":        {"out-of-memory", "the heap is too small for the start-up"},
	"metronome-size-class-fragmentation": {"out-of-memory excessive-gc", "the size classes hold the free memory"},
	"metronome-class-unloading":          {"class-unloading", "it churns classes"},
	"metronome-work-packet-overflow":     {"excessive-gc", "the program outruns the quanta"},
	"metronome-tracker-overflow":         {"explicit-gc", "it calls System.gc()"},
	"refcount-cycle-leak":                {"out-of-memory leak excessive-gc", "dead rings fill the heap"},
	"class-unloading":                    {"explicit-gc compaction class-unloading", "it churns classes, and calls System.gc()"},
	"compilation-interrupted":            {"explicit-gc compaction class-unloading", "it churns classes, and calls System.gc()"},
	"finalizers":                         {"explicit-gc compaction", "it calls System.gc(), whose second collection compacts"},
	"references":                         {"explicit-gc compaction", "it calls System.gc(), whose second collection compacts"},
	"checkpoint-restore":                 {"compaction", "the checkpoint compacts"},
	"class-loader-leak":                  {"out-of-memory leak excessive-gc explicit-gc compaction", "class loaders fill the heap, and it calls System.gc()"},
	"soft-references-under-pressure":     {"compaction", "the collection that clears the cache compacts"},
	"finalizer-backlog":                  {"out-of-memory leak excessive-gc compaction", "the finalizer's queue fills the heap"},
	"jni-critical-percolate":             {"percolation", "JNI pins an object"},
	"slow-safepoint":                     {"slow-safepoint", "a thread loops for 60 ms with no safepoint"},
	"heap-6g":                            {"memory-shortage explicit-gc compaction", "the machine has 2 GiB, and it calls System.gc()"},
	"heap-256g":                          {"memory-shortage explicit-gc compaction", "the machine has 2 GiB, and it calls System.gc()"},
	"clock-steps-back":                   {"explicit-gc compaction class-unloading", "it churns classes, and calls System.gc()"},
	"server-optthruput":                  {"compaction", "16 of its 249 collections compact, since the heap is tight"},
	"nursery-softmx":                     {"", "survivor space overflows only once"},
	"concurrent-scavenge":                {"", "survivor space overflows only once"},
	"nogc-growth":                        {"", "the heap grows, as it must with no collector"},
	"loa-growth":                         {"", "large arrays make the use after collections uneven"},
	"partial-mark-compact":               {"", "balanced compacts as a routine"},
	"global-mark-phase":                  {"", "use climbs with old garbage"},
	"stable-regions":                     {"", "use climbs to the end, but only after a start-up and by whole regions"},
	"idle-gc":                            {"", "the VM itself asks for the collection"},
	"idle-container":                     {"", "the VM itself asks for the collection"},
	"server-gencon":                      {"", "a few hundred classes a second are no churn"},
	"server-balanced":                    {"", "use climbs for a long time, but marks find the live data steady"},
	"server-metronome":                   {"", "the live data is steady"},
}

// plainlyHealthy hold their live data steady after a start-up, and their collections are the routine ones.
var plainlyHealthy = []string{
	"scavenge", "nursery-tilt", "nursery-resize", "forced-nursery-resize", "too-large-for-nursery", "scan-cache-overflow",
	"remembered-set-overflow", "remembered-set-overflow-abort", "mark-sweep", "work-stack-overflow", "heap-expansion",
	"loa-shrinking", "concurrent-mark", "concurrent-background", "concurrent-halted", "concurrent-aborted-by-walk",
	"concurrent-overflow", "concurrent-overflow-halted", "concurrent-sweep", "concurrent-mark-with-nursery", "partial-gc",
	"partial-hybrid", "partial-critical-regions", "collection-set-selection", "concurrent-global-mark",
	"concurrent-global-mark-interrupted", "card-list-overflow", "arraylets", "off-heap-arrays", "eden-resize",
	"metronome-quanta", "metronome-heartbeats", "metronome-high-utilization", "metronome-double-beat",
	"metronome-continuous", "metronome-shutdown", "metronome-arraylets", "metronome-clock-step", "semispace-flip",
	"allocation-sampling", "heap-check", "interned-strings-fill-tenure", "beaten-to-collect", "racing-threads",
	"odd-thread-names", "no-collection", "stop-in-mid-cycle", "new-year", "log-to-hook",
}

// inOldFormat has the verdicts that differ there. It gives no reason for a system GC, no unloading
// under metronome, and under balanced no abort and no sizes after a global collection.
var inOldFormat = map[string]string{
	"compact-when-idle":         "explicit-gc compaction",
	"copy-forward-abort":        "",
	"balanced-softmx":           "out-of-memory",
	"balanced-out-of-memory":    "out-of-memory",
	"metronome-late-trigger":    "excessive-gc",
	"metronome-class-unloading": "",
	"checkpoint-restore":        "explicit-gc compaction",
	"idle-gc":                   "explicit-gc",
	"idle-container":            "explicit-gc",
}

// pureLeaks keep nothing but what they leak, so their summaries give the true rate.
var pureLeaks = []string{"out-of-memory", "excessive-gc", "softmx-out-of-memory", "gencon-out-of-memory", "metronome-out-of-memory"}

func TestEachScenarioGetsItsFindings(t *testing.T) {
	assert.Len(t, heapsim.Scenarios(), len(verdicts)+len(plainlyHealthy))
	for _, scenario := range heapsim.Scenarios() {
		t.Run(scenario.Name, func(t *testing.T) {
			t.Parallel()
			want, listed := verdicts[scenario.Name]
			require.True(t, listed || slices.Contains(plainlyHealthy, scenario.Name), "add the scenario to verdicts or plainlyHealthy")
			wantOld, differs := inOldFormat[scenario.Name]
			if !differs {
				wantOld = want.kinds
			}

			run := simulate(t, scenario.Config())
			assert.Equal(t, want.kinds, kinds(run.current), want.why)
			assert.Equal(t, wantOld, kinds(run.old), "in the old format")
			if percolation := find(run.current, "percolation"); percolation.Kind != "" {
				assert.EqualValues(t, run.Percolates, percolation.Figures["percolates"])
			}
			if compaction := find(run.current, "compaction"); compaction.Kind != "" {
				assert.EqualValues(t, run.Compactions, compaction.Figures["compactions"])
			}
			if slices.Contains(pureLeaks, scenario.Name) {
				assert.InDelta(t, 1, run.leakRatio(run.current, 0), 0.1)
				assert.InDelta(t, 1, run.leakRatio(run.old, 0), 0.1, "in the old format")
			}
		})
	}
}
