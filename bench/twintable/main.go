// Twintable sums up the output of the reference material's twin.py for each policy, and fails unless
// the docs say the same. With -update it rewrites them.
//
//	python3 ../shared/tools/twin.py ./sim | go run ./bench/twintable -update
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/heapsim/heapsim/internal/figures"
)

var place = figures.Block("docs/fidelity.md", "twins")

// policies are in the table's order, each with the prefixes of its runs' names.
var policies = []struct {
	name     string
	prefixes []string
}{
	{"gencon", []string{"gen"}}, {"optthruput, optavgpause", []string{"thru", "avg"}},
	{"balanced", []string{"bal"}}, {"metronome", []string{"met"}}, {"nogc", []string{"nogc"}},
}

// verdict is twin.py's line for one run.
type verdict struct {
	name, prefix string
	time         float64
	faults       []string
}

var verdictLine = regexp.MustCompile(`(?m)^((\w+)-\S+) +time +([\d.]+)  (.*)$`)

func main() {
	flag.Parse()
	if err := publish(os.Stdin); err != nil {
		fmt.Fprintln(os.Stderr, "twintable:", err)
		os.Exit(1)
	}
}

func publish(input io.Reader) error {
	output, err := io.ReadAll(input)
	if err != nil {
		return err
	}
	verdicts := parse(string(output))
	if len(verdicts) == 0 {
		return errors.New("standard input is not what twin.py prints")
	}
	table := tableOf(verdicts)
	if *figures.Update {
		return place.Write(table)
	}
	published, err := place.Read()
	if err == nil && published[0] != table {
		return fmt.Errorf("the table in docs/fidelity.md is stale; -update makes it\n%s", table)
	}
	return err
}

func parse(output string) (verdicts []verdict) {
	for _, match := range verdictLine.FindAllStringSubmatch(output, -1) {
		time, _ := strconv.ParseFloat(match[3], 64)
		faults := slices.DeleteFunc(strings.Fields(match[4]), func(word string) bool { return word == "holds" })
		verdicts = append(verdicts, verdict{match[1], match[2], time, faults})
	}
	return verdicts
}

func tableOf(verdicts []verdict) string {
	table := figures.NewTable(2, "Policy", "Runs that differ, and in what", "Runs", "Pause time: median", "Least to most")
	for _, policy := range policies {
		var runs int
		var differing []string
		var times []float64
		for _, v := range verdicts {
			if !slices.Contains(policy.prefixes, v.prefix) {
				continue
			}
			runs++
			if len(v.faults) > 0 {
				differing = append(differing, fmt.Sprintf("`%s` (%s)", v.name, strings.Join(v.faults, ", ")))
			}
			if v.timed() {
				times = append(times, v.time)
			}
		}
		if differing == nil {
			differing = []string{"none"}
		}
		median, spread := describe(times)
		table.Add(policy.name, strings.Join(differing, ", "), runs, median, spread)
	}
	return table.String()
}

// timed follows twin.py, which leaves out repeats in the old format, runs slowed by a listener on
// every cache, and nogc.
func (v verdict) timed() bool {
	chatty := strings.HasSuffix(v.name, "-chatty") || strings.HasSuffix(v.name, "-sampling")
	return !chatty && !strings.Contains(v.name, ".") && v.prefix != "nogc"
}

func describe(times []float64) (median, spread string) {
	n := len(times)
	if n == 0 {
		return "", ""
	}
	slices.Sort(times)
	return fmt.Sprintf("%.2f", (times[(n-1)/2]+times[n/2])/2), fmt.Sprintf("%.2f to %.2f", times[0], times[n-1])
}
