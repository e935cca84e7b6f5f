package playground

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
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

// configure makes a run from a query. Nothing in a query reaches the run as text: names are looked
// up and numbers are parsed, so no request can name a file or an option.
func configure(query url.Values) (config heapsim.Config, err error) {
	size := func(key string, most uint64) string {
		if query.Get(key) == "" {
			return ""
		}
		bytes, problem := units.ParseSize(query.Get(key))
		if problem != nil || bytes > most {
			err = cmp.Or(err, fmt.Errorf("%s must be a size of up to %s", key, units.FormatSize(most)))
		}
		return units.OptionSize(bytes)
	}
	workload, unknown := findWorkload(query.Get("workload"))
	if unknown != nil {
		return config, unknown
	}
	var keys []string
	if live := size("live", maxSize); live != "" && workload.LiveKey != "" {
		keys = append(keys, workload.LiveKey+"="+live)
	}
	if rate := size("rate", maxRate); rate != "" && workload.RateKey != "" {
		keys = append(keys, workload.RateKey+"="+rate)
	}
	config.Workload = strings.TrimSuffix(workload.Name+":"+strings.Join(keys, ","), ":")
	config.Collector = query.Get("collector")
	if heap := size("heap", maxSize); heap != "" {
		config.Options = append(config.Options, "-Xms"+heap, "-Xmx"+heap)
	}
	if nursery := size("nursery", maxSize); nursery != "" {
		config.Options = append(config.Options, "-Xmn"+nursery)
	}
	duration, problem := units.ParseDuration(cmp.Or(query.Get("time"), "100ms"))
	if config.StopAfter = time.Duration(duration); problem != nil || duration <= 0 || config.StopAfter > maxDuration {
		err = cmp.Or(err, fmt.Errorf("time must be a duration of up to %v", maxDuration))
	}
	return config, err
}

func findWorkload(name string) (workloads.Definition, error) {
	all := workloads.All()
	if i := slices.IndexFunc(all, func(d workloads.Definition) bool { return d.Name == cmp.Or(name, all[0].Name) }); i >= 0 {
		return all[i], nil
	}
	var names []string
	for _, d := range all {
		names = append(names, d.Name)
	}
	return workloads.Definition{}, suggest.Unknown("workload", name, names)
}
