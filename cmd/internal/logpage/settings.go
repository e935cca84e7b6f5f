package logpage

import (
	"cmp"
	"fmt"
	"net/url"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/suggest"
	"github.com/heapsim/heapsim/internal/units"
)

// mostSize bounds a size in an address.
const mostSize = 16 * units.TiB

// settings are the values of the page's controls.
type settings struct {
	Policy string `json:"policy"`
	// Heap and Nursery are the most that each may take, in bytes. Under balanced the nursery is eden.
	Heap    uint64 `json:"heap"`
	Nursery uint64 `json:"nursery"`
}

type policy struct {
	Name       string `json:"name"`
	HasNursery bool   `json:"hasNursery"`
}

// policies are those that a real VM could run the program under, and the caller's own.
func policies(own []heapsim.Collector) (offered []policy) {
	wanted := map[string]bool{"gencon": true, "optthruput": true, "optavgpause": true, "balanced": true, "metronome": true}
	for _, c := range own {
		wanted[c.Name] = true
	}
	for _, c := range heapsim.Collectors(own...) {
		if wanted[c.Name] {
			offered = append(offered, policy{c.Name, c.Generational})
		}
	}
	return offered
}

func findPolicy(name string, own []heapsim.Collector) (policy, error) {
	return suggest.Find("policy", name, policies(own), func(p policy) string { return p.Name })
}

func (s settings) describe(chosen policy) string {
	text := fmt.Sprintf("%s, with a heap of %s", s.Policy, units.FormatSize(s.Heap))
	if chosen.HasNursery {
		text += " and a nursery of " + units.FormatSize(s.Nursery)
	}
	return text
}

// changedBy returns the settings with those that a query gives. Only numbers and a policy's name come of it.
func (s settings) changedBy(query url.Values) (changed settings, err error) {
	heap, heapErr := readSize(query, "heap", s.Heap)
	nursery, nurseryErr := readSize(query, "nursery", s.Nursery)
	return settings{cmp.Or(query.Get("policy"), s.Policy), heap, nursery}, cmp.Or(heapErr, nurseryErr)
}

func readSize(query url.Values, key string, otherwise uint64) (uint64, error) {
	if !query.Has(key) {
		return otherwise, nil
	}
	size, err := units.ParseSize(query.Get(key))
	if err != nil || size == 0 || size > mostSize {
		return 0, fmt.Errorf("the %s must be a size such as 512m, of up to %s", key, units.FormatSize(mostSize))
	}
	return size, nil
}
