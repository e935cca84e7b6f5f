package setup

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/collectors/option"
)

func parse(t *testing.T, line string) *option.Set {
	t.Helper()
	s, err := Parse(strings.Fields(line))
	require.NoError(t, err)
	return s
}

func TestValues(t *testing.T) {
	s := parse(t, `-Xmx1G -Xms1536k -Xmns1m -Xminf.299 -Xmaxf1 -XX:MaxRAMPercentage=12.5 -Xgcpolicy:balanced
		-Xgc:THREADS=3,verboseformat=Deprecated -Xverbosegclog:a:b,2,3 -Xcheck:gc -verbose:class,gc -Xdisableexplicitgc`)
	assert.True(t, verboseOption.Get(s))
	assert.EqualValues(t, 1<<30, option.Xmx.Get(s))
	assert.EqualValues(t, 1536<<10, option.Xms.Get(s))
	assert.EqualValues(t, 7, option.Xmn.Or(s, 7), "-Xmns is not -Xmn")
	assert.Equal(t, 29, option.Xminf.Get(s))
	assert.Equal(t, 100, option.Xmaxf.Get(s))
	assert.Equal(t, 12.5, option.MaxRAMPercentage.Get(s))
	assert.Equal(t, "balanced", Collector(s))
	assert.Equal(t, 3, option.Xgcthreads.Get(s))
	assert.Equal(t, "-Xgc:THREADS=3", option.Xgcthreads.Typed(s))
	assert.False(t, explicitGCOption.Get(s))
	assert.Equal(t, "deprecated", formatOption.Get(s))
	assert.Equal(t, "a:b,2,3", targetOption.Get(s))
	assert.Empty(t, checkOption.Or(s, "absent"))
}

func TestRightmostWins(t *testing.T) {
	s := parse(t, `-Xmx2m -Xms4m -XX:MaxHeapSize=8m -Xdisableexcessivegc -Xenableexcessivegc -Xalwaysclassgc -Xnoclassgc
		-Xgcpolicy:gencon -XX:+UseNoGC`)
	assert.EqualValues(t, 8<<20, option.Xmx.Get(s))
	assert.True(t, excessiveOption.Get(s))
	assert.True(t, neverUnloadOption.Wins(s, unloadOption, alwaysUnloadOption))
	assert.False(t, alwaysUnloadOption.Wins(s, unloadOption, neverUnloadOption))
	assert.Equal(t, "nogc", Collector(s))
}

func TestRefusals(t *testing.T) {
	for line, want := range map[string]string{
		"-Xmx":                          "-Xmx: a size such as 64m",
		"-Xmx1.5g":                      "-Xmx1.5g: a size such as 64m",
		"-Xmx-1":                        "-Xmx-1: a size",
		"-Xmx512k":                      "from 1m to",
		"-Xmx99999999999999999999t":     "from 1m to",
		"-Xgcthreads0":                  "from 1 to 1024",
		"-Xminf1.5":                     "from 0 to 1",
		"-Xloamaximum0.96":              "from 0 to 0.95",
		"-XX:MaxRAMPercentage=100.1":    "from 0 to 100",
		"-Xgc:scvTenureAge=15":          "from 1 to 14",
		"-Xgc:scvTenureStrategy=fixd":   "did you mean fixed?",
		"-Xgcpolicy:":                   "a value must follow",
		"-Xgc:":                         "-Xgc: has an empty item",
		"-XMX64m":                       "did you mean -Xmx64m?",
		"-Xgcthread4":                   "did you mean -Xgcthreads4?",
		"-Xgcpolicy=gencon":             "did you mean -Xgcpolicy:gencon?",
		"-Xgc:concurentScavenge":        "did you mean -Xgc:concurrentScavenge?",
		"-Xgc:scvTenurAge=3":            "did you mean -Xgc:scvTenureAge=3?",
		"-Xgc:trigger=4m":               "did you mean -XXgc:trigger=4m?",
		"-Xverbosegclg:gc.xml":          "did you mean -Xverbosegclog:gc.xml?",
		"-verbose:GC":                   "did you mean -verbose:gc?",
		"-Xlog:gc*:file=gc.log":         "-Xverbosegclog:FILE",
		"-XX:+UseG1GC":                  "-Xgcpolicy:balanced",
		"-Xmn2m -Xmnx4m":                "-Xmn2m cannot be given with -Xmnx4m",
		"-Xms8m -XX:MaxHeapSize=4m":     "-Xms8m is above -XX:MaxHeapSize=4m",
		"-Xms8m -Xsoftmx4m":             "-Xms8m is above -Xsoftmx4m",
		"-Xminf0.56":                    "-Xminf0.56 must be at least 0.05 below the default -Xmaxf0.60",
		"-Xloainitial.3 -Xloamaximum.2": "is above",
	} {
		_, err := Parse(strings.Fields(line))
		assert.ErrorContains(t, err, want, line)
	}
	_, err := Parse([]string{"-Xmx4m -Xmn1m"})
	assert.ErrorContains(t, err, "holds several options")
}

func TestWarnings(t *testing.T) {
	s := parse(t, "-Xmso256k -Dfoo=bar -Xgc:bufferedLogging -Xmx4m -Xmx8m -Xmn1m -Xmn2m")
	option.Xmx.Get(s)
	warnings := Warnings(s, "optthruput")
	require.Len(t, warnings, 4)
	assert.Contains(t, warnings[0], "-Xmso256k is ignored")
	assert.Equal(t, "-Xmn2m is ignored: it has no effect in this run of optthruput", warnings[3])
}

func TestIsOption(t *testing.T) {
	for arg, want := range map[string]bool{
		"-Xanything": true, "-verbose:gc": true, "-verbose:class": true, "-Da=b": true, "-server": true,
		"-verify": false, "-events": false, "-seed": false, "Xmx": false, "-": false,
	} {
		assert.Equal(t, want, Table().IsOption(arg), arg)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("-Xmx4m -Xgc:tenureAge=3,scvTenureStrategy=fixed -Xminf0.2 -Xcheck:gc:all -XX:MaxRAMPercentage=1.5")
	f.Add("00000\n000")
	f.Fuzz(func(t *testing.T, line string) {
		s, err := Parse(strings.Split(line, " "))
		if err != nil {
			assert.NotContains(t, err.Error(), "\n")
			return
		}
		assert.LessOrEqual(t, option.Xminf.Get(s), option.Xmaxf.Get(s))
		assert.LessOrEqual(t, option.Xgcthreads.Get(s), option.MostThreads)
		assert.GreaterOrEqual(t, option.Xmx.Or(s, leastHeap), uint64(leastHeap))
	})
}
