package scavenge

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestThreadAdvice(t *testing.T) {
	const ms = time.Millisecond
	assert.Equal(t, 8, adviseThreads(8, 16, 5*ms, 5*ms), "as much waiting as work is the best count")
	assert.Equal(t, 6, adviseThreads(8, 16, ms, 4*ms), "half way down to 4")
	assert.Equal(t, 12, adviseThreads(8, 16, 4*ms, ms), "half way up to 16")
	assert.Equal(t, 16, adviseThreads(8, 16, ms, 0))
	assert.Equal(t, 2, adviseThreads(2, 16, 0, ms))
}
