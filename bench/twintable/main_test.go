package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheTableNamesEachRunThatDiffersAndTimesOnlyThePlainOnes(t *testing.T) {
	table := tableOf(parse(`bal-a                          time  0.50  holds
bal-a.old                      time  9.00  log
bal-b                          time  1.00  shapes counts
    counts: 3 partial, not 9 to 9
bal-chatty                     time  7.00  holds
order 4/4; time balanced 0.75
`))
	assert.Contains(t, table, "| balanced | `bal-a.old` (log), `bal-b` (shapes, counts) | 4 | 0.75 | 0.50 to 1.00 |")
}
