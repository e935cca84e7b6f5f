package hdf_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/hooks/hdf"
	"github.com/heapsim/heapsim/internal/reference"
)

const (
	thread    = `<data type="J9VMThread *" name="currentThread"/>`
	stamped   = thread + `<data type="U_64" name="timestamp"/><data type="UDATA" name="eventid"/>`
	interrupt = `<event><name>J9HOOK_MM_INTERRUPT_COMPILATION</name>` + thread + `</event>`
	clazz     = `<data type="J9Class*" name="clazz"/>`
	size      = `<data type="UDATA" name="objectSize"/>`
)

// javaHooks agrees with the catalogue.
func javaHooks() string {
	unloading := stamped
	for _, name := range strings.Fields("duration classLoaderCount classesCount quiesceTime " +
		"cleanUpClassLoadersStartTime cleanUpClassLoaders cleanUpClassLoadersEndTime") {
		unloading += `<data type="U_64" name="` + name + `"/>`
	}
	return `<?xml version="1.0" encoding="UTF-16"?><interface>
		<event><name> J9HOOK_MM_CLASS_UNLOADING_END </name>` + unloading + `</event>` + interrupt + `
		<event><name>J9HOOK_MM_OBJECT_ALLOCATION_SAMPLING</name>` + stamped + `
		<data type="j9object_t" name="object" return="true"/>` + clazz + size + `</event></interface>`
}

func TestTheCatalogueAgreesWithUpstream(t *testing.T) {
	for name, events := range map[string]int{"j9mm": 3, "omrmm": 16, "omrmmprivate": 85} {
		file, err := os.Open(reference.Path(t, "hdf/"+name+".hdf"))
		require.NoError(t, err)
		report, err := hdf.Check(name, file)
		require.NoError(t, err)
		assert.Equal(t, hdf.Report{Interface: name, Events: events}, report)
		require.NoError(t, file.Close())
	}
}

func TestEachKindOfDifferenceIsNamed(t *testing.T) {
	const sampling = "J9HOOK_MM_OBJECT_ALLOCATION_SAMPLING "
	for _, c := range []struct {
		old, new string
		want     []string
	}{
		{"<?xml", "\uFEFF<?xml", nil},
		{
			"</interface>", "<event><name>J9HOOK_MM_NEW</name></event></interface>",
			[]string{"J9HOOK_MM_NEW is in the file, but not in the catalogue"},
		},
		{interrupt, "", []string{
			sampling + "is event 2 in the file, but 3 in the catalogue",
			"J9HOOK_MM_INTERRUPT_COMPILATION is in the catalogue, but not in the file",
		}},
		{`"clazz"`, `"class"`, []string{
			sampling + "has the field class in the file, but not in the catalogue",
			sampling + "has the field clazz in the catalogue, but not in the file",
		}},
		{clazz + size, size + clazz, []string{sampling + "has its fields in another order in the file"}},
		{` return="true"`, "",
			[]string{sampling + "has the field object with return=false in the file, but true in the catalogue"}},
		{size, `<data type="float" name="objectSize"/>`,
			[]string{sampling + "has the field objectSize as float in the file, but as uint64 in the catalogue"}},
		{
			"j9object_t", "UDATA",
			[]string{sampling + "has the field object as UDATA in the file, but as Address in the catalogue"},
		},
	} {
		report, err := hdf.Check("x.hdf", strings.NewReader(strings.Replace(javaHooks(), c.old, c.new, 1)))
		require.NoError(t, err)
		assert.Equal(t, c.want, report.Differences, c.new)
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                        "x.hdf: not a hook definition file: it has no <interface>",
		"<verbosegc/>":            "<interface>",
		"<interface></interface>": "x.hdf: it defines no event",
		"<interface>\n<event>":    "line 2",
	} {
		_, err := hdf.Check("x.hdf", strings.NewReader(text))
		assert.ErrorContains(t, err, want)
	}
}

func FuzzCheck(f *testing.F) {
	f.Add(javaHooks())
	f.Fuzz(func(t *testing.T, text string) {
		if report, err := hdf.Check("x.hdf", strings.NewReader(text)); err == nil && report.Differences == nil {
			assert.Contains(t, []int{3, 16, 85}, report.Events)
		}
	})
}
