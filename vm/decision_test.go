package vm_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/vm"
)

func TestADecisionsWordsAgreeWithItsCounts(t *testing.T) {
	for count, want := range map[float64]string{
		0: "0 regions are free.", 1: "1 region is free.", 1.001: "1 region is free.", 1.5: "1.5 regions are free.",
	} {
		assert.Equal(t, want, vm.Decide("", "", "{n} {n?region|regions} {n?is|are} free.", vm.Count("n", count)).String())
	}
}
