package heapsim_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

func TestShapesHaveTheSizesOfJavaObjects(t *testing.T) {
	type sizes struct{ pair, references, empty, sized uint64 }
	for options, want := range map[string]sizes{
		"":                                       {16, 408, 16, 48},
		"-Xgcpolicy:metronome":                   {16, 408, 16, 48},
		"-Xgcpolicy:balanced":                    {16, 416, 24, 48},
		"-Xmx32g":                                {16, 416, 16, 48},
		"-Xnocompressedrefs":                     {32, 816, 16, 88},
		"-Xnocompressedrefs -Xgcpolicy:balanced": {32, 824, 24, 88},
	} {
		run(t, heapsim.Config{Options: strings.Fields(options), Program: func(main *vm.Thread) error {
			l := main.Layout()
			got := sizes{l.Object(2, 0).Size(), l.Array(100, 0).Size(), l.Array(0, 0).Size(), l.Sized(10, 48).Size()}
			assert.Equal(t, want, got, options)
			assert.EqualValues(t, 808, vm.Array(100, 0).Size(), "the shapes that know no layout keep their sizes")
			return nil
		}})
	}
}

func TestAShapeBeyondTheLimitsIsEmpty(t *testing.T) {
	l := vm.DefaultLayout()
	for _, shape := range []vm.Shape{l.Object(-1, 0), l.Array(1<<28+1, 0), l.Array(0, 1<<64-1), l.Sized(-2, 64), l.Sized(0, 1<<40)} {
		assert.Zero(t, shape.Size())
	}
}

func TestTheHeapSizeDecidesHowReferencesAreCompressed(t *testing.T) {
	for options, want := range map[string]struct {
		compressed bool
		shift      uint64
		warns      bool
	}{
		"-Xmx3g":                   {compressed: true},
		"-Xmx4g":                   {compressed: true, shift: 3},
		"-Xmx28g":                  {compressed: true, shift: 3},
		"-Xmx57g":                  {compressed: true, shift: 4},
		"-Xmx58g":                  {},
		"-Xmx58g -Xcompressedrefs": {compressed: true, shift: 4},
		"-Xmx64g -Xcompressedrefs": {warns: true},
		"-XX:-UseCompressedOops":   {},
		"-Xnocompressedrefs -XX:+UseCompressedOops":     {compressed: true},
		"-Xgcpolicy:metronome -Xmx26g":                  {},
		"-Xgcpolicy:metronome -Xmx26g -Xcompressedrefs": {compressed: true, shift: 3},
	} {
		s, err := heapsim.Prepare(heapsim.Config{Options: strings.Fields(options), Program: func(*vm.Thread) error { return nil }})
		require.NoError(t, err)
		var got hooks.Initialized
		s.Hooks.Initialized.Subscribe(func(e *hooks.Initialized) { got = *e })
		_, err = s.Run(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want.compressed, got.CompressedRefs, options)
		assert.Equal(t, want.shift, got.CompressedPointersShift, options)
		assert.Equal(t, want.warns, len(s.Warnings) > 0, options)
	}
}
