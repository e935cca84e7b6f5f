package yamltext

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASyntaxErrorHasItsOwnLine(t *testing.T) {
	for text, line := range map[string]int{
		"a: b: c\nd: 1\n":                     1,
		"a: 1\nb: [1\nc: 1\n":                 2,
		"a: 1\r\n\r\nb: \"open\r\nc: 1\r\n":   3,
		"a: 1\nb: *nowhere\nc: 1\n":           2,
		"a: 1\nb: 1\nc: \x1b\nd: 1\n":         3,
		"a: 1\nb: caf\xe9 au lait\nc: 1\n":    2,
		"a: 1\nb 1\nc: 1\n":                   2,
		"a:\n  b:\n    c: 1\n   d: 1\ne: 1\n": 4,
		"a: 1\n---\nb: ]\n":                   3,
		"# new\n%YAML 2.0\n---\na: 1\n":       2,
	} {
		_, err := Documents([]byte(text))
		var syntax *SyntaxError
		require.ErrorAs(t, err, &syntax, text)
		assert.Equal(t, line, syntax.Line, "%q: %v", text, err)
	}
}

func TestAVersionLineIsAllowed(t *testing.T) {
	for _, head := range []string{"%YAML 1.1\n", "%YAML 1.2\n", "# a remark\r\n\r\n%YAML  1.2 # another\r\n"} {
		documents, err := Documents([]byte(head + "---\na: |\n  %YAML 1.2\n---\n"))
		require.NoError(t, err, head)
		require.Len(t, documents, 1)
		assert.Equal(t, "%YAML 1.2\n", documents[0].Content[0].Content[1].Value)
	}
}
