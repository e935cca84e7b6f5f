package workloads

import (
	"fmt"
	"slices"
	"strings"

	"github.com/heapsim/heapsim/internal/suggest"
	"github.com/heapsim/heapsim/workloads/internal/keys"
	"github.com/heapsim/heapsim/workloads/internal/yamlmap"
)

// maxAlternatives bounds the runs that one prediction takes.
const maxAlternatives = 16

// Alternative is another program that the evidence for a plan allows as well. A prediction runs them all, and gives a range.
type Alternative struct {
	// Name says how it differs. No two of a plan may have the same.
	Name string
	// Unknown says what the evidence left open, and Settle which real run would tell.
	Unknown, Settle string
	// Set has the values that differ, each as PATH=VALUE. It is required.
	Set []string
}

func (p *Plan) bindAlternatives(m *yamlmap.Mapping) {
	yamlmap.List(m, "alternatives", &p.Alternatives, (*Alternative).bind)
	if len(p.Alternatives) > maxAlternatives {
		m.Refuse("alternatives", "%d are more than the limit of %d", len(p.Alternatives), maxAlternatives)
		return
	}
	// Of two with one name, Plan.Alternative would find only the first.
	for i, a := range p.Alternatives {
		if slices.ContainsFunc(p.Alternatives[:i], func(earlier Alternative) bool { return strings.EqualFold(earlier.Name, a.Name) }) {
			m.Refuse("alternatives", "two have the name %.60q; give each a name of its own", a.Name)
		}
	}
}

func (a *Alternative) bind(m *yamlmap.Mapping) {
	yamlmap.Field(m, "name", &a.Name, keys.Texts())
	yamlmap.Field(m, "unknown", &a.Unknown, keys.Texts())
	yamlmap.Field(m, "settle", &a.Settle, keys.Texts())
	yamlmap.Words(m, "set", &a.Set, "values such as threads.0.count=4")
	if len(a.Set) == 0 {
		m.Refuse("set", "missing; an alternative changes at least one value")
	}
}

// Alternative returns the plan as its alternative of that name has it. The result has no alternatives of its own.
func (p *Plan) Alternative(name string) (*Plan, error) {
	chosen, err := suggest.Find("alternative", name, p.Alternatives, func(a Alternative) string { return a.Name })
	if err != nil {
		return nil, &InputError{Err: err}
	}
	plain := *p
	plain.Alternatives = nil
	source := fmt.Sprintf("the alternative %.60q", name)
	_, tidy, err := plain.check(source)
	if err != nil {
		return nil, err
	}
	changed, _, err := setFileKeys(tidy, source, slices.Clone(chosen.Set))
	return changed, err
}
