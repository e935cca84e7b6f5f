package heap

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestALargeArenaKeepsItsWordsAsItGrows(t *testing.T) {
	const limit = 512 << 20
	a := newArena(limit)
	first := a.take(1, held)
	a.words[first] = 7
	for len(a.used) < leastReserved {
		a.grow()
	}
	last, start := len(a.words)-1, &a.words[0]
	a.words[last] = 9
	a.grow()
	runtime.GC() // must not unmap what is in use

	assert.Equal(t, []uint32{7, 9, 0}, []uint32{a.words[first], a.words[last], a.words[len(a.words)-1]})
	if runtime.GOOS == "linux" {
		assert.Same(t, start, &a.words[0], "a reserved arena grows in place")
	}
	for len(a.words) < limit/2/wordBytes {
		a.grow()
	}
	words := len(a.words)
	require.Equal(t, limit/4*3/wordBytes, words)
	assert.PanicsWithError(t, (&HostLimitError{Limit: limit}).Error(), a.grow)
}
