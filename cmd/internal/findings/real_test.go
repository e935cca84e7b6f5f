package findings_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/cmd/internal/findings"
	"github.com/heapsim/heapsim/internal/reference"
)

// realVerdicts has the real logs that have a trouble, by name. All the others should get no finding. It is model-labelled.
var realVerdicts = map[string]string{
	// These programs leak or call System.gc() on purpose.
	"bal-leak-oom":   "out-of-memory leak excessive-gc back-out",
	"gen-leak-oom":   "out-of-memory leak excessive-gc back-out percolation compaction",
	"met-leak-oom":   "out-of-memory leak excessive-gc",
	"met-nosync-oom": "out-of-memory leak",
	"thru-leak-oom":  "out-of-memory leak excessive-gc compaction",
	"nogc-oom":       "out-of-memory",
	"avg-java":       "compaction class-unloading",
	"bal-chatty":     "explicit-gc",
	"bal-java":       "explicit-gc class-unloading",
	"gen-java":       "explicit-gc compaction class-unloading",
	"met-java":       "explicit-gc class-unloading",
	"thru-classes":   "explicit-gc compaction class-unloading",

	// Other work took part of a core during this run, and not during gen-threads.
	"gen-threads.again": "cpu-shortage compaction",
	// This heap is too small for the start-up, which then looks like a leak.
	"rhino.too-small": "out-of-memory leak excessive-gc back-out percolation compaction",

	// These logs state their troubles.
	"bal-abort": "back-out", "bal-offheap": "back-out", "met-threads": "excessive-gc",
	"gen-mixed-dynamic": "compaction", "gen-threads": "compaction", "thru-softcache": "compaction",
	"gen-softcache": "percolation compaction", "mixed.nursery-x4": "percolation compaction",
	"javac.tight": "back-out percolation compaction", "h2.tight": "compaction", "mixed.tight": "compaction",
	"h2.optthruput": "compaction", "javac.optthruput": "compaction", "mixed.optthruput": "compaction", "rhino.optthruput": "compaction",
	"mixed.base": "compaction", "mixed.base-again": "compaction", "mixed.nursery-quarter": "compaction",
	"mixed.default-sizing": "compaction", "rhino.default-sizing": "compaction",
	"cur-openj9-gencon-concurrent": "back-out percolation compaction", "cur-r26-gencon-percolate": "back-out percolation",
	"cur-r26-gencon-server": "explicit-gc compaction", "cur-r28-gencon-server": "explicit-gc compaction",
	"cur-openj9-gencon-running": "explicit-gc", "old-2012-gencon": "explicit-gc compaction early-tenuring",
	"cur-r26-sys-global": "explicit-gc", "cur-r27-sys-global": "explicit-gc", "cur-r28-sys-global": "explicit-gc",
}

// realOldVerdicts has the runs in the old format that differ from their namesakes.
var realOldVerdicts = map[string]string{
	"bal-abort.old":         "",                          // the format has no aborts
	"met-java.oldx":         "explicit-gc",               // nor metronome's unloading
	"gen-mixed-dynamic.old": "",                          // this run did not compact
	"gen-leak-oom.old":      "leak back-out percolation", // the VM crashed before the heap was full
	"bal-leak-oom.old":      "",                          // and so did this one
}

func readFile(t *testing.T, path string) []findings.Finding {
	file, err := os.Open(path)
	require.NoError(t, err)
	defer func() { assert.NoError(t, file.Close()) }()
	return read(t, file)
}

func TestRealLogsGetTheirFindings(t *testing.T) {
	for folder, pattern := range map[string]string{"logs": "*.log", "openj9/runs": "*.xml.gz", "openj9/whatif": "*.xml.gz"} {
		paths, err := filepath.Glob(filepath.Join(reference.Path(t, "reference/"+folder), pattern))
		require.NoError(t, err)
		require.NotEmpty(t, paths)
		for _, path := range paths {
			name := strings.TrimSuffix(filepath.Base(path), pattern[1:])
			want, differs := realOldVerdicts[name]
			if !differs {
				want = realVerdicts[strings.TrimSuffix(strings.TrimSuffix(name, ".old"), ".oldx")]
			}
			assert.Equal(t, want, kinds(readFile(t, path)), name)
		}
	}
}

func TestEvidenceLeadsToThePlaceInTheFile(t *testing.T) {
	path := reference.Path(t, "reference/logs/cur-openj9-gencon-concurrent.log")
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	evidence := find(readFile(t, path), "percolation").Evidence
	require.NotEmpty(t, evidence)
	for _, e := range evidence {
		before, _, found := strings.Cut(string(text), `reason="failed tenure threshold reached" timestamp="`+e.Timestamp)
		require.True(t, found, e.Timestamp)
		assert.EqualValues(t, strings.Count(before, "<exclusive-start "), e.Pause)
	}
}
