package setup

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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
		fmt.Fprintf(&page, "\n## %s\n\n", section.Title)
		if section.Ignored {
			page.WriteString("| | |\n|---|---|\n")
		} else {
			page.WriteString("| Option | Default | Meaning |\n|---|---|---|\n")
		}
		for _, o := range section.Options {
			usage := strings.ReplaceAll(o.Usage, "|", `\|`)
			if strings.HasPrefix(usage, "-") {
				usage = "`" + usage + "`"
			}
			if !section.Ignored {
				usage += " | " + o.Default
			}
			fmt.Fprintf(&page, "| %s | %s |\n", usage, o.Meaning)
		}
	}
	return page.String()
}
