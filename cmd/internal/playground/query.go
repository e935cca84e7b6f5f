package playground

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/suggest"
	"github.com/heapsim/heapsim/internal/units"
)

// The limits of a query.
const (
	maxSize             = 1 << 30
	maxRate             = 16 << 30
	maxDuration         = time.Minute
	leastWork, mostWork = 0.01, 1000
)

var queryKeys = []string{"scenario", "workload", "live", "rate", "work", "time", "collector", "heap", "nursery"}

// configure makes a run from a query, with a warning for each key that has no effect. Names are looked
// up and numbers are parsed, so no request can name a file or an option.
func configure(query url.Values) (config heapsim.Config, warnings []string, err error) {
	q := &reader{query: query, used: map[string]bool{}}
	if name := q.text("scenario"); name != "" {
		scenario, err := heapsim.FindScenario(name)
		return heapsim.Config{Scenario: scenario.Name}, q.unused("a scenario has settings of its own"), err
	}
	all := programs()
	chosen, err := suggest.Find("workload", cmp.Or(q.text("workload"), all[0].Name), all, func(p program) string { return p.Name })
	if err != nil {
		return config, nil, err
	}
	config = heapsim.Config{Workload: q.workload(chosen), Collector: q.text("collector"), StopAfter: q.time()}
	// The heap starts at its limit, so that its size is the one asked for throughout.
	heap := units.OptionSize(q.size("heap", chosen.heap, maxSize))
	config.Options = []string{"-Xms" + heap, "-Xmx" + heap}
	if q.text("nursery") != "" {
		config.Options = append(config.Options, "-Xmn"+units.OptionSize(q.size("nursery", 0, maxSize)))
	}
	return config, q.unused(chosen.Name + " has no such setting"), q.err
}

// reader reads the values of a query. It keeps the first error, and notes which keys were asked for.
type reader struct {
	query url.Values
	used  map[string]bool
	err   error
}

func (q *reader) text(key string) string {
	q.used[key] = true
	return q.query.Get(key)
}

func (q *reader) refuse(key, wanted string) {
	q.err = cmp.Or(q.err, fmt.Errorf("%s must be %s, and not %.40q", key, wanted, q.text(key)))
}

func (q *reader) workload(p program) string {
	live, rate, work := p.live, "", 1.0
	if p.LiveKey != "" {
		live = q.size("live", live, maxSize)
	}
	if p.RateKey != "" && q.text("rate") != "" {
		rate = units.OptionSize(q.size("rate", 0, maxRate))
	}
	if p.workKey != "" {
		work = q.work()
	}
	return p.spec(live, rate, work)
}

func (q *reader) size(key string, usual, most uint64) uint64 {
	if q.text(key) == "" {
		return usual
	}
	bytes, err := units.ParseSize(q.text(key))
	if err != nil || bytes > most {
		q.refuse(key, "a size of up to "+units.FormatSize(most)+", such as 512k or 16m")
	}
	return bytes
}

// work is a factor on how much the program does.
func (q *reader) work() float64 {
	factor, err := strconv.ParseFloat(cmp.Or(q.text("work"), "1"), 64)
	if inRange := factor >= leastWork && factor <= mostWork; err != nil || !inRange {
		q.refuse("work", fmt.Sprintf("a number from %v to %v", leastWork, mostWork))
		return 1
	}
	return factor
}

// time is 0 if the program runs to its end.
func (q *reader) time() time.Duration {
	if q.text("time") == "" {
		return 0
	}
	ns, err := units.ParseDuration(q.text("time"))
	if err != nil || ns <= 0 || time.Duration(ns) > maxDuration {
		q.refuse("time", fmt.Sprintf("a duration of up to %vs, such as 300ms", maxDuration.Seconds()))
	}
	return time.Duration(ns)
}

// unused warns of all in the query that was not read. The reason is for a key that other runs have.
func (q *reader) unused(reason string) (warnings []string) {
	for _, key := range slices.Sorted(maps.Keys(q.query)) {
		switch {
		case !slices.Contains(queryKeys, key):
			warnings = append(warnings, "a part of the address is ignored: "+suggest.Unknown("key", key, queryKeys).Error())
		case !q.used[key]:
			warnings = append(warnings, fmt.Sprintf("the address's %s is ignored: %s", key, reason))
		case len(q.query[key]) > 1:
			warnings = append(warnings, fmt.Sprintf("the address gives %s more than once, and only the first counts", key))
		}
	}
	return warnings
}
