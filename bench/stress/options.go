package main

import (
	"cmp"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/setup"
	"github.com/heapsim/heapsim/internal/units"
)

// optionSpellings returns each option of the manual, with values from the edges and the middle of its range.
func optionSpellings() (options [][]string) {
	for _, chapter := range setup.Table().Manual() {
		if chapter.Ignored {
			continue
		}
		for _, entry := range chapter.Options {
			name, placeholder, _ := strings.Cut(strings.TrimSuffix(entry.Usage, "[:…]"), "<")
			forms := slices.Clone(entry.Opposites)
			for _, value := range valuesFor(strings.TrimSuffix(placeholder, ">")) {
				forms = append(forms, name+value)
			}
			if name != "-Xgcpolicy:" {
				options = append(options, forms)
			}
		}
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

// valuesFor gives sizes in plain bytes, which is all that some options take on the real VM.
func valuesFor(placeholder string) []string {
	least, most, isRange := strings.Cut(placeholder, "..")
	low, _ := strconv.ParseFloat(least, 64)
	high, err := strconv.ParseFloat(most, 64)
	switch {
	case placeholder == "size":
		return inBytes(strings.Fields("0 1 1000 64k 256k 512k 1m 1500k 2m 4m 16m 1024t")...)
	case placeholder == "n":
		return strings.Fields("0 1 2 5 100 60000 2147483647")
	case isRange && err != nil:
		return inBytes(least, most, "64k")
	case isRange && high <= 1:
		return []string{least, most, "0.05", "0.3", "0.7"}
	case isRange:
		return []string{least, most, strconv.Itoa(int(low) + 1), strconv.Itoa(int(low+high) / 2)}
	}
	return append(strings.FieldsFunc(placeholder, func(r rune) bool { return r == '|' || r == '+' }), placeholder)
}

func inBytes(sizes ...string) (plain []string) {
	for _, size := range sizes {
		if bytes, err := units.ParseSize(size); err == nil {
			plain = append(plain, strconv.FormatUint(bytes, 10))
		}
	}
	return plain
}
