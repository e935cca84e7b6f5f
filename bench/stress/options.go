package main

import (
	"cmp"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/optionsamples"
	"github.com/heapsim/heapsim/internal/setup"
	"github.com/heapsim/heapsim/internal/units"
)

// optionSpellings returns each option of the manual, with values from the edges and the middle of its range.
func optionSpellings() (options [][]string) {
	sizes := strings.Fields("0 1 1000 64k 256k 512k 1m 1500k 2m 4m 16m 1024t")
	for _, option := range optionsamples.Of(setup.Table(), sizes) {
		if option.TakesSize {
			option.Values = inBytes(option.Values)
		}
		options = append(options, slices.Concat(option.Opposites, option.WithValues()))
	}
	return options
}

// shuffled has one form of each option, in an order that the key chooses. An option's place and form
// depend only on its own name, so a new option changes only the few trials that draw it.
func shuffled(options [][]string, key uint64) []string {
	places := map[string]uint64{}
	for _, forms := range options {
		d := dice{exact.NewRand(key ^ uint64(crc32.ChecksumIEEE([]byte(forms[0]))))}
		form := pick(d, forms...)
		places[form] = d.Uint64()
	}
	return slices.SortedFunc(maps.Keys(places), func(a, b string) int { return cmp.Compare(places[a], places[b]) })
}

// inBytes gives sizes in plain bytes, which is all that some options take on the real VM.
func inBytes(sizes []string) (plain []string) {
	for _, size := range sizes {
		if bytes, err := units.ParseSize(size); err == nil {
			plain = append(plain, strconv.FormatUint(bytes, 10))
		}
	}
	return plain
}
