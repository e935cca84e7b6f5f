package jvmline_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/internal/jvmline"
	"github.com/heapsim/heapsim/internal/jvmopt"
)

func inFolderWith(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
	}
}

// expand returns the options with "|" between them, and without the launcher's mark.
func expand(t *testing.T, args ...string) string {
	t.Helper()
	line, err := jvmline.Expand(args)
	require.NoError(t, err)
	assert.True(t, jvmline.Pasted(line.Options), args)
	again, err := jvmline.Expand(line.Options)
	require.NoError(t, err)
	assert.Equal(t, line.Options, again.Options)
	return strings.Join(slices.DeleteFunc(line.Options, func(o string) bool { return o == jvmopt.LauncherMark }), "|")
}

func TestTheLauncherKeepsItsOwnArguments(t *testing.T) {
	for line, want := range map[string]string{
		"java -Xmx1g -jar app.jar -Xmx2g @x":         "-Xmx1g|-Dsun.java.command=app.jar -Xmx2g @x",
		"/opt/jdk/bin/java -cp a.jar:b -ea Main 1":   "-Djava.class.path=a.jar:b|-ea|-Dsun.java.command=Main 1",
		`C:\jdk\bin\javaw.exe -verbose -version`:     "-verbose:class|-showversion",
		"-Xmx1g -classpath java Main":                "-Xmx1g|-Djava.class.path=java|-Dsun.java.command=Main",
		"java --add-opens a/b=c -p m --module=m/M x": "--add-opens=a/b=c|--module-path=m|-Dsun.java.command=m/M x",
	} {
		assert.Equal(t, want, expand(t, strings.Fields(line)...), line)
	}
	assert.Equal(t, "-Da=b c|-Dsun.java.command=a.jar x|-Xmx2g", expand(t, `java -Da="b c" -jar a.jar x`, "-Xmx2g"))
	_, err := jvmline.Expand([]string{"java", "-jar"})
	assert.EqualError(t, err, "-jar needs a value")
}

func TestPlainOptionsStayAsTheyAre(t *testing.T) {
	options := []string{"-Xmx1g", "-Dhome=/opt/java", "-Dsun.x=java -jar a", "-Xverbosegclog:my.options", "-cpus=2"}
	line, err := jvmline.Expand(options)
	require.NoError(t, err)
	assert.Equal(t, jvmline.Line{Options: options}, line)
	assert.False(t, jvmline.Pasted(options))
}

func TestFilesOfEachKind(t *testing.T) {
	inFolderWith(t, map[string]string{
		"args": "-Xms1g -Xmx2g # the heap\n'-Da=b c' \\\n  -cp \"x y\"\n-Xoptionsfile=vm\nMain\n-Xmx9g\n",
		"vm":   "#My options\n-Xgc:scvTenureAge=2,\\\n   scvNoAdaptiveTenure\n\n\t-Xmn8m -Xgcthreads2",
		"jvm.options": "\ufeff# Liberty's heap \\\r\n\r\n-Xmx1g  \r\n-Dname=My App's #1\r\n-Ddir=C:\\logs\\\r\n" +
			"-XX:OnOutOfMemoryError=kill -9 %p\r\n--add-opens\r\na/b=c\r\n#-Xmx2g\r\n",
		"gc.log": `<verbosegc>
  <vmargs>
    <vmarg name="-Xoptionsfile=vm" />
    <vmarg name="-Da=&quot;b&quot; -X" value="0x0" />
    <vmarg name="_port_library" value="0x7F" />
    <vmarg name="-Xmx1g" />
  </vmargs>
    <vmarg name="-Xmx2g" />` + strings.Repeat("\n<gc-op />", 200_000),
	})
	const vm = "-Xgc:scvTenureAge=2,scvNoAdaptiveTenure|-Xmn8m|-Xgcthreads2"
	assert.Equal(t, vm+"|-Xmn4m", expand(t, "-Xoptionsfile=vm", "-Xmn4m"))
	assert.Equal(t, "-Xms1g|-Xmx2g|-Da=b c|-Djava.class.path=x y|"+vm+"|-Dsun.java.command=Main -Xmx9g|-Xmx3g", expand(t, "@args", "-Xmx3g"))
	for _, arg := range []string{"jvm.options", "@jvm.options", "-Xoptionsfile=jvm.options"} {
		assert.Equal(t, `-Xmx1g|-Dname=My Apps #1|-Ddir=C:\logs|-XX:OnOutOfMemoryError=kill -9 %p|--add-opens=a/b=c`, expand(t, arg))
	}
	assert.Equal(t, `-Da="b" -X|-Xmx1g`, expand(t, "@gc.log"))
	assert.Equal(t, "-Xmx1g", expand(t, `  <vmarg name="-Xmx1g" />`))
	assert.Equal(t, "-Xmx1g", expand(t, "<vmargs>\r"+`<vmarg name="-Xmx1g" />`))
}

func TestAValueWithSpacesEndsAtTheNextArgument(t *testing.T) {
	inFolderWith(t, map[string]string{"heap": "-Xmx1g", "nested": "-Da=b c @heap", "program": "-Da=b -ea Main -Xmx2g"})
	assert.Equal(t, "-Da=b c|-Xmx1g", expand(t, "@nested"))
	assert.Equal(t, "-Da=b|-ea|-Dsun.java.command=Main -Xmx2g", expand(t, "java", "@program"))
}

func TestAnOptionsFileThatTheVMWouldNotRead(t *testing.T) {
	inFolderWith(t, map[string]string{"outer": "-Xmx1g -Xoptionsfile=inner", "inner": "-Xmx2g"})
	line, err := jvmline.Expand([]string{"-Xoptionsfile=/jdk/lib/options.default", "-Xoptionsfile=gone", "-Xoptionsfile=outer"})
	require.NoError(t, err)
	assert.Equal(t, jvmline.Line{
		Options: []string{"-Xmx1g", jvmopt.LauncherMark}, Files: []string{"outer", "inner"},
		Warnings: []string{
			"-Xoptionsfile=/jdk/lib/options.default, -Xoptionsfile=gone are ignored: there are no such files here",
			"-Xoptionsfile=inner is ignored: the real VM reads no options file from within another",
		},
	}, line)
}

func TestFilesThatAreRefused(t *testing.T) {
	files := map[string]string{
		"self": "-Xoptionsfile=self", "a": "-Xoptionsfile=b", "b": "-Xoptionsfile=./a", "at": "@at",
		"huge": strings.Repeat("-Xmx1g\n", 200_000), "binary": "PK\x03\x04\x00", "old.log": "<verbosegc version='1'>", "40": "-Xmx1g",
	}
	for i := range 40 {
		files[fmt.Sprint(i)] = fmt.Sprintf("@%d @%[1]d", i+1)
	}
	inFolderWith(t, files)
	for arg, want := range map[string]string{
		"-Xoptionsfile=self": "-Xoptionsfile=self: the file includes itself",
		"-Xoptionsfile=a":    "-Xoptionsfile=./a: the file includes itself",
		"@at":                "@at: the file includes itself",
		"@huge":              "larger than the limit of 1.00 MiB",
		"@0":                 "at most 100 files",
		"@binary":            "no text file",
		"@old.log":           "does not list",
		"@gone":              "@gone: ",
		"@.":                 "@.: ",
	} {
		_, err := jvmline.Expand([]string{arg})
		assert.ErrorContains(t, err, want, arg)
	}
}
