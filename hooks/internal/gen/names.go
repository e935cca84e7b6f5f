package main

import (
	"regexp"
	"strings"
)

var (
	initialisms = map[string]string{
		"GC": "GC", "OOM": "OOM", "TLH": "TLH", "GMP": "GMP", "PGC": "PGC", "VLHGC": "VLHGC",
		"SOFTMX": "SoftMx", "EXCESSIVEGC": "ExcessiveGC", "REMEMBEREDSET": "RememberedSet",
	}
	// irregular holds the field names that no rule gives; String would clash with the method.
	irregular = map[string]string{
		"eventid": "EventID", "contextid": "ContextID", "incrementid": "IncrementID", "OMR_VM": "OMRVM", "string": "Text",
		"nonTlhAllocCount": "NonTLHAllocCount", "nonTlhAllocBytes": "NonTLHAllocBytes", "nonTlhBytes": "NonTLHBytes",
	}
	leadingInitialism = regexp.MustCompile(`^(gc|loa|os|omr|irrs|numa|tlh|vm)([A-Z]|$)`)
)

func shortName(hook string) string {
	return strings.TrimPrefix(strings.TrimPrefix(hook, "OMR_"), "PRIVATE_")
}

// typeName turns OMR_GC_CYCLE_END into GCCycleEnd.
func typeName(hook string) string {
	var name strings.Builder
	for word := range strings.SplitSeq(shortName(hook), "_") {
		if spelled, ok := initialisms[word]; ok {
			name.WriteString(spelled)
		} else {
			name.WriteString(word[:1] + strings.ToLower(word[1:]))
		}
	}
	return name.String()
}

// fieldName turns gcStartData into GCStartData.
func fieldName(field string) string {
	if name, ok := irregular[field]; ok {
		return name
	}
	field = leadingInitialism.ReplaceAllStringFunc(field, strings.ToUpper)
	return strings.ToUpper(field[:1]) + field[1:]
}
