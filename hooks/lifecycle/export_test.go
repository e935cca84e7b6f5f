package lifecycle

import (
	"maps"
	"slices"

	"github.com/heapsim/heapsim/hooks"
)

// WouldAccept gives the verdict on the stream if it ended with these events, and then forgets them.
func (v *Validator) WouldAccept(parts ...[]hooks.Event) bool {
	before := *v
	before.background = maps.Clone(v.background)
	states := make([]*state, len(v.rules))
	for i, rule := range v.rules {
		states[i] = rule.at
	}
	defer func() {
		*v = before
		for i, rule := range v.rules {
			rule.at = states[i]
		}
	}()
	for _, part := range parts {
		for _, e := range part {
			if v.Add(e) != nil {
				return false
			}
		}
	}
	return v.Finish() == nil
}

// HasPlaceFor reports whether the rules ever allow the hook.
func (v *Validator) HasPlaceFor(id hooks.ID) bool {
	return slices.ContainsFunc(v.symbols.all(id), func(s symbol) bool { return v.allowed[s] })
}
