package setup

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/internal/jvmopt"
)

var update = flag.Bool("update", false, "rewrite the reference page")

const (
	pagePath = "../../docs/options.md"
	marker   = "<!-- The rest is generated from the options' declarations by `go generate ./internal/setup`. -->\n"
)

func TestReferencePage(t *testing.T) {
	page, err := os.ReadFile(pagePath)
	require.NoError(t, err)
	introduction, _, _ := strings.Cut(string(page), marker)
	want := introduction + marker + reference()
	if *update {
		require.NoError(t, os.WriteFile(pagePath, []byte(want), 0o644))
		return
	}
	assert.Equal(t, want, string(page), "run go generate ./internal/setup")
}

func reference() string {
	var page strings.Builder
	for _, section := range Table().Manual() {
		fmt.Fprintf(&page, "\n## %s\n\n| Option | Default | Meaning |\n|---|---|---|\n", section.Title)
		for _, o := range section.Options {
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", strings.ReplaceAll(o.Usage, "|", `\|`), o.Default, o.Meaning)
		}
	}
	page.WriteString("\n## HotSpot's options\n\nThese are refused, and the error names the nearest OpenJ9 option.\n\n| HotSpot | OpenJ9 |\n|---|---|\n")
	for _, h := range jvmopt.HotSpot {
		fmt.Fprintf(&page, "| `%s` | %s |\n", h.Prefix, "`"+strings.ReplaceAll(h.Instead, " or ", "` or `")+"`")
	}
	return page.String()
}
