package printable

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyWhatCannotBeShownIsEscaped(t *testing.T) {
	const plain = `C:\new "µs" <é> ` + "\ufffd\u00a0"
	assert.Equal(t, plain, Line(plain))
	assert.Equal(t, `\x1b[2J\r\n\t\x00\x7f\u009b\xff\uffff`, Line("\x1b[2J\r\n\t\x00\x7f\u009b\xff\uffff"))
	assert.Equal(t, "a\\r\n\tb", Lines("a\r\n\tb"))
}
