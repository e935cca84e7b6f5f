package jvmopt

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func parse(t *testing.T, line string) *Set {
	t.Helper()
	s, err := Parse(strings.Fields(line))
	require.NoError(t, err)
	return s
}

func TestValues(t *testing.T) {
	s := parse(t, `-Xmx1G -Xms1536k -Xmns1m -Xminf.299 -Xmaxf1 -XX:MaxRAMPercentage=12.5 -Xgcpolicy:balanced
		-Xgc:TENUREAGE=3,noconcurrentmark,scvTenureStrategy=Fixed+history -Xverbosegclog:a:b,2,3 -Xcheck:gc -verbose:class,gc`)
	assert.True(t, s.Switch("-verbose:gc", false))
	assert.EqualValues(t, 1<<30, s.Size("-Xmx", 0))
	assert.EqualValues(t, 1536<<10, s.Size("-Xms", 0))
	assert.EqualValues(t, 7, s.Size("-Xmn", 7), "-Xmns is not -Xmn")
	assert.Equal(t, 29, s.Int("-Xminf", 0))
	assert.Equal(t, 100, s.Int("-Xmaxf", 0))
	assert.InDelta(t, 12.5, s.Float("-XX:MaxRAMPercentage", 0), 0)
	assert.Equal(t, "balanced", s.Text("-Xgcpolicy", ""))
	assert.Equal(t, 3, s.Int("-Xgc:scvTenureAge", 0))
	assert.Equal(t, "-Xgc:TENUREAGE=3", s.Typed("-Xgc:scvTenureAge"))
	assert.False(t, s.Switch("-Xgc:concurrentMark", true))
	assert.Equal(t, "fixed+history", s.Text("-Xgc:scvTenureStrategy", ""))
	assert.Equal(t, "a:b,2,3", s.Text("-Xverbosegclog", ""))
	assert.Empty(t, s.Text("-Xcheck:gc", "absent"))
}

func TestRightmostWins(t *testing.T) {
	s := parse(t, "-Xmx2m -Xms4m -XX:MaxHeapSize=8m -Xnoloa -Xloa -Xalwaysclassgc -Xnoclassgc -Xgcpolicy:gencon -XX:+UseNoGC")
	assert.EqualValues(t, 8<<20, s.Size("-Xmx", 0))
	assert.True(t, s.Switch("-Xloa", false))
	assert.Equal(t, "-Xnoclassgc", s.Last("-Xclassgc", "-Xnoclassgc", "-Xalwaysclassgc"))
	assert.Equal(t, "nogc", s.Text("-Xgcpolicy", ""))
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
	s.Size("-Xmx", 0)
	warnings := s.Warnings("optthruput")
	require.Len(t, warnings, 4)
	assert.Contains(t, warnings[0], "-Xmso256k is ignored")
	assert.Equal(t, "-Xmn2m is ignored: it has no effect in this run of optthruput", warnings[3])
}

func TestIsOption(t *testing.T) {
	for arg, want := range map[string]bool{
		"-Xanything": true, "-verbose:gc": true, "-verbose:class": true, "-Da=b": true, "-server": true,
		"-verify": false, "-events": false, "-seed": false, "Xmx": false, "-": false,
	} {
		assert.Equal(t, want, IsOption(arg), arg)
	}
}

func TestEverySpellingFindsItsOwnRow(t *testing.T) {
	for o := range options {
		for _, spelling := range o.spellings() {
			found, _, _ := lookUp(spelling)
			assert.Same(t, o, found, spelling)
		}
	}
}

func TestAGetterRefusesAWrongName(t *testing.T) {
	s := parse(t, "")
	assert.Panics(t, func() { s.Has("-Xnothing") })
	assert.Panics(t, func() { s.Int("-Xmx", 0) })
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
		for o := range options {
			if v := s.given[o.key()]; v != nil {
				assert.True(t, o.min <= v.number && v.number <= o.max, v.typed)
			}
		}
	})
}
