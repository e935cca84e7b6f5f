package playground

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/suggest"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/workloads"
)

// The limits of the sliders.
const (
	maxSize     = 1 << 30
	maxRate     = 16 << 30
	maxDuration = time.Minute
)

const defaultTime = "100ms"

// configure makes a run from a query. Nothing in a query reaches the run as text: names are looked
// up and numbers are parsed, so no request can name a file or an option.
func configure(query url.Values) (heapsim.Config, error) {
	workload, err := findWorkload(query.Get("workload"))
	if err != nil {
		return heapsim.Config{}, err
	}
	live, liveErr := readSize(query, "live", maxSize)
	rate, rateErr := readSize(query, "rate", maxRate)
	heap, heapErr := readSize(query, "heap", maxSize)
	nursery, nurseryErr := readSize(query, "nursery", maxSize)
	duration, timeErr := readTime(query)
	if err := cmp.Or(liveErr, rateErr, heapErr, nurseryErr, timeErr); err != nil {
		return heapsim.Config{}, err
	}

	config := heapsim.Config{Workload: workload.Name, Collector: query.Get("collector"), StopAfter: duration}
	var keys []string
	if live != "" && workload.LiveKey != "" {
		keys = append(keys, workload.LiveKey+"="+live)
	}
	if rate != "" && workload.RateKey != "" {
		keys = append(keys, workload.RateKey+"="+rate)
	}
	if len(keys) > 0 {
		config.Workload += ":" + strings.Join(keys, ",")
	}
	if heap != "" {
		config.Options = append(config.Options, "-Xms"+heap, "-Xmx"+heap)
	}
	if nursery != "" {
		config.Options = append(config.Options, "-Xmn"+nursery)
	}
	return config, nil
}

// readSize returns a size as an option spells it, or "" if the query leaves the default.
func readSize(query url.Values, key string, most uint64) (string, error) {
	if query.Get(key) == "" {
		return "", nil
	}
	bytes, err := units.ParseSize(query.Get(key))
	if err != nil || bytes > most {
		return "", fmt.Errorf("%s must be a size of up to %s", key, units.FormatSize(most))
	}
	return units.OptionSize(bytes), nil
}

func readTime(query url.Values) (time.Duration, error) {
	ns, err := units.ParseDuration(cmp.Or(query.Get("time"), defaultTime))
	if err != nil || ns <= 0 || time.Duration(ns) > maxDuration {
		return 0, fmt.Errorf("time must be a duration of up to %v", maxDuration)
	}
	return time.Duration(ns), nil
}

// findWorkload gives the first workload if none is named.
func findWorkload(name string) (workloads.Definition, error) {
	all := workloads.All()
	return suggest.Find("workload", cmp.Or(name, all[0].Name), all, func(d workloads.Definition) string { return d.Name })
}
