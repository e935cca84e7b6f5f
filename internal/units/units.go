// Package units reads and writes sizes, durations and counts as people type and read them.
package units

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Sizes in bytes.
const (
	KiB = 1 << (10 * (iota + 1))
	MiB
	GiB
	TiB
)

// sizeLetters are the suffixes in rising order; each is 1024 times the one before.
const sizeLetters = "kmgt"

var sizePattern = regexp.MustCompile(`^([0-9]+(?:\.[0-9]+)?) ?(?:([kmgt])(?:i?b)?|b)?$`)

// ParseSize reads a number of bytes such as 4096, 64m, 1.5G or 512KiB. Suffixes are
// powers of 1024 in either case. A fraction needs a suffix and is rounded down to a byte.
func ParseSize(text string) (uint64, error) {
	match := sizePattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if match == nil || isFractionOfBytes(match[1], match[2]) {
		return 0, fmt.Errorf("%q is not a size such as 4096, 512k, 64m or 2g", text)
	}
	number, suffix := match[1], match[2]
	// The digits are scaled up by the suffix and then down by the decimal point, so nothing is rounded early.
	whole, fraction, _ := strings.Cut(number, ".")
	bytes, _ := new(big.Int).SetString(whole+fraction, 10)
	if suffix != "" {
		bytes.Lsh(bytes, uint(10*(1+strings.Index(sizeLetters, suffix))))
	}
	bytes.Quo(bytes, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(len(fraction))), nil))
	if !bytes.IsUint64() {
		return 0, fmt.Errorf("the size %q is too large", text)
	}
	return bytes.Uint64(), nil
}

func isFractionOfBytes(number, suffix string) bool {
	return suffix == "" && strings.Contains(number, ".")
}

// OptionSize writes bytes exactly, in the shortest form that a JVM option takes: 64m, 1536k, 100.
func OptionSize(bytes uint64) string {
	suffix := ""
	for _, letter := range sizeLetters {
		if bytes == 0 || bytes%1024 != 0 {
			break
		}
		bytes /= 1024
		suffix = string(letter)
	}
	return strconv.FormatUint(bytes, 10) + suffix
}

// FormatSize writes bytes for a reader, to about three figures: 512 B, 1.50 MiB, 64.0 GiB.
func FormatSize(bytes uint64) string {
	return scaled(float64(bytes), 1024, "B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB")
}

// ParseDuration reads a time that is not negative, such as 250us, 1.5ms or 2s, as nanoseconds.
func ParseDuration(text string) (int64, error) {
	d, err := time.ParseDuration(strings.ToLower(strings.TrimSpace(text)))
	if err != nil || d < 0 {
		return 0, fmt.Errorf("%q is not a time such as 500ns, 250us, 1.5ms or 2s", text)
	}
	return int64(d), nil
}

// FormatDuration writes nanoseconds for a reader, to about three figures: 40 ns, 1.25 ms, 312 s, 5 h 27 min, 12 d 3 h.
func FormatDuration[T ~int64 | int](ns T) string {
	if ns < 0 {
		return "-" + formatNanoseconds(-float64(ns))
	}
	return formatNanoseconds(float64(ns))
}

func formatNanoseconds(ns float64) string {
	minutes := uint64(math.Round(ns / float64(time.Minute)))
	hours := uint64(math.Round(ns / float64(time.Hour)))
	switch {
	case ns < float64(time.Hour):
		return scaled(ns, 1000, "ns", "µs", "ms", "s")
	case minutes < 48*60:
		return fmt.Sprintf("%d h %d min", minutes/60, minutes%60)
	default:
		return fmt.Sprintf("%s d %d h", FormatCount(hours/24), hours%24)
	}
}

// FormatCount writes n with commas between thousands: 1,234,567.
func FormatCount(n uint64) string {
	digits := strconv.FormatUint(n, 10)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// scaled writes value in the largest of the units, each step times the last, that leaves it at least 1.
// Each threshold lies half a digit early, where rounding would carry into the next figure.
func scaled(value, step float64, names ...string) string {
	unit := 0
	for value >= step-0.5 && unit < len(names)-1 {
		value /= step
		unit++
	}
	decimals := 2
	switch {
	case unit == 0 || value >= 99.95:
		decimals = 0
	case value >= 9.995:
		decimals = 1
	}
	return strconv.FormatFloat(value, 'f', decimals, 64) + " " + names[unit]
}
