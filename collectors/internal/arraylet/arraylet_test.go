package arraylet

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/vm"
)

const leaf = 64 << 10

func TestSplitWithFullReferences(t *testing.T) {
	full := vm.Layout{SlotSize: 8, ArrayHeader: 16, SpineHeader: 16}
	for name, c := range map[string]struct {
		size uint64
		want Parts
	}{
		"just too large":           {leaf + 8, Parts{Spine: 24, Leaves: 1}},
		"whole leaves":             {16 + 3*leaf, Parts{Spine: 40, Leaves: 3}},
		"a tail in the spine":      {16 + 3*leaf + 1000, Parts{Spine: 1048, Leaves: 3}},
		"the largest such tail":    {16 + 2*leaf - 32, Parts{Spine: leaf, Leaves: 1}},
		"a tail that needs a leaf": {16 + 2*leaf - 24, Parts{Spine: 32, Leaves: 2}},
		"a spine over one region":  {16 + 9000*leaf, Parts{Spine: 72016, Leaves: 9000}},
	} {
		assert.Equal(t, c.want, Split(full, c.size, leaf), name)
	}
}

func TestSplitWithCompressedReferences(t *testing.T) {
	compressed := vm.DefaultLayout()
	assert.Equal(t, Parts{Spine: 16 + 4*4, Leaves: 4}, Split(compressed, 8+4*leaf, leaf))
	assert.Equal(t, Parts{Spine: 32 + 1000, Leaves: 2}, Split(compressed, 8+2*leaf+1000, leaf), "three pointers are padded")
}
