package figures

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const page = `The least heap is 16 MiB, or
2 regions.

<!-- figures: first -->
old
<!-- end -->

<!-- figures: second -->
<!-- end -->
`

// inModule moves the test to a package's folder, in a module whose page.md holds the text.
func inModule(t *testing.T, text string, update bool) (readPage func() string) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("go.mod", nil, 0o600))
	require.NoError(t, os.WriteFile("page.md", []byte(text), 0o600))
	require.NoError(t, os.Mkdir("pkg", 0o700))
	t.Chdir("pkg")
	before := *Update
	*Update = update
	t.Cleanup(func() { *Update = before })
	return func() string {
		saved, err := os.ReadFile("../page.md")
		require.NoError(t, err)
		return string(saved)
	}
}

// spy keeps a test's complaints.
type spy struct {
	testing.TB
	said string
}

func (s *spy) Error(args ...any)                 { s.said += fmt.Sprint(args...) }
func (s *spy) Errorf(format string, args ...any) { s.said += fmt.Sprintf(format, args...) }

func complaint(t *testing.T, place Place, figures ...string) string {
	s := &spy{TB: t}
	place.Check(s, figures...)
	return s.said
}

var (
	first     = Block("page.md", "first")
	leastHeap = Phrase("page.md", "heap is … MiB, or … regions")
)

func TestAStaleFigureFailsAndIsLeftAlone(t *testing.T) {
	for _, text := range []string{page, strings.ReplaceAll(page, "\n", "\r\n")} {
		readPage := inModule(t, text, false)
		assert.Empty(t, complaint(t, first, "old\n"))
		assert.Empty(t, complaint(t, leastHeap, "16", "2"))
		assert.Regexp(t, `(?s)page.md.*first.*go generate.*\n-old\n\+new\n`, complaint(t, first, "new\n"))
		assert.Contains(t, complaint(t, leastHeap, "16", "3"), "\n-2\n+3\n")
		assert.Equal(t, text, readPage())
	}
}

func TestUpdateRewritesOnlyTheGaps(t *testing.T) {
	readPage := inModule(t, page, true)
	assert.Empty(t, complaint(t, Block("page.md", "second"), "$1\n\ntwo\n"))
	assert.Empty(t, complaint(t, leastHeap, "1,024", "128"))
	want := strings.NewReplacer("16", "1,024", "2 regions", "128 regions", "second -->\n", "second -->\n$1\n\ntwo\n")
	assert.Equal(t, want.Replace(page), readPage())
	assert.Contains(t, complaint(t, leastHeap, "1"), "1 figures for the 2 gaps")
}

func TestAPlaceMustStandOnce(t *testing.T) {
	for text, want := range map[string]string{
		"no block\n": "0 times",
		page + page:  "2 times",
		strings.Replace(page, "<!-- end -->\n", "", 1): "0 times",
	} {
		for _, update := range []bool{false, true} {
			readPage := inModule(t, text, update)
			assert.Contains(t, complaint(t, first, "old\n"), want)
			assert.Equal(t, text, readPage())
		}
	}
}

func TestTable(t *testing.T) {
	table := NewTable(1, "Case", "Count")
	table.Add("a|b", 3)
	assert.Equal(t, 1, table.Rows())
	assert.Equal(t, "| Case | Count |\n|---|--:|\n| a\\|b | 3 |\n", table.String())
}
