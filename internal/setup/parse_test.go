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
		"-Xmx":                        "-Xmx: a size such as 64m",
		"-Xmx1.5g":                    "-Xmx1.5g: a size such as 64m",
		"-Xmx-1":                      "-Xmx-1: a size",
		"-Xmx512k":                    "from 1m to",
		"-Xmx99999999999999999999t":   "from 1m to",
		"-Xgcthreads0":                "from 1 to 1024",
		"-Xminf1.5":                   "from 0 to 1",
		"-Xloamaximum0.96":            "from 0 to 0.95",
		"-XX:MaxRAMPercentage=100.1":  "from 0 to 100",
		"-Xgc:scvTenureAge=15":        "from 1 to 14",
		"-Xgc:scvTenureStrategy=fixd": "did you mean fixed?",
		"-Xgcpolicy:":                 "a value must follow",
		"-Xgc:":                       "-Xgc: has an empty item",
		"-XMX64m":                     "did you mean -Xmx64m?",
		"-Xgcthread4":                 "did you mean -Xgcthreads4?",
		"-Xgcpolicy=gencon":           "did you mean -Xgcpolicy:gencon?",
		"-Xgc:concurentScavenge":      "did you mean -Xgc:concurrentScavenge?",
		"-Xgc:scvTenurAge=3":          "did you mean -Xgc:scvTenureAge=3?",
		"-Xgc:trigger=4m":             "did you mean -XXgc:trigger=4m?",
		"-Xverbosegclg:gc.xml":        "did you mean -Xverbosegclog:gc.xml?",
		"-verbose:GC":                 "did you mean -verbose:gc?",
		"-XX:-IgnoreUnrecognizedXXColonOptions -XX:+UseG1GC": "-Xgcpolicy:balanced",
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

func TestAllFaultsComeAtOnce(t *testing.T) {
	_, err := Parse(strings.Fields("-Xbogus -Xgc:scvTenureAge=15,bogus -Xminf2 -Xms8m -Xmx4m"))
	require.Error(t, err)
	lines := strings.Split(err.Error(), "\n")
	require.Len(t, lines, 6)
	for i, want := range []string{"5 faults", "JVMJ9VM007E", "JVMJ9GC034E", "JVMJ9GC040E", "JVMJ9GC033E", "JVMJ9GC019E"} {
		assert.Contains(t, lines[i], want)
	}
}

func TestSpellingsThatTheVMTakes(t *testing.T) {
	s := parse(t, "-Xmx0 -Xmx64mb -Xminf0,25 -Xgc:threads=3 -Xgcthreads5 -Xsoftrefthreshold100 -XX:+IgnoreUnrecognizedVMOptions -Xbogus")
	assert.EqualValues(t, 64<<20, option.Xmx.Get(s), "only the last is checked, and the rest of a unit is dropped")
	assert.Equal(t, 25, option.Xminf.Get(s))
	assert.Equal(t, 3, option.Xgcthreads.Get(s), "-Xgc: is read last")
	assert.Equal(t, 63, softAgeOption.Get(s))
	assert.Equal(t, []string{
		"-Xbogus is ignored: the real VM skips it too",
		"-Xmx64mb is taken as 64m, as the real VM ignores the rest",
		"-Xsoftrefthreshold100 is taken as 63: the simulator models only values from 0 to 63",
	}, Warnings(s, "gencon"))
}

func TestXlog(t *testing.T) {
	const stderr, none = "stderr", ""
	for line, want := range map[string]string{
		"-Xlog": stderr, "-Xlog:gc": stderr, "-Xlog:gc*=info,safepoint:stdout": stderr, "-Xlog:disable -Xlog:gc::time": stderr,
		"-Xlog:gc:a.log": "a.log", "-Xlog:gc*:file=gc-%p.log:time,uptime:filecount=5": "gc-%pid.log",
		`-Xlog:gc:file="a:b"`: "a:b", `-Xlog:gc:file=C:\gc.log:time`: `C:\gc.log`, "-Xlog:gc:a.log -Xlog:gc": stderr,
		"-Xlog:class+load": none, "-Xlog:gc=off": none, "-Xlog:gc:a.log -Xlog:disable": none, "-verbose:gc -Xlog:disable": stderr,
	} {
		s := parse(t, line)
		got := targetOption.Get(s)
		if verboseOption.Get(s) {
			got += stderr
		}
		assert.Equal(t, want, got, line)
	}
}

func TestWarningsTakeALineForEachKind(t *testing.T) {
	s := parse(t, `-Xmso256k -Da=1 -Db=2 -Dc=3 -Dd=4 -De=5 -Df=6 -Xgc:bufferedLogging -Xmx4m -Xmx8m -Xmn1m -Xmn2m -XX:+PortableSharedCache
		-XX:+Bogus -XX:MinHeapFreeRatio=25 -XX:MaxRamPercentage=75 -Xgc:concurrentScavenge,dnssExpectedTi... -XX:+UseNUMA`)
	option.Xmx.Get(s)
	assert.Equal(t, []string{
		"-Xmso256k, -Da=1, -Db=2, -Dc=3, -Dd=4, -XX:+PortableSharedCache, 2 more with -D are ignored: they do not concern the collector",
		"-XX:+Bogus, -XX:MinHeapFreeRatio=25 (a HotSpot option; the nearest in OpenJ9 is -Xminf), " +
			"-XX:MaxRamPercentage=75 (did you mean -XX:MaxRAMPercentage=75?), -XX:+UseNUMA are ignored: the real VM skips them too",
		"-Xmn2m, -Xgc:concurrentScavenge are ignored: they have no effect in this run of optthruput. " +
			"-Xgc:bufferedLogging is ignored: the simulator does not model what it sets. -Xgc:dnssExpectedTi... is ignored: it was cut short",
	}, Warnings(s, "optthruput"))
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
			assert.Equal(t, strings.Count(err.Error(), "\n  "), strings.Count(err.Error(), "\n"), "a line for each fault")
			return
		}
		assert.LessOrEqual(t, option.Xminf.Get(s), option.Xmaxf.Get(s))
		assert.LessOrEqual(t, option.Xgcthreads.Get(s), option.MostThreads)
		assert.GreaterOrEqual(t, option.Xmx.Or(s, leastHeap), uint64(leastHeap))
	})
}
