package suggest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

var policies = []string{"gencon", "optthruput", "optavgpause", "balanced", "nogc"}

func TestNearest(t *testing.T) {
	for word, want := range map[string]string{
		"GENCON": "gencon", "gecnon": "gencon", "optthroughput": "optthruput", "bal": "balanced",
		"g1": "", "shenandoah": "", "": "", strings.Repeat("gencon", 100): "",
	} {
		got, ok := Nearest(word, policies)
		assert.Equal(t, want, got, word)
		assert.Equal(t, want != "", ok, word)
	}
}

func TestUnknown(t *testing.T) {
	assert.EqualError(t, Unknown("collector", "genco", policies[:2]),
		`unknown collector "genco"; did you mean gencon? (known: gencon, optthruput)`)
	assert.EqualError(t, Unknown("hook", "zzz", make([]string, longestList+1)), `unknown hook "zzz"`)
}

func TestFindIgnoresCaseAndSuggests(t *testing.T) {
	words := []string{"gencon", "balanced"}
	found, err := FindWord("collector", "Balanced", words)
	assert.NoError(t, err)
	assert.Equal(t, "balanced", found)

	_, err = FindWord("collector", "gencom", words)
	assert.EqualError(t, err, `unknown collector "gencom"; did you mean gencon? (known: gencon, balanced)`)
}
