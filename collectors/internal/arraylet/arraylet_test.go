package arraylet

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLayout(t *testing.T) {
	const leaf = 64 << 10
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
		assert.Equal(t, c.want, Layout(c.size, leaf), name)
	}
}
