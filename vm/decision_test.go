package vm_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/vm"
)

func TestADecisionReadsAsASentence(t *testing.T) {
	d := vm.Decide("topic", "outcome", "{a} of {b} in {c}, {d} times.",
		vm.Percent("a", 12.5), vm.Bytes("b", 3<<19), vm.Time("c", 2*time.Millisecond), vm.Count("d", 100))
	assert.Equal(t, "12.5% of 1.50 MiB in 2.00 ms, 100 times.", d.String())
	assert.Len(t, d.Numbers(), 4)
}

func TestADecisionsWordsAgreeWithItsCounts(t *testing.T) {
	for count, want := range map[float64]string{
		0: "0 regions are free.", 1: "1 region is free.", 1.001: "1 region is free.", 1.5: "1.5 regions are free.",
	} {
		assert.Equal(t, want, vm.Decide("", "", "{n} {n?region|regions} {n?is|are} free.", vm.Count("n", count)).String())
	}
}
