package logpage

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/suggest"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/workloads"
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

func (s settings) policyAmong(offered []policy) (policy, error) {
	return suggest.Find("policy", s.Policy, offered, func(p policy) string { return p.Name })
}

func (s settings) describe(offered []policy) string {
	text := fmt.Sprintf("%s, with a heap of %s", s.Policy, units.FormatSize(s.Heap))
	if p, _ := s.policyAmong(offered); p.HasNursery { // a run under an unknown policy is never described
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

// sizes are the log's own settings, and the sizes at which its heap and its nursery start.
type sizes struct {
	settings
	leastHeap, leastNursery uint64
}

func (m *model) ownSizes(plan *workloads.Plan) sizes {
	named := func(prefix string) (size uint64) {
		for _, option := range plan.Options {
			if text, found := strings.CutPrefix(option, prefix); found {
				if parsed, err := units.ParseSize(text); err == nil { // -Xmns4m is no -Xmn
					size = parsed
				}
			}
		}
		return size
	}
	own := sizes{settings: settings{Policy: cmp.Or(plan.Collector, heapsim.DefaultCollector), Heap: cmp.Or(named("-Xmx"), plan.Heap)}}
	own.leastHeap = min(cmp.Or(named("-Xms"), own.Heap), own.Heap)
	// A log without a nursery gets the most that gencon would give it.
	own.Nursery = cmp.Or(named("-Xmn"), m.MostNursery, own.Heap/4)
	own.leastNursery = min(cmp.Or(named("-Xmn"), named("-Xmns"), m.LeastNursery, own.leastHeap/4), own.Nursery)
	return own
}

// configFor lays settings over the model's own, so that each changes only what it names.
func (own sizes) configFor(s settings, offered []policy) (heapsim.Config, error) {
	config := heapsim.Config{Workload: modelFile}
	chosen, err := s.policyAmong(offered)
	if err != nil || s == own.settings {
		return config, err
	}
	if s.Policy != own.Policy {
		config.Collector = s.Policy
	}
	// A heap of one size stays so. One that grows still starts where it did.
	leastHeap := min(own.leastHeap, s.Heap)
	if own.leastHeap == own.Heap {
		leastHeap = s.Heap
	}
	if !chosen.HasNursery {
		config.Options = sizeOptions("-Xms", leastHeap, "-Xmx", s.Heap)
		return config, nil
	}
	if s.Nursery >= s.Heap {
		return config, fmt.Errorf("a nursery of %s does not fit in a heap of %s: make the nursery smaller, or the heap larger",
			units.FormatSize(s.Nursery), units.FormatSize(s.Heap))
	}
	// The nursery is always spelled out, since the VM's default would follow the heap and the policy.
	leastNursery := own.leastNursery
	if s.Nursery != own.Nursery {
		leastNursery = s.Nursery
	}
	if leastNursery >= leastHeap { // the VM needs room for tenure from the start
		leastHeap = min(leastHeap+leastNursery, s.Heap)
	}
	nursery := []string{"-Xmn" + units.OptionSize(s.Nursery)}
	if leastNursery < s.Nursery {
		nursery = sizeOptions("-Xmns", leastNursery, "-Xmnx", s.Nursery)
	}
	config.Options = append(sizeOptions("-Xms", leastHeap, "-Xmx", s.Heap), nursery...)
	return config, nil
}

func sizeOptions(leastName string, least uint64, mostName string, most uint64) []string {
	return []string{leastName + units.OptionSize(least), mostName + units.OptionSize(most)}
}
