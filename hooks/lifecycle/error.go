package lifecycle

import (
	"fmt"
	"strings"
)

// OrderError is the first place where a stream broke a rule.
type OrderError struct {
	// Seq counts the offending event among those checked, from 1. If the stream ended too soon
	// it is one more than the last.
	Seq uint64
	// Hook is that event's short name, with a variant where order depends on the payload, as in
	// GC_CYCLE_START(scavenge). It is empty if the stream ended too soon.
	Hook string
	// Rule is the name of the rule broken, and Says is the rule in words.
	Rule, Says string
	// Recent names the events just before, oldest first, leaving out per-cache and per-object ones.
	Recent []string
	// Expected names the hooks that the rule would have allowed next.
	Expected []string
}

// Error gives the place, the rule and what could have come next.
func (v *OrderError) Error() string {
	var text strings.Builder
	if v.Hook == "" {
		fmt.Fprintf(&text, "the events end too soon, after seq %d", v.Seq-1)
	} else {
		fmt.Fprintf(&text, "seq %d: %s is out of order", v.Seq, v.Hook)
	}
	fmt.Fprintf(&text, "\n  rule %q: %s", v.Rule, v.Says)
	if len(v.Recent) > 0 {
		fmt.Fprintf(&text, "\n  after: %s", strings.Join(v.Recent, " "))
	}
	if len(v.Expected) > 0 {
		fmt.Fprintf(&text, "\n  next could be: %s", strings.Join(v.Expected, ", "))
	} else {
		text.WriteString("\n  nothing could come next")
	}
	return text.String()
}
